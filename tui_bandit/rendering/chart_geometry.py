"""Where the parts of a chart are in the terminal, and which value each cell shows."""

from typing import NamedTuple

from .axes import Axis
from .axis_fitting import fit_axis_to_cells
from .chart_labels import measure_label_margin
from .chart_model import Chart

_MIN_CANVAS_ROW_COUNT = 2
_MIN_CANVAS_COLUMN_COUNT = 6
_MIN_HEIGHT_FOR_LABEL_ROW = 12  # A shorter chart has its x labels inside the axis line.
_Y_AXIS_LINE_WIDTH = 1


class ChartGeometry(NamedTuple):
    """The layout of a chart. The canvas is the area inside the axes.

    Attributes:
        x_axis: The scale from the center of the canvas's first column to the center of its last.
        y_axis: The scale from the center of the canvas's bottom row to the center of its top row.
        x_ticks: Labels by canvas column.
        y_ticks: Labels by canvas row, counted from the bottom.
        left: The column at which the canvas starts.
        top: The row at which the canvas starts.
        column_count: The width of the canvas.
        row_count: The height of the canvas.
        margin_width: The number of columns for labels at the right of the canvas.
    """

    x_axis: Axis
    y_axis: Axis
    x_ticks: dict[int, str]
    y_ticks: dict[int, str]
    left: int
    top: int
    column_count: int
    row_count: int
    margin_width: int

    def contains_cell(self, column: int, row: int) -> bool:
        """Return whether a cell is on the canvas."""
        return 0 <= column - self.left < self.column_count and 0 <= row - self.top < self.row_count

    def get_x_value(self, column: int) -> float:
        """Return the x value at the center of `column`, or of the nearest canvas column if it is outside."""
        fraction = (column - self.left) / (self.column_count - 1)
        return self.x_axis.get_value(min(max(fraction, 0), 1))


def compute_geometry(chart: Chart, width: int, height: int) -> ChartGeometry | None:
    """Lay out `chart` in `width` × `height` cells, or return None if it does not fit."""
    x_axis_height = 2 if height >= _MIN_HEIGHT_FOR_LABEL_ROW else 1
    row_count = height - x_axis_height
    if row_count < _MIN_CANVAS_ROW_COUNT:
        return None
    y_axis, y_ticks = fit_axis_to_cells(chart.y_axis, row_count, is_horizontal=False)
    left = max(map(len, y_ticks.values())) + _Y_AXIS_LINE_WIDTH
    margin_width = measure_label_margin(chart, width)
    column_count = width - left - margin_width
    if column_count < _MIN_CANVAS_COLUMN_COUNT:
        return None
    x_axis, x_ticks = fit_axis_to_cells(chart.x_axis, column_count, is_horizontal=True)
    return ChartGeometry(
        x_axis=x_axis,
        y_axis=y_axis,
        x_ticks=x_ticks,
        y_ticks=y_ticks,
        left=left,
        top=0,
        column_count=column_count,
        row_count=row_count,
        margin_width=margin_width,
    )
