"""Fits an axis to a whole number of cells for each tick interval, so that ticks are evenly spaced and exact."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .axes import ROUNDING_TOLERANCE, Axis

_STEP_EXPONENT_OFFSETS = (-2, -1, 0)  # Relative to the order of magnitude of the axis's range.
_MIN_LABEL_GAP_COLUMNS = 2
_PREFERRED_COLUMNS_PER_INTERVAL = 12
_MIN_PREFERRED_INTERVAL_COUNT = 2
_MAX_PREFERRED_INTERVAL_COUNT = 10
# Costs, as the fraction of the axis that it is worth leaving unused to avoid them.
_TICK_DENSITY_COST = 0.12  # For each factor of 2 from the preferred number of intervals.
_ADJACENT_LABELS_COST = 0.2
_COSTS_BY_STEP_MANTISSA = {1: 0, 2: 0, 5: 0, 2.5: 0.03, 4: 0.08, 3: 0.1}


class FittedAxis(NamedTuple):
    """An axis from the center of its first cell to the center of its last, and its labels by cell index."""

    axis: Axis
    ticks: dict[int, str]


@lru_cache(maxsize=1024)  # A lecture's server draws dozens of window sizes in turn.
def fit_axis_to_cells(axis: Axis, cell_count: int, is_horizontal: bool) -> FittedAxis:
    """Return the best scale on which round ticks fall on the centers of equally spaced cells.

    Args:
        axis: The range to show. Its limits fall inside the cells, up to half a cell beyond the fitted limits.
        cell_count: The length of the axis in cells, at least 2.
        is_horizontal: Whether the axis is horizontal, so that adjacent labels could overlap.
    """
    candidates = []
    for step, step_cost in _iter_steps(axis):
        fitted = _fit_step(axis, step, cell_count)
        if fitted is not None and (not is_horizontal or _can_fit_labels(fitted.ticks)):
            candidates.append((step_cost + _compute_cost(axis, fitted, cell_count, is_horizontal), fitted))
    if not candidates:
        return FittedAxis(axis, axis.get_limit_ticks(cell_count))
    _, best_fit = min(candidates, key=lambda candidate: candidate[0])
    return best_fit


def _iter_steps(axis: Axis) -> Iterator[tuple[float, float]]:
    """Yield each candidate distance between ticks, in the axis's coordinates, with its cost."""
    magnitude = math.floor(math.log10(axis.coordinate_span))
    for offset in _STEP_EXPONENT_OFFSETS:
        for mantissa, cost in _COSTS_BY_STEP_MANTISSA.items():
            step = float(f"{mantissa}e{magnitude + offset}")
            if axis.unit == "percent" and not math.isclose(1 / step, round(1 / step)):  # 100% must be a multiple.
                continue
            if step.is_integer() or not axis.has_integer_ticks:
                yield step, cost


def _fit_step(axis: Axis, step: float, cell_count: int) -> FittedAxis | None:
    """Return the largest scale with ticks `step` apart, or None if it would have fewer than two ticks."""
    low = float(axis.to_coordinates(axis.low))
    high = float(axis.to_coordinates(axis.high))
    # Cells are numbered from the one whose center is at coordinate 0.
    for cells_per_step in range(int(cell_count * step / (high - low)), 0, -1):
        cell_size = step / cells_per_step
        first_cell = math.floor(low / cell_size + 0.5 - ROUNDING_TOLERANCE)
        last_cell = math.ceil(high / cell_size - 0.5 + ROUNDING_TOLERANCE)
        if last_cell - first_cell < cell_count:
            break
    else:
        return None

    ticks = {}
    for cell_index in range(-first_cell % cells_per_step, cell_count, cells_per_step):
        value = axis.from_coordinate((first_cell + cell_index) // cells_per_step * step)
        # The spare cells have no tick if it could be an impossible value, such as 120%.
        if axis.unit == "number" or first_cell + cell_index <= last_cell:
            ticks[cell_index] = axis.format_label(value, step)
    fitted_low = axis.from_coordinate(first_cell * cell_size)
    fitted_high = axis.from_coordinate((first_cell + cell_count - 1) * cell_size)
    if len(set(ticks.values())) < max(len(ticks), 2):
        return None
    return FittedAxis(axis._replace(low=fitted_low, high=fitted_high), ticks)


def _get_tick_spacing(ticks: dict[int, str]) -> int:
    first_index, second_index, *_ = ticks
    return second_index - first_index


def _can_fit_labels(ticks: dict[int, str]) -> bool:
    label_width = max(map(len, ticks.values()))
    # A label at either end is shifted inward by up to half its width.
    return _get_tick_spacing(ticks) >= label_width + label_width // 2 + _MIN_LABEL_GAP_COLUMNS


def _compute_cost(axis: Axis, fitted: FittedAxis, cell_count: int, is_horizontal: bool) -> float:
    """Return the unused fraction of the cells, plus a cost for too many or too few ticks."""
    preferred_count = cell_count / _PREFERRED_COLUMNS_PER_INTERVAL if is_horizontal else math.sqrt(cell_count)
    preferred_count = min(max(preferred_count, _MIN_PREFERRED_INTERVAL_COUNT), _MAX_PREFERRED_INTERVAL_COUNT)
    cost = 1 - axis.coordinate_span / fitted.axis.coordinate_span
    cost += _TICK_DENSITY_COST * abs(math.log2((len(fitted.ticks) - 1) / preferred_count))
    if _get_tick_spacing(fitted.ticks) == 1:
        cost += _ADJACENT_LABELS_COST
    return cost
