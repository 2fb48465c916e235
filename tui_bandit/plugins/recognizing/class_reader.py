"""Reads how a user's class is constructed, and selects among its methods with the overrides of a SPEC."""

from collections.abc import Callable, Mapping, Sequence

from ...engine.errors import InputError, create_unknown_name_error
from .. import vocabulary
from ..description import AgentDescription, Argument, Method, Role
from ..isolation.guard import Guard
from ..reading import bytecode
from ..vocabulary import matches_name
from . import signatures

_GENERIC_COUNT_NAMES = ("n", "size")
_MAX_LISTED_SPEC_COUNT = 12


class IncompleteSpecError(InputError):
    """A SPEC must say more. The message gives `cause`, and the first of `specs`.

    Attributes:
        cause: A sentence on what the SPEC lacks.
        options: The assignments that each of `specs` adds.
    """

    single_advice = "Give a value, as in"
    list_advice = "Give one of these:"

    def __init__(
        self,
        cause: str,
        options: Sequence[dict[str, str]] = (),
        specs: Sequence[str] = (),
        field_names: tuple[str, ...] = (),
    ) -> None:
        parts = [cause]
        if len(specs) == 1:
            parts.append(f"{self.single_advice} {specs[0]}")
        elif specs:
            parts.append("\n  ".join([self.list_advice, *specs[:_MAX_LISTED_SPEC_COUNT]]))
        super().__init__(" ".join(parts), field_names)
        self.cause = cause
        self.options = list(options)


class AmbiguityError(IncompleteSpecError):
    """Several methods or arguments fit one purpose."""

    single_advice = "In a trial, the only one that ran was"
    list_advice = "Name one:"


class ClassReader:
    """The part of recognition that does not depend on how a class steps.

    Args:
        user_class: The class.
        guard: The boundary for its code.
        spec_name: Its `FILE:Class`, for the SPECs in messages.
        assignments: The text of each value in its SPEC, by key.
        arm_classes: The program's classes that may represent one arm.
    """

    def __init__(
        self,
        user_class: type,
        guard: Guard,
        spec_name: str,
        assignments: Mapping[str, str],
        arm_classes: Sequence[type] = (),
    ) -> None:
        self.arm_classes = arm_classes
        self.user_class = user_class
        self.guard = guard
        self._spec_name = spec_name
        self.assignments = assignments
        self._method_names = bytecode.list_method_names(user_class)

    def format_spec(self, **assignments: str) -> str:
        """Return the user's SPEC with further assignments."""
        items = [f"{key}={value}" for key, value in {**self.assignments, **assignments}.items()]
        return f"{self._spec_name}:{','.join(items)}"

    def format_specs(self, options: Sequence[dict[str, str]]) -> list[str]:
        return [self.format_spec(**option) for option in options]

    def list_uncalled_methods(self, description: AgentDescription) -> list[str]:
        names = {method.name for method in description.methods}
        names = names.union(*(bytecode.list_called_methods(self.user_class, name) for name in names))
        return [name for name in self._method_names if name not in names]

    def _read_construction(self) -> tuple[Method, Method | None]:
        """Return the constructor, and the method to call after it."""
        constructor = self._read_constructor()
        initialize = self._find_initialize_method(constructor)
        if initialize is not None:
            constructor = self._mark_placeholders(constructor, initialize)
        if initialize is None or not initialize.has_role(Role.ARM_COUNT):
            constructor = self._mark_table_length(constructor)
        return constructor, initialize

    def _read_constructor(self, name: str = "__init__") -> Method:
        method = signatures.read_method(self.user_class, name, self._get_constructor_role)
        if method.has_role(Role.ENVIRONMENT):
            method = method._replace(arguments=tuple(map(self._mark_assigned_count, method.arguments)))
        names = [argument.name for argument in method.arguments if argument.role is Role.ARM_COUNT]
        if len(names) <= 1:
            return method
        # Beside a name such as `k` or `n_arms`, `n`, `size` and `n_bandits` mean something else.
        collection_names = [name for name in names if matches_name(vocabulary.ARM_COLLECTION, name)]
        specific_names = [name for name in names if name not in collection_names]
        for pattern in ("|".join(_GENERIC_COUNT_NAMES), vocabulary.PROBLEM_COUNT):
            remaining_names = [name for name in specific_names if not matches_name(pattern, name)]
            if remaining_names or (collection_names and pattern != vocabulary.PROBLEM_COUNT):
                specific_names = remaining_names
        if len(specific_names) > 1:
            raise self.create_ambiguity_error("arms", "argument for the number of arms", names)
        specific_names += collection_names  # `variants` tries each meaning of these.
        arguments = []
        for argument in method.arguments:
            is_other = argument.name in names and argument.name not in specific_names
            arguments.append(argument._replace(role=Role.SETTING) if is_other else argument)
        return method._replace(arguments=tuple(arguments))

    def _mark_assigned_count(self, argument: Argument) -> Argument:
        """Treat an argument such as `N` as a setting if the SPEC assigns it. The environment has the arm count."""
        is_assigned = argument.name in self.assignments and argument.name.lower() in _GENERIC_COUNT_NAMES
        return argument._replace(role=Role.SETTING) if is_assigned else argument

    def _mark_table_length(self, constructor: Method) -> Method:
        """Give the arm count to the only unknown argument that is used as a length, unless another one takes it."""
        if _takes_problem(constructor):
            return constructor
        names = {argument.name for argument in constructor.arguments if signatures.is_unknown_argument(argument)}
        names &= bytecode.list_length_variables(self.user_class, constructor.name) - self.assignments.keys()
        names = {name for name in names if not matches_name(vocabulary.INTEGER_SETTING, name)}
        if len(names) != 1:
            return constructor
        arguments = []
        for argument in constructor.arguments:
            arguments.append(argument._replace(role=Role.ARM_COUNT) if argument.name in names else argument)
        return constructor._replace(arguments=tuple(arguments))

    def _get_constructor_role(self, argument: Argument) -> Role:
        arm_count_name = self.assignments.get("arms")
        if argument.name == arm_count_name:
            return Role.ARM_COUNT
        role = signatures.get_constructor_role(argument)
        is_other_count = role is Role.ARM_COUNT and arm_count_name is not None
        if is_other_count or (role in (Role.SEED, Role.SETTINGS) and argument.name in self.assignments):
            return Role.SETTING
        return role

    def _find_initialize_method(self, constructor: Method) -> Method | None:
        if name := self._get_override("initialize"):
            return self._read_constructor(name)
        called_names = bytecode.list_called_methods(self.user_class, "__init__")
        stored_names = bytecode.list_stored_attributes(self.user_class, "__init__")
        methods = []
        for name in self._list_names(vocabulary.INITIALIZE_METHOD) + self._list_problem_setters(constructor):
            method = self._read_constructor(name)
            if name in called_names or any(map(signatures.is_unknown_argument, method.arguments)):
                continue
            takes_problem = _takes_problem(method)
            if takes_problem or bytecode.list_stored_attributes(self.user_class, name):
                is_redundant = bytecode.list_stored_attributes(self.user_class, name) <= stored_names
                methods.append((not takes_problem, is_redundant, method))
        if not methods:
            return None
        best_rank = min(rank for *rank, _ in methods)
        best_methods = [method for *rank, method in methods if rank == best_rank]
        return self._select_method("initialize", "method that initializes it", best_methods)

    def _list_problem_setters(self, constructor: Method) -> list[str]:
        """Return the methods with less specific names that take the problem, unless another method takes it."""
        methods = [constructor, *map(self._read_constructor, self._list_names(vocabulary.INITIALIZE_METHOD))]
        if any(map(_takes_problem, methods)):
            return []
        names = self._list_names(vocabulary.POSSIBLE_INITIALIZE_METHOD)
        return [name for name in names if _takes_problem(self._read_constructor(name))]

    def _mark_placeholders(self, constructor: Method, initialize: Method) -> Method:
        """Give a role to the required tables that `initialize` overwrites."""
        overwritten_names = bytecode.list_stored_attributes(self.user_class, initialize.name)
        arguments = []
        for argument in constructor.arguments:
            is_placeholder = signatures.is_unknown_argument(argument) and argument.name in overwritten_names
            arguments.append(argument._replace(role=Role.ZERO_TABLE) if is_placeholder else argument)
        return constructor._replace(arguments=tuple(arguments))

    def _calls_method(self, caller: Method, method: Method) -> bool:
        return method.name in bytecode.list_called_methods(self.user_class, caller.name)

    def _list_names(self, pattern: str) -> list[str]:
        return [name for name in self._method_names if matches_name(pattern, name)]

    def _get_override(self, key: str) -> str | None:
        name = self.assignments.get(key)
        if name is not None and name not in self._method_names:
            raise create_unknown_name_error(f"{self.user_class.__name__} method", name, self._method_names)
        return name

    def _select_method(
        self, key: str, purpose: str, methods: Sequence[Method], is_preferred: Callable[[Method], bool] = bool
    ) -> Method | None:
        methods = bytecode.remove_helpers(self.user_class, methods)
        methods = list(filter(is_preferred, methods)) or methods
        if len(methods) > 1:
            raise self.create_ambiguity_error(key, purpose, [method.name for method in methods])
        return methods[0] if methods else None

    def create_ambiguity_error(self, key: str, purpose: str, names: Sequence[str]) -> InputError:
        options = [{key: name} for name in names]
        cause = f"{self.user_class.__name__} has more than one possible {purpose}."
        return AmbiguityError(cause, options, self.format_specs(options))


def _takes_problem(method: Method) -> bool:
    return any(map(method.has_role, (Role.ARM_COUNT, Role.ENVIRONMENT, Role.SETTINGS)))
