"""Reads and edits the attributes of an instance of a user's class."""

import inspect
from collections.abc import Mapping, Sequence
from copy import deepcopy
from numbers import Number
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ...engine.array_types import FloatArray
from .. import vocabulary
from ..isolation.random_state import is_generator
from ..syntax.slicing import list_global_names
from ..vocabulary import matches_name
from .environment import SubstituteEnvironment, get_arm_objects

MUTABLE_TYPES = (list, dict, set, np.ndarray)
_MAX_PATH_DEPTH = 3
_MAX_COLUMN_COUNT = 6  # A longer row is a history of steps.


def get_attributes(instance: object) -> dict[str, Any]:
    """Return the values in the dictionary and the slots of `instance`."""
    if isinstance(instance, SubstituteEnvironment | type) or is_generator(instance):
        return {}
    attributes = dict(getattr(instance, "__dict__", {}))
    for base in type(instance).__mro__:
        for name in vars(base).get("__slots__", ()):
            if not name.startswith("__") and hasattr(instance, name):
                attributes[name] = getattr(instance, name)
    return attributes


def get_class_variables(user_class: type) -> dict[str, Any]:
    """Return the members of `user_class` and its bases, except those with special names."""
    variables: dict[str, Any] = {}
    for base in reversed(user_class.__mro__):
        variables |= {name: value for name, value in vars(base).items() if not name.startswith("__")}
    return variables


def list_attribute_paths(instance: object, depth: int = _MAX_PATH_DEPTH) -> list[str]:
    """Return the names of its attributes, properties and getters, and paths into components, such as "policy.Q"."""
    attributes = get_attributes(instance)
    paths = [*_list_class_members(instance, (property, *MUTABLE_TYPES)), *attributes, *_list_getters(instance)]
    for name, value in attributes.items():
        paths += [f"{name}.{key}" for key in _get_columns(value)]
        items = _get_items(value)
        component = items[0] if isinstance(items, list) and items else value
        if depth > 1 and not isinstance(component, ModuleType) and get_attributes(component):
            paths += [f"{name}.{path}" for path in list_attribute_paths(component, depth - 1)]
    return list(dict.fromkeys(paths))


def _get_columns(table: Any) -> dict[str, list[Any]]:
    """Return the columns of a table with a row for each arm, by index or key. Any other value has none."""
    if isinstance(table, dict) and table.keys() == set(range(len(table))):
        table = [table[arm] for arm in range(len(table))]
    if not (isinstance(table, list) or (isinstance(table, np.ndarray) and table.ndim == 2)) or len(table) < 2:
        return {}
    columns: dict[str, list[Any]] = {}
    for row in table:
        is_row = isinstance(row, list | tuple | dict) or (isinstance(row, np.ndarray) and row.ndim == 1)
        if not is_row or not 1 < len(row) <= _MAX_COLUMN_COUNT:
            return {}
        for key, value in row.items() if isinstance(row, dict) else enumerate(row):
            columns.setdefault(str(key), []).append(value)
    return columns


def _list_getters(instance: object) -> list[str]:
    """Return the methods such as `get_estimates()`, which take no argument, assign nothing and draw nothing."""
    names = []
    for name in _list_class_members(instance, (FunctionType,)):
        code = getattr(type(instance), name).__code__
        if code.co_argcount == 1 and matches_name(vocabulary.ESTIMATES, name):
            has_side_effect = any(matches_name(vocabulary.SIDE_EFFECT, word) for word in (name, *code.co_names))
            if not has_side_effect and not list_global_names(code, ("STORE_ATTR", "STORE_SUBSCR", "STORE_GLOBAL")):
                names.append(name)
    return names


def _get_items(value: Any) -> Any:
    """Return the objects in a container of arm objects as a list, and any other value unchanged."""
    value = get_arm_objects(value)
    if isinstance(value, tuple | dict) or (isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1):
        items = list(value.values() if isinstance(value, dict) else value)
        if items and hasattr(items[0], "__dict__"):
            return items
    return value


def find_containing_list(owners: Sequence[object], item: object, depth: int = _MAX_PATH_DEPTH) -> list[Any]:
    """Return the list of arm objects that holds `item`, from the attributes of `owners` and their components."""
    values = [_get_items(value) for owner in owners for value in get_attributes(owner).values()]
    for value in values:
        if isinstance(value, list) and len(value) > 1 and any(other is item for other in value):
            return value
    return find_containing_list(values, item, depth - 1) if depth > 1 else []


def _list_class_members(instance: object, member_types: tuple[type, ...]) -> list[str]:
    return [name for name, value in get_class_variables(type(instance)).items() if isinstance(value, member_types)]


def read_owned_table(owners: Mapping[str, object], path: str, arm_count: int) -> FloatArray | None:
    """Return the table at `path` in one of `owners`, whose keys are prefixes of paths."""
    for prefix, owner in owners.items():
        if path.startswith(prefix) and (table := read_table(owner, path.removeprefix(prefix), arm_count)) is not None:
            return table
    return None


def read_table(instance: object, path: str, arm_count: int) -> FloatArray | None:
    """Return a copy of the attribute at `path`, or None unless it has one number for each arm."""
    try:
        value: Any = instance
        for name in path.split("."):
            if name in (columns := _get_columns(value)):
                value = columns[name]
                continue
            value = _get_items(value)
            value = [getattr(item, name) for item in value] if isinstance(value, list) else getattr(value, name)
        if inspect.ismethod(value):
            value = value()
        elif isinstance(value, list) and value and inspect.ismethod(value[0]):
            value = [getter() for getter in value]
        if isinstance(value, Mapping) and value.keys() == {0} and np.size(value[0]) > 1:  # A table for each state.
            value = value[0]
        if isinstance(value, Mapping) and value.keys() <= set(range(arm_count)):
            value = [value.get(arm, 0) for arm in range(arm_count)]
        elif isinstance(value, Mapping) and value.keys() == set(range(1, arm_count + 1)):
            value = [value[arm + 1] for arm in range(arm_count)]
        if not isinstance(value, np.ndarray | Sequence) or isinstance(value, str):
            return None
        return np.array(value, float).reshape(arm_count)
    except Exception:  # A property is the user's code, and may fail before the first pull.
        return None


def rebind_closures(instance: object, copies: Mapping[int, Any]) -> None:
    """Make the lambdas of a copied `instance` refer to `copies`, the memo of `deepcopy`, which shares functions."""
    for name, function in getattr(instance, "__dict__", {}).items():
        if not isinstance(function, FunctionType) or not function.__closure__:
            continue
        cells = tuple(_rebind_cell(cell, copies) for cell in function.__closure__)
        duplicate = FunctionType(function.__code__, function.__globals__, None, function.__defaults__, cells)
        duplicate.__kwdefaults__ = function.__kwdefaults__
        vars(instance)[name] = duplicate


def _rebind_cell(cell: CellType, copies: Mapping[int, Any]) -> CellType:
    if cell == CellType():  # Its variable is unassigned.
        return cell
    return CellType(copies.get(id(cell.cell_contents), cell.cell_contents))


def copy_changed_settings(instance: object, old_initial: object, new_initial: object, arms: Sequence[int]) -> None:
    """Give `instance` each value in which two new instances differ. In a table, only the entries of `arms` change."""
    old_attributes = get_attributes(old_initial)
    for name, new_value in get_attributes(new_initial).items():
        old_value = old_attributes.get(name)
        value = getattr(instance, name, None)
        if isinstance(new_value, list | np.ndarray) and np.ndim(new_value) > 0:
            if old_value is not None and value is not None and len(old_value) == len(new_value) == len(value):
                _copy_changed_entries(value, old_value, new_value, arms)
        elif new_value is None or isinstance(new_value, Number | str):
            if new_value != old_value:
                setattr(instance, name, new_value)
        elif get_attributes(new_value) and type(value) is type(new_value) and not _refers_to(new_value, new_initial):
            copy_changed_settings(value, old_value, new_value, arms)


def _refers_to(component: object, owner: object) -> bool:
    return any(value is owner for value in get_attributes(component).values())


def _copy_changed_entries(table: Any, old_table: Any, new_table: Any, arms: Sequence[int]) -> None:
    for arm in arms:
        if arm < len(table) and isinstance(new_table[arm], Number) and new_table[arm] != old_table[arm]:
            table[arm] = deepcopy(new_table[arm])
