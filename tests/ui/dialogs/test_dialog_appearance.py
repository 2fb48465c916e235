"""The backdrop of a dialog, a menu without a match, and the placeholders of the settings."""

import re

from tests.support.app import open_live_app
from tests.support.mouse import click_text


async def test_backdrop_is_dimmed_until_the_dialog_closes():
    async with open_live_app(size=(100, 30)) as driver:
        original_lines = list(driver.app.renderer.target_lines)

        await driver.press_keys("m")
        assert len(set(driver.app.renderer.target_lines[0].styles)) == 1

        await driver.press_keys("escape")
        assert driver.app.renderer.target_lines == original_lines


async def test_menu_without_a_match_shows_a_message_and_selects_nothing():
    async with open_live_app() as driver:
        await driver.press_keys("m z z down enter")
        assert "Nothing matches" in await driver.read_dialog()

        await driver.press_keys("backspace backspace")
        assert "Nothing matches" not in await driver.read_dialog()


async def test_settings_show_the_arm_count_of_the_means():
    async with open_live_app("gradient", means="1,2,3") as driver:
        await driver.press_keys("s")
        assert re.search(r"arms +3 ", await driver.read_dialog())

        await click_text(driver, "(?<=│ )means ")
        await driver.send_key_burst(list("1,2,3,4"))
        assert re.search(r"arms +4 ", await driver.read_dialog())
