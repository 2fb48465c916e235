import math

import pytest
from pytest import approx

from tests.support.agents import create_trained_agent
from tests.support.cli import assert_usage_error, invoke_cli
from tui_bandit.api import Problem, experiment


def test_probability_after_one_success():
    agent = create_trained_agent("exp3:gamma=0.2", 2, "1:1", bandit="bernoulli")
    weight = math.exp(0.2 * 1 / (2 * 0.5))

    assert agent.compute_probabilities()[0] == approx(0.8 * weight / (weight + 1) + 0.1)


def test_tuned_gamma_meets_the_regret_bound_and_uniform_choice_does_not():
    k = 4
    step_count = 5000
    best_mean = 0.9
    gamma = math.sqrt(k * math.log(k) / ((math.e - 1) * step_count))
    bound = (math.e - 1) * gamma * best_mean * step_count + k * math.log(k) / gamma
    problem = Problem("bernoulli", means=[0.5, 0.5, 0.5, best_mean])

    results = experiment(f"exp3:gamma={gamma},1", problem, runs=100, steps=step_count, seed=1)

    tuned_regret, uniform_regret = results.score("total_regret").mean
    assert tuned_regret < bound
    assert uniform_regret > bound


@pytest.mark.parametrize("command", ["", "trace --steps 1", "run"])
def test_unbounded_rewards_are_rejected(command):
    result = invoke_cli(command, "--agent exp3")

    assert_usage_error(result, "rewards from 0 to 1")
