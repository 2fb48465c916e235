"""The Outlook panel: how the next arm will be chosen. It draws an `Outlook`, and has no algorithm-specific code."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...engine.array_types import FloatArray
from ...engine.errors import InputError
from ...engine.explanations import Column, Distributions, Outlook
from ...engine.number_format import NumberFormatter, format_percent
from ...rendering.axes import Axis, round_up
from ...rendering.drawing_cache import cache_drawing, cache_step_drawing
from ...rendering.styled_text import Line, TextStyle, create_blank
from .border import (
    EIGHTHS_PER_CELL,
    MIN_RULER_WIDTH,
    VERTICAL_BLOCKS,
    can_fit_top_edge,
    draw_bar,
    draw_ruler,
    fit_track_axis,
    format_caption,
)
from .intervals import draw_intervals
from .layout import Layout
from .rows import ArmRows, Graphic, PanelContent, align_numbers, dim_line, highlight_number, join_legend
from .track import ABOVE_AXIS_GLYPH, BELOW_AXIS_GLYPH

_PADDING = 2  # A blank cell at the left, and the cell of the "◀" marker at the right.
_MAX_ARMS_ON_UNIT_AXIS = 20  # With more arms, most probabilities are too small to see on an axis from 0 to 1.
_DENSITY_ROUNDING_OFFSET = 0.7  # Above 0.5, so that more of a distribution's tails is visible.


class _NumberTable(NamedTuple):
    """The numbers of each visible arm, their column labels, and the width of the columns."""

    lines: list[Line]
    labels: Line
    width: int


def draw_outlook_panel(rows: ArmRows, width: int, layout: Layout) -> PanelContent:
    """Draw each visible arm's bar, whisker or distribution, and the numbers that decide the next choice."""
    outlook = rows.outlook
    if isinstance(outlook, InputError):
        message = TextStyle.WARNING(str(outlook)).wrap_words(width)
        return PanelContent(title="Error", rows=message, column_labels=Line(), note="", bottom=Line())

    table = _draw_number_table(rows)
    track_width = max(width - _PADDING - table.width, 0)
    graphic = _draw_graphic(outlook, rows, track_width, layout)

    lines: list[Line] = []
    indent = create_blank(1)
    for arm, numbers, tracks in zip(rows.visible_arms, table.lines, graphic.tracks, strict=True):
        if rows.outlook_masked:
            tracks = [create_blank(track_width)] * layout.row_height
        arm_lines = layout.join_row(indent, tracks, numbers)
        lines += map(dim_line, arm_lines) if rows.is_inactive(arm) else arm_lines

    legend = join_legend(graphic.legend_entries, layout.has_header_row)
    if layout.has_header_row and track_width >= MIN_RULER_WIDTH:
        bottom = draw_ruler(graphic.axis, indent=1, track_width=track_width)
    else:
        bottom = format_caption(legend)
    return PanelContent(
        title=_format_title(outlook, legend if layout.has_header_row else table.labels, width),
        rows=lines,
        column_labels=table.labels,
        note=outlook.rule,
        bottom=bottom,
        legend=legend,
    )


@cache_step_drawing
def _draw_number_table(rows: ArmRows) -> _NumberTable:
    outlook = rows.outlook
    assert not isinstance(outlook, InputError)
    column_texts = [_format_column(column, rows) for column in outlook.columns]
    column_widths = [len(texts[0]) for texts in column_texts]
    lines = []
    for arm, texts in zip(rows.visible_arms, zip(*column_texts, strict=True), strict=True):
        lines.append(_style_numbers(texts, outlook, arm, rows))
    return _NumberTable(lines, _draw_column_labels(outlook.columns, column_widths), sum(column_widths))


def _format_title(outlook: Outlook, top_note: Line, width: int) -> str:
    """Return the longest title that fits beside `top_note`. Each says that the panel is about the next step."""
    for title in (f"Next step: {outlook.title}", "Next step"):
        if can_fit_top_edge(title, top_note, width):
            return title
    return "Next"


def _draw_graphic(outlook: Outlook, rows: ArmRows, width: int, layout: Layout) -> Graphic:
    if rows.intervals is not None:
        return draw_intervals(rows.intervals, rows, width, layout)
    if outlook.distributions:
        return _draw_distributions(outlook.distributions, rows, width, layout.row_height)
    return _draw_bars(outlook, rows, width, layout)


def _style_numbers(texts: tuple[str, ...], outlook: Outlook, arm: int, rows: ArmRows) -> Line:
    """Style one arm's text of each column, and add a marker if the arm is favored."""
    is_favored = bool(outlook.favored[arm]) and not rows.outlook_masked
    changed_flags = None
    if rows.estimates is None and rows.is_updated(arm):
        changed_flags = tuple(column.is_stored for column in outlook.columns)
    return _join_numbers(texts, is_favored, changed_flags)


@cache_drawing
def _join_numbers(texts: tuple[str, ...], is_favored: bool, changed_flags: tuple[bool, ...] | None) -> Line:
    deciding_style = TextStyle.STRONG if is_favored else TextStyle.TEXT
    styles = [TextStyle.MUTED] * (len(texts) - 1) + [deciding_style]
    parts = []
    for index, (text, style) in enumerate(zip(texts, styles, strict=True)):
        has_changed = changed_flags is not None and changed_flags[index]
        parts.append(highlight_number(text) if has_changed else style(text))
    if is_favored:
        parts.append(TextStyle.ACCENT("◀"))
    return Line().join(parts)


def _draw_column_labels(columns: tuple[Column, ...], column_widths: list[int]) -> Line:
    """Right-align each label over its column, and strip the leading spaces of the result."""
    labels = Line()
    for column, width in zip(columns, column_widths, strict=True):
        labels += TextStyle.MUTED(column.label).align_right(width)
    indent = len(labels) - len(labels.cells.lstrip())
    return labels.slice_cells(indent, len(labels))


def _format_column(column: Column, rows: ArmRows) -> list[str]:
    formatter, min_width = _get_column_format(column, rows.formatter)
    values = rows.select_visible(column.values)
    if rows.outlook_masked and not column.is_stored:
        return align_numbers(["?"] * len(values), min_width)
    return align_numbers([formatter(value) for value in values], min_width)


def _get_column_format(column: Column, value_formatter: NumberFormatter) -> tuple[Callable[[float], str], int]:
    """Return the formatter and the minimum width of `column`."""
    if column.is_probability:
        return format_percent, len("100.0%")
    if column.values.dtype.kind == "i":
        return NumberFormatter(0), 1
    return value_formatter, len("-0.00")


def _draw_bars(outlook: Outlook, rows: ArmRows, width: int, layout: Layout) -> Graphic:
    """Draw one stacked bar of probabilities per visible arm, with a segment for each of `outlook.bars`."""
    styles = []
    legend_entries = []
    for index, column in enumerate(outlook.bars):
        is_exploration = index > 0 or column.label == "explore"
        style = TextStyle.EXPLORE if is_exploration else TextStyle.ESTIMATE
        glyph = "▒" if index > 0 else "█"
        styles.append(style)
        legend_entries.append(style(f"{glyph} {column.label}"))

    axis = _create_bar_axis(outlook.bars)
    scale = fit_track_axis(axis, width) if layout.has_header_row else axis
    visible_columns = [rows.select_visible(column.values) for column in outlook.bars]
    bars = [_draw_stacked_bar(segments, tuple(styles), scale, width) for segments in zip(*visible_columns, strict=True)]
    return Graphic(axis, [layout.thicken_bar(bar) for bar in bars], legend_entries)


def _create_bar_axis(bars: tuple[Column, ...]) -> Axis:
    if len(bars[0].values) <= _MAX_ARMS_ON_UNIT_AXIS:
        return Axis(0, 1, "percent")
    totals = sum(column.values for column in bars)
    return Axis(0, round_up(float(np.max(totals))), "percent")


@cache_drawing
def _draw_stacked_bar(segments: tuple[float, ...], styles: tuple[TextStyle, ...], axis: Axis, width: int) -> Line:
    """Draw the first segment solid and the others shaded."""
    total = sum(segments)
    total_fraction = axis.get_fraction(total)
    rounds_to_zero_cells = total_fraction * width < 0.5
    if len(segments) == 1 or segments[-1] == 0 or rounds_to_zero_cells:
        style = styles[0] if segments[0] else styles[-1]
        return draw_bar(total_fraction, width, style)

    solid_style, shaded_style = styles[:2]
    solid_width = round(axis.get_fraction(segments[0]) * width)
    shaded_width = round(total_fraction * width) - solid_width
    bar = solid_style("█" * solid_width) + shaded_style("▒" * shaded_width)
    return bar.fit_width(width)


def _draw_distributions(distributions: Distributions, rows: ArmRows, width: int, height: int) -> Graphic:
    """Draw each visible arm's density, with a marker at its sample."""
    axis = _create_distribution_axis(rows)
    scale = fit_track_axis(axis, width)
    grid = np.linspace(scale.low, scale.high, max(width, 1))
    samples = rows.select_visible(distributions.samples.values)
    log_densities = np.array([distributions.log_density(arm, grid) for arm in rows.visible_arms])
    tracks = []
    for curve, sample in zip(_draw_densities(log_densities, height), samples, strict=True):
        lines = [line.fit_width(width) for line in curve]
        marker = TextStyle.STRONG(_get_sample_glyph(sample, axis, scale))
        lines[-1] = lines[-1].overwrite_at(scale.get_cell_index(sample, width), marker)
        tracks.append(lines)
    legend_entries = [
        TextStyle.ESTIMATE(f"▃▆▃ {distributions.label}"),
        TextStyle.STRONG(f"◆ {distributions.samples.label}"),
    ]
    return Graphic(axis, tracks, legend_entries)


def _create_distribution_axis(rows: ArmRows) -> Axis:
    """Extend the value axis to fit the tails. It ignores the samples, which would rescale it at every step."""
    value_axis = rows.value_axis
    tail_margin = (value_axis.high - value_axis.low) / 3
    min_value, max_value = rows.snapshot.agent.problem.value_bounds
    low = max(value_axis.low - tail_margin, min_value)
    high = min(value_axis.high + tail_margin, max_value)
    return Axis.fit_range(low, high, max_interval_count=12)


def _draw_densities(log_densities: FloatArray, height: int) -> list[list[Line]]:
    """Draw each row of `log_densities` on `height` lines, which its mode almost fills. A uniform one is drawn low."""
    arm_count, width = log_densities.shape
    is_uniform = np.ptp(log_densities, axis=1, keepdims=True) == 0
    peak_levels = np.where(is_uniform, 1, height * (EIGHTHS_PER_CELL - 1))
    relative_densities = np.exp(log_densities - log_densities.max(axis=1, keepdims=True))
    levels = (relative_densities * peak_levels + _DENSITY_ROUNDING_OFFSET).astype(int)

    line_bases = EIGHTHS_PER_CELL * np.arange(height)[::-1]
    line_levels = (levels[:, None, :] - line_bases[:, None]).clip(0, EIGHTHS_PER_CELL)  # Arms × lines × columns.
    blocks = np.array(list(TextStyle.ESTIMATE(VERTICAL_BLOCKS).cells))
    texts_by_arm = blocks[line_levels].view(f"U{width}").reshape(arm_count, height).tolist()  # Joins each line's cells.
    styles = TextStyle.ESTIMATE * width
    return [[Line(text, styles) for text in texts] for texts in texts_by_arm]


def _get_sample_glyph(sample: float, axis: Axis, scale: Axis) -> str:
    """Return an arrow if `sample` is outside both `axis` and its fitted `scale`, and otherwise a diamond."""
    if sample > max(axis.high, scale.high):
        return ABOVE_AXIS_GLYPH
    if sample < min(axis.low, scale.low):
        return BELOW_AXIS_GLYPH
    return "◆"
