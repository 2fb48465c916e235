"""The arguments that take an object of the program, such as `policy=EpsilonGreedy(0.1)`."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from ...engine.errors import InputError, quote_text
from .. import settings, vocabulary
from ..description import REQUIRED, Argument, Construction, Role
from ..reading.catalog import Catalog, Definition
from ..running.environment import DEFAULT_HORIZON
from ..vocabulary import matches_name
from . import signatures


def parse_value(text: str, catalog: Catalog | None) -> Any:
    """Return the value of an assignment: a literal, a `Construction`, or a class, function or constant of the program.

    Raises:
        InputError: If a call names no class, lacks a required argument, or has one that is no such value.
    """
    value = settings.parse_setting(text)
    if catalog is None or value != text:
        return value
    try:
        node = settings.parse_expression(text)
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return text
    if isinstance(node, ast.Call):
        return _parse_node(node, catalog)
    if isinstance(node, ast.Name | ast.Attribute) and not catalog.has_string(text):
        with suppress(InputError):  # Otherwise it is a word.
            return _load_name(text, catalog)
    return text


def parse_construction(text: str, catalog: Catalog) -> Construction:
    """Return the value of an assignment that must be a call, as `parse_value` does."""
    value = parse_value(text, catalog)
    if not isinstance(value, Construction):
        raise InputError(f"Write a call of one of the program's classes, such as Testbed(), not {quote_text(text)}.")
    return value


def _parse_node(node: ast.expr, catalog: Catalog) -> Any:
    if not isinstance(node, ast.Call) or isinstance(settings.parse_setting(ast.unparse(node)), float):
        with suppress(ValueError, TypeError):
            return ast.literal_eval(node)
        return parse_value(ast.unparse(node), catalog)
    values = tuple(_parse_node(argument, catalog) for argument in node.args)
    keywords = {str(keyword.arg): _parse_node(keyword.value, catalog) for keyword in node.keywords}
    if isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Call):
        owner = _parse_node(node.func.value, catalog)
        return Construction(_call_method, (owner, node.func.attr, *values), keywords)
    function = _load_name(ast.unparse(node.func), catalog) if isinstance(node.func, ast.Attribute) else None
    if function is None:
        function = catalog.load_definition(catalog.find_definition(ast.unparse(node.func)))
    if not isinstance(function, type):
        return Construction(function, values, keywords)
    arguments = [argument for argument in _read_arguments(function)[len(values) :] if argument.name not in keywords]
    for argument in arguments:
        if argument.role is Role.SETTING and argument.default is REQUIRED:
            raise InputError(f"{quote_text(ast.unparse(node))} lacks a value for its argument {argument.name}.")
    return _create_construction(function, values, keywords, arguments)


def _call_method(owner: object, name: str, /, *values: Any, **keywords: Any) -> Any:
    return getattr(owner, name)(*values, **keywords)


def _load_name(name: str, catalog: Catalog) -> Any:
    """Return the value of `function`, `Class`, `Class.MEMBER` or `module.function`."""
    first_name, *member_names = name.split(".")
    for definition in catalog.list_own_definitions():
        if definition.node.name == first_name:
            try:
                return reduce(getattr, member_names, catalog.load_definition(definition))
            except AttributeError as error:
                raise InputError(str(error)) from None
    if not member_names:
        raise InputError(f"The program does not define {name}.")
    return catalog.load_definition(catalog.find_definition(name))


def _read_arguments(user_class: type) -> tuple[Argument, ...]:
    return signatures.read_method(user_class, "__init__", signatures.get_constructor_role).arguments


def _create_construction(
    user_class: type, values: tuple[Any, ...], keywords: dict[str, Any], arguments: Sequence[Argument]
) -> Construction:
    """Return a call in which each of `arguments` gets our default or the value of its role."""
    other_arguments = []
    for argument in arguments:
        if argument.is_supplied:
            keywords.setdefault(argument.name, argument.default)
        elif argument.role is not Role.SETTING and argument.name not in keywords:
            other_arguments.append(argument)
    return Construction(user_class, values, keywords, tuple(other_arguments))


def iter_environment_constructions(environment_class: type) -> Iterator[Construction]:
    """Yield calls of an environment class. Its rewards are replaced, so any valid arguments serve."""
    arguments = _read_arguments(environment_class)
    arguments = tuple(argument for argument in arguments if argument.role not in (Role.ENVIRONMENT, Role.SETTINGS))
    required = [argument for argument in arguments if argument.role is Role.SETTING and argument.default is REQUIRED]
    keywords = {argument.name: DEFAULT_HORIZON if signatures.is_step_count(argument) else 1 for argument in required}
    numeric_call = _create_construction(environment_class, (), keywords, arguments)
    table_arguments = []
    for argument in arguments:
        is_collection = argument.role is Role.ARM_COUNT and matches_name(vocabulary.ARM_COLLECTION, argument.name)
        is_table = is_collection or (argument in required and not signatures.is_step_count(argument))
        table_arguments.append(argument._replace(role=Role.ZERO_TABLE) if is_table else argument)
    table_names = {argument.name for argument in table_arguments if argument.role is Role.ZERO_TABLE}
    scalar_keywords = {name: value for name, value in keywords.items() if name not in table_names}
    if numeric_call.takes_arm_count or not required:
        yield numeric_call
    if table_arguments != list(arguments):
        yield _create_construction(environment_class, (), scalar_keywords, table_arguments)
    if required and not numeric_call.takes_arm_count:  # The arm count may have an unlisted name.
        first = required[0]
        other_keywords = {name: value for name, value in keywords.items() if name != first.name}
        count_arguments = [item._replace(role=Role.ARM_COUNT) if item is first else item for item in arguments]
        yield _create_construction(environment_class, (), other_keywords, count_arguments)


def list_candidate_calls(member_names: set[str], definitions: Sequence[Definition], user_class: type) -> list[str]:
    """Return a call, with example values, of each class that implements `member_names`."""
    classes = {item.node.name: item.node for item in definitions if isinstance(item.node, ast.ClassDef)}
    own_names = {base.__name__ for base in user_class.__mro__}
    calls = []
    for name in classes:
        lineage = _list_lineage(name, classes)
        members = _list_members(lineage)
        if name not in own_names and member_names and all(map(members.get, member_names)):
            calls.append(f"{name}({_format_required_arguments(lineage)})")
    return calls


def _list_lineage(name: str, classes: dict[str, ast.ClassDef]) -> list[ast.ClassDef]:
    """Return the class `name`, and then its bases among `classes`."""
    lineage = [classes[name]]
    for node in lineage:
        base_names = [ast.unparse(base).rpartition(".")[2] for base in node.bases]
        lineage += [classes[base] for base in base_names if base in classes and classes[base] not in lineage]
    return lineage


def _list_members(lineage: Sequence[ast.ClassDef]) -> dict[str, bool]:
    """Return whether each attribute or method is implemented, rather than left to a subclass."""
    members = {}
    for class_node in reversed(lineage):
        for node in ast.walk(class_node):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                members[node.attr] = True
            elif isinstance(node, ast.FunctionDef):
                members[node.name] = not all(map(_is_placeholder, node.body))
    return members


def _is_placeholder(node: ast.stmt) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass | ast.Raise)


def _format_required_arguments(lineage: Sequence[ast.ClassDef]) -> str:
    for class_node in lineage:
        for node in class_node.body:
            if isinstance(node, ast.FunctionDef) and node.name == "__init__":
                names = [argument.arg for argument in node.args.args]
                required_names = names[1 : len(names) - len(node.args.defaults)]
                roles = {name: signatures.get_constructor_role(Argument(name, Role.SETTING)) for name in required_names}
                setting_names = [name for name, role in roles.items() if role is Role.SETTING]
                return ",".join(f"{name}={settings.get_trial_value(name)}" for name in setting_names)
    return ""
