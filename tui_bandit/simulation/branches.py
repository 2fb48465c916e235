"""The alternative histories of one timeline. Each stores only the steps in which it differs from another."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

from ..engine.spec import Spec
from .snapshot import RunSnapshot


class HistoryTail(NamedTuple):
    """The steps after `start_step`, with the spec changes and checkpoints of the whole history that they end."""

    start_step: int
    arms: "array[int]"
    rewards: "array[float]"
    sources: "array[int]"
    spec_changes: dict[int, Spec]
    checkpoints: list[RunSnapshot]
    checkpoint_interval: int


class Branch:
    """One history of a timeline. A truncation ends the active branch and starts another.

    An inactive branch is the first `tail.start_step` steps of `base`, followed by `tail`. References lead only toward
    the active branch, so a discarded tail is freed as soon as no undo level needs it.
    """

    def __init__(self) -> None:
        self.base: Branch | None = None
        self.tail: HistoryTail | None = None

    def iter_inactive_chain(self) -> Iterator["Branch"]:
        """Yield this branch and its successive bases, up to but excluding the active branch."""
        branch = self
        while branch.base is not None:
            yield branch
            branch = branch.base
