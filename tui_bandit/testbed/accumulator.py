"""Reduces the steps that agents play on a chunk of runs to curves and scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.agents.base import Agent
from ..engine.array_types import BoolArray, FloatArray
from ..engine.bandit import StepBlock
from ..engine.run_batch import compute_running_sum
from ..engine.step_loop import PlayedSteps, play_block
from .experiment import Experiment
from .stacking import repeat_runs
from .statistics import RunningStatistics

CURVE_NAMES = ("reward", "optimal", "regret")
SCORE_NAMES = ("mean_reward", "end_reward", "end_optimal", "total_regret")


class BlockStatistics(NamedTuple):
    """One agent's statistics over one block of steps.

    Attributes:
        agent_index: The index into `Experiment.agents`.
        pull_count: The steps of the block × the runs of the chunk.
        point_slice: The points of the curves that the block completes.
        curves: The statistics at those points, in the order of `CURVE_NAMES`.
    """

    agent_index: int
    pull_count: int
    point_slice: slice
    curves: tuple[RunningStatistics, ...]


class StackAccumulator:
    """The totals of a stack of agents in each run of a chunk. Its arrays have the agents' runs side by side."""

    def __init__(self, experiment: Experiment, agent_indices: Sequence[int], run_count: int) -> None:
        self._experiment = experiment
        self._agent_indices = agent_indices
        self._run_count = run_count
        column_count = len(agent_indices) * run_count
        self._score_sums = np.zeros((len(SCORE_NAMES), column_count))
        self._partial_bin_sums = np.zeros((len(CURVE_NAMES), column_count))

    def play_block(self, agent: Agent, block: StepBlock, start_step: int, scratch: FloatArray) -> list[BlockStatistics]:
        """Play the block that follows `start_step`, and return each agent's statistics of the points that it completes.

        `scratch` has two rows, each with room for a block of the whole stack. Reusing it avoids page faults.
        """
        step_count = len(block.cues)
        shape = (step_count, len(self._agent_indices) * self._run_count)
        rewards = np.ndarray(shape, agent.runs.dtype, scratch[0])
        regrets = np.ndarray(shape, agent.runs.dtype, scratch[1])
        steps = PlayedSteps(arms=[0] * step_count, true_values=regrets, rewards=rewards)
        play_block(agent, repeat_runs(block, len(self._agent_indices)), out=steps)

        true_values = self._split_by_agent(regrets)
        np.subtract(block.best_values[:, np.newaxis], true_values, out=true_values)
        is_optimal = regrets == 0
        self._add_to_scores(start_step, rewards, is_optimal)

        if self._experiment.bin_width > 1:
            rewards, optimal_fractions, regrets = self._add_to_bins(start_step, rewards, is_optimal, regrets)
            optimal_statistics = RunningStatistics.from_samples(self._split_by_agent(optimal_fractions))
        else:
            optimal_statistics = RunningStatistics.from_booleans(self._split_by_agent(is_optimal))
        curves = (
            RunningStatistics.from_samples(self._split_by_agent(rewards)),
            optimal_statistics,
            self._accumulate_regrets(regrets),
        )

        first_point = start_step // self._experiment.bin_width
        point_slice = slice(first_point, first_point + len(rewards))
        pull_count = step_count * self._run_count
        statistics = []
        for column, agent_index in enumerate(self._agent_indices):
            agent_curves = tuple(curve.select_column(column) for curve in curves)
            statistics.append(BlockStatistics(agent_index, pull_count, point_slice, agent_curves))
        return statistics

    def _split_by_agent(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Reshape to rows × agents × runs."""
        return rows.reshape(len(rows), len(self._agent_indices), self._run_count)

    def _add_to_scores(self, start_step: int, rewards: FloatArray, is_optimal: BoolArray) -> None:
        experiment = self._experiment
        reward_sums, end_reward_sums, end_optimal_counts, _ = self._score_sums

        first_scored_row = max(experiment.warmup_step_count - start_step, 0)
        reward_sums += rewards[first_scored_row:].sum(axis=0)

        first_end_row = max(experiment.step_count - experiment.end_step_count - start_step, 0)
        if first_end_row < len(rewards):
            end_reward_sums += rewards[first_end_row:].sum(axis=0)
            end_optimal_counts += is_optimal[first_end_row:].sum(axis=0)

    def _accumulate_regrets(self, regrets: FloatArray) -> RunningStatistics:
        """Return the statistics of the cumulative regret since the start of the run. This overwrites `regrets`.

        Only the totals need double precision. Each row is summed from the start of the block, and holds the
        deviation from the mean total.
        """
        total_regrets = self._score_sums[SCORE_NAMES.index("total_regret")]
        totals_by_agent = total_regrets.reshape(-1, self._run_count)
        mean_totals = totals_by_agent.mean(axis=1)
        deviations = (totals_by_agent - mean_totals[:, np.newaxis]).astype(regrets.dtype).ravel()
        if len(regrets) > 0:  # A block may complete no bin.
            total_regrets += compute_running_sum(regrets, in_place=True)[-1]
        regrets += deviations
        statistics = RunningStatistics.from_samples(self._split_by_agent(regrets))
        return statistics._replace(mean=statistics.mean + mean_totals)

    def _add_to_bins(self, start_step: int, *curves: NDArray[Any]) -> FloatArray:
        """Add per-step values to their bins, and return the completed bins as `CURVE_NAMES` × bins × runs.

        The reward and the optimal fraction are means over a bin's steps, and the regret is a sum.
        """
        bin_width = self._experiment.bin_width
        last_step = self._experiment.step_count
        block_stop_step = start_step + len(curves[0])
        completed_bins = []
        step = start_step
        while step < block_stop_step:
            bin_start_step = step - step % bin_width
            bin_stop_step = min(bin_start_step + bin_width, last_step)
            stop_step = min(bin_stop_step, block_stop_step)
            rows = slice(step - start_step, stop_step - start_step)
            for sums, values in zip(self._partial_bin_sums, curves, strict=True):
                sums += np.add.reduce(values[rows], axis=0, dtype=_get_sum_dtype(values))
            if stop_step == bin_stop_step:
                reward_and_optimal_sums = self._partial_bin_sums[:2]
                reward_and_optimal_sums /= bin_stop_step - bin_start_step
                completed_bins.append(self._partial_bin_sums)
                self._partial_bin_sums = np.zeros_like(self._partial_bin_sums)
            step = stop_step
        bins = np.array(completed_bins).reshape(-1, *self._partial_bin_sums.shape)
        return bins.transpose(1, 0, 2)

    def compute_scores(self) -> dict[int, FloatArray]:
        """Return an array of `SCORE_NAMES` × runs for each agent index."""
        experiment = self._experiment
        scored_step_count = experiment.step_count - experiment.warmup_step_count
        divisors = np.array([scored_step_count, experiment.end_step_count, experiment.end_step_count, 1])
        scores = self._split_by_agent(self._score_sums / divisors[:, np.newaxis])
        return {agent_index: scores[:, column] for column, agent_index in enumerate(self._agent_indices)}


def _get_sum_dtype(values: NDArray[Any]) -> np.dtype:
    """Return the dtype in which a block's rows are summed fastest. A block has at most 128 rows."""
    return np.dtype(np.uint8) if values.dtype == bool else values.dtype
