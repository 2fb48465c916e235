"""Replacements for a program's progress bars, loggers and compiler, which have no effect on its agent."""

from collections.abc import Iterable, Iterator
from inspect import isfunction
from types import ModuleType
from typing import Any


class NullObject:
    """Accepts any call of any method. As a progress bar, it iterates over its first argument."""

    def __init__(self, iterable: Iterable[Any] = (), *arguments: Any, **keywords: Any) -> None:
        self._iterable = iterable

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _ignore_call

    def __iter__(self) -> Iterator[Any]:
        return iter(self._iterable)

    def __enter__(self) -> "NullObject":
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def __repr__(self) -> str:
        return "an object that ignores calls"


def _create_tqdm_module() -> ModuleType:
    """Return a silent `tqdm`. The real one would draw over the screen, and may not be installed."""
    module = ModuleType("null_tqdm")
    submodules = dict.fromkeys(("auto", "autonotebook", "notebook"), module)
    vars(module).update(submodules, tqdm=NullObject, tqdm_notebook=NullObject, trange=_create_range)
    return module


def _create_numba_module() -> ModuleType:
    """Return a `numba` that compiles nothing. Compiled code would draw from a generator that no seed of ours sets."""
    module = ModuleType("null_numba")
    vars(module).update(jit=_skip_compilation, njit=_skip_compilation, prange=range)
    return module


def _skip_compilation(function: Any = None, **options: Any) -> Any:
    return function if isfunction(function) else _skip_compilation


def _create_range(*bounds: int, **keywords: Any) -> NullObject:
    return NullObject(range(*bounds))


def _ignore_call(*arguments: Any, **keywords: Any) -> None:
    pass


MODULE_FACTORIES = {"tqdm": _create_tqdm_module, "numba": _create_numba_module}
