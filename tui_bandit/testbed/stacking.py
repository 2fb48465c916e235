"""Plays the variants of one algorithm as a single wide batch, in which a parameter is a vector over the runs.

NumPy's cost per call is then shared by the variants. Each variant's numbers are the same as if it played alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.agents.base import Agent
from ..engine.array_types import ArmTable, FloatArray, IndexPerRun
from ..engine.bandit import StepBlock
from ..engine.problem import Problem
from ..engine.run_batch import RunBatch
from ..engine.runs import Runs
from ..engine.spec import Spec
from .experiment import Experiment
from .precision import is_tunable_algorithm, select_dtype

# In the algorithms of `is_tunable_algorithm`, these are used only in arithmetic, so they may be vectors.
_VECTOR_PARAMETER_NAMES = ("epsilon", "alpha", "q1", "c", "temperature")


class _StackedRunBatch(RunBatch):
    """`runs` side by side `stack_size` times. The copies share one table of true values."""

    def __init__(self, runs: RunBatch, stack_size: int) -> None:
        super().__init__(runs.arm_count, stack_size * runs.run_count, dtype=runs.dtype)
        self._shared_runs = runs
        self._stack_size = stack_size

    def get_true_values(self, q_star: ArmTable, arm: IndexPerRun, A: IndexPerRun) -> FloatArray:
        arms_by_copy = np.asarray(arm).reshape(self._stack_size, -1)
        shared_index = self._shared_runs.get_table_index(arms_by_copy).ravel()
        return self.get_entries(q_star, shared_index)


def group_variants(experiment: Experiment, agent_indices: Sequence[int], max_stack_size: int) -> list[list[int]]:
    """Divide agents into stacks: agents of one algorithm and dtype that differ only in vector parameters."""
    indices_by_key: dict[object, list[int]] = {}
    for index in agent_indices:
        spec = experiment.agents[index]
        key: object = index
        if is_tunable_algorithm(spec.algorithm) and experiment.problem.cue_count == 1:
            shared_settings = spec.settings.items() - _get_vector_settings(spec).items()
            key = (
                spec.algorithm,
                frozenset(shared_settings),
                select_dtype(spec, experiment.problem, experiment.step_count),
            )
        indices_by_key.setdefault(key, []).append(index)

    stacks = []
    for indices in indices_by_key.values():
        for start in range(0, len(indices), max_stack_size):
            stacks.append(indices[start : start + max_stack_size])
    return stacks


def build_stacked_agent(specs: Sequence[Spec], runs: Runs, problem: Problem) -> Agent:
    """Return one agent that plays `runs` once for each of `specs`, which `group_variants` put in a stack."""
    first_spec = specs[0]
    if not isinstance(runs, RunBatch) or not is_tunable_algorithm(first_spec.algorithm) or problem.cue_count > 1:
        return first_spec.build_agent(runs, problem)

    settings: dict[str, Any] = first_spec.values_by_name
    for parameter in _get_vector_settings(first_spec):
        # A shared value has the tables' dtype too, so that it is rounded as it would be in a vector.
        values = np.array([spec.settings[parameter] for spec in specs], runs.dtype)
        is_shared = (values == values[0]).all()
        settings[parameter.name] = np.array(values[0]) if is_shared else np.repeat(values, runs.run_count)
    stacked_runs = _StackedRunBatch(runs, len(specs)) if len(specs) > 1 else runs
    return first_spec.algorithm(stacked_runs, problem, settings)


def repeat_runs(block: StepBlock, repeat_count: int) -> StepBlock:
    """Return `block` with its random numbers repeated, for a stacked agent to play once."""
    if repeat_count == 1:
        return block

    def repeat_row(row: NDArray[Any]) -> NDArray[Any]:
        return row[np.newaxis].repeat(repeat_count, axis=0).ravel()

    def repeat_rows(rows: Any) -> Any:
        """Repeat each row when it is needed, while it fits in the cache."""
        return map(repeat_row, rows)

    return replace(
        block,
        noise=repeat_rows(block.noise),
        exploration_samples=repeat_rows(block.exploration_samples),
        selection_samples=repeat_rows(block.selection_samples),
    )


def _get_vector_settings(spec: Spec) -> dict[Any, float]:
    vector_settings = {}
    for parameter, value in spec.settings.items():
        if parameter.name in _VECTOR_PARAMETER_NAMES and isinstance(value, float):
            vector_settings[parameter] = value
    return vector_settings
