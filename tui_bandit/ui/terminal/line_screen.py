"""A Textual screen that has no widgets, no style sheet and no layout."""

from typing import TypeVar

from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from ...rendering.styled_text import Line

ResultT = TypeVar("ResultT")


class LineScreen(Screen[ResultT], inherit_bindings=False, inherit_css=False):
    """A screen that draws its own `Line`s. The redraw requests from a burst of keys share one frame.

    Attributes:
        lines: The most recent frame.
    """

    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._is_redraw_pending = False

    def compose_lines(self) -> list[Line]:
        """Return a frame that fills the window."""
        raise NotImplementedError

    def handle_redraw_request(self) -> None:
        """Compose a frame, and display it if this screen is active."""
        raise NotImplementedError

    def get_current_lines(self) -> list[Line]:
        """Return the most recent frame, or compose a new one if the window's size has changed."""
        width, height = self.app.size
        if len(self.lines) != height or any(len(line) != width for line in self.lines):
            self.lines = self.compose_lines()
        return self.lines

    def on_screen_resume(self) -> None:
        self.request_redraw()

    def request_redraw(self) -> None:
        if not self._is_redraw_pending:
            self._is_redraw_pending = True
            self.call_later(self._run_pending_redraw)

    def _run_pending_redraw(self) -> None:
        self._is_redraw_pending = False
        self.handle_redraw_request()

    def _extend_compose(self, widgets: list[Widget]) -> None:
        """Omit the tooltip and notification widgets that Textual adds to every screen."""

    def _refresh_layout(self, size: Size | None = None, scroll: bool = False) -> None:
        """Skip Textual's layout."""

    def _compositor_refresh(self) -> None:
        """Skip Textual's rendering."""
