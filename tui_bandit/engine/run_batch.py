# The methods narrow the per-run types of `Runs` to vectors.
# mypy: disable-error-code="override"
"""The array operations for a batch of runs."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .array_types import ArmTable, BoolArray, BoolPerRun, FloatArray, FloatPerRun, IndexArray, IndexPerRun
from .batch_sampling import draw_gamma_vector
from .runs import (
    CANCELLATION_TOLERANCE,
    MAX_SINGLE_PRECISION_EXPONENT,
    MAX_SOFTMAX_EXPONENT,
    TIE_FACTOR_ABOVE,
    TIE_FACTOR_BELOW,
    Runs,
)

_MIN_ARMS_FOR_GROUPED_SEARCH = 64
_MIN_COLUMNS_FOR_ROW_LOOP = 200
_MIN_SIZE_FOR_VECTOR_SAMPLER = 3000

# NumPy would otherwise convert a type to its dtype at every call.
_BOOL = np.dtype(bool)
_UINT8 = np.dtype(np.uint8)
_INTP = np.dtype(np.intp)


class RunBatch(Runs):
    """Reduces across the rows of an arms × runs grid, with a few long vector operations on small integers."""

    def __init__(
        self, arm_count: int, run_count: int, first_run_index: int = 0, seed: int = 0, dtype: DTypeLike = np.float64
    ) -> None:
        super().__init__(arm_count, run_count, first_run_index, seed, dtype)
        # Single precision is used only with continuous rewards, whose averages tie only if they are untouched.
        self._has_inexact_ties = self.dtype == np.float64
        self._max_exponent = MAX_SOFTMAX_EXPONENT if self._has_inexact_ties else MAX_SINGLE_PRECISION_EXPONENT
        self._arm_dtype = np.min_scalar_type(arm_count)
        self._arm_grid = self._reshape_to_grid(np.repeat(np.arange(arm_count, dtype=self._arm_dtype), run_count))
        self._index_dtype = np.min_scalar_type(arm_count * run_count)
        self._run_indices = np.arange(run_count, dtype=self._index_dtype)
        self._arms_per_row = _select_arms_per_row(arm_count)
        # NumPy would otherwise convert these scalars to arrays at every step.
        self._tie_factor_below = np.array(TIE_FACTOR_BELOW)
        self._tie_factor_above = np.array(TIE_FACTOR_ABOVE)
        self._one = np.array(1, dtype)
        self._arm_count_array = np.array(arm_count, dtype)
        self._run_count_array = np.array(run_count, self._index_dtype)

    def draw_gamma(self, generator: np.random.Generator, shapes: FloatArray) -> FloatArray:
        if len(shapes) < _MIN_SIZE_FOR_VECTOR_SAMPLER:
            return super().draw_gamma(generator, shapes)
        return draw_gamma_vector(generator, shapes)

    def set_to_infinity(self, table: ArmTable, mask: BoolArray) -> None:
        # A masked assignment branches, which is slow on a random mask. The bits of 0.0 are all zero.
        infinity_bits = np.array(np.inf, table.dtype).view(f"u{table.itemsize}")
        table += (mask.view(_UINT8) * infinity_bits).view(table.dtype)

    def broadcast_to_runs(self, value: IndexPerRun) -> IndexArray:
        return np.full(self.run_count, value)

    def split_by_step(self, values: NDArray[Any]) -> NDArray[Any]:
        return values

    def get_table_index(self, arm: IndexArray) -> IndexArray:
        table_index = arm.astype(self._index_dtype)  # Arithmetic is faster in a small dtype.
        table_index *= self._run_count_array
        table_index += self._run_indices
        return table_index.astype(_INTP)

    def get_entries(self, table: ArmTable, A: IndexArray) -> FloatArray:
        return table.take(A, None, None, "wrap")  # This mode skips the bounds check.

    def flush_to_zero(self, value: FloatArray, operand: FloatArray) -> FloatArray:
        if self._has_inexact_ties:
            value[np.abs(value) < CANCELLATION_TOLERANCE * np.abs(operand)] = 0
        return value

    def where(self, condition: BoolPerRun, arm: IndexArray, other_arm: IndexArray) -> IndexArray:
        # np.where branches, which is slow on a random condition. The unsigned difference may wrap; the sum is exact.
        selected_arm: IndexArray = other_arm + np.asarray(condition, _BOOL).view(_UINT8) * (arm - other_arm)
        return selected_arm

    def select_uniform_arm(self, selection_sample: FloatArray) -> IndexArray:
        scaled_sample: FloatArray = selection_sample * self._arm_count_array
        return scaled_sample.astype(self._arm_dtype)

    def find_maximal(self, scores: ArmTable) -> BoolArray:
        return self._find_maximal_grid(scores).ravel()

    def argmax(self, scores: ArmTable, selection_sample: FloatArray | None) -> IndexArray:
        is_maximal = self._find_maximal_grid(scores)
        has_ties = np.count_nonzero(is_maximal) > self.run_count
        # The sum of the maximal arms' indices is the answer in every run that has no tie.
        arms = self._reduce_by_run(np.add, is_maximal.view(_UINT8) * self._arm_grid)
        if has_ties:
            self._break_ties(arms, is_maximal, selection_sample)
        return arms

    def split_probability(self, winners: BoolArray, first_only: bool) -> ArmTable:
        grid = self._reshape_to_grid(winners)
        if first_only:
            grid = grid & (compute_running_sum(grid.astype(self._arm_dtype)) == 1)
        return self.scale_by_run(1 / self._count_by_run(grid), grid)

    def softmax(self, H: ArmTable) -> ArmTable:
        grid = self._reshape_to_grid(H)
        weights = self._apply_by_run(np.subtract, grid, grid[0])
        exponents = weights[1:]
        if float(np.maximum.reduce(exponents, None)) < self._max_exponent:
            weights[0] = self._one
            np.exp(exponents, exponents)
        else:
            highest = self._reduce_by_run(np.maximum, grid)
            shift = np.where(highest - grid[0] < self._max_exponent, grid[0], highest)
            np.exp(grid - shift, out=weights)
        # Double precision sums in the order of a single run, to give the same bits.
        totals = np.add.reduce(weights, axis=0) if self.dtype == np.float64 else self._reduce_by_run(np.add, weights)
        return self._apply_by_run(np.multiply, weights, self._one / totals, in_place=True).ravel()

    def sample(self, pi: ArmTable, selection_sample: FloatArray) -> IndexArray:
        return self._search_running_sum(self._reshape_to_grid(pi), selection_sample, self.dtype)

    def scale_by_run(self, factor: FloatPerRun, table: ArmTable) -> ArmTable:
        factors = np.asarray(factor, self.dtype)  # Another dtype would change that of the product.
        if factors.ndim > 0:
            return self._apply_by_run(np.multiply, self._reshape_to_grid(table), factors).ravel()
        return (table * factors).ravel()

    def _reshape_to_grid(self, table: NDArray[Any]) -> NDArray[Any]:
        return table.reshape(self.arm_count, self.run_count)

    def _apply_by_run(
        self, operation: np.ufunc, grid: NDArray[Any], operands: NDArray[Any], in_place: bool = False
    ) -> NDArray[Any]:
        """Return `operation(grid, operands)` for one operand per run."""
        if self._arms_per_row == 1:
            result: NDArray[Any] = operation(grid, operands, grid if in_place else None)
            return result
        rows = grid.reshape(-1, self._arms_per_row * self.run_count)
        operands = operands[np.newaxis].repeat(self._arms_per_row, axis=0).ravel()
        joined_result: NDArray[Any] = operation(rows, operands, rows if in_place else None)
        return joined_result.reshape(grid.shape)

    def _reduce_by_run(self, operation: np.ufunc, grid: NDArray[Any], dtype: DTypeLike | None = None) -> NDArray[Any]:
        """Reduce `grid` over the arms. The default `dtype` is that of `grid`."""
        dtype = dtype or grid.dtype
        if self._arms_per_row > 1:
            rows = grid.reshape(-1, self._arms_per_row * self.run_count)
            grid = operation.reduce(rows, 0, dtype).reshape(-1, self.run_count)
        result: NDArray[Any] = operation.reduce(grid, 0, dtype)
        return result

    def _count_by_run(self, mask: BoolArray) -> IndexArray:
        counts: IndexArray = np.add.reduce(mask.view(_UINT8), 0, self._arm_dtype)
        return counts

    def _find_maximal_grid(self, scores: ArmTable) -> BoolArray:
        grid = self._reshape_to_grid(scores)
        highest = self._reduce_by_run(np.maximum, grid)
        threshold = highest
        if self._has_inexact_ties:
            threshold = np.minimum(highest * self._tie_factor_below, highest * self._tie_factor_above)
        return self._apply_by_run(np.greater_equal, grid, threshold)

    def _break_ties(self, arms: IndexArray, is_maximal: BoolArray, selection_sample: FloatArray | None) -> None:
        """Overwrite the entries of `arms` for the runs that have several maximal arms."""
        weights = is_maximal.view(_UINT8)
        tie_sizes = self._reduce_by_run(np.add, weights, self._arm_dtype)
        tied_run_indices = (tie_sizes > 1).nonzero()[0]
        tied_runs: slice | IndexArray = tied_run_indices
        if 4 * len(tied_run_indices) > self.run_count:
            tied_runs = slice(None)  # Processing every run is then faster than gathering the tied ones.
        else:
            weights = weights.take(tied_run_indices, 1)

        rank: IndexPerRun = 0
        if selection_sample is not None:
            rank = (selection_sample[tied_runs] * tie_sizes[tied_runs]).astype(self._arm_dtype)
        arms[tied_runs] = self._search_running_sum(weights, rank, self._arm_dtype)

    def _search_running_sum(
        self, weights: NDArray[Any], threshold: FloatPerRun | IndexPerRun, dtype: DTypeLike
    ) -> IndexArray:
        """Return, for each column of `weights`, the first arm at which the running sum exceeds `threshold`."""
        if self.arm_count < _MIN_ARMS_FOR_GROUPED_SEARCH:
            return self._count_by_run(compute_running_sum(weights[:-1].astype(dtype, copy=False)) <= threshold)

        # Find the group of arms first, with plain sums, which are much faster than running sums.
        group_size = math.isqrt(self.arm_count)
        full_group_count = (self.arm_count - 1) // group_size
        columns = np.arange(weights.shape[1])
        grouped_weights = weights[: full_group_count * group_size].reshape(full_group_count, group_size, -1)
        sums_before_group = np.zeros((full_group_count + 1, len(columns)), dtype)
        sums_before_group[1:] = compute_running_sum(np.add.reduce(grouped_weights, 1, dtype))
        group = self._count_by_run(sums_before_group[1:] <= threshold).astype(np.intp)

        # Then find the arm within that group.
        group_arms = np.minimum(group * group_size + np.arange(group_size)[:, np.newaxis], self.arm_count - 1)
        sums_within_group = compute_running_sum(weights[group_arms[:-1], columns].astype(dtype))
        offset = self._count_by_run(sums_before_group[group, columns] + sums_within_group <= threshold)
        arms: IndexArray = group_arms[offset, columns].astype(self._arm_dtype)
        return arms


def _select_arms_per_row(arm_count: int) -> int:
    """Return how many rows of the grid to join into one. With many arms they are short, and NumPy has a cost per row.

    The result is independent of the run count, so that a sum is rounded alike in a batch of any width.
    """
    if arm_count < _MIN_ARMS_FOR_GROUPED_SEARCH:
        return 1
    return max(divisor for divisor in range(1, math.isqrt(arm_count) + 1) if arm_count % divisor == 0)


def compute_running_sum(rows: NDArray[Any], in_place: bool = False) -> NDArray[Any]:
    """Return `cumsum` along axis 0. NumPy's iterates column by column, which is ten times slower on long rows."""
    if rows.shape[1] < _MIN_COLUMNS_FOR_ROW_LOOP:
        return np.add.accumulate(rows, axis=0, dtype=rows.dtype, out=rows if in_place else None)
    sums = rows if in_place else rows.copy()
    row_iterator = iter(sums)
    total = next(row_iterator)
    for row in row_iterator:
        row += total
        total = row
    return sums
