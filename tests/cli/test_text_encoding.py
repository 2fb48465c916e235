"""The position of --ascii, and names that are not ASCII or not UTF-8."""

import os
import sys

import pytest

from tests.support.cli import invoke_cli, invoke_cli_json
from tests.support.custom_agents import FIRST_ARM_SOURCE
from tui_bandit.api import read_data

requires_byte_file_names = pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")


@pytest.mark.parametrize("command", ["trace --steps 2 --seed 1", "run --runs 2 --steps 5 --seed 1", "list"])
def test_ascii_option_applies_before_a_subcommand(command):
    result = invoke_cli("--ascii", command)

    assert result.exit_code == 0
    assert result.stdout.isascii()


@requires_byte_file_names
def test_json_replaces_invalid_bytes_in_the_data_file_name(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.csv")
    path.write_text("a,b\n1,0\n0,1\n")

    document = invoke_cli_json("run --runs 2 --steps 2 --data", path)

    assert "caf\ufffd.csv" in document["problem"]["data"]


@requires_byte_file_names
def test_json_replaces_invalid_bytes_in_the_agent_file_name(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.py")
    path.write_text(FIRST_ARM_SOURCE)

    document = invoke_cli_json("run --runs 2 --steps 2 --agent", [f"{path}:Mine"])

    assert document["best"] == "caf\ufffd.py:Mine"


@requires_byte_file_names
@pytest.mark.parametrize("command", ["run --data", "--open", "--lesson", "check --agent ucb"])
def test_error_message_replaces_invalid_bytes_in_a_file_name(tmp_path, command):
    result = invoke_cli(command, tmp_path / os.fsdecode(b"caf\xe9.toml"))

    assert "caf?.toml" in result.stderr


@requires_byte_file_names
@pytest.mark.filterwarnings("error")
def test_plot_accepts_a_data_file_name_with_cjk_and_invalid_bytes(tmp_path):
    path = tmp_path / os.fsdecode("実験".encode() + b"\xe9.csv")
    path.write_text("a,b\n1,0\n0,1\n")

    result = invoke_cli("run --runs 2 --steps 2 --data", path, "--plot", tmp_path / "plot.svg")

    assert result.exit_code == 0


def test_column_named_by_an_emoji_is_an_arm(tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text("👩\u200d🔬,🐱,dog\n1,0,1\n0,1,1\n", encoding="utf-8")

    assert read_data(path).arm_names == ("👩\u200d🔬", "🐱", "dog")
