"""KL-UCB (Garivier and Cappé, 2011).

    A = argmax U(a),  where U(a) is the largest q with  N(a)·KL(average(a), q) ≤ ln t + c·ln ln t

KL is the Bernoulli divergence if rewards lie in [0, 1]. Otherwise it is the Gaussian divergence (p − q)²/2σ², with
the arm's noise σ. Untried arms are chosen first.
"""

import math
from typing import Literal, NamedTuple, Self

import numpy as np

from ..array_types import ArmTable, FloatArray, FloatPerRun, IndexPerRun
from ..explanations import Choice, Column, Outlook
from ..number_format import NumberFormatter
from ..parameters import Parameter
from ..single_run import SingleRun
from .base import TIES, RewardSumAgent, describe_tie

LOG_LOG_WEIGHT = Parameter(
    name="c",
    symbol="c",
    about="weight of the ln ln t term",
    default=0.0,
    bounds=(0, 100),
    key="c",
    preset_values=(0.0, 1.0, 2.0, 3.0, 5.0, 10.0),
)

_NEWTON_ITERATION_COUNT = 3
_MIN_LEAD = 1e-7  # Well above the error of `solve_bernoulli_bound`.


class _Constants(NamedTuple):
    """The solver's constants in one dtype. NumPy takes as long to convert a scalar as to process a small table."""

    one: FloatArray
    min_exponent: FloatArray  # Below this, 1 − exp(x) rounds to 1.
    min_average: FloatArray
    max_average: FloatArray
    min_divergence: FloatArray


def _create_constants(dtype: type, max_average: float, min_divergence: float) -> _Constants:
    return _Constants(*(np.array(value, dtype) for value in (1, -40, 1e-30, max_average, min_divergence)))


_CONSTANTS_BY_DTYPE: dict[np.dtype, _Constants] = {
    np.dtype(np.float64): _create_constants(np.float64, max_average=1 - 1e-15, min_divergence=1e-12),
    np.dtype(np.float32): _create_constants(np.float32, max_average=1 - 1e-7, min_divergence=1e-5),
}
_DOUBLE_PRECISION_ONE = np.array(1.0)


def _compute_divergence(p: float, q: float) -> float:
    """Return the Bernoulli divergence KL(p, q), for p < q < 1."""
    if p <= 0:
        return -math.log(1 - q)
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


def solve_bernoulli_bound(p: FloatArray, divergence: FloatArray) -> FloatArray:
    """Return the q ≥ p with KL(p, q) = `divergence`, to within about 1e-9, or 1e-5 given single precision.

    Newton's method solves for w = (1 − p)·ln((1 − p)/(1 − q)), because KL = w − p·ln(q/p) is convex and nearly
    linear in w. The result is in double precision, so that bounds near 1 stay distinct.
    """
    one, min_exponent, min_average, max_average, min_divergence = _CONSTANTS_BY_DTYPE[p.dtype]
    p = p.clip(min_average, max_average)
    divergence = np.maximum(divergence, min_divergence)
    complement = one - p
    exponent_scale = -1 / complement
    w = divergence + np.sqrt(2 * divergence * p * complement)  # Exact where p is 0 or 1, and slightly high between.
    for _ in range(_NEWTON_ITERATION_COUNT):
        gap_fraction = one - np.exp(np.maximum(w * exponent_scale, min_exponent))  # (q − p) / (1 − p)
        q = p + complement * gap_fraction
        residual = w - p * np.log(q / p) - divergence
        w -= residual * q / gap_fraction
    bounds: FloatArray = _DOUBLE_PRECISION_ONE - complement * np.exp(np.maximum(w * exponent_scale, min_exponent))
    return bounds


class _Leader(NamedTuple):
    """The arm that a single run chose when it last solved for the bounds, and what held for the other arms then."""

    arm: int
    threshold: float
    highest_other_bound: float
    other_pull_count: float


class KLUCB(RewardSumAgent):
    name = "klucb"
    title = "KL-UCB"
    about = "the highest value that an arm's rewards still allow"
    parameters = (LOG_LOG_WEIGHT, TIES)
    cache_flags = ("leader",)
    relative_cost = 5
    c: float
    leader: _Leader | Literal[False] = False

    def compute_threshold(self) -> FloatPerRun:
        """Return ln t + c·ln ln t for step `t + 1`."""
        threshold: FloatPerRun = np.log(self.t + 1.0)
        if self.c:
            threshold = threshold + self.c * np.log(np.maximum(threshold, 1))
        return threshold

    def merit(self) -> ArmTable:
        divergences = self.runs.scale_by_run(self.compute_threshold(), np.reciprocal(np.maximum(self.N, 1.0)))
        if self.problem.has_unit_rewards:
            bounds = solve_bernoulli_bound(self.compute_averages(), divergences)
        else:
            bounds = self.compute_averages() + self.get_noise_table() * np.sqrt(2 * divergences)
        bounds[self.N == 0] = np.inf
        return bounds

    def choose(self, exploration_sample: FloatPerRun, selection_sample: FloatPerRun) -> IndexPerRun:
        if self.leader and self._is_still_highest(self.leader):
            return self.leader.arm
        bounds = self.merit()
        A = self.argmax(bounds, selection_sample)
        if isinstance(self.runs, SingleRun) and self.problem.has_unit_rewards and self.t > 0:
            self.leader = self._create_leader(int(A), bounds)
        return A

    def _create_leader(self, arm: int, bounds: ArmTable) -> _Leader:
        """Return the cache entry for the chosen `arm`. This overwrites its entry of `bounds`."""
        bounds[arm] = -np.inf
        highest_other_bound = bounds.item(bounds.argmax())
        return _Leader(arm, float(self.compute_threshold()), highest_other_bound, int(self.t) - self.N.item(arm))

    def _is_still_highest(self, leader: _Leader) -> bool:
        """Return True only if `leader` certainly has the highest bound. This spares most steps the root search.

        A bound is concave in the threshold, so while its arm is not pulled, it grows at most in proportion.
        """
        n = self.N.item(leader.arm)
        if n == 0 or self.t - n != leader.other_pull_count:
            return False
        threshold = float(self.compute_threshold())
        q = leader.highest_other_bound * threshold / leader.threshold + _MIN_LEAD
        p = self.S.item(leader.arm) / n
        return q < 1 and (q <= p or n * _compute_divergence(p, q) <= threshold)

    def get_selection_tables(self) -> dict[str, ArmTable]:
        return super().get_selection_tables() | {"bounds": self.merit()}

    def outlook(self, exploration_sample: float) -> Outlook:
        bounds = self.merit()
        averages = self.compute_averages()
        return Outlook(
            title="Upper bounds",
            bars=(Column("average", averages), Column("bonus", bounds - averages)),
            columns=(Column("bound", bounds),),
            favored=self.compute_argmax_probabilities(bounds) > 0,
            rule=f"N·KL(average, bound) = {self.compute_threshold():.2f}",
        )

    def is_exploratory(self, A: int, exploration_sample: float) -> bool:
        return self.N.item(A) == 0 or not self.is_greedy(A)

    def explain_choice(self, A: int, exploration_sample: float, formatter: NumberFormatter) -> Choice:
        tie_lines = describe_tie(self.compute_probabilities())
        explored = self.is_exploratory(A, exploration_sample)
        if self.N[A] == 0:
            return Choice(explored, reasons=("untried, so it goes first", *tie_lines))
        bound = formatter(self.merit()[A])
        average = formatter(self.compute_averages()[A])
        equation = f"{self.N[A]:.0f}·KL({average}, {bound}) = {self.compute_threshold():.2f}"
        return Choice(explored, reasons=(f"the highest bound, {bound}", equation, *tie_lines))

    def explain_update(self, A: int, R: float, after: Self, formatter: NumberFormatter) -> tuple[str, ...]:
        return (
            f"average({self.problem.format_arm(A)}) = sum of rewards / N",
            f"({formatter(self.S[A])} + {formatter.format_operand(R)}) / {after.N[A]:.0f}",
            f"= {formatter(after.compute_averages()[A])}",
        )
