"""The legends below the testbed's plots. A parameter study has a line for each sweep, not for each agent."""

from ...rendering.styled_text import Line, TextStyle, add_left_margin, format_table
from ...reports.experiment import format_score_rows, format_sweep_peaks
from ...reports.legend import draw_legend_key
from ...testbed.sweeps import find_sweeps
from ..panels.arm_markers import draw_row_marker
from ..panels.block import Block, Rows, create_panel, join_blocks, stack_blocks
from ..panels.border import BORDER_SIZE, draw_box, format_caption
from .testbed_model import TestbedModel

_CAPTION = "±: one standard error; band: 95% of the mean, where wide enough to draw"


def draw_score_legend(model: TestbedModel, title: str, width: int, height: int = 0, *, is_study: bool) -> Block:
    """Draw a box with each agent's scores, or with each sweep's peak if `is_study` is true.

    The rows are spread over `height` lines, including the border. If it is 0, the box is as tall as its rows.
    """
    header = []
    if is_study:
        rows = add_left_margin(format_sweep_peaks(model.initial_results))
    else:
        header_line, *rows = _draw_score_table(model, width - BORDER_SIZE)
        header.append(header_line)
    if not rows and not height:
        return Block([])
    height = height or len(header) + len(rows) + BORDER_SIZE
    row_height = max((height - BORDER_SIZE - len(header)) // max(len(rows), 1), 1)
    lines = [Line()] * (row_height * len(rows))
    lines[row_height // 2 :: row_height] = rows
    caption = format_caption(TextStyle.MUTED(_CAPTION))
    panel = create_panel("scores", draw_box(title, header + lines, width, height, bottom=caption))
    if is_study:
        return panel
    return panel.with_rows(range(len(rows)), top=1 + len(header), row_height=row_height)


def draw_compact_legend(model: TestbedModel, width: int, *, is_study: bool) -> Block:
    """Draw the curves' names without their scores, wrapped to `width`."""
    items = []
    if is_study:
        for legend_number, sweep in enumerate(find_sweeps(model.experiment.agents), start=1):
            items.append(_format_legend_item(legend_number, sweep.name, is_selected=False))
    else:
        specs = [entry.spec for entry in model.entries]
        for entry in model.entries:
            label = entry.spec.format_label(specs)
            items.append(_format_legend_item(entry.legend_number, label, is_selected=entry is model.selected_entry))

    rows = [Block([Line()])]
    for index, item in enumerate(items):
        block = Block([item]) if is_study else Block([item]).with_target(Rows(index))
        if rows[-1].width + len(item) <= width:
            rows[-1] = join_blocks([rows[-1], block])
        else:
            rows.append(block)
    return stack_blocks(*rows)


def _draw_score_table(model: TestbedModel, width: int) -> list[Line]:
    """Draw the table, without standard errors if they do not fit in `width`."""
    for include_errors in (True, False):
        rows = format_table(format_score_rows(model.entries, include_errors))
        if len(rows[0]) < width:
            break
    selected_row_index = model.selected_index + 1  # The first row is the header.
    return [draw_row_marker(index == selected_row_index) + row for index, row in enumerate(rows)]


def _format_legend_item(legend_number: int, label: str, *, is_selected: bool) -> Line:
    return draw_row_marker(is_selected) + draw_legend_key(legend_number) + TextStyle.TEXT(f"{label} ")
