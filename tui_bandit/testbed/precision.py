"""The rule that decides whether an experiment plays an agent in single precision, which is much faster.

Single precision keeps about 7 digits. The rule admits only cases in which its rounding errors are thousands of times
smaller than the noise of a reward, and in which no result depends on exact ties between different averages.
A live run, `trace` and `check` always use double precision.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..engine.agents import AGENTS
from ..engine.agents.base import Agent
from ..engine.problem import Problem
from ..engine.spec import Spec
from ..engine.value_distribution import Beta

MAX_MAGNITUDE = 32  # Of a true value, the noise or a parameter.
MIN_NOISE = 0.1
MIN_PARAMETER = 0.005  # A step size times a gap must be well above the last digit of an estimate.
MIN_GAP = 0.01  # Between two given means that are not equal.
MAX_STEP_COUNT = 250_000  # The sample average's step size 1/n must not become too small either.
MAX_COUNTING_STEP_COUNT = 100_000  # KL-UCB's ln t / N must stay well above the last digit of an average.
MAX_COUNTING_PARAMETER = 3  # With a larger c, KL-UCB's bounds come so near 1 that the tie tolerance matters.

_SIGMA_COUNT = 4  # The standard deviations that count toward the magnitude of a random true value.

# Each is tested against double precision at the edges of the rule, and in a stack against playing alone.
TUNABLE_AGENT_NAMES = ("greedy", "egreedy", "optimistic", "ucb", "ucb1", "gradient", "softmax")


def is_tunable_algorithm(algorithm: type[Agent]) -> bool:
    """Return whether an algorithm supports single precision, and parameters that are vectors over the runs."""
    return any(algorithm is AGENTS[name] for name in TUNABLE_AGENT_NAMES)


def select_dtype(spec: Spec, problem: Problem, step_count: int) -> type[np.floating]:
    """Return the dtype of an agent's tables. It is independent of the other agents and of the number of runs."""
    if step_count <= MAX_STEP_COUNT and _is_moderate_agent(spec) and _is_moderate_problem(problem, step_count):
        return np.float32
    if step_count <= MAX_COUNTING_STEP_COUNT and _is_counting_agent(spec) and _is_moderate_bernoulli_problem(problem):
        return np.float32
    return np.float64


def _is_moderate_agent(spec: Spec) -> bool:
    if not is_tunable_algorithm(spec.algorithm):
        return False
    magnitudes = [abs(value) for value in spec.values if isinstance(value, float) and value != 0]
    return all(MIN_PARAMETER <= magnitude <= MAX_MAGNITUDE for magnitude in magnitudes)


def _is_counting_agent(spec: Spec) -> bool:
    """Return whether, on Bernoulli arms, an agent chooses from counts, which single precision holds exactly."""
    if spec.algorithm is AGENTS["thompson"]:  # Its prior is rounded only when added to a count, to the same 7 digits.
        return True
    if spec.algorithm is not AGENTS["klucb"]:
        return False
    numbers = [value for value in spec.values if isinstance(value, float)]
    return all(number <= MAX_COUNTING_PARAMETER and number % 0.5 == 0 for number in numbers)


def _is_moderate_bernoulli_problem(problem: Problem) -> bool:
    if not problem.is_bernoulli or problem.data or problem.situations > 1 or problem.drift:
        return False
    if problem.means is None:
        return _has_distinct_random_values(problem)
    return not _has_small_gap(problem.means)


def _has_small_gap(means: ArrayLike) -> bool:
    return bool(np.any(np.diff(np.unique(means)) < MIN_GAP))


def _has_distinct_random_values(problem: Problem) -> bool:
    """Return whether the best of a run's random true values almost always leads by far more than a rounding error."""
    distribution = problem.means_from
    if distribution is None:
        return True
    if isinstance(distribution, Beta):  # Its density can be unbounded.
        return False
    _, standard_deviation = distribution.moments
    return standard_deviation / problem.arms >= MIN_GAP


def _is_moderate_problem(problem: Problem, step_count: int) -> bool:
    if problem.is_bernoulli or problem.data or problem.situations > 1:
        return False
    if problem.noise_by_arm.min() < MIN_NOISE or problem.max_noise > MAX_MAGNITUDE:
        return False

    magnitude = abs(problem.offset) + _SIGMA_COUNT * problem.drift * math.sqrt(step_count)
    if problem.means is None:
        low, high = problem.value_distribution.get_range(_SIGMA_COUNT)
        return _has_distinct_random_values(problem) and magnitude + max(-low, high) <= MAX_MAGNITUDE
    has_small_drift = 0 < problem.drift < MIN_GAP  # Equal means would stay within rounding error of each other.
    if _has_small_gap(problem.means) or has_small_drift:
        return False
    return bool(magnitude + np.abs(problem.means).max() <= MAX_MAGNITUDE)
