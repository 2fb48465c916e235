"""The Textual app, which owns the theme, the role and the overlay, and implements `AppContext`."""

from typing import TYPE_CHECKING, Any, ClassVar, cast

from textual import events
from textual.binding import Binding, BindingType

from ..rendering.capabilities import get_capabilities
from ..rendering.styled_text import Line
from ..rendering.themes import Theme, ThemeRegistry
from ..simulation.workspace import Workspace
from .context import Clock, HostScreen, Overlay, Role
from .roles.local import LocalRole
from .screens.base import BaseScreen
from .screens.live import LiveScreen, get_live_screen
from .screens.mouse import MouseController
from .terminal.base_app import TerminalApp

if TYPE_CHECKING:
    from ..course.lesson import Lesson
    from .dialogs.base import Dialog


class BanditApp(TerminalApp):
    """The interactive app. Overlays are imported on first use, so that they do not delay the first frame."""

    TITLE = "tui-bandit"
    ENABLE_COMMAND_PALETTE = False  # BaseScreen builds its own palette from the keymap.
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(
        self,
        workspace: Workspace,
        lesson: "Lesson | None" = None,
        *,
        theme_name: str | None = None,
        theme_registry: ThemeRegistry | None = None,
        role: Role | None = None,
        clock: Clock | None = None,
    ) -> None:
        """Create the app.

        Args:
            workspace: The run or race to show first.
            lesson: A lesson to start immediately.
            theme_name: The initial theme. The default depends on the terminal's color depth.
            theme_registry: The available themes. The default has the built-in themes and the user's.
            role: The kind of user. The default is a local user.
            clock: The source of time. The default is the system's monotonic clock.

        Raises:
            InputError: If `theme_name` cannot be loaded.
        """
        super().__init__()
        self.animation_level = "none"
        self.clock = clock or Clock()
        self.role: Role = role or LocalRole()
        self.overlay: Overlay | None = None
        self.startup_lesson = lesson
        self.theme_registry = theme_registry or ThemeRegistry()
        has_color = get_capabilities().has_color
        self.use_theme(self.theme_registry.select_initial_theme(theme_name, self.color_system, has_color))
        self._mouse_controller = MouseController(self)
        self._initial_workspace = workspace
        self._live_screen: LiveScreen | None = None

    def get_default_screen(self) -> LiveScreen:
        self._live_screen = LiveScreen(self, self._initial_workspace)
        return self._live_screen

    def get_workspace(self) -> Workspace:
        """Return the current workspace. Also valid before the app starts and after it exits."""
        if self._live_screen is None:
            return self._initial_workspace
        return self._live_screen.get_workspace()

    async def on_mount(self, event: events.Mount) -> None:
        await self.role.start(self)

    async def on_event(self, event: events.Event) -> None:
        is_new_input = isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        if not is_new_input or not await self._dispatch_input(event):
            await super().on_event(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.role.allows_action(action)

    def display_frame(self, lines: list[Line]) -> None:
        self.display_lines([Line(line.cells, line.styles.translate(self._style_ids)) for line in lines])

    def set_overlay(self, overlay: Overlay | None) -> None:
        if self.overlay is not None and self.overlay is not overlay:
            self.overlay.close()
        self.overlay = overlay

    def start_quiz(self) -> None:
        from .overlays.quiz import QuizOverlay

        self.set_overlay(QuizOverlay(get_live_screen(self)))

    def start_lesson(self, lesson: "Lesson") -> None:
        from .overlays.lesson import LessonOverlay

        overlay = LessonOverlay(get_live_screen(self), lesson)
        self.call_later(overlay.start)

    async def open_lesson_menu(self, screen: HostScreen) -> None:
        from .overlays.lesson_menu import open_lesson_menu

        await open_lesson_menu(screen, title="Lessons")

    async def _dispatch_input(self, event: events.Event) -> bool:
        """Pass `event` to the dialog, the mouse controller or the overlay. Return whether it was consumed."""
        if not self.is_running:  # The event was queued before the shutdown, which closes every screen.
            return True
        if self.screen.is_modal and cast("Dialog[Any]", self.screen).handle_input(event):
            return True
        if not isinstance(self.screen, BaseScreen):
            return False
        if isinstance(event, events.MouseEvent):
            await self._mouse_controller.handle_event(event, self.screen)
            return True
        if not isinstance(event, events.Key):
            return False
        self.role.notify_key_pressed()
        if self.overlay is None or self.screen.IS_CLASS_SCREEN:
            return False
        return await self.overlay.handle_key(event, self.screen)

    def use_theme(self, theme: Theme) -> None:
        self.active_theme = theme
        self.rich_styles = theme.build_styles()
        self._style_ids = self.renderer.create_style_table(self.rich_styles)
