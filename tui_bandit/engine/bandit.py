"""The environment: the true values q*, how they change, and the rewards that they pay."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .array_types import FloatArray, FloatPerRun, IndexPerRun
from .problem import Problem
from .random_streams import RandomStreams
from .runs import Runs

# Returns the reward, given the pulled arm, its q* and the step's noise.
RewardFunction = Callable[[IndexPerRun, FloatPerRun, FloatPerRun], FloatPerRun]

# One per-run value for each step: a list of scalars in a single run, and an array of steps × runs in a batch.
StepSequence = list[Any] | NDArray[Any]


@dataclass(frozen=True)
class StepBlock:
    """Everything about some consecutive steps that is independent of the agent.

    Attributes:
        q_star: The table of true values at each step.
        best_values: The highest true value, as steps × runs.
        cues: The cue at each step, or None at each step if the agent is shown no cue.
        noise: The random input of `compute_reward` at each step.
        exploration_samples: The first argument of `Agent.choose` at each step.
        selection_samples: The second argument of `Agent.choose` at each step.
        compute_reward: The problem's reward function.
        next_bandit: The bandit after the last step.
    """

    q_star: FloatArray
    best_values: FloatArray
    cues: StepSequence
    noise: StepSequence
    exploration_samples: StepSequence
    selection_samples: StepSequence
    compute_reward: RewardFunction
    next_bandit: "Bandit"


@dataclass(frozen=True)
class Bandit:
    """The state of a problem after `t` steps.

    `raw_values` is q* as a flat array of situations × arms × runs, before a drifting Bernoulli bandit reflects
    it into [0, 1].
    """

    problem: Problem
    runs: Runs
    random_streams: RandomStreams
    t: int
    raw_values: FloatArray

    @classmethod
    def create(cls, problem: Problem, runs: Runs) -> Self:
        random_streams = RandomStreams(runs, problem.situations)
        if problem.means:
            raw_values = np.repeat(problem.means, runs.run_count) + problem.offset
        else:
            raw_values = _draw_true_values(problem, random_streams, switch_index=0)
        return cls(problem, runs, random_streams, t=0, raw_values=raw_values.astype(runs.dtype, copy=False))

    @property
    def true_values(self) -> FloatArray:
        """The true values of a single run, as situations × arms."""
        return self._reflect_values(self.raw_values).reshape(self.problem.situations, -1)

    @property
    def q_star(self) -> FloatArray:
        """The true values of a single run at its next step."""
        values: FloatArray = self.true_values[self.situation]
        return values

    @property
    def situation(self) -> int:
        """The situation of a single run at its next step."""
        if self.problem.situations == 1:
            return 0
        return self.draw_situations(self.t, 1).item()

    def draw_situations(self, start: int, step_count: int) -> NDArray[np.intp]:
        samples = self.random_streams.situation.draw_uniform(start, step_count)
        return (samples * self.problem.situations).astype(np.intp)

    def generate_block(self, step_count: int) -> StepBlock:
        """Return the next `step_count` steps. This bandit is unchanged."""
        runs = self.runs
        path, final_values = self._generate_path(step_count)
        path = self._reflect_values(path).astype(runs.dtype, copy=False)
        q_star, cues = self._select_situations(path, step_count)
        noise, compute_reward = self._draw_noise(step_count)
        exploration_samples, selection_samples = self.random_streams.agent.draw_uniform_pair(self.t, step_count)
        return StepBlock(
            q_star=np.broadcast_to(q_star.reshape(len(q_star), -1), (step_count, runs.arm_count * runs.run_count)),
            best_values=np.broadcast_to(q_star.max(axis=1), (step_count, runs.run_count)),
            cues=cues,
            noise=runs.split_by_step(noise),
            exploration_samples=runs.split_by_step(exploration_samples),
            selection_samples=runs.split_by_step(selection_samples),
            compute_reward=compute_reward,
            next_bandit=replace(self, t=self.t + step_count, raw_values=final_values),
        )

    def _generate_path(self, step_count: int) -> tuple[FloatArray, FloatArray]:
        """Return the raw values at each step, and after the last. Constant values get one row for all steps."""
        drift = self.problem.drift
        switch_every = self.problem.switch_every
        values = self.raw_values
        has_switch = switch_every > 0 and self.t % switch_every + step_count >= switch_every
        if not drift and not has_switch:
            return values[np.newaxis], values

        path = np.empty((step_count + 1, len(values)))
        path[0] = values
        increments = path[1:]
        if drift:
            np.multiply(self.random_streams.drift.draw_normal(self.t, step_count), drift, out=increments, dtype=float)
        else:
            increments[:] = 0
        for t, row in enumerate(increments, self.t + 1):
            row += values
            if switch_every and t % switch_every == 0:
                row[:] = self._switch_values(row, switch_index=t // switch_every)
            values = row
        return path[:-1], values.copy()

    def _switch_values(self, raw_values: FloatArray, switch_index: int) -> FloatArray:
        if not self.problem.means:
            return _draw_true_values(self.problem, self.random_streams, switch_index)
        values_by_situation = raw_values.reshape(self.problem.situations, -1)
        return np.roll(values_by_situation, self.runs.run_count, axis=1).ravel()  # Each mean moves to the next arm.

    def _reflect_values(self, raw_values: FloatArray) -> FloatArray:
        if self.problem.is_bernoulli and self.problem.drift:
            nearest_even: FloatArray = 2 * np.rint(raw_values / 2)
            return np.abs(raw_values - nearest_even)
        return raw_values

    def _select_situations(self, path: FloatArray, step_count: int) -> tuple[FloatArray, StepSequence]:
        """Return q* in each step's situation, as steps × arms × runs, and the cues that the agent is shown."""
        situation_count = self.problem.situations
        values = path.reshape(len(path), situation_count, self.runs.arm_count, self.runs.run_count)
        q_star = values[:, 0]
        cues: StepSequence = [None] * step_count
        if situation_count > 1:
            situations = self.draw_situations(self.t, step_count)
            for situation in range(1, situation_count):
                q_star = np.where(situations[:, np.newaxis] == situation, values[:, situation], q_star)
            if self.problem.cue_count > 1:
                cues = self.runs.split_by_step(situations)
        return q_star, cues

    def _draw_noise(self, step_count: int) -> tuple[NDArray[Any], RewardFunction]:
        """Return the noise as steps × runs, and the function that turns it into rewards."""
        dataset = self.problem.data
        stream = self.random_streams.reward
        if dataset and dataset.in_order:
            row_indices = np.repeat(np.arange(self.t, self.t + step_count), self.runs.run_count)
            return row_indices.reshape(step_count, -1), dataset.draw_reward
        if dataset:
            return stream.draw_uniform(self.t, step_count), dataset.draw_reward
        if self.problem.is_bernoulli:
            return stream.draw_uniform(self.t, step_count), _compute_bernoulli_reward
        noise = stream.draw_normal(self.t, step_count).astype(self.runs.dtype, copy=False)
        if isinstance(self.problem.noise, tuple):
            return noise, partial(_compute_scaled_reward, self.runs, self.problem.noise_by_arm.astype(noise.dtype))
        if self.problem.noise != 1:
            noise *= self.problem.noise
        return noise, _compute_gaussian_reward


def _draw_true_values(problem: Problem, random_streams: RandomStreams, switch_index: int) -> FloatArray:
    return problem.value_distribution.draw_values(random_streams.values, switch_index) + problem.offset


def _compute_gaussian_reward(arm: IndexPerRun, q_star: FloatPerRun, noise: FloatPerRun) -> FloatPerRun:
    return q_star + noise


def _compute_scaled_reward(
    runs: Runs, noise_by_arm: FloatArray, arm: IndexPerRun, q_star: FloatPerRun, normal_sample: FloatPerRun
) -> FloatPerRun:
    return q_star + runs.get_entries(noise_by_arm, arm) * normal_sample


def _compute_bernoulli_reward(arm: IndexPerRun, q_star: FloatPerRun, uniform_sample: FloatPerRun) -> FloatPerRun:
    is_success: Any = uniform_sample < q_star
    reward: FloatPerRun = is_success * 1.0
    return reward
