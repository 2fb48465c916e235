"""The keys, the mouse and the drawing of the dialogs' text editor."""

from random import Random

import pytest
from textual.events import Key

from tui_bandit.rendering.styled_text import TextStyle
from tui_bandit.ui.dialogs.line_editor import MAX_TEXT_LENGTH, LineEditor


class FakeClipboard:
    clipboard = ""

    def copy_to_clipboard(self, text):
        self.clipboard = text


def press_keys(editor, keys):
    clipboard = FakeClipboard()
    for key in keys.split():
        editor.apply_key(Key(key, None), clipboard)


def get_highlighted_text(editor):
    return "".join(text for text, style in editor.draw_line("").iter_spans() if style == TextStyle.BADGE)


@pytest.mark.parametrize(
    ("keys", "expected_text"),
    [
        ("X", "X"),
        ("backspace", ""),
        ("left X", "Xone two"),
        ("right X", "one twoX"),
        ("home left backspace delete", "ne two"),
        ("end right delete backspace", "one tw"),
        ("end ctrl+w", "one "),
        ("end ctrl+left ctrl+u", "two"),
        ("ctrl+a ctrl+right ctrl+k", "one "),
        ("end shift+left shift+left X", "one tX"),
        ("end ctrl+shift+left X", "one X"),
        ("home right shift+end X", "oX"),
        ("end ctrl+shift+a X", "X"),
        ("end ctrl+shift+left ctrl+x home ctrl+v", "twoone "),
        ("f5 ctrl+v", "one two"),
    ],
)
def test_keys_edit_the_text(keys, expected_text):
    editor = LineEditor("one two")

    press_keys(editor, keys)

    assert editor.text == expected_text


def test_paste_replaces_the_selection_with_its_first_line():
    editor = LineEditor("old")

    editor.paste_text("1,2\r\n3")

    assert editor.text == "1,2"


def test_paste_past_the_length_limit_is_rejected():
    editor = LineEditor("old")

    editor.paste_text("1" * (MAX_TEXT_LENGTH + 1))

    assert editor.text == "old"


@pytest.mark.parametrize(("keys", "expected_cells"), [("end", "6789 "), ("home", "01234"), ("end ctrl+u 7", "7    ")])
def test_long_text_scrolls_to_the_cursor(keys, expected_cells):
    editor = LineEditor("0123456789", width=5)
    editor.draw_line("")

    press_keys(editor, keys)

    assert str(editor.draw_line("")) == expected_cells


@pytest.mark.parametrize(("column", "expected_text"), [(0, "a"), (1, "漢"), (2, "漢"), (3, "b"), (9, " ")])
def test_click_moves_the_cursor_to_the_character_under_it(column, expected_text):
    editor = LineEditor("a漢b", width=10)

    editor.move_to_column(column, extends_selection=False)

    assert get_highlighted_text(editor) == expected_text


def test_drawn_line_always_has_the_width_and_a_cursor():
    random = Random(1)
    keys = ["a", "漢", "\u0301", "left", "right", "home", "end", "shift+left", "shift+home", "backspace"]
    editor = LineEditor(width=6)

    for key in random.choices(keys, k=2000):
        press_keys(editor, key)
        line = editor.draw_line("placeholder")

        assert len(line) == 6
        assert TextStyle.BADGE in line.styles
