"""The command line. Each command parses, calls and prints, and imports its dependencies only when it runs."""

import gc
import os
import signal
from typing import TYPE_CHECKING

from ..testbed.process_setup import raise_malloc_thresholds

if TYPE_CHECKING:
    import click

# Imports allocate many objects and no garbage. At the default of 700, the collector takes a tenth of start-up.
_GC_ALLOCATION_THRESHOLD = 100_000


def create_command_group() -> "click.Group":
    """Return the `tui-bandit` command. It is imported here, so that `main` can configure the collector first."""
    from .app import root_command

    return root_command


def main() -> None:
    """Run `tui-bandit` with the arguments of this process."""
    _configure_process()
    command_group = create_command_group()
    command_group(prog_name="tui-bandit")


def _configure_process() -> None:
    # No matrix is ever multiplied, and starting the BLAS threads delays the first frame.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_GC_ALLOCATION_THRESHOLD)
    raise_malloc_thresholds()
    # SIGTERM raises KeyboardInterrupt, so that workers are stopped and temporary files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
