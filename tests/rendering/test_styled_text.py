"""Lines of styled cells."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from tui_bandit.rendering.styled_text import TextStyle


# Rich's `cell_len` gives no width to any character after a ZWJ, so it is no reference for such text.
@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\u200d")), width=st.integers(0, 12))
def test_any_text_is_fitted_to_printable_cells(text, width):
    fitted_text = str(TextStyle.TEXT(text).fit_width(width))

    # Joiners and tags are part of some scripts and emoji.
    assert re.sub("[\u200c\U000e0020-\U000e007f]", "", fitted_text).isprintable()
    assert cell_len(fitted_text) == width


@pytest.mark.parametrize(("width", "expected_text"), [(3, "α=…"), (5, "α=0.1"), (8, "α=0.1   ")])
def test_ellipsis_marks_only_the_truncation_of_visible_text(width, expected_text):
    line = TextStyle.TEXT("α=0.1  ")

    assert str(line.fit_with_ellipsis(width)) == expected_text
