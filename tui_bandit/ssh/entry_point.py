"""The target function of a visitor process.

The server must import a process's target in order to pickle it. This module stands between the server and
`visitor_process`, so that only the fork server loads Textual.
"""

from collections.abc import MutableSequence

from .config import VisitorConfig


def enter_visitor_process(
    terminal_path: str,
    environment: dict[str, str],
    config: VisitorConfig,
    activity_times: MutableSequence[float],
    slot_index: int,
) -> None:
    """Run a visitor's app in the current process. The arguments are those of `run_visitor_app`."""
    from .visitor_process import run_visitor_app

    run_visitor_app(terminal_path, environment, config, activity_times, slot_index)
