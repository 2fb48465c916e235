"""Draws charts with the optional dependency matplotlib: to a PNG, SVG or PDF file, or on a program's axes."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..engine.errors import InputError
from ..fileio.extras import require_extra
from ..fileio.file_names import replace_surrogates
from .axes import Axis
from .chart_model import Guide, Plot, Series
from .figure_fonts import save_figure
from .styled_text import SERIES_STYLES, TextStyle, get_series_style

_FILE_FORMATS = ("png", "svg", "pdf")

_FIGURE_WIDTH_INCHES = 7.5
_SUBPLOT_HEIGHT_INCHES = 2.6
_TITLE_AND_LEGEND_HEIGHT_INCHES = 1.8
_DOTS_PER_INCH = 200
_SMALL_FONT_POINTS = 9
_MAX_LEGEND_COLUMN_COUNT = 3
_MAX_X_INTERVAL_COUNT = 12
_MAX_Y_INTERVAL_COUNT = 9
_X_PADDING_FRACTION = 0.01
_MIN_DENSE_POINT_COUNT = 30  # A series with fewer points has a marker on each.
_DENSE_MARKER_COUNT = 10
_GUIDE_LABEL_HEIGHT_FRACTION = 0.02
_REFERENCE_LINE_STYLE = "--"

# Okabe and Ito's palette. Each color has its own marker, for grayscale printing.
_PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#333333")
_MARKERS = dict(zip(SERIES_STYLES, "os^Dv*", strict=True))
_COLORS = {
    **dict(zip(SERIES_STYLES, _PALETTE, strict=True)),
    TextStyle.TRUE: "#000000",
    TextStyle.MUTED: "#000000",
}
_DEFAULT_COLOR = "#56a0d3"
_CAPTION_COLOR = "#555555"
_GRID_COLOR = "#e4e4e4"


def get_figure_format(path: Path) -> str:
    """Return the file format for the extension of `path`. Call this before computing a figure's data.

    Raises:
        InputError: If the extension is unsupported, or matplotlib is not installed.
    """
    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in _FILE_FORMATS:
        raise InputError(f"A plot's name must end in .png, .svg or .pdf, and {path.name!r} doesn't.")
    require_extra("plot", "--plot")
    return file_format


def write_figure(plots: Sequence[Plot], title: str, caption: str, file: BinaryIO, file_format: str) -> None:
    """Write a figure with one subplot for each of `plots`, stacked vertically.

    Args:
        plots: The plots, from the top down. They share one legend.
        title: The figure's title.
        caption: Smaller text below the title.
        file: The output stream.
        file_format: A result of `get_figure_format`.
    """
    from matplotlib.figure import Figure

    height_inches = _TITLE_AND_LEGEND_HEIGHT_INCHES + _SUBPLOT_HEIGHT_INCHES * len(plots)
    figure = Figure(figsize=(_FIGURE_WIDTH_INCHES, height_inches), dpi=_DOTS_PER_INCH, layout="constrained")
    subplots = figure.subplots(len(plots), squeeze=False)[:, 0]
    for plot, subplot in zip(plots, subplots, strict=True):
        for series in plot.chart.series:
            _draw_series(series, plot, subplot)
        _style_axes(plot, subplot)
        _fix_ticks_and_limits(plot, subplot)

    figure.suptitle(title, fontweight="bold", parse_math=False)
    _set_caption(subplots[0], caption)
    handles_by_label = _collect_legend_handles(subplots)
    if handles_by_label:
        legend_row_count = math.ceil(len(handles_by_label) / _MAX_LEGEND_COLUMN_COUNT)
        figure.legend(
            handles_by_label.values(),
            handles_by_label.keys(),
            loc="outside lower center",
            ncols=math.ceil(len(handles_by_label) / legend_row_count),
            frameon=False,
            fontsize=_SMALL_FONT_POINTS,
        )
    save_figure(figure, file, file_format)


def draw_on_axes(plot: Plot, subplot: Any, caption: str = "") -> None:
    """Draw `plot` with a legend on a program's axes. The limits and ticks stay automatic, so that it can add more."""
    # The colors continue after those of the curves that an earlier call drew.
    previous_curve_count = sum(line.get_marker() in _MARKERS.values() for line in subplot.lines)
    for series in plot.chart.series:
        text_style = series.text_style
        if text_style in SERIES_STYLES:
            text_style = get_series_style(SERIES_STYLES.index(text_style) + previous_curve_count)
        _draw_series(series._replace(text_style=text_style), plot, subplot)
    for guide in plot.chart.vertical_guides:
        _draw_vertical_guide(guide, subplot)
    _style_axes(plot, subplot)
    _set_tick_format(plot.chart.x_axis, subplot.xaxis)
    _set_tick_format(plot.chart.y_axis, subplot.yaxis)
    if caption:
        _set_caption(subplot, replace_surrogates(caption))

    handles_by_label = _collect_legend_handles([subplot])
    legend = subplot.legend(handles_by_label.values(), handles_by_label.keys(), fontsize=_SMALL_FONT_POINTS)
    legend.get_frame().set_linewidth(0)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _set_caption(subplot: Any, caption: str) -> None:
    subplot.set_title(caption, fontsize=_SMALL_FONT_POINTS, color=_CAPTION_COLOR, parse_math=False)


def _collect_legend_handles(subplots: Iterable[Any]) -> dict[str, Any]:
    """Return the artist of each distinct label, with the dashed reference curves last."""
    handles_by_label: dict[str, Any] = {}
    for subplot in subplots:
        handles, labels = subplot.get_legend_handles_labels()
        handles_by_label.update(zip(labels, handles, strict=True))
    return dict(sorted(handles_by_label.items(), key=lambda item: _is_reference_curve(item[1])))


def _is_reference_curve(artist: Any) -> bool:
    from matplotlib.lines import Line2D

    return isinstance(artist, Line2D) and artist.get_linestyle() == _REFERENCE_LINE_STYLE


def _draw_vertical_guide(guide: Guide, subplot: Any) -> None:
    subplot.axvline(guide.position, color=_CAPTION_COLOR, linewidth=0.8, linestyle=":")
    subplot.text(
        guide.position,
        _GUIDE_LABEL_HEIGHT_FRACTION,
        f" {guide.label}",
        transform=subplot.get_xaxis_transform(),
        color=_CAPTION_COLOR,
        fontsize=_SMALL_FONT_POINTS,
        parse_math=False,
    )


def _draw_series(series: Series, plot: Plot, subplot: Any) -> None:
    x = np.asarray(series.x)
    y = np.asarray(series.y)
    color = _COLORS.get(series.text_style, _DEFAULT_COLOR)
    if series.kind == "shape":
        subplot.fill(x, y, color=color, alpha=0.8)
        return
    subplot.plot(
        x,
        y,
        color=color,
        linewidth=1,
        linestyle=_REFERENCE_LINE_STYLE if series.text_style is TextStyle.MUTED else "-",
        marker=_MARKERS.get(series.text_style),
        markersize=4,
        markevery=_get_marker_indices(x, plot.chart.x_axis),
        label=replace_surrogates(series.legend_name),
    )
    if series.band is not None:
        subplot.fill_between(x, *_compute_band_edges(series, plot.chart.y_axis), color=color, alpha=0.2, linewidth=0)


def _compute_band_edges(series: Series, y_axis: Axis) -> NDArray[Any]:
    """Return the lower and the upper edge of a series' confidence band, as two rows."""
    band_edges: NDArray[Any] = np.asarray(series.y) + np.outer([-1, 1], np.asarray(series.band))
    return band_edges.clip(0, 1) if y_axis.unit == "percent" else band_edges


def _get_marker_indices(x: NDArray[Any], x_axis: Axis) -> list[int]:
    """Return the indices of the points that have a marker: all of a few, or some that are evenly spaced on the axis."""
    if len(x) < _MIN_DENSE_POINT_COUNT:
        return list(range(len(x)))
    fractions = (np.arange(_DENSE_MARKER_COUNT) + 0.5) / _DENSE_MARKER_COUNT
    positions = [x_axis.get_value(fraction) for fraction in fractions]
    return [int(index) for index in np.searchsorted(x, positions) if index < len(x)]


def _style_axes(plot: Plot, subplot: Any) -> None:
    if plot.chart.x_axis.is_logarithmic:
        subplot.set_xscale("log")
    subplot.set(xlabel=plot.note, ylabel=plot.title)
    subplot.spines[["top", "right"]].set_visible(False)
    subplot.grid(axis="y", color=_GRID_COLOR)
    subplot.set_axisbelow(True)


def _set_tick_format(axis: Axis, matplotlib_axis: Any) -> None:
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    if axis.unit == "percent":
        matplotlib_axis.set_major_formatter(PercentFormatter(xmax=1))
    elif axis.unit == "powers":
        matplotlib_axis.set_major_locator(MaxNLocator(_MAX_X_INTERVAL_COUNT, integer=True))
        matplotlib_axis.set_major_formatter(lambda exponent, _: axis.format_label(exponent, step=1))


def _fix_ticks_and_limits(plot: Plot, subplot: Any) -> None:
    x_axis = plot.chart.x_axis
    y_axis = _extend_axis_to_bands(plot)
    x_labels = x_axis.get_labels(_MAX_X_INTERVAL_COUNT)
    y_labels = y_axis.get_labels(_MAX_Y_INTERVAL_COUNT)
    subplot.xaxis.set_ticks(list(x_labels), list(x_labels.values()), parse_math=False)
    subplot.yaxis.set_ticks(list(y_labels), list(y_labels.values()))
    subplot.xaxis.set_tick_params(which="minor", labelbottom=False)
    subplot.set_xlim(x_axis.get_value(-_X_PADDING_FRACTION), x_axis.get_value(1 + _X_PADDING_FRACTION))
    subplot.set_ylim(y_axis.low, y_axis.high)


def _extend_axis_to_bands(plot: Plot) -> Axis:
    """Return the y axis, which was fitted to the means, extended to contain their confidence bands."""
    y_axis = plot.chart.y_axis
    values = [np.array([y_axis.low, y_axis.high])]
    for series in plot.chart.series:
        if series.band is not None:
            values.append(_compute_band_edges(series, y_axis).ravel())
    all_values = np.concatenate(values)
    return y_axis._replace(low=float(np.nanmin(all_values)), high=float(np.nanmax(all_values)))
