import math

import numpy as np
import pytest

from tui_bandit.checker.exploration_count import compute_log_p_value
from tui_bandit.checker.student_log import create_log
from tui_bandit.checker.verification import check_log
from tui_bandit.engine.spec import parse_spec


@pytest.mark.parametrize("count", [19, 35, 200])
def test_p_value_is_the_binomial_tail(count):
    tail = sum(math.comb(200, other) * 0.09**other * 0.91 ** (200 - other) for other in range(count, 201))

    assert compute_log_p_value(count, 200, 0.09) == pytest.approx(math.log(tail))


@pytest.mark.parametrize(("count", "expected"), [(124, "agrees"), (130, "disagrees")])
def test_log_is_rejected_beyond_the_critical_count(count, expected):
    arms = np.zeros(1000, int)
    arms[1 : 7 * count : 7] = np.arange(count) % 9 + 1

    result = check_log(create_log(arms, np.where(arms == 0, 5.0, -5.0)), parse_spec("egreedy"), 10, 0)

    assert result.verdict == expected
