"""One run's history and current step. Any recorded step is reached by replaying from the checkpoint before it."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..engine.array_types import FloatArray
from ..engine.bandit import Bandit
from ..engine.errors import InputError
from ..engine.problem import Problem
from ..engine.single_run import SingleRun
from ..engine.spec import Spec
from ..engine.step_loop import play_block
from .block_buffer import BlockBuffer
from .branches import Branch
from .history import History
from .limits import DEFAULT_LIMITS
from .plot_samples import PlotSampleCache, get_next_sample_step
from .snapshot import RunSnapshot, Step, StepSource, Totals

_MAX_BLOCK_STEP_COUNT = 500
_MAX_BLOCK_VALUE_COUNT = 200_000  # Limits a block's memory when the true values differ from step to step.
_REWIND_STRIDE_STEPS = 100


class Timeline(History):
    """One agent's run: a history, and a current step that can be before its end.

    Attributes:
        current_snapshot: The snapshot at step `t`.
        records_plot_samples: Whether to sample new steps for plots. Otherwise a plot replays them when it is drawn.
    """

    def __init__(self, problem: Problem, spec: Spec, seed: int, true_values: FloatArray | None = None) -> None:
        """Start a run at step 0. If `true_values` is given, it replaces the initial values drawn from `seed`."""
        super().__init__()
        self.problem = problem
        self.seed = seed
        self.limits = DEFAULT_LIMITS
        self.records_plot_samples = True
        self.plot_samples = PlotSampleCache(self.get_snapshot)
        self._max_block_step_count = _get_max_block_step_count(problem)
        self._block_buffer = BlockBuffer()
        bandit = Bandit.create(problem, SingleRun(problem.arms, seed=seed))
        if true_values is not None:
            bandit = replace(bandit, raw_values=true_values)
        self._reset_snapshots(spec, bandit)

    def _reset_snapshots(self, spec: Spec, bandit: Bandit) -> None:
        agent = spec.build_agent(bandit.runs, self.problem)
        reward_sums = np.zeros((self.problem.cue_count, self.problem.arms))
        initial_snapshot = RunSnapshot.create(spec, agent, bandit, Totals(), reward_sums)
        self._reset_checkpoints(initial_snapshot)
        self.current_snapshot = initial_snapshot
        self._previous_snapshot = initial_snapshot  # At step t − 1.
        self._rewind_snapshot = initial_snapshot  # Keeps repeated steps back cheap when checkpoints are far apart.

    @property
    def t(self) -> int:
        return self.current_snapshot.t

    @property
    def max_step(self) -> int:
        """The last reachable step."""
        step_limit = self.limits.max_step_count
        replay_length = self.problem.replay_length
        if replay_length is not None:
            step_limit = min(step_limit, replay_length)
        return max(step_limit, len(self))

    def check_step_limit(self, t: int) -> None:
        """Raise `InputError` if no step can follow step `t`."""
        if t == self.problem.replay_length:
            raise InputError(f"The data's {t:,} rows have run out. r restarts.")
        if t >= self.max_step:
            raise InputError(f"A run holds at most {self.max_step:,} steps. r restarts.")

    def seek(self, t: int) -> None:
        """Go to step `t`, clamped to 0 and `max_step`. Steps beyond the history are played and recorded."""
        t = min(max(t, 0), self.max_step)
        if t == self.t:
            return
        previous_step = max(t - 1, 0)
        if t < self.t:
            self._set_rewind_snapshot(previous_step)
        previous_snapshot = self.get_snapshot(previous_step)
        self.current_snapshot = self._advance_snapshot(previous_snapshot, t)
        self._previous_snapshot = previous_snapshot

    def get_snapshot(self, t: int, nearby_snapshot: RunSnapshot | None = None) -> RunSnapshot:
        """Return the snapshot at step `t`. Steps beyond the history are played and recorded.

        Args:
            t: The step.
            nearby_snapshot: An earlier snapshot to replay from, if it is closer to `t` than any stored one.
        """
        checkpoint_index = min(t // self.checkpoint_interval, len(self.checkpoints) - 1)
        closest_snapshot = self.checkpoints[checkpoint_index]
        for candidate in (self._rewind_snapshot, self.current_snapshot, nearby_snapshot):
            if candidate is not None and closest_snapshot.t < candidate.t <= t:
                closest_snapshot = candidate
        return self._advance_snapshot(closest_snapshot, t)

    def get_snapshot_before_change(self, t: int) -> RunSnapshot:
        """Return the snapshot after recorded step `t`, before any spec change at that step."""
        return self.get_snapshot(t - 1).replay_pulls(self.arms[t - 1 : t], self.rewards[t - 1 : t])

    def get_last_step(self) -> Step | None:
        """Return step `t`, or None at the start of the run."""
        if self.t == 0:
            return None
        return next(self._iter_recorded_steps(self._previous_snapshot, self.t))

    def preview_next_step(self) -> Step:
        """Return step `t + 1` without recording it."""
        snapshot = self.current_snapshot
        if self.t < len(self):
            return next(self._iter_recorded_steps(snapshot, self.t + 1))
        block = self._block_buffer.get_block(snapshot.bandit, 1)
        played = play_block(snapshot.agent.copy(), block)
        return next(snapshot.iter_steps(played.arms, [float(played.rewards[0])], [StepSource.AGENT], block))

    def iter_steps(self, start_step: int, end_step: int) -> Iterator[Step]:
        """Yield the recorded steps from `start_step + 1` to `end_step` inclusive."""
        if start_step < self.t:
            self._set_rewind_snapshot(start_step)
        snapshot = self.get_snapshot(start_step)
        while snapshot.t < end_step:
            block_end = self._find_block_end(snapshot.t, end_step)
            yield from self._iter_recorded_steps(snapshot, block_end)
            snapshot = self.get_snapshot(block_end, snapshot)

    def iter_change_labels(self) -> Iterator[tuple[int, str]]:
        """Yield the step and a description of each spec change up to the current step."""
        previous_spec = self.checkpoints[0].spec
        for t, spec in self.spec_changes.items():
            if t <= self.t:
                yield t, spec.describe_change_from(previous_spec)
            previous_spec = spec

    def pull_arm(self, arm: int, reward: float | None = None) -> int:
        """Take a manual step, which replaces all later recorded steps.

        Args:
            arm: The arm index.
            reward: The reward, or None to draw it from the bandit.

        Returns:
            The number of recorded steps that were discarded.

        Raises:
            InputError: If the run is at its limit, `reward` is invalid, or a custom agent fails. Nothing changes.
        """
        self.check_step_limit(self.t)
        if reward is None:
            source = StepSource.MANUAL_ARM
            block = self.current_snapshot.bandit.generate_block(1)
            reward = float(block.compute_reward(arm, block.q_star[0, arm], block.noise[0]))
        else:
            source = StepSource.MANUAL_REWARD
            reward = self.problem.parse_reward(reward)
        # Replay before truncating, because a custom agent may raise.
        next_snapshot = self.current_snapshot.replay_pulls([arm], [reward])
        discarded_step_count = self._truncate_history(self.t)
        self._previous_snapshot = self.current_snapshot
        self.current_snapshot = next_snapshot
        self._record_steps(next_snapshot, [arm], [reward], source)
        return discarded_step_count

    def change_spec(self, spec: Spec) -> int:
        """Play with `spec` from the next step, and return the number of later steps that were discarded.

        Raises:
            InputError: If the algorithm does not support the problem. Nothing changes.
        """
        if spec == self.current_snapshot.spec:
            return 0
        self.current_snapshot.with_spec(spec)  # Validates before anything is discarded.
        discarded_step_count = self._truncate_history(self.t)
        self.plot_samples.discard_from(self.t)
        if self.t == 0:
            self._reset_snapshots(spec, self.current_snapshot.bandit)
            return discarded_step_count
        # A change replaces an earlier one at the same step, so that cycling through algorithms loses no state.
        self.spec_changes.pop(self.t, None)
        unchanged_snapshot = self._advance_snapshot(self._previous_snapshot, self.t)
        if spec != unchanged_snapshot.spec:
            self.spec_changes[self.t] = spec
        self.current_snapshot = unchanged_snapshot.with_spec(spec)
        return discarded_step_count

    def replace_history(
        self, start_step: int, arms: bytes, rewards: bytes, sources: bytes, spec_changes: dict[int, Spec]
    ) -> None:
        """Replace the steps after `start_step` with stored arrays in native byte order, and rewind to step 0."""
        self._truncate_history(start_step)
        self.plot_samples.discard_from(start_step)
        self.arms.frombytes(arms)
        self.rewards.frombytes(rewards)
        self.sources.frombytes(sources)
        self.spec_changes = spec_changes
        self.current_snapshot = self.checkpoints[0]
        self._previous_snapshot = self.checkpoints[0]

    def switch_branch(self, branch: Branch) -> None:
        """Make an earlier value of `self.branch` the history again. If that changes it, rewind to step 0."""
        for next_branch in reversed(list(branch.iter_inactive_chain())):
            shared_step_count = self._restore_branch(next_branch)
            self.plot_samples.discard_from(shared_step_count)
            self.current_snapshot = self.checkpoints[0]
            self._previous_snapshot = self.checkpoints[0]
            self._rewind_snapshot = self.checkpoints[0]

    def _set_rewind_snapshot(self, t: int) -> None:
        """Keep a snapshot from shortly before step `t`, so that later replays to nearby steps are short."""
        self._rewind_snapshot = self.get_snapshot(t - t % _REWIND_STRIDE_STEPS)

    def _advance_snapshot(self, snapshot: RunSnapshot, end_step: int) -> RunSnapshot:
        """Return the snapshot at `end_step`, by replaying recorded steps and then playing new ones."""
        while True:
            t = snapshot.t
            if t in self.spec_changes:
                snapshot = snapshot.with_spec(self.spec_changes[t])
            if t == end_step:
                return snapshot
            block_end = self._find_block_end(t, end_step)
            if t < len(self):
                snapshot = snapshot.replay_pulls(self.arms[t:block_end], self.rewards[t:block_end])
            else:
                snapshot = self._play_new_steps(snapshot, block_end - t)

    def _play_new_steps(self, snapshot: RunSnapshot, step_count: int) -> RunSnapshot:
        agent = snapshot.agent.copy()
        block = self._block_buffer.get_block(snapshot.bandit, step_count)
        try:
            played = play_block(agent, block)
        except InputError:
            if step_count == 1:
                raise
            for _ in range(step_count):  # Records the steps before the one at which a custom agent fails.
                snapshot = self._play_new_steps(snapshot, 1)
            return snapshot
        next_snapshot = snapshot.apply_block(block, agent, played.arms, played.rewards)
        self._record_steps(next_snapshot, played.arms, played.rewards, StepSource.AGENT)
        return next_snapshot

    def _find_block_end(self, t: int, end_step: int) -> int:
        """Return where the block after step `t` ends. It spans no checkpoint, spec change or new plot sample."""
        next_checkpoint_step = (t // self.checkpoint_interval + 1) * self.checkpoint_interval
        block_end = min(end_step, t + self._max_block_step_count, next_checkpoint_step)
        if t >= len(self):
            return min(block_end, get_next_sample_step(t)) if self.records_plot_samples else block_end
        change_steps = list(self.spec_changes)
        next_change_index = bisect_right(change_steps, t)
        if next_change_index < len(change_steps):
            block_end = min(block_end, change_steps[next_change_index])
        return min(block_end, len(self))

    def _iter_recorded_steps(self, snapshot: RunSnapshot, end_step: int) -> Iterator[Step]:
        step_range = slice(snapshot.t, end_step)
        arms = self.arms[step_range]
        block = self._block_buffer.get_block(snapshot.bandit, len(arms))
        return snapshot.iter_steps(arms, self.rewards[step_range], self.sources[step_range], block)

    def _record_steps(self, snapshot: RunSnapshot, arms: list[int], rewards: list[float], source: StepSource) -> None:
        """Append the steps that led to `snapshot`."""
        self._append_steps(snapshot, arms, rewards, source)
        if self.records_plot_samples:
            self.plot_samples.record_snapshot(snapshot)

    def _truncate_history(self, t: int) -> int:
        """Discard everything after step `t`, and return the number of discarded steps."""
        discarded_step_count = len(self) - t
        if discarded_step_count:
            self._discard_steps_after(t)
            self.plot_samples.discard_from(t + 1)
        self._rewind_snapshot = self.checkpoints[0]
        return discarded_step_count


def _get_max_block_step_count(problem: Problem) -> int:
    if problem.has_constant_values:
        return _MAX_BLOCK_STEP_COUNT
    true_value_count = problem.arms * problem.situations
    return min(_MAX_BLOCK_STEP_COUNT, _MAX_BLOCK_VALUE_COUNT // true_value_count)
