"""The visible part of a dialog's rows, and its scroll bar."""

from ...rendering.styled_text import Line, TextStyle, create_blank


class Viewport:
    """A vertical scroll position. Its limits are those of the last call of `set_size`.

    Attributes:
        first_row_index: The index of the top visible row.
        height: The number of visible rows.
    """

    def __init__(self) -> None:
        self.first_row_index = 0
        self.height = 0
        self._row_count = 0

    @property
    def is_scrollable(self) -> bool:
        return self._row_count > self.height

    def set_size(self, row_count: int, height: int) -> None:
        self._row_count = row_count
        self.height = height
        self.scroll_by(0)

    def scroll_by(self, row_offset: int) -> None:
        self.first_row_index = max(min(self.first_row_index + row_offset, self._row_count - self.height), 0)

    def reveal_row(self, row_index: int) -> None:
        """Scroll as little as is needed to show `row_index` and, if it fits, the row above, which may be a heading."""
        highest_index = min(self.first_row_index, row_index - 1)
        self.first_row_index = max(highest_index, row_index + 1 - self.height, 0)

    def apply_key(self, key: str) -> bool:
        """Apply `key` if it is a scrolling key, and return whether it is."""
        row_offsets_by_key = {
            "up": -1,
            "down": 1,
            "pageup": -self.height,
            "pagedown": self.height,
            "home": -self._row_count,
            "end": self._row_count,
        }
        self.scroll_by(row_offsets_by_key.get(key, 0))
        return key in row_offsets_by_key

    def drag_scroll_bar(self, y: int) -> None:
        """Scroll in proportion to `y`, which is relative to the top of the scroll bar."""
        fraction = y / max(self.height - 1, 1)
        self.scroll_by(round(fraction * (self._row_count - self.height)) - self.first_row_index)

    def draw_scroll_bar(self) -> list[Line]:
        """Return one cell for each visible row. They are blank if all the rows fit."""
        cells = [create_blank(1)] * self.height
        if self.is_scrollable and self.height > 0:
            thumb_height = max(self.height * self.height // self._row_count, 1)
            fraction = self.first_row_index / (self._row_count - self.height)
            thumb_top = round(fraction * (self.height - thumb_height))
            cells[thumb_top : thumb_top + thumb_height] = [TextStyle.MUTED("┃")] * thumb_height
        return cells
