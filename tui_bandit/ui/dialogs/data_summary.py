"""The dialog that shows how a data file was read."""

from textual.events import Key

from ...engine.problem import Problem
from ...rendering.styled_text import Line, TextStyle, wrap_lines
from ...reports import data_summary
from .base import Dialog, DialogContent


class DataSummaryDialog(Dialog[None]):
    """Shows the summary of `problem.data`. A key that it does not use closes it and has its usual effect."""

    MAX_WIDTH = 78
    KEY_HINTS = "enter closes, and D shows this again"

    def __init__(self, problem: Problem, values_hidden: bool) -> None:
        super().__init__("Your data")
        self._problem = problem
        self._values_hidden = values_hidden
        self._rows: list[Line] = []
        self._formatted_width = 0

    def apply_key(self, event: Key) -> bool:
        if super().apply_key(event):
            return True
        self.dismiss()
        return event.key == "D"

    def draw_content(self, width: int) -> DialogContent:
        if width != self._formatted_width:
            self._formatted_width = width
            self._rows = wrap_lines(self._format_summary(width), width)
        return DialogContent(self._rows)

    def _format_summary(self, width: int) -> list[Line]:
        lines = [*data_summary.format_reading(self._problem, width), Line()]
        if self._values_hidden:
            lines.append(TextStyle.MUTED("The means are hidden. h shows them."))
        else:
            # The conclusion precedes the table, which can be longer than the screen.
            lines += [*data_summary.format_conclusion(self._problem, width), Line()]
            lines += data_summary.format_sample_table(self._problem)
        return lines
