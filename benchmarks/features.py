"""Benchmarks each key, short command and API call, at typical and very large sizes.

Run it with `python -m benchmarks.features`.
"""

import random
import sys
import time
from functools import partial
from typing import NamedTuple

import gymnasium
import numpy as np
import plotext

from tui_bandit import api
from tui_bandit.rendering.axes import Axis
from tui_bandit.rendering.charts import Chart, Series, draw_chart
from tui_bandit.rendering.styled_text import get_series_style

from .app_driver import go_to_step, measure_first_frame_ms, start_app
from .baselines.plain_numpy import simulate_testbed
from .environment import APP_COMMAND, APP_EXECUTABLE, BARE_APP_COMMAND, TEMPORARY_DIRECTORY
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


class KeyCase(NamedTuple):
    """A key to time, with the untimed key scripts to type before and after it."""

    name: str
    key: str
    setup_script: str = ""
    teardown_script: str = ""


class RunCase(NamedTuple):
    """A run in which every key is timed."""

    name: str
    step_count: int
    options: tuple[str, ...] = ()
    window_size: tuple[int, int] = (120, 40)


KEY_CASES = (
    KeyCase("step", "right"),
    KeyCase("step back", "left"),
    KeyCase("raise ε", "E", teardown_script="e"),
    KeyCase("switch algorithm", "tab", teardown_script="shift+tab"),
    KeyCase("next plot", "v"),
    KeyCase("theme", "t"),
    KeyCase("go to the middle", "enter", "g 0.3s {middle_step}", teardown_script="g 0.3s {last_step} enter"),
    KeyCase("step in the enlarged Step panel", "right", "]*4", teardown_script="left Z"),
    KeyCase("help", "?", teardown_script="escape"),
    KeyCase("settings", "s", teardown_script="escape"),
    KeyCase("algorithm menu", "m", teardown_script="escape"),
    KeyCase("palette", "ctrl+p", teardown_script="escape"),
    KeyCase("lesson menu", "l", teardown_script="escape"),
    KeyCase("quiz", "u", teardown_script="escape"),
    KeyCase("race", "x", teardown_script="escape"),
)
RUN_CASES = (
    RunCase("step 1,000", step_count=1000),
    RunCase("step 2 million", step_count=2_000_000),
    RunCase("1,000 arms", step_count=20_000, options=("--arms", "1000")),
    RunCase("100 arms at 240×60", step_count=20_000, options=("--arms", "100"), window_size=(240, 60)),
)
ARM_COUNT = 10
EPSILON = 0.1


def measure_redraw_ms(terminal, key):
    """Return the time from pressing `key` to the last byte that it causes, which includes redrawing the plot."""
    terminal.wait_until_idle()
    send_time = terminal.press_key(key)
    terminal.wait_until_idle(idle_seconds=0.6, timeout=30)
    assert terminal.last_output_time > send_time, f"The key {key!r} caused no output."
    return 1000 * (terminal.last_output_time - send_time)


def measure_slowest_redraw_ms(terminal, key_case, step_count):
    """Return the slowest of three measurements of a key."""
    samples_ms = []
    for _ in range(3):
        terminal.type_keys(key_case.setup_script.format(middle_step=step_count // 2 - 1))
        samples_ms.append(measure_redraw_ms(terminal, key_case.key))
        terminal.type_keys(key_case.teardown_script.format(last_step=step_count))
    return max(samples_ms)


def measure_quit_ms(terminal):
    """Return the time from pressing `q` to the exit of the process, which includes the autosave."""
    terminal.wait_until_idle()
    send_time = terminal.press_key("q")
    terminal.process.wait()
    return 1000 * (time.monotonic() - send_time)


def compare_first_frame(label, options):
    print_comparison(
        f"{label}, against a fresh start",
        partial(measure_first_frame_ms, [APP_EXECUTABLE, *options]),
        partial(measure_first_frame_ms, APP_COMMAND),
        repeat_count=5,
        unit="ms",
    )


def benchmark_keys():
    with start_app(BARE_APP_COMMAND) as bare_terminal:
        baseline_ms = measure_median(9, partial(measure_redraw_ms, bare_terminal, "right"))
    for run_case in RUN_CASES:
        with start_app([*APP_COMMAND, *run_case.options], run_case.window_size) as terminal:
            go_to_step(terminal, run_case.step_count)
            for key_case in KEY_CASES:
                redraw_ms = measure_slowest_redraw_ms(terminal, key_case, run_case.step_count)
                label = f"{run_case.name}: {key_case.name}, slowest of 3, against bare"
                print_result(label, redraw_ms, baseline_ms, "ms")
            print_result(f"{run_case.name}: quit and keep the run", measure_quit_ms(terminal), unit="ms")
        compare_first_frame(f"{run_case.name}: --resume", ["--resume"])
    compare_first_frame("--lesson", ["--lesson", "8"])


def write_egreedy_log(row_count):
    """Write the log of a correct ε-greedy program, with its estimates, and return the path."""
    rng = random.Random(1)
    arms = range(ARM_COUNT)
    Q = [0.0] * ARM_COUNT
    N = [0] * ARM_COUNT
    path = TEMPORARY_DIRECTORY / f"log{row_count}.csv"
    with path.open("w") as file:
        estimate_columns = [f"q{arm}" for arm in arms]
        print("arm", "reward", *estimate_columns, sep=",", file=file)
        for _ in range(row_count):
            if rng.random() < EPSILON:
                A = rng.choice(arms)
            else:
                max_estimate = max(Q)
                A = rng.choice([arm for arm in arms if Q[arm] == max_estimate])
            R = rng.gauss(A / 5, 1)
            N[A] += 1
            Q[A] += (R - Q[A]) / N[A]
            number_fields = [f"{number:.6f}" for number in (R, *Q)]
            print(A, *number_fields, sep=",", file=file)
    return path


def prepare_check_arguments(row_count):
    """Write a log, and return the arguments that check it."""
    return f"check {write_egreedy_log(row_count)} --agent egreedy"


def measure_baseline_seconds(step_count):
    return measure_cpu_seconds(simulate_testbed, "egreedy", run_count=1, step_count=step_count, epsilon=EPSILON)


def play_with_go_to(step_count):
    api.Run().go_to(step_count)


def play_with_step(step_count):
    run = api.Run()
    for _ in range(step_count):
        run.step()


def play_with_gymnasium(step_count):
    environment = gymnasium.make("tui_bandit.gym:TuiBandit-v0")
    environment.reset(seed=1)
    for step in range(step_count):
        environment.step(step % ARM_COUNT)


def benchmark_run_dataframe():
    step_count = 200_000
    run = api.Run()
    run.go_to(step_count)
    print_comparison(
        f"Run.to_dataframe of {step_count:,} steps, against playing them",
        partial(measure_cpu_seconds, run.to_dataframe),
        partial(measure_cpu_seconds, play_with_go_to, step_count),
        repeat_count=3,
        unit="s",
    )


def benchmark_short_commands():
    for arguments in ("--help", "list", "trace --steps 10", prepare_check_arguments(1000), "run"):
        command_name = arguments.split()[0]
        print_comparison(
            f"{command_name}, against importing NumPy",
            partial(measure_cli_seconds, arguments),
            partial(measure_wall_seconds, [sys.executable, "-c", "import numpy"]),
            repeat_count=9,
            unit="s",
        )


def benchmark_long_trace():
    step_count = 100_000
    baseline_seconds = measure_baseline_seconds(step_count)
    for output_format in ("text", "csv", "json"):
        seconds = measure_cli_seconds(f"trace --steps {step_count} --seed 1 --format {output_format}")
        label = f"trace of {step_count:,} steps as {output_format}, against plain NumPy"
        print_result(label, seconds, baseline_seconds, "s")


def benchmark_long_check():
    row_count = 1_000_000
    arguments = prepare_check_arguments(row_count)
    print_comparison(
        "check of a million rows, against playing them",
        partial(measure_cli_seconds, arguments),
        partial(measure_cpu_seconds, play_with_go_to, row_count),
        repeat_count=3,
        unit="s",
    )
    baseline_megabytes = measure_peak_megabytes(prepare_check_arguments(row_count // 10))
    peak_megabytes = measure_peak_megabytes(arguments)
    print_result("  peak memory, against a tenth of the rows", peak_megabytes, baseline_megabytes, "MB")


def benchmark_api():
    step_count = 20_000
    players = {
        "Run.go_to": play_with_go_to,
        "a loop over Run.step": play_with_step,
        "a loop over Gymnasium's step": play_with_gymnasium,
    }
    for name, play_run in players.items():
        seconds, baseline_seconds = measure_interleaved_medians(
            repeat_count=5,
            measure=partial(measure_cpu_seconds, play_run, step_count),
            measure_baseline=partial(measure_baseline_seconds, step_count),
        )
        speed = step_count / seconds / 1000
        baseline_speed = step_count / baseline_seconds / 1000
        print_result(f"{name}, against plain NumPy", speed, baseline_speed, "k steps/s")


def draw_with_plotext(chart, width, height):
    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    for series in chart.series:
        figure.draw(figure.signal(list(series.x), series.y.tolist(), marker="braille").lines(True))
    return figure.build().string()


def benchmark_chart():
    random_walks = np.random.default_rng(0).normal(size=(6, 200)).cumsum(axis=1)
    series = tuple(Series(range(200), y, get_series_style(index), str(index)) for index, y in enumerate(random_walks))
    chart = Chart(Axis.for_step_count(200), Axis.fit_range(random_walks.min(), random_walks.max()), series)
    print_comparison(
        "a chart of 6 curves at 160×30, against plotext",
        lambda: 1000 * measure_cpu_seconds(draw_chart, chart, 160, 30),
        lambda: 1000 * measure_cpu_seconds(draw_with_plotext, chart, 160, 30),
        repeat_count=30,
        unit="ms",
    )


def main():
    benchmark_chart()
    benchmark_api()
    benchmark_run_dataframe()
    benchmark_short_commands()
    benchmark_long_trace()
    benchmark_long_check()
    benchmark_keys()


if __name__ == "__main__":
    main()
