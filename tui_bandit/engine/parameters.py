"""The declaration of a parameter, from which its parsing, validation, keys, settings and help derive."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Self

from .errors import InputError, quote_text
from .number_format import format_exact, format_readable, normalize_text, parse_number, validate_number

ParameterValue = float | str | bool


@dataclass(frozen=True)
class Parameter:
    """A setting of an agent or a problem.

    Args:
        name: The key in a SPEC, and the name of the agent's attribute.
        symbol: The label on screen, such as "ε".
        about: A short description for the settings dialog and `tui-bandit list`.
        default: The value when none is given.
        bounds: The lowest and highest numbers allowed, inclusive. None allows no number.
        positive: Whether 0 is excluded although `bounds` starts there.
        integer: Whether only whole numbers are allowed.
        keywords: The allowed values that are not numbers.
        key: The lower-case letter that decreases the value. Its capital increases it.
        minor: Whether the status line omits the parameter while it has its default value.
        preset_values: The values that `key` steps through, in ascending order.
        optional: Whether a label and a full SPEC omit the parameter while it has its default value.
    """

    name: str
    symbol: str
    about: str
    default: ParameterValue
    bounds: tuple[float, float] | None = None
    positive: bool = False
    integer: bool = False
    keywords: tuple[str | bool, ...] = ()
    key: str = ""
    minor: bool = False
    preset_values: tuple[ParameterValue, ...] = ()
    optional: bool = False

    def with_default(self, default: ParameterValue) -> Self:
        """Return a copy of this parameter with another default value."""
        return replace(self, default=default)

    @property
    def field_name(self) -> str:
        """The name as a Python identifier."""
        return self.name.replace("-", "_")

    @property
    def allowed_text(self) -> str:
        """The allowed values, as a phrase that follows "must be"."""
        keywords = [format_value(keyword) for keyword in self.keywords]
        if self.bounds is None:
            return " or ".join(keywords)
        return ", or ".join([self._describe_range(*self.bounds), *keywords])

    def parse_value(self, raw_value: object) -> ParameterValue:
        """Validate a value.

        Args:
            raw_value: A number, a keyword, or either as text, such as "1/16".

        Returns:
            The keyword or the number, which is an `int` for an integer parameter.

        Raises:
            InputError: If the value is not allowed.
        """
        text = _convert_to_text(raw_value)
        for keyword in self.keywords:
            if normalize_text(text) == format_value(keyword):
                return keyword
        number = _convert_to_number(raw_value)
        if number is None or not self._allows_number(number):
            message = f"{self._format_label()} must be {self.allowed_text}, not {quote_text(text)}."
            raise InputError(message, (self.field_name,))
        return int(number) if self.integer else number

    def parse_integer(self, raw_value: object) -> int:
        """Validate the value of an integer parameter, as `parse_value` does."""
        return int(self.parse_value(raw_value))

    def get_adjacent_preset(self, value: ParameterValue, up: bool) -> ParameterValue:
        """Return the nearest preset above or below `value`, or `value` itself if there is none."""
        rank = _get_rank(value)
        if up:
            candidates = [preset for preset in self.preset_values if _get_rank(preset) > rank]
        else:
            candidates = [preset for preset in reversed(self.preset_values) if _get_rank(preset) < rank]
        return candidates[0] if candidates else value

    def format_assignment(self, value: ParameterValue) -> str:
        """Return a text such as "ε=0.1"."""
        text = format_readable(value) if isinstance(value, float) else format_value(value)
        return f"{self.symbol}={text}"

    def _format_label(self) -> str:
        if self.symbol.lower() == self.name.lower():
            return self.name
        return f"{self.name} ({self.symbol})"

    def _describe_range(self, low: float, high: float) -> str:
        if self.integer:
            prefix = "a whole number "
            low_text = f"{low:,.0f}"
            high_text = f"{high:,.0f}"
        else:
            prefix = ""
            low_text = format_exact(low)
            high_text = format_exact(high)
        if self.positive:
            return f"{prefix}above 0 and at most {high_text}"
        return f"{prefix}from {low_text} to {high_text}"

    def _allows_number(self, number: float) -> bool:
        if self.bounds is None:
            return False
        if self.positive and number <= 0:
            return False
        if self.integer and not number.is_integer():
            return False
        low, high = self.bounds
        return low <= number <= high


def format_value(value: ParameterValue) -> str:
    """Format a value as it is typed in a SPEC."""
    if isinstance(value, str | int):
        return str(value).lower()
    return format_exact(value)


def create_integer_parameter(name: str, about: str, default: int, low: int, high: float) -> Parameter:
    return Parameter(name=name, symbol=name, about=about, default=default, bounds=(low, high), integer=True)


def parse_bounded_integer(name: str, raw_value: object, low: int, high: int) -> int:
    """Return `raw_value` as an integer from `low` to `high`, or raise an `InputError` that calls it `name`."""
    return create_integer_parameter(name, "", default=low, low=low, high=high).parse_integer(raw_value)


def _convert_to_text(raw_value: object) -> str:
    if isinstance(raw_value, bool):
        return format_value(raw_value)
    try:
        return str(raw_value)
    except ValueError:  # Python limits the digits of an integer that it converts to text.
        return "an integer with thousands of digits"


def _convert_to_number(raw_value: object) -> float | None:
    try:
        if isinstance(raw_value, Real) and not isinstance(raw_value, bool):
            return validate_number(float(raw_value), "value")
        return parse_number(_convert_to_text(raw_value), "value")
    except (InputError, OverflowError):
        return None


def _get_rank(value: ParameterValue) -> float:
    """Return the sort key of a value. A keyword ranks below every number."""
    return -math.inf if isinstance(value, str) else value
