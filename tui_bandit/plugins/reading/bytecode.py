"""What the methods of a class call, assign and return. Bytecode tells it even for a class that has no source file."""

import dis
import inspect
from collections.abc import Iterable, Sequence
from itertools import pairwise
from types import FunctionType
from typing import Any

from ..description import REQUIRED, Method
from ..running.attributes import get_class_variables
from ..syntax.slicing import list_global_names


def list_method_names(user_class: type) -> list[str]:
    names = [name for name, value in get_class_variables(user_class).items() if isinstance(value, FunctionType)]
    if any("__call__" in vars(base) for base in user_class.__mro__):
        names.append("__call__")
    return names


def list_called_methods(user_class: type, name: str) -> set[str]:
    """Return the other methods that the method `name` uses, directly or through further methods."""
    method_names = set(list_method_names(user_class))
    called_names: set[str] = set()
    pending_names = [name]
    while pending_names:
        for function in list_definitions(user_class, pending_names.pop()):
            new_names = list_own_attributes(function) & method_names - called_names
            called_names |= new_names
            pending_names += new_names
    return called_names - {name}


def list_stored_attributes(user_class: type, name: str) -> set[str]:
    """Return the attributes that the method `name`, or a method that it uses, assigns."""
    attribute_names: set[str] = set()
    for method_name in (name, *list_called_methods(user_class, name)):
        for function in list_definitions(user_class, method_name):
            attribute_names |= list_global_names(function.__code__, ("STORE_ATTR",))
    return attribute_names


def shares_tables(user_class: type, caller_name: str, method_name: str) -> bool:
    """Return whether one method assigns to table entries, and uses a data attribute that another method uses too."""
    caller = next(iter(list_definitions(user_class, caller_name)), None)
    method = next(iter(list_definitions(user_class, method_name)), None)
    if caller is None or method is None or not list_global_names(caller.__code__, ("STORE_SUBSCR",)):
        return False
    return bool(list_own_attributes(caller) & list_own_attributes(method) - set(list_method_names(user_class)))


def list_operands(instruction: dis.Instruction) -> list[str]:
    """Return the names in `instruction`. Python 3.13 combines two loads or stores into one instruction."""
    operands = instruction.argval if isinstance(instruction.argval, tuple) else (instruction.argval,)
    return list(map(str, operands))


def returns_value(user_class: type, name: str) -> bool:
    """Return whether the method `name` can return anything but a constant."""
    for function in list_definitions(user_class, name):
        for previous, instruction in pairwise(dis.get_instructions(function)):
            if instruction.opname == "RETURN_VALUE" and previous.opname != "LOAD_CONST":
                return True
    return False


def is_stub(user_class: type, name: str) -> bool:
    """Return whether the method `name`, or one that it calls, is left for a subclass to write."""
    for called_name in list_called_methods(user_class, name):
        definitions = list(list_definitions(user_class, called_name))
        if any(function.__code__.co_names == ("NotImplementedError",) for function in definitions[:1]):
            return True
    code = getattr(getattr(user_class, name), "__code__", None)
    if code is None or not set(code.co_names) <= {"NotImplementedError", "NotImplemented"}:
        return False
    return not any(type(constant) is int for constant in code.co_consts)


def remove_helpers(user_class: type, methods: Sequence[Method]) -> list[Method]:
    """Return the methods that none of the others calls."""
    called_names: set[str] = set()
    for method in methods:
        called_names |= list_called_methods(user_class, method.name)
    return [method for method in methods if method.name not in called_names]


def list_loop_bounds(user_class: type, name: str) -> set[str]:
    """Return the attributes that the method `name` reads, if it has a loop over a range."""
    attribute_names: set[str] = set()
    for function in list_definitions(user_class, name):
        if {"range", "trange"} & set(function.__code__.co_names):
            attribute_names |= list_own_attributes(function)
    return attribute_names


def list_length_variables(user_class: type, name: str) -> set[str]:
    """Return the variables that the method `name` uses as a length, as in `np.zeros(A)` or `range(A)`."""
    variable_names = set()
    for function in list_definitions(user_class, name):
        instructions = [item for item in dis.get_instructions(function) if item.opname != "PUSH_NULL"]
        for previous, instruction in pairwise(instructions):
            if previous.argval in ("zeros", "ones", "full", "range") and instruction.opname.startswith("LOAD_FAST"):
                variable_names.add(instruction.argval)
    return variable_names


def find_dictionary_defaults(user_class: type, method_name: str, variable_name: str = "") -> dict[str, Any]:
    """Return the keys that a method reads from the dictionary `variable_name`, or from any, with their defaults."""
    defaults: dict[str, Any] = {}
    for function in list_definitions(user_class, method_name):
        instructions = list(dis.get_instructions(function))
        for index, instruction in enumerate(instructions[:-1]):
            key = instruction.argval
            operands = [
                name for previous in instructions[max(index - 2, 0) : index] for name in list_operands(previous)
            ]
            if variable_name and variable_name not in operands:
                continue
            if instruction.opname == "LOAD_CONST" and isinstance(key, str) and key.isidentifier():
                if instructions[index - 1].argval in ("get", "pop"):
                    defaults[key] = _get_constant(instructions[index + 1])
                elif instructions[index + 1].opname == "BINARY_SUBSCR" or instructions[index + 1].argrepr == "[]":
                    defaults.setdefault(key, REQUIRED)
        if not variable_name:
            defaults |= _find_default_dictionary(instructions)
    return defaults


def _find_default_dictionary(instructions: Sequence[dis.Instruction]) -> dict[str, Any]:
    """Return the constants of a literal such as `{"epsilon": 0.1, **info}`."""
    for index, instruction in enumerate(instructions):
        if instruction.opname == "BUILD_CONST_KEY_MAP":
            keys = instructions[index - 1].argval
            value_instructions = instructions[index - 1 - len(keys) : index - 1]
            return dict(zip(map(str, keys), map(_get_constant, value_instructions), strict=False))
    return {}


def _get_constant(instruction: dis.Instruction) -> Any:
    return instruction.argval if instruction.opname in ("LOAD_CONST", "LOAD_SMALL_INT") else None


def list_own_attributes(function: FunctionType) -> set[str]:
    """Return the names that follow `self.` in `function`. If it calls `super()`, any of its names may."""
    if "super" in function.__code__.co_names and function.__name__ != "__init__":
        return set(function.__code__.co_names)
    names = set()
    self_names = function.__code__.co_varnames[:1]
    follows_self = False
    for instruction in dis.get_instructions(function):
        if follows_self and instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            names.add(instruction.argval)
        operand = instruction.argval
        follows_self = (operand[-1:] if isinstance(operand, tuple) else (operand,)) == self_names
    return names


def list_definitions(user_class: type, name: str) -> Iterable[FunctionType]:
    """Yield the definitions of the method `name`, in method resolution order."""
    for base in user_class.__mro__:
        function = vars(base).get(name)
        if isinstance(function, property):
            function = function.fget
        if isinstance(function, FunctionType):
            yield inspect.unwrap(function)
