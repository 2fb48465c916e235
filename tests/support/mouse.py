"""Sends mouse events through the app's queue, as the terminal driver does, and finds text among the drawn cells."""

import re

from textual import events

LEFT_BUTTON = 1


def find_cell(driver, pattern, rows=slice(None)):
    """Return the column and the row at which `pattern` first matches the screen, searching only `rows`."""
    lines = driver.app.renderer.target_lines
    for y in range(len(lines))[rows]:
        match = re.search(pattern, lines[y].cells)
        if match:
            return match.start(), y
    raise AssertionError(f"{pattern!r} is not on the screen:\n{driver.screen_text}")


def post_mouse_event(driver, event_class, cell, button=0):
    x, y = cell
    driver.app.post_message(event_class(None, x, y, 0, 0, button, shift=False, meta=False, ctrl=False))


async def drag_through(driver, first_cell, *later_cells):
    """Press the left button at `first_cell`, move through `later_cells` in one burst, and release it."""
    post_mouse_event(driver, events.MouseDown, first_cell, LEFT_BUTTON)
    for cell in later_cells:
        post_mouse_event(driver, events.MouseMove, cell, LEFT_BUTTON)
    post_mouse_event(driver, events.MouseUp, (first_cell, *later_cells)[-1], LEFT_BUTTON)
    await driver.wait_for_frame()


async def click_cell(driver, cell):
    await drag_through(driver, cell)


async def click_text(driver, pattern, rows=slice(None)):
    await click_cell(driver, find_cell(driver, pattern, rows))


async def turn_wheel(driver, cell, *, is_upward):
    post_mouse_event(driver, events.MouseScrollUp if is_upward else events.MouseScrollDown, cell)
    await driver.wait_for_frame()
