"""Decides when the app's runs are saved. Its timer runs only after a frame, so a paused app goes idle."""

import asyncio
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from ...engine.errors import InputError
from ...simulation.workspace import Workspace

if TYPE_CHECKING:
    from ...persistence.autosave import Autosaver

SAVE_INTERVAL_SECONDS = 2.0
_BUSY_RETRY_SECONDS = 0.2


class AutosaveScheduler:
    def __init__(self) -> None:
        self._show_error: Callable[[str], None] | None = None
        self._workspace: Workspace | None = None  # A copy, as of the last frame.
        self._timer: asyncio.TimerHandle | None = None

    @cached_property
    def _autosaver(self) -> "Autosaver":
        from ...persistence.autosave import Autosaver  # Not needed for the first frame.

        return Autosaver()

    def start(self, initial_workspace: Workspace, show_error: Callable[[str], None]) -> None:
        """Begin with `initial_workspace`, which no command has modified yet."""
        self._show_error = show_error
        if initial_workspace.resumed_path is not None:
            self._autosaver.adopt_file(initial_workspace.resumed_path, initial_workspace)

    def notify_change(self, workspace: Workspace) -> None:
        """Schedule a save of `workspace`, which may have changed."""
        self._set_workspace(workspace)
        if self._timer is None and workspace.run_ids:
            self._start_timer(SAVE_INTERVAL_SECONDS)

    def finish_saving(self, workspace: Workspace) -> bool:
        """Save `workspace`, wait for every write, and return whether it has any steps to save.

        Raises:
            InputError: If a file cannot be written.
        """
        self._set_workspace(workspace)
        is_saved = self._autosaver.finish_run(workspace)
        self._autosaver.collect_writes()
        return is_saved

    def _set_workspace(self, workspace: Workspace) -> None:
        """Track `workspace`. If it replaces a run, save that run's last steps first."""
        if self._workspace is not None and not workspace.contains_runs(self._workspace.run_ids):
            self._autosaver.release_run(self._workspace)
        self._workspace = workspace.copy()

    def _start_timer(self, delay_seconds: float) -> None:
        self._timer = asyncio.get_running_loop().call_later(delay_seconds, self._save_changes)

    def _save_changes(self) -> None:
        assert self._workspace is not None
        assert self._show_error is not None
        self._timer = None
        if self._autosaver.is_busy:
            self._start_timer(_BUSY_RETRY_SECONDS)
            return
        try:
            self._autosaver.collect_writes()
        except InputError as error:
            self._show_error(f"The run is not being kept. {error} w writes it elsewhere.")
        if self._autosaver.save_changes(self._workspace) and self._timer is None:
            self._start_timer(SAVE_INTERVAL_SECONDS)  # To collect the result.
