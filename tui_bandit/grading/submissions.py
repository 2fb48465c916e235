"""Finds the submissions that the user named, and checks one of them."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..checker.log_columns import ColumnNames
from ..checker.log_reader import read_log
from ..checker.student_log import StudentLog
from ..checker.verification import check_log
from ..engine.errors import InputError
from ..engine.progress_callback import ProgressCallback, ignore_progress
from ..engine.spec import Spec, split_file_spec
from ..fileio.file_names import replace_surrogates
from ..reports.check import create_check_document, format_check_lines
from .check_report import CheckReport
from .program_check import check_program
from .program_report import create_program_document, format_program_lines
from .subject import Subject, load_file_subject

MAX_SUBMISSION_COUNT = 10_000

_PROGRAM_SUFFIXES = (".py", ".ipynb")
_LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".log", ".json", ".jsonl", ".xlsx")
_SKIPPED_NAMES = ("__pycache__", "__MACOSX", "__init__.py", "site-packages", "requirements.txt")
_READING_PROGRESS_SHARE = 0.6  # The part of the progress bar for reading a log; the replay fills the rest.


class Submission(NamedTuple):
    """A log, or a program with the optional parts of `FILE:Class:assignments`.

    `root` is the named directory in which it was found, or None if it was named itself.
    """

    path: Path
    class_name: str = ""
    assignment_text: str = ""
    root: Path | None = None

    @property
    def student_directory(self) -> Path | None:
        """The subdirectory of `root` that holds it, or `root` if it lies directly there."""
        if self.root is None:
            return None
        return self.root.joinpath(*self.path.parent.relative_to(self.root).parts[:1])

    @property
    def student_name(self) -> str:
        """The name of its student's directory, or else its own without the suffix."""
        directory = self.student_directory
        name = self.path.stem if directory is None or directory == self.root else directory.name
        return replace_surrogates(name, "?")

    @property
    def is_program(self) -> bool:
        return self.path.suffix.lower() in _PROGRAM_SUFFIXES

    @property
    def name(self) -> str:
        """The text that names it. Bytes of the path that are not UTF-8 are replaced."""
        text = ":".join(filter(None, (str(self.path), self.class_name, self.assignment_text)))
        return replace_surrogates(text, "?")


class Row(NamedTuple):
    """The outcome for one class or log.

    Attributes:
        submission: What was checked.
        report: Its report.
        class_name: The class that was tested, or "" if none was.
        has_no_agent: Whether the file is a program without an agent class, or is no readable log.
        candidate_class_names: The agent classes that fit equally, if the file has several.
    """

    submission: Submission
    report: CheckReport
    class_name: str = ""
    has_no_agent: bool = False
    candidate_class_names: Sequence[str] = ()


@dataclass(frozen=True)
class CheckOptions:
    """The options of `check`. `first_arm` and `column_names` apply to logs only."""

    spec: Spec | None = None
    arm_count: int | None = None
    width: int = 100
    first_arm: int | None = None
    noise: str | None = None
    column_names: ColumnNames = field(default_factory=ColumnNames)


def parse_submission(text: str) -> Submission:
    """Parse a path, or a program's `FILE[:Class][:assignments]`."""
    file_spec = split_file_spec(text)
    if file_spec is None or os.path.lexists(text):
        return Submission(Path(text))
    file_name, class_name, assignment_text = file_spec
    return Submission(Path(file_name).expanduser(), class_name, assignment_text)


def list_submissions(arguments: Sequence[str]) -> list[Submission]:
    """Return the named files, and the programs and logs under each named directory.

    Raises:
        InputError: If a directory has none, or there are more than `MAX_SUBMISSION_COUNT`.
    """
    submissions: dict[Submission, Submission] = {}
    for argument in arguments:
        is_directory = os.path.isdir(argument)  # noqa: PTH112 (unlike `Path.is_dir`, it never raises)
        found = _iter_submissions(Path(argument)) if is_directory else [parse_submission(argument)]
        is_empty = True
        for submission in found:
            is_empty = False
            submissions.setdefault(submission._replace(root=None), submission)
            if len(submissions) > MAX_SUBMISSION_COUNT:
                raise InputError(f"That is more than {MAX_SUBMISSION_COUNT:,} files, the maximum for one check.")
        if is_empty:
            raise InputError(f"{argument} has no file that ends in {', '.join(_PROGRAM_SUFFIXES + _LOG_SUFFIXES)}.")
    return list(submissions.values())


def check_submission(
    submission: Submission, options: CheckOptions, report_progress: ProgressCallback = ignore_progress
) -> CheckReport:
    """Check a log, or execute and check a program, in this process.

    Raises:
        InputError: If it cannot be read, loaded or run.
    """
    if submission.is_program:
        subject = load_file_subject(submission.path, submission.class_name, submission.assignment_text, options.spec)
        return create_program_report(subject, options)

    def report_reading_progress(fraction: float) -> None:
        report_progress(_READING_PROGRESS_SHARE * fraction)

    def report_replay_progress(fraction: float) -> None:
        report_progress(_READING_PROGRESS_SHARE + (1 - _READING_PROGRESS_SHARE) * fraction)

    log = read_log(submission.path, report_reading_progress, options.column_names)
    return create_log_report(log, options, report_replay_progress)


def create_program_report(subject: Subject, options: CheckOptions) -> CheckReport:
    result = check_program(subject, options.spec, options.arm_count, options.noise)
    # A path may hold bytes that are not UTF-8, which JSON cannot represent.
    document = json.loads(json.dumps(create_program_document(result), ensure_ascii=False).encode(errors="replace"))
    return CheckReport(document, format_program_lines(result, options.width))


def create_log_report(
    log: StudentLog, options: CheckOptions, report_progress: ProgressCallback = ignore_progress
) -> CheckReport:
    result = check_log(log, options.spec, options.arm_count, options.first_arm, report_progress, options.noise)
    return CheckReport(create_check_document(result), format_check_lines(result, options.width))


def _iter_submissions(directory: Path) -> Iterator[Submission]:
    """Yield the submissions under `directory`. Symbolic links are skipped, because they may lead out of it."""
    for parent, directory_names, file_names in os.walk(directory):
        directory_names[:] = sorted(filter(_is_included, directory_names))
        for file_name in sorted(filter(_is_included, file_names)):
            path = Path(parent, file_name)
            if path.suffix.lower() in _PROGRAM_SUFFIXES + _LOG_SUFFIXES and path.is_file() and not path.is_symlink():
                yield Submission(path, root=directory)


def _is_included(name: str) -> bool:
    return not name.startswith(".") and name not in _SKIPPED_NAMES
