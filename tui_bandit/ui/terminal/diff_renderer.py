"""Renders only the cells that differ from what the terminal displays.

Textual rewrites whole lines and sets every color in full, which takes about twenty times as many bytes. Also, the
difference is computed against the last frame that was sent, so frames can be dropped while a slow link is congested.
"""

from collections.abc import Mapping
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.color import Color, ColorSystem
from rich.style import Style

from ...rendering.capabilities import get_capabilities
from ...rendering.cell_encoding import decode_cells
from ...rendering.styled_text import WIDE_CHARACTER_PADDING, Line

# Parameters of the SGR (Select Graphic Rendition) escape sequence.
_SGR_RESET = "0"
_SGR_BOLD = "1"
_SGR_DEFAULT_FOREGROUND = "39"
_SGR_DEFAULT_BACKGROUND = "49"
_SGR_CODES_BY_ATTRIBUTE = {"bold": _SGR_BOLD, "dim": "2", "italic": "3", "underline": "4", "reverse": "7"}
_ATTRIBUTES_INVISIBLE_ON_SPACES = ("", _SGR_BOLD)
_RESET_STYLE = "\x1b[m"

_FIRST_STYLE_ID = ord("!")  # The first IDs are ASCII, for which `str.translate` has a fast path.
_MAX_REWRITTEN_GAP_CELLS = 8  # Rewriting this many unchanged cells takes fewer bytes than moving the cursor.


class AnsiStyle(NamedTuple):
    """The SGR parameters of a style. Each field is a list of codes separated by semicolons."""

    attributes: str
    foreground: str
    background: str


_DEFAULT_STYLE = AnsiStyle("", _SGR_DEFAULT_FOREGROUND, _SGR_DEFAULT_BACKGROUND)


class DiffRenderer:
    """Converts frames to escape sequences.

    Attributes:
        target_lines: The frame to display. Each cell's style is an ID from `get_style_id`, not a `TextStyle`, so that
            a line can have the colors of any theme.
    """

    def __init__(self, color_system: ColorSystem) -> None:
        self.target_lines: list[Line] = []
        self._displayed_lines: list[Line] = []
        self._color_system = color_system
        self._ansi_styles: list[AnsiStyle] = []
        self._style_ids: dict[Style | None, str] = {}

    def get_style_id(self, style: Style | None) -> str:
        """Return the one-character ID of `style`. Styles that have the same escape codes share an ID."""
        if style not in self._style_ids:
            ansi_style = self._convert_style(style or Style())
            if ansi_style not in self._ansi_styles:
                self._ansi_styles.append(ansi_style)
            self._style_ids[style] = chr(_FIRST_STYLE_ID + self._ansi_styles.index(ansi_style))
        return self._style_ids[style]

    def create_style_table(self, rich_styles: Mapping[str, Style]) -> dict[int, str]:
        """Return a `str.translate` table from each `TextStyle` character to the ID of its style."""
        return {ord(text_style): self.get_style_id(rich_style) for text_style, rich_style in rich_styles.items()}

    def invalidate(self) -> None:
        """Treat the terminal's content as unknown, so that the next frame is rendered in full."""
        self._displayed_lines = []

    def render_diff(self) -> str:
        """Return the output that updates the terminal to `target_lines`, and record that frame as displayed."""
        output = self.render_change(self._displayed_lines, self.target_lines)
        self._displayed_lines = list(self.target_lines)
        return output

    def render_change(self, old_lines: list[Line], new_lines: list[Line]) -> str:
        """Return the output that updates a terminal from `old_lines` to `new_lines`."""
        output: list[str] = []
        active_style: AnsiStyle | None = None
        for y, start, stop in _find_changed_spans(old_lines, new_lines):
            output.append(f"\x1b[{y + 1};{start + 1}H")  # Move the cursor. Coordinates start at 1.
            for text, style_id in new_lines[y].slice_cells(start, stop).split_spans():
                style = self._ansi_styles[ord(style_id) - _FIRST_STYLE_ID]
                if style != active_style and not _looks_identical(text, active_style, style):
                    output.append(_format_style_change(active_style, style))
                    active_style = style
                output.append(text)
        if output:
            output.append(_RESET_STYLE)
        return decode_cells("".join(output))

    def _convert_style(self, style: Style) -> AnsiStyle:
        attribute_codes = [code for name, code in _SGR_CODES_BY_ATTRIBUTE.items() if getattr(style, name)]
        return AnsiStyle(
            attributes=";".join(attribute_codes),
            foreground=self._convert_color(style.color, is_foreground=True),
            background=self._convert_color(style.bgcolor, is_foreground=False),
        )

    def _convert_color(self, color: Color | None, is_foreground: bool) -> str:
        if color is None or color.is_default or not get_capabilities().has_color:
            return _SGR_DEFAULT_FOREGROUND if is_foreground else _SGR_DEFAULT_BACKGROUND
        return ";".join(color.downgrade(self._color_system).get_ansi_codes(is_foreground))


def _find_changed_spans(old_lines: list[Line], new_lines: list[Line]) -> list[tuple[int, int, int]]:
    """Return the (row, start, stop) of each range of cells to rewrite, in order. Nearby changes share a range."""
    spans = []
    comparable_rows = []
    for y, new in enumerate(new_lines):
        old = old_lines[y] if y < len(old_lines) else Line()
        if old == new:
            continue
        has_wide_characters = WIDE_CHARACTER_PADDING in old.cells or WIDE_CHARACTER_PADDING in new.cells
        if len(old.cells) == len(new.cells) == len(new_lines[0].cells) and not has_wide_characters:
            comparable_rows.append(y)
        else:
            spans.append((y, 0, len(new)))
    if not comparable_rows:
        return spans

    # The padding keeps a range from continuing into the next row.
    row_length = len(new_lines[0]) + _MAX_REWRITTEN_GAP_CELLS + 1
    old_code_points = _encode_rows(old_lines, comparable_rows)
    is_changed = old_code_points != _encode_rows(new_lines, comparable_rows)
    positions = (is_changed[0] | is_changed[1]).nonzero()[0].tolist()
    start = positions[0]
    for position, next_position in zip_longest(positions, positions[1:]):
        if next_position is None or next_position - position - 1 > _MAX_REWRITTEN_GAP_CELLS:
            row_index, column = divmod(start, row_length)
            spans.append((comparable_rows[row_index], column, column + position + 1 - start))
            start = next_position
    return sorted(spans)


def _encode_rows(lines: list[Line], rows: list[int]) -> NDArray[np.uint32]:
    """Return the padded cells of `rows` as one vector of code points, above that of their styles."""
    padding = " " * (_MAX_REWRITTEN_GAP_CELLS + 1)
    cells = padding.join([lines[y].cells for y in rows])
    styles = padding.join([lines[y].styles for y in rows])
    return np.frombuffer((cells + styles).encode("utf-32-le"), np.uint32).reshape(2, -1)


def _looks_identical(text: str, active_style: AnsiStyle | None, style: AnsiStyle) -> bool:
    """Return whether `text` is only spaces, and they look the same in both styles."""
    return (
        active_style is not None
        and text.isspace()
        and active_style.background == style.background
        and active_style.attributes in _ATTRIBUTES_INVISIBLE_ON_SPACES
        and style.attributes in _ATTRIBUTES_INVISIBLE_ON_SPACES
    )


@lru_cache(maxsize=4096)
def _format_style_change(old: AnsiStyle | None, new: AnsiStyle) -> str:
    """Return the SGR sequence that changes `old` to `new`. An `old` of None means that the style is unknown."""
    codes = []
    # Attributes accumulate, so replacing them requires a reset.
    if old is None or (old.attributes and old.attributes != new.attributes):
        codes.append(_SGR_RESET)
        old = _DEFAULT_STYLE
    codes += [new_code for old_code, new_code in zip(old, new, strict=True) if new_code != old_code]
    return f"\x1b[{';'.join(codes)}m"
