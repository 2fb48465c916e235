"""A panel's border, and the bars and rulers that several panels share."""

from ...rendering.axes import Axis
from ...rendering.axis_fitting import fit_axis_to_cells
from ...rendering.drawing_cache import cache_drawing
from ...rendering.styled_text import Line, TextStyle, create_blank

BORDER_SIZE = 2  # Cells that the border adds to a panel's width, and to its height.
MIN_RULER_WIDTH = 7
EIGHTHS_PER_CELL = 8
VERTICAL_BLOCKS = " ▁▂▃▄▅▆▇█"  # Indexed by height in eighths of a cell.

_MIN_BOX_WIDTH = 4
_TOP_EDGE_PADDING = 4  # One blank cell at each side of the title, and of the note.
_RULER_OVERHANG = 6  # Cells after the track, so that the last tick label is not clipped.
_PARTIAL_BLOCKS = ("", "▏", "▎", "▍", "▌", "▋", "▊", "▉")  # Indexed by width in eighths of a cell.


def draw_box(
    title: str, rows: list[Line], width: int, height: int, top: Line | None = None, bottom: Line | None = None
) -> list[Line]:
    """Draw `rows` inside a border.

    Args:
        title: Text at the left of the top border.
        rows: The content, which is clipped or padded to fit.
        width: The width, including the border.
        height: The height, including the border.
        top: Text at the right of the top border. It is omitted if it does not fit beside `title`.
        bottom: Text at the left of the bottom border.

    Returns:
        `height` lines of `width` cells, which are blank if the size is too small for a border.
    """
    if width < _MIN_BOX_WIDTH or height < BORDER_SIZE:
        return [create_blank(width)] * height
    inner_width = width - BORDER_SIZE
    inner_height = height - BORDER_SIZE
    content = rows[:inner_height] + [Line()] * (inner_height - len(rows))

    side = TextStyle.FAINT("│")
    padding_style = TextStyle.TEXT.value
    body = []
    for row in content:
        if len(row.cells) > inner_width:
            row = row.fit_with_ellipsis(inner_width)
        # One constructor call is faster than three additions, and this runs for every row of every frame.
        cells = f"{side.cells}{row.cells.ljust(inner_width)}{side.cells}"
        styles = f"{side.styles}{row.styles.ljust(inner_width, padding_style)}{side.styles}"
        body.append(Line(cells, styles))
    top_border, bottom_border = _draw_horizontal_borders(title, top, bottom, inner_width)
    return [top_border, *body, bottom_border]


@cache_drawing
def _draw_horizontal_borders(title: str, top: Line | None, bottom: Line | None, inner_width: int) -> tuple[Line, Line]:
    top_border = TextStyle.FAINT("╭") + _draw_top_edge(title, top, inner_width) + TextStyle.FAINT("╮")
    bottom_border = TextStyle.FAINT("╰") + extend_edge(bottom or Line(), inner_width) + TextStyle.FAINT("╯")
    return top_border, bottom_border


def can_fit_top_edge(title: str, note: Line, inner_width: int) -> bool:
    """Return whether `draw_box` displays both `title` and `note` in its top border."""
    return len(TextStyle.STRONG(title)) + len(note) + _TOP_EDGE_PADDING <= inner_width


def _draw_top_edge(title: str, note: Line | None, width: int) -> Line:
    heading = TextStyle.STRONG(f" {title} ")
    edge = extend_edge(TextStyle.FAINT("─") + heading, width)
    if not note or not can_fit_top_edge(title, note, width):
        return edge
    padded_note = create_blank(1) + note + create_blank(1)
    return edge.overwrite_at(width - len(padded_note), padded_note)


def extend_edge(start: Line, width: int) -> Line:
    """Clip `start` to `width` cells, or extend it with a horizontal border."""
    filler = TextStyle.FAINT("─") * (width - len(start))
    return (start + filler).fit_width(width)


def highlight_border(lines: list[Line], columns: range, rows: range) -> list[Line]:
    """Return a copy of `lines` in which the box at `columns` and `rows` has an accented border and a title arrow."""
    highlighted = list(lines)
    if len(columns) < _MIN_BOX_WIDTH or not rows:
        return highlighted
    top_row = rows[0]
    for row in rows:
        line = lines[row]
        if row in (top_row, rows[-1]):
            line = _accent_border_cells(line, columns)
        else:
            line = _accent_border_cells(line, columns[:1])
            line = _accent_border_cells(line, columns[-1:])
        highlighted[row] = line
    highlighted[top_row] = highlighted[top_row].overwrite_at(columns.start + 1, TextStyle.ACCENT("▶"))
    return highlighted


def _accent_border_cells(line: Line, columns: range) -> Line:
    section = line.slice_cells(columns.start, columns.stop)
    styles = section.styles.replace(TextStyle.FAINT, TextStyle.ACCENT)
    return line.overwrite_at(columns.start, Line(section.cells, styles))


def format_caption(text: Line) -> Line:
    """Pad `text` for use in a bottom border."""
    return TextStyle.FAINT("─ ") + text + create_blank(1)


def fit_track_axis(axis: Axis, track_width: int) -> Axis:
    """Return the scale of the ruler for `axis`: slightly wider, so that its ticks are a whole number of cells apart."""
    if track_width < MIN_RULER_WIDTH:
        return axis
    return fit_axis_to_cells(axis, track_width, is_horizontal=True).axis


@cache_drawing
def draw_ruler(axis: Axis, indent: int, track_width: int) -> Line:
    """Draw a bottom border with the tick labels of `axis`, under a track that starts at column `indent`."""
    ruler = TextStyle.FAINT("─") * (indent + track_width + _RULER_OVERHANG)
    for column, label in fit_axis_to_cells(axis, track_width, is_horizontal=True).ticks.items():
        label_start = indent + column - len(label) // 2
        ruler = ruler.overwrite_at(label_start, TextStyle.MUTED(label))
    return ruler


def draw_bar(fraction: float, width: int, style: TextStyle) -> Line:
    """Draw a bar over `fraction` of `width` cells, rounded to an eighth of a cell. A positive bar is never empty."""
    eighths = round(fraction * width * EIGHTHS_PER_CELL)
    min_eighths = 1 if fraction > 0 else 0
    return _draw_eighths(max(eighths, min_eighths), width, style)


@cache_drawing
def _draw_eighths(eighths: int, width: int, style: TextStyle) -> Line:
    full_cell_count, remainder = divmod(eighths, EIGHTHS_PER_CELL)
    return style("█" * full_cell_count + _PARTIAL_BLOCKS[remainder]).fit_width(width)
