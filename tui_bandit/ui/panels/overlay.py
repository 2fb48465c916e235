"""The text box that a lesson or a quiz displays below the panels."""

import re
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from ...engine.problem import Problem
from ...rendering.styled_text import Line, TextStyle, add_left_margin, create_blank, wrap_lines
from .border import BORDER_SIZE, draw_box

_MIN_HEIGHT = 7  # At 80×24, this leaves enough lines for three arms and the Step panel.
_MAX_LINE_LENGTH = 110
_PADDING = 2  # One blank cell at each side.

_MARKUP_PATTERN = re.compile(r"`([^`]+)`|\*\*([^*]+)\*\*")
# Splitting at the pattern yields plain text, group 1 (a key) and group 2 (a term), repeatedly in this order.
_MARKUP_STYLES = (TextStyle.TEXT, TextStyle.ACCENT, TextStyle.STRONG)


class OverlayContent(NamedTuple):
    """The text of an overlay. `note` is displayed at the right of the top border."""

    title: str
    note: str
    paragraphs: list[Line]
    is_private: bool = False  # Whether the text may name a file, and so must not be broadcast.

    def measure_height(self, width: int) -> int:
        """Return the height, including the border, that the box needs at `width`."""
        return max(len(self._wrap_paragraphs(width)) + BORDER_SIZE, _MIN_HEIGHT)

    def draw_box(self, width: int, height: int) -> list[Line]:
        return draw_box(self.title, self._wrap_paragraphs(width), width, height, top=TextStyle.MUTED(self.note))

    def _wrap_paragraphs(self, box_width: int) -> list[Line]:
        text_width = min(box_width - BORDER_SIZE - _PADDING, _MAX_LINE_LENGTH)
        return add_left_margin(wrap_lines(self.paragraphs, text_width))


def format_prose(text: str) -> Line:
    """Style `text`, in which backticks enclose keys and double asterisks enclose terms."""
    parts = _MARKUP_PATTERN.split(text)
    return Line().join(style(part) for style, part in zip(cycle(_MARKUP_STYLES), parts) if part)


def format_choices(choices: Sequence[str]) -> Line:
    """Format the choices of a question on one line, numbered from 1."""
    entries = []
    for number, choice in enumerate(choices, start=1):
        entries.append(TextStyle.BADGE(f" {number} ") + TextStyle.STRONG(f" {choice}"))
    return create_blank(3).join(entries)


def list_arm_labels(problem: Problem) -> tuple[str, ...]:
    """Return each arm's label as the option of a poll, which is answered with the arm's number."""
    if problem.data:
        return tuple(f"{arm + 1} {problem.format_arm(arm)}" for arm in range(problem.arms))
    return tuple(f"arm {arm + 1}" for arm in range(problem.arms))


def format_verdict(is_correct: bool) -> Line:
    if is_correct:
        return TextStyle.REWARD("✓ Right. ")
    return TextStyle.WARNING("✗ No. ")
