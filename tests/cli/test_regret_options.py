"""`--metric`, `--log-x`, and `--steps` with several horizons."""

import csv
import re

import pytest

from tests.support.cli import assert_usage_error, invoke_cli, invoke_cli_json

RUN_ARGUMENTS = "run --means 0,1 --agent ucb:c=1 --agent egreedy --runs 10 --seed 1"


def list_plot_titles(output):
    return re.findall(r"(?m)^(\S.*) by (?:steps|horizon|c$)", output)


@pytest.mark.parametrize(
    ("arguments", "expected_titles"),
    [
        ("run --steps 30", ["Average reward", "% optimal"]),
        ("run --steps 30 --metric regret --metric REWARD --metric regret", ["Regret", "Average reward"]),
        ("figure 2.3 --steps 30 --metric regret", ["Regret"]),
        ("run --agent ucb:c=1/16..4 --steps 30 --metric regret", ["Final regret"]),
        ("run --steps 10,30", ["Final regret"]),
        ("figure 2.6 --steps 10,30 --log-x", ["Final regret"]),
        ("run --steps 10,30 --metric optimal --metric reward", ["% optimal at the end", "Average reward"]),
    ],
)
def test_metrics_select_the_plots(arguments, expected_titles):
    assert list_plot_titles(invoke_cli(arguments, "--runs 3").stdout) == expected_titles


def test_study_of_regret_names_the_value_with_the_lowest_regret():
    result = invoke_cli("run --agent egreedy:epsilon=0.4..1+0.1 --runs 20 --steps 200 --seed 1 --metric regret")

    assert "best at ε=0.4" in result.stdout


def test_log_x_has_ticks_at_powers_of_ten():
    result = invoke_cli(RUN_ARGUMENTS, "--steps 1000 --metric regret --log-x")

    assert re.search(r"(?m)^ +1 +10 +100 +1000$", result.stdout)


@pytest.mark.parametrize(("problem_options", "has_bound"), [("--means 0,1", True), ("--means 0,1 --drift 0.1", False)])
def test_bound_is_drawn_where_it_applies(problem_options, has_bound):
    result = invoke_cli("run --runs 5 --steps 100 --seed 1 --metric regret --log-x", problem_options)

    assert ("Lai" in result.stdout) == has_bound


@pytest.mark.parametrize("step_option", ["--steps 1", "--steps 1,2", "--steps 30000"])
def test_log_x_accepts_any_length(step_option):
    result = invoke_cli("run --means 0,1 --runs 1 --metric regret --metric reward --log-x", step_option)

    assert result.exit_code == 0


def test_horizon_json_has_the_regret_of_an_experiment_of_each_length():
    documents = [invoke_cli_json(RUN_ARGUMENTS, "--steps", steps) for steps in ("10", "40")]

    horizon_document = invoke_cli_json(RUN_ARGUMENTS, "--steps 40,10")

    assert horizon_document["steps"] == [10, 40]
    expected_regrets = [document["agents"][1]["total_regret"] for document in documents]
    assert horizon_document["agents"][1]["total_regret"] == expected_regrets


def test_horizon_csv_and_table_have_the_values_of_the_json():
    records = invoke_cli_json(RUN_ARGUMENTS, "--steps 10,40")["agents"]
    regrets = [regret for record in records for regret in record["total_regret"]]

    rows = list(csv.DictReader(invoke_cli(RUN_ARGUMENTS, "--steps 10,40 --format csv").stdout.splitlines()))
    table = invoke_cli(RUN_ARGUMENTS, "--steps 10,40").stdout

    assert [row["steps"] for row in rows] == ["10", "40", "10", "40"]
    assert [float(row["total_regret"]) for row in rows] == regrets
    assert re.findall(r"([\d.]+) ±", table) == [f"{regret:.1f}" for regret in regrets]


@pytest.mark.parametrize("step_option", ["--steps 40", "--steps 10,40"])
def test_plot_file_names_the_bound_of_its_second_plot(step_option, tmp_path):
    plot_path = tmp_path / "regret.svg"

    invoke_cli(RUN_ARGUMENTS, step_option, "--metric reward --metric regret --log-x --plot", plot_path)

    assert "Lai–Robbins, asymptotic" in plot_path.read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("run --metric loss", "'reward', 'optimal', 'regret'"),
        ("run --steps 10,000", "without digit grouping"),
        ("run --steps 100,", "steps must be"),
        ("run --steps 100,100", "2 to 30 different horizons"),
        ("figure ex2.11 --log-x", "a parameter study has none"),
        ("figure 2.1 --metric regret", "shows only the problem"),
    ],
)
def test_invalid_option_is_reported(arguments, expected_message):
    result = invoke_cli(arguments)

    assert_usage_error(result, expected_message)
