"""Reports many submissions, with one row for each."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..checker.result import Verdict
from ..engine.number_format import format_name_list
from ..fileio.csv_escape import escape_csv_cell
from ..rendering.styled_text import Line, TextStyle, format_table, wrap_lines
from ..reports.check import UNTESTED_UPDATES_NOTE
from .check_report import ERROR_VERDICT, SKIPPED_VERDICT, CheckReport
from .submissions import Submission

_MIN_SUMMARY_WIDTH = 30
_GAP_WIDTH = 2
_MAX_LISTED_FILE_COUNT = 5
# In order of precedence, for the exit status of the whole class.
_EXIT_CODES = {
    Verdict.DISAGREES.value: Verdict.DISAGREES.exit_code,
    ERROR_VERDICT: 2,
    Verdict.INCONCLUSIVE.value: Verdict.INCONCLUSIVE.exit_code,
}
_VERDICT_STYLES = {
    Verdict.AGREES.value: TextStyle.REWARD,
    Verdict.DISAGREES.value: TextStyle.WARNING,
    Verdict.INCONCLUSIVE.value: TextStyle.EXPLORE,
    ERROR_VERDICT: TextStyle.STRONG,
}

Reports = Sequence[tuple[Submission, CheckReport]]


class _Row(NamedTuple):
    """The field names are the header of the CSV report."""

    file: str
    verdict: str
    agent: str
    causes: str
    line: str
    message: str
    advice: str
    command: str
    student: str


def compute_exit_code(reports: Reports) -> int:
    verdicts = {report.verdict for _, report in reports}
    return next((exit_code for verdict, exit_code in _EXIT_CODES.items() if verdict in verdicts), 0)


def format_class_csv(reports: Reports) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(_Row._fields)
    writer.writerows(map(escape_csv_cell, _create_row(submission, report)) for submission, report in reports)
    return output.getvalue()


def format_class_lines(reports: Reports, width: int) -> list[Line]:
    """Return a table, whose last column is cut to `width`, and the totals of the verdicts and the mistakes."""
    rows = [_create_row(submission, report) for submission, report in reports if report.verdict != SKIPPED_VERDICT]
    cells = [[TextStyle.MUTED("file"), TextStyle.MUTED("verdict")]]
    cells += [[TextStyle.TEXT(row.file), _VERDICT_STYLES[row.verdict](row.verdict)] for row in rows]
    summaries = [TextStyle.MUTED("finding"), *(TextStyle.TEXT(_summarize_row(row)) for row in rows)]
    lines = []
    for start, summary in zip(format_table(cells, left_aligned_count=2), summaries, strict=True):
        summary_width = max(width - len(start) - _GAP_WIDTH, _MIN_SUMMARY_WIDTH)
        lines.append(start + TextStyle.TEXT(" " * _GAP_WIDTH) + summary.fit_with_ellipsis(summary_width))

    verdict_counts = Counter(row.verdict for row in rows)
    totals = ", ".join(f"{verdict} {verdict_counts[verdict]:,}" for verdict in _VERDICT_STYLES)
    closing_lines = [Line(), TextStyle.STRONG(f"Of {len(rows):,}: {totals}.")]
    cause_counts = Counter(cause for _, report in reports for cause in _list_likeliest_causes(report))
    if cause_counts:
        causes = ", ".join(f"{name} {count:,}" for name, count in cause_counts.most_common())
        closing_lines.append(TextStyle.TEXT(f"Mistakes: {causes}."))
    if skipped_names := [submission.name for submission, report in reports if report.verdict == SKIPPED_VERDICT]:
        closing_lines.append(TextStyle.MUTED(_describe_skipped_files(skipped_names)))
    closing_lines.append(TextStyle.MUTED("Check one file alone for its whole report."))
    return lines + wrap_lines(closing_lines, width, _GAP_WIDTH)


def _describe_skipped_files(names: list[str]) -> str:
    listing = format_name_list(names, _MAX_LISTED_FILE_COUNT)
    return f"Skipped as helper files or other agents: {listing}. --format csv gives each reason."


def _list_likeliest_causes(report: CheckReport) -> list[str]:
    """Return the first cause of each failure. A log has one failure at most."""
    failures = report.document.get("failures", [report.document])
    return [failure["causes"][0]["name"] for failure in failures if failure["causes"]]


def _create_row(submission: Submission, report: CheckReport) -> _Row:
    document = report.document
    failure: dict[str, Any] = next(iter(document.get("failures", ())), {})
    message = document.get("error") or document.get("reason") or failure.get("message") or ""
    if not message and report.verdict == Verdict.DISAGREES:
        message = (document["disagreement"] or document["findings"][0])["message"]
    if UNTESTED_UPDATES_NOTE in document.get("notes", ()):
        message = UNTESTED_UPDATES_NOTE
    return _Row(
        file=submission.name,
        verdict=report.verdict,
        agent=document.get("agent") or "",
        causes=" ".join(_list_likeliest_causes(report)),
        line=str(failure.get("line") or ""),
        message=" ".join((message or document["inconclusive_reason"] or "").split()),
        advice=next((cause["advice"] for cause in document["causes"]), ""),
        command=failure.get("command") or "",
        student=submission.student_name,
    )


def _summarize_row(row: _Row) -> str:
    if row.verdict == Verdict.AGREES:
        return row.agent
    location = f"line {row.line}: " if row.line else ""
    if row.causes:
        return location + ", ".join(row.causes.split())
    return location + row.message.removeprefix(row.file).lstrip(",: ")
