"""The app's life cycle in a real pseudo-terminal: playing, resizing, suspending and exiting."""

import signal
import time
from contextlib import contextmanager

import pytest

from tests.support.cli import COMMAND
from tests.support.pty_app import (
    EXIT_TIMEOUT_SECONDS,
    START_TIMEOUT_SECONDS,
    assert_terminal_restored,
    start_app,
    start_process,
)


def test_paused_app_writes_no_output():
    with start_app("--speed", "max") as terminal:
        terminal.press_key("space")
        terminal.wait_for_text(r"playing max +step \d{5}")
        terminal.press_key("space")
        terminal.wait_for_text("paused")
        terminal.wait_until_idle()
        byte_count = len(terminal.raw_output)

        time.sleep(0.6)

        assert len(terminal.raw_output) == byte_count


def test_first_frame_is_sent_once():
    with start_app() as terminal:
        terminal.press_key("right")
        terminal.wait_for_text("step 1 ")

        assert terminal.raw_output.count(b"Counts") == 1


def test_keys_typed_before_a_dialog_opens_reach_the_dialog():
    with start_app() as terminal:
        terminal.press_key("g250\r")

        terminal.wait_for_text(r"paused.*step 250\b")


@pytest.mark.parametrize("keys", ["q", "ctrl+c", "s 0.3s ctrl+c"])
def test_quitting_restores_the_terminal(keys):
    with start_app() as terminal:
        terminal.type_keys(keys)

        assert terminal.process.wait(EXIT_TIMEOUT_SECONDS) == 0
        assert_terminal_restored(terminal)


def test_sigterm_restores_the_terminal():
    with start_app("--play") as terminal:
        terminal.process.terminate()

        assert terminal.process.wait(EXIT_TIMEOUT_SECONDS) == 128 + signal.SIGTERM
        assert_terminal_restored(terminal)


def test_stale_size_variables_are_ignored():
    with start_app(size=(100, 30), COLUMNS="60", LINES="10") as terminal:
        terminal.wait_for_text("q quit")

        top_border = terminal.get_text().splitlines()[1]
        assert top_border[99] == "╮"


def test_app_recovers_from_extreme_terminal_sizes():
    with start_app("--play") as terminal:
        terminal.type_keys("s 0.3s")

        for size in [(1, 1), (200, 2), (2, 60), (40, 10), (1, 1), (100, 30)]:
            terminal.resize(*size)
            time.sleep(0.15)
        terminal.type_keys("escape")

        terminal.wait_for_text(r"(?s)playing.*Counts.*Reward.*q quit")


@contextmanager
def start_suspended_app(wrapper=()):
    """Start the app as a shell's job, take one step, and suspend it. Enter runs `bg` and then `fg`."""
    script = 'set -m; "$@"; echo "job suspended"; read -r line; bg; sleep 0.2; fg'
    with start_process(["bash", "-c", script, "bash", *wrapper, *COMMAND]) as terminal:
        terminal.wait_for_text("step 0", timeout=START_TIMEOUT_SECONDS)
        terminal.press_key("right")
        terminal.wait_for_text("step 1 ")
        terminal.press_key("ctrl+z")
        terminal.wait_for_text("job suspended")
        yield terminal


@pytest.mark.parametrize("wrapper", [[], ["sh", "-c", '"$@"; exit', "sh"]], ids=["direct", "wrapper script"])
def test_suspending_restores_the_terminal(wrapper):
    with start_suspended_app(wrapper) as terminal:
        assert_terminal_restored(terminal)


def assert_app_repaints_after(terminal, key):
    terminal.wait_until_idle(0.1)
    terminal.get_text()  # Parse the pending output before the screen is erased.
    terminal.screen.erase_in_display(2)

    terminal.press_key(key)

    terminal.wait_for_text("(?s)step 1 .*q quit")
    terminal.press_key("right")
    terminal.wait_for_text("step 2 ")


def test_resumed_app_repaints_and_accepts_keys():
    with start_suspended_app() as terminal:
        assert_app_repaints_after(terminal, "enter")


def test_app_continues_after_ctrl_z_without_a_job_control_shell():
    with start_app() as terminal:
        terminal.press_key("right")
        terminal.wait_for_text("step 1 ")

        assert_app_repaints_after(terminal, "ctrl+z")
