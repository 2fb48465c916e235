"""Themes in the running app."""

from tests.support.app import open_live_app
from tests.support.mouse import find_cell
from tests.support.toml_files import install_theme
from tui_bandit.rendering.themes import ThemeRegistry


async def test_app_starts_with_an_invalid_theme_and_displays_its_error_literally():
    install_theme("mine", '[colors]\ntext = "[bold]\\u001b[2J"')

    async with open_live_app(size=(200, 30)) as driver:
        assert "mine.toml" in driver.screen_text
        assert r"[bold]\x1b[2J" in driver.screen_text


async def test_t_cycles_through_every_theme_and_restyles_dialogs():
    install_theme("mine", '[colors]\nbackground = "dark_blue"\naccent = "bright_red"')
    _, *later_names = ThemeRegistry().themes
    title_style_ids = set()

    async with open_live_app() as driver:
        for expected_name in [*later_names, "dark"]:
            await driver.press_keys("t")
            assert f"Theme: {expected_name}." in driver.screen_text

            await driver.press_keys("m")
            x, y = find_cell(driver, "Algorithm")
            title_style_ids.add(driver.app.renderer.target_lines[y].styles[x])
            await driver.press_keys("escape")

    assert len(title_style_ids) == 6


async def test_changing_to_the_projector_theme_redraws_curves_in_solid_blocks():
    async with open_live_app(size=(120, 40), theme="colorblind") as driver:
        await driver.press_keys("right right right")
        assert "▀" not in driver.screen_text

        await driver.press_keys("t")
        await driver.advance_time(0.1)

        assert "▀" in driver.screen_text
