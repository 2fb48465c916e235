"""The scene: everything that followers see besides the run. Nothing else of the lecturer's screen is broadcast.

It omits the footer, the dialogs and the roster, which are where file names and the password appear.
"""

from typing import NamedTuple

from textual.app import App

from ...classroom.lecture import Lecture
from ...classroom.polls import Ballot
from ...classroom.rounds import RoundView
from ...rendering.capabilities import TerminalCapabilities, use_capabilities
from ...rendering.styled_text import join_spans
from ...simulation.workspace import ViewState
from ..panels.overlay import OverlayContent
from ..screens.base import BaseScreen
from ..screens.live import get_live_screen
from ..screens.roster import RosterScreen
from ..screens.round import RoundScreen
from ..screens.testbed import TestbedDisplay, TestbedScreen

_UNTITLED_LESSON_TITLE = "Lesson"


class OverlayScene(NamedTuple):
    """An overlay's content, with each paragraph as (text, style code) spans that any terminal can lay out."""

    title: str
    note: str
    paragraphs: list[list[tuple[str, str]]]
    masks_outlook: bool
    hides_agent: bool
    highlighted_panel: str

    def create_content(self) -> OverlayContent:
        """Return the box for the active terminal capabilities."""
        lines = [join_spans(spans) for spans in self.paragraphs]
        return OverlayContent(self.title, self.note, lines)


class Scene(NamedTuple):
    """What the lecturer displays. Without `testbed` and `round_view`, it is the run or the race."""

    view_state: ViewState
    enlarged_panel: str = ""
    overlay: OverlayScene | None = None
    ballot: Ballot | None = None
    testbed: TestbedDisplay | None = None
    round_view: RoundView | None = None
    round_view_index: int = 0

    @property
    def is_round_open(self) -> bool:
        return self.round_view is not None and self.round_view.outcome is None

    @property
    def is_awaiting_input(self) -> bool:
        """Whether a poll or a round is open, during which every visitor must follow."""
        return self.ballot is not None or self.is_round_open


def capture_scene(app: App[None], lecture: Lecture) -> Scene:
    """Return the scene of the topmost screen of `app` that followers may see."""
    view_state = get_live_screen(app).get_active_screen().view_state
    screens = [screen for screen in app.screen_stack if isinstance(screen, BaseScreen)]
    screen = next(screen for screen in reversed(screens) if not isinstance(screen, RosterScreen))
    if isinstance(screen, RoundScreen):
        return Scene(view_state, round_view=lecture.create_round_view(), round_view_index=screen.view_index)
    poll = lecture.open_poll
    return Scene(
        view_state,
        enlarged_panel=screen.enlarged_panel,
        overlay=_capture_overlay(screen),
        ballot=poll.ballot if poll else None,
        testbed=screen.capture_display() if isinstance(screen, TestbedScreen) else None,
    )


def _capture_overlay(screen: BaseScreen) -> OverlayScene | None:
    overlay = screen.context.overlay
    if overlay is None:
        return None
    with use_capabilities(TerminalCapabilities()):  # The lecturer's terminal may be more limited than a follower's.
        content = overlay.get_content(screen)
    if not isinstance(content, OverlayContent) or content.is_private:
        return None
    lesson = screen.context.startup_lesson
    is_file_name = lesson is not None and not lesson.is_builtin and content.title == lesson.name
    return OverlayScene(
        title=_UNTITLED_LESSON_TITLE if is_file_name else content.title,
        note=content.note,
        paragraphs=[list(paragraph.iter_spans()) for paragraph in content.paragraphs],
        masks_outlook=overlay.masks_outlook,
        hides_agent=overlay.hides_agent,
        highlighted_panel=overlay.highlighted_panel,
    )
