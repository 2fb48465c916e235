"""Playback, stepping and agent changes on the live screen, with a fake clock."""

import re

from tests.support.app import open_live_app


async def test_app_starts_paused_at_step_zero():
    async with open_live_app() as driver:
        assert re.search(r"ε-greedy +ε=0.1 +α=1/n +Q₁=0 +paused 10/s +step 0 +seed 11", driver.status_line)


async def test_playback_advances_at_the_selected_speed():
    async with open_live_app(speed=10) as driver:
        await driver.press_keys("space")
        await driver.advance_time(1.95)

        assert re.search(r"playing 10/s +step 20\b", driver.status_line)


async def test_speed_keys_step_through_the_presets():
    async with open_live_app(speed=10) as driver:
        await driver.press_keys("space plus equals_sign minus")

        assert "playing 20/s" in driver.status_line


async def test_pausing_leaves_no_timer():
    async with open_live_app() as driver:
        await driver.press_keys("space space")

        assert "paused" in driver.status_line
        assert driver.clock.pending == []


async def test_back_then_forward_restores_the_screen_late_in_a_long_run():
    async with open_live_app(size=(120, 40)) as driver:
        driver.timeline.seek(100_000)
        await driver.press_keys("E right")
        expected_text = driver.screen_text

        await driver.press_keys("left left left")
        assert "step 99998 of 100001" in driver.status_line
        assert "ε=0.1" in driver.status_line

        await driver.press_keys("right right right")
        assert driver.screen_text == expected_text


async def test_go_to_plays_to_a_new_step_and_seeks_to_a_recorded_one():
    async with open_live_app() as driver:
        await driver.submit_text("g", "1,500")
        await driver.advance_time(0.1)
        assert re.search(r"paused.*step 1500\b", driver.status_line)

        await driver.submit_text("g", "7")
        assert "step 7 of 1500" in driver.status_line


async def test_escape_interrupts_a_long_go_to():
    async with open_live_app() as driver:
        await driver.submit_text("g", "2e7")
        assert "to 20000000" in driver.status_line

        await driver.press_keys("escape")
        assert "paused" in driver.status_line


async def test_parameter_keys_change_the_value_and_mark_the_plot():
    async with open_live_app() as driver:
        await driver.press_keys("right E A A")

        assert re.search(r"ε=0.2 +α=0.02", driver.status_line)
        assert "▲" in driver.screen_text


async def test_key_for_a_missing_parameter_shows_an_error():
    async with open_live_app() as driver:
        await driver.press_keys("c")

        assert "ε-greedy has no c" in driver.screen_text


async def test_changing_the_initial_estimate_during_a_run_suggests_a_restart():
    async with open_live_app() as driver:
        await driver.press_keys("right O")

        assert "9 now. r restarts" in driver.screen_text


async def test_parameter_key_stops_at_the_lowest_preset():
    async with open_live_app() as driver:
        await driver.press_keys("A A a a a")

        assert "α=1/n is as low" in driver.screen_text


async def test_switching_algorithm_keeps_the_step_and_pull_counts():
    async with open_live_app() as driver:
        driver.timeline.seek(9)
        expected_counts = driver.timeline.current_snapshot.agent.N.tolist()

        await driver.press_keys("tab tab C")

        assert re.search(r"UCB +c=3.*step 9", driver.status_line)
        assert driver.timeline.current_snapshot.agent.N.tolist() == expected_counts


async def test_switching_to_the_gradient_agent_reports_new_preferences():
    async with open_live_app("ucb") as driver:
        await driver.press_keys("right tab")

        assert "preferences H start fresh" in driver.screen_text


async def test_each_algorithm_keeps_its_parameters_across_switches():
    async with open_live_app() as driver:
        await driver.press_keys("E right tab tab C tab")

        await driver.submit_text("m", "ucb")
        assert "c=3" in driver.status_line

        await driver.press_keys("shift+tab shift+tab")
        assert "ε=0.2" in driver.status_line


async def test_restart_repeats_the_same_steps():
    async with open_live_app() as driver:
        await driver.press_keys("right right")
        expected_text = driver.screen_text

        await driver.press_keys("r right right")

        assert driver.screen_text == expected_text


async def test_new_problem_restarts_with_different_true_values():
    async with open_live_app() as driver:
        await driver.press_keys("right")
        old_true_values = driver.timeline.current_snapshot.bandit.q_star.tolist()

        await driver.press_keys("n")

        assert driver.timeline.t == 0
        assert driver.timeline.current_snapshot.bandit.q_star.tolist() != old_true_values
