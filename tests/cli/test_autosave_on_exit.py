"""The autosave at exit and after a crash, with the app in a pseudoterminal."""

import signal

import pytest

from tests.support.cli import COMMAND
from tests.support.processes import wait_until
from tests.support.pty_app import EXIT_TIMEOUT_SECONDS, START_TIMEOUT_SECONDS, start_app, start_process
from tests.support.saved_runs import list_autosaved_steps, write_autosave
from tests.support.timelines import create_workspace


def press_quit(terminal):
    terminal.press_key("q")


def disconnect_terminal(terminal):
    terminal.hang_up()


def send_sigterm(terminal):
    terminal.process.send_signal(signal.SIGTERM)


@pytest.mark.parametrize("stop_app", [press_quit, disconnect_terminal, send_sigterm])
def test_run_is_saved_at_any_exit(stop_app):
    with start_app() as terminal:
        terminal.type_keys("right*7")
        terminal.wait_for_text("step 7")
        stop_app(terminal)
        terminal.process.wait(EXIT_TIMEOUT_SECONDS)

    assert list_autosaved_steps() == [7]


def test_launch_without_steps_does_not_replace_the_run_to_resume():
    write_autosave(create_workspace(7))

    with start_app() as terminal:
        press_quit(terminal)
        terminal.process.wait(EXIT_TIMEOUT_SECONDS)

    assert list_autosaved_steps() == [7]


def test_run_survives_sigkill_and_continues_in_one_file():
    with start_app() as terminal:
        terminal.type_keys("right*7")
        assert wait_until(lambda: list_autosaved_steps() == [7], START_TIMEOUT_SECONDS)
        terminal.process.kill()
        terminal.process.wait(EXIT_TIMEOUT_SECONDS)

    with start_process([*COMMAND, "--resume"]) as terminal:
        terminal.wait_for_text("paused.*step 7", timeout=START_TIMEOUT_SECONDS)
        terminal.type_keys("right q")
        terminal.process.wait(EXIT_TIMEOUT_SECONDS)

    assert list_autosaved_steps() == [8]


def test_unwritable_state_directory_is_reported_without_failing(tmp_path):
    regular_file = tmp_path / "a file"
    regular_file.touch()
    environment = {"XDG_STATE_HOME": str(regular_file), "XDG_CONFIG_HOME": str(regular_file)}

    with start_app(**environment) as terminal:
        terminal.type_keys("right q")

        assert terminal.process.wait(EXIT_TIMEOUT_SECONDS) == 0
        terminal.wait_for_text(r"\n?".join("The run was not kept"))  # It starts at the cursor, so it may wrap.
