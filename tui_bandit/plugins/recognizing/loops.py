"""Reads a method that plays many steps in its own loop, and the arguments that give the length of that loop."""

from dataclasses import replace

from .. import vocabulary
from ..description import REQUIRED, AgentDescription, Method, Role
from ..reading import bytecode
from ..running.environment import DEFAULT_HORIZON
from ..vocabulary import matches_name
from . import signatures


def read_loop_method(user_class: type, name: str) -> Method:
    """Return a method that pulls. A required number of steps gets the default `DEFAULT_HORIZON`."""
    method = signatures.read_method(user_class, name, signatures.get_loop_role)
    length_names = set()
    if not any(map(signatures.is_step_count, method.arguments)):
        length_names = bytecode.list_length_variables(user_class, name)
        length_names |= {item.name for item in method.arguments if matches_name(vocabulary.QUANTITY, item.name)}
        length_names -= {name for name in length_names if matches_name(vocabulary.RUN_COUNT, name)}
    arguments = []
    for argument in method.arguments:
        is_length = signatures.is_step_count(argument) or argument.name in length_names
        if is_length and argument.role in (Role.SETTING, Role.STEP_NUMBER):
            argument = argument._replace(role=Role.SETTING, is_integer=True, is_horizon=True)
            if argument.default is REQUIRED:
                argument = argument._replace(default=DEFAULT_HORIZON, is_supplied=True)
        arguments.append(argument)
    return method._replace(arguments=tuple(arguments))


def has_step_count(description: AgentDescription) -> bool:
    """Return whether an argument gives the length of a loop in `description.choose`."""
    return bool(_list_horizon_names(description))


def describe_loop(description: AgentDescription) -> AgentDescription:
    """Return `description` for a class that is suspended at each pull."""
    return replace(description, is_suspended=True, horizon_names=_list_horizon_names(description))


def _list_horizon_names(description: AgentDescription) -> tuple[str, ...]:
    method = description.choose
    attribute_names = bytecode.list_loop_bounds(description.user_class, method.name)
    has_length_attribute = any(map(signatures.is_step_count_name, attribute_names))
    has_length_attribute |= method.name == "__init__"
    names = []
    for name, argument in description.settings.items():
        if argument.is_horizon or (has_length_attribute and signatures.is_step_count(argument)):
            names.append(name)
    return tuple(names)
