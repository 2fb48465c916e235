"""Random numbers that depend only on the seed, their purpose, the run and the step.

A run therefore gets the same numbers alone or in any batch, with any agent, and any step can be reached without
generating those before it. Only the generator's raw bits are used: NumPy keeps those the same in every version,
which it doesn't guarantee for its distributions.
"""

from typing import Any

import numpy as np
from numpy.random import PCG64DXSM, SeedSequence
from numpy.typing import NDArray

from .array_types import FloatArray, FloatPerRun
from .batch_sampling import WORD_SCALE, transform_to_normal
from .parameters import create_integer_parameter
from .runs import Runs

SEED_COUNT = 2**32
SEED = create_integer_parameter("seed", "fixes all luck", default=0, low=0, high=SEED_COUNT - 1)

_TILE_STRIDE = 0x9E3779B97F4A7C15F39CC0605CEDC835  # NumPy's jump distance: its multiples lie far apart.
_GENERATOR_PERIOD = 2**128
_GOLDEN_RATIO_WORD = np.uint32(0x9E3779B9)

# A wide tile is drawn in parts, so that each is transposed within the CPU cache.
_MAX_DRAW_COUNT = 16_384
_MIN_RUNS_PER_DRAW = 256


def generate_seed() -> int:
    """Return a random seed that is short enough to read from a projector."""
    return int(SeedSequence().generate_state(1)[0]) % 100_000


def resolve_seed(raw_value: int | str | None) -> int:
    """Validate a seed, or generate one if `raw_value` is None."""
    if raw_value is None:
        return generate_seed()
    return SEED.parse_integer(raw_value)


class RandomStream:
    """The random numbers for one purpose: `width` numbers per step and run, as an array with a row per step.

    Steps are grouped into tiles of `tile_steps`. Within a tile, consecutive runs use consecutive ranges of the
    generator's sequence, so that a batch needs one draw per tile.
    """

    def __init__(self, purpose_id: int, runs: Runs, width: int = 1, tile_steps: int = 16) -> None:
        self._bit_generator = PCG64DXSM(SeedSequence(runs.seed, spawn_key=(purpose_id,)))
        self._position = 0
        self._runs = runs
        self._width = width
        self._tile_steps = tile_steps

    def draw_uniform(self, start: int, step_count: int) -> FloatArray:
        """Return numbers that are uniform on [0, 1), for `step_count` steps from step `start`."""
        tiles = self._draw_tiles(start, step_count, np.uint32)
        return self._scale_to_unit_interval(self._select_steps(tiles, start, step_count))

    def draw_open_uniform(self, start: int, step_count: int) -> FloatArray:
        """Return numbers that are uniform on (0, 1), in double precision whatever the dtype of the runs."""
        tiles = self._draw_tiles(start, step_count, np.float64)
        words: FloatArray = self._select_steps(tiles, start, step_count)
        return (words + 0.5) * WORD_SCALE

    def draw_uniform_pair(self, start: int, step_count: int) -> tuple[FloatArray, FloatArray]:
        """Return two uniform numbers per word: a point of a lattice that covers the unit square to within 1e-8."""
        tiles = self._draw_tiles(start, step_count, np.uint32)
        words = self._select_steps(tiles, start, step_count)
        second_numbers = self._scale_to_unit_interval(words * _GOLDEN_RATIO_WORD)
        return self._scale_to_unit_interval(words), second_numbers

    def draw_normal(self, start: int, step_count: int) -> NDArray[np.float32]:
        """Return standard normal numbers in single precision."""
        tiles = self._draw_tiles(start, step_count, np.float32)
        transform_to_normal(tiles)
        return self._select_steps(tiles, start, step_count)

    def _draw_tiles(self, start: int, step_count: int, dtype: type) -> NDArray[Any]:
        """Return 32-bit words for the tiles that cover these steps, with shape tiles × words × runs."""
        run_count = self._runs.run_count
        draws_per_run = self._tile_steps * self._width // 2  # A draw is 64 bits.
        runs_per_draw = max(_MAX_DRAW_COUNT // draws_per_run, _MIN_RUNS_PER_DRAW)
        first_tile = start // self._tile_steps
        last_tile = (start + step_count - 1) // self._tile_steps
        tiles: NDArray[Any] = np.empty((last_tile - first_tile + 1, 2 * draws_per_run, run_count), dtype)
        for index in range(len(tiles)):
            position = (first_tile + index) * _TILE_STRIDE + self._runs.first_run_index * draws_per_run
            self._bit_generator.advance((position - self._position) % _GENERATOR_PERIOD)
            for first_run in range(0, run_count, runs_per_draw):
                columns = tiles[index, :, first_run : first_run + runs_per_draw]
                draws = self._bit_generator.random_raw((columns.shape[1], draws_per_run))
                columns[:] = draws.astype("<u8", copy=False).view("<u4").T
            self._position = position + run_count * draws_per_run
        return tiles

    def _scale_to_unit_interval(self, words: NDArray[np.uint32]) -> FloatArray:
        """Return `words` as numbers on [0, 1). This overwrites `words`."""
        dtype = self._runs.dtype
        if dtype == np.float64:
            numbers = words.astype(dtype)
            numbers *= WORD_SCALE
        else:  # Single precision holds 24 bits. With more, a number could round up to 1.
            words >>= 8
            numbers = words.view(np.int32).astype(dtype)
            numbers *= 2.0**-24
        return numbers

    def _select_steps(self, tiles: NDArray[Any], start: int, step_count: int) -> NDArray[Any]:
        rows = tiles.reshape(-1, self._width * self._runs.run_count)
        first_row = start % self._tile_steps
        return rows[first_row : first_row + step_count]


class RandomStreams:
    """A separate stream for each purpose, so that drawing from one never shifts another."""

    def __init__(self, runs: Runs, situation_count: int = 1) -> None:
        value_count = situation_count * runs.arm_count
        self.values = RandomStream(0, runs, value_count, tile_steps=2)  # Indexed by switch, not by step.
        self.drift = RandomStream(1, runs, value_count, tile_steps=4)
        self.reward = RandomStream(2, runs)
        self.agent = RandomStream(3, runs)
        self.situation = RandomStream(4, runs)


def create_generator(exploration_sample: FloatPerRun) -> np.random.Generator:
    """Return a NumPy generator seeded by a step's samples, for an agent that needs more than two random numbers."""
    if isinstance(exploration_sample, float):
        seed_words = np.array([int(exploration_sample * 2**32)], np.uint32)
    else:
        seed_words = (np.ravel(exploration_sample)[:4] * 2**32).astype(np.uint32)
    return np.random.Generator(np.random.SFC64(seed_words))
