"""Starts visitor processes from a fork server, so that they start quickly and share the imported modules' memory."""

import multiprocessing
from multiprocessing.process import BaseProcess

from .config import VisitorConfig
from .entry_point import enter_visitor_process

# The fork server silently skips a name that it cannot import, so a test checks these.
PRELOADED_MODULES = (
    "tui_bandit.cli",  # Each child process imports `__main__`, which imports this package.
    "tui_bandit.ssh.entry_point",
    "tui_bandit.ssh.visitor_process",
)


class VisitorLauncher:
    """Owns the fork server and the memory that its visitor processes share."""

    def __init__(self, max_visitor_count: int) -> None:
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload(list(PRELOADED_MODULES))
        # By slot: the monotonic time at which the app was last busy. Visitors use it to share the CPU.
        self._activity_times = self._context.RawArray("d", max_visitor_count)

    def start_fork_server(self) -> None:
        """Start the fork server and wait for its imports, so that the first visitor does not have to."""
        no_op_process = self._context.Process(target=int)
        no_op_process.start()
        no_op_process.join()

    def start_process(
        self, terminal_path: str, environment: dict[str, str], config: VisitorConfig, slot_index: int
    ) -> BaseProcess:
        """Start a visitor's app.

        Args:
            terminal_path: The path of the pseudo-terminal that the app runs on.
            environment: The process's complete environment.
            config: The app's initial state.
            slot_index: The visitor's index, unique among the running visitors.

        Returns:
            The running process.

        Raises:
            OSError: The system cannot start another process.
        """
        process = self._context.Process(
            target=enter_visitor_process,
            args=(terminal_path, environment, config, self._activity_times, slot_index),
            daemon=True,
        )
        process.start()
        return process
