"""The description of a chart, independent of whether a terminal or matplotlib draws it."""

from typing import Literal, NamedTuple

from numpy.typing import ArrayLike

from ..engine.array_types import FloatArray
from .axes import Axis
from .styled_text import TextStyle

SeriesKind = Literal["line", "bars", "shape"]


class Series(NamedTuple):
    """A sequence of points.

    Attributes:
        x: The points' x values.
        y: The points' y values.
        text_style: The color, which also selects the marker.
        label: The name to draw after the last point.
        kind: "line" connects the points, "bars" fills the area below each, and "shape" is an outline of dense points.
        band: The margin of error on each side of `y`.
        legend_name: The series' entry in a legend.
        short_label: Replaces `label` where that does not fit.
        has_inline_label: Whether the label goes in free cells beside the series, for one that does not end with the
            others. Otherwise it goes in the column of labels after the curves' ends.
        is_selected: Whether the series is drawn on top, with the others dimmed.
    """

    x: ArrayLike
    y: ArrayLike
    text_style: TextStyle
    label: str = ""
    kind: SeriesKind = "line"
    band: FloatArray | None = None
    legend_name: str = ""
    short_label: str = ""
    has_inline_label: bool = False
    is_selected: bool = False


class Guide(NamedTuple):
    """A labeled reference line that spans the chart, at `position` on the axis that it crosses."""

    position: float
    label: str
    text_style: TextStyle
    short_label: str = ""


class Chart(NamedTuple):
    """Series and reference lines on a pair of axes.

    Attributes:
        x_axis: The horizontal axis.
        y_axis: The vertical axis.
        series: The data. A later series is drawn over an earlier one.
        horizontal_guides: Reference lines at y values.
        vertical_guides: Reference lines at x values, which are also marked on the x axis.
    """

    x_axis: Axis
    y_axis: Axis
    series: tuple[Series, ...] = ()
    horizontal_guides: tuple[Guide, ...] = ()
    vertical_guides: tuple[Guide, ...] = ()


class Plot(NamedTuple):
    """A chart with a title and a short note. An exported figure uses them as the y and x axis labels."""

    title: str
    note: str
    chart: Chart
