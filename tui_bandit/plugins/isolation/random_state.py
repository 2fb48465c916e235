"""Makes the random numbers of a user's code depend only on the seed and the run, whichever generator it uses."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

_GLOBAL_STREAM = 1  # Separates this stream from that of the `rng` argument.
_SEED_BIT_COUNT = 32


class RandomStream:
    """The source of one instance's global random numbers. Copying it copies its position."""

    def __init__(self, seed: Sequence[int]) -> None:
        self._bit_generator = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(_GLOBAL_STREAM,)))

    def install(self, uses_random_module: bool, shared_generators: Sequence[Any] = ()) -> None:
        """Make `np.random`, `random` and a program's module-level generators draw from this stream."""
        set_bit_generator(self._bit_generator)
        if uses_random_module:
            random.seed(self._bit_generator.random_raw())
        for generator in shared_generators:
            seed = _draw_entropy(_SEED_BIT_COUNT)
            if isinstance(generator, np.random.Generator):
                generator.bit_generator.state = type(generator.bit_generator)(seed).state
            else:
                generator.seed(seed)

    def __deepcopy__(self, memo: dict[int, Any]) -> "RandomStream":
        duplicate = copy(self)
        duplicate._bit_generator = np.random.PCG64(self._bit_generator.seed_seq)  # type: ignore[arg-type]
        duplicate._bit_generator.state = self._bit_generator.state
        return duplicate


def is_generator(value: object) -> bool:
    return isinstance(value, np.random.Generator | np.random.RandomState | random.Random)


@contextmanager
def preserve_numpy_state() -> Iterator[None]:
    """Restore the generator behind `np.random` on exit. Meanwhile it also seeds each `default_rng()` without a seed."""
    entropy_module: Any = np.random.bit_generator
    draw_system_entropy = entropy_module.randbits
    bit_generator = get_bit_generator()
    state = np.random.get_state(legacy=False)  # noqa: NPY002
    entropy_module.randbits = _draw_entropy
    try:
        yield
    finally:
        entropy_module.randbits = draw_system_entropy
        if get_bit_generator() is not bit_generator:
            set_bit_generator(bit_generator)
            if state["has_gauss"]:  # The second of a pair of normal draws, which the line above discards.
                np.random.set_state(state)  # noqa: NPY002


def _draw_entropy(bit_count: int) -> int:
    return int(get_bit_generator().random_raw()) % (1 << bit_count)
