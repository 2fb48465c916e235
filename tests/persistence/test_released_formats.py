"""Files written by released versions must open unchanged.

Never regenerate these fixtures: a failure here means that users' files no longer open correctly. Each `.bandit` file
has a `.json` file beside it, with the values that the released code computed.
"""

import hashlib
import json

import numpy as np
import pytest
from pytest import approx

from tests.support.documentation import REPOSITORY_ROOT
from tui_bandit.engine.spec import parse_spec
from tui_bandit.persistence.run_format import serialize_workspace
from tui_bandit.persistence.run_store import read_run
from tui_bandit.plugins.loader import load_agent_class
from tui_bandit.simulation.workspace import ViewState

DATA_DIRECTORY = REPOSITORY_ROOT / "tests" / "data"
RUN_PATHS = sorted((DATA_DIRECTORY / "format-1").glob("*.bandit"))
MULTI_ALGORITHM_RUN_PATHS = [DATA_DIRECTORY / "format-1.bandit", DATA_DIRECTORY / "format-1-cues.bandit"]


def parametrize_paths(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def read_expected_values(path):
    return json.loads(path.with_suffix(".json").read_text("utf-8"))


def load_example_class(file_name, class_name, assignments):
    return load_agent_class(str(REPOSITORY_ROOT / "examples" / file_name), class_name, assignments)


def pair_timelines(workspace, expected):
    """Return each timeline of `workspace` with its expected values."""
    pairs = []
    for session, expected_session in zip(workspace.sessions, expected["sessions"], strict=True):
        pairs += zip(session.timelines, expected_session["timelines"], strict=True)
    return pairs


def hash_array(values, dtype):
    return hashlib.sha256(np.asarray(values, dtype).tobytes()).hexdigest()


def approximate_floats(stored_values):
    """Allow for rounding differences between platforms. Infinity is stored as the string "inf"."""
    return approx([float(value) for value in stored_values], rel=1e-9)


@pytest.fixture
def expected(path):
    return read_expected_values(path)


@pytest.fixture
def workspace(path, expected):
    custom_specs = [parse_spec(text, load_example_class) for text in expected["custom_agents"]]
    return read_run(path, custom_specs)


def test_every_expected_value_file_has_a_saved_run():
    expected_paths = sorted(path.with_suffix(".bandit") for path in (DATA_DIRECTORY / "format-1").glob("*.json"))

    assert RUN_PATHS
    assert expected_paths == RUN_PATHS


@parametrize_paths(RUN_PATHS)
def test_history_is_unchanged(workspace, expected):
    for timeline, expected_timeline in pair_timelines(workspace, expected):
        assert len(timeline) == expected_timeline["step_count"]
        assert timeline.seed == expected_timeline["seed"]
        assert timeline.checkpoint_interval == expected_timeline["checkpoint_interval"]
        assert hash_array(timeline.arms, "<u2") == expected_timeline["arms_sha256"]
        assert hash_array(timeline.rewards, "<f8") == expected_timeline["rewards_sha256"]
        assert hash_array(timeline.sources, "u1") == expected_timeline["sources_sha256"]


@parametrize_paths([path for path in RUN_PATHS if path.stem.startswith("data-")])
def test_dataset_arm_names_are_unchanged(workspace, expected):
    for timeline, expected_timeline in pair_timelines(workspace, expected):
        assert list(timeline.problem.data.arm_names) == expected_timeline["arm_names"]


@parametrize_paths(RUN_PATHS)
def test_view_state_is_unchanged(workspace, expected):
    expected_view = expected["look"]

    assert workspace.view_state == ViewState(
        speed=float(expected_view["speed"]),
        is_playing=expected_view["playing"],
        values_hidden=expected_view["hidden"],
        view_name=expected_view["view"],
        selected_arm=expected_view["arm"],
    )


@parametrize_paths(RUN_PATHS)
def test_session_state_is_unchanged(workspace, expected):
    for session, expected_session in zip(workspace.sessions, expected["sessions"], strict=True):
        assert session.t == expected_session["t"]
        assert session.step_phase == expected_session["third"]
        assert session.selected_index == expected_session["selected"]
        assert [str(spec) for spec in session.remembered_specs.values()] == expected_session["remembered_specs"]


@parametrize_paths(RUN_PATHS)
def test_estimates_and_next_step_scores_are_unchanged(workspace, expected):
    for timeline, expected_timeline in pair_timelines(workspace, expected):
        for expected_state in expected_timeline["states"]:
            snapshot = timeline.get_snapshot(expected_state["step"])

            assert str(snapshot.spec) == expected_state["spec"]
            assert snapshot.totals.reward == approx(expected_state["totals"]["reward"], rel=1e-9)
            assert snapshot.totals.optimal == expected_state["totals"]["optimal"]
            assert snapshot.totals.regret == approx(expected_state["totals"]["regret"], rel=1e-9)
            assert snapshot.agent.N.tolist() == expected_state["counts"]
            assert snapshot.agent.Q.tolist() == approximate_floats(expected_state["estimates"])
            assert snapshot.agent.merit().tolist() == approximate_floats(expected_state["scores"])
            assert snapshot.bandit.q_star.tolist() == approximate_floats(expected_state["true_values"])


# Thompson sampling has no expected arms: NumPy does not guarantee the output of its distributions across versions.
@parametrize_paths([path for path in RUN_PATHS if not path.stem.startswith("thompson-")])
def test_play_continues_with_the_same_arms(workspace, expected):
    for timeline, expected_timeline in pair_timelines(workspace, expected):
        saved_step_count = len(timeline)
        expected_arms = expected_timeline["next_arms"]

        timeline.seek(saved_step_count + len(expected_arms))

        assert timeline.arms[saved_step_count:].tolist() == expected_arms


@parametrize_paths(RUN_PATHS)
def test_serialization_reproduces_the_file(workspace, path):
    assert serialize_workspace(workspace) == path.read_bytes()


@parametrize_paths([path for path in RUN_PATHS if path.stem.startswith("custom-")])
def test_custom_agent_history_opens_without_its_class(path, expected):
    workspace = read_run(path)

    for timeline, expected_timeline in pair_timelines(workspace, expected):
        assert hash_array(timeline.arms, "<u2") == expected_timeline["arms_sha256"]


@parametrize_paths(MULTI_ALGORITHM_RUN_PATHS)
def test_multi_algorithm_run_is_unchanged_under_each_algorithm(path, expected):
    session = read_run(path).active_session

    for t, expected_state in expected.items():
        session.seek(int(t))

        snapshot = session.timeline.current_snapshot
        values = [*snapshot.totals, *snapshot.agent.Q, *snapshot.agent.merit(), *snapshot.bandit.q_star]
        assert str(snapshot.spec) == expected_state["agent"]
        assert values == approx(expected_state["numbers"], rel=1e-9, abs=1e-5)
