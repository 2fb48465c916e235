"""Times functions and commands, and prints results.

Timings are noisy, so each result is printed beside a baseline from the same run.
"""

import resource
import statistics
import subprocess
import sys
import time

from .environment import APP_EXECUTABLE

_PEAK_MEMORY_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def measure_cpu_seconds(function, /, *arguments, **keywords):
    """Return the CPU time of one call in this process."""
    start_time = time.process_time()
    function(*arguments, **keywords)
    return time.process_time() - start_time


def get_children_cpu_seconds():
    """Return the total CPU time of the subprocesses that have exited."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_wall_seconds(command):
    """Return the wall-clock time of a subprocess, start-up included."""
    start_time = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start_time


def measure_cli_seconds(arguments):
    """Return the wall-clock time of `tui-bandit` with the space-separated `arguments`."""
    return measure_wall_seconds([APP_EXECUTABLE, *arguments.split()])


def measure_peak_megabytes(arguments):
    """Return the peak resident memory of `tui-bandit` with the space-separated `arguments`.

    The command runs under a small new parent process, because `ru_maxrss` is the maximum over all of a parent's
    children, and a child's value starts at its parent's.
    """
    command = [sys.executable, "-c", _PEAK_MEMORY_SCRIPT, APP_EXECUTABLE, *arguments.split()]
    return float(subprocess.check_output(command))


def measure_median(repeat_count, measure):
    """Return the median of `repeat_count` calls of `measure`."""
    return statistics.median(measure() for _ in range(repeat_count))


def print_comparison(label, measure, measure_baseline, repeat_count, unit):
    """Print the medians of two measurements and their ratio."""
    value, baseline = measure_interleaved_medians(repeat_count, measure, measure_baseline)
    print_result(label, value, baseline, unit)


def measure_interleaved_medians(repeat_count, measure, measure_baseline):
    """Return the median of each of two measurements. The calls alternate, so that noise affects both equally."""
    samples = []
    baseline_samples = []
    for _ in range(repeat_count):
        samples.append(measure())
        baseline_samples.append(measure_baseline())
    return statistics.median(samples), statistics.median(baseline_samples)


def print_result(label, value, baseline=None, unit=""):
    """Print one row: the value and, if there is a baseline, the baseline and the ratio."""
    row = f"{label:<64}{value:>12,.4g} {unit:<10}"
    if baseline:
        row += f"{baseline:>12,.4g} {value / baseline:8.3f}×"
    print(row, flush=True)
