"""Finds the methods of a user's class, and the role of each argument, from names and signatures alone."""

import inspect
from collections.abc import Callable, Sequence
from numbers import Number
from types import FunctionType
from typing import Any

import numpy as np

from .. import vocabulary
from ..description import REQUIRED, Argument, Method, Packing, Role
from ..isolation.null_objects import NullObject
from ..reading.bytecode import find_dictionary_defaults
from ..reading.data_flow import calls_argument, is_unused_argument, list_used_members, uses_name
from ..reading.record_fields import add_history_keys, list_attribute_fields, list_tuple_fields
from ..vocabulary import matches_name

_VARIADIC_KINDS = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_NUMERIC_SETTING_PATTERNS = (
    vocabulary.EPSILON,
    vocabulary.STEP_SIZE,
    vocabulary.BONUS_WEIGHT,
    vocabulary.INITIAL_VALUE,
    vocabulary.TEMPERATURE,
    vocabulary.STEP_COUNT,
)


def read_method(user_class: type, name: str, get_role: Callable[[Argument], Role]) -> Method:
    """Return the method `name`, with the role that `get_role` gives to each argument."""
    parameters = _list_parameters(user_class, name)
    arguments = []
    for parameter in parameters:
        is_integer = type(parameter.default) is int or parameter.annotation in (int, "int")
        argument = Argument(
            name=parameter.name,
            role=Role.SETTING,
            default=parameter.default,
            is_keyword_only=parameter.kind is parameter.KEYWORD_ONLY,
            is_integer=is_integer or matches_name(vocabulary.INTEGER_SETTING, parameter.name),
        )
        argument = argument._replace(role=get_role(argument))
        if _is_pull_function(argument, user_class, name):
            argument = argument._replace(role=Role.ENVIRONMENT)
        argument = _select_generator_role(argument, user_class)
        arguments.append(_supply_default(argument, user_class, name))
    for argument in _list_keyword_keys(user_class, name):
        if argument.name not in [other.name for other in arguments]:
            arguments.append(argument._replace(role=get_role(argument)))
    code = getattr(inspect.unwrap(getattr(user_class, name)), "__code__", None)
    if code is None:
        return Method(name, tuple(arguments), user_class.__name__, 1)
    return Method(name, tuple(arguments), code.co_filename, code.co_firstlineno)


def _is_pull_function(argument: Argument, user_class: type, method_name: str) -> bool:
    """Return whether an argument such as `reward_fn` or `bandit` is called, and so is neither a reward nor an arm."""
    has_pull_name = matches_name(vocabulary.PULL_FUNCTION, argument.name)
    return has_pull_name and argument.default is REQUIRED and calls_argument(user_class, method_name, argument.name)


def _select_generator_role(argument: Argument, user_class: type) -> Argument:
    """Give a generator or a seed the type that has the methods which the class calls on it."""
    if argument.role not in (Role.GENERATOR, Role.SEED):
        return argument
    members = list_used_members(user_class, argument.name)
    for role, generator_class in (
        (Role.GENERATOR, np.random.Generator),
        (Role.LEGACY_GENERATOR, np.random.RandomState),
    ):
        if members and members <= set(dir(generator_class)):
            return argument._replace(role=role)
    return argument


def _supply_default(argument: Argument, user_class: type, method_name: str) -> Argument:
    """Give a default to a required argument that is no hyperparameter, such as a name or a flag for output."""
    if argument.role is not Role.SETTING or argument.default is not REQUIRED:
        return argument
    defaults = (
        (vocabulary.LABEL, user_class.__name__),
        (vocabulary.OUTPUT_FLAG, False),
        (vocabulary.EVALUATION, 0),
        (vocabulary.RUN_COUNT, 1),
        (vocabulary.RECORDER, NullObject()),
    )
    for pattern, default in defaults:
        if matches_name(pattern, argument.name) and not matches_name(vocabulary.ALGORITHM_NAME, argument.name):
            return argument._replace(default=default, is_integer=type(default) is int, is_supplied=True)
    if is_unknown_argument(argument) and _is_ignored(argument, user_class, method_name):
        return argument._replace(default=0, is_integer=True, is_supplied=True)
    return argument


def _is_ignored(argument: Argument, user_class: type, method_name: str) -> bool:
    """Return whether nothing depends on an argument. The first two of a method may be the arm and the reward."""
    if method_name != "__init__":
        names = [parameter.name for parameter in _list_parameters(user_class, method_name)]
        if argument.name in names[:2]:
            return False
    return is_unused_argument(user_class, method_name, argument.name)


def _list_keyword_keys(user_class: type, name: str) -> list[Argument]:
    """Return the keys that the method `name` reads from its `**kwargs`, as keyword-only arguments."""
    function = getattr(user_class, name)
    if not inspect.isfunction(function):
        return []
    variable_name = inspect.getfullargspec(function).varkw
    if variable_name is None:
        return []
    arguments = []
    for key, default in find_dictionary_defaults(user_class, name, variable_name).items():
        argument = Argument(key, Role.SETTING, default, is_integer=_is_integer(key, default))
        arguments.append(argument._replace(is_keyword_only=True, is_dictionary_key=True))
    return arguments


def _is_integer(key: str, default: Any) -> bool:
    return type(default) is int or matches_name(vocabulary.INTEGER_SETTING, key)


def _list_parameters(user_class: type, name: str) -> list[inspect.Parameter]:
    """Return the named parameters after `self`. Those that `**kwargs` passes on to a base class are keyword-only."""
    parameters: dict[str, inspect.Parameter] = {}
    is_forwarded = False
    for base in user_class.__mro__[:-1]:
        if name not in vars(base):
            continue
        own_parameters = list(inspect.signature(getattr(base, name)).parameters.values())
        if isinstance(vars(base)[name], FunctionType):
            own_parameters = [own for own in own_parameters if own.kind in _VARIADIC_KINDS or own != own_parameters[0]]
        for parameter in own_parameters:
            if parameter.kind not in _VARIADIC_KINDS:
                kind = parameter.KEYWORD_ONLY if is_forwarded else parameter.kind
                parameters.setdefault(parameter.name, parameter.replace(kind=kind))
        is_forwarded = any(parameter.kind is parameter.VAR_KEYWORD for parameter in own_parameters)
        if not is_forwarded:
            break
    return list(parameters.values())


def get_constructor_role(argument: Argument) -> Role:
    name = argument.name
    is_unset = argument.default is REQUIRED or argument.default is None
    if matches_name(vocabulary.EVALUATION, name):
        return Role.SETTING
    if matches_name(vocabulary.ARM_COUNT, name) or matches_name(vocabulary.ARM_COLLECTION, name):
        return Role.ARM_COUNT
    if matches_name(vocabulary.ENVIRONMENT, name) and is_unset:
        return Role.ENVIRONMENT
    if matches_name(vocabulary.TRUE_VALUE_LIST, name) and argument.default is REQUIRED:
        return Role.ZERO_TABLE
    if matches_name(vocabulary.GENERATOR, name) and not isinstance(argument.default, Number):
        return Role.GENERATOR
    if matches_name(vocabulary.SEED, name):
        return Role.SEED
    if matches_name(vocabulary.SETTINGS, name) and (is_unset or isinstance(argument.default, dict)):
        return Role.SETTINGS
    return Role.SETTING


def get_choose_role(argument: Argument) -> Role:
    if matches_name(vocabulary.STEP_NUMBER, argument.name):
        return Role.STEP_NUMBER
    if argument.default is not REQUIRED:
        return Role.SETTING
    if matches_name(vocabulary.OBSERVATION, argument.name):
        return Role.OBSERVATION
    role = get_constructor_role(argument)
    return role if role in (Role.ARM_COUNT, Role.ENVIRONMENT, Role.GENERATOR) else Role.SETTING


def is_step_count(argument: Argument) -> bool:
    return is_step_count_name(argument.name)


def is_step_count_name(name: str) -> bool:
    return matches_name(vocabulary.STEP_COUNT, name) and name not in ("t", "step")


def get_loop_role(argument: Argument) -> Role:
    if is_step_count(argument):
        return Role.SETTING
    if matches_name(vocabulary.REWARD_TABLE, argument.name) and argument.default is REQUIRED:
        return Role.ENVIRONMENT
    return get_choose_role(argument)


def get_learn_role(argument: Argument) -> Role:
    if matches_name(vocabulary.REWARD, argument.name):
        return Role.REWARD
    if matches_name(vocabulary.ARM, argument.name):
        return Role.ARM
    return get_choose_role(argument)


def read_learn_method(user_class: type, name: str) -> Method:
    """Return a learning method. Required arguments with unknown names are taken as the arm and then the reward."""
    method = _expand_packed_argument(user_class, read_method(user_class, name, get_learn_role))
    arguments = list(method.arguments)
    arm_indices = [index for index, argument in enumerate(arguments) if argument.role is Role.ARM]
    for index in arm_indices[1:]:  # As in `update(action, reward, bandit)`.
        arguments[index] = arguments[index]._replace(role=get_choose_role(arguments[index]))
    unknown_indices = [index for index, argument in enumerate(arguments) if is_unknown_argument(argument)]
    if method.has_role(Role.ENVIRONMENT):  # As in `train(env, num_interactions)`.
        unknown_indices = [index for index in unknown_indices if not _names_quantity(arguments[index])]
    for role in (Role.REWARD, Role.ARM):
        if unknown_indices and not method.has_role(role):
            index = unknown_indices.pop()
            arguments[index] = arguments[index]._replace(role=role)
    return method._replace(arguments=tuple(arguments))


def list_swapped_variant(learn: Method) -> list[Method]:
    """Return `learn` with the roles of the arm and the reward exchanged, or nothing if a name gives either role."""
    swapped_roles = {Role.ARM: Role.REWARD, Role.REWARD: Role.ARM}
    if sum(item.role in swapped_roles and get_learn_role(item) is Role.SETTING for item in learn.arguments) != 2:
        return []
    arguments = [item._replace(role=swapped_roles.get(item.role, item.role)) for item in learn.arguments]
    return [learn._replace(arguments=tuple(arguments))]


def _expand_packed_argument(user_class: type, method: Method) -> Method:
    """Replace the only argument of `method` with the keys, items or attributes that it reads from it."""
    if len(method.arguments) != 1:
        return method
    argument = method.arguments[0]
    defaults = find_dictionary_defaults(user_class, method.name, argument.name)
    if len(defaults) >= 2:
        keys = tuple(_create_field(key, default) for key, default in defaults.items())
        return method._replace(arguments=keys, packing=Packing.DICTIONARY)
    items = tuple(map(_create_field, list_tuple_fields(user_class, method.name, argument.name)))
    if len(items) >= 2:
        return method._replace(arguments=items, packing=Packing.TUPLE)
    attributes = tuple(map(_create_field, list_attribute_fields(user_class, method.name, argument.name)))
    record_method = method._replace(arguments=attributes, packing=Packing.RECORD)
    # An arm object or an environment also has attributes such as `rewards`.
    is_record = argument.role not in (Role.ARM, Role.ENVIRONMENT, Role.ARM_COUNT)
    return record_method if is_record and record_method.has_role(Role.REWARD) else method


def _create_field(name: str, default: Any = REQUIRED) -> Argument:
    field = Argument(name, Role.SETTING, default)
    return field._replace(role=Role.OBSERVATION if name == "_" else get_learn_role(field))


def _names_quantity(argument: Argument) -> bool:
    return matches_name(vocabulary.QUANTITY, argument.name)


def read_choose_method(user_class: type, name: str) -> Method:
    """Return a choosing method. It may also require the history, or the step number under a name such as `count`."""

    def get_role(argument: Argument) -> Role:
        if argument.default is REQUIRED and matches_name(vocabulary.HISTORY, argument.name):
            return Role.HISTORY
        is_settings = argument.default is REQUIRED and get_constructor_role(argument) is Role.SETTINGS
        if is_settings and find_dictionary_defaults(user_class, name, argument.name):
            return Role.SETTINGS
        is_counter = matches_name(vocabulary.STEP_COUNTER, argument.name)
        if matches_name(vocabulary.BOUND_STEP_COUNTER, argument.name) and matches_name(vocabulary.CHOOSE_METHOD, name):
            is_counter = argument.name.islower() and uses_name(user_class, name, vocabulary.LOGARITHM)
        if argument.default is REQUIRED and is_counter:
            return Role.STEP_NUMBER
        return get_choose_role(argument)

    method = read_method(user_class, name, get_role)
    return method._replace(arguments=tuple(add_history_keys(item, user_class, name) for item in method.arguments))


def is_unknown_argument(argument: Argument) -> bool:
    return argument.role is Role.SETTING and argument.default is REQUIRED and not is_numeric_setting(argument)


def is_numeric_setting(argument: Argument) -> bool:
    if isinstance(argument.default, Number):
        return True
    return any(matches_name(pattern, argument.name) for pattern in _NUMERIC_SETTING_PATTERNS)


def assign_roles(method: Method, roles: Sequence[Role]) -> Method:
    """Return `method` with `roles` for its first arguments, and the others as settings."""
    arguments = [argument._replace(role=Role.SETTING) for argument in method.arguments]
    for index, role in enumerate(roles):
        if index < len(arguments):
            arguments[index] = arguments[index]._replace(role=role)
        else:  # The method takes `*args`.
            arguments.append(Argument(role.name.lower(), role))
    return method._replace(arguments=tuple(arguments))


def create_first_call(learn: Method, reward_role: Role = Role.NO_VALUE) -> Method:
    """Return `learn` as it is called before the first pull: with None for the arm, and by default for the reward."""
    roles = {Role.ARM: Role.NO_VALUE, Role.REWARD: reward_role}
    arguments = [argument._replace(role=roles.get(argument.role, argument.role)) for argument in learn.arguments]
    return learn._replace(arguments=tuple(arguments))


def list_dictionary_keys(user_class: type, method: Method) -> list[Argument]:
    """Return the keys or attributes that a method reads from its argument with the role `SETTINGS`, as arguments."""
    defaults = find_dictionary_defaults(user_class, method.name)
    for argument in method.arguments:
        defaults = {key: value for key, value in defaults.items() if key not in argument.history_keys}
        if argument.role is Role.SETTINGS:
            defaults |= dict.fromkeys(sorted(list_used_members(user_class, argument.name) - set(dir(dict))), REQUIRED)
    arguments = [
        Argument(key, Role.SETTING, value, is_integer=_is_integer(key, value)) for key, value in defaults.items()
    ]
    return [argument._replace(role=get_constructor_role(argument)) for argument in arguments]
