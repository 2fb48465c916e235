"""Runs a screen's background work in slices, between key presses."""

import time
from collections.abc import Callable
from functools import partial

from ..context import AppContext, Timer

_MIN_IDLE_SECONDS = 0.01


class BackgroundScheduler:
    """Calls `run_slice` repeatedly, until it returns None instead of the delay in seconds before its next call.

    Args:
        context: Supplies the clock, and the role that limits the share of CPU time.
        enqueue: Adds a callback to the screen's message queue.
        run_slice: Does a few milliseconds of work.
    """

    def __init__(
        self,
        context: AppContext,
        enqueue: Callable[[Callable[[], None]], object],
        run_slice: Callable[[], float | None],
    ) -> None:
        self._context = context
        self._enqueue = enqueue
        self._run_slice = run_slice
        self._timer: Timer | None = None

    def schedule_slice(self, delay_seconds: float) -> None:
        """Run the next slice after `delay_seconds`, instead of at any time that was set earlier."""
        self.cancel_slice()
        # The message queue keeps continuous work from delaying keys. After an idle period it would only add CPU time.
        callback = self._run_from_timer if delay_seconds >= _MIN_IDLE_SECONDS else self._enqueue_slice
        self._timer = self._context.clock.call_later(delay_seconds, callback)

    def cancel_slice(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _enqueue_slice(self) -> None:
        self._enqueue(self._run_and_reschedule)

    def _run_from_timer(self) -> None:
        try:
            self._run_and_reschedule()
        except Exception as error:  # The event loop would only log it. In the message queue, it ends the app.
            self._enqueue(partial(_raise_error, error))

    def _run_and_reschedule(self) -> None:
        start_cpu_time = time.thread_time()
        delay_seconds = self._run_slice()
        if delay_seconds is None:
            self.cancel_slice()
            return
        cpu_seconds = time.thread_time() - start_cpu_time
        idle_seconds = cpu_seconds * self._context.role.get_idle_ratio()
        self.schedule_slice(max(delay_seconds, idle_seconds))


def _raise_error(error: Exception) -> None:
    raise error
