import numpy as np
import pytest
from pytest import approx

from tui_bandit import api
from tui_bandit.engine.run_batch import RunBatch
from tui_bandit.testbed import batch, precision

# At the largest magnitude and the smallest noise, gap and parameters that the rule admits.
EDGE_PROBLEMS = [
    api.Problem(offset=28, noise=0.1),
    api.Problem(means=[-32, 31.9, 31.989, 32], noise=0.1),
    api.Problem(means_from="uniform:31.89,32", noise=[0.1, 0.1, 32]),
]
EDGE_SPECS = [
    "egreedy",
    "optimistic:q1=32,alpha=0.005",
    "ucb:c=0.005,32",
    "ucb1",
    "gradient:alpha=0.005,32",
    "softmax:temperature=0.005,32",
]
BERNOULLI_PROBLEMS = [
    api.Problem("bernoulli", means=[0, 0.011, 0.022]),
    api.Problem("bernoulli", means=[0.978, 0.989, 1]),
]
COUNTING_SPECS = ["klucb:c=0,3", "thompson", "thompson:a=3,b=0.5"]


@pytest.mark.parametrize(
    ("spec", "problem", "step_count"),
    [
        ("egreedy", api.Problem("bernoulli"), 1000),
        ("egreedy", api.Problem(offset=29), 1000),
        ("egreedy", api.Problem(noise=0), 1000),
        ("egreedy", api.Problem(means=[1, 1 + 1e-9]), 1000),
        ("egreedy", api.Problem(means=[0, 0], drift=1e-9), 1000),
        ("egreedy", api.Problem(drift=1), 1000),
        ("egreedy", api.Problem(situations=2), 1000),
        ("egreedy", api.Problem(), 250_001),
        ("egreedy:alpha=1e-8", api.Problem(), 1000),
        ("optimistic:q1=1e6", api.Problem(), 1000),
        ("egreedy", api.Problem(noise=[1, 0.01]), 1000),
        ("egreedy", api.Problem(noise=[1, 100]), 1000),
        ("egreedy", api.Problem(means_from="normal:0,10"), 1000),
        ("egreedy", api.Problem(means_from="uniform:1,1.001"), 1000),
        ("egreedy", api.Problem(means_from="beta:0.1,0.1"), 1000),
        ("thompson", api.Problem(), 1000),
        ("klucb:c=4", api.Problem("bernoulli"), 1000),
        ("klucb", api.Problem("bernoulli"), 100_001),
        ("klucb", api.Problem("bernoulli", means=[0.001, 0.002]), 1000),
        ("klucb", api.Problem("bernoulli", drift=0.01), 1000),
    ],
)
def test_demanding_case_uses_double_precision(spec, problem, step_count):
    assert precision.select_dtype(api.agent(spec), problem, step_count) is np.float64


@pytest.mark.parametrize(
    ("specs", "problem"),
    [
        *((EDGE_SPECS, problem) for problem in EDGE_PROBLEMS),
        *((COUNTING_SPECS, problem) for problem in BERNOULLI_PROBLEMS),
    ],
    ids=["offset", "given means", "stated distribution", "Bernoulli near 0", "Bernoulli near 1"],
)
def test_single_precision_agrees_with_double_at_the_edges(specs, problem, monkeypatch):
    single = api.experiment(specs, problem, runs=1000, steps=400, seed=1)
    monkeypatch.setattr(batch, "select_dtype", lambda *arguments: np.float64)

    double = api.experiment(specs, problem, runs=1000, steps=400, seed=1)

    assert {precision.select_dtype(spec, problem, 400) for spec in single.experiment.agents} == {np.float32}
    for name in ("mean_reward", "end_optimal", "total_regret"):
        difference = np.abs(single.score(name).mean - double.score(name).mean)
        assert (difference <= 2 * double.score(name).se + 1e-4).all(), name  # One changed choice changes a run.
    assert single.reward.se[0] == approx(double.reward.se[0], rel=0.02, abs=2e-4)  # One changed win in 1,000 runs.


def test_small_beta_prior_stays_accurate_at_the_largest_step_count():
    runs = RunBatch(2, 2, dtype=np.float32)
    agent = api.agent("thompson:b=0.05").build_agent(runs, api.Problem("bernoulli", arms=2))
    agent.N[:] = precision.MAX_COUNTING_STEP_COUNT
    agent.S[:] = precision.MAX_COUNTING_STEP_COUNT

    _, failure_shapes = agent.compute_beta_posterior()

    assert failure_shapes == approx(0.05)


def test_sample_average_stays_accurate_at_the_largest_step_count():
    agent = api.agent("egreedy").build_agent(RunBatch(2, 50, dtype=np.float32), api.Problem(arms=2))
    earlier_step_count = precision.MAX_STEP_COUNT - 5000
    agent.N[:] = earlier_step_count
    agent.Q[:] = 31.5
    rewards = np.random.default_rng(0).normal(31.5, precision.MIN_NOISE, (5000, 50)).astype(np.float32)
    expected = (31.5 * earlier_step_count + rewards.sum(axis=0, dtype=float)) / precision.MAX_STEP_COUNT
    standard_error = precision.MIN_NOISE / precision.MAX_STEP_COUNT**0.5

    for R in rewards:
        agent.update(np.arange(50), R)

    assert agent.Q[:50] == approx(expected, abs=standard_error)
