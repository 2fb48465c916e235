"""The report on one submission. The API imports this module at start-up, so it imports no part of the checker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..fileio.file_names import replace_surrogates
from ..rendering.styled_text import Line, format_plain_text, join_spans

ERROR_VERDICT = "error"
SKIPPED_VERDICT = "skipped"


@dataclass(frozen=True, repr=False)
class CheckReport:
    """The result of checking a program or a log. Printing it gives the report of `tui-bandit check`.

    Attributes:
        document: The report as a dictionary, with the keys of `tui-bandit check --format json`.
        lines: The report as styled text.
    """

    document: dict[str, Any]
    lines: Sequence[Line] = ()

    @classmethod
    def from_error(cls, message: str) -> "CheckReport":
        """Return the report of a submission that could not be checked."""
        printable_message = replace_surrogates(message, "?")
        return cls({"verdict": ERROR_VERDICT, "agrees": False, "causes": [], "error": printable_message})

    @classmethod
    def from_skip(cls, reason: str) -> "CheckReport":
        """Return the report of a file that accompanies a submission."""
        printable_reason = replace_surrogates(reason, "?")
        return cls({"verdict": SKIPPED_VERDICT, "agrees": False, "causes": [], "reason": printable_reason})

    @property
    def verdict(self) -> str:
        """One of "agrees", "disagrees" and "inconclusive"."""
        return str(self.document["verdict"])

    @property
    def agrees(self) -> bool:
        """Whether the verdict is "agrees"."""
        return self.verdict == "agrees"

    @property
    def causes(self) -> list[str]:
        """The names of the mistakes that fit, such as "first-tie"."""
        return list(dict.fromkeys(cause["name"] for cause in self.document["causes"]))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle decoded text, because a cell's placeholder, as for R̄, is known only to the process that made it."""
        return _restore_report, (self.document, [list(line.iter_spans()) for line in self.lines])

    def __bool__(self) -> bool:
        return self.agrees

    def __repr__(self) -> str:
        return format_plain_text(self.lines)


def _restore_report(document: dict[str, Any], spans_by_line: list[list[tuple[str, str]]]) -> CheckReport:
    return CheckReport(document, [join_spans(spans) for spans in spans_by_line])
