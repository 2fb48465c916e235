"""Textual's POSIX driver, extended to handle slow links, invalid input bytes, suspension and disconnection."""

import contextlib
import os
import re
import select
import signal
import termios
import threading
import time
from codecs import getincrementaldecoder
from typing import Any, TextIO

from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from ...plugins.isolation.watchdog import WATCHDOG
from .flow_control import CURSOR_REPORT_PATTERN, AckWindow
from .rate_limit import RateLimiter, is_remote_multiplexer

_KITTY_KEYBOARD_REQUEST_PATTERN = re.compile(r"\x1b\[>\d+u")
_LEGACY_KEYBOARD_REQUEST = "\x1b[>0u"
_MIN_CURSOR_REPORT_BYTES = len(b"\x1b[1;1R")
_MAX_TERMINAL_CELLS = 300_000
_READ_SIZE_BYTES = 4096

_ESCAPE_POLL_INTERVAL_SECONDS = 0.01
_ESCAPE_POLL_DURATION_SECONDS = 0.5


class FrameAcknowledged(Message):
    """The terminal acknowledged a frame while the next frame was delayed."""


class TerminalDisconnected(Message):
    """The terminal's input was closed."""


class PacedDriver(LinuxDriver):
    """A driver that sends a frame only when its `AckWindow` allows it."""

    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._file = _ErrorSuppressingWriter(self._file)  # type: ignore[assignment, arg-type]
        self._ack_condition = threading.Condition()  # Guards the next two attributes.
        self._ack_window = AckWindow()
        self._is_congested = False
        self._is_disconnected = False
        self._rate_limiter = RateLimiter() if is_remote_multiplexer(os.environ) else None
        self._stop_pipe: tuple[int, int] | None = None  # The read end and the write end.

    def start_application_mode(self) -> None:
        self._stop_pipe = self._stop_pipe or os.pipe()
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def close(self) -> None:
        """Release the driver's resources. Textual calls this on suspension as well as on exit."""
        super().close()
        for file_descriptor in self._stop_pipe or ():
            os.close(file_descriptor)
        self._stop_pipe = None

    def write(self, data: str) -> None:
        """Write `data`, but replace Textual's request for the Kitty keyboard protocol.

        With that protocol, Textual misreads the keypad, control keys on non-Latin layouts, and shifted keys in some
        terminals. Its own switch also disables the parser, which would read a stray Kitty sequence as digit keys.
        """
        if _KITTY_KEYBOARD_REQUEST_PATTERN.fullmatch(data):
            data = _LEGACY_KEYBOARD_REQUEST
        super().write(data)

    def poll_send_delay(self) -> float:
        """Return 0 if a frame may be sent now, otherwise the seconds until the next attempt.

        If acknowledgments are outstanding, the next one posts `FrameAcknowledged`.
        """
        if self._rate_limiter and (delay_seconds := self._rate_limiter.compute_delay_seconds(time.monotonic())):
            return delay_seconds
        with self._ack_condition:
            delay_seconds = self._ack_window.poll_send_delay()
            self._is_congested = delay_seconds > 0
            return delay_seconds

    def send_frame(self, frame: str) -> None:
        """Write `frame`, and request its acknowledgment."""
        if self._rate_limiter:
            self._rate_limiter.record_usage(len(frame.encode()), time.monotonic())
        with self._ack_condition:
            frame = self._ack_window.record_frame(frame)
        self.write(frame)

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.Resize) and message.size.area > _MAX_TERMINAL_CELLS:
            return  # No real terminal is this large: the size was typed as an escape sequence.
        if isinstance(message, events.Key) and message.key == "ctrl+c":
            WATCHDOG.is_exiting = True  # The event loop cannot handle the key while a user's agent blocks it.
        if isinstance(message, events.CursorPosition):
            self._handle_ack()
        else:
            super().process_message(message)

    def run_input_thread(self) -> None:
        """Read and parse input until the driver stops or the terminal disconnects.

        This replaces Textual's loop, which crashes on invalid UTF-8, busy-loops after a hangup, and polls while idle.
        """
        assert self._stop_pipe
        stop_pipe_reader, _ = self._stop_pipe
        parser = XTermParser()
        decoder = getincrementaldecoder("utf-8")(errors="ignore")
        poll_deadline = 0.0
        while True:
            # The parser needs a timeout only after recent input, to tell the escape key from the start of a sequence.
            timeout = _ESCAPE_POLL_INTERVAL_SECONDS if time.monotonic() < poll_deadline else None
            readable, _, _ = select.select([self.fileno, stop_pipe_reader], [], [], timeout)
            if stop_pipe_reader in readable:
                os.read(stop_pipe_reader, 1)
                return

            messages: list[Message] = []
            if readable:
                data = self._read_input()
                if not data:
                    self._is_disconnected = True
                    self.send_message(TerminalDisconnected())
                    return
                if CURSOR_REPORT_PATTERN.fullmatch(data):  # One follows each frame, and the parser is slow.
                    self._handle_ack()
                    continue
                poll_deadline = time.monotonic()
                if not _ends_with_cursor_report(data):
                    poll_deadline += _ESCAPE_POLL_DURATION_SECONDS
                text = decoder.decode(data)
                if text:  # The parser treats an empty string as the end of the input.
                    messages += parser.feed(text)
            messages += parser.tick()
            for message in messages:
                self.process_message(message)

    def disable_input(self) -> None:
        if self._stop_pipe and self._key_thread and self._key_thread.is_alive():
            self._wait_for_acks()
            _, stop_pipe_writer = self._stop_pipe
            os.write(stop_pipe_writer, b".")
        super().disable_input()

    def _sigtstp_application(self, *_: object) -> None:
        """Suspend the job, and return when it is in the foreground again.

        Textual sends SIGSTOP, which freezes the app if there is no job-control shell to continue it. The kernel
        discards SIGTSTP in that case, because the process group is orphaned.
        """
        self.suspend_application_mode()
        stop_handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        continue_handler = signal.signal(signal.SIGCONT, signal.SIG_DFL)
        os.killpg(os.getpgrp(), signal.SIGTSTP)  # The shell waits for the whole group, including a wrapper script.
        with contextlib.suppress(termios.error):
            termios.tcdrain(self.fileno)  # After `bg`, this stops the process until `fg`.
        signal.signal(signal.SIGTSTP, stop_handler)
        signal.signal(signal.SIGCONT, continue_handler)
        self._must_signal_resume = True
        self.resume_application_mode()

    def _read_input(self) -> bytes:
        """Return the available input, which is empty if the terminal is disconnected."""
        try:
            return os.read(self.fileno, _READ_SIZE_BYTES)
        except OSError:
            return b""

    def _handle_ack(self) -> None:
        with self._ack_condition:
            self._ack_window.record_ack()
            self._ack_condition.notify()
            if self._is_congested:
                self._is_congested = False
                self.send_message(FrameAcknowledged())

    def _wait_for_acks(self) -> None:
        """Wait for the outstanding replies. One that arrived after the app exits would become input to the shell."""
        with self._ack_condition:
            self._ack_condition.wait_for(
                lambda: self._ack_window.is_empty or self._is_disconnected, self._ack_window.get_exit_timeout()
            )
            self._ack_window.clear()


def _ends_with_cursor_report(data: bytes) -> bool:
    return data.endswith(b"R") and len(data) >= _MIN_CURSOR_REPORT_BYTES


class _ErrorSuppressingWriter:
    """An unbuffered writer that ignores I/O errors.

    An exception would end Textual's writer thread, and the app would hang once that thread's queue was full.
    """

    def __init__(self, file: TextIO) -> None:
        self._file_descriptor = file.fileno()

    def write(self, text: str) -> None:
        remaining_bytes = memoryview(text.encode(errors="replace"))
        with contextlib.suppress(OSError):
            while remaining_bytes:
                written_count = os.write(self._file_descriptor, remaining_bytes)
                remaining_bytes = remaining_bytes[written_count:]

    def flush(self) -> None:
        """Do nothing, because `write` does not buffer."""
