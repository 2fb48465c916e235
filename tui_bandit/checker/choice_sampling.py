"""Monte Carlo selection probabilities, for an agent such as Thompson sampling that has no closed form.

The agent chooses `SAMPLE_COUNT` times from its state before each step. If the program is correct, the logged arm is
exchangeable with those samples. So f(logged arm), divided by the mean of f over the samples and the logged arm, has
expectation 1 for any f. The choice tests have that form, and therefore stay exact when their probabilities are the
frequencies among the samples and the logged arm.
"""

import numpy as np

from ..engine.agents.base import Agent
from ..engine.agents.state import stack_agents
from ..engine.array_types import FloatArray
from .student_log import IndexArray

SAMPLE_COUNT = 24
MAX_SAMPLED_ROW_COUNT = 20_000  # Later choices are not tested, because sampling costs far more than a replay.

_HARMONIC_NUMBERS = np.concatenate([[0], np.cumsum(1 / np.arange(1, SAMPLE_COUNT + 1))])


def count_sampled_choices(initial_agent: Agent, arms: IndexArray, rewards: FloatArray, seed: int) -> FloatArray:
    """Return how many samples chose each arm, as arms × (steps + 1)."""
    batch_agent = _create_batch_of_states(initial_agent, arms, rewards)
    column_count = len(arms) + 1
    columns = np.arange(column_count)
    rng = np.random.default_rng(seed)
    counts = np.zeros((initial_agent.runs.arm_count, column_count))
    for _ in range(SAMPLE_COUNT):
        sampled_arms = batch_agent.choose(rng.random(column_count), rng.random(column_count))
        counts[sampled_arms, columns] += 1
    return counts


def estimate_log_probabilities(sample_counts: FloatArray) -> FloatArray:
    """Return a nearly unbiased estimate of ln p for each count: the difference of two harmonic numbers."""
    log_probabilities: FloatArray = _HARMONIC_NUMBERS[sample_counts.astype(np.intp)] - _HARMONIC_NUMBERS[-1]
    return log_probabilities


def _create_batch_of_states(initial_agent: Agent, arms: IndexArray, rewards: FloatArray) -> Agent:
    """Return a batch agent whose run i has the state before step i."""
    agents = [initial_agent]
    for arm, reward in zip(arms.tolist(), rewards.tolist(), strict=True):
        agent = agents[-1].copy()
        agent.update(arm, reward)
        agents.append(agent)
    return stack_agents(agents)
