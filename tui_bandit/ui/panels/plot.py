"""Plot panels: their drawing, their arrangement, and a cache that keeps them off the key-latency path."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...rendering import charts
from ...rendering.charts import ChartGeometry, Plot
from ...rendering.styled_text import Line, TextStyle
from .block import PLOT_PANEL_NAMES, Block, join_blocks, stack_blocks
from .border import BORDER_SIZE, draw_box

_MIN_PLOT_HEIGHT = 5
_MIN_STACKED_HEIGHT = 30
_MAX_STACKED_ASPECT_RATIO = 4  # Columns per line.
_MIN_SIDE_BY_SIDE_WIDTH = 120


def draw_plot_panel(plot: Plot, width: int, height: int, *, is_thick: bool = False) -> list[Line]:
    chart_lines = charts.draw_chart(plot.chart, *_get_chart_size(width, height), is_thick=is_thick)
    return draw_box(plot.title, chart_lines, width, height, top=TextStyle.MUTED(plot.note))


def compute_panel_geometry(plot: Plot, width: int, height: int) -> ChartGeometry | None:
    """Return the chart's geometry relative to the panel's top left corner, or None if the chart does not fit."""
    geometry = charts.compute_geometry(plot.chart, *_get_chart_size(width, height))
    if geometry is None:
        return None
    border_width = BORDER_SIZE // 2
    return geometry._replace(left=geometry.left + border_width, top=geometry.top + border_width)


def _get_chart_size(panel_width: int, panel_height: int) -> tuple[int, int]:
    return panel_width - BORDER_SIZE - 1, panel_height - BORDER_SIZE


def can_fit_two_plots(width: int, height: int) -> bool:
    return _can_stack_plots(width, height) or width >= _MIN_SIDE_BY_SIDE_WIDTH


def _can_stack_plots(width: int, height: int) -> bool:
    return height >= _MIN_STACKED_HEIGHT and width < _MAX_STACKED_ASPECT_RATIO * height


def arrange_plots(draw_panel: Callable[[str, int, int], Block], plot_count: int, width: int, height: int) -> Block:
    """Draw the first plot, and also the second if there is one and the area is large enough.

    Args:
        draw_panel: Draws a plot, given one of `PLOT_PANEL_NAMES`, its width and its height.
        plot_count: The number of plots to choose from.
        width: The width of the area.
        height: The height of the area.
    """
    first_name, second_name = PLOT_PANEL_NAMES
    if height < _MIN_PLOT_HEIGHT:
        return Block([])
    if plot_count == 1 or not can_fit_two_plots(width, height):
        return draw_panel(first_name, width, height)
    if _can_stack_plots(width, height):
        upper_panel = draw_panel(first_name, width, height - height // 2)
        lower_panel = draw_panel(second_name, width, height // 2)
        return stack_blocks(upper_panel, lower_panel)
    left_panel = draw_panel(first_name, width - width // 2, height)
    right_panel = draw_panel(second_name, width // 2, height)
    return join_blocks([left_panel, right_panel])


class _CacheEntry(NamedTuple):
    inputs: tuple[object, ...]
    plot: Plot
    lines: list[Line]


class PlotCache:
    """The most recently drawn plot panels. An outdated panel is redrawn only inside `allow_redraw`.

    Attributes:
        is_stale: Whether an outdated panel was returned since `allow_redraw` was last entered.
        is_thick: Whether to draw thick curves. Changing it outdates every panel.
    """

    def __init__(self) -> None:
        self.is_stale = False
        self.is_thick = False
        self._is_redraw_allowed = False
        self._entries: dict[Hashable, _CacheEntry] = {}

    def get_panel(
        self, name: Hashable, width: int, height: int, inputs: tuple[object, ...], create_plot: Callable[[], Plot]
    ) -> list[Line]:
        """Return a plot panel, from the cache if possible.

        Args:
            name: Identifies the plot. With the size, it is the cache key.
            width: The width of the panel.
            height: The height of the panel.
            inputs: The values that the plot depends on. A panel drawn from other values is outdated.
            create_plot: Called if the panel must be drawn.
        """
        key = (name, width, height)
        inputs = (self.is_thick, *inputs)
        entry = self._entries.get(key)
        if entry is not None:
            self._entries[key] = self._entries.pop(key)  # Marks it as the newest, so a displayed plot is kept.
            if inputs == entry.inputs:
                return entry.lines
            if not self._is_redraw_allowed:
                self.is_stale = True
                return entry.lines

        plot = create_plot()
        lines = draw_plot_panel(plot, width, height, is_thick=self.is_thick)
        self._store_entry(key, _CacheEntry(inputs, plot, lines))
        return lines

    def get_geometry(self, name: Hashable, width: int, height: int) -> ChartGeometry | None:
        """Return `compute_panel_geometry` for a panel as it was last drawn, or None if it is not in the cache."""
        entry = self._entries.get((name, width, height))
        if entry is None:
            return None
        return compute_panel_geometry(entry.plot, width, height)

    def _store_entry(self, key: Hashable, entry: _CacheEntry) -> None:
        """Store `entry`, and keep only the newest of the existing entries: a screen displays at most two plots."""
        self._entries.pop(key, None)
        for old_key in list(self._entries)[:-1]:
            del self._entries[old_key]
        self._entries[key] = entry

    @contextmanager
    def allow_redraw(self) -> Iterator[None]:
        """Make `get_panel` redraw outdated panels within this context."""
        self._is_redraw_allowed = True
        self.is_stale = False
        try:
            yield
        finally:
            self._is_redraw_allowed = False

    def clear(self) -> None:
        self._entries.clear()
