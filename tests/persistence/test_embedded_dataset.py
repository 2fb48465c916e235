"""A saved run embeds the table that its arms came from."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.csv_tables import LONG_TABLE, write_csv
from tests.support.fuzzing import allow_shared_fixtures
from tests.support.saved_runs import recompute_digest
from tests.support.timelines import create_workspace
from tui_bandit.api import InputError, Problem, describe_data, read_data
from tui_bandit.engine.spec import parse_spec
from tui_bandit.persistence import run_format, run_store
from tui_bandit.persistence.autosave import Autosaver
from tui_bandit.simulation.session import Session
from tui_bandit.simulation.workspace import Workspace


def get_reward_histories(session):
    return [timeline.rewards for timeline in session.timelines]


def test_restored_run_continues_identically_without_the_csv_file(tmp_path):
    path = write_csv(tmp_path, LONG_TABLE)
    session = Session.create(Problem(data=read_data(path)), [parse_spec("ucb"), parse_spec("thompson")], 1)
    session.seek(600)
    serialized_workspace = run_format.serialize_workspace(Workspace([session]))
    path.unlink()

    restored_session = run_format.deserialize_workspace(serialized_workspace).active_session
    restored_session.seek(700)
    session.seek(700)

    assert get_reward_histories(restored_session) == get_reward_histories(session)
    assert restored_session.timeline.get_last_step().arm_name in ("blue", "grün")


def test_restored_totals_have_the_same_summary(tmp_path):
    dataset = read_data(write_csv(tmp_path, "variant,visitors,converted\nA,9000000,500\nB,1000,90\nTotal,0,0\n"))
    session = Session.create(Problem(data=dataset), [parse_spec("ucb")], 1)

    workspace = run_format.deserialize_workspace(run_format.serialize_workspace(Workspace([session])))

    assert describe_data(workspace.active_session.timeline.problem.data) == describe_data(dataset)


def save_race_beside_empty_run(tmp_path, record_count):
    """Save a race after each of `record_count` steps, with a single run that has none. Return the journal's path."""
    problem = Problem(data=read_data(write_csv(tmp_path, "A,B\n" + "0.5,2\n" * 5000)))
    race = Session.create(problem, [parse_spec("ucb"), parse_spec("egreedy")], 1)
    workspace = Workspace([Session.create(problem, [parse_spec("ucb")], 1), race])
    autosaver = Autosaver()
    for t in range(1, record_count + 1):
        race.seek(t)
        autosaver.save_changes(workspace)
        autosaver.collect_writes()
    return run_store.list_autosaves()[0]


def test_journal_stores_the_dataset_once_for_each_session(tmp_path):
    dataset_byte_count = 80_000

    path = save_race_beside_empty_run(tmp_path, record_count=5)

    assert path.stat().st_size < 3 * dataset_byte_count


def test_journal_restores_the_dataset_of_a_session_without_steps(tmp_path):
    path = save_race_beside_empty_run(tmp_path, record_count=2)

    empty_session, race = run_store.read_run(path).sessions

    assert empty_session.timeline.problem.data.means.tolist() == [0.5, 2]
    assert race.t == 2


@pytest.fixture
def saved_content(tmp_path):
    dataset = read_data(write_csv(tmp_path, LONG_TABLE))
    return run_format.serialize_workspace(create_workspace(5, data=dataset))


@allow_shared_fixtures
@given(data=st.data())
def test_edited_file_with_a_valid_checksum_is_playable_or_rejected(saved_content, data):
    content = bytearray(saved_content)
    offsets = st.integers(content.index(b"data.csv"), len(content) - 1)
    for offset, value in data.draw(st.lists(st.tuples(offsets, st.sampled_from(b"\x00\x7f\xff019-")), max_size=2)):
        content[offset] = value

    with suppress(InputError):
        timeline = run_format.deserialize_workspace(recompute_digest(bytes(content))).active_session.timeline
        timeline.seek(20)
        assert np.isfinite(timeline.rewards).all()
