"""Pasting, scrolling and dragging in dialogs."""

from textual.events import Key, Paste

from tests.support.app import open_live_app
from tests.support.mouse import click_cell, drag_through, find_cell, turn_wheel

SHORT_WINDOW_SIZE = (80, 10)


async def test_pasted_text_is_validated():
    async with open_live_app() as driver:
        await driver.press_keys("s")

        driver.app.post_message(Paste("2.5\nsecond line"))

        assert "must be from 0 to 1" in await driver.read_dialog()


async def test_drag_in_an_input_selects_text():
    async with open_live_app() as driver:
        await driver.press_keys("s")
        x, y = find_cell(driver, r"0\.1 ")

        await drag_through(driver, (x + 2, y), (x + 3, y))
        await driver.press_keys("7 enter")

        assert "ε=0.7" in driver.status_line


async def test_settings_scroll_to_the_focused_input():
    async with open_live_app(size=SHORT_WINDOW_SIZE) as driver:
        await driver.press_keys("s up")
        assert "fixes all luck" in driver.screen_text

        await driver.press_keys("down")
        assert "takes effect from the next step" in driver.screen_text


async def test_help_scrolls_by_key_wheel_and_scroll_bar():
    async with open_live_app(size=SHORT_WINDOW_SIZE) as driver:
        await driver.press_keys("question_mark end")
        assert "favoured next" in driver.screen_text

        await turn_wheel(driver, (40, 5), is_upward=True)
        assert "favoured next" not in driver.screen_text

        await click_cell(driver, (78, 1))
        assert "play or pause" in driver.screen_text


async def test_click_in_a_scrolled_menu_selects_the_item_that_is_drawn():
    async with open_live_app(size=SHORT_WINDOW_SIZE) as driver:
        await driver.press_keys("m")
        await turn_wheel(driver, (40, 5), is_upward=False)

        await click_cell(driver, find_cell(driver, " UCB "))

        assert driver.timeline.current_snapshot.spec.algorithm.name == "ucb"


async def test_key_that_is_queued_at_shutdown_is_dropped():
    async with open_live_app() as driver:
        pass

    await driver.app.on_event(Key("right", None))

    assert driver.app.get_workspace().active_session.t == 0
