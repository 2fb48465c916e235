"""The names of agents in legends and at the ends of curves."""

import pytest

from tui_bandit.engine.spec import parse_spec, parse_sweeps
from tui_bandit.reports.legend import format_curve_name


def test_greedy_with_positive_epsilon_is_labeled_epsilon_greedy():
    assert parse_spec("greedy:epsilon=0.1").format_label() == "ε-greedy ε=0.1"


@pytest.mark.parametrize(
    ("texts", "expected_names"),
    [
        (["greedy:epsilon=0.1", "ucb"], ["ε-greedy", "UCB"]),
        (["greedy:epsilon=0.2", "egreedy"], ["ε=0.2", "ε=0.1"]),
        (["greedy", "egreedy"], ["greedy", "ε-greedy"]),
        (["egreedy:epsilon=0,0.1"], ["ε=0", "ε=0.1"]),
        (["ucb", "egreedy"], ["UCB", "ε-greedy"]),
        (["ucb:c=1,2", "gradient"], ["UCB c=1", "UCB c=2", "gradient"]),
        (["ucb"], ["UCB"]),
    ],
)
def test_curve_names_are_accurate_and_hold_only_what_differs(texts, expected_names):
    specs = parse_sweeps(texts)

    assert [format_curve_name(spec, specs) for spec in specs] == expected_names
