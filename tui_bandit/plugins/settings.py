"""Converts the arguments of a user's class to parameters, which have keys, sweeps and a row in the settings."""

import ast
import math
import warnings
from collections.abc import Iterable
from numbers import Real
from typing import Any

from ..engine.agents import AGENTS
from ..engine.errors import InputError
from ..engine.number_format import MAX_MAGNITUDE, parse_number, round_to_digits
from ..engine.parameters import Parameter, ParameterValue
from . import vocabulary
from .description import REQUIRED, Argument
from .vocabulary import matches_name

NONE_KEYWORD = "none"
UNKNOWN_VALUE = "VALUE"
TRIAL_VALUES = ("1", "1000")  # For an argument with an unknown meaning: a probability or a flag, and then a length.
_GENERAL_KEY = "k"
_PRESET_FACTORS = (0.1, 0.2, 0.5, 1, 2, 5, 10)
# An argument takes its key, symbol and presets from this parameter of this built-in agent.
_BUILT_IN_EQUIVALENTS = (
    (vocabulary.EPSILON, "egreedy", "epsilon"),
    (vocabulary.STEP_SIZE, "egreedy", "alpha"),
    (vocabulary.BONUS_WEIGHT, "ucb", "c"),
    (vocabulary.INITIAL_VALUE, "egreedy", "q1"),
)
_EXAMPLE_VALUES = (
    (vocabulary.EPSILON, "0.1"),
    (vocabulary.STEP_SIZE, "0.1"),
    (vocabulary.BONUS_WEIGHT, "2"),
    (vocabulary.INITIAL_VALUE, "0"),
    (vocabulary.EMPTY_TABLE, "0"),
    (vocabulary.TEMPERATURE, "0.1"),
    (vocabulary.STEP_COUNT, "1000"),
)


def parse_setting(text: str) -> Any:
    """Return the first value of an assignment's text, which may be a range."""
    keywords = {NONE_KEYWORD: None, "true": True, "false": False}
    if text.lower() in keywords:
        return keywords[text.lower()]
    try:
        return parse_number(text.partition("..")[0], "value")
    except InputError:
        return _parse_literal(text)


def is_parameter(argument: Argument, value: Any) -> bool:
    """Return whether `argument`, when it is given `value`, is a number or a flag. Otherwise its value is fixed."""
    if argument.is_supplied and not argument.is_horizon:
        return False
    if argument.default is REQUIRED or argument.default is None:
        return value is None or _is_allowed_number(value)
    return _is_allowed_number(argument.default) and (isinstance(value, str) or _is_allowed_number(value))


def create_parameters(arguments: Iterable[Argument], values: dict[str, Any]) -> tuple[Parameter, ...]:
    """Return a parameter for each of `arguments`. The default of a required one is its entry in `values`."""
    parameters: list[Parameter] = []
    for argument in arguments:
        default = values[argument.name] if argument.default is REQUIRED else argument.default
        used_keys = {parameter.key for parameter in parameters}
        parameters.append(_create_parameter(argument, default, used_keys))
    return tuple(parameters)


def get_example_value(name: str) -> str:
    for pattern, value in _EXAMPLE_VALUES:
        if matches_name(pattern, name):
            return value
    return UNKNOWN_VALUE


def get_trial_value(name: str) -> str:
    """Return the example value, or the first of `TRIAL_VALUES` for an argument with an unknown meaning."""
    return get_example_value(name).replace(UNKNOWN_VALUE, TRIAL_VALUES[0])


def convert_to_argument(value: ParameterValue) -> Any:
    return None if value == NONE_KEYWORD else value


def _is_allowed_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value) and abs(float(value)) <= MAX_MAGNITUDE


def _create_parameter(argument: Argument, default: Any, used_keys: set[str]) -> Parameter:
    name = argument.name
    about = f"its argument {name}"
    if isinstance(default, bool):
        return Parameter(name, name, about, default, keywords=(False, True))

    key, presets = _select_key(argument, default)
    is_optional = default is None
    return Parameter(
        name=name,
        symbol="ε" if name == "epsilon" else name,
        about=about,
        default=NONE_KEYWORD if is_optional else float(default),
        bounds=(-MAX_MAGNITUDE, MAX_MAGNITUDE),
        keywords=(NONE_KEYWORD,) if is_optional else (),
        key="" if key in used_keys else key,
        minor=is_optional,
        preset_values=(NONE_KEYWORD, *presets) if is_optional else presets,
    )


def _select_key(argument: Argument, default: float | None) -> tuple[str, tuple[ParameterValue, ...]]:
    """Return the key that adjusts `argument`, and the values that it steps through."""
    for pattern, agent_name, parameter_name in _BUILT_IN_EQUIVALENTS:
        if matches_name(pattern, argument.name):
            parameter = next(item for item in AGENTS[agent_name].parameters if item.name == parameter_name)
            return parameter.key, tuple(value for value in parameter.preset_values if not isinstance(value, str))
    if argument.is_horizon or matches_name(vocabulary.STEP_COUNT, argument.name):
        return "", ()
    presets = {round_to_digits((default or 1) * factor, 6) for factor in _PRESET_FACTORS}
    if argument.is_integer:
        presets = {value for value in presets if value.is_integer()}
    return _GENERAL_KEY, tuple(sorted(filter(_is_allowed_number, presets)))


def parse_expression(text: str) -> ast.expr:
    """Parse a value of a SPEC. Python's warnings are suppressed, because a malformed value gets an error of ours."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text.strip(), mode="eval").body


def _parse_literal(text: str) -> Any:
    """Return the Python value of `text`, or `text` itself if it is no literal."""
    try:
        return ast.literal_eval(parse_expression(text))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text
