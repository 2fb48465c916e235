"""The race's Standings and Counts panels at the size of the window, with several lines for each agent."""

import numpy as np

from ...rendering.styled_text import Line, TextStyle, create_blank, format_table, get_series_style
from ...reports.legend import draw_legend_key
from ...simulation.session import Session
from .arm_markers import draw_row_marker
from .block import Block, create_panel
from .border import BORDER_SIZE, EIGHTHS_PER_CELL, VERTICAL_BLOCKS, draw_bar, draw_box, format_caption
from .race import FIRST_ROW_TOP, collect_pull_counts, create_standings_rows, format_arm_labels, select_most_pulled_arms

_HEADER_HEIGHT = 1
_BAR_MARGIN = 2


def draw_enlarged_standings(session: Session, values_hidden: bool, width: int, height: int) -> Block:
    """Draw the standings, with a bar for each agent's regret unless `values_hidden`."""
    header, *rows = format_table(create_standings_rows(session, values_hidden))
    row_height = _compute_row_height(session, height)
    regrets = [timeline.current_snapshot.totals.regret for timeline in session.timelines]
    bar_width = 0 if values_hidden else max(width - BORDER_SIZE - len(header) - 2 * _BAR_MARGIN, 0)
    lines = [header]
    for index, row in enumerate(rows):
        bar = draw_bar(regrets[index] / (max(regrets) or 1), bar_width, get_series_style(index))
        for line_index in range(row_height):
            text = row if line_index == row_height // 2 else create_blank(len(row))
            is_separator = line_index == 0 and row_height > 1
            lines.append(text if is_separator else text + create_blank(_BAR_MARGIN) + bar)
    note = TextStyle.MUTED("bars: regret" if bar_width else "")
    panel = create_panel("standings", draw_box("Standings", lines, width, height, top=note))
    return panel.with_rows(range(len(rows)), FIRST_ROW_TOP, row_height)


def draw_enlarged_counts(session: Session, values_hidden: bool, width: int, height: int) -> Block:
    """Draw a histogram of pulls for each agent, on one scale. If not all arms fit, it has the most pulled."""
    pull_counts = collect_pull_counts(session)
    indent = len(draw_legend_key(1)) + 1
    table_width = max(width - BORDER_SIZE - indent, 0)
    min_column_width = max(len(f"{pull_counts.max():.0f}"), len(str(pull_counts.shape[1])) + 1) + 1
    arms = select_most_pulled_arms(pull_counts, max(table_width // min_column_width, 1))
    column_width = max(table_width // len(arms), min_column_width)
    row_height = _compute_row_height(session, height)

    def join_columns(prefix: Line, cells: list[Line]) -> Line:
        return prefix.fit_width(indent) + Line().join(cell.align_right(column_width) for cell in cells)

    lines = [join_columns(Line(), format_arm_labels(session, arms, values_hidden, column_width))]
    for index, counts in enumerate(pull_counts[:, arms].tolist()):
        style = get_series_style(index)
        fractions = [count / max(float(pull_counts.max()), 1) for count in counts]
        for blocks in _draw_histogram(fractions, row_height - 1):
            lines.append(join_columns(Line(), [style(block * (column_width - 1)) for block in blocks]))
        marker = draw_row_marker(index == session.selected_index)
        lines.append(join_columns(marker + draw_legend_key(index + 1), [style(f"{count:.0f}") for count in counts]))
    panel = create_panel("counts", draw_box("Counts", lines, width, height, bottom=_draw_agent_names(session)))
    return panel.with_rows(range(len(session.timelines)), FIRST_ROW_TOP, row_height)


def _draw_agent_names(session: Session) -> Line:
    entries = []
    for number, spec in enumerate(session.specs, start=1):
        entries.append(draw_legend_key(number) + TextStyle.TEXT(spec.format_label(session.specs)))
    return format_caption(create_blank(_BAR_MARGIN).join(entries))


def _compute_row_height(session: Session, height: int) -> int:
    return max((height - BORDER_SIZE - _HEADER_HEIGHT) // len(session.timelines), 1)


def _draw_histogram(fractions: list[float], height: int) -> list[list[str]]:
    """Return `height` lines from the top down, with one block for each of `fractions`. A positive one is visible."""
    levels = np.ceil(np.array(fractions) * height * EIGHTHS_PER_CELL).astype(int)
    lines = []
    for line_index in reversed(range(height)):
        line_levels = (levels - line_index * EIGHTHS_PER_CELL).clip(0, EIGHTHS_PER_CELL)
        lines.append([VERTICAL_BLOCKS[level] for level in line_levels])
    return lines
