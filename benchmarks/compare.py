"""Compares the speed of this checkout with another. Run it with `python -m benchmarks.compare OTHER_CHECKOUT`.

Only the command line and `tui_bandit.api` are used, so the checkouts' internal names can differ. Both run in the
current Python environment, which must have the dependencies of both.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from .app_driver import create_step_timer, measure_first_frame_ms, measure_max_speed, start_app
from .environment import CHAPTER_AGENTS, CHECKOUT_DIRECTORY, TEMPORARY_DIRECTORY
from .measure import get_children_cpu_seconds, measure_median

STARTUP_SECONDS = 0.5  # Lets the app finish the work that it defers until after its first frame.
PLAY_SECONDS = 1
LAUNCHES_PER_SAMPLE = 3
KEY_PRESSES_PER_SAMPLE = 20

# The first, small experiment triggers the lazy imports.
API_SCRIPT = """
import sys, time
from tui_bandit import api

api.experiment(sys.argv[1], runs=2, steps=2, seed=3, jobs=1)
start_time = time.process_time()
api.experiment(sys.argv[1], seed=3, jobs=1)
print(time.process_time() - start_time)
"""


class Benchmark(NamedTuple):
    """A measurement, as a function from a checkout's directory to one sample."""

    label: str
    measure: Callable[[Path], float]


def build_python_command(checkout):
    """Return a command that runs Python with the `tui_bandit` package of `checkout`."""
    return [
        "env",
        f"PYTHONPATH={checkout}",
        # Both checkouts get cached bytecode, even if one is read-only.
        f"PYTHONPYCACHEPREFIX={TEMPORARY_DIRECTORY / 'bytecode'}",
        "PYTHONDONTWRITEBYTECODE=",
        sys.executable,
        "-P",  # Otherwise the working directory would take precedence over PYTHONPATH.
    ]


def build_cli_command(checkout, arguments):
    return [*build_python_command(checkout), "-m", "tui_bandit", *arguments.split()]


def build_app_command(checkout):
    return build_cli_command(checkout, "--seed 7")


def validate_checkout(checkout):
    """Raise a usage error unless Python imports `tui_bandit` from `checkout`, and not from an installation."""
    command = [*build_python_command(checkout), "-c", "import tui_bandit; print(tui_bandit.__path__[0])"]
    result = subprocess.run(command, capture_output=True, text=True)
    if Path(result.stdout.strip()) != checkout / "tui_bandit":
        raise click.UsageError(f"Can't import the package tui_bandit from {checkout}.")


def measure_first_frame(checkout):
    return measure_median(LAUNCHES_PER_SAMPLE, partial(measure_first_frame_ms, build_app_command(checkout)))


def measure_key_latency(checkout):
    with start_app(build_app_command(checkout)) as terminal:
        time.sleep(STARTUP_SECONDS)
        return measure_median(KEY_PRESSES_PER_SAMPLE, create_step_timer(terminal))


def measure_playback_speed(checkout):
    return measure_max_speed(build_app_command(checkout), STARTUP_SECONDS, PLAY_SECONDS)


def measure_run_command(checkout, agent):
    """Return the CPU seconds of `run` on the testbed, start-up included."""
    command = build_cli_command(checkout, f"run --agent {agent} --seed 3 --jobs 1 --format json")
    initial_cpu_seconds = get_children_cpu_seconds()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return get_children_cpu_seconds() - initial_cpu_seconds


def measure_api_experiment(checkout, agent):
    """Return the CPU seconds of `api.experiment` on the testbed in a new process, start-up excluded."""
    # Idle BLAS threads spin after they start, which would count as CPU time.
    command = ["env", "OPENBLAS_NUM_THREADS=1", *build_python_command(checkout), "-c", API_SCRIPT, agent]
    return float(subprocess.check_output(command))


def list_benchmarks():
    benchmarks = [
        Benchmark("first frame (ms)", measure_first_frame),
        Benchmark("key latency (ms)", measure_key_latency),
        Benchmark("--speed max (k steps/s; higher is faster)", measure_playback_speed),
    ]
    for agent in CHAPTER_AGENTS:
        benchmarks.append(Benchmark(f"run, {agent} (CPU s)", partial(measure_run_command, agent=agent)))
    for agent in CHAPTER_AGENTS:
        benchmarks.append(Benchmark(f"api.experiment, {agent} (CPU s)", partial(measure_api_experiment, agent=agent)))
    return benchmarks


def fill_bytecode_cache(checkout):
    """Run each kind of process once, untimed."""
    measure_key_latency(checkout)
    measure_run_command(checkout, "egreedy")
    measure_api_experiment(checkout, "egreedy")


def collect_samples(benchmark, other_checkout, repeat_count):
    """Return the samples of this checkout and of the other. Which of a pair runs first alternates, to cancel drift."""
    samples = []
    other_samples = []
    for repeat_index in range(repeat_count):
        if repeat_index % 2 == 0:
            samples.append(benchmark.measure(CHECKOUT_DIRECTORY))
            other_samples.append(benchmark.measure(other_checkout))
        else:
            other_samples.append(benchmark.measure(other_checkout))
            samples.append(benchmark.measure(CHECKOUT_DIRECTORY))
    return samples, other_samples


def print_row(label, samples, other_samples):
    """Print each checkout's median, then the median and the range of the ratios of paired samples."""
    ratios = [sample / other_sample for sample, other_sample in zip(samples, other_samples, strict=True)]
    medians_text = f"{statistics.median(samples):>10.4g}{statistics.median(other_samples):>10.4g}"
    ratios_text = f"{statistics.median(ratios):>9.3f}×   {min(ratios):.2f} to {max(ratios):.2f}"
    click.echo(f"{label:<44}{medians_text}{ratios_text}")


@click.command()
@click.argument("other_checkout", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option(
    "--repeats",
    "repeat_count",
    type=click.IntRange(min=1),
    default=5,
    show_default=True,
    help="Pairs of samples for each measurement. Each repeat adds about 17 seconds.",
)
def main(other_checkout, repeat_count):
    """Time this checkout and OTHER_CHECKOUT alternately, and print the median ratio of this to the other."""
    checkouts = (CHECKOUT_DIRECTORY, other_checkout)
    for checkout in checkouts:
        validate_checkout(checkout)
    for checkout in checkouts:
        fill_bytecode_cache(checkout)

    click.echo(f"{'':<44}{'this':>10}{'other':>10}{'ratio':>10}   range")
    for benchmark in list_benchmarks():
        samples, other_samples = collect_samples(benchmark, other_checkout, repeat_count)
        print_row(benchmark.label, samples, other_samples)


if __name__ == "__main__":
    main()
