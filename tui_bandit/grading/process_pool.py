"""Checks each submission in its own process, with limits on time and memory. This is no sandbox.

A process is forked from this one, which has already imported NumPy and the checker, so it starts in milliseconds.
joblib's workers are reused between tasks, which would let one program alter the check of the next.
"""

import gc
import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import NamedTuple

import numpy.random  # noqa: F401 (preloaded for the child processes)

from ..engine.errors import InputError
from ..engine.parameters import Parameter, create_integer_parameter
from ..engine.progress_callback import ProgressCallback
from ..plugins.loader import SeveralClassesError
from ..plugins.recognizing.recognition import NoAgentError
from ..testbed.runner import JOBS
from .check_report import CheckReport
from .class_names import select_class_names
from .subject import load_file_subject
from .submissions import CheckOptions, Row, Submission, check_submission, create_program_report

_TIMEOUT = Parameter("timeout", "timeout", "seconds for each process", 30.0, bounds=(0, 86_400), positive=True)
_MEMORY = create_integer_parameter("memory", "megabytes for each process", 1024, 200, 1_000_000)
_BYTES_PER_MEGABYTE = 2**20
_CPU_LIMIT_MARGIN_SECONDS = 2

_RowIndex = tuple[int, ...]  # The index of a submission and then, if it is split, the index of its class.


class ProcessLimits(NamedTuple):
    """The limits of each process, and the number that run at once, which is None for one on each core."""

    timeout_seconds: float
    memory_megabytes: int
    job_count: int | None = None

    @classmethod
    def parse_options(cls, timeout_text: str, memory_text: str, job_count_text: str | None) -> "ProcessLimits":
        job_count = None if job_count_text is None else JOBS.parse_integer(job_count_text)
        return cls(float(_TIMEOUT.parse_value(timeout_text)), _MEMORY.parse_integer(memory_text), job_count)


class _Worker:
    """The process that checks one submission."""

    def __init__(self, index: _RowIndex, submission: Submission, options: CheckOptions, limits: ProcessLimits) -> None:
        context = multiprocessing.get_context("fork")
        self.index = index
        self._submission = submission
        self.connection, sender = context.Pipe(duplex=False)
        self.deadline = time.monotonic() + limits.timeout_seconds
        self._limits = limits
        self._process = context.Process(target=_run_child, args=(sender, submission, options, limits))
        self._process.start()
        sender.close()

    def collect_row(self) -> Row:
        """Return the report, or the reason why there is none, and end the process."""
        is_timed_out = not self.connection.poll()
        row: Row | None = None
        if not is_timed_out:
            with suppress(EOFError, OSError):
                row = self.connection.recv()
        exit_code = self.kill_process()
        if row is not None:
            return row
        if is_timed_out:
            message = f"It was stopped after {self._limits.timeout_seconds:g} seconds. --timeout raises that limit."
        elif exit_code < 0:
            message = f"Its process was ended by signal {-exit_code} ({signal.strsignal(-exit_code)})."
        else:
            message = f"Its process exited with status {exit_code} before the check was complete."
        return Row(self._submission, CheckReport.from_error(message))

    def kill_process(self) -> int:
        """Kill the process and any that it started, and return its exit code."""
        assert self._process.pid is not None
        with suppress(ProcessLookupError, PermissionError):  # It has not yet created its group, or has exited.
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.join()
        exit_code = self._process.exitcode or 0
        self._process.close()
        self.connection.close()
        return exit_code


def check_in_processes(
    submissions: Sequence[Submission],
    options: CheckOptions,
    limits: ProcessLimits,
    report_progress: ProgressCallback,
    splits_classes: bool = False,
) -> list[Row]:
    """Return the rows of `submissions`, in order. One that cannot be checked gets the verdict "error".

    If `splits_classes`, a file with several agent classes that fit equally gets a row for each.
    """
    if sys.platform == "win32":
        raise InputError("Checking a program or several files needs Linux or macOS. Here, use api.check_agent.")
    job_count = limits.job_count or _count_useful_jobs(len(submissions))
    pending: deque[tuple[_RowIndex, Submission]] = deque(((index,), item) for index, item in enumerate(submissions))
    workers: list[_Worker] = []
    rows = {}
    gc.freeze()  # A child's collector would otherwise touch, and so copy, all inherited memory.
    try:
        while pending or workers:
            while pending and len(workers) < job_count:
                workers.append(_Worker(*pending.popleft(), options, limits))
            wait_seconds = min(worker.deadline for worker in workers) - time.monotonic()
            ready_connections = wait([worker.connection for worker in workers], wait_seconds)
            for worker in workers.copy():
                if worker.connection in ready_connections or time.monotonic() >= worker.deadline:
                    row = worker.collect_row()
                    workers.remove(worker)
                    if splits_classes and row.candidate_class_names:
                        for index, name in enumerate(row.candidate_class_names):
                            pending.append(((*worker.index, index), row.submission._replace(class_name=name)))
                    else:
                        rows[worker.index] = row
                    report_progress(len(rows) / (len(rows) + len(workers) + len(pending)))
    finally:
        gc.unfreeze()
        for worker in workers:
            with suppress(ValueError):  # An interrupt arrived after `collect_row` closed the process.
                worker.kill_process()
    return [rows[index] for index in sorted(rows)]


def _count_useful_jobs(submission_count: int) -> int:
    if submission_count == 1:
        return 1
    from joblib import cpu_count  # Unlike os.cpu_count, it respects a container's quota.

    return int(cpu_count())


def _run_child(sender: Connection, submission: Submission, options: CheckOptions, limits: ProcessLimits) -> None:
    _isolate_process(limits)
    memory_hint = f"The limit is {limits.memory_megabytes:,} MB, and --memory raises it."
    row = Row(submission, CheckReport({}), submission.class_name)
    try:
        if submission.is_program:
            subject = load_file_subject(
                submission.path, submission.class_name, submission.assignment_text, options.spec
            )
            row = row._replace(class_name=subject.spec.algorithm.title)
            report = create_program_report(subject, options)
        else:
            report = check_submission(submission, options)
    except SeveralClassesError as error:
        row = row._replace(candidate_class_names=select_class_names(error.class_names, options.spec))
        report = CheckReport.from_error(str(error))
    except InputError as error:
        is_without_class = isinstance(error, NoAgentError) and not row.class_name
        row = row._replace(has_no_agent=is_without_class or not submission.is_program)
        message = str(error)
        if "MemoryError" in message:
            message = f"{message.rstrip('.')}. {memory_hint}"
        report = CheckReport.from_error(message)
    except MemoryError:
        report = CheckReport.from_error(f"It ran out of memory. {memory_hint}")
    except BaseException as error:  # The program may have raised `KeyboardInterrupt`, or altered a library.
        report = CheckReport.from_error(f"The check failed with {type(error).__name__}: {error}")
    sender.send(row._replace(report=report))


def _isolate_process(limits: ProcessLimits) -> None:
    import resource

    os.setsid()  # Its own process group, without the terminal.
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null_descriptor, descriptor)
    os.environ["MPLBACKEND"] = "Agg"  # A plot opens no window.
    values_by_resource = {
        resource.RLIMIT_DATA: limits.memory_megabytes * _BYTES_PER_MEGABYTE,
        # This ends a busy process even if its parent has been killed.
        resource.RLIMIT_CPU: int(limits.timeout_seconds) + _CPU_LIMIT_MARGIN_SECONDS,
        resource.RLIMIT_CORE: 0,
    }
    for resource_id, value in values_by_resource.items():
        with suppress(ValueError):  # The inherited limit is lower.
            resource.setrlimit(resource_id, (value, value))
