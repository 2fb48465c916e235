"""Plays a run for `trace` in blocks of steps, and computes the agent's tables for a whole block at once."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from numpy.typing import NDArray

from ..engine.agents.base import Agent
from ..engine.agents.state import serialize_state, stack_agents
from ..engine.errors import InputError
from ..engine.number_format import CachingFormatter
from ..engine.step_loop import play_block
from .snapshot import AgentRecorder, RunSnapshot, Step, StepSource
from .timeline import Timeline

Tables = dict[str, NDArray[Any]]

_STEPS_PER_SEEK = 2000
_MAX_BLOCK_STEP_COUNT = 512
_MAX_BLOCK_VALUE_COUNT = 200_000  # Limits a block's memory, because each step has its own copy of the agent.


def iter_step_blocks(timeline: Timeline, step_count: int) -> Iterator[list[Step]]:
    """Yield the first `step_count` steps of `timeline`. They are played lazily, so that output starts at once.

    Recorded steps and those of a custom agent are yielded singly, so that a failure loses no earlier step.
    """
    snapshot = timeline.checkpoints[0]
    if len(timeline) == 0 and not snapshot.agent.is_custom:
        return _play_blocks(snapshot, step_count)
    return ([step] for step in _replay_steps(timeline, step_count))


def _play_blocks(snapshot: RunSnapshot, step_count: int) -> Iterator[list[Step]]:
    """Play from `snapshot` to step `step_count`, without recording a history."""
    value_count = max(len(serialize_state(snapshot.agent)), len(snapshot.bandit.raw_values))
    block_step_count = min(_MAX_BLOCK_STEP_COUNT, _MAX_BLOCK_VALUE_COUNT // value_count + 1)
    formatter = CachingFormatter(snapshot.bandit.problem.formatter.decimals)
    while snapshot.t < step_count:
        block = snapshot.bandit.generate_block(min(block_step_count, step_count - snapshot.t))
        recorder = AgentRecorder(snapshot.agent)
        played = play_block(cast(Agent, recorder), block)
        arms = list(map(int, played.arms))  # Some are NumPy scalars, which msgspec doesn't encode.
        rewards = list(map(float, played.rewards))
        sources = [StepSource.AGENT] * len(arms)
        yield list(snapshot.create_steps(block, arms, rewards, sources, recorder.transitions, formatter))
        snapshot = snapshot.apply_block(block, recorder.agent.copy(), arms, rewards)


def _replay_steps(timeline: Timeline, step_count: int) -> Iterator[Step]:
    timeline.records_plot_samples = False
    for start in range(0, step_count, _STEPS_PER_SEEK):
        try:
            timeline.seek(min(start + _STEPS_PER_SEEK, step_count))
        except InputError:  # A custom agent failed. The steps before that are the evidence.
            yield from timeline.iter_steps(start, len(timeline))
            raise
        yield from timeline.iter_steps(start, timeline.t)


def collect_tables(steps: Sequence[Step]) -> Tables:
    """Return the tables that determined each step's choice, and the learned tables after it, as steps × arms."""
    if len(steps) == 1:
        return _split_by_run(steps[0].agent_before.get_selection_tables(), 1) | collect_learned_tables(steps)
    has_cues = steps[0].cue is not None
    # Without cues, the agent before a step is the one after the previous step.
    agents = [step.agent_before for step in (steps if has_cues else steps[:1])]
    agents += [step.agent_after for step in steps]
    batch_agent = stack_agents(agents)
    tables = {}
    for name, table in _split_by_run(batch_agent.get_selection_tables(), len(agents)).items():
        tables[name] = table[: len(steps)]
    for name, table in _split_by_run(batch_agent.get_learned_tables(), len(agents)).items():
        tables[name] = table[-len(steps) :]
    return tables


def collect_learned_tables(steps: Sequence[Step]) -> Tables:
    """Return the learned tables after each step, as steps × arms."""
    agents = [step.agent_after for step in steps]
    agent = agents[0] if len(agents) == 1 else stack_agents(agents)
    return _split_by_run(agent.get_learned_tables(), len(agents))


def _split_by_run(tables: Tables, run_count: int) -> Tables:
    return {name: table.reshape(-1, run_count).T for name, table in tables.items()}
