"""Records runs of the class under test, with the random numbers that the live app gives the same seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from ..checker.student_log import StudentLog, create_log
from ..engine.agents.base import Agent
from ..engine.array_types import FloatArray
from ..engine.bandit import Bandit
from ..engine.problem import Problem
from ..engine.single_run import SingleRun
from ..engine.step_loop import play_block
from ..plugins.isolation.guard import Guard, ProgramError, ProgramTimeoutError
from ..plugins.running.loop_driver import Driver, create_driver
from .subject import MAX_RUN_STEP_COUNT, Subject

_CAPACITY_UNIT = 50  # Programs preallocate their history for a multiple of this many steps.


@dataclass(frozen=True)
class Trial:
    """A reproducible run of the class under test."""

    subject: Subject
    problem: Problem
    seed: int
    step_count: int

    def with_step_count(self, step_count: int) -> "Trial":
        return replace(self, step_count=step_count)


@dataclass
class Recording:
    """What the class did in a trial.

    Attributes:
        trial: The trial.
        table_kind: The kind of table in `tables`, or "" if none was read.
        arms: The arm index of each completed step.
        rewards: The reward of each completed step.
        tables: The class's own table after each completed step. A table that is unreadable holds NaN.
        error: The exception that ended the run early, if any.
    """

    trial: Trial
    table_kind: str
    arms: list[int] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    tables: list[FloatArray] = field(default_factory=list)
    error: ProgramError | None = None

    def has_same_behavior(self, other: "Recording") -> bool:
        return self.arms == other.arms and np.array_equal(self.tables, other.tables, equal_nan=True)


class Recorder:
    """Plays one trial. It has the members of `Agent` that `play_block` uses.

    Attributes:
        recording: The steps so far.
        driver: The instance of a plain class. `record_run` creates it, unless it is set beforehand.
        before_step: Called with the index of each step, before its choice.
    """

    def __init__(self, trial: Trial, shares_state: bool = False) -> None:
        tables = trial.subject.tables
        self.recording = Recording(trial, next((kind for kind in ("preferences", "estimates") if kind in tables), ""))
        self.runs = SingleRun(trial.problem.arms, seed=trial.seed)
        self.driver: Driver | None = None
        self.before_step: Callable[[int], object] = lambda step_index: None
        self._shares_state = shares_state
        self._agent: Any = None

    def record_run(self, **floating_point_handling: Any) -> Recording:
        """Play the trial. The keywords override `np.errstate(all="ignore")`.

        Raises:
            ProgramTimeoutError: If a call of the class does not return.
        """
        guard = get_guard(self.recording.trial.subject)
        guard.reports_output = False
        try:
            with np.errstate(all="ignore", **floating_point_handling):
                guard.call(self._play_trial)
        except ProgramTimeoutError:
            raise
        except ProgramError as error:
            self.recording.error = error
        finally:
            guard.reports_output = True
        return self.recording

    def choose(self, exploration_sample: float, selection_sample: float) -> int:
        self.before_step(len(self.recording.arms))
        if self.driver is None:
            return int(self._agent.choose(exploration_sample, selection_sample))
        return self.driver.choose_arm()

    def update(self, arm: int, reward: float) -> None:
        if self.driver is None:
            self._agent.update(arm, reward)
        else:
            self.driver.learn_reward(arm, float(reward))
        self.recording.arms.append(arm)
        self.recording.rewards.append(float(reward))
        if self.recording.table_kind:
            self.recording.tables.append(self.read_table())

    def read_table(self) -> FloatArray:
        table = None if self.driver is None else self.driver.read_table(self.recording.table_kind)
        return np.full(self.runs.arm_count, np.nan) if table is None else table

    def _play_trial(self) -> None:
        trial = self.recording.trial
        spec = trial.subject.spec
        description = trial.subject.description
        if description is None:
            self._agent = spec.build_agent(self.runs, trial.problem)
        elif self.driver is None:
            arguments = spec.algorithm.create_arguments(spec.values_by_name)  # type: ignore[attr-defined]
            seed = [trial.seed, 0, 0]  # The seed, the run and the cue, as in `PlainClassAdapter`.
            self.driver = create_driver(description, self.runs.arm_count, arguments, seed, self._shares_state)

        step_count = min(trial.step_count, trial.subject.horizon or MAX_RUN_STEP_COUNT)
        block = Bandit.create(trial.problem, self.runs).generate_block(step_count)
        try:
            play_block(cast(Agent, self), block)
        except IndexError:
            completed_step_count = len(self.recording.arms)
            is_at_capacity = completed_step_count > 1 and (completed_step_count + 1) % _CAPACITY_UNIT <= 1
            if not is_at_capacity:
                raise


def record_trial(trial: Trial) -> Recording:
    return Recorder(trial).record_run()


def get_guard(subject: Subject) -> Guard:
    guard: Guard = subject.spec.algorithm.guard  # type: ignore[attr-defined]
    return guard


def create_recorded_log(recordings: Sequence[Recording], tables: Sequence[FloatArray] | None = None) -> StudentLog:
    """Return a log with a run for each recording. `tables` has its own values to check, as steps × arms."""
    arms = np.concatenate([recording.arms for recording in recordings])
    rewards = np.concatenate([recording.rewards for recording in recordings])
    run_start_rows = np.cumsum([0, *(len(recording.arms) for recording in recordings[:-1])]).tolist()
    log = create_log(arms, rewards, run_start_rows=run_start_rows)
    if tables is None:
        return log.mark_as_recorded()
    kind = recordings[0].table_kind
    return log.mark_as_recorded(kind, recordings[0].trial.subject.tables[kind], np.concatenate(tables))
