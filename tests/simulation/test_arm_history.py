"""An arm's recent pulls, and their weights in its estimate."""

import numpy as np
import pytest
from pytest import approx

from tests.support.timelines import create_timeline
from tui_bandit.engine.spec import parse_spec
from tui_bandit.simulation import arm_history


def test_weights_reproduce_the_estimate_across_spec_changes():
    initial_estimate = 3
    timeline = create_timeline(f"egreedy:epsilon=1,alpha=0.2,q1={initial_estimate}", 400)
    for spec in ("ucb:alpha=0.1,unbiased=true", "gradient", "egreedy:epsilon=1,alpha=0.05"):
        timeline.change_spec(parse_spec(spec))
        timeline.seek(timeline.t + 300)

    for arm, estimate in enumerate(timeline.current_snapshot.agent.Q):
        step_sizes = arm_history.compute_recent_step_sizes(timeline, arm, max_count=2000)
        rewards = arm_history.get_recent_rewards(timeline, arm, max_count=2000)
        initial_weight, reward_weights = arm_history.compute_reward_weights(step_sizes)

        assert initial_weight * initial_estimate + reward_weights @ rewards == approx(estimate)


@pytest.mark.parametrize("t", [0, 1, 500, 2345])
def test_recent_pulls_match_a_linear_search(t):
    timeline = create_timeline(step_count=3000)
    timeline.seek(t)

    for arm in range(timeline.problem.arms):
        all_indices = [index for index in range(t) if timeline.arms[index] == arm]

        assert arm_history.find_recent_pulls(timeline, arm, max_count=20).tolist() == all_indices[-20:]


def test_exercise_2_4_weights_under_varying_step_sizes():
    initial_weight, reward_weights = arm_history.compute_reward_weights(np.array([1 / 2, 1 / 4, 1 / 5]))

    assert initial_weight == approx(0.3)
    assert reward_weights == approx([0.3, 0.2, 0.2])
