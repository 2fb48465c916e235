"""The standard baselines, against their definitions written as plain loops, and against known values."""

import math
import statistics

import numpy as np
import pytest
from pytest import approx

from tests.support.agents import create_trained_agent, play_agent
from tui_bandit.engine.agents import AGENTS
from tui_bandit.engine.number_format import NumberFormatter


def compute_ucb1_bonus(rewards, n, k):
    return math.sqrt(2 * math.log(n) / len(rewards))


def compute_tuned_bonus(rewards, n, k):
    variance_bound = statistics.pvariance(rewards) + math.sqrt(2 * math.log(n) / len(rewards))
    return math.sqrt(math.log(n) / len(rewards) * min(1 / 4, variance_bound))


def compute_moss_bonus(rewards, n, k):
    return math.sqrt(max(0, math.log(n / (k * len(rewards)))) / len(rewards))


def repeat_pulls(pulls, count):
    return " ".join([pulls] * count)


def test_algorithms_of_the_book_are_listed_first():
    assert list(AGENTS)[:5] == ["greedy", "egreedy", "optimistic", "ucb", "gradient"]


@pytest.mark.parametrize(
    ("spec", "compute_bonus"),
    [("ucb1", compute_ucb1_bonus), ("ucbtuned", compute_tuned_bonus), ("moss", compute_moss_bonus)],
)
def test_scores_equal_the_definition(spec, compute_bonus):
    agent, _, played = play_agent(spec, steps=900, runs=1, means=[0.3, 0.5, 0.45], noise=0.1)
    expected = []
    for arm in range(3):
        rewards = [reward for pulled_arm, reward in zip(played.arms, played.rewards, strict=True) if pulled_arm == arm]
        expected.append(statistics.mean(rewards) + compute_bonus(rewards, n=900, k=3))

    assert agent.merit() == approx(expected, rel=1e-12)


def test_ucb1_counts_the_pulls_so_far():
    agent = create_trained_agent("ucb1", 2, "1:0 1:0 " + repeat_pulls("2:0", 8))

    assert agent.compute_bonuses()[0] == approx(1.5174, abs=1e-4)  # √(2 ln 10 / 2)


def test_tuned_bonus_uses_the_variance_once_it_is_below_the_cap():
    agent = create_trained_agent("ucbtuned", 2, repeat_pulls("1:0.4 1:0.6", 500))

    assert agent.compute_bonuses()[0] == approx(0.029682, abs=1e-6)  # √((0.01 + 0.11754)·ln 1000 / 1000)


def test_tuned_variance_is_accurate_far_from_zero():
    agent = create_trained_agent("ucbtuned", 2, "1:1000000000 1:1000000001")

    assert agent.variances[0] == approx(0.25)


def test_tuned_agent_recovers_bernoulli_variances_from_another_algorithm():
    pulls = "1:1 1:0 1:0 1:0 2:1"
    agent = create_trained_agent("ucbtuned", 2, bandit="bernoulli")

    agent.take_over(create_trained_agent("greedy", 2, pulls, bandit="bernoulli"), np.array([1.0, 1.0]))

    assert agent.variances == approx([3 / 16, 0])


def test_moss_gives_no_bonus_to_an_arm_with_more_than_n_over_k_pulls():
    agent = create_trained_agent("moss", 2, "1:0 2:0 2:0 2:0")

    assert agent.compute_bonuses() == approx([math.sqrt(math.log(2)), 0])


def test_ucb1_regret_is_below_its_theorems_bound_and_above_the_tuned_agents():
    regrets = {}
    for spec in ("ucb1", "ucbtuned"):
        _, _, played = play_agent(spec, steps=2000, runs=50, bandit="bernoulli", means=[0.9, 0.6])
        regrets[spec] = np.sum(0.9 - np.array(played.true_values), axis=0).mean()

    assert regrets["ucb1"] < 8 * math.log(2000) / 0.3 + (1 + math.pi**2 / 3) * 0.3
    assert regrets["ucbtuned"] < regrets["ucb1"] / 2


def test_random_choice_earns_the_mean_true_value():
    _, _, played = play_agent("random", steps=100, runs=400, means=[0, 1, 5])

    assert np.mean(played.true_values) == approx(2, abs=0.04)


def test_elimination_drops_an_arm_after_the_first_round_with_disjoint_intervals():
    # 2·√(ln(8N²/0.05) / N) first falls below the gap of 1 at N = 52.
    agent, _, _ = play_agent("elimination", steps=200, runs=1, means=[0, 1], noise=0)

    assert agent.N.tolist() == [52, 148]
    assert agent.outlook(0).inactive.tolist() == [True, False]


def test_elimination_equals_its_definition():
    agent, _, played = play_agent("elimination:c=0.3", steps=300, runs=1, means=[0, 0.4, 0.8, 1, 0.9], seed=3)
    rewards = iter(played.rewards)
    sums = dict.fromkeys(range(5), 0.0)
    expected_arms = []
    for round_number in range(1, 301):
        expected_arms += sums
        sums = {arm: total + next(rewards, 0) for arm, total in sums.items()}
        radius = 0.3 * math.sqrt(math.log(4 * 5 * round_number**2 / 0.05) / round_number)
        lowest_sum = max(sums.values()) - 2 * radius * round_number
        sums = {arm: total for arm, total in sums.items() if total >= lowest_sum}

    assert played.arms == expected_arms[:300]
    assert not agent.is_active.all()


def test_elimination_keeps_the_best_arm_with_the_stated_probability():
    agent, _, _ = play_agent("elimination:delta=0.1", steps=300, runs=300, means=[0.01, 0])

    assert agent.is_active[:300].mean() >= 0.9


def test_elimination_explains_a_dropped_arm():
    agent = create_trained_agent("elimination", 2, "1:0")
    updated_agent = create_trained_agent("elimination", 2, "1:0 2:9")

    assert agent.explain_update(1, 9.0, updated_agent, NumberFormatter())[-1] == "= 9.00 ± 2.25; drops 1"


def test_pulling_a_dropped_arm_does_not_restore_it():
    agent = create_trained_agent("elimination", 2, "1:0 2:9 1:100")

    assert agent.is_active.tolist() == [False, True]
