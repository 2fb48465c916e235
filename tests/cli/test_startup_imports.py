"""Modules that the first frame does not need are not imported before it."""

import subprocess
import sys

# Starts the app through the command line, without a terminal, and lists the modules at the first frame.
LIST_MODULES_AT_FIRST_FRAME = """
import functools, os, sys
from tui_bandit.cli import launch, main
from tui_bandit.ui.terminal.base_app import TerminalApp

def print_modules_and_exit(app):
    if app.renderer.target_lines:
        os.write(1, " ".join(sys.modules).encode())
        os._exit(0)

TerminalApp._flush_frame = print_modules_and_exit
TerminalApp.run = functools.partialmethod(TerminalApp.run, headless=True)
launch.require_terminal = lambda: None
sys.argv = ["tui-bandit"]
main()
"""

DEFERRED_MODULES = (
    "asyncssh",
    "ftfy",
    "gymnasium",
    "joblib",
    "matplotlib",
    "msgspec",
    "numpy.ma",
    "pandas",
    "python_calamine",
    "tui_bandit.api",
    "tui_bandit.checker",
    "tui_bandit.cli.run",
    "tui_bandit.course",
    "tui_bandit.persistence.autosave",
    "tui_bandit.persistence.run_store",
    "tui_bandit.plugins.isolation.guard",
    "tui_bandit.plugins.loader",
    "tui_bandit.rendering.figure_export",
    "tui_bandit.reports.figure_plots",
    "tui_bandit.ssh",
    "tui_bandit.testbed.runner",
    "tui_bandit.ui.dialogs",
    "tui_bandit.ui.following",
    "tui_bandit.ui.overlays",
    "tui_bandit.ui.screens.race",
    "tui_bandit.ui.screens.testbed",
)


def test_first_frame_imports_no_deferred_module():
    output = subprocess.check_output([sys.executable, "-c", LIST_MODULES_AT_FIRST_FRAME], text=True, timeout=50)
    imported_modules = set(output.split())

    assert "tui_bandit.ui.panels.live_body" in imported_modules
    assert imported_modules.intersection(DEFERRED_MODULES) == set()
