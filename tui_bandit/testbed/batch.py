"""Plays a group of agents on one chunk of runs. Each step block is generated once and shared by all of them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import DTypeLike

from ..engine.agents.base import Agent
from ..engine.array_types import FloatArray
from ..engine.bandit import Bandit
from ..engine.problem import Problem
from ..engine.run_batch import RunBatch
from ..engine.runs import Runs
from ..engine.single_run import SingleRun
from .accumulator import BlockStatistics, StackAccumulator
from .experiment import MAX_CHUNK_TABLE_SIZE, Experiment
from .precision import select_dtype
from .stacking import build_stacked_agent, group_variants

# A larger block amortizes the cost of its statistics better, and takes more memory.
_DEFAULT_BLOCK_SIZE = 1_024_000  # Elements in each array.
_INTERACTIVE_BLOCK_SIZE = 32_000
_BLOCK_STEP_MULTIPLE = 16
_MAX_BLOCK_STEP_COUNT = 128

_UFUNC_BUFFER_SIZE = 512  # NumPy broadcasts rows that are longer than its buffer without copying them.


class Batch:
    """The state of some of an experiment's agents on one chunk of its runs.

    The agents' tables exist only from the first step to the last, so a new or finished batch is small.

    Args:
        experiment: The experiment.
        run_indices: The runs of the chunk.
        agent_indices: The agents to play, as indices into `experiment.agents`.
        is_interactive: Whether to work in pieces of about a millisecond, rather than as fast as possible.
    """

    def __init__(
        self, experiment: Experiment, run_indices: range, agent_indices: Sequence[int], is_interactive: bool = False
    ) -> None:
        self.experiment = experiment
        self.run_indices = run_indices
        self._completed_step_count = 0
        run_count = len(run_indices)
        block_size = _INTERACTIVE_BLOCK_SIZE if is_interactive else _DEFAULT_BLOCK_SIZE
        self._block_step_count = _compute_block_step_count(experiment.problem, run_count, block_size)

        max_stack_size = max(MAX_CHUNK_TABLE_SIZE // (run_count * experiment.problem.arms), 1)
        if is_interactive or run_count == 1:
            max_stack_size = 1
        self._stacks = group_variants(experiment, agent_indices, max_stack_size)
        self._accumulators: list[StackAccumulator] = []
        self._agents: list[Agent] = []  # One for each stack.
        self._bandits: dict[np.dtype, Bandit] = {}  # The same problems and draws, in each dtype that an agent uses.

    def play_until(self, stop_step: int) -> Iterator[BlockStatistics]:
        """Play to the end of the block that contains `stop_step`, and yield each agent's statistics for each block."""
        step_count = self.experiment.step_count
        if not self._accumulators:
            self._create_state()
        largest_stack_size = max(map(len, self._stacks))
        scratch = np.empty((2, self._block_step_count * largest_stack_size * len(self.run_indices)))
        while self._completed_step_count < min(stop_step, step_count):
            for dtype in self._bandits:
                yield from self._play_next_block(dtype, scratch)
            self._completed_step_count += self._block_step_count
        if self._completed_step_count >= step_count:
            self._bandits.clear()
            self._agents.clear()

    def compute_scores(self) -> dict[int, FloatArray]:
        """Return an array of `SCORE_NAMES` × runs for each agent index, once every step has been played."""
        scores_by_agent: dict[int, FloatArray] = {}
        for accumulator in self._accumulators:
            scores_by_agent |= accumulator.compute_scores()
        return scores_by_agent

    def _create_state(self) -> None:
        problem = self.experiment.problem
        for stack in self._stacks:
            specs = [self.experiment.agents[index] for index in stack]
            runs = self._create_runs(select_dtype(specs[0], problem, self.experiment.step_count))
            if runs.dtype not in self._bandits:
                self._bandits[runs.dtype] = Bandit.create(problem, runs)
            self._agents.append(build_stacked_agent(specs, runs, problem))
            self._accumulators.append(StackAccumulator(self.experiment, stack, runs.run_count))

    def _create_runs(self, dtype: DTypeLike) -> Runs:
        arm_count = self.experiment.problem.arms
        if len(self.run_indices) == 1:
            return SingleRun(arm_count, self.run_indices.start, self.experiment.seed)
        return RunBatch(arm_count, len(self.run_indices), self.run_indices.start, self.experiment.seed, dtype)

    def _play_next_block(self, dtype: np.dtype, scratch: FloatArray) -> Iterator[BlockStatistics]:
        """Play one block with the agents of this dtype."""
        # As a separate function, this frees one block before the next is allocated, which reuses the cached memory.
        bandit = self._bandits[dtype]
        block = bandit.generate_block(min(self._block_step_count, self.experiment.step_count - bandit.t))
        for agent, accumulator in zip(self._agents, self._accumulators, strict=True):
            if agent.runs.dtype != dtype:
                continue
            with np.errstate():  # Restores the buffer size on exit.
                np.setbufsize(_UFUNC_BUFFER_SIZE)
                statistics = accumulator.play_block(agent, block, bandit.t, scratch)
            yield from statistics
        self._bandits[dtype] = block.next_bandit


def _compute_block_step_count(problem: Problem, run_count: int, block_element_count: int) -> int:
    elements_per_step = run_count
    if not problem.has_constant_values:
        elements_per_step *= problem.arms * problem.situations  # Each step has its own table of true values.
    step_count = block_element_count // elements_per_step
    step_count -= step_count % _BLOCK_STEP_MULTIPLE
    return min(max(step_count, _BLOCK_STEP_MULTIPLE), _MAX_BLOCK_STEP_COUNT)
