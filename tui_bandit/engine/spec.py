"""A SPEC names an agent and its parameters: `ucb:c=2`, or a sweep such as `egreedy:epsilon=1/128..1/4`."""

import itertools
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from .agents import AGENTS, SYMBOLS_BY_KEY
from .agents.base import Agent
from .agents.state import get_learned_state
from .cue_state import CueStateStore, ObjectCueStateStore, fits_batch_store
from .errors import InputError, create_unknown_name_error, quote_text
from .number_format import normalize_text, parse_number, round_to_digits
from .parameters import Parameter, ParameterValue, format_value
from .problem import Problem
from .runs import Runs
from .separate_runs import SeparateRunsAgent
from .single_run import SingleRun

MAX_AGENT_COUNT = 200

# Returns the agent class, given a file name, a class name or "", and the text of each key's first value.
AgentLoader = Callable[[str, str, Mapping[str, str]], type[Agent]]

_FILE_SPEC_PATTERN = re.compile(
    r"(?P<file>.*?\.(?:py|ipynb))(?::(?P<class>[^:=]*))?(?::(?P<assignments>.*))?", re.DOTALL | re.IGNORECASE
)
# A comma inside brackets belongs to the value. Calls may be nested three deep.
_ITEM_PATTERN = re.compile(r"(?:\[[^][]*\]|\{[^{}]*\}|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[^,])+")

# The lookbehind keeps the + of an exponent from being read as the operator.
_RANGE_PATTERN = re.compile(r"(?P<first>.+?)\.\.(?P<last>.+?)(?:(?<!e)(?P<operator>[x+])(?P<step>.+))?")
_MAX_RANGE_LENGTH = 200  # Characters. It bounds the pattern's backtracking.


@dataclass(frozen=True)
class Spec:
    """An algorithm with a value for each of its parameters. `str(spec)` is its full SPEC."""

    algorithm: type[Agent]
    values: tuple[ParameterValue, ...]

    @classmethod
    def create_default(cls, algorithm: type[Agent]) -> "Spec":
        return cls(algorithm, tuple(parameter.default for parameter in algorithm.parameters))

    @property
    def settings(self) -> dict[Parameter, ParameterValue]:
        return dict(zip(self.algorithm.parameters, self.values, strict=True))

    @property
    def values_by_name(self) -> dict[str, ParameterValue]:
        """A new dictionary of `settings`, keyed by each parameter's name."""
        return {parameter.name: value for parameter, value in self.settings.items()}

    @property
    def title(self) -> str:
        """The algorithm's name with these values: greedy with ε > 0 is ε-greedy."""
        return self.algorithm.get_title(self.values_by_name)

    def get_parameter(self, name: str) -> Parameter:
        """Return the parameter with this name or symbol."""
        parameters = self.algorithm.parameters
        if not parameters:
            raise InputError(f"{self.algorithm.name} has no parameters.")
        for parameter in parameters:
            if name == parameter.name:
                return parameter
        for parameter in parameters:
            if normalize_text(name) in (parameter.name.lower(), parameter.symbol.lower()):
                return parameter
        known_names = [parameter.name for parameter in parameters]
        raise create_unknown_name_error(f"{self.algorithm.name} parameter", name, known_names)

    def with_value(self, parameter: Parameter, raw_value: object) -> "Spec":
        settings = self.settings
        settings[parameter] = parameter.parse_value(raw_value)
        return Spec(self.algorithm, tuple(settings.values()))

    def with_adjacent_preset(self, key: str, up: bool) -> "Spec":
        """Return a copy in which the parameter that `key` adjusts has its next or previous preset value."""
        for parameter, value in self.settings.items():
            if parameter.key != key:
                continue
            preset = parameter.get_adjacent_preset(value, up)
            if preset == value:
                extreme = "high" if up else "low"
                raise InputError(f"{parameter.format_assignment(value)} is as {extreme} as this key goes.")
            return self.with_value(parameter, preset)
        raise self._create_unused_key_error(key)

    def build_agent(self, runs: Runs, problem: Problem) -> Agent:
        """Return a new agent, with separate learned state for each cue that the problem shows."""
        settings = self.values_by_name
        agent = self.algorithm(runs, problem, settings)
        if problem.cue_count == 1:
            return agent
        store_class = CueStateStore
        if agent.is_custom and isinstance(runs, SingleRun):
            store_class = ObjectCueStateStore
        elif agent.is_custom and not fits_batch_store(get_learned_state(agent), runs):
            run_indices = range(runs.first_run_index, runs.first_run_index + runs.run_count)
            agents = [self.build_agent(SingleRun(runs.arm_count, index, runs.seed), problem) for index in run_indices]
            return SeparateRunsAgent(runs, problem, agents)
        cue_agents = [self.algorithm(runs, problem, settings, cue) for cue in range(problem.cue_count)]
        agent.cue_store = store_class(runs, [get_learned_state(cue_agent) for cue_agent in cue_agents])
        return agent

    def get_displayed_settings(self) -> list[tuple[Parameter, ParameterValue]]:
        """Return the main parameters, and any other that differs from its default."""
        displayed = []
        for parameter, value in self.settings.items():
            is_main = bool(parameter.key) and not parameter.minor
            if is_main or not self._is_default(parameter):
                displayed.append((parameter, value))
        return displayed

    def describe_change_from(self, previous: "Spec") -> str:
        if previous.algorithm is not self.algorithm:
            return self.title
        changes = []
        for parameter, value in self.settings.items():
            if value != previous.settings[parameter]:
                changes.append(parameter.format_assignment(value))
        return " ".join(changes)

    def format_label(self, other_specs: Iterable["Spec"] = ()) -> str:
        """Return a legend label that distinguishes this spec from the default and from `other_specs`."""
        variants = [other for other in other_specs if other.algorithm is self.algorithm]
        parts = [self.title]
        for index, (parameter, value) in enumerate(self.settings.items()):
            is_leading = index == 0 and bool(value) and not parameter.optional
            differs_from_variant = any(variant.values[index] != value for variant in variants)
            if is_leading or differs_from_variant or not self._is_default(parameter):
                parts.append(parameter.format_assignment(value))
        parts += self._format_fixed_assignments()
        return " ".join(parts)

    def __str__(self) -> str:
        assignments = []
        for parameter, value in self.settings.items():
            if not (parameter.optional and self._is_default(parameter)):
                assignments.append(f"{parameter.name}={format_value(value)}")
        assignments += self._format_fixed_assignments()
        if not assignments:
            return self.algorithm.name
        return f"{self.algorithm.name}:{','.join(assignments)}"

    def _is_default(self, parameter: Parameter) -> bool:
        is_required = parameter.name in self.algorithm.required_parameter_names
        return not is_required and self.settings[parameter] == parameter.default

    def _format_fixed_assignments(self) -> list[str]:
        return [f"{key}={value}" for key, value in self.algorithm.fixed_assignments.items()]

    def _create_unused_key_error(self, key: str) -> InputError:
        symbols = SYMBOLS_BY_KEY[key]
        missing = " or ".join(symbols) if len(symbols) < 3 else f"parameter on {key}"
        message = f"{self.algorithm.title} has no {missing}."
        hints = []
        for parameter in self.algorithm.parameters:
            if parameter.key:
                hints.append(f"{parameter.key}/{parameter.key.upper()} for {parameter.symbol}")
        if hints:
            message += f" It takes {', '.join(hints)}."
        return InputError(message)


def parse_spec(text: str, load_class: AgentLoader | None = None) -> Spec:
    """Parse a SPEC that names exactly one agent."""
    specs = parse_sweep(text, load_class)
    if len(specs) > 1:
        raise InputError(f"{quote_text(text)} is a sweep of {len(specs)} agents, and one is needed here.")
    return specs[0]


def parse_sweep(text: str, load_class: AgentLoader | None = None) -> list[Spec]:
    """Return an agent for each combination of a SPEC's lists and ranges. Only `load_class` can run a user's code."""
    algorithm, items = _resolve_algorithm(text, load_class)
    values_by_parameter: dict[Parameter, list[ParameterValue]] = {}
    parameter = None
    for item in items:
        item = item.strip()
        if not item:
            continue
        name, equals_sign, value_text = item.rpartition("=")
        if equals_sign:
            parameter = Spec.create_default(algorithm).get_parameter(name.strip())
            if parameter in values_by_parameter:
                raise InputError(f"{parameter.name} is given twice in {quote_text(text)}.")
            values_by_parameter[parameter] = []
        elif parameter is None:  # An item without a name is a further value of the previous parameter.
            raise InputError(f"Write key=value after the colon, as in ucb:c=2, not {quote_text(item)}.")
        values_by_parameter[parameter] += _expand_values(parameter, normalize_text(value_text).strip())
        validate_agent_count(math.prod(map(len, values_by_parameter.values())))

    value_lists = [values_by_parameter.get(parameter, [parameter.default]) for parameter in algorithm.parameters]
    return [Spec(algorithm, values) for values in itertools.product(*value_lists)]


def parse_sweeps(items: Iterable[str | Spec], load_class: AgentLoader | None = None) -> list[Spec]:
    specs: list[Spec] = []
    for item in items:
        if isinstance(item, Spec):
            specs.append(item)
        else:
            specs += parse_sweep(item, load_class)
        validate_agent_count(len(specs))
    return specs


def validate_agent_count(agent_count: int) -> None:
    if agent_count > MAX_AGENT_COUNT:
        raise InputError(f"That is more than {MAX_AGENT_COUNT} agents, the maximum for one experiment.")


def split_file_spec(text: str) -> tuple[str, str, str] | None:
    """Return the file, class and assignments of `FILE[:Class][:assignments]`, or None if `text` names no file."""
    match = _FILE_SPEC_PATTERN.fullmatch(text.strip())
    if match is None:
        return None
    return match["file"], (match["class"] or "").strip(), match["assignments"] or ""


def _resolve_algorithm(text: str, load_class: AgentLoader | None) -> tuple[type[Agent], list[str]]:
    """Return the algorithm that a SPEC names, and the items that assign its parameters."""
    file_spec = split_file_spec(text)
    if file_spec is None:
        name, _, assignments = normalize_text(text).partition(":")
        name = name.strip()
        if name not in AGENTS:
            raise create_unknown_name_error("agent", name, AGENTS)
        return AGENTS[name], assignments.split(",")
    if load_class is None:
        raise InputError("An agent's file is loaded only from --agent, where the app or an experiment starts.")

    file_name, class_name, assignments = file_spec
    items = _ITEM_PATTERN.findall(assignments)
    pairs = [tuple(map(str.strip, item.split("=", 1))) for item in items]
    algorithm = load_class(file_name, class_name, {pair[0]: pair[1] for pair in pairs if len(pair) == 2})
    fixed_pairs: set[tuple[str, ...]] = set(algorithm.fixed_assignments.items())
    return algorithm, [item for item, pair in zip(items, pairs, strict=True) if pair not in fixed_pairs]


def _expand_values(parameter: Parameter, text: str) -> list[ParameterValue]:
    """Parse one value, or a range: `A..B` doubles, `A..Bx10` multiplies by 10, and `A..B+0.5` adds 0.5."""
    match = None
    if ".." in text and len(text) < _MAX_RANGE_LENGTH:
        match = _RANGE_PATTERN.fullmatch(text)
    if not match:
        return [parameter.parse_value(text)]

    label = "Each part of a range"
    first = parse_number(match["first"], label)
    last = parse_number(match["last"], label)
    step = parse_number(match["step"] or "2", label)
    is_arithmetic = match["operator"] == "+"
    is_increasing = step > 0 if is_arithmetic else step > 1 and first > 0
    if first > last or not is_increasing:
        raise InputError(
            f"The range {quote_text(text)} never gets from its start to its end. "
            "Write 1/16..4 to double, 0.01..1x10 to multiply, or 0..1+0.25 to add."
        )

    values: list[ParameterValue] = []
    while True:
        index = len(values)
        number = first + step * index if is_arithmetic else first * step**index
        if number > last + abs(last) * 1e-9:
            return values
        rounded_number = round_to_digits(number, 14)  # So that 3 × 0.1 is 0.3.
        values.append(parameter.parse_value(rounded_number))
        validate_agent_count(len(values))
