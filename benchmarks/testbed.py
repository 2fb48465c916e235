"""Benchmarks experiments against plain NumPy. Run it with `python -m benchmarks.testbed [SECTION...]`."""

import argparse
import contextlib
import io
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cache, partial

from tui_bandit.cli import create_command_group
from tui_bandit.testbed.process_setup import raise_malloc_thresholds

from .baselines.plain_numpy import simulate_testbed
from .environment import ADDITIONAL_AGENTS, CHAPTER_AGENTS, EXAMPLE_AGENTS_PATH, write_click_table, write_dataset
from .measure import (
    measure_cli_seconds,
    measure_cpu_seconds,
    measure_interleaved_medians,
    measure_median,
    measure_peak_megabytes,
    measure_wall_seconds,
    print_comparison,
    print_result,
)

DEFAULT_RUN_COUNT = 2000
DEFAULT_STEP_COUNT = 1000


@dataclass(frozen=True)
class ProblemCase:
    """One problem, given both as options of `run` and as keyword arguments of the baseline."""

    name: str
    options: str = ""
    baseline_arguments: dict = field(default_factory=dict)
    run_count: int = DEFAULT_RUN_COUNT
    step_count: int = DEFAULT_STEP_COUNT
    repeat_count: int = 3


def create_bernoulli_case(means):
    means_text = ",".join(str(mean) for mean in means)
    return ProblemCase("Bernoulli", f"--bandit bernoulli --means {means_text}", {"is_bernoulli": True, "means": means})


TESTBED_CASE = ProblemCase("the testbed", repeat_count=9)
PROGRAM_CASE = ProblemCase("50 runs", run_count=50)  # A student's program plays one run at a time.
PROBLEM_CASES = (
    TESTBED_CASE,
    ProblemCase("drift", "--drift 0.01", {"drift": 0.01}),
    create_bernoulli_case([0.3, 0.5, 0.1, 0.7, 0.65]),
    ProblemCase("2 arms", "--arms 2", {"arm_count": 2}),
    ProblemCase("1,000 arms", "--arms 1000", {"arm_count": 1000}, run_count=100, step_count=2000),
    ProblemCase("10 runs", run_count=10, step_count=10_000),
    ProblemCase("100,000 runs", run_count=100_000, step_count=100),
)

WIDE_RUN_COUNT = 16_000
SWEEP_SIZE = 8
SWEEPS = {"egreedy": "epsilon=1/128..1", "ucb": "c=1/16..8", "gradient": "alpha=1/64..2"}

# The curves of each figure, as the baseline's agent names and parameters.
FIGURE_2_2_AGENTS = [("egreedy", {"epsilon": epsilon}) for epsilon in (0, 0.01, 0.1)]
FIGURE_2_6_AGENTS = [
    *(("egreedy", {"epsilon": 2.0**exponent}) for exponent in range(-7, -1)),
    *(("gradient", {"alpha": 2.0**exponent}) for exponent in range(-5, 2)),
    *(("ucb", {"c": 2.0**exponent}) for exponent in range(-4, 3)),
    *(("egreedy", {"q1": 2.0**exponent, "alpha": 0.1}) for exponent in range(-2, 3)),
]
EXERCISE_2_11_AGENTS = [
    *FIGURE_2_6_AGENTS,
    *(("egreedy", {"epsilon": 2.0**exponent, "alpha": 0.1}) for exponent in range(-7, -1)),
]


@cache
def initialize_process():
    """Do once what the entry point `cli.main` does, which `run_in_process` bypasses."""
    raise_malloc_thresholds()


def run_in_process(options):
    """Invoke `run` on one core in this process, which excludes start-up."""
    initialize_process()
    arguments = ["run", *options.split(), "--seed=3", "--jobs=1", "--format=json"]
    with contextlib.redirect_stdout(io.StringIO()):
        create_command_group().main(arguments, standalone_mode=False)


def measure_run_seconds(options):
    return measure_cpu_seconds(run_in_process, options)


def measure_baseline_seconds(agents, run_count=DEFAULT_RUN_COUNT, step_count=DEFAULT_STEP_COUNT, **problem_arguments):
    """Return the baseline's total CPU time for `agents`, a list of names with their parameters."""

    def simulate_agents():
        for agent, parameters in agents:
            simulate_testbed(agent, run_count, step_count, **parameters, **problem_arguments)

    return measure_cpu_seconds(simulate_agents)


def measure_in_new_process(measure, argument):
    """Call a function of this module twice in a new process, and return the second result, which excludes start-up."""
    call = f"testbed.{measure.__name__}({argument!r})"
    script = f"from benchmarks import testbed; {call}; print({call})"
    return float(subprocess.check_output([sys.executable, "-c", script]))


def print_pull_rates(label, case, seconds, baseline_seconds):
    million_pulls = case.run_count * case.step_count / 1e6
    print_result(label, million_pulls / seconds, million_pulls / baseline_seconds, "M pulls/s")


def benchmark_problem(case, agent, parameters):
    options = f"--agent {agent} --runs {case.run_count} --steps {case.step_count} {case.options}"
    seconds, baseline_seconds = measure_interleaved_medians(
        case.repeat_count,
        partial(measure_run_seconds, options),
        partial(
            measure_baseline_seconds, [(agent, parameters)], case.run_count, case.step_count, **case.baseline_arguments
        ),
    )
    print_pull_rates(f"{case.name}, {agent}", case, seconds, baseline_seconds)


def compare_pull_rate(label, options, pull_count, agent, parameters, repeat_count=15):
    """Print the pull rate of `run` against the baseline's at the default size.

    Each timing is compared with the mean of the baseline timings just before and after it, and the pair with the
    median ratio is printed. A change in the machine's speed then affects both sides of a ratio.
    """
    measure_baseline = partial(measure_baseline_seconds, [(agent, parameters)])
    previous_seconds = measure_baseline()
    rate_pairs = []
    for _ in range(repeat_count):
        rate = pull_count / measure_run_seconds(options)
        next_seconds = measure_baseline()
        baseline_rate = DEFAULT_RUN_COUNT * DEFAULT_STEP_COUNT / statistics.mean([previous_seconds, next_seconds])
        rate_pairs.append((rate, baseline_rate))
        previous_seconds = next_seconds
    rate_pairs.sort(key=lambda pair: pair[0] / pair[1])
    rate, baseline_rate = rate_pairs[repeat_count // 2]
    print_result(label, rate / 1e6, baseline_rate / 1e6, "M pulls/s")


def benchmark_batch_widths():
    """Time one agent, a wide batch and a sweep, each against the baseline at the default size."""
    default_pull_count = DEFAULT_RUN_COUNT * DEFAULT_STEP_COUNT
    for agent, parameters in CHAPTER_AGENTS.items():
        compare = partial(compare_pull_rate, agent=agent, parameters=parameters)
        compare(f"{agent}, {DEFAULT_RUN_COUNT:,} runs", f"--agent {agent}", default_pull_count, repeat_count=31)
        compare(
            f"{agent}, {WIDE_RUN_COUNT:,} runs",
            f"--agent {agent} --runs {WIDE_RUN_COUNT}",
            WIDE_RUN_COUNT * DEFAULT_STEP_COUNT,
        )
        compare(
            f"{agent}, a sweep of {SWEEP_SIZE} values at {DEFAULT_RUN_COUNT:,} runs",
            f"--agent {agent}:{SWEEPS[agent]}",
            SWEEP_SIZE * default_pull_count,
        )


def benchmark_in_separate_processes(agent, parameters):
    """Time the testbed so that the baseline does not benefit from the allocator tuning that `run` leaves behind."""
    seconds, baseline_seconds = measure_interleaved_medians(
        repeat_count=15,
        measure=partial(measure_in_new_process, measure_run_seconds, f"--agent {agent}"),
        measure_baseline=partial(measure_in_new_process, measure_baseline_seconds, [(agent, parameters)]),
    )
    print_pull_rates(f"the testbed, {agent}, each in its own process", TESTBED_CASE, seconds, baseline_seconds)


def compare_with_baseline_agent(label, options, case=TESTBED_CASE, baseline_agent="ucb"):
    print_comparison(
        f"{label}, against plain {baseline_agent}",
        partial(measure_run_seconds, f"{options} --runs {case.run_count} {case.options}"),
        partial(measure_baseline_seconds, [(baseline_agent, {})], case.run_count, **case.baseline_arguments),
        repeat_count=5,
        unit="s",
    )


def benchmark_additional_agents_and_problems():
    """Time each against the baseline's UCB, and Thompson sampling also against the baseline's own."""
    bernoulli_case = create_bernoulli_case([numerator / 11 for numerator in range(1, 11)])
    compare_with_baseline_agent("Bernoulli thompson", "--agent thompson", bernoulli_case, baseline_agent="thompson")
    for agent in ADDITIONAL_AGENTS:
        compare_with_baseline_agent(f"Bernoulli {agent}", f"--agent {agent}", bernoulli_case)
        if agent != "exp3":  # Exp3 needs bounded rewards.
            compare_with_baseline_agent(f"Gaussian {agent}", f"--agent {agent}")
    compare_with_baseline_agent("Gaussian thompson with a prior", "--agent thompson:sd=1")
    compare_with_baseline_agent("ucb with a noise for each arm", "--agent ucb --noise 1,1,1,1,1,2,2,2,2,2")
    compare_with_baseline_agent("ucb on Beta true values", "--agent ucb --means-from beta:2,5")
    compare_with_baseline_agent("ucb with 3 situations", "--agent ucb --situations 3")
    compare_with_baseline_agent("ucb on data", f"--agent ucb --data {write_dataset(10_000)}")
    for class_name in ("Curious", "WinStay"):
        compare_with_baseline_agent(f"own agent {class_name}", f"--agent {EXAMPLE_AGENTS_PATH}:{class_name}")
    homework_path = EXAMPLE_AGENTS_PATH.with_name("homework_agent.py")
    label = f"a student's program, {PROGRAM_CASE.name}"
    compare_with_baseline_agent(label, f"--agent {homework_path}", PROGRAM_CASE)
    loop_path = EXAMPLE_AGENTS_PATH.with_name("homework_loop.py")
    compare_with_baseline_agent(f"a student's loop, {PROGRAM_CASE.name}", f"--agent {loop_path}", PROGRAM_CASE)


def compare_table_reading(label, path, baseline_name, baseline_script):
    arguments = f"trace --steps 1 --data {path}"
    print_comparison(
        f"{label}, whole command, against {baseline_name}",
        partial(measure_cli_seconds, arguments),
        partial(measure_wall_seconds, [sys.executable, "-c", baseline_script, path]),
        repeat_count=3,
        unit="s",
    )
    print_result(f"{label}, peak memory", measure_peak_megabytes(arguments), path.stat().st_size / 1e6, "MB")


def benchmark_large_dataset():
    baseline_script = "import csv, sys; [float(row['revenue']) for row in csv.DictReader(open(sys.argv[1]))]"
    compare_table_reading("--data of 50 MB", write_dataset(3_000_000), "csv.DictReader", baseline_script)


def benchmark_large_click_table():
    baseline_script = "import numpy, sys; numpy.loadtxt(sys.argv[1], delimiter=',', skiprows=1)"
    compare_table_reading("50 MB of 0s and 1s", write_click_table(2_500_000), "numpy.loadtxt", baseline_script)


def benchmark_figures():
    print_comparison(
        "figure 2.2, whole command",
        partial(measure_cli_seconds, "figure 2.2"),
        partial(measure_baseline_seconds, FIGURE_2_2_AGENTS),
        repeat_count=5,
        unit="s",
    )

    baseline_seconds = measure_baseline_seconds(FIGURE_2_6_AGENTS)
    for arguments in ("figure 2.6", "figure 2.6 --jobs 1"):
        seconds = measure_median(3, partial(measure_cli_seconds, arguments))
        print_result(f"{arguments}, whole command", seconds, baseline_seconds, "s")

    # The baseline is slow, so it runs a tenth of the steps and its time is scaled.
    baseline_seconds = 10 * measure_baseline_seconds(EXERCISE_2_11_AGENTS, step_count=500, means=[0] * 10, drift=0.01)
    arguments = "figure ex2.11 --steps 5000"
    print_result(f"{arguments} (baseline: 10 × 500)", measure_cli_seconds(arguments), baseline_seconds, "s")


def benchmark_peak_memory():
    arguments = "run --jobs 1 --format json"
    default_megabytes = measure_peak_megabytes(arguments)
    for size_option in ("--runs 200000", "--steps 100000"):
        peak_megabytes = measure_peak_megabytes(f"{arguments} {size_option}")
        print_result(f"peak memory with {size_option}, against the default", peak_megabytes, default_megabytes, "MB")


def benchmark_problems():
    for case in PROBLEM_CASES:
        for agent, parameters in CHAPTER_AGENTS.items():
            benchmark_problem(case, agent, parameters)


def benchmark_separate_processes():
    for agent, parameters in CHAPTER_AGENTS.items():
        benchmark_in_separate_processes(agent, parameters)


SECTIONS = {
    "widths": benchmark_batch_widths,
    "agents": benchmark_additional_agents_and_problems,
    "data": benchmark_large_dataset,
    "clicks": benchmark_large_click_table,
    "problems": benchmark_problems,
    "processes": benchmark_separate_processes,
    "figures": benchmark_figures,
    "memory": benchmark_peak_memory,
}


def main():
    parser = argparse.ArgumentParser(description="Benchmark experiments against plain NumPy.")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; the default is all")
    section_names = parser.parse_args().sections or list(SECTIONS)
    for name in section_names:
        if name not in SECTIONS:
            parser.error(f"unknown section {name!r}; choose from {', '.join(SECTIONS)}")
    for name in section_names:
        SECTIONS[name]()


if __name__ == "__main__":
    main()
