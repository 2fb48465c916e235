"""Finds a class's estimates, counts and preferences in the observations of a probe, and notes what was assumed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...engine.errors import create_unknown_name_error
from .. import vocabulary
from ..description import BINARY_REWARD_ADVICE, TABLE_KINDS, AgentDescription, Role
from ..vocabulary import matches_name
from .class_reader import ClassReader
from .probing import Probe, classify_history

_NAME_PATTERNS = {
    "estimates": vocabulary.ESTIMATES,
    "counts": vocabulary.COUNTS,
    "preferences": vocabulary.PREFERENCES,
}
_SUBSTITUTE_MEMBER_NOTE = (
    "If it chooses by the values in {names}, this run differs from yours: the substitute environment has no such table."
)


def complete_description(reader: ClassReader, probe: Probe) -> AgentDescription:
    """Return the description of `probe` with its tables and notes.

    Raises:
        InputError: If an override names no table.
    """
    tables = {}
    notes = []
    for kind in TABLE_KINDS:
        paths = _list_table_candidates(probe, kind, reader.assignments)
        if len(paths) == 1:
            tables[kind] = paths[0]
        elif paths:
            specs = " or ".join(reader.format_spec(**{kind: path}) for path in paths)
            notes.append(f"Its {kind} are not shown, because several attributes fit. Name one: {specs}")
    for name in reader.list_uncalled_methods(probe.description):
        if matches_name(vocabulary.SCHEDULE_METHOD, name):
            notes.append(f"Its method {name} is never called.")
    is_arm_count_fixed = bool(tables) and not probe.description.takes_arm_count
    return replace(
        probe.description,
        tables=tables,
        is_learning=probe.is_learning,
        last_arm_attributes=tuple(probe.last_arm_attributes or ()),
        choice_counters=tuple(probe.choice_counters or ()),
        fixed_arm_count=probe.arm_count if is_arm_count_fixed else None,
        needs_binary_rewards=probe.needs_binary_rewards,
        notes=(*probe.notes, *notes, *_list_assumptions(probe, reader.assignments)),
    )


def _list_assumptions(probe: Probe, assignments: Mapping[str, str]) -> list[str]:
    description = probe.description
    notes = []
    if description.has_role(Role.STEP_NUMBER):
        first_step_number = description.first_step_number
        notes.append(f"Its step number starts at {first_step_number}. first_step={1 - first_step_number} changes that.")
    supplied = [item for name, item in description.settings.items() if item.is_supplied and name not in assignments]
    arguments = [argument for method in description.methods for argument in method.arguments]
    if table_names := [argument.name for argument in arguments if argument.role is Role.ZERO_TABLE]:
        notes.append(f"It gets a zero for each arm in {' and '.join(table_names)}.")
    for method in filter(None, (description.choose, description.learn)):
        if any(argument.role is Role.ARM_COUNT and argument.name.lower() == "n" for argument in method.arguments):
            notes.append(f"The argument n of {method.name} gets the number of arms.")
    if supplied:
        values = ", ".join(f"{argument.name}={argument.default}" for argument in supplied)
        notes.append(f"It requires values that the SPEC does not give, and gets {values}.")
    if description.start is not None and description.start.has_role(Role.ZERO_REWARD):
        notes.append(f"The first call of {description.start.name} gets 0 as its reward, because it fails with None.")
    if probe.needs_binary_rewards:
        notes.append(BINARY_REWARD_ADVICE)
    return notes + _list_trial_notes(probe)


def _list_trial_notes(probe: Probe) -> list[str]:
    notes = []
    ignores_rewards = probe.error is None and not probe.changes_choices and not probe.description.is_documented_protocol
    if probe.inferred_names:
        names = ", ".join(probe.inferred_names)
        notes.append(f"In its environment, {names}: taken as the arm count, the arms or a pull, according to use.")
        if ignores_rewards:
            notes.append(_SUBSTITUTE_MEMBER_NOTE.format(names=" or ".join(probe.inferred_names)))
    if ignores_rewards:
        notes.append(f"In a trial of {len(probe.arms)} steps, its choices did not depend on its rewards.")
    return notes


def _list_table_candidates(probe: Probe, kind: str, assignments: Mapping[str, str]) -> list[str]:
    if kind in assignments:
        path = assignments[kind]
        if probe.driver is not None and probe.read_table(path) is None:
            raise create_unknown_name_error("attribute with a number for each arm", path, probe.histories)
        return [path]

    behaviors = {path: classify_history(probe, history) for path, history in probe.histories.items()}
    if probe.description.reward_site or probe.description.own_environment:
        # The program has true values of its own, which may have any name.
        behaviors = {path: item for path, item in behaviors.items() if path in probe.learned_paths or item == kind}
    named_paths = [path for path in behaviors if _has_name_of_kind(path, kind)]
    tiers = [
        [path for path in named_paths if behaviors[path] == kind],
        [path for path in named_paths if behaviors[path] == "local"],
        [path for path in behaviors if behaviors[path] == kind],
        [path for path in named_paths if behaviors[path] == "other"],
        [path for path in named_paths if behaviors[path] == "constant"],
    ]
    paths = next(filter(None, tiers), [])
    # A property or an alias repeats the numbers of another attribute.
    paths_by_history = {np.array(probe.histories[path]).tobytes(): path for path in reversed(paths)}
    return list(reversed(paths_by_history.values()))


def _has_name_of_kind(path: str, kind: str) -> bool:
    name = path.rpartition(".")[2]
    if kind == "estimates" and matches_name(vocabulary.NOT_ESTIMATES, name):
        return False
    if kind == "counts" and matches_name(vocabulary.ESTIMATES, name) and not matches_name(r"\w*count\w*", name):
        return False
    return matches_name(_NAME_PATTERNS[kind], name)
