"""A noise for each arm, and true values from a stated distribution."""

import math

import numpy as np
import pytest
from pytest import approx

from tests.support.agents import create_runs, create_trained_agent, play_agent
from tui_bandit.engine.bandit import Bandit
from tui_bandit.engine.errors import InputError
from tui_bandit.engine.problem import Problem
from tui_bandit.engine.run_batch import RunBatch
from tui_bandit.engine.single_run import SingleRun
from tui_bandit.engine.theory import compute_lai_robbins_constant

DISTRIBUTIONS = ["normal:3,2", "uniform:-1,4", "beta:2,5", "beta:0.5,0.5", "beta:0.01,3", "beta:1e6,1e6"]


def draw_true_values(means_from):
    return Bandit.create(Problem(means_from=means_from), create_runs(10, 4000)).raw_values


@pytest.mark.parametrize(
    ("means_from", "compute_cdf"),
    [
        ("normal:3,2", np.vectorize(lambda x: (1 + math.erf((x - 3) / math.sqrt(8))) / 2)),
        ("uniform(-1, 4)", lambda x: (x + 1) / 5),
        ("beta:2,2", lambda x: 3 * x**2 - 2 * x**3),
        ("beta:1/2,1/2", lambda x: 2 / np.pi * np.arcsin(np.sqrt(x))),
        ("beta:1,50", lambda x: 1 - (1 - x) ** 50),
        ("beta:0.02,1", lambda x: x**0.02),
    ],
)
def test_true_values_follow_the_distribution(means_from, compute_cdf):
    values = np.sort(draw_true_values(means_from))

    assert np.abs(compute_cdf(values) - np.linspace(0, 1, len(values))).max() < 0.01  # Kolmogorov's test at 0.1%.


@pytest.mark.parametrize("means_from", DISTRIBUTIONS)
def test_moments_describe_the_drawn_values(means_from):
    values = draw_true_values(means_from)

    moments = Problem(means_from=means_from).means_from.moments
    assert moments == approx((values.mean(), values.std()), rel=0.01, abs=0.005)


@pytest.mark.parametrize("means_from", DISTRIBUTIONS)
def test_true_values_do_not_depend_on_the_batch_even_after_switches(means_from):
    problem = Problem(arms=3, means_from=means_from, switch_every=2)
    batch_values = Bandit.create(problem, RunBatch(3, 50, first_run_index=5, seed=1)).generate_block(6).q_star

    single_values = Bandit.create(problem, SingleRun(3, first_run_index=9, seed=1)).generate_block(6).q_star

    assert single_values.tolist() == batch_values[:, 4::50].tolist()
    assert len(np.unique(single_values, axis=0)) == 3


@pytest.mark.parametrize(("bandit", "means_from"), [("gaussian", "normal:0,1"), ("bernoulli", "uniform:0,1")])
def test_stating_the_default_distribution_gives_the_default_problem(bandit, means_from):
    assert Problem(bandit, means_from=means_from) == Problem(bandit)


@pytest.mark.parametrize("run_count", [1, 4])
def test_each_arm_scales_the_same_normal_sample_by_its_own_noise(run_count):
    _, _, unit_steps = play_agent("random", 30, run_count, means=[0, 0, 0])

    _, _, steps = play_agent("random", 30, run_count, means=[0, 0, 0], noise="0,2,5")

    assert np.array(steps.rewards) == approx(np.array([0, 2, 5])[np.array(steps.arms)] * unit_steps.rewards)


def test_noise_list_sets_the_arm_count():
    assert Problem(noise=[1, 2, 3]).arms == 3


@pytest.mark.parametrize(
    "options", [{"noise": "1, sqrt(2)", "means": "(0, sqrt(3))"}, {"means_from": "beta:1/2,3", "bandit": "bernoulli"}]
)
def test_options_rebuild_the_problem(options):
    problem = Problem(**options)

    assert Problem(**problem.to_options()) == problem


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"noise": "1,2", "arms": 3}, "noise has 2 values, but there are 3 arms"),
        ({"noise": [1, 2], "means": [1, 2, 3]}, "noise has 2 values"),
        ({"noise": [1, -2]}, "noise must be from 0"),
        ({"noise": []}, "a number for each"),
        ({"noise": range(10**9)}, "at most 2,000"),
        ({"noise": [1, 2], "bandit": "bernoulli"}, "takes no noise"),
        ({"means_from": "gamma:1,2"}, "must be normal:MEAN,SD or"),
        ({"means_from": "normal:1"}, "must be normal:MEAN,SD or"),
        ({"means_from": 3}, "means_from"),
        ({"means_from": "normal:0,x"}, "must be a number"),
        ({"means_from": "normal:0,0"}, "SD must be above 0"),
        ({"means_from": "uniform:2,1"}, "LOW must be below HIGH"),
        ({"means_from": "beta:0,1"}, "from 0.01 to"),
        ({"means_from": "normal:0.5,0.1", "bandit": "bernoulli"}, "can lie outside"),
        ({"means_from": "beta:1,1", "means": [1, 2]}, "doesn't apply"),
    ],
)
def test_invalid_problem_is_rejected_with_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        Problem(**options)


def test_lai_robbins_constant_uses_each_suboptimal_arms_noise():
    assert compute_lai_robbins_constant(Problem(means=[0, 1, 2], noise=[1, 3, 7])) == approx(2 / 2 + 18 / 1)


def test_klucb_uses_each_arms_noise_in_every_run():
    agent = create_trained_agent("klucb", 2, "1:0 2:0", runs=2, noise=[1, 3])

    assert agent.merit() == approx(np.array([1, 1, 3, 3]) * math.sqrt(2 * math.log(3)))
