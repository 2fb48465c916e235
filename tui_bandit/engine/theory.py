"""Theoretical results for a problem."""

import math

from .problem import Problem

_MIN_RELATIVE_GAP = 1e-12
_MIN_DIVERGENCE = 1e-30


def compute_lai_robbins_constant(problem: Problem) -> float | None:
    """Return C in the asymptotic lower bound C·ln t on regret, or None if the bound doesn't apply.

    C = Σ Δ(a) / KL(a, best), over the suboptimal arms (Lai and Robbins, 1985). The bound holds for every method
    that does well on all problems.
    """
    if not problem.means or not problem.has_constant_values:
        return None
    if problem.data and (problem.data.in_order or not problem.is_bernoulli):
        return None
    best_mean = max(problem.means)
    if problem.is_bernoulli and best_mean == 1:
        return None

    constant = 0.0
    for mean, noise in zip(problem.means, problem.noise_by_arm.tolist(), strict=True):
        gap = best_mean - mean
        if gap <= _MIN_RELATIVE_GAP * abs(best_mean):
            continue
        if problem.is_bernoulli:
            constant += gap / max(_compute_bernoulli_divergence(mean, best_mean), _MIN_DIVERGENCE)
        else:
            constant += 2 * noise**2 / gap  # KL = Δ² / 2σ², with the suboptimal arm's σ.
    return constant if constant > 0 else None


def _compute_bernoulli_divergence(p: float, q: float) -> float:
    success_term = p * math.log(p / q) if p > 0 else 0
    failure_term = (1 - p) * math.log((1 - p) / (1 - q))
    return success_term + failure_term
