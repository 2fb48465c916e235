"""Drives and times an app in a pseudo-terminal of 120×40 by default. The app must show `step N` on its screen."""

import itertools
import re
import time
from contextlib import contextmanager

from tools.terminal import Terminal

_TERMINAL_SIZE = (120, 40)
_FIRST_FRAME_PATTERN = r"step \d"
_TIMEOUT_SECONDS = 120
_KEY_INTERVAL_SECONDS = 0.05


@contextmanager
def start_app(command, size=_TERMINAL_SIZE):
    """Yield the terminal of an app that has drawn its first frame."""
    with Terminal(command, size) as terminal:
        terminal.wait_for_text(_FIRST_FRAME_PATTERN, _TIMEOUT_SECONDS)
        yield terminal


def get_current_step(terminal):
    return int(re.search(r"step (\d+)", terminal.get_text())[1])


def go_to_step(terminal, step):
    """Jump to `step`, and wait until the app is paused there and idle."""
    terminal.type_keys(f"g 0.3s {step}")
    terminal.press_key("enter")
    while not re.search(rf"paused.*step {step}\b", terminal.get_text()):
        time.sleep(1)
    terminal.wait_until_idle()


def measure_first_frame_ms(command):
    """Return the time from starting `command` to the arrival of its first frame."""
    with Terminal(command, _TERMINAL_SIZE) as terminal:
        arrival_time = terminal.wait_for_text(_FIRST_FRAME_PATTERN, _TIMEOUT_SECONDS)
        return 1000 * (arrival_time - terminal.start_time)


def measure_key_latency_ms(terminal, key, pattern):
    """Return the time from pressing `key` to the arrival of the output that makes the screen match `pattern`."""
    terminal.get_text()  # Parses earlier output, which must not count as the response.
    send_time = terminal.press_key(key)
    arrival_time = terminal.wait_for_text(pattern, _TIMEOUT_SECONDS)
    return 1000 * (arrival_time - send_time)


def create_step_timer(terminal, key="right", step_change=1):
    """Return a function that presses `key` and returns the milliseconds until the step changes by `step_change`."""
    expected_steps = itertools.count(get_current_step(terminal) + step_change, step_change)

    def measure_step_ms():
        time.sleep(_KEY_INTERVAL_SECONDS)
        return measure_key_latency_ms(terminal, key, rf"step {next(expected_steps)}\b")

    return measure_step_ms


def measure_max_speed(command, startup_seconds=1, play_seconds=3):
    """Return the speed at `--speed max`, in thousands of steps a second."""
    with start_app([*command, "--speed", "max"]) as terminal:
        time.sleep(startup_seconds)
        play_time = terminal.press_key("space")
        time.sleep(play_seconds)
        pause_time = terminal.press_key("space")
        terminal.wait_until_idle()
        return get_current_step(terminal) / (pause_time - play_time) / 1000
