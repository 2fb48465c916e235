"""The role of a user on their own machine."""

from textual.app import App

from ...classroom import permissions
from ...rendering.styled_text import Line
from ...simulation.limits import DEFAULT_LIMITS
from ...simulation.workspace import Workspace
from ..context import Role
from ..screens.live import get_live_screen
from .autosave_scheduler import AutosaveScheduler


class LocalRole(Role):
    """Stores runs and lesson progress on disk. The storage modules are imported lazily, for a faster start."""

    limits = DEFAULT_LIMITS

    def __init__(self) -> None:
        self._autosave_scheduler = AutosaveScheduler()
        self._is_started = False

    @property
    def is_following(self) -> bool:
        return False

    async def start(self, app: App[None]) -> None:
        self._live_screen = get_live_screen(app)
        self._autosave_scheduler.start(self._live_screen.initial_workspace, self._show_error)
        self._is_started = True

    def notify_frame_drawn(self) -> None:
        if self._is_started:
            self._autosave_scheduler.notify_change(self._live_screen.get_workspace())

    def _show_error(self, message: str) -> None:
        self._live_screen.get_active_screen().show_error(message)

    def allows_action(self, action: str) -> bool:
        return action in permissions.LOCAL_ACTIONS

    def get_idle_ratio(self) -> float:
        return 0

    def get_hints(self, screen_hints: list[Line]) -> list[Line]:
        return screen_hints

    def write_autosave(self, workspace: Workspace) -> bool:
        return self._autosave_scheduler.finish_saving(workspace)

    def list_completed_lessons(self) -> set[str]:
        from ...course import progress

        return progress.list_completed_lessons()

    def mark_lesson_completed(self, name: str) -> None:
        from ...course import progress

        progress.mark_lesson_completed(name)
