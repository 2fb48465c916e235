"""Benchmarks a slow link, saved runs and a whole class on loopback. Run it with `python -m benchmarks.remote`."""

import asyncio
import itertools
import shutil
import statistics
import subprocess
import time
from contextlib import AsyncExitStack, ExitStack
from functools import partial

from tools.ssh_harness import list_process_tree, open_visitor_session, start_server
from tools.terminal import Terminal

from .app_driver import get_current_step, go_to_step, measure_first_frame_ms, measure_key_latency_ms, start_app
from .environment import APP_COMMAND, APP_EXECUTABLE, TEMPORARY_DIRECTORY
from .measure import print_comparison, print_result
from .process_usage import get_total_pss_megabytes

# Each is a key, and the pattern that the status line matches after it.
RAISE_EPSILON = ("E", r"\A.*ε=0.2")
LOWER_EPSILON = ("e", r"\A.*ε=0.1")

SLOW_LINK_BYTES_PER_SECOND = 30_000
SPEEDS = ("60", "max")
CLASS_SIZE = 60
PLAYING_VISITOR_COUNT = 20
JOIN_TIMEOUT_SECONDS = 120


def generate_key_presses(press_count):
    """Return `press_count` keys that alternately raise and lower ε, each with its expected pattern."""
    return itertools.islice(itertools.cycle((RAISE_EPSILON, LOWER_EPSILON)), press_count)


def start_seeded_server(*options):
    return start_server([APP_EXECUTABLE], "--seed", "7", *options)


def measure_link(speed, bytes_per_second):
    """Return the slowest key latency in milliseconds, and the steps a second, over ten seconds of play."""
    with start_app([*APP_COMMAND, "--speed", speed]) as terminal:
        terminal.wait_until_idle()
        terminal.max_bytes_per_second = bytes_per_second
        play_time = terminal.press_key("space")
        latencies_ms = []
        for key, pattern in generate_key_presses(20):
            time.sleep(0.5)
            latencies_ms.append(measure_key_latency_ms(terminal, key, pattern))
        pause_time = terminal.press_key("space")
        terminal.wait_until_idle()
        return max(latencies_ms), get_current_step(terminal) / (pause_time - play_time)


def measure_latency_after_held_key_ms(held_key):
    with start_app(APP_COMMAND) as terminal:
        terminal.wait_until_idle()
        terminal.max_bytes_per_second = SLOW_LINK_BYTES_PER_SECOND
        terminal.type_keys(f"{held_key}*150")
        return measure_key_latency_ms(terminal, *RAISE_EPSILON)


def measure_tmux_latency_ms(is_rate_limited):
    """Return the key latency inside tmux on a slow link, after the theme key is held."""
    tmux_command = ["tmux", "-S", f"{TEMPORARY_DIRECTORY}/tmux-{is_rate_limited}", "-f", "/dev/null"]
    ssh_variable = ["SSH_CONNECTION=benchmark"] if is_rate_limited else ["-u", "SSH_CONNECTION"]
    with start_app([*tmux_command, "new-session", "env", *ssh_variable, *APP_COMMAND]) as terminal:
        try:
            terminal.max_bytes_per_second = SLOW_LINK_BYTES_PER_SECOND
            terminal.type_keys("t*150")
            return measure_key_latency_ms(terminal, *RAISE_EPSILON)
        finally:
            subprocess.run([*tmux_command, "kill-server"], check=False)


def benchmark_tmux():
    if shutil.which("tmux"):
        label = "a key in tmux on a slow link after t is held, against no rate limit"
        print_result(label, measure_tmux_latency_ms(True), measure_tmux_latency_ms(False), "ms")


def measure_separate_processes(process_count):
    """Start apps without the server. Return the seconds until all have drawn, and the mean PSS in megabytes."""
    with ExitStack() as stack:
        start_time = time.monotonic()
        terminals = [stack.enter_context(Terminal(APP_COMMAND, (80, 24))) for _ in range(process_count)]
        frame_times = [terminal.wait_for_text("step 0", JOIN_TIMEOUT_SECONDS) for terminal in terminals]
        for terminal in terminals:
            terminal.press_key("right")
            terminal.wait_for_text("overall", timeout=60)
        total_megabytes = get_total_pss_megabytes(terminal.process.pid for terminal in terminals)
        return max(frame_times) - start_time, total_megabytes / process_count


def get_server_megabytes(server):
    return get_total_pss_megabytes(list_process_tree(server.process.pid))


async def measure_visitor_latency_ms(visitor):
    """Return a visitor's median key latency."""
    latencies_seconds = []
    for key, pattern in generate_key_presses(60):
        await asyncio.sleep(0.07)
        visitor.get_text()  # Parses earlier output, so that parsing it is not timed.
        send_time = time.monotonic()
        visitor.press_keys(key)
        arrival_time = await visitor.wait_for_text(pattern)
        latencies_seconds.append(arrival_time - send_time)
    return 1000 * statistics.median(latencies_seconds)


def measure_presenter_latency_ms(presenter):
    """Return the presenter's median key latency."""
    latencies_ms = []
    for key, pattern in generate_key_presses(40):
        time.sleep(0.1)
        latencies_ms.append(measure_key_latency_ms(presenter, key, pattern))
    return statistics.median(latencies_ms)


async def connect_visitors(stack, port, sizes):
    """Connect a visitor of each size, and return them once all have a first frame. `stack` disconnects them."""

    async def connect_visitor(size):
        visitor = await stack.enter_async_context(open_visitor_session(port, size))
        while b"paused" not in visitor.raw_output:
            await asyncio.sleep(0.05)
        return visitor

    async with asyncio.timeout(JOIN_TIMEOUT_SECONDS):
        return await asyncio.gather(*(connect_visitor(size) for size in sizes))


def benchmark_slow_link():
    for speed in SPEEDS:
        slow_latency_ms, slow_step_rate = measure_link(speed, SLOW_LINK_BYTES_PER_SECOND)
        fast_latency_ms, fast_step_rate = measure_link(speed, bytes_per_second=None)
        print_result(f"slowest key at {speed}, 30 kB/s against a fast link", slow_latency_ms, fast_latency_ms, "ms")
        print_result("  steps a second meanwhile", slow_step_rate, fast_step_rate)
    for key in ("right", "v", "t"):
        latency_ms = measure_latency_after_held_key_ms(key)
        print_result(f"a key after holding {key} for 5 s, at 30 kB/s", latency_ms, unit="ms")


def benchmark_saved_run():
    step_count = 1_000_000
    path = TEMPORARY_DIRECTORY / "million.bandit"
    with start_app(APP_COMMAND) as terminal:
        go_to_step(terminal, step_count)
        terminal.type_keys(f"w 0.3s {path} enter")
        terminal.wait_for_text("Wrote")
    print_result("a saved run of a million steps", path.stat().st_size / step_count, unit="B/step")
    print_comparison(
        "--open on it, against a fresh start",
        partial(measure_first_frame_ms, [APP_EXECUTABLE, "--open", str(path)]),
        partial(measure_first_frame_ms, APP_COMMAND),
        repeat_count=9,
        unit="ms",
    )


async def benchmark_joining():
    baseline_seconds, baseline_megabytes = measure_separate_processes(CLASS_SIZE)
    with start_seeded_server() as server:
        async with AsyncExitStack() as stack:
            initial_megabytes = get_server_megabytes(server)
            start_time = time.monotonic()
            visitors = await connect_visitors(stack, server.port, [(80, 24)] * CLASS_SIZE)
            join_seconds = time.monotonic() - start_time
            label = f"{CLASS_SIZE} join at once, against {CLASS_SIZE} fresh processes"
            print_result(label, join_seconds, baseline_seconds, "s")

            for visitor in visitors:
                visitor.press_keys("right")
                await visitor.wait_for_text("overall")
            visitor_megabytes = (get_server_megabytes(server) - initial_megabytes) / CLASS_SIZE
            label = "PSS of a further visitor, against a fresh process"
            print_result(label, visitor_megabytes, baseline_megabytes, "MB")


async def benchmark_playing_visitors(speed):
    with start_seeded_server("--speed", speed) as server:
        async with AsyncExitStack() as stack:
            visitors = await connect_visitors(stack, server.port, [(80, 24)] * PLAYING_VISITOR_COUNT)
            paused_latency_ms = await measure_visitor_latency_ms(visitors[0])
            for visitor in visitors:
                visitor.press_keys("space")
            await asyncio.sleep(2)
            playing_latency_ms = await measure_visitor_latency_ms(visitors[0])
            label = f"key with {PLAYING_VISITOR_COUNT} playing at {speed}, against one paused"
            print_result(label, playing_latency_ms, paused_latency_ms, "ms")


async def benchmark_server():
    await benchmark_joining()
    for speed in SPEEDS:
        await benchmark_playing_visitors(speed)


def main():
    benchmark_slow_link()
    benchmark_tmux()
    benchmark_saved_run()
    asyncio.run(benchmark_server())


if __name__ == "__main__":
    main()
