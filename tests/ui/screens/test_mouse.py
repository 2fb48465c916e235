"""The mouse, aimed at text that is found among the drawn cells."""

import re

import pytest

from tests.support.app import open_app, open_live_app
from tests.support.mouse import click_cell, click_text, drag_through, find_cell, turn_wheel
from tests.support.timelines import create_workspace
from tui_bandit.course.lesson import load_lesson
from tui_bandit.rendering.capabilities import TerminalCapabilities, use_capabilities
from tui_bandit.simulation.session import Session

SIZES = [(80, 24), (121, 41), (240, 60)]
STATUS_ROW = slice(1)
FOOTER_ROW = slice(-1, None)
LIVE_AGENTS = ["egreedy"]
RACE_AGENTS = ["egreedy", "ucb", "gradient"]
LESSON_TEXT = """
version = 1
title = "Choices"
[[page]]
say = "Which?"
choices = ["first", "a long second choice that wraps"]
answer = 2
reply = "Done."
"""


def open_played_app(agents, step_count=100, **options):
    return open_app(create_workspace(step_count, agents, seed=11), **options)


def read_time_ticks(driver):
    """Return the cell of each tick of the last time axis on the screen, by the step that its label names."""
    lines = driver.app.renderer.target_lines
    y = max(index for index, line in enumerate(lines) if re.search(r"\b0\W+\d+\W+(\d+\W+)*100\b", line.cells))
    labels = re.finditer(r"\d+", lines[y].cells)
    return {int(label[0]): (label.start() + len(label[0]) // 2, y - 2) for label in labels}


@pytest.mark.parametrize(("has_unicode", "step_label"), [(True, "→"), (False, "->")])
async def test_click_on_a_footer_label_or_its_description_presses_the_key(has_unicode, step_label):
    with use_capabilities(TerminalCapabilities(has_unicode=has_unicode)):
        async with open_live_app() as driver:
            await click_text(driver, step_label, FOOTER_ROW)
            await click_text(driver, "step", FOOTER_ROW)

            assert driver.timeline.t == 2


async def test_each_label_of_a_pair_presses_its_own_key():
    async with open_live_app(size=(160, 48)) as driver:
        await click_text(driver, "e/E", FOOTER_ROW)
        assert "ε=0.05" in driver.status_line

        await click_text(driver, "E adjust", FOOTER_ROW)
        assert "ε=0.1" in driver.status_line


async def test_wheel_adjusts_the_parameter_under_it():
    async with open_live_app("ucb") as driver:
        for size in SIZES:
            await driver.resize_terminal(*size)

            await turn_wheel(driver, find_cell(driver, "c=2", STATUS_ROW), is_upward=False)
            assert "c=2" not in driver.status_line

            await turn_wheel(driver, find_cell(driver, "c=", STATUS_ROW), is_upward=True)
            assert "c=2" in driver.status_line


async def test_click_on_a_parameter_edits_it_and_the_dialog_hint_applies_it():
    async with open_live_app() as driver:
        await click_text(driver, "Q₁=", STATUS_ROW)
        await driver.press_keys("7")

        await click_text(driver, "enter applies")

        assert "Q₁=7" in await driver.read_dialog()
        assert not driver.app.screen.is_modal


async def test_click_on_a_settings_row_focuses_its_input():
    async with open_live_app() as driver:
        await driver.press_keys("s")

        await click_text(driver, r"(?<=│ )arms ")
        await driver.press_keys("4 enter")

        assert driver.timeline.problem.arms == 4


async def test_click_on_the_badge_and_a_menu_item_changes_the_algorithm():
    async with open_live_app() as driver:
        await click_text(driver, "greedy", STATUS_ROW)

        await click_text(driver, " UCB ")

        assert driver.app.screen.session.spec.algorithm.name == "ucb"


async def test_click_outside_a_dialog_cancels_it():
    async with open_live_app() as driver:
        await driver.press_keys("g")

        await click_cell(driver, (0, 0))

        assert not driver.app.screen.is_modal


async def test_click_selects_the_arm_that_is_drawn_on_the_line():
    async with open_live_app() as driver:
        for size, arm_number in zip(SIZES, (10, 1, 7), strict=True):
            await driver.resize_terminal(*size)
            _, y = find_cell(driver, rf"^│ +{arm_number}\b")

            await click_cell(driver, (size[0] - 2, y))

            assert driver.app.screen.inspected_arm == arm_number - 1


async def test_click_selects_a_race_row():
    async with open_played_app(RACE_AGENTS) as driver:
        for size, number in zip(SIZES, (3, 1, 2), strict=True):
            await driver.resize_terminal(*size)

            await click_text(driver, f"{number} ━")

            assert f"▶{number} ━" in driver.screen_text


async def test_click_selects_a_testbed_row_in_either_legend():
    async with open_played_app(RACE_AGENTS) as driver:
        await driver.press_keys("b escape")
        for size, number in [((80, 14), 3), ((80, 24), 1), ((160, 48), 2)]:
            await driver.resize_terminal(*size)

            await click_text(driver, f"{number} ━", slice(None, None, -1))

            assert f"▶{number} ━" in driver.screen_text


@pytest.mark.parametrize("agents", [LIVE_AGENTS, RACE_AGENTS])
async def test_click_above_a_tick_goes_to_its_step(agents):
    async with open_played_app(agents) as driver:
        for size in SIZES:
            await driver.resize_terminal(*size)
            step = sorted(read_time_ticks(driver))[1]

            await click_cell(driver, read_time_ticks(driver)[step])

            assert driver.timeline.t == step


async def test_drag_reaches_the_whole_recorded_future_and_no_further():
    async with open_played_app(LIVE_AGENTS, step_count=97) as driver:
        x, y = read_time_ticks(driver)[0]
        await drag_through(driver, (x + 9, y), (0, y))
        assert driver.timeline.t == 0

        await drag_through(driver, (x + 9, y), (79, 0))

        assert driver.timeline.t == 97
        assert len(driver.timeline) == 97


async def test_burst_of_motion_costs_one_seek(monkeypatch):
    async with open_played_app(LIVE_AGENTS) as driver:
        x, y = read_time_ticks(driver)[0]
        seek_targets = []
        monkeypatch.setattr(Session, "seek", lambda _session, t: seek_targets.append(t))

        await drag_through(driver, *[(x + offset, y) for offset in range(2, 12)])

        assert len(seek_targets) == 2  # The press, and the last position.


async def test_click_on_a_plot_without_a_time_axis_keeps_the_step():
    async with open_played_app(LIVE_AGENTS) as driver:
        await driver.press_keys("v v v v")

        await click_cell(driver, (60, 17))

        assert driver.timeline.t == 100


async def test_click_on_a_choice_or_a_hint_answers_a_lesson(tmp_path):
    path = tmp_path / "lesson.toml"
    path.write_text(LESSON_TEXT)
    async with open_played_app(LIVE_AGENTS, step_count=0, lesson=load_lesson(str(path))) as driver:
        for size, pattern, expected_feedback in [((80, 24), "first", "No."), ((30, 24), "wraps", "Right.")]:
            await driver.resize_terminal(*size)

            await click_text(driver, pattern)
            assert expected_feedback in driver.overlay_text

            await driver.resize_terminal(80, 24)
            await click_text(driver, "backspace", FOOTER_ROW)
            assert "Which?" in driver.overlay_text


async def test_click_on_a_message_restores_the_footer_keys():
    async with open_live_app() as driver:
        await driver.press_keys("h")

        await click_text(driver, "values are hidden", FOOTER_ROW)

        assert "x race" in driver.screen_text
