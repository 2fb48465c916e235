"""Benchmarks the installed app against a bare and a naive Textual app. Run it with `python -m benchmarks.live`."""

import itertools
import time
from functools import partial
from typing import NamedTuple

from .app_driver import (
    create_step_timer,
    get_current_step,
    go_to_step,
    measure_first_frame_ms,
    measure_key_latency_ms,
    measure_max_speed,
    start_app,
)
from .baselines.plain_numpy import simulate_testbed
from .environment import (
    ADDITIONAL_AGENTS,
    APP_COMMAND,
    BARE_APP_COMMAND,
    CHAPTER_AGENTS,
    EXAMPLE_AGENTS_PATH,
    NAIVE_APP_COMMAND,
    write_dataset,
)
from .measure import measure_cpu_seconds, measure_median, print_comparison, print_result
from .process_usage import get_cpu_seconds, get_rss_bytes

STARTUP_SECONDS = 1  # Lets an app finish the work that it defers until after its first frame.
BASELINE_STEP_COUNT = 50_000


class Load(NamedTuple):
    """An app's CPU usage and output rate."""

    cpu_percent: float
    kilobytes_per_second: float


def measure_load(terminal, duration_seconds):
    initial_cpu_seconds = get_cpu_seconds(terminal.process.pid)
    initial_byte_count = len(terminal.raw_output)
    time.sleep(duration_seconds)
    cpu_seconds = get_cpu_seconds(terminal.process.pid) - initial_cpu_seconds
    byte_count = len(terminal.raw_output) - initial_byte_count
    return Load(
        cpu_percent=100 * cpu_seconds / duration_seconds,
        kilobytes_per_second=byte_count / duration_seconds / 1000,
    )


def measure_playing_load(command):
    with start_app(command) as terminal:
        time.sleep(STARTUP_SECONDS)
        return measure_load(terminal, duration_seconds=15)


def measure_baseline_speed(agent):
    """Return the speed of a single run in plain NumPy, in thousands of steps a second."""
    cpu_seconds = measure_cpu_seconds(
        simulate_testbed, agent, run_count=1, step_count=BASELINE_STEP_COUNT, **CHAPTER_AGENTS[agent]
    )
    return BASELINE_STEP_COUNT / cpu_seconds / 1000


def compare_key_latency(label, terminal, bare_terminal, repeat_count):
    time.sleep(STARTUP_SECONDS)
    print_comparison(label, create_step_timer(terminal), create_step_timer(bare_terminal), repeat_count, unit="ms")


def benchmark_first_frame():
    print_comparison(
        "first frame, against bare",
        partial(measure_first_frame_ms, APP_COMMAND),
        partial(measure_first_frame_ms, BARE_APP_COMMAND),
        repeat_count=15,
        unit="ms",
    )


def benchmark_paused_app():
    with start_app(APP_COMMAND) as terminal, start_app(BARE_APP_COMMAND) as bare_terminal:
        compare_key_latency("key to screen, against bare", terminal, bare_terminal, repeat_count=100)
        time.sleep(5)  # Lets the last autosave finish.
        load = measure_load(terminal, duration_seconds=5)
        print_result("paused: CPU", load.cpu_percent, unit="%")
        print_result("paused: output", load.kilobytes_per_second, unit="kB/s")


def benchmark_window_sizes():
    for size in ((80, 24), (160, 48), (240, 60)):
        for agent in ("egreedy", "ucb", "thompson"):
            command = [*APP_COMMAND, "--agent", agent]
            label = f"key to screen, {agent} at {size[0]}×{size[1]}, against bare"
            with start_app(command, size) as terminal, start_app(BARE_APP_COMMAND, size) as bare_terminal:
                compare_key_latency(label, terminal, bare_terminal, repeat_count=30)


def benchmark_playing_app():
    load = measure_playing_load([*APP_COMMAND, "--play", "--speed", "60"])
    naive_load = measure_playing_load(NAIVE_APP_COMMAND)
    print_result("CPU at 60 steps/s, against naive", load.cpu_percent, naive_load.cpu_percent, "%")
    print_result(
        "output at 60 steps/s, against naive", load.kilobytes_per_second, naive_load.kilobytes_per_second, "kB/s"
    )


def benchmark_max_speed():
    for agent in CHAPTER_AGENTS:
        baseline_speed = measure_baseline_speed(agent)
        speed = measure_max_speed([*APP_COMMAND, "--agent", agent])
        print_result(f"--speed max, {agent}, against plain NumPy", speed, baseline_speed, "k steps/s")


def benchmark_additional_agents_and_problems():
    options_by_name = {agent: ["--agent", agent, "--bandit", "bernoulli"] for agent in ADDITIONAL_AGENTS}
    options_by_name["3 situations"] = ["--situations", "3"]
    options_by_name["data"] = ["--data", str(write_dataset(10_000))]
    for class_name in ("WinStay", "Curious"):
        options_by_name[class_name] = ["--agent", f"{EXAMPLE_AGENTS_PATH}:{class_name}"]

    for name, options in options_by_name.items():
        command = [*APP_COMMAND, *options]
        with start_app(command) as terminal, start_app(BARE_APP_COMMAND) as bare_terminal:
            compare_key_latency(f"key to screen, {name}, against bare", terminal, bare_terminal, repeat_count=30)
        baseline_speed = measure_baseline_speed("ucb")
        print_result(f"--speed max, {name}, against plain UCB", measure_max_speed(command), baseline_speed, "k steps/s")


def measure_slowest_step_ms(terminal):
    """Return the highest latency of 150 steps, which span several autosaves."""
    measure_step_ms = create_step_timer(terminal)
    return max(measure_step_ms() for _ in range(150))


def benchmark_long_run():
    """Compare memory, key latency and CPU usage late in a run with their values early in it."""
    middle_step = 1_000_000
    last_step = 10_000_000
    with start_app([*APP_COMMAND, "--speed", "60"]) as terminal:
        go_to_step(terminal, 10)
        early_latency_ms = measure_median(30, create_step_timer(terminal))
        early_slowest_ms = measure_slowest_step_ms(terminal)
        terminal.press_key("space")
        early_load = measure_load(terminal, duration_seconds=8)

        go_to_step(terminal, middle_step)
        middle_rss_bytes = get_rss_bytes(terminal.process.pid)
        go_to_step(terminal, last_step)
        growth_bytes = get_rss_bytes(terminal.process.pid) - middle_rss_bytes
        print_result(
            "memory, from step 1 million to 10 million", growth_bytes / (last_step - middle_step), unit="B/step"
        )

        forward_latency_ms = measure_median(30, create_step_timer(terminal))
        print_result("→ at step 10 million, against step 10", forward_latency_ms, early_latency_ms, "ms")
        backward_latency_ms = measure_median(30, create_step_timer(terminal, key="left", step_change=-1))
        print_result("← at step 10 million, against → at step 10", backward_latency_ms, early_latency_ms, "ms")
        print_result(
            "slowest → during autosaves at step 10 million, against step 10",
            measure_slowest_step_ms(terminal),
            early_slowest_ms,
            "ms",
        )

        terminal.press_key("space")
        late_load = measure_load(terminal, duration_seconds=8)
        print_result(
            "CPU at 60/s at step 10 million, against the start", late_load.cpu_percent, early_load.cpu_percent, "%"
        )


def benchmark_drag():
    """Compare a drag across a long run's plot with a step of the same run. The sequences are SGR mouse reports."""
    columns = itertools.cycle((54, 62, 57, 65))
    with start_app(APP_COMMAND) as terminal:
        go_to_step(terminal, 1_000_000)
        step_latency_ms = measure_median(30, create_step_timer(terminal, key="left", step_change=-1))
        terminal.press_key("\x1b[<0;60;30M")
        terminal.wait_until_idle()

        def measure_motion_ms():
            time.sleep(0.05)
            other_step_pattern = rf"paused \S+ +step (?!{get_current_step(terminal)}\b)"
            return measure_key_latency_ms(terminal, f"\x1b[<32;{next(columns)};30M", other_step_pattern)

        drag_latency_ms = measure_median(30, measure_motion_ms)
        print_result("drag over 1 million steps, against ←", drag_latency_ms, step_latency_ms, "ms")


def main():
    benchmark_first_frame()
    benchmark_paused_app()
    benchmark_window_sizes()
    benchmark_playing_app()
    benchmark_max_speed()
    benchmark_additional_agents_and_problems()
    benchmark_long_run()
    benchmark_drag()


if __name__ == "__main__":
    main()
