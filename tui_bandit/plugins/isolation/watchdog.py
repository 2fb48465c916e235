"""Interrupts a call of a user's code that does not return. It is a thread, as signals reach only the main one."""

import os
import threading
import time
from collections.abc import Iterator
from operator import length_hint
from typing import Any

from ...engine.errors import InputError
from ...engine.number_format import parse_number

TIMEOUT_VARIABLE = "TUI_BANDIT_AGENT_TIMEOUT"
_DEFAULT_TIMEOUT_SECONDS = 5.0
_POLL_SECONDS = 0.1
_EXIT_TIMEOUT_SECONDS = 0.2


class CallTimeout(BaseException):
    """Raised inside the interrupted code. It is no `Exception`, so that `except Exception` does not catch it."""


class Watchdog:
    """Watches one call at a time. Its thread is blocked while there is none.

    Attributes:
        thread_id: The thread that is in a call, or None.
        progress_count: Incrementing it restarts the timeout, as between the runs of a batch.
        is_exiting: Whether the user has asked to quit. A call is then interrupted after a fraction of a second.
    """

    def __init__(self) -> None:
        self.reset_state()

    def __reduce__(self) -> str:
        return "WATCHDOG"  # A worker process uses its own.

    def reset_state(self) -> None:
        self.thread_id: int | None = None
        self.progress_count = 0
        self.is_exiting = False
        self._tracked_items: Iterator[Any] = iter(())
        self._timeout_seconds = _DEFAULT_TIMEOUT_SECONDS
        self._lock = threading.Lock()
        self._call_started = threading.Event()
        self._thread: threading.Thread | None = None

    def is_watching_thread(self) -> bool:
        return self.thread_id == threading.get_ident()

    def track_items(self, items: list[Any]) -> Iterator[Any]:
        """Return an iterator over `items`. Each one restarts the timeout, at no cost to the loop."""
        self._tracked_items = iter(items)
        return self._tracked_items

    def start_call(self, timeout_seconds: float) -> None:
        self._timeout_seconds = timeout_seconds
        self.progress_count += 1
        self.thread_id = threading.get_ident()
        if self._thread is None:
            self._thread = threading.Thread(target=self._watch_calls, name="agent-watchdog", daemon=True)
            self._thread.start()
        if not self._call_started.is_set():
            self._call_started.set()

    def finish_call(self) -> None:
        try:
            with self._lock:  # Waits for an interruption that has begun, so that it arrives here at the latest.
                self.thread_id = None
        finally:
            self.thread_id = None

    def _get_progress(self) -> tuple[int, int]:
        return self.progress_count, length_hint(self._tracked_items)

    def _watch_calls(self) -> None:
        stalled_seconds = 0.0  # Counted in polls, so that the time for which the process is suspended is excluded.
        while self._call_started.wait():
            progress = self._get_progress()
            time.sleep(_POLL_SECONDS)
            with self._lock:
                self._call_started.clear()
                if self.thread_id is None:
                    stalled_seconds = 0.0
                    continue
                self._call_started.set()
                stalled_seconds += _POLL_SECONDS
                if progress != self._get_progress():
                    stalled_seconds = 0.0
                elif stalled_seconds >= (_EXIT_TIMEOUT_SECONDS if self.is_exiting else self._timeout_seconds):
                    _interrupt_thread(self.thread_id)


def get_timeout_seconds() -> float:
    text = os.environ.get(TIMEOUT_VARIABLE)
    if not text:
        return _DEFAULT_TIMEOUT_SECONDS
    timeout_seconds = parse_number(text, TIMEOUT_VARIABLE)
    if timeout_seconds <= 0:
        raise InputError(f"{TIMEOUT_VARIABLE} must be above 0, not {timeout_seconds:g}.")
    return timeout_seconds


def _interrupt_thread(thread_id: int) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread_id), ctypes.py_object(CallTimeout))


WATCHDOG = Watchdog()
if hasattr(os, "register_at_fork"):  # A child process has none of its parent's threads.
    os.register_at_fork(after_in_child=WATCHDOG.reset_state)
