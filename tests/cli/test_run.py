"""`tui-bandit run` and `tui-bandit figure`."""

import csv
import re
import socket
import sys

import pytest

from tests.support.cli import COMMAND, assert_usage_error, invoke_cli, invoke_cli_json
from tests.support.processes import list_session_processes, wait_until
from tui_bandit.testbed.figures import FIGURES

SMALL_EXPERIMENT = "--runs 30 --steps 40 --seed 1"
THREE_AGENT_COMMAND = f"run --agent egreedy:epsilon=0,1/16 --agent UCB {SMALL_EXPERIMENT}"
SINGLE_RUN_COMMAND = "run --agent ucb --agent etc --runs 1 --steps 3"
COMPARISON_COMMAND = "run --agent ucb:c=1,1.001 --agent egreedy:epsilon=1 --runs 50 --steps 100 --seed 1"


def test_json_describes_the_experiment():
    document = invoke_cli_json(THREE_AGENT_COMMAND)

    assert document["seed"] == 1
    assert document["runs"] == 30
    assert document["steps"] == 40
    assert document["t"] == list(range(1, 41))
    assert document["agents"][1]["agent"] == "egreedy:epsilon=1/16,alpha=1/n,q1=0,unbiased=false,ties=random,decay=0"


def test_csv_and_json_contain_the_same_curves():
    agent_records = invoke_cli_json(THREE_AGENT_COMMAND)["agents"]

    result = invoke_cli(THREE_AGENT_COMMAND, "--format csv")

    rows = list(csv.DictReader(result.stdout.splitlines()))
    for column in ("reward", "optimal", "regret", "reward_se", "optimal_se", "regret_se"):
        expected = [value for record in agent_records for value in record[column]]
        assert [float(row[column]) for row in rows] == expected, column


def test_single_run_has_null_standard_errors_in_json():
    document = invoke_cli_json(SINGLE_RUN_COMMAND)

    assert document["agents"][0]["reward_se"] == [None, None, None]


@pytest.mark.parametrize("format_option", ["", "--format csv"])
def test_single_run_prints_no_standard_errors(format_option):
    result = invoke_cli(SINGLE_RUN_COMMAND, format_option)

    assert result.exit_code == 0
    assert "nan" not in result.stdout
    assert "±" not in result.stdout


def test_table_reports_whether_each_difference_is_significant():
    low, high = invoke_cli_json(COMPARISON_COMMAND)["agents"][2]["difference_interval"]

    result = invoke_cli(COMPARISON_COMMAND)

    assert re.search(rf"ε=1 .*95%: {low:.3f} to {high:.3f} +behind", result.stdout)
    assert re.search("UCB.*too close to call", result.stdout)


def test_piped_table_has_no_progress_bar_or_escape_sequences():
    result = invoke_cli(COMPARISON_COMMAND)

    assert result.stderr == ""
    assert "\x1b" not in result.stdout


def test_long_sweep_is_plotted_against_its_parameter():
    result = invoke_cli("run --agent ucb:c=0..4+0.5", SMALL_EXPERIMENT)

    assert re.search(r"UCB by c +best at c=", result.stdout)


def test_every_figure_is_listed():
    result = invoke_cli("list")

    for name in FIGURES:
        assert f"  {name} " in result.stdout


@pytest.mark.parametrize("name", FIGURES)
def test_figure_is_drawn_in_ascii(name):
    result = invoke_cli("figure", name, SMALL_EXPERIMENT, "--ascii")

    assert result.stdout.isascii()
    assert "?" not in result.stdout  # The replacement for a character that has no ASCII form.
    assert re.search(r"\+-{3,}\+", result.stdout)  # The chart's frame.


@pytest.mark.parametrize("name", FIGURES)
def test_figure_is_written_as_json(name):
    document = invoke_cli_json("figure", name, SMALL_EXPERIMENT)

    assert document["seed"] == 1


def test_figure_accepts_extra_agents_and_problem_options():
    document = invoke_cli_json("figure 2.5 --agent ucb --arms 3", SMALL_EXPERIMENT)

    assert len(document["agents"]) == 5
    assert document["problem"]["arms"] == "3"
    assert document["problem"]["offset"] == "4"


@pytest.mark.parametrize(
    ("figure_name", "file_name", "signature"),
    [("2.2", "a.PNG", b"\x89PNG"), ("2.6", "a.pdf", b"%PDF"), ("2.1", "a.svg", b"<?xml")],
)
def test_plot_file_has_the_format_of_its_suffix(figure_name, file_name, signature, tmp_path):
    plot_path = tmp_path / file_name

    result = invoke_cli("figure", figure_name, SMALL_EXPERIMENT, "--plot", plot_path)

    assert result.exit_code == 0
    assert list(tmp_path.iterdir()) == [plot_path]
    assert plot_path.read_bytes().startswith(signature)


# Figure ex2.11 takes minutes, so the next two tests are quick only if the error precedes the experiment.
@pytest.mark.parametrize(
    ("file_name", "expected_message"), [("no/a.png", "Can't write"), ("a.gif", ".png, .svg or .pdf")]
)
def test_invalid_plot_path_is_reported_before_the_experiment(file_name, expected_message, tmp_path):
    result = invoke_cli("figure ex2.11 --plot", tmp_path / file_name)

    assert_usage_error(result, expected_message)


@pytest.mark.parametrize(
    ("module_name", "option", "expected_extra"),
    [("matplotlib", "--plot a.png", "[plot]"), ("distributed", "--scheduler tcp://127.0.0.1:0", "[dask]")],
)
def test_missing_extra_is_reported_before_the_experiment(module_name, option, expected_extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module_name, None)

    result = invoke_cli("figure ex2.11", option)

    assert_usage_error(result, expected_extra)


def test_unreachable_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr("tui_bandit.testbed.worker_pools._CONNECT_TIMEOUT_SECONDS", 0.1)
    with socket.socket() as reserved_socket:
        reserved_socket.bind(("127.0.0.1", 0))  # Bound but not listening, so it refuses connections.
        _, port = reserved_socket.getsockname()

        result = invoke_cli(f"run --scheduler tcp://127.0.0.1:{port}")

    assert_usage_error(result, "Can't connect to a Dask scheduler")


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("run --runs 0", "runs must be"),
        ("run --steps 1e9", "steps must be"),
        ("run --jobs 0", "jobs must be"),
        ("run --runs 1e8 --steps 1e8", "at most 1,000,000,000,000 pulls"),
        ("figure 2.7", "Choose from: 2.1"),
        ("figure 2.1 --agent ucb", "takes no --agent"),
    ],
)
def test_invalid_experiment_option_is_reported(arguments, expected_message):
    result = invoke_cli(arguments)

    assert_usage_error(result, expected_message)


@pytest.mark.skipif(sys.platform != "linux", reason="needs the pty harness")
def test_ctrl_c_stops_the_workers_and_keeps_the_existing_plot_file(tmp_path):
    from tools.terminal import Terminal

    plot_path = tmp_path / "old.png"
    plot_path.write_text("old")
    command = [*COMMAND, "figure", "ex2.11", "--jobs", "2", "--steps", "10000", "--plot", str(plot_path)]
    with Terminal(command) as terminal:
        session_id = terminal.process.pid
        terminal.wait_for_text(r"[1-9]\d?%", timeout=60)
        assert len(list_session_processes(session_id)) >= 3

        terminal.press_key("ctrl+c")

        assert terminal.process.wait(10) == 130
        wait_until(lambda: not list_session_processes(session_id), timeout_seconds=5)
        assert list_session_processes(session_id) == []
        assert not re.search("Traceback|Warning", terminal.get_text())
    assert list(tmp_path.iterdir()) == [plot_path]
    assert plot_path.read_text() == "old"
