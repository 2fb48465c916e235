"""Whatever a custom agent does, the user gets its file and line, and keeps the run."""

import json

import pytest

from tests.support.app import open_app
from tests.support.cli import invoke_cli
from tests.support.custom_agents import create_custom_session, write_faulty_agent
from tests.support.program_shapes import CHOOSE_AND_UPDATE, write_program
from tui_bandit.api import InputError, agent
from tui_bandit.plugins.isolation.watchdog import TIMEOUT_VARIABLE, WATCHDOG
from tui_bandit.simulation.workspace import Workspace

DRAWING_HOOKS = ["outlook", "explain_choice", "explain_update", "get_estimates"]


def write_batch_agent(directory, hook_name, body="1 / 0"):
    source = f"""from tui_bandit.api import Agent
class Student(Agent):
    def choose(self, exploration_sample, selection_sample):
        return 0
    def {hook_name}(self, *arguments):
        {body}
"""
    return write_program(directory, source)


@pytest.mark.parametrize(
    ("expression", "message"),
    [("input()", "line 6: EOFError: an agent cannot call input"), ("exit(3)", r"line 6: SystemExit: .*exit\(3\)")],
)
def test_failure_keeps_the_earlier_steps(tmp_path, expression, message):
    session = create_custom_session(write_faulty_agent(tmp_path, expression))

    with pytest.raises(InputError, match=message):
        session.seek(50)
    assert session.t == 3


def test_failure_leaves_the_earlier_steps_as_valid_json(tmp_path):
    result = invoke_cli("trace --steps 9 --format json --agent", [write_faulty_agent(tmp_path, "1 / 0")])

    assert len(json.loads(result.stdout)) == 3


def test_endless_loop_is_interrupted(tmp_path, monkeypatch):
    session = create_custom_session(write_batch_agent(tmp_path, "update", "while True: pass"))
    monkeypatch.setenv(TIMEOUT_VARIABLE, "0.3")

    with pytest.raises(InputError, match=r"line 7: still running after 0\.3 seconds"):
        session.step_forward()


def test_quitting_interrupts_an_endless_loop(tmp_path, monkeypatch):
    session = create_custom_session(write_batch_agent(tmp_path, "update", "while True: pass"))
    monkeypatch.setenv(TIMEOUT_VARIABLE, "1000")
    monkeypatch.setattr(WATCHDOG, "is_exiting", True)

    with pytest.raises(InputError, match="line 7: interrupted"):
        session.step_forward()


async def test_app_displays_a_print_in_a_batch_agents_choose(tmp_path):
    session = create_custom_session(write_batch_agent(tmp_path, "choose", "return print('hi') or 0"))
    async with open_app(Workspace([session])) as driver:
        await driver.press_keys("right")

        assert "printed: hi" in driver.screen_text


def test_keyboard_interrupt_passes_through(tmp_path):
    session = create_custom_session(write_batch_agent(tmp_path, "update", "raise KeyboardInterrupt"))

    with pytest.raises(KeyboardInterrupt):
        session.step_forward()


@pytest.mark.parametrize("command", ["trace --steps 9", "run --runs 3 --steps 9 --jobs 1"])
def test_print_is_reported_once_and_leaves_json_valid(tmp_path, command):
    spec = write_faulty_agent(tmp_path, "print('t is', self.t) or 0")

    result = invoke_cli(f"{command} --format json --agent", [spec])

    assert json.loads(result.stdout)
    assert result.stderr.count("mine.py, line 6 printed: t is") == 1


@pytest.mark.parametrize(
    ("hook_name", "body", "message"),
    [
        *((hook_name, "1 / 0", "ZeroDivisionError") for hook_name in DRAWING_HOOKS),
        ("outlook", "return 5", "Outlook."),
        ("explain_update", "return ()", "strings."),
    ],
)
async def test_app_displays_an_error_of_a_drawing_hook(tmp_path, hook_name, body, message):
    session = create_custom_session(write_batch_agent(tmp_path, hook_name, body))
    async with open_app(Workspace([session])) as driver:
        await driver.press_keys("right")

        assert message in driver.screen_text


@pytest.mark.parametrize("value", ["np.nan", "np.inf", "-1e308"])
async def test_app_draws_estimates_that_fit_no_axis(tmp_path, value):
    source = CHOOSE_AND_UPDATE + f"        if self.N.sum() == 33: self.Q[action] = {value}\n"
    session = create_custom_session(write_program(tmp_path, source))
    session.seek(33)
    async with open_app(Workspace([session])) as driver:
        await driver.press_keys("v v v")

        assert driver.app.is_running


def test_failed_take_over_keeps_the_later_steps(tmp_path):
    session = create_custom_session("ucb")
    session.seek(9)
    session.seek(4)

    with pytest.raises(InputError, match="line 7: ZeroDivisionError"):
        session.change_spec(agent(write_batch_agent(tmp_path, "take_over")))
    assert session.recorded_step_count == 9
