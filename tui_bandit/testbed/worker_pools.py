"""Pools of local worker processes or Dask workers.

joblib and Dask are imported on first use, because a small experiment needs neither.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, cast

from ..engine.errors import InputError, quote_text
from ..fileio.extras import require_extra
from .process_setup import initialize_worker, raise_malloc_thresholds

_IDLE_WORKER_TIMEOUT_SECONDS = 5  # A worker whose parent was killed exits after this time.
_CONNECT_TIMEOUT_SECONDS = 5
_PACKAGE_NAME = "tui-bandit"
_KILLED_WORKER_MESSAGE = "A worker process was killed, perhaps for lack of memory. Try again with fewer --jobs."


class WorkerPool(NamedTuple):
    """Open workers.

    Attributes:
        map: Calls a function on each argument in the workers, and returns the results in order.
        worker_count: The number of workers to divide the work for.
    """

    map: Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]
    worker_count: int


@contextmanager
def open_local_pool(worker_count: int) -> Iterator[WorkerPool]:
    """Start `worker_count` processes on this machine.

    Raises:
        InputError: If a worker is killed.
    """
    from joblib import Parallel, delayed, parallel_config
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    with (
        parallel_config("loky", idle_worker_timeout=_IDLE_WORKER_TIMEOUT_SECONDS, initializer=initialize_worker),
        # Without max_nbytes=None, joblib would send large arrays as read-only memory maps.
        Parallel(worker_count, return_as="generator", max_nbytes=None) as parallel,
    ):
        outputs = None

        def map_on_workers(function: Callable[[Any], Any], arguments: list[Any]) -> Iterable[Any]:
            nonlocal outputs
            outputs = parallel(map(delayed(function), arguments))
            return cast(Iterable[Any], outputs)

        try:
            yield WorkerPool(map_on_workers, worker_count)
        except TerminatedWorkerError:
            raise InputError(_KILLED_WORKER_MESSAGE) from None
        finally:
            if outputs is not None:
                # After an interrupt this kills the workers, and joblib would warn about their cancelled tasks.
                with warnings.catch_warnings(action="ignore", category=UserWarning):
                    outputs.close()


@contextmanager
def open_dask_pool(scheduler_address: str, job_count: int | None) -> Iterator[WorkerPool]:
    """Connect to a Dask cluster. `job_count` defaults to the cluster's thread count.

    Raises:
        InputError: If Dask is not installed, the scheduler does not respond, the cluster has no workers, a worker
            lacks this version of the package, or a worker is killed.
    """
    with _connect_to_scheduler(scheduler_address) as client:
        from distributed import KilledWorker

        thread_count = sum(client.nthreads().values())
        if thread_count == 0:
            raise InputError(f"The Dask cluster at {quote_text(scheduler_address)} has no workers.")
        _validate_worker_versions(client)
        client.run(raise_malloc_thresholds)

        def map_on_cluster(function: Callable[[Any], Any], arguments: list[Any]) -> Iterable[Any]:
            futures = client.map(function, arguments, pure=False)
            return (future.result() for future in futures)

        try:
            yield WorkerPool(map_on_cluster, job_count or thread_count)
        except KilledWorker:
            raise InputError(_KILLED_WORKER_MESSAGE) from None


def _connect_to_scheduler(address: str) -> Any:
    require_extra("dask", "A cluster")
    from distributed import Client

    try:
        return Client(address, timeout=_CONNECT_TIMEOUT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"Can't connect to a Dask scheduler at {quote_text(address)}: {error}") from None


def _validate_worker_versions(client: Any) -> None:
    """Ask with a function of the standard library, which a worker can unpickle without this package."""
    from importlib.metadata import PackageNotFoundError, version  # It would delay the testbed screen.

    for address, worker_version in client.run(version, _PACKAGE_NAME, on_error="return").items():
        if isinstance(worker_version, PackageNotFoundError):
            raise InputError(f"The Dask worker at {address} lacks {_PACKAGE_NAME}. Install it there.")
        expected_version = version(_PACKAGE_NAME)
        if worker_version != expected_version:
            raise InputError(f"The Dask worker at {address} has version {worker_version}, not {expected_version}.")
