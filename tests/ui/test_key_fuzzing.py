"""Random input on every screen. `--fuzz-seeds 400` runs a longer search."""

import re
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from textual.events import MouseDown, MouseScrollDown, MouseScrollUp

from tests.support.app import open_live_app
from tests.support.lecture import open_lecture
from tests.support.mouse import drag_through, turn_wheel
from tests.support.timelines import create_workspace
from tui_bandit.classroom.lecture_csv import format_lecture_csv
from tui_bandit.engine.agents import AGENTS
from tui_bandit.engine.agents.state import serialize_state
from tui_bandit.persistence import run_format
from tui_bandit.rendering.capabilities import TerminalCapabilities, use_capabilities
from tui_bandit.testbed import figures
from tui_bandit.ui.keymap import BINDINGS_BY_ACTION
from tui_bandit.ui.screens.base import BaseScreen

_INPUT_COUNT = 250
_ROUND_TRIP_INTERVAL = 50
_EXPERIMENT_RUN_COUNT = 20

# Cumulative probabilities of each kind of input. The remainder is a burst of random keys.
_RESIZE_THRESHOLD = 0.02
_DELAY_THRESHOLD = 0.05
_DIALOG_TEXT_THRESHOLD = 0.3
_DIALOG_SUBMIT_THRESHOLD = 0.5
_MIN_MOUSE_SAMPLE = 0.75
_WHEEL_PROBABILITY = 0.25

_ALL_BOUND_KEYS = ",".join(binding.keys for binding in BINDINGS_BY_ACTION.values()).split(",")
_BOUND_KEYS = [key for key in _ALL_BOUND_KEYS if key != "q"]
_FREQUENT_KEYS = ["escape", "enter", "right", "down", "backspace", "Z", "U"]
_WEIGHTED_KEYS = _BOUND_KEYS + _FREQUENT_KEYS * 4
_BURST_LENGTHS = [1, 1, 1, 3]
_NUMBER_TEXTS = ["0", "1", "7", "1/3", "-2", "600", "1e9", "1e-9"]
_DIALOG_TEXTS = [*_NUMBER_TEXTS, "2 1", "1:0,2:1", "NaN", "[b]", "é漢", "a.csv", "a.svg", "ucb"]
_WINDOW_SIZES = [(80, 24), (80, 24), (160, 48), (1, 1), (30, 8), (71, 40), (200, 5)]
_PROBLEM_OPTIONS = [
    {},
    {"arms": 2, "bandit": "bernoulli"},
    {"arms": 40, "drift": 0.1},
    {"means": "1,1,1", "noise": 0},
    {"means": "1e9,-1e9,0", "switch_every": 3},
    {"means": "1e-9,2e-9", "noise": 1e-9},
    {"means": "0,1;1,0", "bandit": "bernoulli"},
]

_LECTURE_INPUT_COUNT = 60
_CLASS_KEY_PROBABILITY = 0.35
_CLASS_KEY_SEQUENCES = ["P", "P", "enter", "enter", "escape", "R enter", "F", "f", "u", "b", "tab"]
_FOLLOWER_KEYS = [*_WEIGHTED_KEYS, *"1230./" * 4]


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("--fuzz-seeds")))


@pytest.fixture(autouse=True)
def prepare_app(tmp_path, monkeypatch):
    """Confine exports to `tmp_path`, disable quitting, and make experiments small enough to finish."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(BaseScreen, "action_quit", lambda self: None)  # The palette and the mouse can quit.
    monkeypatch.setattr(figures, "RUNS", replace(figures.RUNS, default=_EXPERIMENT_RUN_COUNT))


def choose_cell(size, random):
    """Return any cell of the window. The status line and the footer, which have most buttons, are more likely."""
    width, height = size
    return random.randrange(width), random.choice([0, height - 1, *random.choices(range(height), k=3)])


async def send_random_mouse_input(driver, random):
    size = driver.app.size
    if random.random() < _WHEEL_PROBABILITY:
        await turn_wheel(driver, choose_cell(size, random), is_upward=random.choice([True, False]))
    else:
        await drag_through(driver, *(choose_cell(size, random) for _ in range(random.choice(_BURST_LENGTHS))))


async def send_random_input(driver, random):
    sample = random.random()
    is_dialog_open = driver.app.screen.is_modal
    if sample < _RESIZE_THRESHOLD:
        await driver.resize_terminal(*random.choice(_WINDOW_SIZES))
    elif sample < _DELAY_THRESHOLD:
        await driver.advance_time(0.2)
    elif is_dialog_open and sample < _DIALOG_TEXT_THRESHOLD:
        await driver.send_key_burst([*random.choice(_DIALOG_TEXTS), "enter"])
    elif is_dialog_open and sample < _DIALOG_SUBMIT_THRESHOLD:
        await driver.send_key_burst(["enter"])
    elif sample >= _MIN_MOUSE_SAMPLE:
        await send_random_mouse_input(driver, random)
    else:
        await driver.send_key_burst(random.choices(_WEIGHTED_KEYS, k=random.choice(_BURST_LENGTHS)))
    await driver.advance_time(0.003)


def assert_screen_is_valid(driver, has_unicode):
    assert driver.app.is_running
    if driver.app.screen.is_modal:  # A dialog echoes the typed text, which may be anything.
        return
    assert not re.search(r"\bnan\b", driver.screen_text)
    if not has_unicode:
        assert driver.screen_text.isascii()


def list_timelines(workspace):
    return [timeline for session in workspace.sessions for timeline in session.timelines]


def replay_from_first_step(timeline):
    """Recompute the current snapshot of `timeline` without its later checkpoints."""
    current_step = timeline.t
    del timeline.checkpoints[1:]
    timeline.seek(0)
    timeline.seek(current_step)


def assert_snapshots_equal(actual, expected):
    assert actual.t == expected.t
    assert actual.spec == expected.spec
    np.testing.assert_allclose(serialize_state(actual.agent), serialize_state(expected.agent), rtol=1e-9)
    np.testing.assert_allclose(actual.totals, expected.totals, rtol=1e-9, atol=1e-15)


def assert_round_trip_preserves_state(workspace):
    loaded_workspace = run_format.deserialize_workspace(run_format.serialize_workspace(workspace))
    for original, loaded in zip(list_timelines(workspace), list_timelines(loaded_workspace), strict=True):
        assert_snapshots_equal(loaded.current_snapshot, original.current_snapshot)
        replay_from_first_step(loaded)
        assert_snapshots_equal(loaded.current_snapshot, original.current_snapshot)


async def test_random_input_never_crashes_the_app_or_corrupts_the_run(seed):
    random = Random(seed)
    has_unicode = seed % 4 != 0
    agent = random.choice([name for name in AGENTS if name != "exp3"])  # EXP3 requires rewards in [0, 1].
    problem_options = _PROBLEM_OPTIONS[seed % len(_PROBLEM_OPTIONS)]

    with use_capabilities(TerminalCapabilities(has_unicode=has_unicode)):
        async with open_live_app(agent, seed=seed, **problem_options) as driver:
            for input_number in range(1, _INPUT_COUNT + 1):
                await send_random_input(driver, random)

                assert_screen_is_valid(driver, has_unicode)
                if input_number % _ROUND_TRIP_INTERVAL == 0:
                    assert_round_trip_preserves_state(driver.app.get_workspace())


async def send_random_lecturer_input(driver, random):
    if random.random() < _CLASS_KEY_PROBABILITY:
        await driver.press_keys(random.choice(_CLASS_KEY_SEQUENCES))
    else:
        await send_random_input(driver, random)


def send_random_follower_input(follower, size, random):
    if random.random() >= _MIN_MOUSE_SAMPLE:
        event_class = random.choice([MouseDown, MouseDown, MouseScrollDown, MouseScrollUp])
        follower.send_mouse_event(event_class, choose_cell(size, random))
    else:
        follower.press_keys(" ".join(random.choices(_FOLLOWER_KEYS, k=random.choice(_BURST_LENGTHS))))


async def test_random_input_never_crashes_a_lecture(seed):
    random = Random(seed)
    follower_size = _WINDOW_SIZES[seed % len(_WINDOW_SIZES)]

    async with open_lecture(create_workspace(10, **random.choice(_PROBLEM_OPTIONS))) as lecture:
        follower = lecture.add_follower(size=follower_size, has_unicode=seed % 4 != 0)
        for _ in range(_LECTURE_INPUT_COUNT):
            await send_random_lecturer_input(lecture.lecturer, random)
            send_random_follower_input(follower, follower_size, random)

            assert_screen_is_valid(lecture.lecturer, has_unicode=True)
            assert not re.search(r"\bnan\b", follower.read_screen())

        assert format_lecture_csv(lecture.state)
