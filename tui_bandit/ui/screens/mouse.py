"""Translates the mouse into keys and actions, so that it has exactly the permissions of the keyboard."""

from typing import Any

from textual import events
from textual.app import App
from textual.geometry import Region

from ...rendering.charts import ChartGeometry
from ..keymap import LEFT_BUTTON
from ..panels.block import Button, HitRegion, Panel, Rows, TimePlot
from .base import BaseScreen

_DEFAULT_WHEEL_KEYS = ("down", "up")


class MouseController:
    """Handles the mouse on every `BaseScreen`. It runs in the app's message queue, so in order with the keys."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._dragged_plot: tuple[BaseScreen, Region, TimePlot] | None = None
        self._pending_column: int | None = None  # The latest position of a drag, until it is applied.

    async def handle_event(self, event: events.MouseEvent, screen: BaseScreen) -> None:
        """Apply `event` to the frame that `screen` last drew."""
        x, y = event.screen_offset
        if isinstance(event, events.MouseMove):
            if event.button == LEFT_BUTTON:
                self._queue_drag(x)
        elif isinstance(event, events.MouseUp):
            await self._apply_drag()
            self._dragged_plot = None
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            down_key, up_key = get_wheel_keys(screen.frame.find_region(x, y))
            await self._press_key(up_key if isinstance(event, events.MouseScrollUp) else down_key)
        elif isinstance(event, events.MouseDown) and event.button == LEFT_BUTTON:
            self._dragged_plot = None
            region = screen.frame.find_region(x, y)
            if region is not None:
                await self._click_region(screen, region, x, y)

    async def _click_region(self, screen: BaseScreen, region: HitRegion, x: int, y: int) -> None:
        area, target = region
        button = resolve_click(region, y, screen.selected_row_index)
        match target:
            case _ if button.key:
                await self._press_key(button.key)
            case _ if button.action:
                await self._app.run_action(button.action, screen)
            case Button() if area == screen.frame.footer_area:  # A message may be covering the footer's keys.
                screen.redraw_with_message("")
            case TimePlot():
                geometry = _get_geometry(screen, area, target)
                # The ticks below the canvas count as part of it.
                if geometry is not None and geometry.contains_cell(x - area.x, geometry.top):
                    self._dragged_plot = (screen, area, target)
                    self._pending_column = x
                    await self._apply_drag()

    async def _press_key(self, key: str) -> None:
        await self._app.on_event(events.Key(key, None))

    def _queue_drag(self, column: int) -> None:
        """Apply `column` after the events that are already queued, so that a burst of motion costs one seek."""
        if self._dragged_plot is None:
            return
        if self._pending_column is None:
            self._app.call_later(self._apply_drag)
        self._pending_column = column

    async def _apply_drag(self) -> None:
        column = self._pending_column
        self._pending_column = None
        if column is None or self._dragged_plot is None:
            return
        screen, area, plot = self._dragged_plot
        geometry = _get_geometry(screen, area, plot)
        if geometry is not None and screen.is_active:
            step = round(geometry.get_x_value(column - area.x))
            await self._app.run_action(f"go_to_step({step})", screen)


def resolve_click(region: HitRegion, y: int, selected_row_index: int) -> Button:
    """Return the key or the action of a click on row `y` of `region`. Both are empty if it has neither."""
    area, target = region
    match target:
        case Button():
            return target
        case Panel(name=name) if y == area.y:
            return Button(action=f"toggle_enlarged({name!r})")
        case Rows(first_index=first_index, row_height=row_height):
            index = first_index + (y - area.y) // row_height
            return Button(action=f"move_selection({index - selected_row_index})")
    return Button()


def _get_geometry(screen: BaseScreen, area: Region, plot: TimePlot) -> ChartGeometry | None:
    return screen.plot_cache.get_geometry(plot.view_name, area.width, area.height)


def get_wheel_keys(region: HitRegion | None) -> tuple[str, str]:
    if region is not None and isinstance(region.target, Button):
        return region.target.wheel_keys or _DEFAULT_WHEEL_KEYS
    return _DEFAULT_WHEEL_KEYS
