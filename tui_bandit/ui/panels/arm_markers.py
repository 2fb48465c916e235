"""How the panels mark a row and the best arm, and name its value, which for a dataset is only a sample's mean."""

from ...engine.problem import Problem
from ...rendering.styled_text import Line, TextStyle

BEST_MARKER = "★"
UNDECIDED_MARKER = "☆"


def get_best_marker(problem: Problem, arm: int, is_optimal: bool) -> str:
    """Return ★ for a best arm, ☆ for each of the leading arms that a sample can't tell apart, or an empty string."""
    if not problem.data:
        return BEST_MARKER if is_optimal else ""
    if arm not in problem.data.leading_arms:
        return ""
    return UNDECIDED_MARKER if problem.data.best_arm is None else BEST_MARKER


def get_value_label(problem: Problem) -> str:
    """Return the word for an arm's mean reward."""
    return "sample" if problem.data else "true"


def draw_row_marker(is_marked: bool) -> Line:
    """Draw the one cell before a row: an arrow if the row is selected or was just pulled, and otherwise a space."""
    return TextStyle.ACCENT("▶" if is_marked else " ")
