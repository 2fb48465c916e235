"""Runs an experiment: in this process, on several cores, or on a Dask cluster."""

import math
from collections.abc import Iterable, Iterator

from ..engine.parameters import create_integer_parameter
from ..engine.progress_callback import ProgressCallback, ignore_progress
from .batch import Batch
from .experiment import Experiment
from .parallel import run_in_pool
from .results import Results
from .scheduling import BatchPlanner
from .worker_pools import open_dask_pool, open_local_pool

JOBS = create_integer_parameter("jobs", "worker processes", 1, 1, 512)

# A shorter experiment runs in this process. Starting the workers takes about a third of this time.
_MIN_PARALLEL_SECONDS = 1.2
_MIN_SECONDS_PER_WORKER = _MIN_PARALLEL_SECONDS / 2

# An incremental experiment starts with a small chunk, so that a rough curve is available at once.
_FIRST_INCREMENTAL_CHUNK_SIZE = 50
_MAX_INCREMENTAL_CHUNK_SIZE = 2000
_INCREMENTAL_GROWTH_FACTOR = 4


def complete_results(
    results: Results,
    job_count: int | None = None,
    scheduler_address: str | None = None,
    report_progress: ProgressCallback = ignore_progress,
) -> None:
    """Run `results.experiment` to completion. The results do not depend on where it runs.

    Args:
        results: The empty results to fill.
        job_count: The maximum number of workers. The cores and the size of the experiment may justify fewer.
        scheduler_address: The address of a Dask scheduler, or None to run on this machine.
        report_progress: Called repeatedly with the completed fraction, from 0 to 1.

    Raises:
        InputError: If the Dask cluster cannot be used.
    """
    experiment = results.experiment

    def report_block() -> None:
        report_progress(results.completed_pull_count / experiment.pull_count)

    if scheduler_address is not None:
        with open_dask_pool(scheduler_address, job_count) as pool:
            run_in_pool(results, pool, report_block)
        return

    worker_count = _choose_worker_count(experiment, job_count)
    if worker_count > 1:
        with open_local_pool(worker_count) as pool:
            run_in_pool(results, pool, report_block)
    else:
        for _ in _play_chunks(results, experiment.iter_chunks(), is_interactive=False):
            report_block()


def run_incrementally(results: Results) -> Iterator[None]:
    """Run `results.experiment` in this process, and yield about every millisecond so that a screen can respond."""
    return _play_chunks(results, _iter_growing_chunks(results.experiment), is_interactive=True)


def _play_chunks(results: Results, chunks: Iterable[range], is_interactive: bool) -> Iterator[None]:
    """Play `chunks` in this process, and yield after each block."""
    experiment = results.experiment
    planner = BatchPlanner(experiment)
    for chunk in chunks:
        for plan in planner.iter_plans(chunk):
            batch = Batch(experiment, plan.run_indices, plan.agent_indices, is_interactive)
            for block in batch.play_until(experiment.step_count):
                results.add_block(block)
                yield
            results.add_scores(batch.compute_scores(), plan.chunk_run_count)


def _iter_growing_chunks(experiment: Experiment) -> Iterator[range]:
    max_size = min(experiment.chunk_size, _MAX_INCREMENTAL_CHUNK_SIZE)
    start = 0
    while start < experiment.run_count:
        target_size = max(_INCREMENTAL_GROWTH_FACTOR * start, _FIRST_INCREMENTAL_CHUNK_SIZE)
        stop = min(start + min(target_size, max_size), experiment.run_count)
        yield range(start, stop)
        start = stop


def _choose_worker_count(experiment: Experiment, job_count: int | None) -> int:
    """Return at most `job_count`: more workers than the cores or the work can occupy would only be slower."""
    has_custom_agent = any(spec.algorithm.is_custom for spec in experiment.agents)
    if job_count is not None and has_custom_agent:  # The time of a user's code can't be estimated.
        useful_count = job_count
    elif experiment.estimated_seconds <= _MIN_PARALLEL_SECONDS:
        useful_count = 1
    else:
        useful_count = math.ceil(experiment.estimated_seconds / _MIN_SECONDS_PER_WORKER)
    batch_count = experiment.chunk_count * len(experiment.agents)
    worker_count = min(useful_count, batch_count, job_count or useful_count)
    if worker_count == 1:
        return 1

    from joblib import cpu_count  # Unlike os.cpu_count, it respects a container's quota.

    core_count: int = cpu_count()
    return min(worker_count, core_count)
