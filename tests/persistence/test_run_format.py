"""Serialization round trips, file size, and the validation of edited files."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import scale_example_count
from tests.support.saved_runs import recompute_digest
from tests.support.timelines import (
    COMMAND_ARM_COUNT,
    capture_state,
    create_workspace,
    problem_variants,
    timeline_commands,
)
from tui_bandit.engine.dataset import Dataset
from tui_bandit.engine.errors import InputError
from tui_bandit.persistence.run_format import deserialize_workspace, serialize_workspace

RACE_CONTENT = serialize_workspace(create_workspace(520, ["gradient", "etc"], arms=3))
HEADER_START = RACE_CONTENT.index(b"\n") + 1
HEADER_END = RACE_CONTENT.index(b"\n", HEADER_START)

byte_offsets = st.integers(HEADER_START, HEADER_END) | st.integers(HEADER_START, len(RACE_CONTENT) - 1)
replacements = st.binary(max_size=2) | st.sampled_from([b"0", b"9", b"-"])


@scale_example_count(0.25)
@given(st.lists(timeline_commands, max_size=10), problem_variants)
def test_round_trip_preserves_recorded_and_future_steps(commands, problem_options):
    original = create_workspace(arms=COMMAND_ARM_COUNT, **problem_options)
    for command in commands:
        command.apply_to(original.active_session.timeline)
    content = serialize_workspace(original)

    loaded = deserialize_workspace(content)

    assert serialize_workspace(loaded) == content
    for t in (original.active_session.t, 0, 499, 500, 501, 1300):
        original.active_session.seek(t)
        loaded.active_session.seek(t)
        assert capture_state(loaded.active_session.timeline) == capture_state(original.active_session.timeline)


@pytest.mark.parametrize(("agent", "arm_count"), [("egreedy", 10), ("gradient", 50), ("gradient", 1000)])
def test_file_takes_at_most_16_bytes_per_step(agent, arm_count):
    step_count = 30_000
    workspace = create_workspace(step_count, [agent], arms=arm_count)

    content = serialize_workspace(workspace)

    assert len(content) <= 16 * step_count


def test_loaded_history_does_not_depend_on_the_random_generator(monkeypatch):
    original = create_workspace(1234, ["ucb"])
    content = serialize_workspace(original)
    original.active_session.seek(777)
    monkeypatch.setattr("tui_bandit.engine.random_streams.PCG64DXSM", np.random.PCG64)

    loaded = deserialize_workspace(content)
    loaded.active_session.seek(777)

    assert capture_state(loaded.active_session.timeline) == capture_state(original.active_session.timeline)


def test_header_writes_exponents_as_format_1_does():
    content = serialize_workspace(create_workspace(means=[0.00001, 1]))

    assert b'"true_values":[1e-05,1.0]' in content


def test_round_trip_preserves_a_data_file_name_that_is_not_utf8():
    source_name = "caf\udce9.csv"
    dataset = Dataset(source_name, ("a", "b"), np.array([1, 1]), np.array([0.5, 2.0]))

    loaded = deserialize_workspace(serialize_workspace(create_workspace(data=dataset)))

    assert loaded.active_session.timeline.problem.data.source_name == source_name


@pytest.mark.parametrize(
    ("original", "replacement", "expected_message"),
    [
        (b'"third":0', b'"third":3', "$.sessions[0].third"),
        (b'"seed":5', b'"seed":[5]', "$.sessions[0].timelines[0].seed"),
        (b'"interval":500', b'"interval":0', "$.sessions[0].timelines[0].interval"),
        (b'"look"', b'"other"', "missing required field `look`"),
        (b'"t":520', b'"t":521', "the current step must be at most 520, not 521"),
        (b'"selected":0', b'"selected":2', "index must be at most 1, not 2"),
        (b'"steps":520', b'"steps":9999', "an array of 9,999 values"),
        (b'"start":0', b'"start":1', "inconsistent"),
    ],
)
def test_invalid_header_value_is_reported(original, replacement, expected_message):
    content = recompute_digest(RACE_CONTENT.replace(original, replacement))

    with pytest.raises(InputError, match=re.escape(expected_message)):
        deserialize_workspace(content)


@given(st.lists(st.tuples(byte_offsets, replacements), max_size=3))
def test_edited_file_with_a_valid_checksum_is_usable_or_rejected(edits):
    content = bytearray(RACE_CONTENT)
    for offset, replacement in edits:
        content[offset : offset + 1] = replacement

    try:
        workspace = deserialize_workspace(recompute_digest(bytes(content)))
    except InputError:
        return

    assert workspace.active_session.timeline.get_last_step().explain_phases()
