"""The prompt dialog: one line of text, validated as it is typed."""

from collections.abc import Callable

from ...engine.errors import InputError
from ...rendering.styled_text import Line, TextStyle
from ..terminal.line_screen import ResultT
from .base import Dialog, DialogContent, EditorField
from .line_editor import LineEditor

_EDITOR_ROW_INDEX = 1
_MIN_MESSAGE_HEIGHT = 2


class PromptDialog(Dialog[ResultT]):
    """A text editor with a message below it.

    Args:
        title: The dialog's title.
        help_text: The message while there is no error.
        parse: Converts the text to the dialog's result, or raises InputError.
        initial_text: The editor's initial content.
    """

    KEY_HINTS = "enter accepts, escape cancels"

    def __init__(self, title: str, help_text: str, parse: Callable[[str], ResultT], initial_text: str = "") -> None:
        super().__init__(title)
        self._help_line = TextStyle.MUTED(help_text)
        self._parse_text = parse
        self._editor = LineEditor(initial_text)
        self._message: Line | None = None  # None until the current text is validated, at most once a frame.

    def get_focused_field(self) -> EditorField:
        return EditorField(self._editor, _EDITOR_ROW_INDEX)

    def handle_text_change(self) -> None:
        self._message = None
        self.reveal_row(_EDITOR_ROW_INDEX)

    def submit_result(self) -> None:
        result = self._validate_text()
        if result is not None:
            self.dismiss(result)

    def draw_content(self, width: int) -> DialogContent:
        last_character = self._editor.text[-1:]
        if self._message is None and last_character.isalnum():  # Text that ends otherwise may be incomplete.
            self._validate_text()
        message_lines = (self._message or self._help_line).wrap_words(width)
        message_lines += [Line()] * (_MIN_MESSAGE_HEIGHT - len(message_lines))
        self._editor.width = width
        return DialogContent([Line(), self._editor.draw_line(""), Line(), *message_lines])

    def _validate_text(self) -> ResultT | None:
        """Return the parsed text. If it is invalid, set the error message and return None."""
        self._message = self._help_line
        try:
            return self._parse_text(self._editor.text)
        except InputError as error:
            self._message = TextStyle.WARNING(str(error))
            return None
