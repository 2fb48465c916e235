"""A follower's help, drawn as lines over their frame."""

from ...rendering.styled_text import Line, TextStyle, add_left_margin, wrap_lines
from ..dialogs.help import format_key_row, format_marker_legend
from ..panels.border import BORDER_SIZE, draw_box
from ..panels.rows import dim_line

_MAX_WIDTH = 80
_KEY_DESCRIPTIONS = {
    "f": "branch off, with a copy of the lecturer's run",
    "U": "go back to your own run",
    "1-9 0": "answer a poll, or pull an arm in a round",
    "↑ ↓": "select a row",
    "v": "next plot",
    "Z [ ]": "enlarge a panel, or another",
    "t": "next theme",
    "B": "come back after a lost connection, with its return code",
    "q": "quit (ctrl+c too)",
}


def draw_help(lines: list[Line], width: int, return_code: str) -> list[Line]:
    """Return `lines` with the help in their centre."""
    box_width = min(width, _MAX_WIDTH)
    code_note = TextStyle.TEXT("Your return code is ") + TextStyle.ACCENT(return_code)
    paragraphs = [format_key_row(label, text) for label, text in _KEY_DESCRIPTIONS.items()]
    paragraphs += [Line(), code_note + TextStyle.TEXT(". Keep it to yourself."), Line(), format_marker_legend()]
    rows = add_left_margin(wrap_lines(paragraphs, box_width - BORDER_SIZE - 1))
    box_height = min(len(rows) + BORDER_SIZE, len(lines))
    box = draw_box("Keys", rows, box_width, box_height, top=TextStyle.MUTED("any key closes"))

    result = [dim_line(line) for line in lines]
    for row_index, box_line in enumerate(box, start=(len(lines) - box_height) // 2):
        result[row_index] = result[row_index].overwrite_at((width - box_width) // 2, box_line)
    return result
