"""The help dialog: the keys of the current screen, and a legend of the markers."""

from collections.abc import Callable
from itertools import chain, zip_longest

from textual.events import Key

from ...rendering.styled_text import Line, TextStyle, create_blank, wrap_lines
from .. import keymap
from .base import Dialog, DialogContent

_COLUMN_WIDTH = 38
_KEY_LABEL_WIDTH = 10

_MARKERS = (
    (TextStyle.TRUE, "┃", "true value"),
    (TextStyle.ESTIMATE, "●", "estimate"),
    (TextStyle.STRONG, "◆", "both"),
    (TextStyle.TRUE, "★", "best arm"),
    (TextStyle.ACCENT, "▶", "just pulled"),
    (TextStyle.ACCENT, "◀", "favoured next"),
)


class HelpDialog(Dialog[None]):
    """Lists the keys for which `supports_key` returns true."""

    MAX_WIDTH = 80
    KEY_HINTS = "escape closes"

    def __init__(self, supports_key: Callable[[keymap.KeyBinding], bool]) -> None:
        super().__init__("Keys")
        self._supports_key = supports_key

    def apply_key(self, event: Key) -> bool:
        if event.key not in ("question_mark", "q"):
            return super().apply_key(event)
        self.dismiss()
        return True

    def draw_content(self, width: int) -> DialogContent:
        groups = self._format_key_groups()
        lines = list(chain.from_iterable(groups))
        if width >= 2 * _COLUMN_WIDTH:
            lines = _arrange_in_two_columns(groups)
        return DialogContent(wrap_lines([*lines, format_marker_legend()], width))

    def _format_key_groups(self) -> list[list[Line]]:
        """Return the heading and the rows of each group that has a supported key."""
        groups = []
        for heading, rows in keymap.KEY_GROUPS.items():
            lines = [format_key_row(row.label, row.description) for row in rows if self._supports_key(row.bindings[0])]
            if lines:
                groups.append([TextStyle.STRONG(heading), *lines])
        groups.append([format_key_row("mouse", "click, wheel, drag a plot")])
        return groups


def format_key_row(label: str, description: str) -> Line:
    return TextStyle.ACCENT(label).fit_width(_KEY_LABEL_WIDTH) + TextStyle.TEXT(description)


def _arrange_in_two_columns(groups: list[list[Line]]) -> list[Line]:
    """Divide `groups`, in order, between two columns of nearly equal height."""
    heights = [len(group) for group in groups]

    def compute_imbalance(split_index: int) -> int:
        return abs(sum(heights[:split_index]) - sum(heights[split_index:]))

    split_index = min(range(len(groups)), key=compute_imbalance)
    left_column = chain.from_iterable(groups[:split_index])
    right_column = chain.from_iterable(groups[split_index:])
    line_pairs = zip_longest(left_column, right_column, fillvalue=Line())
    return [left.fit_width(_COLUMN_WIDTH) + right for left, right in line_pairs]


def format_marker_legend() -> Line:
    entries = [style(glyph) + TextStyle.MUTED(f" {meaning}") for style, glyph, meaning in _MARKERS]
    return create_blank(2).join(entries)
