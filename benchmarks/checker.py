"""Measures how often `check` rejects a correct log, and detects each mistake. Run `python -m benchmarks.checker`.

The logs come from plain Python programs that share no code with the engine, in `tests/support/student_programs.py`.
It also checks the classes of `tests/support/student_classes.py`, and times the grading of a directory of them.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import click
from joblib import Parallel, delayed

from tests.support.student_cases import CORRECT_CASES, MISTAKE_CASES, check_case, check_random_log
from tests.support.student_classes import CORRECT_CLASSES, MISTAKEN_CLASSES
from tui_bandit import api
from tui_bandit.checker.result import Verdict

from .measure import get_children_cpu_seconds

CORRECT_LOG_SHAPES = [(100, 1), (300, 1), (1000, 1), (3000, 1), (50, 20), (300, 5)]  # Steps and runs.
MISTAKE_STEP_COUNT = 500
MISTAKE_RUN_COUNT = 10
MISTAKE_FLOAT_FORMAT = ".4f"
# The mistakes that only shift frequencies, with the run counts that detect them in about 9 logs of 10.
REQUIRED_RUN_COUNTS = {"never-greedy-arm": 44, "rounded-uniform": 16}
LABEL_WIDTH = 52


def count_verdicts(case, seeds):
    with tempfile.TemporaryDirectory() as directory:
        log_path = Path(directory, "log.csv")
        return Counter(check_random_log(log_path, case, seed, CORRECT_LOG_SHAPES).verdict for seed in seeds)


def measure_detection_rates(case, log_count, run_count):
    """Return the fractions of logs that disagree and that get the right first cause, with values and then without."""
    rates = []
    with tempfile.TemporaryDirectory() as directory:
        log_path = Path(directory, "log.csv")
        for has_values in (True, False):
            detected_count = 0
            named_count = 0
            for seed in range(log_count):
                result = check_case(
                    log_path, case, seed, MISTAKE_STEP_COUNT, run_count, MISTAKE_FLOAT_FORMAT, has_values
                )
                detected_count += result.verdict == Verdict.DISAGREES
                named_count += any(cause.name == case.name for cause in result.causes[:1])
            rates += [detected_count / log_count, named_count / log_count]
    return rates


def compute_upper_bound(event_count, trial_count):
    """Return the one-sided 95% Wilson bound on a rate."""
    z = 1.645
    spread = z * math.sqrt(event_count * (1 - event_count / trial_count) + z**2 / 4)
    return (event_count + z**2 / 2 + spread) / (trial_count + z**2)


def print_false_positives(parallel, log_count):
    case_count = len(CORRECT_CASES)
    tasks = [
        delayed(count_verdicts)(case, range(index, log_count, case_count)) for index, case in enumerate(CORRECT_CASES)
    ]
    click.echo(f"{'Correct program':{LABEL_WIDTH}} {'logs':>7} {'accused':>8} {'inconclusive':>13}")
    total = Counter()
    for case, counts in zip(CORRECT_CASES, parallel(tasks), strict=True):
        total += counts
        click.echo(
            f"{case.label:{LABEL_WIDTH}} {counts.total():7,} {counts[Verdict.DISAGREES]:8,} "
            f"{counts[Verdict.INCONCLUSIVE]:13,}"
        )
    false_positive_count = total[Verdict.DISAGREES]
    rate = false_positive_count / log_count
    max_rate = compute_upper_bound(false_positive_count, log_count)
    click.echo(
        f"Accused: {false_positive_count:,} of {log_count:,}, or {1000 * rate:.2f} in 1,000 "
        f"(at most {1000 * max_rate:.2f}, with 95% confidence)\n"
    )


def print_detection_rates(parallel, log_count):
    rows = []
    for case in MISTAKE_CASES:
        rows.append((case.label, case, MISTAKE_RUN_COUNT))
        if run_count := REQUIRED_RUN_COUNTS.get(case.name):
            rows.append((f"{case.label}, in {run_count * MISTAKE_STEP_COUNT:,} steps", case, run_count))
    tasks = [delayed(measure_detection_rates)(case, log_count, run_count) for _, case, run_count in rows]
    title = f"Mistake, in {MISTAKE_RUN_COUNT} runs of {MISTAKE_STEP_COUNT} steps"
    click.echo(f"{'':{LABEL_WIDTH}}{'with values':>20}{'arms and rewards':>20}")
    click.echo(f"{title:{LABEL_WIDTH}}" + f"{'detected':>10}{'named':>10}" * 2)
    for (label, _, _), rates in zip(rows, parallel(tasks), strict=True):
        click.echo(f"{label:{LABEL_WIDTH}}" + "".join(f"{rate:10.0%}" for rate in rates))


def check_class(case):
    """Return the verdict on a class, and whether its mistake is the first cause, and has the right line."""
    with tempfile.TemporaryDirectory() as directory:
        report = api.check_agent(case.write_file(Path(directory)), case.agent)
    is_named = report.causes[:1] == [case.name]
    if not is_named:
        return report.verdict, False, False
    source_line = report.document["failures"][0]["source"] or ""
    return report.verdict, True, case.line_text in source_line


def print_class_verdicts(parallel):
    verdicts = [verdict for verdict, _, _ in parallel(map(delayed(check_class), CORRECT_CLASSES))]
    click.echo(f"\nCorrect classes: {verdicts.count(Verdict.AGREES)} of {len(verdicts)} agree")
    verdicts, named_flags, located_flags = zip(*parallel(map(delayed(check_class), MISTAKEN_CLASSES)), strict=True)
    click.echo(
        f"Mistaken classes: of {len(verdicts)}, {verdicts.count(Verdict.DISAGREES)} detected, "
        f"{sum(named_flags)} named, {sum(located_flags)} with the right line"
    )


def measure_command(arguments):
    """Run `tui-bandit`, and return its output, its wall time and the CPU time of all its processes."""
    start_cpu_seconds = get_children_cpu_seconds()
    start_time = time.perf_counter()
    output = subprocess.run([sys.executable, "-m", "tui_bandit", *arguments], capture_output=True).stdout
    wall_seconds = time.perf_counter() - start_time
    return output, wall_seconds, get_children_cpu_seconds() - start_cpu_seconds


def print_grading_times(submission_count):
    """Time one command for a directory. The baseline starts a command for each file, and is timed on a sample."""
    for agent in ("egreedy", "ucb", "gradient"):
        cases = [case for case in CORRECT_CLASSES + MISTAKEN_CLASSES if case.agent == agent]
        with tempfile.TemporaryDirectory() as directory:
            paths = []
            for index, case in enumerate(islice(cycle(cases), submission_count)):
                paths.append(case.write_file(Path(directory), f"student_{index}.py"))
            output, wall_seconds, cpu_seconds = measure_command(["check", directory, "--agent", agent, "--format=json"])
            sample = paths[: len(cases) : 3]
            baseline_seconds = sum(measure_command(["check", path, "--agent", agent])[2] for path in sample)
        counts = Counter(row["verdict"] for row in json.loads(output))
        seconds_per_file = cpu_seconds / submission_count
        click.echo(
            f"Grading {submission_count} {agent} programs {dict(counts)}: {wall_seconds:.1f} s, "
            f"{seconds_per_file:.2f} CPU-s each, {seconds_per_file * len(sample) / baseline_seconds:.2f}× "
            "that of a command for each"
        )


@click.command()
@click.option("--logs", "log_count", type=click.IntRange(0), default=10_000, help="Correct logs in all.")
@click.option("--mistake-logs", "mistake_log_count", type=click.IntRange(0), default=10, help="Logs for each mistake.")
@click.option("--jobs", "job_count", type=int, default=-1, help="Worker processes; -1 is one for each core.")
@click.option("--submissions", "submission_count", type=click.IntRange(0), default=200, help="Programs to grade.")
def main(log_count, mistake_log_count, job_count, submission_count):
    """Print the false-accusation rate over all accepted conventions, and each mistake's detection rate."""
    with Parallel(job_count, return_as="generator") as parallel:
        if log_count:
            print_false_positives(parallel, log_count)
        if mistake_log_count:
            print_detection_rates(parallel, mistake_log_count)
        if submission_count:
            print_class_verdicts(parallel)
    if submission_count:
        print_grading_times(submission_count)


if __name__ == "__main__":
    main()
