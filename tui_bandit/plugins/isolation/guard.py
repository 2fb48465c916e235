"""Calls users' code. Its exceptions, endless loops, output and input become messages with a file and a line.

The code also gets the global random generators to itself: their states are restored when it returns.
"""

import io
import random
import sys
import threading
import traceback
from collections.abc import Callable, Collection
from contextlib import nullcontext
from types import FrameType
from typing import Any, TypeVar

from ...engine.errors import InputError
from .random_state import preserve_numpy_state
from .watchdog import WATCHDOG, CallTimeout, get_timeout_seconds

Result = TypeVar("Result")

_MAX_MESSAGE_LENGTH = 300
_MAX_PRINTED_LENGTH = 200
_MAX_PRINTED_LINE_COUNT = 20
_LOCK = threading.RLock()  # The standard streams and the global generators belong to the whole process.
_reported_locations: set[str] = set()


class ProgramError(InputError):
    """A user's code raised an exception. The message starts with its file and line."""


class ProgramTimeoutError(ProgramError):
    """A call of a user's code did not return in time."""


class Guard:
    """The boundary around the code of one program.

    Attributes:
        file_names: The `co_filename` of each file and notebook cell of the program.
        uses_random_module: Whether the program may use the global generator of the `random` module.
        uses_random_numbers: Whether it may use any generator of `random` or `np.random`, even through a library.
        printed_lines: The location and text of the lines that the latest call printed.
        reports_output: Whether the first output of each source line is copied to standard error.
    """

    def __init__(self, file_names: Collection[str], uses_random_module: bool = True) -> None:
        self.file_names = file_names
        self.uses_random_module = uses_random_module
        self.uses_random_numbers = uses_random_module
        self.printed_lines: list[tuple[str, str]] = []
        self.reports_output = True

    def call(self, function: Callable[..., Result], *arguments: Any, timeout_factor: float = 1) -> Result:
        """Return `function(*arguments)`.

        Raises:
            ProgramError: If it raises anything but `InputError` or `KeyboardInterrupt`, or times out.
        """
        if WATCHDOG.is_watching_thread():  # An outer call is the boundary.
            return function(*arguments)
        timeout_seconds = get_timeout_seconds() * timeout_factor
        with _LOCK:
            try:
                return self._call_isolated(function, arguments, timeout_seconds)
            except (InputError, KeyboardInterrupt):
                raise
            except CallTimeout as error:
                if WATCHDOG.is_exiting:
                    raise ProgramTimeoutError(f"{self.locate_error(error)}: interrupted.") from None
                message = f"still running after {timeout_seconds:g} seconds. Is this loop endless?"
                raise ProgramTimeoutError(f"{self.locate_error(error)}: {message}") from None
            except BaseException as error:
                raise self.convert_error(error) from None
            finally:
                self._report_output()

    def locate_error(self, error: BaseException) -> str:
        """Return the innermost line of the program in the traceback of `error`."""
        frames = list(traceback.walk_tb(error.__traceback__))
        for frame, line_number in reversed(frames):
            if frame.f_code.co_filename in self.file_names:
                return f"{frame.f_code.co_filename}, line {line_number}"
        return next(iter(self.file_names))

    def convert_error(self, error: BaseException) -> ProgramError:
        location = self.locate_error(error)
        detail = str(error)
        if isinstance(error, SyntaxError) and error.filename in self.file_names:
            location = f"{error.filename}, line {error.lineno}"
            detail = error.msg
        elif isinstance(error, SystemExit):
            detail = f"the program called exit({error.code!r})."
        message = f"{location}: {type(error).__name__}: {_format_one_line(detail, _MAX_MESSAGE_LENGTH)}"
        return ProgramError(message.removesuffix(": "))

    def _call_isolated(
        self, function: Callable[..., Result], arguments: tuple[Any, ...], timeout_seconds: float
    ) -> Result:
        stdin = sys.stdin
        stdout = sys.stdout
        random_state = random.getstate() if self.uses_random_module else None
        output = _CapturedOutput(self.file_names)
        try:
            sys.stdin = _REFUSED_INPUT
            sys.stdout = output
            with preserve_numpy_state() if self.uses_random_numbers else nullcontext():
                try:
                    WATCHDOG.start_call(timeout_seconds)
                    return function(*arguments)
                finally:
                    WATCHDOG.finish_call()
        finally:
            sys.stdin = stdin
            sys.stdout = stdout
            self.printed_lines = output.list_lines()
            if random_state is not None:
                random.setstate(random_state)

    def _report_output(self) -> None:
        for location, text in self.printed_lines:
            if self.reports_output and location not in _reported_locations:
                _reported_locations.add(location)
                print(f"{location} printed: {text} (only its first output is shown here)", file=sys.stderr)


class _CapturedOutput(io.TextIOBase):
    """Replaces standard output, and keeps the first lines with the location of their `print`."""

    def __init__(self, file_names: Collection[str]) -> None:
        self._file_names = file_names
        self._lines: list[tuple[str, str]] = []
        self._is_line_open = False

    def write(self, text: str) -> int:
        if self._is_line_open:
            location, start = self._lines[-1]
            self._lines[-1] = (location, (start + text)[:_MAX_PRINTED_LENGTH])
        elif len(self._lines) < _MAX_PRINTED_LINE_COUNT:
            self._lines.append((self._locate_caller(), text))
        else:
            return len(text)
        self._is_line_open = not text.endswith("\n")
        return len(text)

    def list_lines(self) -> list[tuple[str, str]]:
        lines = []
        for location, text in self._lines:
            if text.strip():
                lines.append((location, _format_one_line(text, _MAX_PRINTED_LENGTH)))
        return lines

    def _locate_caller(self) -> str:
        frame: FrameType | None = sys._getframe()
        while frame is not None:
            if frame.f_code.co_filename in self._file_names:
                return f"{frame.f_code.co_filename}, line {frame.f_lineno}"
            frame = frame.f_back
        return next(iter(self._file_names))


class _RefusedInput(io.TextIOBase):
    def read(self, size: int | None = -1) -> str:
        raise EOFError("an agent cannot call input(). Take the value as an argument of its constructor.")

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return self.read()


_REFUSED_INPUT = _RefusedInput()


def _format_one_line(text: str, max_length: int) -> str:
    """Return `text` on one line, truncated and without control characters."""
    line = " ".join(text[:max_length].split())
    return "".join(filter(str.isprintable, line))
