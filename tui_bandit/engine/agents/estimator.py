"""Action-value estimates Q and counts N, which every agent keeps.

    Q(A) ← Q(A) + step size · (R − Q(A))

The step size is 1/n for the sample average (Sutton and Barto, equation 2.3), a constant α (equation 2.5), or
α/ō, which gives the initial estimate Q₁ no weight (exercise 2.7).
"""

from typing import Any, Self

import numpy as np

from ..array_types import FloatPerRun, IndexPerRun
from ..number_format import MAX_MAGNITUDE, NumberFormatter, format_exact
from ..parameters import Parameter
from ..problem import Problem
from ..runs import Runs

SAMPLE_AVERAGE = "1/n"

ALPHA = Parameter(
    name="alpha",
    symbol="α",
    about="step size; 1/n is the sample average",
    default=SAMPLE_AVERAGE,
    bounds=(0, 1),
    positive=True,
    keywords=(SAMPLE_AVERAGE,),
    key="a",
    preset_values=(SAMPLE_AVERAGE, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0),
)
Q1 = Parameter(
    name="q1",
    symbol="Q₁",
    about="first estimate of every arm",
    default=0.0,
    bounds=(-MAX_MAGNITUDE, MAX_MAGNITUDE),
    key="o",
    preset_values=(-10.0, -5.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0),
)
UNBIASED = Parameter(
    name="unbiased",
    symbol="unbiased",
    about="with a constant α, give Q₁ no weight",
    default=False,
    keywords=(False, True),
)


class ValueEstimator:
    """The tables `Q` and `N`, and their update."""

    # The values for an agent that doesn't declare these parameters.
    problem: Problem
    alpha: Any = SAMPLE_AVERAGE  # A float, or SAMPLE_AVERAGE.
    q1 = 0.0
    unbiased = False

    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        self.uses_sample_average = isinstance(self.alpha, str) and self.alpha == SAMPLE_AVERAGE
        self.N = runs.table(0)
        self.Q = runs.table(self.q1)
        if self.unbiased:
            self.o_bar = runs.table(0)

    def update_estimate(self, A: IndexPerRun, R: FloatPerRun) -> FloatPerRun:
        """Move Q(A) toward the reward R, and return the arm's new count."""
        n = self.runs.increment_entries(self.N, A)
        Q = self.runs.get_entries(self.Q, A)
        Q += self.compute_step_size(A, n) * (R - Q)
        self.Q[A] = self.runs.flush_to_zero(Q, R)
        if self.unbiased:
            self.o_bar[A] = self._compute_next_o_bar(A)
        return n

    def update_displayed_estimate(self, A: IndexPerRun, R: FloatPerRun) -> None:
        """Update Q for an agent that only displays it. A batch is never displayed, so it skips the work."""
        if self.runs.run_count == 1:
            self.update_estimate(A, R)

    def compute_step_size(self, A: IndexPerRun, n: FloatPerRun) -> FloatPerRun:
        """Return the step size of the next update of arm A, which is its n-th."""
        if self.uses_sample_average:
            return 1.0 / n
        alpha: float = self.alpha
        if self.unbiased:
            return alpha / self._compute_next_o_bar(A)
        return alpha

    def inherit_estimates(self, previous: "ValueEstimator") -> None:
        """Continue from the counts and estimates of `previous`. An arm that was never pulled keeps this Q₁."""
        self.N = previous.N.copy()
        self.Q = np.where(previous.N > 0, previous.Q, self.Q)
        if self.unbiased and not self.uses_sample_average:
            if previous.unbiased:
                self.o_bar = previous.o_bar.copy()
            else:
                self.o_bar = 1 - (1 - self.alpha) ** self.N

    def explain_estimate(self, A: int, R: float, after: Self, formatter: NumberFormatter) -> tuple[str, ...]:
        """Return the update of Q(A) as three lines: the rule, the rule with its numbers, and the result."""
        Q = self.Q.item(A)
        if self.uses_sample_average:
            step_symbol = "(1/n)"
            step_value = f"(1/{int(after.N.item(A))})"
        elif self.unbiased:
            step_symbol = "(α/ō)"
            step_value = f"({format_exact(self.alpha)}/{after.o_bar[A]:.3g})"
        else:
            step_symbol = "α"
            step_value = format_exact(self.alpha)
        return (
            f"Q({self.problem.format_arm(A)}) ← Q + {step_symbol}·(R − Q)",
            f"{formatter(Q)} + {step_value}·({formatter(R)} − {formatter.format_operand(Q)})",
            f"= {formatter(after.Q.item(A))}",
        )

    def _compute_next_o_bar(self, A: IndexPerRun) -> FloatPerRun:
        alpha: float = 1.0 if self.uses_sample_average else self.alpha
        o_bar: FloatPerRun = self.o_bar[A]
        return o_bar + alpha * (1 - o_bar)
