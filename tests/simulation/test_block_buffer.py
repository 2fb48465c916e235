"""Blocks from the buffer equal those that the bandit generates."""

from random import Random

import numpy as np
import pytest

from tui_bandit.engine.bandit import Bandit
from tui_bandit.engine.problem import Problem
from tui_bandit.engine.single_run import SingleRun
from tui_bandit.simulation.block_buffer import BlockBuffer


@pytest.mark.parametrize("options", [{}, {"bandit": "bernoulli"}, {"noise": 3}, {"drift": 0.1}, {"situations": 3}])
def test_blocks_are_the_same_in_any_order(options):
    problem = Problem(**options)
    bandits = [Bandit.create(problem, SingleRun(problem.arms, seed=5))]
    buffer = BlockBuffer()
    random = Random(1)

    for _ in range(100):
        bandit = random.choice(bandits[-3:])
        step_count = random.choice([1, 1, 3, 40, 127, 128])
        block = buffer.get_block(bandit, step_count)
        expected_block = bandit.generate_block(step_count)

        for name in ("q_star", "best_values", "cues", "noise", "exploration_samples", "selection_samples"):
            np.testing.assert_array_equal(getattr(block, name), getattr(expected_block, name))
        assert block.next_bandit.t == bandit.t + step_count
        bandits.append(block.next_bandit)
