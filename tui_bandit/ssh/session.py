"""One SSH session: its terminal, its slot and its idle timeout, and an app of its own if there is no lecturer."""

import asyncio
import re
import signal
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Protocol

import asyncssh

from ..ui.terminal.flow_control import CURSOR_REPORT_PATTERN
from .app_process import AppProcess
from .config import ServerConfig, VisitorConfig
from .event_log import describe_client, logger
from .launcher import VisitorLauncher
from .pseudo_terminal import limit_size

# The client's terminal type and environment are untrusted: only these variables, with such values, reach the app.
_FORWARDED_VARIABLES = ("COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE")
_SAFE_VALUE_PATTERN = re.compile(r"[\w.+@-]{1,40}", re.ASCII)
_FALLBACK_TERMINAL_TYPE = "vt100"
_ASCII_USERNAME = "ascii"

INPUT_RESET_SEQUENCE = (
    "\x1b[?1000l\x1b[?1003l\x1b[?1006l\x1b[?1015l"  # Disable mouse reporting.
    "\x1b[?1004l"  # Disable focus reporting.
    "\x1b[?2004l"  # Disable bracketed paste.
    "\x1b[?2026l"  # End a synchronized update.
    "\x1b[?2048l"  # Disable resize reporting.
    "\x1b[<u"  # Disable the Kitty keyboard protocol.
)
SCREEN_RESET_SEQUENCE = (
    "\x1b[?1049l"  # Leave the alternate screen.
    "\x1b[?7h"  # Enable line wrapping.
    "\x1b[?25h"  # Show the cursor.
    "\x1b[m"  # Reset the text attributes.
)
START_FAILURE_MESSAGE = "The server can't start another app just now."

EXIT_SUCCESS = 0
EXIT_FAILURE = 1
_EXIT_USAGE_ERROR = 2
_EXIT_TERMINATED = 128 + signal.SIGTERM


class SessionRegistry(Protocol):
    """Tracks the sessions that have started, and limits their number."""

    @property
    def session_count(self) -> int:
        """The number of registered sessions."""

    def register_session(self, session: "TerminalSession") -> int | None:
        """Assign a free slot to `session` and return its index, or return None if all slots are in use."""

    def unregister_session(self, session: "TerminalSession") -> None:
        """Release the slot of `session`."""


class TerminalSession(asyncssh.SSHServerSession[bytes]):
    """The base class of sessions. Subclasses implement `begin_session` and `close_session`."""

    _channel: asyncssh.SSHServerChannel[bytes]
    _idle_timer: asyncio.TimerHandle  # Valid while `_slot_index` is set.

    def __init__(self, config: ServerConfig, registry: SessionRegistry, launcher: VisitorLauncher) -> None:
        self._config = config
        self._visitor_config = config.visitor_config
        self._registry = registry
        self._launcher = launcher
        self._loop = asyncio.get_running_loop()
        self._client_description = ""
        self._environment: dict[str, str] = {}
        self._size = limit_size(0, 0)
        self._slot_index: int | None = None
        self._app: AppProcess | None = None
        self._last_activity_time = self._loop.time()

    def begin_session(self) -> None:
        """Start to serve the visitor, who has a terminal and a slot."""
        raise NotImplementedError

    def close_session(self, message: str) -> None:
        """Restore the visitor's terminal, show `message`, and close the channel."""
        raise NotImplementedError

    # asyncssh callbacks

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan
        self._client_description = describe_client(chan)
        if chan.get_extra_info("username") == _ASCII_USERNAME:
            self._visitor_config = replace(self._visitor_config, ascii_only=True)

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        self._environment["TERM"] = term_type if _SAFE_VALUE_PATTERN.fullmatch(term_type) else _FALLBACK_TERMINAL_TYPE
        self._size = limit_size(*term_size[:2])
        return True

    def shell_requested(self) -> bool:
        """Accept the request: the app runs instead of a shell. The base class rejects commands and subsystems."""
        return True

    def session_started(self) -> None:
        if self._environment.get("TERM", "dumb") == "dumb":
            self._close_channel("tui-bandit needs a terminal. Try ssh -t, with TERM set.", _EXIT_USAGE_ERROR)
            return
        self._slot_index = self._registry.register_session(self)
        if self._slot_index is None:
            logger.info("%s was turned away: the room is full", self._client_description)
            message = f"The room is full, at {self._config.max_visitor_count} visitors. Try again in a while."
            self._close_channel(message, EXIT_FAILURE)
            return
        self._copy_client_environment()
        self._last_activity_time = self._loop.time()
        self._idle_timer = self._loop.call_later(self._config.idle_timeout_seconds, self._check_idle_timeout)
        logger.info("%s joined; %d here", self._client_description, self._registry.session_count)
        self.begin_session()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self._size = limit_size(width, height)
        if self._app:
            self._app.set_size(self._size)

    def pause_writing(self) -> None:
        if self._app:
            self._app.pause_output()

    def resume_writing(self) -> None:
        if self._app:
            self._app.resume_output()

    def eof_received(self) -> bool:
        self.close_session("")
        return True  # Keep the channel open for the last output.

    # Helpers for subclasses

    def _start_app(self, visitor_config: VisitorConfig, on_exit: Callable[[int], None]) -> AppProcess | None:
        """Start and return the visitor's app, or log the error and return None."""
        assert self._slot_index is not None
        start_process = partial(
            self._launcher.start_process,
            environment=self._environment,
            config=visitor_config,
            slot_index=self._slot_index,
        )
        try:
            self._app = AppProcess(self._channel, self._size, start_process, on_exit)
        except OSError as error:
            logger.warning("%s got no app: %s", self._client_description, error)
        return self._app

    def _release_slot(self, event: str = "left") -> None:
        if self._slot_index is not None:
            self._slot_index = None
            self._idle_timer.cancel()
            self._registry.unregister_session(self)
            logger.info("%s %s; %d here", self._client_description, event, self._registry.session_count)

    def _close_channel(self, message: str, exit_status: int) -> None:
        if self._channel.is_closing():
            return
        if message:
            self._channel.write(f"{message}\r\n".encode())
        self._channel.exit(exit_status)

    def _copy_client_environment(self) -> None:
        client_environment = self._channel.get_environment()
        for name in _FORWARDED_VARIABLES:
            value = client_environment.get(name, "")
            if _SAFE_VALUE_PATTERN.fullmatch(value):
                self._environment[name] = value

    def _check_idle_timeout(self) -> None:
        timeout_seconds = self._config.idle_timeout_seconds
        remaining_seconds = self._last_activity_time + timeout_seconds - self._loop.time()
        if remaining_seconds > 0:
            self._idle_timer = self._loop.call_later(remaining_seconds, self._check_idle_timeout)
        else:
            self.close_session(f"Closed after {timeout_seconds / 60:.3g} minutes without a key.")


class VisitorSession(TerminalSession):
    """A session on a server without a lecturer, which lasts as long as its app."""

    _exit_message = ""

    def begin_session(self) -> None:
        if self._start_app(self._visitor_config, self._handle_app_exit) is None:
            self._release_slot()
            self._close_channel(START_FAILURE_MESSAGE, EXIT_FAILURE)

    def close_session(self, message: str) -> None:
        if self._app:
            self._exit_message = message
            self._app.terminate()

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        if CURSOR_REPORT_PATTERN.sub(b"", data):  # The terminal sends these reports automatically.
            self._last_activity_time = self._loop.time()
        if self._app:
            self._app.write_input(data)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._app:
            self._app.kill()

    def _handle_app_exit(self, exit_code: int) -> None:
        self._app = None
        is_normal_exit = exit_code in (EXIT_SUCCESS, _EXIT_TERMINATED)
        if is_normal_exit or self._exit_message or self._channel.is_closing():
            self._release_slot()
            self._close_channel(self._exit_message, EXIT_SUCCESS)
            return
        self._release_slot(f"lost their app ({exit_code})")
        # An app that crashed has not restored the visitor's terminal.
        message = INPUT_RESET_SEQUENCE + SCREEN_RESET_SEQUENCE + "The app stopped. Connect again for a new one."
        self._close_channel(message, EXIT_FAILURE)
