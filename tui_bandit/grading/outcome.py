"""The outcome of checking a program."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..checker.mistakes import Cause
from ..checker.result import CheckResult, Verdict
from ..engine.spec import Spec
from .recording import Recording
from .subject import Subject


class SourceLine(NamedTuple):
    """A line of a program. In a notebook, `file_name` is "PATH, cell N"."""

    file_name: str
    line_number: int
    text: str

    @property
    def location(self) -> str:
        return f"{self.file_name}, line {self.line_number}"


@dataclass
class Failure:
    """A mistake that one probe exposed.

    Attributes:
        probe_name: The identifier of the probe in the JSON report.
        recording: A run that shows the mistake.
        step_number: The failing step of that run, from 1, or None if only the frequencies of its choices are wrong.
        causes: The known mistakes that explain it, the most likely first.
        message: What went wrong, if `result` does not say so.
        result: The checker's disagreement, if the probe used the checker.
        source_line: The line that is most likely responsible.
        is_reproducible: Whether the live app shows it. The app isolates runs, so it hides state that they share.
    """

    probe_name: str
    recording: Recording
    step_number: int | None
    causes: list[Cause]
    message: str = ""
    result: CheckResult | None = None
    source_line: SourceLine | None = None
    is_reproducible: bool = True

    @property
    def cause_name(self) -> str:
        return self.causes[0].name if self.causes else ""


@dataclass
class ProgramResult:
    """The outcome of all probes.

    Attributes:
        subject: The class, as it was tested.
        arm_count: The number of arms in every probe.
        spec: The agent that it was compared with, or None if none was identified.
        is_spec_identified: Whether `spec` was identified instead of given.
        estimated_spec: For a class with a wrong parameter, the built-in agent that it implements, if any.
        log_results: The checker's result for each probe that used it.
        probe_names: The probes that ran.
        failures: The mistakes that they exposed.
        notes: Sentences on what was assumed or left untested.
        inconclusive_reason: Why the class cannot be said to agree, as a sentence; otherwise empty.
    """

    subject: Subject
    arm_count: int
    spec: Spec | None
    is_spec_identified: bool
    estimated_spec: Spec | None = None
    log_results: list[CheckResult] = field(default_factory=list)
    probe_names: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    inconclusive_reason: str = ""

    @property
    def verdict(self) -> Verdict:
        if self.failures:
            return Verdict.DISAGREES
        return Verdict.INCONCLUSIVE if self.inconclusive_reason else Verdict.AGREES


def create_exception_failure(probe_name: str, recording: Recording) -> Failure:
    cause = Cause("exception", "the program raises an exception, or returns no arm, where it should take a step")
    return Failure(probe_name, recording, len(recording.arms) + 1, [cause], str(recording.error))
