"""Saving a run as it goes: the journal, and one file for one run."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import scale_example_count
from tests.support.saved_runs import list_autosaved_steps, write_autosave
from tests.support.timelines import COMMAND_ARM_COUNT, create_workspace, timeline_commands
from tui_bandit.engine.errors import InputError
from tui_bandit.engine.spec import parse_spec
from tui_bandit.persistence import autosave, journal, run_store
from tui_bandit.persistence.autosave import Autosaver
from tui_bandit.persistence.run_format import serialize_workspace
from tui_bandit.simulation.workspace import Workspace


def save_changes(autosaver, workspace):
    autosaver.save_changes(workspace)
    autosaver.collect_writes()


def finish_run(autosaver, workspace):
    autosaver.finish_run(workspace)
    autosaver.collect_writes()


def save_at_steps(*steps):
    """Return an autosaver and its workspace, which was saved at each of `steps`."""
    autosaver = Autosaver()
    workspace = create_workspace()
    for step in steps:
        workspace.active_session.seek(step)
        save_changes(autosaver, workspace)
    return autosaver, workspace


def resume_run():
    workspace = run_store.resume_latest_autosave()
    autosaver = Autosaver()
    if workspace.resumed_path:
        autosaver.adopt_file(workspace.resumed_path, workspace)
    return autosaver, workspace


def serialize_latest_autosave():
    return serialize_workspace(run_store.read_run(run_store.find_latest_autosave()))


@scale_example_count(0.5)
@given(commands=st.lists(timeline_commands, max_size=5))
def test_journal_reproduces_the_run(commands):
    autosaver = Autosaver()
    workspace = create_workspace(600, arms=COMMAND_ARM_COUNT)
    timeline = workspace.active_session.timeline
    save_changes(autosaver, workspace)

    for command in commands:
        command.apply_to(timeline)
        timeline.seek(max(timeline.t, 1))
        save_changes(autosaver, workspace)

    assert serialize_latest_autosave() == serialize_workspace(workspace)


def test_journal_reproduces_a_longer_checkpoint_interval():
    autosaver, workspace = save_at_steps(1200)
    workspace.active_session.change_spec(parse_spec("swucb:window=200"))
    workspace.active_session.seek(2100)

    save_changes(autosaver, workspace)

    assert serialize_latest_autosave() == serialize_workspace(workspace)


def test_journal_reproduces_a_race_that_is_opened_changed_and_closed():
    autosaver, workspace = save_at_steps(30)
    single = workspace.active_session
    race = single.create_race()
    race.seek(20)
    save_changes(autosaver, Workspace([single, race]))
    race.drop_agent()
    race.seek(25)
    final_workspace = Workspace([race, single])

    save_changes(autosaver, final_workspace)

    assert serialize_latest_autosave() == serialize_workspace(final_workspace)
    assert len(run_store.list_autosaves()) == 1


def test_save_appends_only_the_new_steps():
    autosaver, workspace = save_at_steps(5000)
    path = run_store.find_latest_autosave()
    initial_size = path.stat().st_size
    workspace.active_session.step_forward()

    save_changes(autosaver, workspace)

    assert 0 < path.stat().st_size - initial_size < 1000


def test_unchanged_run_is_not_written():
    autosaver, workspace = save_at_steps(5)

    assert not autosaver.save_changes(workspace)


@pytest.mark.parametrize("removed_byte_count", [1, 32, 300])
@pytest.mark.parametrize("is_zero_filled", [False, True])
def test_incomplete_last_record_is_ignored(removed_byte_count, is_zero_filled):
    save_at_steps(5, 10, 15)
    path = run_store.find_latest_autosave()
    padding = b"\0" * removed_byte_count * is_zero_filled

    path.write_bytes(path.read_bytes()[:-removed_byte_count] + padding)

    assert list_autosaved_steps() == [10]


def test_journal_without_a_complete_record_is_rejected(tmp_path):
    path = tmp_path / "a.bandit"
    path.write_bytes(journal.VERSION_LINE + b"\xff" * 9)

    with pytest.raises(InputError, match="first record is incomplete"):
        run_store.read_run(path)


def test_long_journal_is_compacted(monkeypatch):
    monkeypatch.setattr(autosave, "MAX_RECORD_COUNT", 3)

    save_at_steps(1, 2, 3, 4)

    assert run_store.find_latest_autosave().read_bytes().count(b"tui-bandit run 1") == 1


def test_finished_run_is_in_format_1():
    autosaver, workspace = save_at_steps(5, 10)

    finish_run(autosaver, workspace)

    assert run_store.find_latest_autosave().read_bytes() == serialize_workspace(workspace)


def test_deleted_file_is_written_again():
    autosaver, workspace = save_at_steps(5)
    run_store.find_latest_autosave().unlink()
    workspace.active_session.step_forward()

    save_changes(autosaver, workspace)
    save_changes(autosaver, workspace)

    assert list_autosaved_steps() == [6]


def test_truncation_during_a_write_leaves_the_previous_save(monkeypatch):
    autosaver, workspace = save_at_steps(5)
    session = workspace.active_session
    truncation_event = threading.Event()
    append_record = journal.append_record
    monkeypatch.setattr(journal, "append_record", lambda *args: truncation_event.wait(30) and append_record(*args))
    session.seek(20)
    autosaver.save_changes(workspace)

    session.seek(10)
    session.pull_arm(0)
    truncation_event.set()
    autosaver.collect_writes()

    assert list_autosaved_steps() == [5]


def test_restarted_run_gets_another_file():
    autosaver, workspace = save_at_steps(5)
    workspace.active_session.restart()
    workspace.active_session.seek(2)

    save_changes(autosaver, workspace)

    assert list_autosaved_steps() == [2, 5]


def test_resuming_without_a_change_writes_nothing():
    write_autosave(create_workspace(5))
    expected_paths = run_store.list_autosaves()

    finish_run(*resume_run())

    assert run_store.list_autosaves() == expected_paths


def test_two_apps_that_resume_one_file_keep_both_runs():
    write_autosave(create_workspace(5))
    apps_by_step = {7: resume_run(), 9: resume_run()}

    for step, (autosaver, workspace) in apps_by_step.items():
        workspace.active_session.seek(step)
        finish_run(autosaver, workspace)

    assert list_autosaved_steps() == [9, 7]


def test_resuming_the_file_of_a_running_app_leaves_it():
    save_at_steps(5)
    autosaver, workspace = resume_run()
    workspace.active_session.seek(9)

    finish_run(autosaver, workspace)

    assert list_autosaved_steps() == [9, 5]


def test_opened_file_is_not_modified(tmp_path):
    path = tmp_path / "a.bandit"
    content = serialize_workspace(create_workspace(5))
    path.write_bytes(content)
    workspace = run_store.read_run(path)
    workspace.active_session.seek(9)

    write_autosave(workspace)

    assert path.read_bytes() == content


def test_identical_runs_share_one_file():
    for step_count in (5, 9, 5):
        write_autosave(create_workspace(step_count))

    assert sorted(list_autosaved_steps()) == [5, 9]
