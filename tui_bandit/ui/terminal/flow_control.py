"""Flow control based on acknowledgments.

The backlog of a slow link accumulates in downstream buffers, so no write blocks. Each frame therefore ends with a
cursor position query, whose reply acknowledges the frame. A terminal that never replies gets no flow control.
"""

import re
import time
from collections import deque
from typing import NamedTuple

CURSOR_REPORT_PATTERN = re.compile(rb"\x1b\[\d+;\d+R")  # The reply to the query.

_CURSOR_POSITION_QUERY = "\x1b[6n"
_MAX_UNACKNOWLEDGED_BYTES = 1500  # 50 ms of output on a slow link.
_ACK_TIMEOUT_SECONDS = 3.0
_FIRST_ACK_TIMEOUT_SECONDS = 1.0  # On exit, for a terminal that has sent no acknowledgment yet.


class _SentFrame(NamedTuple):
    send_time: float
    byte_count: int


class AckWindow:
    """The frames that a terminal has not acknowledged yet."""

    def __init__(self) -> None:
        self._frames: deque[_SentFrame] = deque()
        self._has_received_ack = False

    @property
    def is_empty(self) -> bool:
        return not self._frames

    def record_frame(self, frame: str) -> str:
        """Return `frame` with a request to acknowledge it. Until the first reply, only one request is outstanding."""
        if self._frames and not self._has_received_ack:
            return frame
        self._frames.append(_SentFrame(time.monotonic(), len(frame.encode())))
        return frame + _CURSOR_POSITION_QUERY

    def record_ack(self) -> None:
        self._has_received_ack = True
        if self._frames:
            self._frames.popleft()

    def poll_send_delay(self) -> float:
        """Return 0 if a frame may be sent now, otherwise the seconds until it may without an acknowledgment."""
        is_congested = (
            self._has_received_ack
            and len(self._frames) > 1
            and sum(frame.byte_count for frame in self._frames) > _MAX_UNACKNOWLEDGED_BYTES
        )
        if not is_congested:
            return 0
        remaining_seconds = self._get_remaining_seconds(_ACK_TIMEOUT_SECONDS)
        if remaining_seconds == 0:
            self._frames.popleft()  # Assume that its acknowledgment was lost, so the screen cannot freeze permanently.
        return remaining_seconds

    def get_exit_timeout(self) -> float:
        """Return how long to wait for the outstanding replies, which would otherwise become input to the shell."""
        timeout = _ACK_TIMEOUT_SECONDS if self._has_received_ack else _FIRST_ACK_TIMEOUT_SECONDS
        return self._get_remaining_seconds(timeout)

    def clear(self) -> None:
        self._frames.clear()

    def _get_remaining_seconds(self, timeout: float) -> float:
        """Return the time until the newest unacknowledged frame is `timeout` seconds old, or 0 if there is none."""
        if not self._frames:
            return 0
        return max(0, self._frames[-1].send_time + timeout - time.monotonic())
