"""Tries the ways to complete a SPEC, so that an error suggests only SPECs that work."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from ...engine.errors import InputError
from .. import settings
from ..description import AgentDescription
from ..isolation.guard import ProgramTimeoutError
from . import signatures
from .class_reader import AmbiguityError, IncompleteSpecError
from .fallbacks import FallbackRecognizer
from .probing import Probe
from .recognition import LOGGING_ADVICE, NoAgentError
from .selection import Selector
from .tables import complete_description

_MAX_TRIAL_COUNT = 24


class _Completion(NamedTuple):
    """The assignments that were added to a SPEC, and the selection that they gave."""

    assignments: dict[str, str]
    probe: Probe
    values: dict[str, Any]


class SpecCompleter:
    """Selects the description of one class, and tries further assignments if its SPEC does not suffice."""

    def __init__(self, recognizer: FallbackRecognizer, list_generators: Callable[[], list[Any]]) -> None:
        self._recognizer = recognizer
        self._list_generators = list_generators
        self._remaining_trial_count = _MAX_TRIAL_COUNT
        self._failures: list[tuple[dict[str, str], InputError]] = []

    def select_description(self) -> tuple[AgentDescription, dict[str, Any]]:
        """Return the description with its tables and notes, and the value of each assignment in the SPEC.

        Raises:
            InputError: If no method fits, several do, or the SPEC lacks a value.
        """
        try:
            _, probe, values = self._select_probe({})
        except AmbiguityError as error:
            _, probe, values = self._resolve_ambiguity(error)
        except IncompleteSpecError as error:
            raise self._verify_suggestions(error) from None
        description = complete_description(self._recognizer, probe)
        notes = [*description.notes, *self._check_unset_numbers(probe)]
        catalog = self._recognizer.catalog
        for file_name in catalog.list_python_2_files() if catalog else ():
            notes.append(f"{file_name} has Python 2's print statements, which are skipped. It runs as Python 3.")
        for name, value in catalog.get_loop_variables().items() if catalog else ():
            notes.append(f"The global variable {name} is {value!r:.40}, the first value of its loop.")
        return replace(description, notes=tuple(notes)), values

    def _select_probe(self, assignments: dict[str, str]) -> _Completion:
        recognizer = copy(self._recognizer)
        recognizer.assignments = {**recognizer.assignments, **assignments}
        selector = Selector(recognizer, self._list_generators)
        return _Completion(assignments, selector.select_probe(), selector.values)

    def _iter_completions(self, options: list[dict[str, str]], is_guess: bool = False) -> Iterator[_Completion]:
        """Yield each of `options` that runs, extended by what it still lacks."""
        for option in options:
            unknown_names = [name for name, text in option.items() if text == settings.UNKNOWN_VALUE]
            for trial_value in settings.TRIAL_VALUES:
                assignments = option | dict.fromkeys(unknown_names, trial_value)
                completions = self._list_completions(assignments, is_guess or bool(unknown_names))
                yield from completions
                if completions or not unknown_names:
                    break

    def _list_completions(self, assignments: dict[str, str], is_guess: bool) -> list[_Completion]:
        if self._remaining_trial_count <= 0:
            return []
        self._remaining_trial_count -= 1
        try:
            completion = self._select_probe(assignments)
        except IncompleteSpecError as error:
            return list(self._iter_completions([assignments | option for option in error.options], is_guess))
        except InputError as error:
            self._record_failure(assignments, error)
            return []
        if completion.probe.error is not None:
            self._record_failure(assignments, completion.probe.error)
            return []
        # A wrong guess may disable the choices that follow its tables.
        is_disabled = is_guess and not completion.probe.changes_choices and completion.probe.is_learning
        return [] if is_disabled else [completion]

    def _record_failure(self, assignments: dict[str, str], error: InputError) -> None:
        self._failures.append((assignments, error))
        if isinstance(error, ProgramTimeoutError):
            self._remaining_trial_count = 0

    def _resolve_ambiguity(self, error: AmbiguityError) -> _Completion:
        """Return the only candidate that runs without further values, with a note. Otherwise list those that run."""
        completions = list(self._iter_completions(error.options))
        if not completions or self._remaining_trial_count <= 0:
            raise error
        completions = [item for item in completions if self._takes_assignments(item)] or completions
        sufficient = [item for item in completions if item.assignments in error.options]
        # A method that ignores the rewards may be one branch of the algorithm, as exploring is.
        if len(sufficient) != 1 or not sufficient[0].probe.is_learning or _is_partial_choice(sufficient[0]):
            options = [item.assignments for item in completions]
            raise AmbiguityError(error.cause, options, self._recognizer.format_specs(options))
        other_options = [item.assignments for item in completions if item is not sufficient[0]]
        note = f"{error.cause} Only {_format_assignments(sufficient[0].assignments)} ran in a trial of this SPEC."
        if other_options:
            note += f" Or give {' or '.join(self._recognizer.format_specs(other_options))}"
        sufficient[0].probe.notes[:] = [note]
        return sufficient[0]

    def _takes_assignments(self, completion: _Completion) -> bool:
        return completion.probe.description.takes_keys(self._recognizer.assignments)

    def _verify_suggestions(self, error: IncompleteSpecError) -> InputError:
        """Return `error` with the SPECs that run, or else an error with the reason why none does."""
        options = [item.assignments for item in self._iter_completions(error.options)]
        if options:
            return IncompleteSpecError(error.cause, options, self._recognizer.format_specs(options), error.field_names)
        reason = "no method chose arms that depended on the rewards."
        assignments: Mapping[str, str] = dict.fromkeys(error.field_names, settings.TRIAL_VALUES[0])
        for failed_assignments, failure in self._failures[:1]:
            assignments = failed_assignments
            reason = reason if isinstance(failure, NoAgentError) else f"it failed: {str(failure).rstrip('.')}."
        message = f"{error.cause} In a trial with {_format_assignments(assignments)}, {reason} {LOGGING_ADVICE}"
        return InputError(message, error.field_names)

    def _check_unset_numbers(self, probe: Probe) -> list[str]:
        """Return a note if its choices depend on the rewards only once an argument whose default is None has a value.

        Raises:
            IncompleteSpecError: If it fails without that value.
        """
        is_failing = "NoneType" in str(probe.error)
        if not is_failing and (probe.error is not None or probe.changes_choices):
            return []
        examples = {}
        for name, argument in probe.description.settings.items():
            is_unset = argument.default is None and name not in self._recognizer.assignments
            if is_unset and (is_failing or signatures.is_numeric_setting(argument)):
                examples[name] = settings.get_example_value(name)
        options = [{name: text} for name, text in examples.items()]
        if len(examples) > 1:
            options.append(examples)
        for completion in self._iter_completions(options):
            names = tuple(name for name in completion.assignments if name in examples)
            specs = self._recognizer.format_specs([completion.assignments])
            if is_failing:
                class_name = self._recognizer.user_class.__name__
                cause = f"{class_name} needs a value for {' and '.join(names)}, because it fails with the default None."
                raise IncompleteSpecError(cause, [completion.assignments], specs, names)
            if completion.probe.changes_choices:
                return [f"They do with a value for {' and '.join(names)}, as in {specs[0]}"]
        return []


def _is_partial_choice(completion: _Completion) -> bool:
    return "choose" in completion.assignments and not completion.probe.changes_choices


def _format_assignments(assignments: Mapping[str, str]) -> str:
    return ",".join(f"{key}={text}" for key, text in assignments.items())
