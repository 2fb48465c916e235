"""Lists the meanings that a class's arguments may have, where their names do not decide. `probing` tries them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from .. import vocabulary
from ..description import REQUIRED, AgentDescription, Argument, EnvironmentStyle, Role
from ..reading import bytecode
from ..vocabulary import matches_name
from . import signatures

_TUPLE_STYLES = (
    EnvironmentStyle(result_length=4),
    EnvironmentStyle(result_length=5),
    EnvironmentStyle(result_length=4, reward_index=0),
    EnvironmentStyle(result_length=2, reward_index=0),
    EnvironmentStyle(result_length=2),
    EnvironmentStyle(result_length=3, reward_index=0),
    EnvironmentStyle(result_length=3),
)
_ENVIRONMENT_STYLES = (
    EnvironmentStyle(),
    EnvironmentStyle(has_arm_indices=True),
    EnvironmentStyle(has_arm_objects=True),
    *_TUPLE_STYLES,
    EnvironmentStyle(pulls_by_index=True),
    EnvironmentStyle(returns_record=True),
    EnvironmentStyle(infers_members=True),
    EnvironmentStyle(has_arm_objects=True, infers_members=True),
    *(style._replace(infers_members=True) for style in _TUPLE_STYLES),
)


def list_variants(description: AgentDescription, arm_classes: Sequence[type] = ()) -> list[AgentDescription]:
    """Return a description for each meaning of an argument such as `arms`, and each style of environment."""
    variants = [description]
    for role in (Role.ARM_LIST, Role.ENVIRONMENT):
        variants += list_changed_variant(description, partial(_assign_collection_role, role))
    for variant in variants.copy():
        variants += list_changed_variant(variant, _mark_required_as_integer)
    for variant in variants.copy():
        variants += list_changed_variant(variant, _mark_required_as_table)
    if any(matches_name(vocabulary.BATCH_SIZE, name) for name in description.settings):
        for variant in variants.copy():
            variants += list_changed_variant(variant, _mark_as_batched)

    styles = [*_ENVIRONMENT_STYLES, *_list_arm_class_styles(arm_classes)]
    styled_variants = []
    for variant in variants:
        variant_styles = styles if variant.has_role(Role.ENVIRONMENT) else styles[:1]
        styled_variants += [replace(variant, environment_style=style) for style in variant_styles]
    return styled_variants


def list_changed_variant(
    description: AgentDescription, change_argument: Callable[[Argument], Argument]
) -> list[AgentDescription]:
    """Return `description` with `change_argument` applied to every argument, or nothing if that changes none."""
    changed_methods: dict[str, Any] = {}
    for field_name in ("constructor", "initialize", "start", "choose", "learn"):
        method = getattr(description, field_name)
        if method is None:
            continue
        arguments = tuple(map(change_argument, method.arguments))
        if any(new is not old for new, old in zip(arguments, method.arguments, strict=True)):
            changed_methods[field_name] = method._replace(arguments=arguments)
    return [replace(description, **changed_methods)] if changed_methods else []


def _assign_collection_role(role: Role, argument: Argument) -> Argument:
    is_collection = matches_name(vocabulary.ARM_COLLECTION, argument.name) and argument.default is REQUIRED
    return argument._replace(role=role) if is_collection else argument


def _mark_required_as_integer(argument: Argument) -> Argument:
    if signatures.is_unknown_argument(argument) and not argument.is_integer:
        return argument._replace(is_integer=True)
    return argument


def _mark_required_as_table(argument: Argument) -> Argument:
    patterns = (vocabulary.INITIAL_VALUE, vocabulary.ESTIMATES, vocabulary.PREFERENCES, vocabulary.PER_ARM_SETTING)
    has_table_name = any(matches_name(pattern, argument.name) for pattern in patterns)
    if has_table_name and argument.role is Role.SETTING and argument.default is REQUIRED:
        return argument._replace(is_table=True)
    return argument


def _mark_as_batched(argument: Argument) -> Argument:
    return argument._replace(is_batched=True) if argument.role in (Role.ARM, Role.REWARD) else argument


def _list_arm_class_styles(arm_classes: Sequence[type]) -> list[EnvironmentStyle]:
    """Return a style for each class with at most one pull method, unless replacing it would drop an update."""
    styles = []
    for arm_class in arm_classes:
        names = bytecode.list_method_names(arm_class)
        names = [name for name in names if matches_name(vocabulary.ARM_PULL_METHOD, name)]
        if not names:
            styles.append(EnvironmentStyle(has_arm_objects=True, arm_class=arm_class))
        names = [name for name in names if not bytecode.list_stored_attributes(arm_class, name)]
        if len(names) == 1:
            styles.append(EnvironmentStyle(has_arm_objects=True, arm_class=arm_class, arm_pull_name=names[0]))
    return styles
