"""A one-line text editor, with the keys of Textual's `Input` but without the cost of mounting a widget."""

import re
from collections.abc import Callable
from typing import Protocol

from textual.events import Key

from ...rendering import glyphs
from ...rendering.styled_text import Line, TextStyle

MAX_TEXT_LENGTH = 50_000

_WORD_START_PATTERN = re.compile(r"(?<=\W)\w")
_MAX_CHARACTERS_PER_CELL = 4  # Allows for combining marks, and limits the text that a frame encodes.


class Clipboard(Protocol):
    @property
    def clipboard(self) -> str: ...

    def copy_to_clipboard(self, text: str) -> None: ...


class LineEditor:
    """A text with a cursor and a selection. The initial text is selected, so that typing replaces it.

    Attributes:
        text: The content.
        width: The number of cells that `draw_line` fills.
    """

    def __init__(self, text: str = "", width: int = 1) -> None:
        self.text = text
        self.width = width
        self._anchor_index = 0  # The selection is between the anchor and the cursor.
        self._cursor_index = len(text)
        self._first_visible_index = 0

    def select_all(self) -> None:
        self._anchor_index = 0
        self._cursor_index = len(self.text)

    def apply_key(self, event: Key, clipboard: Clipboard) -> bool:
        """Apply `event` if it is a character or an editing key, and return whether it is."""
        unshifted_key = event.key.replace("shift+", "")
        if event.is_printable and event.character:
            self._replace_selection(event.character)
        elif event.key == "ctrl+shift+a":
            self.select_all()
        elif event.key == "ctrl+x":
            self._cut_selection(clipboard)
        elif event.key == "ctrl+v":
            self.paste_text(clipboard.clipboard)
        elif unshifted_key in _MOTIONS_BY_KEY:
            self._apply_motion(unshifted_key, extends_selection=unshifted_key != event.key)
        elif event.key in _DELETIONS_BY_KEY:
            if self._anchor_index == self._cursor_index:
                self._cursor_index = _DELETIONS_BY_KEY[event.key](self.text, self._cursor_index)
            self._replace_selection("")
        else:
            return False
        return True

    def paste_text(self, text: str) -> None:
        """Replace the selection with the first line of `text`."""
        if text:
            self._replace_selection(text.splitlines()[0])

    def move_to_column(self, column: int, *, extends_selection: bool) -> None:
        """Move the cursor to the character at `column`. A column outside the editor scrolls it."""
        index = self._first_visible_index
        if column < 0:
            index = max(index + column, 0)
        while index < len(self.text) and self._measure_width(self._first_visible_index, index + 1) <= column:
            index += 1
        self._move_cursor(index, extends_selection)

    def draw_line(self, placeholder: str, *, is_focused: bool = True) -> Line:
        """Return `width` cells of the text, or of `placeholder` if the text is empty."""
        text = self.text or placeholder
        style = TextStyle.INPUT if self.text else TextStyle.PLACEHOLDER
        if is_focused:
            self._scroll_to_cursor()
        else:
            self._first_visible_index = 0
        first_index = self._first_visible_index
        visible_text = text[first_index : first_index + self.width * _MAX_CHARACTERS_PER_CELL]
        line = (_apply_style(style, visible_text) + style(" ") * self.width).fit_width(self.width)
        if not is_focused:
            return line

        start_index = max(min(self._anchor_index, self._cursor_index), first_index)
        stop_index = min(max(self._anchor_index, self._cursor_index + 1), first_index + len(visible_text) + 1)
        start_column = self._measure_width(first_index, start_index)
        stop_column = max(self._measure_width(first_index, stop_index), start_column + 1)
        selected_cells = line.slice_cells(start_column, stop_column).cells
        return line.overwrite_at(start_column, Line(selected_cells, TextStyle.BADGE * len(selected_cells)))

    def _get_selection_bounds(self) -> tuple[int, int]:
        """Return the selection's start index and its exclusive stop index."""
        return min(self._anchor_index, self._cursor_index), max(self._anchor_index, self._cursor_index)

    def _measure_width(self, start_index: int, stop_index: int) -> int:
        """Return the cells that a range of the text occupies. The position after the text counts as one."""
        return len(_apply_style(TextStyle.INPUT, f"{self.text} "[start_index:stop_index]))

    def _scroll_to_cursor(self) -> None:
        last_page_index = len(self.text) + 1 - self.width
        index = min(self._first_visible_index, self._cursor_index, last_page_index)
        index = max(index, self._cursor_index + 1 - self.width, 0)
        cursor_width = max(self._measure_width(self._cursor_index, self._cursor_index + 1), 1)
        while index < self._cursor_index and self._measure_width(index, self._cursor_index) + cursor_width > self.width:
            index += 1
        self._first_visible_index = index

    def _apply_motion(self, key: str, extends_selection: bool) -> None:
        start_index, stop_index = self._get_selection_bounds()
        index = _MOTIONS_BY_KEY[key](self.text, self._cursor_index)
        if start_index < stop_index and not extends_selection:
            index = {"left": start_index, "right": stop_index}.get(key, index)
        self._move_cursor(index, extends_selection)

    def _move_cursor(self, index: int, extends_selection: bool) -> None:
        self._cursor_index = index
        if not extends_selection:
            self._anchor_index = index

    def _cut_selection(self, clipboard: Clipboard) -> None:
        start_index, stop_index = self._get_selection_bounds()
        if start_index < stop_index:
            clipboard.copy_to_clipboard(self.text[start_index:stop_index])
            self._replace_selection("")

    def _replace_selection(self, replacement: str) -> None:
        """Insert `replacement` in place of the selection, unless the result would exceed `MAX_TEXT_LENGTH`."""
        start_index, stop_index = self._get_selection_bounds()
        text = self.text[:start_index] + replacement + self.text[stop_index:]
        if len(text) <= MAX_TEXT_LENGTH or not replacement:
            self.text = text
            self._move_cursor(start_index + len(replacement), extends_selection=False)


def _apply_style(style: TextStyle, text: str) -> Line:
    """Style `text` without spelling out its symbols, so that each character keeps its column."""
    return style(glyphs.transliterate_cells(text))


# Each motion returns the cursor's new index, given the text and its current index.


def _find_previous_character(text: str, index: int) -> int:
    return max(index - 1, 0)


def _find_next_character(text: str, index: int) -> int:
    return min(index + 1, len(text))


def _find_previous_word(text: str, index: int) -> int:
    return max((match.start() for match in _WORD_START_PATTERN.finditer(text, 0, index)), default=0)


def _find_next_word(text: str, index: int) -> int:
    match = _WORD_START_PATTERN.search(text, index + 1)
    return match.start() if match else len(text)


def _find_line_start(text: str, index: int) -> int:
    return 0


def _find_line_end(text: str, index: int) -> int:
    return len(text)


_Motion = Callable[[str, int], int]

# With shift, a motion extends the selection.
_MOTIONS_BY_KEY: dict[str, _Motion] = {
    "left": _find_previous_character,
    "right": _find_next_character,
    "ctrl+left": _find_previous_word,
    "ctrl+right": _find_next_word,
    "home": _find_line_start,
    "ctrl+a": _find_line_start,
    "end": _find_line_end,
    "ctrl+e": _find_line_end,
}
# Each of these keys deletes the selection, or else the text that its motion crosses.
_DELETIONS_BY_KEY: dict[str, _Motion] = {
    "backspace": _find_previous_character,
    "delete": _find_next_character,
    "ctrl+d": _find_next_character,
    "ctrl+w": _find_previous_word,
    "ctrl+backspace": _find_previous_word,
    "alt+backspace": _find_previous_word,
    "ctrl+u": _find_line_start,
    "super+backspace": _find_line_start,
    "ctrl+k": _find_line_end,
}
