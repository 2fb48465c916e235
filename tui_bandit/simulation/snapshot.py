"""The state of a run between two steps (`RunSnapshot`), and the details of one step (`Step`)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.agents.base import Agent
from ..engine.agents.state import split_by_cue
from ..engine.array_types import FloatArray, IndexPerRun
from ..engine.bandit import Bandit, StepBlock
from ..engine.explanations import Choice
from ..engine.number_format import NumberFormatter
from ..engine.spec import Spec


class StepSource(IntEnum):
    """Who decided a step. Saved runs store these values."""

    AGENT = 0
    MANUAL_ARM = 1  # A user or a lesson chose the arm.
    MANUAL_REWARD = 2  # A user or a lesson chose the arm and its reward.


# A trace uses these at every step, and a lookup on an enum class is slow.
_SOURCES_BY_VALUE = {source.value: source for source in StepSource}
_AGENT_SOURCE = StepSource.AGENT
_MANUAL_REWARD_SOURCE = StepSource.MANUAL_REWARD


class Totals(NamedTuple):
    """Sums over all steps so far. `optimal` counts the pulls of a best arm."""

    reward: float = 0.0
    optimal: float = 0.0
    regret: float = 0.0


@dataclass(eq=False, slots=True)  # A frozen one takes several times as long to create, and a trace creates many.
class Step:
    """One step, with the agent before and after its update."""

    t: int
    cue: int | None
    arm: int
    reward: float
    source: StepSource
    agent_before: Agent
    agent_after: Agent
    exploration_sample: float
    regret: float
    formatter: NumberFormatter
    _choice: Choice | None = field(default=None, init=False)

    @property
    def arm_name(self) -> str:
        """The arm's name in the dataset, or an empty string if the problem has no dataset."""
        dataset = self.agent_before.problem.data
        if dataset is None:
            return ""
        return dataset.arm_names[self.arm]

    @property
    def arm_label(self) -> str:
        return self.agent_before.problem.format_arm(self.arm)

    @property
    def is_manual(self) -> bool:
        return self.source is not _AGENT_SOURCE

    @property
    def choice(self) -> Choice:
        """The explanation of why this arm was pulled."""
        if self._choice is not None:
            return self._choice
        if self.source is _AGENT_SOURCE:
            self._choice = self.agent_before.explain_choice(self.arm, self.exploration_sample, self.formatter)
        else:
            self._choice = self.agent_before.explain_pull(self.arm)
        return self._choice

    @property
    def explored(self) -> bool | None:
        """The same as `choice.explored`, in less time."""
        if self.source is _AGENT_SOURCE:
            return self.agent_before.is_exploratory(self.arm, self.exploration_sample)
        return self.choice.explored

    @property
    def choice_label(self) -> str:
        return self._label_choice(self.choice)

    def explain_phases(self) -> dict[str, tuple[str, ...]]:
        """Return the lines that explain each phase of the step, for both the screen and `trace`."""
        choice = self.choice
        choice_line = f"arm {self.agent_before.problem.format_arm(self.arm)}: {self._label_choice(choice)}"
        if self.cue is not None:
            choice_line = f"cue {self.cue + 1}, {choice_line}"
        reward_line = f"R = {self.formatter(self.reward)}"
        if self.source is _MANUAL_REWARD_SOURCE:
            reward_line += " (given)"
        return {
            "choose": (choice_line, *choice.reasons),
            "reward": (reward_line,),
            "update": self.agent_before.explain_update(self.arm, self.reward, self.agent_after, self.formatter),
        }

    def _label_choice(self, choice: Choice) -> str:
        if self.source is not _AGENT_SOURCE:
            return "forced pull"  # Not "your pull": a lesson or the lecturer may have made it.
        if choice.is_sampled:
            return "sampled"
        if choice.explored:
            return "explore"
        return "exploit"


class AgentRecorder:
    """A proxy for the agent of a single run, which applies each change to a copy, and so keeps every earlier state.

    Attributes:
        agent: The latest copy.
        transitions: The agent before and after each update.
    """

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.runs = agent.runs
        self.transitions: list[tuple[Agent, Agent]] = []

    def switch_cue(self, cue: int) -> None:
        self.agent = self.agent.copy()
        self.agent.switch_cue(cue)

    def choose(self, exploration_sample: float, selection_sample: float) -> IndexPerRun:
        return self.agent.choose(exploration_sample, selection_sample)

    def update(self, arm: int, reward: float) -> None:
        agent_before = self.agent
        self.agent = agent_before.copy()
        self.agent.update(arm, reward)
        self.transitions.append((agent_before, self.agent))


@dataclass(frozen=True, eq=False)
class RunSnapshot:
    """The state of a run after step `t`. It is immutable: code that steps from it must copy `agent` first."""

    spec: Spec
    agent: Agent
    bandit: Bandit
    totals: Totals
    reward_sums: FloatArray  # Cues × arms.

    @classmethod
    def create(cls, spec: Spec, agent: Agent, bandit: Bandit, totals: Totals, reward_sums: FloatArray) -> "RunSnapshot":
        """Return a snapshot, after switching `agent` to the cue of the next step."""
        if agent.cue_store:
            agent.switch_cue(bandit.situation)
        return cls(spec, agent, bandit, totals, reward_sums)

    @property
    def t(self) -> int:
        return self.bandit.t

    @cached_property
    def exploration_sample(self) -> float:
        """The exploration sample of the next step."""
        return self.bandit.random_streams.agent.draw_uniform(self.t, 1).item()

    @property
    def cue(self) -> int:
        """The index of the agent's table that the next step uses."""
        if self.agent.cue_store is None:
            return 0
        return int(self.agent.cue_store.cue)

    def average_per_step(self, total: float) -> float:
        return total / max(self.t, 1)

    def with_spec(self, spec: Spec) -> "RunSnapshot":
        """Return this snapshot with an agent for `spec` that has taken over from the current agent."""
        if spec == self.spec:
            return self
        agent = spec.build_agent(self.agent.runs, self.bandit.problem)
        for cue, previous_agent in enumerate(split_by_cue(self.agent)):
            agent.switch_cue(cue)
            agent.take_over(previous_agent, self.reward_sums[cue])
        return RunSnapshot.create(spec, agent, self.bandit, self.totals, self.reward_sums)

    def apply_block(
        self, block: StepBlock, updated_agent: Agent, arms: Sequence[int], rewards: Sequence[float]
    ) -> "RunSnapshot":
        """Return the snapshot after `block`, given its pulls and an agent that has already learned from them."""
        pulled_arms = np.asarray(arms)
        reward_array = np.asarray(rewards, dtype=float)
        totals = _accumulate_totals(self.totals, reward_array, compute_regrets(block, pulled_arms))

        reward_sums = self.reward_sums.copy()
        flat_indices = pulled_arms
        if updated_agent.cue_store:
            arm_count = reward_sums.shape[1]
            flat_indices = pulled_arms + np.multiply(block.cues, arm_count)
        np.add.at(reward_sums.ravel(), flat_indices, reward_array)  # In step order, like the totals.
        return RunSnapshot.create(self.spec, updated_agent, block.next_bandit, totals, reward_sums)

    def replay_pulls(self, arms: Sequence[int], rewards: Sequence[float]) -> "RunSnapshot":
        """Return the snapshot after the agent learns from the given pulls."""
        agent = self.agent.copy()
        block = self.bandit.generate_block(len(arms))
        for cue, arm, reward in zip(block.cues, arms, rewards, strict=True):
            if cue is not None:
                agent.switch_cue(cue)
            agent.update(arm, reward)
        return self.apply_block(block, agent, arms, rewards)

    def iter_steps(
        self, arms: Sequence[int], rewards: Sequence[float], sources: Sequence[int], block: StepBlock
    ) -> Iterator[Step]:
        """Replay the given pulls like `replay_pulls`, and yield a `Step` for each. `block` is the bandit's for them."""
        transitions = self._replay_transitions(block, arms, rewards)
        return self.create_steps(block, arms, rewards, sources, transitions, self.bandit.problem.formatter)

    def _replay_transitions(
        self, block: StepBlock, arms: Sequence[int], rewards: Sequence[float]
    ) -> Iterator[tuple[Agent, Agent]]:
        recorder = AgentRecorder(self.agent)
        for cue, arm, reward in zip(block.cues, arms, rewards, strict=True):
            if cue is not None:
                recorder.switch_cue(cue)
            recorder.update(arm, reward)
            yield recorder.transitions.pop()

    def create_steps(
        self,
        block: StepBlock,
        arms: Sequence[int],
        rewards: Sequence[float],
        sources: Sequence[int],
        transitions: Iterable[tuple[Agent, Agent]],
        formatter: NumberFormatter,
    ) -> Iterator[Step]:
        """Yield a `Step` for each step of `block`. `transitions` has the agent before and after each update."""
        regrets = compute_regrets(block, np.asarray(arms)).tolist()
        rows = zip(block.cues, arms, rewards, sources, transitions, block.exploration_samples, regrets, strict=True)
        for t, (cue, arm, reward, source, (before, after), sample, regret) in enumerate(rows, start=self.t + 1):
            yield Step(t, cue, arm, reward, _SOURCES_BY_VALUE[source], before, after, sample, regret, formatter)


def compute_regrets(block: StepBlock, arms: NDArray[np.intp]) -> FloatArray:
    """Return max q* − q*(A) for each step of `block`."""
    pulled_values = block.q_star[np.arange(len(arms)), arms]
    regrets: FloatArray = block.best_values[:, 0] - pulled_values
    return regrets


def _accumulate_totals(totals: Totals, rewards: FloatArray, regrets: FloatArray) -> Totals:
    """Add the steps to `totals` strictly in order, so that rounding does not depend on the block boundaries."""
    terms = np.empty((len(totals), 1 + len(rewards)))  # One row per field of `Totals`.
    terms[:, 0] = totals
    terms[0, 1:] = rewards
    terms[1, 1:] = regrets == 0
    terms[2, 1:] = regrets
    running_sums = np.add.accumulate(terms, axis=1)
    return Totals(*running_sums[:, -1].tolist())
