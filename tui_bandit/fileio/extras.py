"""Checks for the optional dependencies, without importing them."""

import shlex
import sys
from importlib.util import find_spec
from typing import NamedTuple

from ..engine.errors import InputError


class _Library(NamedTuple):
    display_name: str
    module_name: str
    requirement: str


_LIBRARIES_BY_EXTRA = {
    "dask": _Library("Dask", "distributed", "dask[distributed]"),
    "gym": _Library("Gymnasium", "gymnasium", "gymnasium"),
    "pandas": _Library("pandas", "pandas", "pandas"),
    "plot": _Library("matplotlib", "matplotlib", "matplotlib"),
    "ssh": _Library("asyncssh", "asyncssh", "asyncssh"),
}


class MissingExtraError(InputError, ImportError):
    """An optional dependency is not installed."""


def require_extra(extra_name: str, feature_name: str) -> None:
    """Raise `MissingExtraError` unless the extra that `feature_name` needs is installed."""
    library = _LIBRARIES_BY_EXTRA[extra_name]
    if find_spec(library.module_name) is not None:
        return
    # This command needs neither a clone of the repository nor an activated virtual environment.
    command = shlex.join([sys.executable, "-m", "pip", "install", library.requirement])
    reason = f"{feature_name} needs {library.display_name}, from the [{extra_name}] extra."
    raise MissingExtraError(f"{reason} Run: {command}")
