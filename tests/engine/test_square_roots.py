import math

import pytest

from tui_bandit.engine.errors import InputError
from tui_bandit.engine.number_format import parse_number
from tui_bandit.engine.spec import parse_spec, parse_sweep

ROOT_TWO = math.sqrt(2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("sqrt(2)", ROOT_TWO), ("√2", ROOT_TWO), ("-SQRT(1/4)", -0.5), ("1/sqrt(2)", 1 / ROOT_TWO), ("sqrt(9)/2", 1.5)],
)
def test_square_root_is_a_number(text, expected):
    assert parse_number(text, "c") == expected


@pytest.mark.parametrize("text", ["sqrt(-1)", "sqrt(2", "sqrt()", "sqrt(1/0)", "1/sqrt(0)", "sqrt(sqrt(2))"])
def test_invalid_square_root_is_rejected(text):
    with pytest.raises(InputError):
        parse_number(text, "c")


def test_square_root_works_in_a_list():
    assert [spec.values[0] for spec in parse_sweep("ucb:c=1,sqrt(2),2")] == [1, ROOT_TWO, 2]


def test_square_root_is_written_as_it_was_typed():
    assert parse_spec("ucb:c=sqrt(2)").format_label() == "UCB c=sqrt(2)"
