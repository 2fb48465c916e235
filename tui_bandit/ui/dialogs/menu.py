"""The menu dialog: select an item with the arrow keys, or by typing a search query."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from textual.events import Key

from ...rendering import glyphs
from ...rendering.styled_text import Line, TextStyle
from .base import Dialog, DialogContent, EditorField
from .line_editor import LineEditor

_ROW_OFFSETS_BY_KEY = {"down": 1, "tab": 1, "up": -1, "shift+tab": -1, "pagedown": 10, "pageup": -10}
_NO_MATCH_TEXT = " Nothing matches. Backspace shortens the search."
_MAX_UNGROUPED_ROW_COUNT = 16  # A menu with headings may fill the window.
_EDITOR_ROW_INDEX = -2
_NAME_PADDING = 3  # One cell before the name, and two after it.


class MenuItem(NamedTuple):
    """A menu row. `value` is the dialog's result if the row is selected. `group` is its heading, if any."""

    name: str
    detail: str
    value: Any
    group: str = ""


class MenuDialog(Dialog[Any]):
    """A searchable list, in which the item whose value is `initial_value` is highlighted at first."""

    MAX_WIDTH = 78
    KEY_HINTS = "enter picks, escape cancels"

    def __init__(self, title: str, items: Sequence[MenuItem], initial_value: object = None) -> None:
        super().__init__(title)
        self._items = items
        self._rows = _insert_headings(items)
        self._editor = LineEditor()
        self._highlighted_index = _find_row_index(self._rows, initial_value)
        self._hovered_index: int | None = None
        self._name_width = max((len(TextStyle.TEXT(item.name)) for item in items), default=0) + _NAME_PADDING
        self._visible_row_count = max(len(self._rows), 1)  # Constant, so that a search does not move the box.
        if len(self._rows) == len(items):
            self._visible_row_count = min(self._visible_row_count, _MAX_UNGROUPED_ROW_COUNT)
        self.reveal_row(self._highlighted_index)

    def get_focused_field(self) -> EditorField:
        return EditorField(self._editor, _EDITOR_ROW_INDEX)

    def apply_key(self, event: Key) -> bool:
        if event.key not in _ROW_OFFSETS_BY_KEY:
            return super().apply_key(event)
        if self._rows:
            self._move_highlight(_ROW_OFFSETS_BY_KEY[event.key])
        return True

    def handle_text_change(self) -> None:
        """List the items that match the query, starting with those whose name alone matches."""
        query = self._editor.text
        matches = [item for item in self._items if _matches_query(f"{item.name} {item.detail}", query)]
        matches.sort(key=lambda item: not _matches_query(item.name, query))
        self._rows = list(matches) if query else _insert_headings(matches)
        self._highlighted_index = _find_row_index(self._rows, None)
        self._hovered_index = None
        self.reveal_row(self._highlighted_index)

    def submit_result(self) -> None:
        self.click_row(self._highlighted_index)

    def click_row(self, row_index: int) -> None:
        row = self._rows[row_index] if row_index < len(self._rows) else None
        if isinstance(row, MenuItem):
            self.dismiss(row.value)

    def hover_row(self, row_index: int | None) -> None:
        self._hovered_index = row_index

    def draw_content(self, width: int) -> DialogContent:
        rows = [self._draw_row(index, width) for index in range(len(self._rows))] or [TextStyle.MUTED(_NO_MATCH_TEXT)]
        rows += [Line()] * (self._visible_row_count - len(rows))
        self._editor.width = width
        header = [self._editor.draw_line("type to search"), Line()]
        return DialogContent(rows, header, max_visible_row_count=self._visible_row_count)

    def _draw_row(self, row_index: int, width: int) -> Line:
        row = self._rows[row_index]
        if not isinstance(row, MenuItem):
            return TextStyle.MUTED(f"{row} {'─' * width}").fit_width(width)
        line = TextStyle.TEXT(f" {row.name}").fit_width(self._name_width) + TextStyle.TEXT(row.detail)
        line = line.fit_with_ellipsis(width)
        if row_index == self._highlighted_index:
            return Line(line.cells, TextStyle.BADGE * width)
        if row_index == self._hovered_index:
            return Line(line.cells, TextStyle.INPUT * width)
        return line

    def _move_highlight(self, item_offset: int) -> None:
        item_indices = [index for index, row in enumerate(self._rows) if isinstance(row, MenuItem)]
        position = item_indices.index(self._highlighted_index) + item_offset
        if abs(item_offset) == 1:  # A single step wraps around, and a page step stops at the end.
            position %= len(item_indices)
        self._highlighted_index = item_indices[min(max(position, 0), len(item_indices) - 1)]
        self.reveal_row(self._highlighted_index)


def _insert_headings(items: Sequence[MenuItem]) -> list[MenuItem | str]:
    """Return `items`, with each group's name before its first item."""
    rows: list[MenuItem | str] = []
    for group, group_items in groupby(items, key=lambda item: item.group):
        if group:
            rows.append(group)
        rows += group_items
    return rows


def _find_row_index(rows: Sequence[MenuItem | str], value: object) -> int:
    """Return the index of the first item that has `value`, or else that of the first item."""
    for index, row in enumerate(rows):
        if isinstance(row, MenuItem) and value is not None and row.value == value:
            return index
    return 1 if rows and isinstance(rows[0], str) else 0


def _matches_query(text: str, query: str) -> bool:
    """Return whether every word of `query` occurs in `text`, ignoring case. A symbol also matches its name."""
    searchable_text = f"{text} {glyphs.to_search_text(text)}".lower()
    return all(word in searchable_text for word in query.lower().split())
