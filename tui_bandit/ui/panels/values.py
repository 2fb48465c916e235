"""The Values panel: each arm's true value and estimate, as numbers and as markers on a shared axis."""

from ...rendering.drawing_cache import cache_drawing, cache_step_drawing
from ...rendering.styled_text import Line, TextStyle
from .arm_markers import draw_row_marker, get_best_marker, get_value_label
from .border import MIN_RULER_WIDTH, can_fit_top_edge, draw_ruler, extend_edge
from .layout import Layout
from .rows import ArmRows, PanelContent, align_numbers, highlight_number, join_legend
from .value_tracks import draw_value_tracks


def draw_values_panel(rows: ArmRows, width: int, layout: Layout) -> PanelContent:
    """Draw each visible arm's label, track, true value and estimate in `width` cells."""
    numbers, estimate_width = _draw_numbers(rows, layout.has_header_row)
    flexible_width = width - len(numbers[0]) - 1
    arm_labels = draw_arm_labels(rows, max_name_width=flexible_width // 2)
    label_width = len(arm_labels[0])
    track_width = flexible_width - label_width
    tracks = draw_value_tracks(rows, track_width, layout)

    lines = []
    for arm_label, arm_tracks, arm_numbers in zip(arm_labels, tracks, numbers, strict=True):
        lines += layout.join_row(arm_label, arm_tracks, arm_numbers)

    title = _format_title(rows)
    legend = _draw_legend(rows, title, width, layout.has_header_row)
    column_labels = legend
    if layout.has_header_row:
        column_labels = TextStyle.MUTED(get_value_label(rows.problem))
        if rows.estimates is not None:
            column_labels += TextStyle.MUTED(rows.estimates.label).align_right(estimate_width)
    bottom = Line()
    if track_width >= MIN_RULER_WIDTH:
        bottom = draw_ruler(rows.value_axis, label_width, track_width)
    return PanelContent(
        title=title,
        rows=lines,
        column_labels=column_labels,
        note=rows.problem.format_description(),
        bottom=add_scroll_position(bottom, rows, width),
        legend=legend,
    )


def _draw_legend(rows: ArmRows, title: str, width: int, has_header_row: bool) -> Line:
    """Name the markers. Those of an update are included if they fit beside `title`."""
    full_legend, short_legend = _draw_legend_variants(rows, has_header_row)
    return full_legend if can_fit_top_edge(title, full_legend, width) else short_legend


@cache_step_drawing
def _draw_legend_variants(rows: ArmRows, has_header_row: bool) -> tuple[Line, Line]:
    """Return the legend with and without the markers of an update."""
    entries = [TextStyle.TRUE(f"┃ {get_value_label(rows.problem)}")]
    if rows.problem.data:
        entries.append(TextStyle.TRUE("═ 95%"))
    if rows.estimates is not None:
        entries.append(TextStyle.ESTIMATE(f"● {rows.estimates.label}"))
    if rows.baseline is not None:
        entries.append(TextStyle.ESTIMATE("┊ baseline"))

    update = rows.get_update(rows.step.arm) if rows.step else None
    update_entries = []
    if update is not None:
        update_entries.append(TextStyle.REWARD("▼ reward"))
        if update.previous_estimate is not None:
            update_entries.append(TextStyle.TEXT("○ before"))
    return join_legend(update_entries + entries, has_header_row), join_legend(entries, has_header_row)


def _format_title(rows: ArmRows) -> str:
    problem = rows.problem
    if problem.situations == 1:
        return "Values"
    position = f"{rows.snapshot.bandit.situation + 1} of {problem.situations}"
    if problem.cue_count > 1:
        return f"Cue {position}"
    if rows.values_hidden:
        return "Values"
    return f"Unseen {position}"


@cache_step_drawing
def _draw_numbers(rows: ArmRows, has_header_row: bool) -> tuple[list[Line], int]:
    """Return each visible arm's true value and estimate, and the width of the estimates' column."""
    true_texts = _format_true_values(rows, has_header_row)
    estimate_texts = _format_estimates(rows, has_header_row)
    lines = []
    for arm, true_text, estimate_text in zip(rows.visible_arms, true_texts, estimate_texts, strict=True):
        lines.append(TextStyle.TRUE(true_text) + _style_estimate(estimate_text, arm, rows))
    return lines, len(estimate_texts[0])


def _format_true_values(rows: ArmRows, has_header_row: bool) -> list[str]:
    if rows.values_hidden:
        texts = ["?"] * len(rows.visible_arms)
    else:
        texts = [rows.formatter(value) for value in rows.select_visible(rows.snapshot.bandit.q_star)]
    return align_numbers(texts, len(rows.formatter(-1.0)) + int(has_header_row))


def _format_estimates(rows: ArmRows, has_header_row: bool) -> list[str]:
    """Return the aligned texts of the visible estimates, which are empty if the agent has none."""
    if rows.estimates is None:
        return [""] * len(rows.visible_arms)
    texts = [rows.formatter(value) for value in rows.select_visible(rows.estimates.values)]
    widest_text = rows.estimates.label if has_header_row else rows.formatter(-1.0)
    return align_numbers(texts, len(widest_text))


def _style_estimate(text: str, arm: int, rows: ArmRows) -> Line:
    if rows.is_updated(arm):
        return highlight_number(text)
    if rows.observed_arms[arm] and not rows.is_inactive(arm):
        return TextStyle.ESTIMATE(text)
    return TextStyle.MUTED(text)


def draw_arm_labels(rows: ArmRows, max_name_width: int) -> list[Line]:
    """Draw each visible arm's label, marked if the arm was just pulled, is selected, or is optimal."""
    problem = rows.problem
    name_width = len(str(problem.arms))
    if problem.data:
        widest_name = max(len(TextStyle.TEXT(problem.format_arm(arm))) for arm in rows.visible_arms)
        name_width = max(name_width, min(widest_name, max_name_width))
    return _draw_fitted_labels(rows, name_width)


@cache_step_drawing
def _draw_fitted_labels(rows: ArmRows, name_width: int) -> list[Line]:
    q_star = rows.snapshot.bandit.q_star
    best_value = float(q_star.max())
    problem = rows.problem
    labels = []
    for arm, true_value in zip(rows.visible_arms, rows.select_visible(q_star), strict=True):
        was_pulled = rows.step is not None and rows.step.arm == arm
        marker = "" if rows.values_hidden else get_best_marker(problem, arm, true_value == best_value)
        name_style = TextStyle.BADGE if arm == rows.selected_arm else TextStyle.TEXT
        labels.append(_draw_arm_label(problem.format_arm(arm), name_style, name_width, was_pulled, marker))
    return labels


@cache_drawing
def _draw_arm_label(name_text: str, name_style: TextStyle, name_width: int, was_pulled: bool, marker: str) -> Line:
    arrow = draw_row_marker(was_pulled)
    name = name_style(name_text)
    if len(name) > name_width:
        name = name.fit_with_ellipsis(name_width)
    return arrow + name.align_right(name_width) + TextStyle.TRUE(marker.ljust(2))


def add_scroll_position(bottom: Line, rows: ArmRows, width: int) -> Line:
    """Write the range of visible arms at the right of `bottom`, unless all arms are visible."""
    arm_count = rows.problem.arms
    if len(rows.visible_arms) >= arm_count:
        return bottom
    position = TextStyle.MUTED(f" {rows.visible_arms.start + 1}-{rows.visible_arms.stop}/{arm_count} ")
    return extend_edge(bottom, width).overwrite_at(width - len(position), position)
