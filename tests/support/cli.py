"""Runs the command line in the test's own process."""

import json
import sys

from click.testing import CliRunner

from tui_bandit.cli import create_command_group

COMMAND = [sys.executable, "-m", "tui_bandit"]


def invoke_cli(*arguments):
    """Run a command. A string argument is split at its spaces; a list or a path is passed as it is."""
    tokens = []
    for argument in arguments:
        if isinstance(argument, str):
            tokens += argument.split()
        elif isinstance(argument, list):
            tokens += argument
        else:
            tokens.append(str(argument))
    return CliRunner().invoke(create_command_group(), tokens, catch_exceptions=False)


def invoke_cli_json(*arguments):
    """Run a command with `--format json`, and return its output parsed as strict JSON."""
    result = invoke_cli(*arguments, "--format json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout, parse_constant=_reject_constant)


def assert_usage_error(result, expected_message):
    assert result.exit_code == 2
    assert expected_message in result.stderr


def _reject_constant(constant):
    raise AssertionError(f"{constant} is not valid JSON")
