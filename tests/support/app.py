"""Drives the app headlessly, with a fake clock."""

import asyncio
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import _character_to_key, key_to_character

from tests.support.clock import FakeClock
from tui_bandit.engine.problem import Problem
from tui_bandit.engine.spec import parse_sweeps
from tui_bandit.simulation.session import Session
from tui_bandit.simulation.workspace import ViewState, Workspace
from tui_bandit.ui.app import BanditApp

_FRAME_DELAY_SECONDS = 0.003  # Long enough for the plots that follow a key's frame.
_EXPORT_WORKER_NAME = "_write_in_thread"  # The other workers of a lecture never finish.
_MAX_EVENT_LOOP_ITERATIONS = 100_000


async def process_pending_events():
    """Run the event loop until every other task waits for input, a real timer or a thread.

    Textual's pilot instead sleeps until the process looks idle, which takes at least 40 ms for each key.
    """
    ready_callbacks = asyncio.get_running_loop()._ready
    for _ in range(_MAX_EVENT_LOOP_ITERATIONS):
        await asyncio.sleep(0)
        if not ready_callbacks:
            return
    raise AssertionError(f"The event loop is still busy after {_MAX_EVENT_LOOP_ITERATIONS:,} iterations.")


class AppDriver:
    def __init__(self, pilot, clock):
        self.pilot = pilot
        self.clock = clock
        self.app = pilot.app

    async def press_keys(self, keys):
        """Press each of the space-separated `keys`, and wait for the resulting frame."""
        for key in keys.split():
            await self.send_key_burst([key])
        await self.wait_for_frame()

    async def send_key_burst(self, keys):
        """Queue the list `keys` all at once, as a slow link delivers them."""
        for key in keys:
            key_name = _character_to_key(key) if len(key) == 1 else key
            character = key if len(key) == 1 else key_to_character(key)
            self.app.post_message(Key(key_name, character))
        await process_pending_events()

    async def submit_text(self, key, text):
        """Open a dialog with `key`, type `text`, and press enter."""
        for typed_key in (key, *text, "enter"):
            await self.send_key_burst([typed_key])
        await self.wait_for_frame()

    async def advance_time(self, seconds):
        """Advance the fake clock by `seconds`, firing each timer that becomes due."""
        end_time = self.clock.time + seconds
        await process_pending_events()
        while self.clock.pending and self.clock.pending[0].deadline <= end_time:
            timer = self.clock.pending[0]
            callback = timer.callback
            self.clock.time = timer.deadline
            timer.cancel()
            callback()
            await process_pending_events()
        self.clock.time = end_time

    async def wait_for_frame(self):
        """Process the pending events, and draw the resulting frame with its plots."""
        await self.advance_time(_FRAME_DELAY_SECONDS)

    async def wait_for_export(self):
        """Wait for the files that are being written, and for the resulting frame."""
        for worker in list(self.app.workers):
            if worker.name == _EXPORT_WORKER_NAME:
                await worker.wait()
        await process_pending_events()

    async def resize_terminal(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.wait_for_frame()

    async def read_dialog(self):
        """Process the pending events without advancing the clock, and return the screen's text."""
        await process_pending_events()
        return self.screen_text

    @property
    def screen_text(self):
        """The text that a terminal would display."""
        return "\n".join(map(str, self.app.renderer.target_lines))

    @property
    def status_line(self):
        return self.screen_text.splitlines()[0]

    @property
    def overlay_text(self):
        """The text of the lesson or quiz box, with its whitespace collapsed."""
        lines = self.screen_text.splitlines()[:-2]
        top_row = max(row for row, line in enumerate(lines) if line.startswith("╭"))
        text = " ".join(line[1:-1] for line in lines[top_row + 1 :])
        return " ".join(text.split())

    @property
    def timeline(self):
        return self.app.screen.session.timeline


@asynccontextmanager
async def open_app(workspace, size=(80, 24), theme=None, lesson=None, *, role=None):
    """Start the app on `workspace`, and yield its driver once the first frame is drawn."""
    clock = FakeClock()
    app = BanditApp(workspace, lesson, theme_name=theme, role=role, clock=clock)
    async with app.run_test(size=size) as pilot:
        driver = AppDriver(pilot, clock)
        await driver.wait_for_frame()
        yield driver


def open_live_app(agent="egreedy", size=(80, 24), seed=11, speed=10, theme=None, **problem_options):
    """Return `open_app` for a new run of the SPEC `agent`."""
    session = Session.create(Problem(**problem_options), parse_sweeps([agent]), seed)
    return open_app(Workspace([session], ViewState(speed)), size, theme)


def open_lesson_app(lesson):
    """Return `open_app` for the first page of `lesson`."""
    return open_app(lesson.page_states[0].before.lesson_state.load_workspace(), lesson=lesson)
