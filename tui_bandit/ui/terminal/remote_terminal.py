"""Color detection and input decoding for a terminal that the server draws on directly, without a driver."""

import io
from codecs import getincrementaldecoder
from collections.abc import Iterator, Mapping

from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS, Console
from textual._xterm_parser import XTermParser
from textual.events import CursorPosition, InputEvent, Key, MouseDown, MouseScrollDown, MouseScrollUp
from textual.message import Message

__all__ = ["ESCAPE_TIMEOUT_SECONDS", "InputDecoder", "InputEvent", "detect_color_system", "is_key_press"]

ESCAPE_TIMEOUT_SECONDS = 0.12  # Slightly more than the parser's own.


def detect_color_system(environment: Mapping[str, str]) -> ColorSystem:
    console = Console(file=io.StringIO(), force_terminal=True, _environ=environment)
    return COLOR_SYSTEMS.get(console.color_system or "", ColorSystem.STANDARD)


def is_key_press(event: InputEvent) -> bool:
    """Return whether `event` is a key or a click. A trackpad can turn the wheel hundreds of times a second."""
    return isinstance(event, Key | MouseDown)


class InputDecoder:
    """Converts a terminal's input to keys, clicks and wheel turns, and to None for each acknowledged frame."""

    def __init__(self) -> None:
        self._parser = XTermParser()
        self._text_decoder = getincrementaldecoder("utf-8")(errors="ignore")

    def decode_byte(self, byte: int) -> Iterator[InputEvent | None]:
        text = self._text_decoder.decode(bytes([byte]))
        # The parser treats an empty string as the end of the input.
        return _filter_messages(list(self._parser.feed(text)) if text else [])

    def flush_escape(self) -> Iterator[InputEvent | None]:
        """Yield an escape key that no sequence has followed for `ESCAPE_TIMEOUT_SECONDS`."""
        return _filter_messages(list(self._parser.tick()))


def _filter_messages(messages: list[Message]) -> Iterator[InputEvent | None]:
    for message in messages:
        if isinstance(message, Key | MouseDown | MouseScrollDown | MouseScrollUp):
            yield message
        elif isinstance(message, CursorPosition):
            yield None
