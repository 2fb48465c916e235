"""A Textual app that writes its frames through a `DiffRenderer`, and restores the terminal on termination signals."""

import asyncio
import math
import os
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS
from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.driver import Driver

from ...rendering.styled_text import Line
from .diff_renderer import DiffRenderer
from .line_screen import LineScreen

if TYPE_CHECKING:
    from .driver import PacedDriver

_IS_POSIX = sys.platform != "win32"
_SIGNAL_EXIT_CODE_OFFSET = 128  # By shell convention, signal n gives the exit code 128 + n.
_BEGIN_SYNCHRONIZED_UPDATE = "\x1b[?2026h"
_END_SYNCHRONIZED_UPDATE = "\x1b[?2026l"


class TerminalApp(App[None], inherit_css=False):
    """The base class of the app. All its screens are `LineScreen`s, so it needs no style sheet.

    `display_lines` sets `renderer.target_lines`, and the difference from the previous frame is written as soon as the
    driver accepts a frame.
    """

    def __init__(self) -> None:
        for name in ("COLUMNS", "LINES"):  # These are often stale, and Textual prefers them to the actual size.
            os.environ.pop(name, None)
        if os.environ.get("NO_COLOR") == "":  # Textual disables color for an empty value, contrary to no-color.org.
            del os.environ["NO_COLOR"]
        super().__init__()
        self.color_system = COLOR_SYSTEMS.get(self.console.color_system or "", ColorSystem.STANDARD)
        self.renderer = DiffRenderer(self.color_system)
        self._mount_time = math.inf
        self._retry_timer: asyncio.TimerHandle | None = None

    def get_driver_class(self) -> type[Driver]:
        if not _IS_POSIX:
            return super().get_driver_class()
        from .driver import PacedDriver  # It imports termios, which Windows lacks.

        return PacedDriver

    def run_with_cleanup(self, cleanup: Callable[[], None]) -> None:
        """Run the app, then call `cleanup` however the app ends.

        The event loop still handles signals during `cleanup`, so a signal cannot interrupt it.
        """
        with asyncio.Runner() as runner:
            loop = runner.get_loop()
            try:
                self.run(loop=loop)
            finally:
                cleanup()
                runner.run(loop.shutdown_default_executor())  # Wait for threads that are still writing files.

    def display_lines(self, lines: list[Line]) -> None:
        """Display a whole screen. The styles of `lines` are renderer style IDs."""
        self.renderer.target_lines = lines
        self._flush_frame()

    def get_css_variables(self) -> dict[str, str]:
        return {}

    def update_styles(self, node: DOMNode, animate: bool = True) -> None:
        """Skip Textual's restyling, which follows each change of screen or of focus."""

    async def on_mount(self, event: events.Mount) -> None:
        self._mount_time = event.time
        self.app_resume_signal.subscribe(self, lambda _: self._repaint_screen())
        if _IS_POSIX and not self.is_headless:
            loop = asyncio.get_running_loop()
            for signal_number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                loop.add_signal_handler(signal_number, self._exit_on_signal, signal_number)

    def on_resize(self, event: events.Resize) -> None:
        # The driver's initial report is handled after the first frame, which it would cause to be sent again.
        if event.time > self._mount_time or event.size != self.size:
            self._repaint_screen()

    def on_frame_acknowledged(self) -> None:
        self._flush_frame()

    def on_terminal_disconnected(self) -> None:
        self._exit_on_signal(signal.SIGHUP)

    def _exit_on_signal(self, signal_number: int) -> None:
        self.exit(return_code=_SIGNAL_EXIT_CODE_OFFSET + signal_number)

    def _repaint_screen(self) -> None:
        self.renderer.invalidate()
        self.renderer.target_lines = []
        for screen in self.screen_stack[-1:]:  # The stack is empty during shutdown.
            if isinstance(screen, LineScreen):
                screen.request_redraw()

    def _flush_frame(self) -> None:
        """Write the pending changes to the terminal, or schedule a retry if the link is congested."""
        if self.is_headless or not self.is_running or self._driver is None or self._exit:
            return
        if self._retry_timer:
            self._retry_timer.cancel()
        write_frame: Callable[[str], None] = self._driver.write
        if _IS_POSIX:
            driver = cast("PacedDriver", self._driver)
            delay_seconds = driver.poll_send_delay()
            if delay_seconds:
                self._retry_timer = asyncio.get_running_loop().call_later(delay_seconds, self._flush_frame)
                return
            write_frame = driver.send_frame

        frame = self.renderer.render_diff()
        if not frame:
            return
        if self._sync_available:
            frame = _BEGIN_SYNCHRONIZED_UPDATE + frame + _END_SYNCHRONIZED_UPDATE
        write_frame(frame)
