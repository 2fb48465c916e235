"""Selects the description of a class by trial, or else says what its SPEC lacks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from ...engine.errors import InputError
from .. import settings
from ..description import REQUIRED, AgentDescription, Construction
from ..isolation.guard import ProgramTimeoutError
from ..isolation.random_state import is_generator
from ..reading import bytecode, data_flow
from ..running.attributes import get_class_variables
from . import objects, signatures
from .class_reader import AmbiguityError, IncompleteSpecError
from .fallbacks import FallbackRecognizer
from .probing import Probe, follows_arm_count, measure_progress, probe_description
from .recognition import LOGGING_ADVICE, NoAgentError


class Selector:
    """Probes the descriptions of one class.

    Attributes:
        values: The value of each assignment in the SPEC that was parsed so far.
    """

    def __init__(self, recognizer: FallbackRecognizer, list_generators: Callable[[], list[Any]]) -> None:
        self.values: dict[str, Any] = {}
        self._recognizer = recognizer
        self._list_generators = list_generators
        self._incomplete_descriptions: list[AgentDescription] = []
        self._completed_probes: list[Probe] = []
        self._failed_guesses: list[Probe] = []
        self._rejection: InputError | None = None

    def select_probe(self) -> Probe:
        """Return the probe of the first description with which the class learns from its rewards.

        Failing that, it is the one that got furthest, whose error then occurs at its step of the real run.

        Raises:
            InputError: If no method fits, several do, or the SPEC lacks a value.
        """
        recognizer = self._recognizer
        recognition_error = None
        try:
            descriptions = recognizer.list_descriptions()
        except (NoAgentError, AmbiguityError) as error:
            recognition_error = error
            descriptions = []
        if any("environment" in recognizer.assignments.keys() - item.settings.keys() for item in descriptions):
            descriptions = []  # These use the substitute environment.
        if descriptions and descriptions[0].learn and self._list_missing_names(descriptions[0]):
            self._incomplete_descriptions.append(descriptions[0])
            descriptions = []

        probes = []
        for probe in self._iter_probes(descriptions):
            if probe.description.is_documented_protocol or isinstance(probe.error, ProgramTimeoutError):
                return probe
            if probe.is_learning:
                self._require_only_playing_method(probe, descriptions)
                return self._find_outer_probe(probe) or probe
            probes.append(probe)
        if fallback_probe := self._find_fallback_probe():
            if isinstance(recognition_error, AmbiguityError):
                _note_ambiguity(fallback_probe, recognition_error)
            return fallback_probe
        return self._select_furthest_probe(probes, recognition_error)

    def _select_furthest_probe(self, probes: list[Probe], recognition_error: InputError | None) -> Probe:
        """Return the best of the probes that did not learn, unless a longer SPEC may do better."""
        recognizer = self._recognizer
        if isinstance(recognition_error, AmbiguityError):
            raise recognition_error
        if self._rejection is not None:
            raise NoAgentError(f"{self._rejection} {LOGGING_ADVICE}")
        if not probes:
            if failed_guess := self._find_failed_guess():
                return failed_guess
            error = self._create_missing_value_error()
            if error is None and (probe := self._find_nonlearning_probe()):
                return probe
            raise error or recognition_error or recognizer.create_no_agent_error()
        probe = max(probes, key=measure_progress)
        if probe.error is not None:
            self._require_unset_objects(probe)
        if probe.description.learn is None and probe.description.pulls_in_choose:
            error = self._create_missing_value_error()
            if error is None and (nonlearning_probe := self._find_nonlearning_probe()):
                return nonlearning_probe
            if probe.error is None:
                raise error or recognizer.create_no_agent_error()
        return probe

    def _find_failed_guess(self) -> Probe | None:
        """Return the probe of a class that lacks only the length of its tables, and fails in a step when given that."""
        for incomplete in self._incomplete_descriptions[:1]:
            for probe in self._failed_guesses:
                description = probe.description
                has_same_methods = (description.choose, description.learn) == (incomplete.choose, incomplete.learn)
                if has_same_methods and follows_arm_count(probe, self._get_probe_settings(description)):
                    return probe
        return None

    def _find_nonlearning_probe(self) -> Probe | None:
        """Return the probe of a baseline such as a random agent, if only one way to drive it uses all of its code."""
        probes_by_names: dict[tuple[str, str], Probe] = {}
        for probe in self._completed_probes:
            if self._recognizer.is_complete_step(probe.description):
                probes_by_names.setdefault(_get_method_names(probe.description), probe)
        return next(iter(probes_by_names.values())) if len(probes_by_names) == 1 else None

    def _require_only_playing_method(self, probe: Probe, descriptions: list[AgentDescription]) -> None:
        """Raise `AmbiguityError` if unrelated methods play different algorithms, as `run_greedy` and `run_ucb` do."""
        if probe.description.learn is None:
            descriptions = [item for item in descriptions if item.learn is None]
            methods = bytecode.remove_helpers(probe.description.user_class, [item.choose for item in descriptions])
            if len({method.name for method in methods}) > 1:
                self._find_only_learning_probe([item for item in descriptions if item.choose in methods])

    def _find_outer_probe(self, probe: Probe) -> Probe | None:
        """Return the probe of a loop that adds to the two methods of `probe`, such as by exploring."""
        names = self._recognizer.list_extending_methods(probe.description)
        if not names:
            return None
        self._incomplete_descriptions = []
        descriptions = next(self._recognizer.iter_description_groups())
        outer_probe = self._find_only_learning_probe([item for item in descriptions if item.choose.name in names])
        for description in self._incomplete_descriptions if outer_probe is None else ():
            missing_names = self._list_missing_names(description)
            if all(signatures.is_numeric_setting(description.settings[name]) for name in missing_names):
                raise self._create_value_error(missing_names)
        return outer_probe

    def _find_fallback_probe(self) -> Probe | None:
        groups = self._recognizer.iter_description_groups()
        return next(filter(None, map(self._find_only_learning_probe, groups)), None)

    def _find_only_learning_probe(self, descriptions: list[AgentDescription]) -> Probe | None:
        """Return the probe of the only method with which the class learns, or None if there is no such method."""
        probes = []
        valid_names = set()
        for names in dict.fromkeys(map(_get_method_names, descriptions)):
            for probe in self._iter_probes(item for item in descriptions if _get_method_names(item) == names):
                if probe.error is None and probe.description.learn is not None:
                    valid_names.add(probe.description.choose.name)
                # A method that only records the rewards is no learning method.
                if probe.is_learning and (probe.changes_choices or probe.description.learn is None):
                    probes.append(probe)
                    break
                if isinstance(probe.error, ProgramTimeoutError):
                    break
        if len(valid_names) > 1:  # A choice that ignores the rewards may be a part of the algorithm, as exploring is.
            raise self._recognizer.create_ambiguity_error("choose", "method that chooses", sorted(valid_names))
        # The user means a method that takes every argument of the SPEC.
        probes = [probe for probe in probes if self._takes_assignments(probe.description)] or probes
        if all(probe.arms == probes[0].arms and probe.description.learn is None for probe in probes):
            probes = probes[:1]
        for index, key in enumerate(("choose", "learn")):
            method_names = list(dict.fromkeys(_get_method_names(probe.description)[index] for probe in probes))
            if len(method_names) > 1:
                raise self._recognizer.create_ambiguity_error(key, f"method that {key}s", method_names)
        return next(iter(probes), None)

    def _iter_probes(self, descriptions: Iterable[AgentDescription]) -> Iterator[Probe]:
        for description in sorted(descriptions, key=lambda item: not self._takes_assignments(item)):
            if self._list_missing_names(description):
                self._incomplete_descriptions.append(description)
                continue
            values = self._get_probe_settings(description)
            class_generators = filter(is_generator, get_class_variables(description.user_class).values())
            constructions = [value for value in values.values() if isinstance(value, Construction)]
            description = replace(
                description,
                shared_generators=(*self._list_generators(), *class_generators),
                has_sized_object=any(construction.takes_arm_count for construction in constructions),
            )
            probe = probe_description(description, values, self._recognizer.assignments.get("first_step"))
            if probe.is_rejected and not description.guesses_arm_count:
                self._rejection = self._rejection or probe.error
            if probe.error is None:
                self._completed_probes.append(probe)
            elif description.guesses_arm_count and not (description.pulls_in_choose or description.is_suspended):
                self._failed_guesses.append(probe)
            yield probe

    def _get_probe_settings(self, description: AgentDescription) -> dict[str, Any]:
        """Return the SPEC's values, except those that replace a numeric default. One class serves for all of those."""
        values = {}
        for name, argument in description.settings.items():
            text = self._recognizer.assignments.get(name)
            if text is None:
                continue
            if name not in self.values:
                self.values[name] = objects.parse_value(text, self._recognizer.catalog)
            has_default = argument.default is not REQUIRED and argument.default is not None
            if not has_default or not settings.is_parameter(argument, self.values[name]):
                values[name] = self.values[name]
        return values

    def _takes_assignments(self, description: AgentDescription) -> bool:
        return description.takes_keys(self._recognizer.assignments)

    def _list_missing_names(self, description: AgentDescription) -> list[str]:
        required_names = [name for name, argument in description.settings.items() if argument.default is REQUIRED]
        return [name for name in required_names if name not in self._recognizer.assignments]

    def _require_unset_objects(self, probe: Probe) -> None:
        """Raise an error with the candidates if the class failed on an argument whose default is None."""
        if "NoneType" not in str(probe.error):
            return
        for name, argument in probe.description.settings.items():
            is_unset = argument.default is None and name not in self._recognizer.assignments
            if is_unset and self._list_candidate_calls(name):
                raise self._create_value_error([name], "needs an object for")

    def _create_missing_value_error(self) -> InputError | None:
        if not self._incomplete_descriptions:
            return None
        # Those that take an argument as the environment are among them, and lack fewer values.
        first = self._incomplete_descriptions[0]
        variants = [item for item in self._incomplete_descriptions if item.choose.name == first.choose.name]
        names = self._list_missing_names(first)
        if not any(map(self._list_candidate_calls, names)):
            names = min(map(self._list_missing_names, variants), key=len)
        return self._create_value_error(names)

    def _create_value_error(self, names: list[str], problem: str = "has no default for") -> InputError:
        recognizer = self._recognizer
        texts_by_name = {name: self._list_example_values(name) for name in names}
        examples = {name: texts[0] for name, texts in texts_by_name.items()}
        options = [examples]
        for name, texts in texts_by_name.items():
            options += [examples | {name: text} for text in texts[1:]]
        cause = f"{recognizer.user_class.__name__} {problem} {' or '.join(names)}."
        for name in names:
            members = data_flow.list_used_members(recognizer.user_class, name)
            if members and examples[name] == settings.UNKNOWN_VALUE:
                cause += f" It uses {name} as an object with {', '.join(sorted(members))}."
        return IncompleteSpecError(cause, options, recognizer.format_specs(options), tuple(names))

    def _list_example_values(self, name: str) -> list[str]:
        values = data_flow.list_compared_values(self._recognizer.user_class, name)
        return values or self._list_candidate_calls(name) or [settings.get_example_value(name)]

    def _list_candidate_calls(self, argument_name: str) -> list[str]:
        catalog = self._recognizer.catalog
        user_class = self._recognizer.user_class
        member_names = data_flow.list_used_members(user_class, argument_name)
        if catalog is None or not member_names:
            return []
        definitions = catalog.list_own_definitions() + catalog.list_nearby_definitions()
        return objects.list_candidate_calls(member_names, definitions, user_class)


def _note_ambiguity(probe: Probe, error: AmbiguityError) -> None:
    names = [name for option in error.options for name in option.values()]
    if selected_names := [name for name in names if name in _get_method_names(probe.description)]:
        other_names = " or ".join(name for name in names if name not in selected_names)
        result = f"In a trial of this SPEC it learned with {selected_names[0]}, and not with {other_names}."
        probe.notes.append(f"{error.cause} {result}")


def _get_method_names(description: AgentDescription) -> tuple[str, str]:
    return description.choose.name, description.learn.name if description.learn else ""
