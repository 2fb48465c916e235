"""The command line's handling of saved runs: `--open`, `--resume` and `list`."""

import pytest

from tests.support.cli import assert_usage_error, invoke_cli
from tests.support.saved_runs import recompute_digest, write_autosave
from tests.support.timelines import create_workspace
from tui_bandit.persistence import run_store
from tui_bandit.persistence.run_format import serialize_workspace

VALID_CONTENT = serialize_workspace(create_workspace(600))


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        pytest.param(VALID_CONTENT[:-100], "truncated", id="truncated arrays"),
        pytest.param(VALID_CONTENT[:18], "truncated", id="truncated header"),
        pytest.param(VALID_CONTENT.replace(b"epsilon=0.1", b"epsilon=0.2"), "modified", id="edited"),
        pytest.param(VALID_CONTENT.replace(b"run 1", b"run 2"), "newer", id="later version"),
        pytest.param(b"", "not a run", id="empty"),
        pytest.param(b"arm,reward\n1,2", "not a run", id="CSV"),
        pytest.param(recompute_digest(VALID_CONTENT.replace(b"egreedy:", b"unknown:")), "damaged", id="unknown agent"),
        pytest.param(
            recompute_digest(VALID_CONTENT.replace(b'"steps":600', b'"steps":999999999999')),
            "damaged",
            id="excessive step count",
        ),
    ],
)
def test_open_reports_the_path_and_the_cause_of_an_invalid_file(content, expected_message, tmp_path):
    path = tmp_path / "a.bandit"
    path.write_bytes(content)

    result = invoke_cli("--open", path)

    assert result.exit_code == 2
    assert str(path) in result.stderr
    assert expected_message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("--resume", "no run to resume"),
        ("--resume --open a", "not both"),
        ("--resume --arms 3", "its own problem"),
        ("--open none", "No such file"),
    ],
)
def test_invalid_open_or_resume_is_a_usage_error(arguments, expected_message):
    result = invoke_cli(arguments)

    assert_usage_error(result, expected_message)


def test_list_prints_the_latest_autosave():
    write_autosave(create_workspace(1))

    result = invoke_cli("list")

    assert str(run_store.find_latest_autosave()) in result.stdout
