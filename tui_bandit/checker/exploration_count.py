"""An exact test of whether an ε-greedy log explores too often. `choice_tests` has the sequential tests."""

import math

import numpy as np


def compute_log_p_value(exploration_count: int, step_count: int, max_rate: float) -> float:
    """Return the log of an upper bound on the probability that a correct program explores this often.

    No step explores with a probability above `max_rate`, so the count is stochastically at most binomial. For a fixed
    `step_count`, rejecting on that tail is the most powerful test against any higher rate (Neyman and Pearson).
    """
    if not 0 < max_rate < 1 or exploration_count <= step_count * max_rate:
        return 0.0
    exploitation_count = step_count - exploration_count
    log_coefficient = (
        math.lgamma(step_count + 1) - math.lgamma(exploration_count + 1) - math.lgamma(exploitation_count + 1)
    )
    log_probability = (
        log_coefficient + exploration_count * math.log(max_rate) + exploitation_count * math.log1p(-max_rate)
    )
    counts = np.arange(exploration_count, step_count)
    successive_ratios = (step_count - counts) / (counts + 1) * max_rate / (1 - max_rate)
    return log_probability + math.log1p(float(successive_ratios.cumprod().sum()))
