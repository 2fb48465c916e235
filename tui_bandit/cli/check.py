"""`tui-bandit check`: verifies students' programs and logs against the engine."""

import os
import shutil
from typing import TYPE_CHECKING, NoReturn

import click

from ..engine.errors import InputError
from . import options

if TYPE_CHECKING:
    from ..grading.check_report import CheckReport
    from ..grading.class_report import Reports

_MIN_REPORT_WIDTH = 40


@click.command("check", cls=options.Command)
@click.argument("file_arguments", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--agent",
    "spec_text",
    metavar="SPEC",
    help="What the program should be, such as ucb:c=2.  [default: identified]",
)
@click.option(
    "--arms",
    "arm_count_text",
    metavar="K",
    help="How many arms.  [default: as a log shows; 3 for a program]",
)
@click.option(
    "--first-arm", "first_arm_text", type=click.Choice(["0", "1"]), help="What the log's arms are numbered from."
)
@click.option("--noise", metavar="SD", help="The σ that Thompson or KL-UCB is told, or one for each arm.")
@click.option("--arm-column", metavar="NAME", help="The arm's column, by its header or its number from 1.")
@click.option("--reward-column", metavar="NAME", help="The reward's column.")
@click.option("--run-column", metavar="NAME", help="The column that tells the runs apart.")
@click.option("--jobs", "job_count_text", metavar="N", help="Files to check at once.  [default: one for each core]")
@click.option("--timeout", "timeout_text", metavar="SECONDS", default="30", show_default=True, help="For each process.")
@click.option("--memory", "memory_text", metavar="MB", default="1024", show_default=True, help="For each process.")
@options.create_format_option("text", "csv", "json")
@options.ascii_option
@click.pass_context
def check_submissions(
    context: click.Context,
    /,
    file_arguments: tuple[str, ...],
    spec_text: str | None,
    arm_count_text: str | None,
    first_arm_text: str | None,
    noise: str | None,
    arm_column: str | None,
    reward_column: str | None,
    run_column: str | None,
    job_count_text: str | None,
    timeout_text: str,
    memory_text: str,
    output_format: str,
) -> None:
    """Find the mistake in a program or in a log of its run, or grade a class.

    FILE is a program (FILE.py[:Class] or FILE.ipynb[:Class]), a log, or a directory of them. Programs are executed,
    with your permissions: this is no sandbox. A log has a row for each step, with its arm and reward, and if you like
    your estimates (q0, q1, ...), preferences (h0, ...) or probabilities (p0, ...).

    Exits with 0 if it agrees, 1 if not, 2 if it can't be read or run, and 3 if too little could be tested.
    """
    from ..checker.log_columns import ColumnNames
    from ..engine.problem_parameters import ARMS
    from ..engine.spec import parse_spec
    from ..grading import class_report, process_pool, selection, submissions
    from ..reports.progress import open_progress_bar

    check_options = submissions.CheckOptions(
        spec=None if spec_text is None else parse_spec(spec_text, _reject_agent_file),
        arm_count=None if arm_count_text is None else ARMS.parse_integer(arm_count_text),
        width=_get_report_width(),
        first_arm=None if first_arm_text is None else int(first_arm_text),
        noise=noise,
        column_names=ColumnNames(arm_column, reward_column, run_column),
    )
    limits = process_pool.ProcessLimits.parse_options(timeout_text, memory_text, job_count_text)
    files = submissions.list_submissions(file_arguments)
    is_class = len(file_arguments) > 1 or os.path.isdir(file_arguments[0])  # noqa: PTH112 (it never raises)
    has_rows = is_class or output_format == "csv"

    with open_progress_bar() as report_progress:
        if is_class or files[0].is_program:
            rows = process_pool.check_in_processes(files, check_options, limits, report_progress, has_rows)
        else:
            rows = [submissions.Row(files[0], submissions.check_submission(files[0], check_options, report_progress))]

    named_reports = [(row.submission, row.report) for row in selection.skip_auxiliary_files(rows, check_options.spec)]
    if has_rows:
        _print_rows(named_reports, output_format)
    else:
        _print_report(rows[0].report, output_format)
    context.exit(class_report.compute_exit_code(named_reports))


def _reject_agent_file(file_name: str, *arguments: object) -> NoReturn:
    raise InputError(f"--agent names the built-in agent to compare with. Give {file_name} as a FILE instead.")


def _get_report_width() -> int:
    return max(shutil.get_terminal_size().columns - 1, _MIN_REPORT_WIDTH)


def _print_report(report: "CheckReport", output_format: str) -> None:
    import msgspec

    from . import output

    if "error" in report.document:
        raise InputError(report.document["error"])
    if output_format == "json":
        click.echo(msgspec.json.encode(report.document).decode())
    else:
        output.print_lines(list(report.lines))


def _print_rows(named_reports: "Reports", output_format: str) -> None:
    import msgspec

    from ..grading import class_report
    from . import output

    if output_format == "json":
        documents = [
            {"file": item.name, "student": item.student_name} | report.document for item, report in named_reports
        ]
        click.echo(msgspec.json.encode(documents).decode())
    elif output_format == "csv":
        click.echo(class_report.format_class_csv(named_reports), nl=False)
    else:
        output.print_lines(class_report.format_class_lines(named_reports, _get_report_width()))
