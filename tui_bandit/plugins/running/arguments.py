"""Creates the value of each argument that a driver passes to a user's class."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from numbers import Number
from types import SimpleNamespace
from typing import Any

import numpy as np

from ...engine.errors import InputError
from ..description import REQUIRED, AgentDescription, Argument, Construction, Method, Packing, Role
from .environment import SubstituteEnvironment

_MAX_SEED = 2**31


class ArgumentSource:
    """The state of one run that its arguments depend on. `AgentDriver` extends it, and describes its parameters."""

    def __init__(
        self,
        description: AgentDescription,
        arm_count: int,
        settings: Mapping[str, Any],
        seed: Sequence[int],
        shares_state: bool,
    ) -> None:
        self.description = description
        self.arm_count = arm_count
        self.settings = settings
        self.step_count = 0
        self.environment = SubstituteEnvironment(arm_count, description.environment_style)
        self.own_environment: Any = None
        self._seed = seed
        self._shares_state = shares_state
        self._generator: np.random.Generator | None = None

    def get_argument_value(self, argument: Argument) -> Any:
        """Return the value for any role but those of the arm, the reward and the history."""
        match argument.role:
            case Role.ARM_COUNT:
                return self.arm_count
            case Role.ARM_LIST:
                return list(range(self.arm_count))
            case Role.ZERO_TABLE:
                return [0.0] * self.arm_count
            case Role.ENVIRONMENT:
                return self.environment if self.own_environment is None else self.own_environment
            case Role.GENERATOR | Role.LEGACY_GENERATOR | Role.SEED:
                return self._get_random_source(argument.role)
            case Role.STEP_NUMBER:
                return self.step_count + self.description.first_step_number
            case Role.SETTINGS:
                return self._create_settings_dictionary()
            case Role.SETTING:
                return self._get_setting(argument)
        return None if argument.role is Role.NO_VALUE else 0  # A bandit has one state.

    def _get_random_source(self, role: Role) -> Any:
        if role is Role.GENERATOR:
            self._generator = self._generator or np.random.default_rng(self._seed)
            return self._generator
        seed = np.random.randint(_MAX_SEED - 1)  # noqa: NPY002
        return seed if role is Role.SEED else np.random.RandomState(seed)

    def _create_settings_dictionary(self) -> dict[str, Any]:
        dictionary = _SettingsDictionary()
        for argument in self.description.dictionary_settings:
            if argument.role is not Role.SETTING or self.settings.get(argument.name) is not None:
                dictionary[argument.name] = self.get_argument_value(argument)
        return dictionary

    def _get_setting(self, argument: Argument) -> Any:
        value = self.settings.get(argument.name, argument.default)
        if value is REQUIRED:  # The constructor may have a default for an argument of the same name.
            value = self.description.settings.get(argument.name, argument).default
        if value is REQUIRED:
            raise InputError(f"{self.description.user_class.__name__} needs a value for {argument.name}.")
        if argument.is_table and isinstance(value, Number):
            return np.full(self.arm_count, value, float)
        if isinstance(value, float) and argument.is_integer and value.is_integer():
            return int(value)
        return self._create_value(value)

    def _create_value(self, value: Any) -> Any:
        """Return the instance for a `Construction`, and otherwise `value` or a copy of it."""
        if not isinstance(value, Construction):
            return value if isinstance(value, Number | str) or self._shares_state else deepcopy(value)
        keywords = {name: self._create_value(item) for name, item in value.keywords.items()}
        keywords |= {argument.name: self.get_argument_value(argument) for argument in value.other_arguments}
        return value.user_class(*map(self._create_value, value.values), **keywords)


class _SettingsDictionary(dict[str, Any]):
    """Its values can also be read as attributes, as those of an `argparse.Namespace` are."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the settings have no {name!r}")
        return self[name]


def pack_history(argument: Argument, history: Sequence[tuple[int, float]]) -> object:
    """Return the `(arm, reward)` pairs in `history` as a list, or as a dictionary of two lists."""
    if not argument.history_keys:
        return list(history)
    return {key: [pull[index] for pull in history] for index, key in enumerate(argument.history_keys)}


def pack_values(method: Method, values: Sequence[Any]) -> object:
    """Return the only argument of `method`, given a value for each of its fields."""
    if method.packing is Packing.TUPLE:
        return tuple(values)
    fields = {argument.name: value for argument, value in zip(method.arguments, values, strict=True)}
    return SimpleNamespace(**fields) if method.packing is Packing.RECORD else fields
