"""Parsing and formatting of numbers."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Self
from unicodedata import normalize

from .errors import InputError, quote_text

MAX_MAGNITUDE = 1e12

_DECIMAL_PATTERN = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?"
_FRACTION_PATTERN = rf"{_DECIMAL_PATTERN}(?:/{_DECIMAL_PATTERN})?"
_TERM_PATTERN = rf"{_DECIMAL_PATTERN}|[+-]?(?:sqrt\({_FRACTION_PATTERN}\)|√\({_FRACTION_PATTERN}\)|√{_DECIMAL_PATTERN})"
_NUMBER_PATTERN = re.compile(rf"({_TERM_PATTERN})(?:/({_TERM_PATTERN}))?")
_TYPOGRAPHIC_SIGNS = str.maketrans("−–—⁄", "---/")
_MAX_DENOMINATOR = 1024
_MAX_RADICAND = 100
_MAX_READABLE_LENGTH = 14
_FORMAT_CACHE_SIZE = 4096


def normalize_text(text: str) -> str:
    """Return typed or pasted text in lower case, with ASCII signs and no space around a slash."""
    text = normalize("NFKC", text).translate(_TYPOGRAPHIC_SIGNS).lower()
    return "/".join(part.strip() for part in text.split("/"))


def parse_number(text: str, label: str) -> float:
    """Parse a decimal, a square root such as sqrt(2), or a fraction such as 1/16. `label` names the value in errors."""
    match = _NUMBER_PATTERN.fullmatch(normalize_text(text))
    if not match:
        raise InputError(f"{label} must be a number such as 0.5 or 1/16, not {quote_text(text)}.")
    numerator = _evaluate_term(match[1], label)
    denominator = _evaluate_term(match[2] or "1", label)
    if denominator == 0:
        raise InputError(f"{label} can't be {quote_text(text)}: that divides by zero.")
    return validate_number(numerator / denominator, label)


def _evaluate_term(term: str, label: str) -> float:
    """Return the value of a text that matches `_TERM_PATTERN`."""
    sign, root_symbol, radicand_text = term.replace("sqrt", "√").partition("√")
    if not root_symbol:
        return float(term)
    radicand = parse_number(radicand_text.strip("()"), label)
    if radicand < 0:
        raise InputError(f"{label} can't be {quote_text(term)}: a negative number has no square root.")
    root = math.sqrt(radicand)
    return -root if sign == "-" else root


def validate_number(number: float, label: str) -> float:
    """Return `number` as a float if its magnitude is at most `MAX_MAGNITUDE`."""
    if not abs(number) <= MAX_MAGNITUDE:  # NaN fails this comparison too.
        limit = format_exact(MAX_MAGNITUDE)
        raise InputError(f"{label} must be a number from -{limit} to {limit}, not {number:g}.")
    return float(number) + 0.0  # The addition turns -0.0 into 0.0.


def format_exact(number: float) -> str:
    """Return a short text that parses to the same number, such as 0.1, 1/128, sqrt(2) or 1e9."""
    return _shorten_repr(repr(float(number)))


@lru_cache(maxsize=256)  # A trace formats the same parameters at every step.
def _shorten_repr(full_text: str) -> str:
    number = float(full_text)
    text = full_text.removesuffix(".0")
    if len(text) > 7:
        rounded_text = f"{number:.4g}"
        if float(rounded_text) == number:
            text = rounded_text
    if len(text) > 5:
        fraction = Fraction(number).limit_denominator(_MAX_DENOMINATOR)
        if float(fraction) == number and len(str(fraction)) < len(text) - 1:
            return str(fraction)
        radicand = round(min(number * number, _MAX_RADICAND))
        if math.sqrt(radicand) == number:
            return f"sqrt({radicand})"
    return re.sub(r"e\+?(-?)0*", r"e\1", text)  # 1e+09 becomes 1e9.


def format_readable(number: float) -> str:
    """Format a setting for a label: exactly, or to 6 significant digits if it is as long as a computed value."""
    text = format_exact(number)
    if len(text) > _MAX_READABLE_LENGTH:
        return format_exact(round_to_digits(number, 6))
    return text


def format_coefficient(number: float) -> str:
    """Format a setting for a formula, in which sqrt(2) is √2."""
    return format_readable(number).replace("sqrt(", "√").removesuffix(")")


def round_to_digits(value: float, digit_count: int) -> float:
    """Round `value` to `digit_count` significant digits."""
    return float(f"{value:.{digit_count}g}")


def format_count(count: int, noun: str) -> str:
    """Return `count` with a regular `noun`, such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def format_name_list(names: Sequence[str], max_name_count: int) -> str:
    """Join the first `max_name_count` of `names` with commas, and count the others, as in "a, b and 3 more"."""
    text = ", ".join(names[:max_name_count])
    if len(names) > max_name_count:
        text += f" and {len(names) - max_name_count:,} more"
    return text


def format_percent(probability: float) -> str:
    """Format a probability. Only 0 and 1 are shown as 0% and 100%."""
    if probability in (0, 1):
        return f"{probability:.0%}"
    if probability < 0.0005:
        return "<0.1%"
    if probability >= 0.9995:
        return ">99.9%"
    return f"{probability:.1%}"


@dataclass(frozen=True)
class NumberFormatter:
    """Formats values with as many decimals as their problem needs. Call it with a number."""

    decimals: int = 2

    @classmethod
    def for_spread(cls, spread: float) -> Self:
        """Return a formatter that distinguishes values that lie within `spread` of each other."""
        decimals = math.ceil(1.5 - math.log10(spread))
        return cls(min(15, max(2, decimals)))

    def __call__(self, number: float) -> str:
        """Format `number`."""
        if math.isinf(number):
            return "∞"
        if self.decimals > 6 and 0 < abs(number) < 1e-4:
            return f"{number:.2e}"
        return format(number, self._format_spec)

    @cached_property
    def _format_spec(self) -> str:
        return f"z.{min(self.decimals, 9)}f"

    def format_operand(self, number: float) -> str:
        """Format a number that follows an operator: in parentheses if it is negative."""
        text = self(number)
        return f"({text})" if text[0] == "-" else text

    def with_extra_decimal(self) -> "NumberFormatter":
        return NumberFormatter(self.decimals + 1)


class CachingFormatter(NumberFormatter):
    """A formatter that caches its results, for a trace, which formats each estimate at several steps."""

    @cached_property
    def _cached_call(self) -> Callable[[float], str]:
        return lru_cache(_FORMAT_CACHE_SIZE)(super().__call__)

    # A method that forwards to the cache would take nearly as long as formatting the number again.
    __call__ = property(attrgetter("_cached_call"))
