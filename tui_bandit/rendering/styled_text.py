"""Styled text on a grid of terminal cells. The text is never interpreted as markup or as control sequences."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache

from . import glyphs
from .capabilities import get_capabilities
from .cell_encoding import WIDE_CHARACTER_PADDING, decode_cells, encode_cells

__all__ = [
    "DIMMED_STYLES",
    "SERIES_STYLES",
    "SHADED_STYLES",
    "WIDE_CHARACTER_PADDING",
    "Line",
    "TextStyle",
    "add_left_margin",
    "create_blank",
    "format_plain_text",
    "format_table",
    "get_series_style",
    "join_horizontally",
    "join_spans",
    "wrap_lines",
]

_STYLE_SPAN_PATTERN = re.compile(r"(.)\1*")


class TextStyle(StrEnum):
    """The semantic role of text, which a theme maps to a color.

    A member's value is its one-character code in `Line.styles`. Calling a member, as in `TextStyle.TRUE("1.36")`,
    creates a line in that style.
    """

    TEXT = " "
    STRONG = "s"
    MUTED = "m"
    FAINT = "f"
    ACCENT = "a"
    BADGE = "b"
    WARNING = "w"
    TRUE = "t"
    ESTIMATE = "e"
    EXPLORE = "x"
    COUNT = "c"
    REWARD = "r"
    INPUT = "i"
    PLACEHOLDER = "p"
    BACKDROP = "d"
    SERIES_1 = "1"
    SERIES_2 = "2"
    SERIES_3 = "3"
    SERIES_4 = "4"
    SERIES_5 = "5"
    SERIES_6 = "6"
    DIMMED_1 = "U"
    DIMMED_2 = "V"
    DIMMED_3 = "W"
    DIMMED_4 = "X"
    DIMMED_5 = "Y"
    DIMMED_6 = "Z"
    BAND = "A"
    SHADED_MUTED = "B"
    SHADED_SERIES_1 = "C"
    SHADED_SERIES_2 = "D"
    SHADED_SERIES_3 = "E"
    SHADED_SERIES_4 = "F"
    SHADED_SERIES_5 = "G"
    SHADED_SERIES_6 = "H"
    SHADED_DIMMED_1 = "I"
    SHADED_DIMMED_2 = "J"
    SHADED_DIMMED_3 = "K"
    SHADED_DIMMED_4 = "L"
    SHADED_DIMMED_5 = "M"
    SHADED_DIMMED_6 = "N"

    def __call__(self, text: str) -> "Line":
        return _create_styled_line(self, text, get_capabilities().has_unicode)


SERIES_STYLES = (
    TextStyle.SERIES_1,
    TextStyle.SERIES_2,
    TextStyle.SERIES_3,
    TextStyle.SERIES_4,
    TextStyle.SERIES_5,
    TextStyle.SERIES_6,
)
# The style of each series while another is selected.
DIMMED_STYLES = {style: TextStyle[style.name.replace("SERIES", "DIMMED")] for style in SERIES_STYLES}
# The style of a curve inside an error band, which has the band's color as its background.
SHADED_STYLES = {
    style: TextStyle[f"SHADED_{style.name}"] for style in (TextStyle.MUTED, *SERIES_STYLES, *DIMMED_STYLES.values())
}


def get_series_style(index: int) -> TextStyle:
    """Return the style of the series at `index`, cycling through `SERIES_STYLES`."""
    return SERIES_STYLES[index % len(SERIES_STYLES)]


class Line:
    """One row of styled cells. Lines are cached and shared, so they must not be mutated.

    Attributes:
        cells: One character for each cell, as `cell_encoding` defines.
        styles: The `TextStyle` code of each cell.
    """

    __slots__ = ("cells", "styles")

    def __init__(self, cells: str = "", styles: str = "") -> None:
        self.cells = cells
        self.styles = styles

    def __len__(self) -> int:
        return len(self.cells)

    def __add__(self, other: "Line") -> "Line":
        return Line(self.cells + other.cells, self.styles + other.styles)

    def __mul__(self, count: int) -> "Line":
        return Line(self.cells * count, self.styles * count)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Line) and self.cells == other.cells and self.styles == other.styles

    def __hash__(self) -> int:
        return hash((self.cells, self.styles))

    def __str__(self) -> str:
        return decode_cells(self.cells)

    def slice_cells(self, start: int, stop: int) -> "Line":
        """Return the cells from `start` up to `stop`. Half of a double-width character becomes a space."""
        cells = self.cells[start:stop]
        if WIDE_CHARACTER_PADDING in self.cells:
            if cells.startswith(WIDE_CHARACTER_PADDING):
                cells = " " + cells[1:]
            if cells and self.cells[stop : stop + 1] == WIDE_CHARACTER_PADDING:
                cells = cells[:-1] + " "
        return Line(cells, self.styles[start:stop])

    def fit_width(self, width: int) -> "Line":
        """Pad or truncate the line on the right to `width` cells."""
        padding_width = width - len(self.cells)
        if padding_width == 0:
            return self
        if padding_width > 0:
            return Line(self.cells.ljust(width), self.styles.ljust(width, TextStyle.TEXT))
        return self.slice_cells(0, max(width, 0))

    def fit_with_ellipsis(self, width: int) -> "Line":
        """Fit the line to `width` cells and mark any truncation, since a truncated number reads as another number."""
        loses_text = len(self.cells) > width and not self.cells[width:].isspace()
        if width < 1 or not loses_text:
            return self.fit_width(width)
        ellipsis = Line(glyphs.transliterate_cells("…"), TextStyle.MUTED)
        return self.slice_cells(0, width - 1) + ellipsis

    def limit_width(self, max_width: int) -> "Line":
        """Truncate the line as `fit_with_ellipsis` does if it exceeds `max_width` cells, but never pad it."""
        return self.fit_with_ellipsis(min(len(self.cells), max_width))

    def align_right(self, width: int) -> "Line":
        """Pad the line on the left to at least `width` cells."""
        return create_blank(width - len(self.cells)) + self

    def overwrite_at(self, column: int, other: "Line") -> "Line":
        """Return a line of the same width, with `other` replacing the cells from `column` on."""
        width = len(self.cells)
        start = max(column, 0)
        stop = start + len(other.cells)
        if stop <= width and WIDE_CHARACTER_PADDING not in self.cells:  # Nothing is clipped or split.
            cells = self.cells[:start] + other.cells + self.cells[stop:]
            return Line(cells, self.styles[:start] + other.styles + self.styles[stop:])
        prefix = self.slice_cells(0, start)
        suffix = self.slice_cells(stop, width)
        return (prefix + other + suffix).fit_width(width)

    def join(self, lines: Iterable["Line"]) -> "Line":
        """Concatenate `lines` with this line as the separator, like `str.join`."""
        parts = list(lines)
        cells = self.cells.join([part.cells for part in parts])
        styles = self.styles.join([part.styles for part in parts])
        return Line(cells, styles)

    def iter_spans(self) -> Iterator[tuple[str, str]]:
        """Yield the printable text and the style code of each span of equally styled cells."""
        for cells, style_code in self.split_spans():
            yield decode_cells(cells), style_code

    def split_spans(self) -> list[tuple[str, str]]:
        """Return the encoded cells and the style code of each span of equally styled cells."""
        spans = _STYLE_SPAN_PATTERN.finditer(self.styles)
        return [(self.cells[span.start() : span.end()], span[1]) for span in spans]

    def wrap_words(self, width: int, indent: int = 0) -> list["Line"]:
        """Wrap at spaces into lines of at most `width` cells, splitting any word that is longer.

        Args:
            width: The maximum line width. If it leaves fewer than two cells after `indent`, nothing is wrapped.
            indent: The number of spaces before each line after the first.
        """
        if width <= indent + 1:
            return [self]
        lines = []
        remainder = self
        while len(remainder) > width:
            space_index = remainder.cells.rfind(" ", indent + 1, width + 1)
            if space_index > 0:
                line_end = space_index
                next_start = space_index + 1
            else:
                line_end = width
                next_start = width
            lines.append(remainder.slice_cells(0, line_end))
            remainder = create_blank(indent) + remainder.slice_cells(next_start, len(remainder))
        return [*lines, remainder]


@lru_cache(maxsize=4096)
def _create_styled_line(style: TextStyle, text: str, has_unicode: bool) -> Line:
    """Create a line in one style. `has_unicode` is in the cache key because transliteration depends on it."""
    cells = encode_cells(glyphs.transliterate_text(text))
    return Line(cells, style * len(cells))


@lru_cache(maxsize=1024)
def create_blank(width: int) -> Line:
    """Return a line of `width` spaces, which is empty if `width` is negative."""
    return Line(" " * width, TextStyle.TEXT * width)


def join_horizontally(*blocks: list[Line]) -> list[Line]:
    """Join blocks of equal height from left to right, skipping empty blocks."""
    nonempty_blocks = [block for block in blocks if block]
    cell_columns = [[line.cells for line in block] for block in nonempty_blocks]
    style_columns = [[line.styles for line in block] for block in nonempty_blocks]
    row_cells = map("".join, zip(*cell_columns, strict=True))
    row_styles = map("".join, zip(*style_columns, strict=True))
    return list(map(Line, row_cells, row_styles))


def join_spans(spans: Iterable[tuple[str, str]]) -> Line:
    """Return the line that has these (text, style code) pairs. This is the inverse of `Line.iter_spans`."""
    return Line().join(TextStyle(style)(text) for text, style in spans)


def wrap_lines(lines: Iterable[Line], width: int, indent: int = 0) -> list[Line]:
    """Wrap each of `lines` as `Line.wrap_words` does."""
    wrapped_lines = []
    for line in lines:
        wrapped_lines += line.wrap_words(width, indent)
    return wrapped_lines


def add_left_margin(lines: Iterable[Line]) -> list[Line]:
    """Return `lines` with one blank cell before each."""
    margin = create_blank(1)
    return [margin + line for line in lines]


def format_plain_text(lines: Iterable[Line]) -> str:
    """Join `lines` with newlines, without their styles and trailing spaces."""
    return "\n".join(str(line).rstrip() for line in lines)


def format_table(rows: list[list[Line]], left_aligned_count: int = 1, gap_width: int = 2) -> list[Line]:
    """Align cells in columns.

    Args:
        rows: The cells, with the same number in each row.
        left_aligned_count: The number of leading columns to left-align. The others are right-aligned.
        gap_width: The number of spaces between columns.

    Returns:
        One line for each row.
    """
    column_widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    gap = create_blank(gap_width)

    def align_cell(cell: Line, column_index: int) -> Line:
        if column_index < left_aligned_count:
            return cell.fit_width(column_widths[column_index])
        return cell.align_right(column_widths[column_index])

    lines = []
    for row in rows:
        lines.append(gap.join(align_cell(cell, column_index) for column_index, cell in enumerate(row)))
    return lines
