"""Command-line options, Hypothesis profiles, and the environment that every test runs in."""

import gc
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.register_profile("long", settings.get_profile("quick"), max_examples=3000)
settings.load_profile("quick")

# Without cached bytecode, each subprocess would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="rewrite tests/snapshots from the app")
    parser.addoption("--fuzz-seeds", type=int, default=4, help="the number of seeds for tests/ui/test_key_fuzzing.py")


def pytest_collection_finish():
    gc.freeze()  # The garbage collector then skips the imported modules and the collected tests.


@pytest.fixture(scope="session")
def home_root_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def isolate_environment(home_root_directory, monkeypatch):
    """Give each test empty configuration and state directories, and a UTF-8 true-color terminal."""
    # `mktemp` would list every earlier directory to number this one.
    home_directory = Path(tempfile.mkdtemp(dir=home_root_directory))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home_directory / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home_directory / "state"))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("LC_ALL", raising=False)
