"""Undo of commands that discard steps, an agent or a run."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import scale_example_count
from tests.support.timelines import COMMAND_ARM_COUNT, capture_state, create_workspace, timeline_commands
from tui_bandit.engine.spec import parse_spec
from tui_bandit.persistence.run_format import serialize_workspace
from tui_bandit.simulation.limits import DEFAULT_LIMITS, Limits
from tui_bandit.simulation.undo import MAX_UNDO_LEVELS, RestorePoint, UndoHistory


class UndoableWorkspace:
    def __init__(self, workspace, limits=DEFAULT_LIMITS):
        self.workspace = workspace
        self.history = UndoHistory(limits)

    @property
    def session(self):
        return self.workspace.active_session

    def run_command(self, command, *arguments):
        before = RestorePoint.capture(self.workspace)
        command(*arguments)
        return self.history.record_change(before, self.workspace)

    def undo(self):
        _, self.workspace = self.history.undo(RestorePoint.capture(self.workspace))

    def capture_history(self):
        """Return the saved run and the displayed state, at the last recorded step."""
        self.session.seek(self.session.recorded_step_count)
        return serialize_workspace(self.workspace), capture_state(self.session.timeline)

    def pull_at_step(self, t):
        self.session.seek(t)
        return self.run_command(self.session.pull_arm, 0)


@scale_example_count(0.5)
@given(commands=st.lists(timeline_commands, max_size=4))
def test_undo_restores_every_truncated_history_in_reverse_order(commands):
    run = UndoableWorkspace(create_workspace(600, arms=COMMAND_ARM_COUNT))
    expected_contents = []
    for command in commands:
        run.session.seek(run.session.t * 2 // 3)
        content = serialize_workspace(run.workspace)
        if run.run_command(command.apply_to, run.session.timeline):
            expected_contents.insert(0, content)

    contents = []
    for _ in expected_contents:
        run.undo()
        contents.append(serialize_workspace(run.workspace))

    assert contents == expected_contents


def test_undo_keeps_the_steps_taken_since():
    run = UndoableWorkspace(create_workspace(700))
    run.pull_at_step(300)
    run.session.seek(1100)
    expected_history = run.capture_history()

    run.undo()
    run.pull_at_step(100)
    run.undo()
    run.undo()

    assert run.capture_history() == expected_history


def test_undo_restores_the_checkpoint_interval():
    run = UndoableWorkspace(create_workspace(1700))
    expected_history = run.capture_history()
    run.session.seek(1200)
    run.run_command(run.session.change_spec, parse_spec("swucb:window=2000"))
    run.session.seek(1600)

    run.undo()

    assert run.capture_history() == expected_history


def test_undo_restores_a_dropped_agent():
    run = UndoableWorkspace(create_workspace(30, agents=("egreedy", "ucb", "gradient")))
    expected_history = run.capture_history()
    run.run_command(run.session.drop_agent)

    run.undo()

    assert run.capture_history() == expected_history


@pytest.mark.parametrize(("seed", "expected_level_count"), [(None, 0), (99, 1)])
def test_restart_without_steps_is_a_level_only_if_it_replaces_the_setup(seed, expected_level_count):
    run = UndoableWorkspace(create_workspace())

    run.run_command(run.session.restart, None, seed)

    assert len(run.history) == expected_level_count


def test_levels_without_steps_are_evicted_first():
    run = UndoableWorkspace(create_workspace(30))
    for seed in range(100, 110 + MAX_UNDO_LEVELS):
        run.run_command(run.session.restart, None, seed)

    for _ in range(MAX_UNDO_LEVELS):
        run.undo()

    assert run.session.t == 30


def test_oldest_levels_are_evicted_at_the_memory_limit():
    run = UndoableWorkspace(create_workspace(), Limits(max_step_count=1000))

    for _ in range(5):
        run.session.seek(400)
        run.pull_at_step(0)

    assert len(run.history) == 2


def test_truncation_retains_only_the_discarded_steps():
    run = UndoableWorkspace(create_workspace(5000))

    run.pull_at_step(4990)

    assert run.history.estimate_byte_count(run.workspace) < 1000
