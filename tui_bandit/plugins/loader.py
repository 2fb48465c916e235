"""Loads an agent class from a user's file or notebook. Only a SPEC that the user typed reaches this module."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..engine.agents.base import Agent
from ..engine.errors import InputError, create_unknown_name_error
from . import settings, vocabulary
from .description import OVERRIDE_KEYS, REQUIRED, AgentDescription, Role
from .hooks import create_guarded_class
from .isolation.guard import Guard
from .isolation.random_state import is_generator
from .plain_adapter import PlainClassAdapter
from .reading.bytecode import is_stub, list_method_names
from .reading.catalog import Catalog
from .reading.program import Program
from .recognizing import signatures
from .recognizing.class_reader import AmbiguityError
from .recognizing.completion import SpecCompleter
from .recognizing.fallbacks import FallbackRecognizer
from .recognizing.recognition import LOGGING_ADVICE, NoAgentError, Recognizer
from .vocabulary import matches_name

# Equal SPECs must give the same class, so that their parameters can be compared and carried over.
_programs: dict[object, Program] = {}
_agent_classes: dict[object, type[Agent]] = {}


class SeveralClassesError(InputError):
    """A SPEC names no class, and its file has the agent classes `class_names`."""

    def __init__(self, message: str, class_names: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.class_names = class_names


def load_agent_class(file_name: str, class_name: str = "", assignments: Mapping[str, str] = {}) -> type[Agent]:
    """Execute the definitions in a `.py` or `.ipynb` file, and return one of its classes adapted to the engine.

    Args:
        file_name: The path.
        class_name: The class, or "" if the file has only one agent class.
        assignments: The text of the first value of each key in the SPEC.

    Returns:
        A `PlainClassAdapter`, whose `description` says what was recognized, or else the user's subclass of `Agent`.

    Raises:
        NoAgentError: If there is no agent class.
        InputError: If the file fails, or the SPEC must say more. The message then gives the SPEC to type.
    """
    path = Path(file_name).expanduser()
    program = _get_program(path)
    class_names = program.list_class_names()
    if not class_name or not class_names:
        class_name = _find_only_agent_class(program, file_name, assignments)
    elif class_name not in class_names:
        raise create_unknown_name_error("class", class_name, class_names)
    user_class = program.load_class(class_name)
    arm_classes = [arm_class for arm_class in program.load_arm_classes() if arm_class is not user_class]
    recognizer = FallbackRecognizer(user_class, program.guard, f"{file_name}:{class_name}", assignments, arm_classes)
    recognizer.catalog = Catalog(program)
    return _adapt_class(recognizer, f"{path.name}:{class_name}", program.list_generators)


def adapt_class(user_class: type, assignments: Mapping[str, str] = {}) -> type[Agent]:
    """Adapt a class that the caller has already defined, as `load_agent_class` does."""
    file_names: dict[str, None] = {}
    generators = {}
    for name in (*list_method_names(user_class), "__init__"):
        function = inspect.unwrap(getattr(user_class, name))
        if inspect.isfunction(function) and not function.__module__.startswith("tui_bandit."):
            file_names[function.__code__.co_filename] = None
            for global_name in function.__code__.co_names:
                generators[global_name] = function.__globals__.get(global_name)
    guard = Guard(list(file_names) or [user_class.__name__])
    spec_name = f"{Path(next(iter(guard.file_names))).stem}.py:{user_class.__name__}"
    recognizer = FallbackRecognizer(user_class, guard, spec_name, assignments)
    return _adapt_class(recognizer, spec_name, lambda: list(filter(is_generator, generators.values())))


def _get_program(path: Path) -> Program:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    status = path.stat()
    key = (path.resolve(), status.st_mtime_ns, status.st_size)
    if key not in _programs:
        _programs[key] = Program(path)
    return _programs[key]


def _find_only_agent_class(program: Program, file_name: str, assignments: Mapping[str, str]) -> str:
    names = []
    loaded_names = []
    load_errors = []
    for name in program.list_class_names():
        try:
            user_class = program.load_class(name)
        except InputError as error:
            load_errors.append(error)
            continue
        loaded_names.append(name)
        if _is_agent_class(Recognizer(user_class, program.guard, name, assignments)):
            names.append(name)
    if not names:
        loaded_names = [name for name in loaded_names if not _represents_one_arm(program, name)]
        names = [name for name in loaded_names if _learns_in_trial(file_name, name, assignments)]
    if len(names) > 1:
        names = [name for name in names if not _represents_one_arm(program, name)] or names
    if len(names) == 1:
        return names[0]
    if names:
        suffix = ",".join(f"{key}={value}" for key, value in assignments.items())
        specs = "".join(f"\n  {file_name}:{name}:{suffix}".removesuffix(":") for name in names)
        raise SeveralClassesError(f"{file_name} has {len(names)} agent classes. Name one:{specs}", names)
    if load_errors:
        raise load_errors[0]
    message = f"{file_name} has no agent class, with one method that chooses an arm and one that learns."
    for name in program.list_class_names()[-1:]:
        message += f" If a class has them, name them, as in {file_name}:{name}:choose=METHOD,learn=METHOD."
    raise NoAgentError(f"{message} {LOGGING_ADVICE}")


def _learns_in_trial(file_name: str, class_name: str, assignments: Mapping[str, str]) -> bool:
    """Return whether a class without recognized method names plays, or may once its SPEC says more."""
    try:
        agent_class = load_agent_class(file_name, class_name, assignments)
    except InputError as error:
        return isinstance(error, AmbiguityError) or bool(error.field_names)
    return issubclass(agent_class, PlainClassAdapter) and agent_class.description.is_learning


def _represents_one_arm(program: Program, class_name: str) -> bool:
    """Return whether a class with methods such as `pull()` and `update(reward)` takes nothing about other arms."""
    user_class = program.load_class(class_name)
    if user_class not in program.load_arm_classes():
        return False
    constructor = signatures.read_method(user_class, "__init__", signatures.get_constructor_role)
    return not (constructor.has_role(Role.ARM_COUNT) or constructor.has_role(Role.ENVIRONMENT))


def _is_agent_class(recognizer: Recognizer) -> bool:
    """Return whether a class is an agent, rather than a base class, an environment or an experiment."""
    user_class = recognizer.user_class
    if inspect.isabstract(user_class):
        return False
    if issubclass(user_class, Agent):
        return True
    try:
        description = recognizer.list_descriptions()[0]
    except NoAgentError:
        return False
    except InputError as error:  # It has several candidates for one purpose, or lacks an overriding method.
        return isinstance(error, AmbiguityError)
    if any(matches_name(vocabulary.AGENT, name) for name in description.settings):
        return False
    return not is_stub(user_class, description.choose.name)


def _adapt_class(recognizer: FallbackRecognizer, name: str, list_generators: Callable[[], list[Any]]) -> type[Agent]:
    user_class = recognizer.user_class
    if issubclass(user_class, Agent):
        return _adapt_batch_class(user_class, name, recognizer.guard)

    assignments = recognizer.assignments
    description, parsed_values = SpecCompleter(recognizer, list_generators).select_description()
    arguments = description.settings
    for argument in description.constructor.arguments:
        if argument.role is Role.ARM_COUNT and argument.name in assignments:
            raise InputError(f"{argument.name} gets the number of arms. Leave it out of the SPEC, and give --arms.")
    values = {key: value for key, value in parsed_values.items() if key in arguments}
    fixed_settings = {key: value for key, value in values.items() if not settings.is_parameter(arguments[key], value)}
    fixed_assignments = {}
    for key, text in assignments.items():
        if key in fixed_settings or (key in OVERRIDE_KEYS and key not in arguments):
            fixed_assignments[key] = text
    cache_key = (user_class, tuple(arguments), *sorted(fixed_assignments.items()))
    if cache_key in _agent_classes:
        return _agent_classes[cache_key]

    parameter_arguments = []
    for key, argument in description.settings.items():
        if key not in fixed_settings and settings.is_parameter(argument, values.get(key, argument.default)):
            parameter_arguments.append(argument)
    attributes = {
        "name": name,
        "title": user_class.__name__,
        "about": description.format_summary(),
        "description": description,
        "recognition_report": _format_report(description, name),
        "parameters": settings.create_parameters(parameter_arguments, values),
        "required_parameter_names": tuple(key for key in values if arguments[key].default is REQUIRED),
        "fixed_settings": fixed_settings,
        "fixed_assignments": fixed_assignments,
    }
    _agent_classes[cache_key] = create_guarded_class(PlainClassAdapter, description.guard, attributes)
    return _agent_classes[cache_key]


def _format_report(description: AgentDescription, name: str) -> tuple[str, ...]:
    if description.is_documented_protocol:
        return description.notes
    return (f"Recognised {name}: {description.format_summary()}.", *description.notes)


def _adapt_batch_class(user_class: type[Agent], name: str, guard: Guard) -> type[Agent]:
    if user_class not in _agent_classes:
        if inspect.isabstract(user_class):
            raise InputError(f"{name} has no method {min(user_class.__abstractmethods__)}.")
        for parameter in user_class.parameters:
            if parameter.name in ("N", "Q", "t", "runs", "problem") or callable(getattr(Agent, parameter.name, None)):
                raise InputError(f"{name} cannot have a parameter named {parameter.name}, which is a member of Agent.")
        attributes = {"name": name, "title": user_class.__name__}
        _agent_classes[user_class] = create_guarded_class(user_class, guard, attributes)
    return _agent_classes[user_class]
