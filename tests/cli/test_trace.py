"""`tui-bandit trace`."""

import csv
import subprocess

import pytest
from pytest import approx

from tests.support.cli import COMMAND, assert_usage_error, invoke_cli, invoke_cli_json
from tui_bandit.engine.agents import AGENTS


def test_forced_pulls_reproduce_exercise_2_2():
    steps = invoke_cli_json("trace --arms 4 --pulls 1:−1,2:1,2:-2,2:2,3:0")

    assert [step["t"] for step in steps] == [1, 2, 3, 4, 5]
    assert [step["arm"] for step in steps] == [1, 2, 2, 2, 3]
    assert [step["reward"] for step in steps] == [-1, 1, -2, 2, 0]
    assert [step["explored"] for step in steps] == [None, None, None, True, True]
    assert steps[2]["probabilities"] == approx([0.025, 0.925, 0.025, 0.025])
    assert steps[-1]["estimates"] == approx([-1, 1 / 3, 0, 0])
    assert steps[-1]["counts"] == [1, 3, 1, 0]


def test_ucb_trace_includes_bonuses():
    steps = invoke_cli_json("trace --agent ucb --arms 2 --pulls 1:1,2")

    assert steps[1]["bonuses"] == [approx(1.665109), None]


def test_gradient_trace_includes_preferences():
    steps = invoke_cli_json("trace --agent gradient --arms 2 --pulls 1:4,2:6")

    assert steps[1]["preferences"] == approx([-0.05, 0.05])


@pytest.mark.parametrize(("agent_name", "step_count"), [("egreedy", 2100), *((name, 60) for name in AGENTS)])
def test_all_formats_describe_the_same_run(agent_name, step_count):
    command = f"trace --agent {agent_name} --steps {step_count} --seed 5 --arms 3 --bandit bernoulli"

    steps = invoke_cli_json(command)
    csv_output = invoke_cli(command, "--format CSV").stdout
    text_output = invoke_cli(command).stdout

    rows = list(csv.DictReader(csv_output.splitlines()))
    assert [int(row["arm"]) for row in rows] == [step["arm"] for step in steps]
    assert [float(row["q3"]) for row in rows] == [step["estimates"][2] for step in steps]
    last_step_text = text_output.split(f"Step {step_count}\n")[1]
    assert f"arm {steps[-1]['arm']}: " in last_step_text
    assert f"R = {steps[-1]['reward']:.2f}" in last_step_text


def test_generated_seed_is_printed_and_reproduces_the_run():
    original = invoke_cli("trace --steps 5 --format json")
    seed = original.stderr.removeprefix("seed ")

    repeated = invoke_cli("trace --steps 5 --format json --seed", seed)

    assert repeated.stdout == original.stdout


def test_means_may_start_with_a_minus_sign():
    steps = invoke_cli_json("trace --means -1,2 --noise 0 --pulls 1")

    assert steps[0]["reward"] == -1


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("", "--steps N or --pulls"),
        ("--steps 1 --pulls 1", "--steps N or --pulls"),
        ("--steps 1e9", "20,000,000"),
        ("--pulls 1:1,0:1", "Pull 2, '0:1': arm must be a whole number from 1 to 10"),
        ("--pulls 1:nan", "A reward must be a number"),
        ("--pulls 1:2 --bandit bernoulli", "pays 0 or 1"),
        ("--steps 1 --agent ucb --agent etc", "one agent"),
    ],
)
def test_invalid_trace_option_is_reported(arguments, expected_message):
    result = invoke_cli("trace", arguments)

    assert_usage_error(result, expected_message)


def test_closed_pipe_ends_trace_without_an_error_message():
    command = [*COMMAND, "trace", "--steps", "1e7"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()

        process.stdout.close()

        _, stderr = process.communicate(timeout=20)
    assert stderr == b""
