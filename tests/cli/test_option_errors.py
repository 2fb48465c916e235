"""An invalid option exits with status 2 and a message that names the cause."""

import pytest

from tests.support.cli import assert_usage_error, invoke_cli


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("--agent egreedy:epsilon=2", "epsilon (ε) must be from 0 to 1, not '2'"),
        ("--agent egreedy:epsilon=nan", "from 0 to 1"),
        ("--agent egreedy:alpha=1/0", "above 0 and at most 1, or 1/n, not '1/0'"),
        ("--agent egreedy:alpha=0", "above 0"),
        ("--agent gradient:alpha=1/n", "above 0"),
        ("--agent ucb:c=-1", "from 0 to"),
        ("--agent egredy", "Did you mean egreedy?"),
        ("--agent ucb:epsilon=0.1", "Unknown ucb parameter 'epsilon'. Choose from: c, alpha"),
        ("--agent ucb:2", "key=value"),
        ("--agent ucb:c=1,c=2", "twice"),
        ("--agent ucb:c=0..4", "never gets"),
        ("--agent ucb:c=0..1e9+1e-9", "more than 200 agents"),
        ("--agent etc:m=2.5", "whole number"),
        ("--arms 1", "from 2 to 2,000"),
        ("--arms 1e9", "from 2 to 2,000"),
        ("--arms 3 --means 1,2", "arms is 3, but there are 2 means"),
        ("--means 1", "2 to 2,000 numbers"),
        ("--means 1,inf", "Each mean must be a number"),
        ("--offset 1e999", "from -1e12 to 1e12"),
        ("--bandit bernoulli --means 0.5,2", "from 0 to 1, not 2"),
        ("--bandit poisson", "gaussian or bernoulli"),
        ("--seed -1", "seed must be"),
    ],
)
@pytest.mark.parametrize("command", ["trace --steps 1", ""], ids=["trace", "app"])
def test_invalid_shared_option_is_reported(command, arguments, expected_message):
    result = invoke_cli(command, arguments)

    assert result.exit_code == 2
    assert result.stdout == ""
    assert expected_message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("--seed 1 trace --steps 1", "after the command"),
        ("--speed 0", "or max"),
        ("--theme drak", "Did you mean dark?"),
        ("--agent ucb:c=1..64", "at most 6 agents"),
        ("", "needs a terminal"),
    ],
)
def test_invalid_app_usage_is_reported(arguments, expected_message):
    result = invoke_cli(arguments)

    assert_usage_error(result, expected_message)


def test_error_with_several_lines_keeps_its_line_breaks(tmp_path):
    path = tmp_path / "script.py"
    path.write_text("total = 0\n")

    result = invoke_cli("trace --steps 1 --agent", path)

    assert_usage_error(result, '\n  print(arm, reward, sep=",", file=log, flush=True)\n')
