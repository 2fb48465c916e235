"""What a class does with its arguments and attributes, from its bytecode."""

import dis
import re
from collections.abc import Iterable, Sequence
from types import CodeType, FunctionType

from .. import vocabulary
from ..running.attributes import get_class_variables
from ..syntax.slicing import list_global_names
from ..vocabulary import matches_name
from .bytecode import (
    list_called_methods,
    list_definitions,
    list_method_names,
    list_operands,
    list_own_attributes,
    list_stored_attributes,
)

_VARIABLE_LOADS = ("LOAD_FAST", "LOAD_DEREF", "STORE_FAST_LOAD_FAST")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")
_WORD_PATTERN = re.compile(r"[A-Za-z][\w.-]*")
_SUBSCRIPT_LOADS = ("BINARY_SUBSCR", "BINARY_OP")


def list_used_members(user_class: type, argument_name: str) -> set[str]:
    """Return the members that the class reads from an argument, or from an attribute in which it stores that.

    A call of the argument counts as `__call__`, a subscript as `__getitem__`, and `len` as `__len__`.
    """
    listings = _list_instructions(user_class, ("__init__", *list_method_names(user_class)))
    attribute_names = _list_aliases(listings, argument_name)
    members = set()
    for instructions in listings:
        for index, instruction in enumerate(instructions[:-1]):
            is_alias = instruction.opname in _ATTRIBUTE_LOADS and instruction.argval in attribute_names
            if is_alias or _loads_variable(instruction, argument_name):
                members.add(_classify_use(instructions, index))
    return members - {""}


def calls_argument(user_class: type, method_name: str, argument_name: str) -> bool:
    """Return whether the method `method_name` calls its argument `argument_name` as a function."""
    for instructions in _list_instructions(user_class, [method_name]):
        for index, instruction in enumerate(instructions[:-1]):
            is_load = _loads_variable(instruction, argument_name) and _spans_name(instruction, argument_name)
            if is_load and _classify_use(instructions, index) == "__call__":
                return True
    return False


def list_compared_values(user_class: type, argument_name: str) -> list[str]:
    """Return the words and enumeration members with which an argument is compared, as in `self.policy == "ucb"`."""
    listings = _list_instructions(user_class, ("__init__", *list_method_names(user_class)))
    attribute_names = _list_aliases(listings, argument_name)
    values: list[object] = []
    for instructions in listings:
        for index, instruction in enumerate(instructions):
            is_alias = instruction.opname in _ATTRIBUTE_LOADS and instruction.argval in attribute_names
            if is_alias or _loads_variable(instruction, argument_name):
                values += _list_right_operands(instructions[index + 1 : index + 4])
    return [value for value in dict.fromkeys(values) if isinstance(value, str) and _WORD_PATTERN.fullmatch(value)]


def _list_right_operands(instructions: Sequence[dis.Instruction]) -> Sequence[object]:
    """Return the constants, or the `Class.MEMBER`, that `instructions` load and then compare."""
    match [instruction.opname for instruction in instructions]:
        case ["LOAD_CONST", "COMPARE_OP" | "CONTAINS_OP", *_]:
            constant = instructions[0].argval
            return constant if isinstance(constant, tuple) else [constant]
        case ["LOAD_GLOBAL", "LOAD_ATTR", "COMPARE_OP" | "IS_OP"] if instructions[0].argval[0].isupper():
            return [f"{instructions[0].argval}.{instructions[1].argval}"]
    return []


def is_unused_argument(user_class: type, method_name: str, argument_name: str) -> bool:
    """Return whether an argument is at most stored in an attribute that no method reads, except for output."""
    functions = list(list_definitions(user_class, method_name))
    if any(_hides_loads(function.__code__, argument_name) for function in functions):
        return False
    listings = _list_instructions(user_class, [method_name])
    instructions = [instruction for listing in listings for instruction in listing]
    load_count = sum(list_operands(item).count(argument_name) for item in instructions if "LOAD" in item.opname)
    attribute_names = _list_aliases(listings, argument_name)
    if load_count > len(attribute_names):
        return False
    method_names = [name for name in list_method_names(user_class) if not matches_name(vocabulary.OUTPUT_METHOD, name)]
    method_names += [name for name in list_method_names(user_class) if matches_name(vocabulary.INITIALIZE_METHOD, name)]
    readers = _list_functions(user_class, ("__init__", "__post_init__", *method_names))
    getters = [member.fget for member in get_class_variables(user_class).values() if isinstance(member, property)]
    for function in readers + [getter for getter in getters if isinstance(getter, FunctionType)]:
        if attribute_names & list_global_names(function.__code__, _ATTRIBUTE_LOADS):
            return False
    return True


def writes_state(user_class: type, name: str) -> bool:
    """Return whether the method `name`, or a method that it uses, assigns an attribute or an entry of a table."""
    functions = _list_functions(user_class, (name, *list_called_methods(user_class, name)))
    return any(list_global_names(function.__code__, ("STORE_ATTR", "STORE_SUBSCR")) for function in functions)


def uses_name(user_class: type, method_name: str, pattern: str) -> bool:
    """Return whether a method, or a method that it uses, has a global or an attribute that matches `pattern`."""
    functions = _list_functions(user_class, (method_name, *list_called_methods(user_class, method_name)))
    loads = ("LOAD_GLOBAL", *_ATTRIBUTE_LOADS)
    names = set().union(*(list_global_names(function.__code__, loads) for function in functions))
    return any(matches_name(pattern, name) for name in names)


def defers_update(user_class: type, learn_name: str, update_name: str) -> bool:
    """Return whether one method only stores attributes, from which another method updates a table."""

    def writes_table(name: str) -> bool:
        functions = _list_functions(user_class, (name, *list_called_methods(user_class, name)))
        return any(list_global_names(function.__code__, ("STORE_SUBSCR",)) for function in functions)

    read_names = set().union(*map(list_own_attributes, list_definitions(user_class, update_name)))
    is_reader = bool(read_names & list_stored_attributes(user_class, learn_name))
    return is_reader and writes_table(update_name) and not writes_table(learn_name)


def extends_step(user_class: type, caller_name: str, step_names: Sequence[str]) -> bool:
    """Return whether a method adds to the algorithm in the methods `step_names`.

    It does if it bypasses one of them, or its other code draws random numbers or changes an attribute that they read.
    """
    if not list_called_methods(user_class, caller_name).issuperset(step_names):
        return True
    inner_names = set(step_names).union(*(list_called_methods(user_class, name) for name in step_names))
    outer_names = {caller_name, *list_called_methods(user_class, caller_name)} - inner_names
    outer_names = {name for name in outer_names if not matches_name(vocabulary.OUTPUT_METHOD, name)}
    read_names = set().union(*map(list_own_attributes, _list_functions(user_class, inner_names))) - inner_names
    for function in _list_functions(user_class, outer_names):
        code = function.__code__
        changed_names = list_global_names(code, ("STORE_ATTR",))
        if list_global_names(code, ("STORE_SUBSCR",)):
            changed_names |= list_own_attributes(function)
        if changed_names & read_names or any(matches_name(vocabulary.EXPLORATION_DRAW, name) for name in code.co_names):
            return True
    return False


def _hides_loads(code: CodeType, variable_name: str) -> bool:
    return variable_name in code.co_cellvars or "locals" in code.co_names


def _list_functions(user_class: type, method_names: Iterable[str]) -> list[FunctionType]:
    return [function for name in method_names for function in list_definitions(user_class, name)]


def _list_instructions(user_class: type, method_names: Iterable[str]) -> list[list[dis.Instruction]]:
    return [list(dis.get_instructions(function)) for function in _list_functions(user_class, method_names)]


def _list_aliases(listings: Iterable[Sequence[dis.Instruction]], argument_name: str) -> set[str]:
    """Return each `name` in `self.name = argument_name`."""
    names = set()
    for instructions in listings:
        for index, instruction in enumerate(instructions):
            if instruction.opname == "STORE_ATTR":
                operands = [name for item in instructions[max(index - 2, 0) : index] for name in list_operands(item)]
                if operands[-2:] == [argument_name, "self"]:
                    names.add(instruction.argval)
    return names


def _loads_variable(instruction: dis.Instruction, name: str) -> bool:
    return instruction.opname.startswith(_VARIABLE_LOADS) and name in list_operands(instruction)


def _classify_use(instructions: Sequence[dis.Instruction], index: int) -> str:
    """Return the member that is used on the value that `instructions[index]` loads, or "" if there is none."""
    if instructions[index + 1].opname in _ATTRIBUTE_LOADS:
        return str(instructions[index + 1].argval)
    if any(instruction.argval == "len" for instruction in instructions[max(index - 2, 0) : index]):
        return "__len__"
    # The source of a call or a subscript starts where that of its operand does.
    start = _get_start(instructions[index])
    for instruction in instructions[index + 1 :]:
        if _get_start(instruction) != start or instruction.opname in ("PRECALL", "PUSH_NULL", "KW_NAMES"):
            continue
        if instruction.opname in ("CALL", "CALL_KW"):
            return "__call__"
        is_subscript = instruction.opname in _SUBSCRIPT_LOADS and instruction.argrepr in ("", "[]")
        return "__getitem__" if is_subscript else ""
    return ""


def _spans_name(instruction: dis.Instruction, name: str) -> bool:
    """Return False for the code of a reward site, whose instructions all have the position of the whole expression."""
    positions = instruction.positions
    return positions is not None and positions.end_col_offset == (positions.col_offset or 0) + len(name.encode())


def _get_start(instruction: dis.Instruction) -> object:
    positions = instruction.positions
    return None if positions is None else (positions.lineno, positions.col_offset)
