"""The three upper panels, side by side: Values, Outlook and Counts. A row is the same arm in all of them."""

from collections.abc import Callable

from ...rendering.styled_text import Line, TextStyle, create_blank
from .block import Block, create_panel, join_blocks
from .border import BORDER_SIZE, draw_box, extend_edge
from .counts import draw_counts_panel
from .layout import ARM_PANEL_NAMES, Layout
from .outlook import draw_outlook_panel
from .rows import ArmRows, PanelContent
from .values import add_scroll_position, draw_arm_labels, draw_values_panel

_PanelDrawer = Callable[[ArmRows, int, Layout], PanelContent]

_PANEL_DRAWERS = (draw_values_panel, draw_outlook_panel, draw_counts_panel)  # In the order of `ARM_PANEL_NAMES`.
_MAX_NAME_FRACTION = 0.25  # Of an enlarged panel's width.


def draw_arm_panels(rows: ArmRows, layout: Layout) -> Block:
    """Draw each arm panel that has a nonzero width in `layout`."""
    panels = []
    for name, draw_panel, width in zip(ARM_PANEL_NAMES, _PANEL_DRAWERS, layout.arm_panel_widths, strict=True):
        if not width:
            continue
        if layout.is_enlarged and draw_panel is not draw_values_panel:
            content = _draw_with_arm_labels(draw_panel, rows, width - BORDER_SIZE, layout)
        else:
            content = draw_panel(rows, width - BORDER_SIZE, layout)
        panels.append(create_panel(name, _draw_panel_box(content, width, layout)))
    return join_blocks(panels).with_rows(rows.visible_arms, layout.first_row_top, layout.row_height)


def _draw_with_arm_labels(draw_panel: _PanelDrawer, rows: ArmRows, width: int, layout: Layout) -> PanelContent:
    """Draw a panel with the labels and the scroll position that it otherwise shares with the Values panel."""
    labels = draw_arm_labels(rows, max_name_width=int(width * _MAX_NAME_FRACTION))
    indent = len(labels[0])
    content = draw_panel(rows, width - indent, layout)
    prefixes = [line for label in labels for line in layout.pad_row(label, create_blank(indent))]
    # An error message can have fewer lines than the arms.
    lines = [prefix + line for prefix, line in zip(prefixes, content.rows, strict=False)]
    bottom = extend_edge(Line(), indent) + content.bottom
    return content._replace(rows=lines, bottom=add_scroll_position(bottom, rows, width))


def _draw_panel_box(content: PanelContent, width: int, layout: Layout) -> list[Line]:
    rows = [Line()] * layout.top_padding + content.rows
    top: Line | None = content.column_labels
    if layout.has_header_row:
        rows = [_draw_header_row(content, width - BORDER_SIZE), *rows]
        top = content.legend
    return draw_box(content.title, rows, width, layout.upper_height, top=top, bottom=content.bottom)


def _draw_header_row(content: PanelContent, width: int) -> Line:
    note_width = width - len(content.column_labels) - 1
    note = TextStyle.MUTED(f" {content.note}")
    if len(note) >= note_width:
        note = Line()
    return note.fit_width(note_width) + content.column_labels
