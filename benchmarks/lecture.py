"""Benchmarks a lecture with 100 followers on loopback. Run it with `python -m benchmarks.lecture`.

The clients run on the same cores as the server. They search the raw output, because emulating 100 terminals would
take longer than the server does.
"""

import asyncio
import random
import statistics
import time
from contextlib import AsyncExitStack

from .measure import print_result
from .remote import connect_visitors, get_server_megabytes, measure_presenter_latency_ms, start_seeded_server

FOLLOWER_COUNT = 100
STEP_REPEAT_COUNT = 9
_DEFAULT_SIZES = [(80, 24)] * 25 + [(120, 30)] * 15  # The defaults of macOS and GNOME, and of Windows Terminal.
_POLL_INTERVAL_SECONDS = 0.005
_IDLE_SECONDS = 0.3


def generate_mixed_sizes():
    """Return 40 default windows and 60 that were resized, nearly all to different sizes."""
    generator = random.Random(0)
    resized_count = FOLLOWER_COUNT - len(_DEFAULT_SIZES)
    return _DEFAULT_SIZES + [(generator.randint(80, 210), generator.randint(24, 56)) for _ in range(resized_count)]


def count_received_bytes(followers):
    return sum(len(follower.raw_output) for follower in followers)


async def wait_until_idle(followers):
    previous_byte_count = None
    while count_received_bytes(followers) != previous_byte_count:
        previous_byte_count = count_received_bytes(followers)
        await asyncio.sleep(_IDLE_SECONDS)


async def measure_step_seconds(lecturer, followers):
    """Return the median times from the lecturer's key until every follower has the step, and has its plots too."""
    step_seconds = []
    plot_seconds = []
    await wait_until_idle(followers)
    for _ in range(STEP_REPEAT_COUNT):
        for follower in followers:
            follower.arrival_times.clear()
        send_time = lecturer.press_key("right")
        while not all(follower.arrival_times for follower in followers):
            await asyncio.sleep(_POLL_INTERVAL_SECONDS)
        await wait_until_idle(followers)
        step_seconds.append(max(follower.arrival_times[0] for follower in followers) - send_time)
        plot_seconds.append(max(follower.arrival_times[-1] for follower in followers) - send_time)
    return statistics.median(step_seconds), statistics.median(plot_seconds)


async def measure_playing_latency_ms(lecturer):
    lecturer.press_key("space")
    # In a thread, so that the event loop keeps receiving the followers' output.
    latency_ms = await asyncio.to_thread(measure_presenter_latency_ms, lecturer)
    lecturer.press_key("space")
    return latency_ms


async def measure_keys_seconds(lecturer, followers, keys, pattern):
    """Return the time from every follower's `keys` until the lecturer's screen matches `pattern`."""
    await wait_until_idle(followers)
    lecturer.get_text()
    send_time = time.monotonic()
    for follower in followers:
        follower.press_keys(keys)
    return await asyncio.to_thread(lecturer.wait_for_text, pattern, 30) - send_time


async def benchmark_lecture(sizes):
    print(f"{len(sizes)} followers, with {len(set(sizes))} window sizes")
    with start_seeded_server("--speed", "60", "--present") as lecturer:
        baseline_latency_ms = await measure_playing_latency_ms(lecturer)
        async with AsyncExitStack() as stack:
            followers = await connect_visitors(stack, lecturer.port, sizes[:1])
            baseline_seconds, _ = await measure_step_seconds(lecturer, followers)
            initial_megabytes = get_server_megabytes(lecturer)
            followers += await connect_visitors(stack, lecturer.port, sizes[1:])

            step_seconds, plot_seconds = await measure_step_seconds(lecturer, followers)
            print_result("  a step reaches every follower, against one", step_seconds, baseline_seconds, "s")
            print_result("  and so do its plots", plot_seconds, unit="s")
            latency_ms = await measure_playing_latency_ms(lecturer)
            print_result(
                "  the lecturer's key while playing, against no follower", latency_ms, baseline_latency_ms, "ms"
            )

            lecturer.press_key("P")
            answer_seconds = await measure_keys_seconds(lecturer, followers, "1", f"{len(sizes)} of .* answered")
            print_result("  everyone answers at once, until all are counted", answer_seconds, unit="s")
            await asyncio.to_thread(lecturer.type_keys, "escape R 0.5s 2 enter")
            pull_seconds = await measure_keys_seconds(lecturer, followers, "12", f"{len(sizes)} of .* finished")
            print_result("  everyone pulls twice at once, until all are counted", pull_seconds, unit="s")

            megabytes = (get_server_megabytes(lecturer) - initial_megabytes) / (len(sizes) - 1)
            print_result("  PSS of a further follower, after all that", megabytes, unit="MB")


def main():
    asyncio.run(benchmark_lecture([(80, 24)] * FOLLOWER_COUNT))
    asyncio.run(benchmark_lecture(generate_mixed_sizes()))


if __name__ == "__main__":
    main()
