"""The testbed screen, driven by its keys."""

import re

from pytest import approx

from tests.support.app import open_live_app
from tests.support.cli import invoke_cli_json
from tui_bandit.engine.errors import InputError
from tui_bandit.testbed.figures import Figure

EXPERIMENT_TIMEOUT_SECONDS = 10  # On the fake clock, where each slice takes a millisecond.


async def test_status_line_counts_completed_runs():
    async with open_live_app("ucb") as driver:
        await driver.send_key_burst(["b"])

        await driver.advance_time(0.002)

        assert re.search(r"\d+ of 2000 runs", driver.status_line)


async def test_adjusting_a_parameter_adds_a_curve_with_the_score_of_the_run_command():
    agent_records = invoke_cli_json("run --agent ucb:c=2,1.5 --seed 11")["agents"]
    expected_scores = [record["mean_reward"] for record in agent_records]
    async with open_live_app("ucb") as driver:
        await driver.press_keys("b")
        await driver.advance_time(EXPERIMENT_TIMEOUT_SECONDS)

        await driver.press_keys("c")
        await driver.advance_time(EXPERIMENT_TIMEOUT_SECONDS)

        score_texts = re.findall(r"UCB c=\S+ +(\d\.\d+) ±", driver.screen_text)
        assert " 2000 runs" in driver.status_line
        assert [float(text) for text in score_texts] == approx(expected_scores, abs=5e-4)


async def test_oldest_added_curve_is_evicted_and_selected_curve_is_dropped():
    async with open_live_app("ucb") as driver:
        await driver.press_keys("b")

        await driver.press_keys("c c c c c c d")

        c_values = [entry.spec.values[0] for entry in driver.app.screen.model.entries]
        assert c_values == [2, 1, 0.5, 0.25, 0.1]


async def open_slow_parameter_study(driver):
    await driver.press_keys("b")
    await driver.submit_text("b", "ex2.11")


async def test_parameter_study_rejects_parameter_keys():
    async with open_live_app() as driver:
        await open_slow_parameter_study(driver)

        await driver.press_keys("E")

        assert "no curve for each agent" in driver.screen_text


async def test_escape_cancels_a_running_figure_and_closes_an_idle_one():
    async with open_live_app() as driver:
        await open_slow_parameter_study(driver)

        await driver.press_keys("escape")
        assert "Cancelled" in driver.screen_text
        assert driver.clock.pending == []

        await driver.submit_text("b", "2.1")
        assert "Figure 2.1" in driver.status_line

        await driver.press_keys("escape")
        assert "Values" in await driver.read_dialog()


async def test_v_shows_each_plot_alone_and_then_two_together():
    titles = []
    async with open_live_app(size=(120, 40)) as driver:
        await driver.press_keys("b")

        for _ in range(4):
            await driver.press_keys("v")
            titles.append(re.findall(r"□ (Average reward|% optimal|Regret) ", driver.screen_text))

    assert titles == [["Average reward"], ["% optimal"], ["Regret"], ["Average reward", "% optimal"]]


async def test_seed_is_unchanged_if_the_figure_fails_to_load(monkeypatch):
    def reject_experiment(*_):
        raise InputError("The experiment is invalid.")

    async with open_live_app(size=(120, 40), seed=11) as driver:
        await driver.press_keys("b")
        monkeypatch.setattr(Figure, "create_experiment", reject_experiment)

        await driver.press_keys("n")

        assert driver.status_line.split()[-2:] == ["seed", "11"]
