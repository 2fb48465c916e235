"""Axes with round limits and round ticks, which stay fixed while the data changes a little.

A round number is 1, 2 or 5 times a power of ten.
"""

import math
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..engine.array_types import FloatArray

# A "powers" axis holds the base-2 logarithm of the values in its labels.
Unit = Literal["number", "percent", "steps", "powers"]

_INTEGER_UNITS = ("steps", "powers")
_ROUND_MANTISSAS = (1, 2, 5)
ROUNDING_TOLERANCE = 1e-9
_MIN_RELATIVE_SPAN = 1e-13  # Ticks in a narrower range would be indistinguishable as floats.
_MIN_ABSOLUTE_SPAN = 1e-100
_MIN_STEP_COUNT = 10
# The first two digits of a time axis's limit. Each is at most 1/6 above the previous one, so the axis stays filled.
_STEP_LIMIT_MANTISSAS = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3.2, 3.6, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
_LOGARITHM_BASE = 10

_LIMIT_LABEL_INTERVAL_COUNT = 20  # Sets the precision of labels at the limits, where no round ticks fit.

_SI_PREFIXES = (("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3))
_MIN_SI_PREFIX_MAGNITUDE = 1e4
_MIN_CARET_EXPONENT = 14  # From here on, a label reads "2^14" instead of "16384".
_MAX_FIXED_DECIMAL_COUNT = 5
_MIN_FIXED_MAGNITUDE = 1e-4
_MIN_SIGNIFICANT_DIGIT_COUNT = 3


def round_up(number: float, mantissas: tuple[float, ...] = _ROUND_MANTISSAS) -> float:
    """Return the smallest of `mantissas` times a power of ten that is at least `number`, which must be positive."""
    threshold = number * (1 - ROUNDING_TOLERANCE)
    exponent = math.floor(math.log10(number))
    while True:
        for mantissa in mantissas:
            candidate = float(f"{mantissa}e{exponent}")  # Correctly rounded, unlike mantissa * 10**exponent.
            if candidate >= threshold:
                return candidate
        exponent += 1


class Axis(NamedTuple):
    """A scale from `low` to `high`, whose labels are formatted according to `unit`.

    Position is linear in a value's coordinate: the value itself, or its base-10 logarithm if `is_logarithmic`.
    """

    low: float
    high: float
    unit: Unit = "number"
    is_logarithmic: bool = False
    category_names: tuple[str, ...] = ()  # If given, the labels of the values 1, 2 and so on.

    @classmethod
    def fit_range(cls, low: float, high: float, unit: Unit = "number", max_interval_count: int = 6) -> "Axis":
        """Return an axis that contains `low` and `high`, with limits that are multiples of a round step.

        Args:
            low: The smallest value.
            high: The largest value.
            unit: The label format.
            max_interval_count: The maximum number of steps from `low` to `high`. A larger number gives tighter limits.
        """
        low, high = _widen_degenerate_range(low, high)
        step = round_up((high - low) / max_interval_count)
        first_multiple = math.floor(low / step + ROUNDING_TOLERANCE)
        last_multiple = math.ceil(high / step - ROUNDING_TOLERANCE)
        return cls(first_multiple * step, last_multiple * step, unit)

    @classmethod
    def for_step_count(cls, step_count: int) -> "Axis":
        """Return a time axis from 0 to a little more than `step_count`, or to `step_count` if that is round."""
        return cls(0, round_up(max(step_count, _MIN_STEP_COUNT), _STEP_LIMIT_MANTISSAS), "steps")

    def to_logarithmic(self, first_step: int = 1) -> "Axis":
        """Return this time axis on a logarithmic scale, from the last power of ten that is at most `first_step`."""
        low = _LOGARITHM_BASE ** math.floor(math.log10(first_step))
        return self._replace(low=low, high=max(self.high, low * _LOGARITHM_BASE), is_logarithmic=True)

    @property
    def has_integer_ticks(self) -> bool:
        """Whether the coordinate of each tick must be an integer."""
        return self.is_logarithmic or self.unit in _INTEGER_UNITS

    @property
    def coordinate_span(self) -> float:
        return float(self.to_coordinates(self.high) - self.to_coordinates(self.low))

    def to_coordinates(self, values: ArrayLike) -> FloatArray:
        """Return the coordinate of each value. On a logarithmic axis, that of a value of 0 or less is −∞."""
        array = np.asarray(values, float)
        if not self.is_logarithmic:
            return array
        with np.errstate(divide="ignore"):
            return np.asarray(np.log10(np.maximum(array, 0)))

    def from_coordinate(self, coordinate: float) -> float:
        if self.is_logarithmic:
            return float(_LOGARITHM_BASE**coordinate)
        return coordinate

    def compute_fractions(self, values: ArrayLike) -> FloatArray:
        """Return the position of each value along the axis: 0 at `low` and 1 at `high`, without clipping."""
        return (self.to_coordinates(values) - self.to_coordinates(self.low)) / self.coordinate_span

    def get_fraction(self, value: float) -> float:
        """Return the position of `value` along the axis, clipped to [0, 1]."""
        if self.is_logarithmic:
            fraction = float(self.compute_fractions(value))
        else:  # The arm panels call this for each row of each frame, so it avoids NumPy.
            fraction = (value - self.low) / (self.high - self.low)
        return min(max(fraction, 0.0), 1.0)

    def get_value(self, fraction: float) -> float:
        """Return the value at position `fraction` along the axis. This is the inverse of `get_fraction`."""
        return self.from_coordinate(float(self.to_coordinates(self.low)) + fraction * self.coordinate_span)

    def get_cell_index(self, value: float, cell_count: int) -> int:
        """Return the index of the cell nearest to `value` on an axis that is `cell_count` cells long."""
        return int(self.get_fraction(value) * (cell_count - 1) + 0.5)

    def get_labels(self, max_interval_count: float) -> dict[float, str]:
        """Return labels by value, for round ticks that divide the axis into at most `max_interval_count` intervals."""
        min_step = self.coordinate_span / max_interval_count
        if self.has_integer_ticks:
            min_step = max(min_step, 1)
        step = round_up(min_step)
        first_multiple = math.ceil(self.to_coordinates(self.low) / step - ROUNDING_TOLERANCE)
        last_multiple = math.floor(self.to_coordinates(self.high) / step + ROUNDING_TOLERANCE)
        values = [self.from_coordinate(multiple * step) for multiple in range(first_multiple, last_multiple + 1)]
        return {value: self.format_label(value, step) for value in values}

    def get_limit_ticks(self, cell_count: int) -> dict[int, str]:
        """Return the labels of `low` and `high` by cell index, for an axis on which no round ticks fit."""
        step = round_up((self.high - self.low) / _LIMIT_LABEL_INTERVAL_COUNT)
        return {0: self.format_label(self.low, step), cell_count - 1: self.format_label(self.high, step)}

    def format_label(self, value: float, step: float) -> str:
        """Format `value` precisely enough to distinguish ticks that are `step` apart."""
        if self.category_names:
            return self.category_names[min(max(round(value), 1), len(self.category_names)) - 1]
        if self.is_logarithmic:
            return Axis(0, value, self.unit).format_label(value, step=value)
        if self.unit == "powers":
            return _format_power_of_two(value)
        if self.unit == "percent":
            return f"{100 * value:.4g}%"
        magnitude = max(-self.low, self.high)
        if value != 0 and magnitude >= _MIN_SI_PREFIX_MAGNITUDE:
            for prefix, factor in _SI_PREFIXES:
                if magnitude >= factor and step >= factor / 10:
                    return f"{value / factor:.15g}{prefix}"
        return _format_decimal(value, step)


def _widen_degenerate_range(low: float, high: float) -> tuple[float, float]:
    """Add a margin to a range that is too narrow for ticks. A lower limit of 0 is kept."""
    magnitude = max(abs(low), abs(high))
    if high - low > max(magnitude * _MIN_RELATIVE_SPAN, _MIN_ABSOLUTE_SPAN):
        return low, high
    margin = magnitude / 10 if magnitude > _MIN_ABSOLUTE_SPAN else 1
    if low == 0:
        return low, high + margin
    return low - margin, high + margin


def _format_power_of_two(exponent: float) -> str:
    if abs(exponent) < _MIN_CARET_EXPONENT:
        return str(Fraction(2) ** round(exponent))
    return f"2^{exponent:.0f}"


def _format_decimal(value: float, step: float) -> str:
    decimal_count = max(0, -math.floor(math.log10(step) + ROUNDING_TOLERANCE))
    if f"{step:e}".startswith("2.5"):
        decimal_count += 1
    if decimal_count > _MAX_FIXED_DECIMAL_COUNT and abs(value) < _MIN_FIXED_MAGNITUDE:
        digit_count = decimal_count + math.floor(math.log10(abs(value) or step)) + 1
        return f"{value:z.{max(digit_count, _MIN_SIGNIFICANT_DIGIT_COUNT)}g}"
    text = f"{value:z.{decimal_count}f}"
    if "." in text:
        return text.rstrip("0").rstrip(".")
    return text
