"""The interfaces through which dialogs, screens, overlays and roles call each other without an import cycle."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from rich.style import Style
from textual.app import App
from textual.events import Key
from textual.geometry import Size
from textual.screen import Screen

from ..rendering.styled_text import Line
from ..rendering.themes import Theme, ThemeRegistry
from ..simulation.limits import Limits
from ..simulation.workspace import Workspace

if TYPE_CHECKING:
    from ..course.lesson import Lesson

# Performs a key's action. Returns the message for the footer, if any, or raises InputError.
Command = Callable[[], str | None]


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """The screens' source of time and timers. Tests substitute a fake."""

    def now(self) -> float:
        """Return the monotonic time in seconds."""
        return time.monotonic()

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return asyncio.get_running_loop().call_later(seconds, callback)


class HostScreen(Protocol):
    """A screen, as seen by the overlay or dialog that it displays."""

    context: "AppContext"
    lines: list[Line]  # The most recent frame.

    @property
    def app(self) -> App[Any]: ...

    def run_command(self, command: Command) -> None:
        """Run `command`, and show its message or its InputError in the footer."""

    def redraw_with_message(self, message: str) -> None:
        """Show `message` in the footer, in place of any other."""

    def show_error(self, message: str) -> None:
        """Show `message` in the footer as a warning."""

    async def open_dialog(self, dialog: Screen[Any], on_result: Callable[[Any], str | None]) -> None:
        """Open `dialog`, and run `on_result` as a command unless the dialog is canceled."""


class OverlayBox(Protocol):
    """An overlay's content for one frame."""

    def measure_height(self, width: int, /) -> int: ...

    def draw_box(self, width: int, height: int, /) -> list[Line]: ...


class PollQuestion(NamedTuple):
    """A question for the class. An answer is the number of an option, from 1, or any number if there are no options.

    Attributes:
        paragraphs: The question. The last paragraph is repeated above the tally.
        option_labels: The text of each choice or arm.
        grade_answer: Returns whether an answer is correct, or None if that is not known. Called after `submit_answer`.
        submit_answer: Moves the screens on to the solution, given the class's most common answer, if there is any.
        lists_options: Whether to display the options, which is unnecessary for arms.
        masks_outlook: Whether the outlook panel would disclose the answer.
        explanation: Displayed below the tally.
    """

    paragraphs: Sequence[Line]
    option_labels: tuple[str, ...]
    grade_answer: Callable[[str], bool | None]
    submit_answer: Callable[[str | None], Awaitable[None]]
    lists_options: bool = False
    masks_outlook: bool = False
    explanation: Sequence[Line] = ()


class Overlay(Protocol):
    """A lesson or the quiz: a box at the bottom of a screen, which receives each key before the screen does."""

    masks_outlook: bool  # Whether to hide the outlook panel's numbers, which would reveal an answer.
    hides_agent: bool  # Whether to omit the agent's name, its parameters and the outlook panel.
    highlighted_panel: str  # A panel name, or "" for none.

    def get_content(self, screen: HostScreen) -> OverlayBox | None:
        """Return the box to draw on `screen`, if any. Called before each frame, so it may poll the run's state."""

    def get_hints(self, screen_hints: list[Line]) -> list[Line]:
        """Return the footer hints that replace `screen_hints`."""

    async def handle_key(self, event: Key, screen: HostScreen) -> bool:
        """Handle a key press, and return whether the overlay consumed it."""

    def create_poll_question(self) -> PollQuestion | None:
        """Return the question that is waiting for an answer, if any."""

    def close(self) -> None:
        """Undo the overlay's temporary changes to the screens."""


def is_agent_hidden(overlay: Overlay | None) -> bool:
    """Return whether there is an `overlay`, and it hides the agent."""
    return overlay is not None and overlay.hides_agent


class Role(Protocol):
    """The kind of user (local, presenter or visitor), which determines permissions, limits and storage."""

    limits: Limits

    @property
    def is_following(self) -> bool:
        """Whether the screen mirrors a presenter's run."""

    async def start(self, app: App[None]) -> None:
        """Start the role's background work. Called once, after the first screen is mounted."""

    def notify_frame_drawn(self) -> None:
        """React to a new frame, which may show a changed run."""

    def allows_action(self, action: str) -> bool:
        """Return whether `action` exists for this role. Help and the palette omit those that do not."""

    def get_idle_ratio(self) -> float:
        """Return how long to idle after background work, as a multiple of the CPU time that the work took."""

    def get_hints(self, screen_hints: list[Line]) -> list[Line]:
        """Return the footer hints that replace `screen_hints`."""

    def get_notice(self) -> Line:
        """Return the text that the footer shows before any message. It is usually empty."""
        return Line()

    def notify_key_pressed(self) -> None:
        """React to a key press, before any screen does."""
        return

    async def run_class_action(self, action: str, screen: HostScreen) -> None:
        """Perform one of the keymap's "Class" actions that this role allows."""
        return

    def write_autosave(self, workspace: Workspace) -> bool:
        """Finish saving at exit, if this role has storage, and return whether `workspace` can be resumed."""

    def list_completed_lessons(self) -> set[str]:
        """Return the names of the built-in lessons that the user has completed."""

    def mark_lesson_completed(self, name: str) -> None:
        """Add `name` to the completed lessons."""


class AppContext(Protocol):
    """The app, as seen by screens, dialogs and overlays."""

    clock: Clock
    role: Role
    overlay: Overlay | None
    startup_lesson: "Lesson | None"  # From the --lesson option.
    theme_registry: ThemeRegistry
    active_theme: Theme
    rich_styles: dict[str, Style]  # Keyed by TextStyle value.

    @property
    def size(self) -> Size:
        """The size of the window."""

    def display_frame(self, lines: list[Line]) -> None:
        """Send a whole screen of `lines` to the terminal, in the active theme."""

    def use_theme(self, theme: Theme) -> None:
        """Make `theme` the active theme."""

    def set_overlay(self, overlay: Overlay | None) -> None:
        """Make `overlay` the active overlay, closing any other."""

    def start_quiz(self) -> None:
        """Open the quiz on the live screen."""

    def start_lesson(self, lesson: "Lesson") -> None:
        """Schedule `lesson` to start. It replaces the current run."""

    async def open_lesson_menu(self, screen: HostScreen) -> None:
        """Open the menu of lessons over `screen`."""
