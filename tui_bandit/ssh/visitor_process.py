"""The process that runs one visitor's app.

The fork server imports this module once. Every visitor's process is forked from it, and so shares the memory of
everything that is loaded here.
"""

import contextlib
import gc
import importlib
import os
import resource
import sys
import time
from collections.abc import Callable, MutableSequence
from functools import partial
from pathlib import Path

import joblib

from ..persistence import run_format
from ..rendering.capabilities import TerminalCapabilities, use_capabilities
from ..simulation.workspace import Workspace
from ..testbed.process_setup import raise_malloc_thresholds
from ..ui.app import BanditApp
from ..ui.roles.branch_store import BranchStore
from ..ui.roles.visitor import BranchRole, VisitorRole
from .config import VisitorConfig

_MAX_MEMORY_BYTES = 3 * 2**30
_NICENESS = 10  # The presenter and the server have priority.
_CPU_COUNT = joblib.cpu_count()  # Unlike `os.cpu_count`, it respects a container's quota.
_BACKGROUND_CPU_SHARE = 0.5  # The remainder is reserved for key presses.
_ACTIVITY_WINDOW_SECONDS = 2

# The app imports these lazily, which would give each visitor a private copy.
_PRELOADED_UI_MODULES = (
    "dialogs.help",
    "dialogs.palette",
    "dialogs.prompt",
    "dialogs.settings",
    "overlays.lesson",
    "overlays.quiz",
    "screens.race",
    "screens.testbed",
    "terminal.driver",
)


def _preload_shared_modules() -> None:
    for module_name in _PRELOADED_UI_MODULES:
        importlib.import_module(f"tui_bandit.ui.{module_name}")
    importlib.import_module("tui_bandit.checker.mistakes")  # The quiz imports it for a wrong answer.
    gc.freeze()  # Otherwise each visitor's garbage collector would write to, and so copy, every shared page.


_preload_shared_modules()


def run_visitor_app(
    terminal_path: str,
    environment: dict[str, str],
    config: VisitorConfig,
    activity_times: MutableSequence[float],
    slot_index: int,
) -> None:
    """Run a visitor's app in this process, and exit with its status.

    Args:
        terminal_path: The path of the visitor's pseudo-terminal device.
        environment: The variables that replace this process's environment. Must include TERM.
        config: The initial run, lesson and themes.
        activity_times: Shared memory with the monotonic time of each visitor's latest background work.
        slot_index: This visitor's index in `activity_times`.
    """
    os.login_tty(os.open(terminal_path, os.O_RDWR))
    _limit_resources()
    raise_malloc_thresholds()
    os.environ.clear()
    os.environ.update(environment)
    _redirect_standard_streams()

    workspace = run_format.deserialize_workspace(config.serialized_workspace)
    role = _create_role(config, partial(_compute_idle_ratio, activity_times, slot_index))
    with use_capabilities(TerminalCapabilities.from_environment(environment, config.ascii_only)):
        app = BanditApp(workspace, config.lesson, theme_name=config.theme_name, theme_registry=config.themes, role=role)
        app.run_with_cleanup(lambda: _store_workspace(role, app.get_workspace()))
    sys.exit(app.return_code)


def _create_role(config: VisitorConfig, compute_idle_ratio: Callable[[], float]) -> VisitorRole:
    if config.branch is None:
        return VisitorRole(compute_idle_ratio)
    store = BranchStore(config.branch.directory)
    return BranchRole(compute_idle_ratio, store, config.branch.return_code, is_resuming=config.branch.is_resuming)


def _store_workspace(role: VisitorRole, workspace: Workspace) -> None:
    role.write_autosave(workspace)


def _limit_resources() -> None:
    with contextlib.suppress(OSError, ValueError):  # Not every system supports RLIMIT_DATA.
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    os.nice(_NICENESS)
    # With autogroup scheduling, Linux divides CPU time among sessions, and only the group's niceness has an effect.
    with contextlib.suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(_NICENESS))


def _redirect_standard_streams() -> None:
    # Textual reads and writes the terminal through these two streams.
    sys.__stdin__ = os.fdopen(0)  # type: ignore[misc]
    sys.__stderr__ = os.fdopen(2, "w")  # type: ignore[misc]
    # Other output is discarded, because a traceback would reveal the host's paths.
    null_stream = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    sys.stdout = null_stream
    sys.stderr = null_stream


def _compute_idle_ratio(activity_times: MutableSequence[float], slot_index: int) -> float:
    """Record this visitor as active, and return the idle ratio that holds all active visitors to their CPU share."""
    now = time.monotonic()
    activity_times[slot_index] = now
    # The slice reads the shared array in one operation.
    active_count = sum(now - activity_time < _ACTIVITY_WINDOW_SECONDS for activity_time in activity_times[:])
    available_cpu_count = _BACKGROUND_CPU_SHARE * _CPU_COUNT
    return max(active_count / available_cpu_count - 1, 0)
