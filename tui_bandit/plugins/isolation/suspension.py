"""Suspends a user's loop at each pull, and resumes it with the reward. The loop runs in a greenlet."""

import sys
import threading
from collections.abc import Callable, Collection
from typing import Any

from greenlet import getcurrent, greenlet


class MissedSiteError(BaseException):
    """Stops a loop that keeps drawing its own rewards, before it reaches its plots and output files."""


class SuspendedLoop(greenlet):
    """A call of `function` that returns to its caller at each `request_reward`.

    `function` must not refer to this object: a greenlet in a reference cycle is never collected.

    Attributes:
        site_key: The `RewardSite` at which the program requests rewards, or "" for none.
        remaining_miss_count: How many further times it may pass another site.
    """

    def __init__(self, function: Callable[[], None], site_key: str) -> None:
        super().__init__(function)
        self.site_key = site_key
        self.remaining_miss_count = sys.maxsize
        self._thread_id = threading.get_ident()

    def can_resume(self) -> bool:
        """Return whether it is unfinished, and belongs to the calling thread."""
        return not self.dead and self._thread_id == threading.get_ident()

    def resume(self, *reward: float) -> Any:
        """Run to the next pull, and return its arm. The first call takes no reward."""
        self.gr_context = getcurrent().gr_context  # It holds the caller's `np.errstate`.
        return self.switch(*reward)

    def get_local_variables(self, file_names: Collection[str]) -> dict[str, Any]:
        """Return the variables of the suspended functions in `file_names`. A caller's take precedence."""
        variables: dict[str, Any] = {}
        frame = self.gr_frame
        while frame is not None:
            if frame.f_code.co_filename in file_names:
                variables.update(frame.f_locals)
            frame = frame.f_back
        return variables


def is_suspendable() -> bool:
    return isinstance(getcurrent(), SuspendedLoop)


def request_reward(arm: Any) -> Any:
    """Suspend the current loop, and return the reward with which it is resumed."""
    parent: Any = getcurrent().parent
    return parent.switch(arm)


def limit_missed_sites(miss_count: int) -> None:
    """Make the current loop raise `MissedSiteError` after it passes other sites `miss_count` times."""
    loop: Any = getcurrent()
    loop.remaining_miss_count = miss_count


def is_active_site(site_key: str) -> bool:
    """Return whether the current loop requests its rewards at the site `site_key`."""
    loop = getcurrent()
    if not isinstance(loop, SuspendedLoop):
        return False
    if loop.site_key == site_key:
        return True
    loop.remaining_miss_count -= 1
    if loop.remaining_miss_count < 0:
        raise MissedSiteError("it draws rewards that this bandit cannot replace.")
    return False
