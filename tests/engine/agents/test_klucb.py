import itertools
import math

import numpy as np
import pytest
from pytest import approx

from tests.support.agents import create_trained_agent
from tui_bandit.engine.agents.klucb import KLUCB, solve_bernoulli_bound
from tui_bandit.engine.problem import Problem
from tui_bandit.engine.spec import parse_spec
from tui_bandit.simulation.timeline import Timeline

PULLS = "1:1 1:0 1:0 2:1"


def compute_divergence(p, q):
    divergence = 0
    if p > 0:
        divergence += p * math.log(p / q)
    if p < 1:
        divergence += (1 - p) * math.log((1 - p) / (1 - q))
    return divergence


def solve_by_bisection(p, divergence):
    low = p
    high = 1.0
    while high - low > 1e-13:
        middle = (low + high) / 2
        if compute_divergence(p, middle) < divergence:
            low = middle
        else:
            high = middle
    return low


def test_newton_bound_matches_bisection():
    means = [0, 1e-6, 1e-3, 0.005, 0.05, 0.3, 0.5, 0.8, 0.95, 0.999, 1 - 1e-6, 1]
    cases = list(itertools.product(means, np.geomspace(1e-7, 300, 40)))
    expected = [solve_by_bisection(p, divergence) for p, divergence in cases]

    assert solve_bernoulli_bound(*np.transpose(cases)) == approx(expected, abs=2e-9)


def test_single_precision_bound_matches_double_up_to_100_000_pulls():
    means = [0, 1e-5, 1e-3, 0.05, 0.3, 0.5, 0.8, 0.999, 1 - 1e-5, 1]
    p, divergence = np.transpose(list(itertools.product(means, np.geomspace(1e-4, 300, 40))))

    bounds = solve_bernoulli_bound(p.astype(np.float32), divergence.astype(np.float32))

    assert bounds == approx(solve_bernoulli_bound(p, divergence), abs=1e-5)


def test_bernoulli_bounds_meet_the_threshold():
    agent = create_trained_agent("klucb:c=3", 3, PULLS, bandit="bernoulli")
    threshold = math.log(5) + 3 * math.log(math.log(5))

    assert agent.merit() == approx([solve_by_bisection(1 / 3, threshold / 3), 1, np.inf])


def test_gaussian_bound_scales_with_the_noise():
    agent = create_trained_agent("klucb", 2, PULLS, noise=2)

    assert agent.merit()[1] == approx(1 + math.sqrt(2 * 4 * math.log(5)))


@pytest.mark.parametrize("spec", ["klucb", "klucb:c=3,ties=first"])
@pytest.mark.parametrize("means", [[0.2, 0.5, 0.5], [0, 0.01], [0.98, 1, 1]])
def test_cached_leader_changes_no_choice(spec, means, monkeypatch):
    problem = Problem("bernoulli", means=means, switch_every=700)
    timeline = Timeline(problem, parse_spec(spec), seed=1)
    timeline.seek(1500)
    monkeypatch.setattr(KLUCB, "_is_still_highest", lambda agent, leader: False)

    reference_timeline = Timeline(problem, parse_spec(spec), seed=1)
    reference_timeline.seek(1500)

    assert timeline.arms == reference_timeline.arms
