"""What a terminal can display, and the scope in which text is rendered for that terminal."""

import codecs
import locale
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, Self, TextIO

_ASCII_TERM_PREFIXES = ("vt1", "vt2", "linux", "ansi", "dumb")
_MONOCHROME_TERM_PREFIXES = ("vt1", "vt2", "dumb")
_LOCALE_VARIABLES = ("LC_ALL", "LC_CTYPE", "LANG")  # In order of precedence.


class TerminalCapabilities(NamedTuple):
    has_unicode: bool = True
    has_color: bool = True

    @classmethod
    def from_term(cls, term: str | None, is_utf8: bool, environment: Mapping[str, str] = os.environ) -> Self:
        """Return the capabilities for a TERM value, or for a pipe or file if `term` is None."""
        if term is None:
            return cls(has_unicode=is_utf8, has_color=False)
        return cls(
            has_unicode=is_utf8 and not term.startswith(_ASCII_TERM_PREFIXES),
            has_color=not environment.get("NO_COLOR") and not term.startswith(_MONOCHROME_TERM_PREFIXES),
        )

    @classmethod
    def from_environment(cls, environment: Mapping[str, str], ascii_only: bool) -> Self:
        """Return the capabilities of a remote terminal. Its encoding is UTF-8 if `environment` has no locale."""
        locale_name = next((environment[name] for name in _LOCALE_VARIABLES if name in environment), "utf8")
        is_utf8 = "utf8" in locale_name.lower().replace("-", "")
        return cls.from_term(environment["TERM"], is_utf8 and not ascii_only, environment)

    @classmethod
    def from_stream(cls, stream: TextIO, ascii_only: bool) -> Self:
        encodings = [stream.encoding or "utf-8"]
        # Under LC_ALL=C Python still writes UTF-8, so check the locale too. Windows consoles ignore the locale.
        if os.name != "nt":
            encodings.append(locale.getencoding())
        is_utf8 = all(codecs.lookup(encoding).name == "utf-8" for encoding in encodings)
        term = os.environ.get("TERM", "") if stream.isatty() else None
        return cls.from_term(term, is_utf8 and not ascii_only)


_DEFAULT_CAPABILITIES = TerminalCapabilities()
_active_capabilities = ContextVar("active_capabilities", default=_DEFAULT_CAPABILITIES)


def get_capabilities() -> TerminalCapabilities:
    """Return the capabilities of the innermost `use_capabilities` block."""
    return _active_capabilities.get()


@contextmanager
def use_capabilities(capabilities: TerminalCapabilities) -> Iterator[None]:
    """Render for `capabilities` in this block and in the asyncio tasks that it starts."""
    token = _active_capabilities.set(capabilities)
    try:
        yield
    finally:
        _active_capabilities.reset(token)
