"""Finds the fields that a method reads from an argument that is a tuple, a dictionary or an object with attributes."""

import dis
from collections.abc import Iterator, Sequence

from .. import vocabulary
from ..description import Argument, Role
from ..vocabulary import matches_name
from .bytecode import find_dictionary_defaults, list_definitions, list_operands

_VARIABLE_LOAD_PREFIXES = ("LOAD_FAST", "LOAD_DEREF", "STORE_FAST_LOAD_FAST")


def list_attribute_fields(user_class: type, method_name: str, variable_name: str) -> list[str]:
    """Return the attributes that the method reads from `variable_name`."""
    uses = _iter_uses(user_class, method_name, variable_name)
    return list(dict.fromkeys(use[0].argval for use in uses if use[0].opname == "LOAD_ATTR"))


def list_tuple_fields(user_class: type, method_name: str, variable_name: str) -> list[str]:
    """Return the names that the method gives to the items of `variable_name`, by unpacking or by `name = x[0]`.

    An item that is not read is named "_". The result is empty if an item is read without being assigned to a name.
    """
    names_by_index: dict[int, str] = {}
    read_indices = set()
    for use in _iter_uses(user_class, method_name, variable_name):
        if use[0].opname == "UNPACK_SEQUENCE":
            return _list_stored_names(use)[: use[0].argval]
        if _is_constant_subscript(use):
            read_indices.add(use[0].argval)
            for name in _list_stored_names(use[2:3]):
                names_by_index.setdefault(use[0].argval, name)
    if not read_indices or read_indices != names_by_index.keys():
        return []
    return [names_by_index.get(index, "_") for index in range(max(read_indices) + 1)]


def add_history_keys(argument: Argument, user_class: type, method_name: str) -> Argument:
    """Return `argument` with its keys, if it is a history from which the method reads the arms and the rewards."""
    if argument.role is not Role.HISTORY:
        return argument
    keys = list(find_dictionary_defaults(user_class, method_name, argument.name))
    reward_keys = [key for key in keys if matches_name(vocabulary.REWARD, key.removesuffix("s"))]
    arm_keys = [key for key in keys if matches_name(vocabulary.HISTORY_ARM_KEY, key.removesuffix("s"))]
    if len(reward_keys) != 1 or len(arm_keys) != 1:
        return argument
    return argument._replace(history_keys=(arm_keys[0], reward_keys[0]))


def _iter_uses(user_class: type, method_name: str, variable_name: str) -> Iterator[list[dis.Instruction]]:
    """Yield the instructions that follow each load of `variable_name`."""
    for function in list_definitions(user_class, method_name):
        instructions = list(dis.get_instructions(function))
        for index, instruction in enumerate(instructions):
            is_load = instruction.opname.startswith(_VARIABLE_LOAD_PREFIXES)
            if is_load and list_operands(instruction)[-1] == variable_name:
                yield instructions[index + 1 :]


def _is_constant_subscript(use: Sequence[dis.Instruction]) -> bool:
    if use[0].opname not in ("LOAD_CONST", "LOAD_SMALL_INT") or type(use[0].argval) is not int:
        return False
    return use[1].opname == "BINARY_SUBSCR" or use[1].argrepr == "[]"


def _list_stored_names(instructions: Sequence[dis.Instruction]) -> list[str]:
    names = []
    for instruction in instructions:
        if instruction.opname.startswith("STORE_"):
            names += list_operands(instruction)[: instruction.opname.count("STORE_")]
    return names
