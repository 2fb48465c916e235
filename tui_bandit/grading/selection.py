"""Selects which files and classes of a directory are submissions, and skips the rest with a reason."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..engine.spec import Spec
from .check_report import ERROR_VERDICT, CheckReport
from .class_names import NameMatch, match_class_name
from .submissions import Row

_IMPORT_PATTERN = re.compile(r'^[ \t"]*((?:from|import) [\w .,]*)', re.MULTILINE)  # A notebook quotes its lines.
_MAX_SOURCE_LENGTH = 1_000_000


def skip_auxiliary_files(rows: list[Row], expected: Spec | None) -> list[Row]:
    """Return `rows`, with the verdict "skipped" for files that only accompany a submission.

    A file that was named on the command line is never skipped, and neither is a student's only work.
    """
    rows_by_directory = defaultdict(list)
    for row in rows:
        rows_by_directory[row.submission.student_directory].append(row)
    read_imported_names = cache(_read_imported_names)

    selected_rows = []
    for row in rows:
        directory = row.submission.student_directory
        reason = ""
        if directory != row.submission.root:
            reason = _find_student_reason(row, rows_by_directory[directory], expected)
            reason = reason or _find_component_reason(row, rows_by_directory[directory], read_imported_names)
        elif directory is not None and row.has_no_agent and row.submission.is_program:
            reason = _find_import_reason(row.submission.path, rows_by_directory[directory], read_imported_names)
        selected_rows.append(row._replace(report=CheckReport.from_skip(reason)) if reason else row)
    return selected_rows


def _find_student_reason(row: Row, student_rows: list[Row], expected: Spec | None) -> str:
    """Return why `row` is skipped, given all rows of its student's directory, or ""."""
    if row.has_no_agent and not all(other.has_no_agent for other in student_rows):
        return "It has no agent class." if row.submission.is_program else "It cannot be read as a log."
    if row.report.agrees or match_class_name(row.class_name, expected) is not NameMatch.OTHER_AGENT:
        return ""
    for other in student_rows:
        is_checked = other.class_name and other.report.verdict != ERROR_VERDICT
        if is_checked and match_class_name(other.class_name, expected) is not NameMatch.OTHER_AGENT:
            return f"{row.class_name} is named as another agent, so {other.class_name} was graded."
    return ""


def _find_component_reason(row: Row, student_rows: list[Row], read_imported_names: Callable[[Path], set[str]]) -> str:
    """Return why a program that fails alone, such as a base class, is part of one in `student_rows`, or ""."""
    path = row.submission.path
    if row.report.verdict != ERROR_VERDICT or not row.submission.is_program:
        return ""
    for other in student_rows:
        other_path = other.submission.path
        if other.has_no_agent or not other.submission.is_program or other_path.stem in read_imported_names(path):
            continue
        if other_path != path and path.stem in read_imported_names(other_path):
            return f"{other_path.name} imports it, and it cannot be checked alone."
    return ""


def _find_import_reason(path: Path, rows: list[Row], read_imported_names: Callable[[Path], set[str]]) -> str:
    """Return why the program at `path`, which has no agent class, is part of another in `rows`, or ""."""
    for other in rows:
        other_path = other.submission.path
        if other_path == path or not other.submission.is_program:
            continue
        imports_other = other_path.stem in read_imported_names(path)
        is_cycle_without_agent = imports_other and other.has_no_agent  # Each would be skipped for the other.
        if path.stem in read_imported_names(other_path) and not is_cycle_without_agent:
            return f"It has no agent class, and {other_path.name} imports it."
        if other.class_name and imports_other:
            return f"It has no agent class, and imports that of {other_path.name}."
    return ""


def _read_imported_names(path: Path) -> set[str]:
    """Return the identifiers in a program's import statements. The file is read as text, and not executed."""
    with suppress(OSError), path.open(errors="replace") as file:
        statements = _IMPORT_PATTERN.findall(file.read(_MAX_SOURCE_LENGTH))
        return set(re.findall(r"\w+", " ".join(statements)))
    return set()
