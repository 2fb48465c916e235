"""Loads the class under test, and gives its arguments the values of the agent that it should implement."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..engine.agents import AGENTS
from ..engine.agents.base import Agent
from ..engine.errors import InputError
from ..engine.parameters import Parameter, format_value
from ..engine.spec import Spec, parse_spec
from ..plugins import loader, vocabulary
from ..plugins.description import AgentDescription
from ..plugins.settings import get_example_value
from ..plugins.vocabulary import matches_name
from .class_names import select_class_names, suggest_algorithm

MAX_RUN_STEP_COUNT = 1000

_MIN_HORIZON = 20
_ARGUMENT_PATTERNS = {
    "epsilon": vocabulary.EPSILON,
    "alpha": vocabulary.STEP_SIZE,
    "c": vocabulary.BONUS_WEIGHT,
    "q1": rf"{vocabulary.INITIAL_VALUE}|start(ing)?_(estimate|value|q)s?",
    "temperature": vocabulary.TEMPERATURE,
}
_SCHEDULE_ARGUMENT = r"\w*(decay|min|end|final|anneal)\w*"

ClassLoader = Callable[[Mapping[str, str]], type[Agent]]


@dataclass(frozen=True)
class Subject:
    """A user's class, with a value for each of its arguments.

    Attributes:
        spec: The adapted class and its arguments.
        path: Its file, or None if the caller defined it.
        default_spec: `spec` before it received the expected agent's parameters.
    """

    spec: Spec
    path: Path | None
    default_spec: Spec

    @property
    def description(self) -> AgentDescription | None:
        """What was recognized, or None for a subclass of `Agent`."""
        return getattr(self.spec.algorithm, "description", None)

    @property
    def tables(self) -> Mapping[str, str]:
        return {} if self.description is None else self.description.tables

    @property
    def horizon(self) -> int | None:
        """The number of steps that the class is told to expect, if it has such an argument."""
        for parameter, value in self.spec.settings.items():
            is_step_count = matches_name(vocabulary.STEP_COUNT, parameter.name)
            if is_step_count and isinstance(value, float) and value >= _MIN_HORIZON:
                return int(value)
        return None

    @property
    def suggested_algorithm(self) -> type[Agent] | None:
        """The built-in agent that the names of the class, its tables or its arguments suggest."""
        algorithm = suggest_algorithm(self.spec.algorithm.title)
        if algorithm is None and "preferences" in self.tables:
            return AGENTS["gradient"]
        if algorithm is None and self.get_declared_value("epsilon"):
            return AGENTS["egreedy"]
        if algorithm is None and self.get_declared_value("c"):
            return AGENTS["ucb"]
        return algorithm

    def find_parameter(self, built_in_name: str) -> Parameter | None:
        """Return the only numeric argument that corresponds to a parameter of the built-in agents, such as "q1"."""
        candidates = []
        for parameter in self.spec.algorithm.parameters:
            if parameter.bounds is not None and _find_built_in_name(parameter.name) == built_in_name:
                candidates.append(parameter)
        return candidates[0] if len(candidates) == 1 else None

    def get_declared_value(self, built_in_name: str) -> float | None:
        parameter = self.find_parameter(built_in_name)
        value = None if parameter is None else self.spec.settings[parameter]
        return value if isinstance(value, float) else None

    def with_value(self, parameter: Parameter, value: float) -> "Subject":
        return replace(self, spec=self.spec.with_value(parameter, value))

    def format_spec(self) -> str:
        """Return the SPEC that loads the class with these arguments."""
        algorithm = self.spec.algorithm
        assignments = []
        for parameter, value in self.spec.settings.items():
            if value != parameter.default or parameter.name in algorithm.required_parameter_names:
                assignments.append(f"{parameter.name}={format_value(value)}")
        assignments += [f"{key}={value}" for key, value in algorithm.fixed_assignments.items()]
        parts = [str(self.path or ""), algorithm.title, ",".join(assignments)]
        return ":".join(filter(None, parts))


def load_file_subject(path: Path, class_name: str, assignment_text: str, expected: Spec | None) -> Subject:
    """Load a class from a file. Of several agent classes, the one whose name suggests `expected` is taken.

    Raises:
        InputError: If the file fails, has no such class, or needs more in its SPEC.
    """
    try:
        return _load_subject(partial(loader.load_agent_class, str(path), class_name), assignment_text, path, expected)
    except loader.SeveralClassesError as error:
        names = select_class_names(error.class_names, expected)
        if len(names) != 1:
            raise
        return load_file_subject(path, names[0], assignment_text, expected)


def load_class_subject(user_class: type, assignment_text: str, expected: Spec | None) -> Subject:
    """Adapt a class that the caller has defined."""
    return _load_subject(partial(loader.adapt_class, user_class), assignment_text, None, expected)


def _load_subject(load_class: ClassLoader, assignment_text: str, path: Path | None, expected: Spec | None) -> Subject:
    expected_values = _get_numeric_settings(expected)
    explicit_names: set[str] = set()

    def load_with_required_values(file_name: str, class_name: str, assignments: Mapping[str, str]) -> type[Agent]:
        explicit_names.update(assignments)
        try:
            return load_class(assignments)
        except InputError as error:
            values = {name: _select_required_value(name, expected_values) for name in error.field_names}
            if not values or not all(values.values()):
                raise
            return load_class({**assignments, **values})

    spec = parse_spec(f"program.py::{assignment_text}", load_with_required_values)
    subject = Subject(spec, path, spec)
    for name, value in expected_values.items():
        parameter = subject.find_parameter(name)
        if parameter is None or parameter.name in explicit_names:
            continue
        subject = subject.with_value(parameter, value)
        if parameter.name in spec.algorithm.required_parameter_names:  # The loader may have cached another value.
            subject = replace(subject, default_spec=subject.default_spec.with_value(parameter, value))
    return subject


def _get_numeric_settings(spec: Spec | None) -> dict[str, float]:
    values_by_name = {} if spec is None else spec.values_by_name
    return {name: value for name, value in values_by_name.items() if isinstance(value, float)}


def _select_required_value(argument_name: str, expected_values: Mapping[str, float]) -> str:
    """Return the text of a value for an argument without a default, or "" if its meaning is unknown."""
    built_in_name = _find_built_in_name(argument_name)
    if built_in_name in expected_values:
        return repr(expected_values[built_in_name])
    if built_in_name == "q1":
        return "0"
    if built_in_name or matches_name(vocabulary.STEP_COUNT, argument_name):
        return get_example_value(argument_name)
    return ""


def _find_built_in_name(argument_name: str) -> str:
    if matches_name(_SCHEDULE_ARGUMENT, argument_name):
        return ""
    return next((name for name, pattern in _ARGUMENT_PATTERNS.items() if matches_name(pattern, argument_name)), "")
