"""The settings, help, palette, menu and prompt dialogs, opened by their keys on the live screen."""

import re

import pytest

from tests.support.app import open_live_app
from tui_bandit.engine.agents import AGENTS
from tui_bandit.engine.problem_parameters import PROBLEM_PARAMETERS
from tui_bandit.ui import keymap
from tui_bandit.ui.screens.live import get_live_screen


async def test_settings_validate_while_typing_and_apply_the_corrected_value():
    async with open_live_app() as driver:
        await driver.press_keys("right s 2")
        assert "must be from 0 to 1" in await driver.read_dialog()

        await driver.press_keys("enter / 3 2 enter")
        assert re.search(r"ε=1/16.*step 1", driver.status_line)


async def test_changing_the_problem_in_settings_restarts_the_run():
    async with open_live_app() as driver:
        move_to_arms_field = "down " * 7

        await driver.press_keys(f"right s {move_to_arms_field} 3 enter")

        assert driver.timeline.problem.arms == 3
        assert driver.timeline.t == 0


@pytest.mark.parametrize("agent", AGENTS)
async def test_settings_show_each_full_description_beside_its_symbol(agent):
    async with open_live_app(agent, bandit="bernoulli") as driver:
        await driver.press_keys("s")
        dialog_text = await driver.read_dialog()

    for parameter in (*AGENTS[agent].parameters, *PROBLEM_PARAMETERS):
        assert re.search(f"{parameter.symbol} .* {re.escape(parameter.about)}", dialog_text)


async def test_help_lists_every_supported_key():
    async with open_live_app() as driver:
        await driver.press_keys("question_mark")
        dialog_text = await driver.read_dialog()

        live_screen = get_live_screen(driver.app)
        for rows in keymap.KEY_GROUPS.values():
            for row in rows:
                if live_screen.supports_key(row.bindings[0]):
                    assert row.description in dialog_text


async def test_palette_runs_the_selected_action_after_help_closes():
    async with open_live_app() as driver:
        await driver.press_keys("question_mark escape")

        await driver.submit_text("ctrl+p", "raise epsilon")

        assert "ε=0.2" in await driver.read_dialog()


@pytest.mark.parametrize("size", [(80, 24), (1, 1)])
@pytest.mark.parametrize(
    ("keys", "expected_agent"),
    [
        ("u c b down", "klucb"),
        ("u c b pagedown", "moss"),
        ("u c b backspace b pagedown pageup up", "moss"),
        ("k l enter z z down", "klucb"),
    ],
)
async def test_menu_handles_a_key_burst_in_order_before_its_list_is_drawn(size, keys, expected_agent):
    async with open_live_app(bandit="bernoulli", size=size) as driver:
        await driver.send_key_burst(["m", *keys.split(), "enter"])
        await driver.press_keys("right")

        assert driver.timeline.current_snapshot.spec.algorithm.name == expected_agent


async def test_prompt_handles_a_burst_of_typing_and_editing_in_order():
    async with open_live_app() as driver:
        await driver.send_key_burst(["g", "1", "backspace", "2", "left", "3", "enter"])
        await driver.press_keys("v")
        await driver.advance_time(0.1)

        assert driver.timeline.t == 32


async def test_settings_handle_a_burst_of_typing_and_editing_in_order():
    async with open_live_app() as driver:
        await driver.send_key_burst(["s", "end", "backspace", "3", "down", "1", "enter"])
        await driver.press_keys("v")

        assert re.search("ε=0.3 +α=1 ", driver.status_line)
