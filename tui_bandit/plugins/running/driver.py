"""Constructs and steps one instance of a user's class, whatever its shape."""

from collections.abc import Mapping, Sequence
from copy import copy, deepcopy
from typing import Any, Self

import numpy as np

from ...engine.array_types import FloatArray
from ...engine.errors import InputError
from ..description import AgentDescription, Method, Packing, Role
from ..isolation.guard import ProgramError
from ..isolation.random_state import RandomStream
from ..isolation.watchdog import WATCHDOG
from .arguments import ArgumentSource, pack_history, pack_values
from .attributes import MUTABLE_TYPES, copy_changed_settings, get_class_variables, read_owned_table, rebind_closures
from .environment import PullRequested, create_arm_objects, find_arm_index, queue_rewards


class AgentDriver(ArgumentSource):
    """One instance in one run. `copy.deepcopy` gives an independent one, which continues identically.

    `create_driver` also constructs the instance.
    The methods raise `ProgramError`, with the file and line, if the user's code fails.

    Args:
        description: The recognized class.
        arm_count: The number of arms.
        settings: Values for `description.settings`, by name.
        seed: The entropy of every random number that the instance draws.
        shares_state: Whether mutable class variables and default arguments stay shared between instances, as in
            Python. By default each instance gets copies, so that runs are independent and undo works.

    Attributes:
        instance: The user's object.
        own_environment: The instance of the program's environment class, if the description has one.
        step_count: The number of completed steps.
        has_own_stream: Whether it installs its random stream at each call. Otherwise the caller must install one.
    """

    def __init__(
        self,
        description: AgentDescription,
        arm_count: int,
        settings: Mapping[str, Any],
        seed: Sequence[int] = (0,),
        shares_state: bool = False,
    ) -> None:
        if description.fixed_arm_count not in (None, arm_count):
            raise InputError(
                f"{description.user_class.__name__} always has {description.fixed_arm_count} arms, not {arm_count}. "
                f"Give --arms {description.fixed_arm_count}."
            )
        super().__init__(description, arm_count, settings, seed, shares_state)
        self.has_own_stream = True
        self._stream = RandomStream(seed)
        self._chosen_arm: int | None = None
        self._returns_arm_objects = False
        self._takes_history = description.choose.has_role(Role.HISTORY)
        self._history: tuple[tuple[int, float], ...] = ()  # Immutable, so that copies can share it.
        self.instance: Any = None

    def choose_arm(self) -> int:
        """Return the arm of the next step. The user's method runs once per step, however often this is called."""
        if self._chosen_arm is None:
            self._chosen_arm = self.description.guard.call(self._call_choose)
        return self._chosen_arm

    def learn_reward(self, arm: int, reward: float) -> None:
        """Complete a step. `arm` may differ from the result of `choose_arm`, which is called first in any case.

        Raises:
            InputError: If `arm` differs, and the class offers no way to tell it so.
        """
        self.description.guard.call(self._call_learn, arm, reward, self.choose_arm())

    def read_table(self, kind: str) -> FloatArray | None:
        """Return a copy of its "estimates", "counts" or "preferences", or None if it has none."""
        path = self.description.tables.get(kind)
        if path is None:
            return None
        return self.description.guard.call(read_owned_table, self.get_table_owners(), path, self.arm_count)

    def get_table_owners(self) -> dict[str, object]:
        """Return the objects that may hold its tables, by the prefix of their paths."""
        if self.own_environment is None:
            return {"": self.instance}
        return {"": self.instance, "environment.": self.own_environment}

    def change_settings(self, settings: Mapping[str, Any], unpulled_arms: Sequence[int]) -> None:
        """Give the instance each value in which new instances with the old and the new settings differ."""
        instances = []
        for values in (self.settings, settings):
            driver = AgentDriver(self.description, self.arm_count, values, self._seed)
            self.description.guard.call(driver.construct_instance)
            instances.append(driver.instance)
        copy_changed_settings(self.instance, instances[0], instances[1], unpulled_arms)
        self.settings = settings

    def install_random_stream(self) -> None:
        """Prepare for a call of the user's code, inside `description.guard`."""
        WATCHDOG.progress_count += 1
        guard = self.description.guard
        if guard.uses_random_numbers and self.has_own_stream:
            self._stream.install(guard.uses_random_module, self.description.shared_generators)

    def restart_random_stream(self, stream_index: int) -> None:
        """Continue with another stream, because the code so far may have called `np.random.seed`."""
        if not self._shares_state:
            self._stream = RandomStream([*self._seed, stream_index])

    def call_method(self, method: Method, arm: int = 0, reward: float = 0.0) -> Any:
        """Call `method` with a value for each argument's role, inside `description.guard`."""
        if method.is_property:
            return getattr(self.instance, method.name)
        first_arm_number = self.description.first_arm_number
        values = []
        keywords = {}
        for argument in method.arguments:
            role = argument.role
            if role is Role.ARM:
                value: Any = self.environment[arm] if self._returns_arm_objects else arm + first_arm_number
            elif role is Role.REWARD:
                value = reward
            elif role is Role.HISTORY:
                value = pack_history(argument, self._history)
            else:
                value = self.get_argument_value(argument)
            if argument.is_dictionary_key and value is None:
                continue
            if argument.is_batched:
                value = np.array([value])
            if argument.is_keyword_only:
                keywords[argument.name] = value
            else:
                values.append(value)
        if method.packing is not Packing.SEPARATE:
            return getattr(self.instance, method.name)(pack_values(method, values))
        return getattr(self.instance, method.name)(*values, **keywords)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        duplicate = copy(self)
        for name in ("instance", "environment", "own_environment", "_generator", "_stream"):
            setattr(duplicate, name, deepcopy(getattr(self, name), memo))
        rebind_closures(duplicate.instance, memo)
        return duplicate

    def construct_instance(self) -> None:
        """Call the constructor and `initialize`, inside `description.guard`."""
        description = self.description
        user_class: Any = description.user_class
        self.install_random_stream()
        create_arm_objects(self.environment)
        self.own_environment = self._create_value(description.own_environment)
        self.instance = object.__new__(user_class) if user_class.__new__ is object.__new__ else None
        if self.instance is None:
            values = map(self.get_argument_value, description.constructor.arguments)
            self.instance = user_class.__new__(user_class, *values)
        if not self._shares_state and hasattr(self.instance, "__dict__"):
            for name, value in get_class_variables(user_class).items():
                if isinstance(value, MUTABLE_TYPES):
                    vars(self.instance)[name] = deepcopy(value)
        for method in (description.constructor, description.initialize):
            if method is not None:
                self._call_without_pull(method)
        if description.own_pull is not None:
            setattr(self.instance, description.own_pull.name, self.environment)
        self.restart_random_stream(1)

    def _call_without_pull(self, method: Method, arm: int = 0, reward: float = 0.0) -> Any:
        try:
            return self.call_method(method, arm, reward)
        except PullRequested as request:
            location = self.description.guard.locate_error(request)
            raise ProgramError(f"{location}: {method.name} pulls an arm outside the one pull of a step.") from None

    def _call_choose(self) -> int:
        description = self.description
        method = description.start or description.choose
        if not description.pulls_in_choose:
            self.install_random_stream()
            result = self._call_without_pull(method)
            if description.choice_attribute:
                result = getattr(self.instance, description.choice_attribute)
            return self.convert_to_arm(result, method)

        # A copy runs up to its pull. The instance repeats that, with the same random numbers, once the reward is known.
        trial = deepcopy(self)
        trial.install_random_stream()
        try:
            trial.call_method(method)
        except PullRequested as request:
            return self.convert_to_arm(request.arm, method)
        raise ProgramError(f"{method.location}: {method.name} pulled no arm at step {self.step_count + 1}.")

    def _call_learn(self, arm: int, reward: float, chosen_arm: int) -> None:
        description = self.description
        learn = description.learn
        self.install_random_stream()
        if description.pulls_in_choose:
            self._repeat_choose(arm, reward, chosen_arm)
        if arm != chosen_arm:
            self._replace_choice(arm, chosen_arm)
        self._chosen_arm = None
        if learn is not None:
            if not learn.has_role(Role.REWARD):
                queue_rewards(self.environment, [reward])
            if description.count is not None:
                self._call_without_pull(description.count, arm)
            result = self._call_without_pull(learn, arm, reward)
            if description.deferred_update is not None:
                self._call_without_pull(description.deferred_update)
            if description.start is not None:
                self._chosen_arm = self.convert_to_arm(result, learn)
        if self._takes_history:
            self._history += ((arm, reward),)
        self.step_count += 1

    def _repeat_choose(self, arm: int, reward: float, chosen_arm: int) -> None:
        description = self.description
        pulled_arms = queue_rewards(self.environment, [reward])
        if arm == chosen_arm or description.select is None:
            self._call_without_pull(description.choose)
        else:
            name = description.select.name
            select_arm = getattr(self.instance, name)

            def select_forced_arm(*arguments: Any, **keywords: Any) -> int:
                select_arm(*arguments, **keywords)
                return arm + description.first_arm_number

            setattr(self.instance, name, select_forced_arm)
            self._call_without_pull(description.choose)
            delattr(self.instance, name)
        if description.learn is None and pulled_arms != [arm + description.first_arm_number]:
            raise create_forced_arm_error(description.choose)

    def _replace_choice(self, arm: int, chosen_arm: int) -> None:
        """Correct what the instance has recorded about its choice."""
        description = self.description
        if description.learn is not None and not description.learn.has_role(Role.ARM):
            self._replace_last_arm(arm, description.learn)
        for name in description.choice_counters:
            counts = getattr(self.instance, name)
            offset = description.first_arm_number if isinstance(counts, dict) else 0
            counts[chosen_arm + offset] -= 1
            counts[arm + offset] += 1

    def _replace_last_arm(self, arm: int, learn: Method) -> None:
        if not self.description.last_arm_attributes:
            raise create_forced_arm_error(learn)
        for name in self.description.last_arm_attributes:
            value = getattr(self.instance, name)
            if isinstance(value, list):
                value[-1] = arm + self.description.first_arm_number
            else:
                setattr(self.instance, name, arm + self.description.first_arm_number)

    def convert_to_arm(self, result: Any, method: Method) -> int:
        """Return the arm index in the result of `method`, or raise `ProgramError`."""
        arm = result
        if isinstance(arm, tuple) and arm:  # The arm, and details such as whether it explored.
            has_leading_detail = len(arm) == 2 and isinstance(arm[0], bool | np.bool_ | float)
            arm = arm[1] if has_leading_detail else arm[0]
        if (index := find_arm_index(self.environment, arm)) is not None:
            self._returns_arm_objects = True
            return index
        if isinstance(arm, np.integer):
            arm = int(arm)
        elif type(arm) is not int and np.size(arm) == 1:
            arm = np.asarray(arm).item()
        if type(arm) is int and 0 <= arm - self.description.first_arm_number < self.arm_count:
            return arm - self.description.first_arm_number
        raise create_arm_error(method.location, method.name, arm, self.arm_count)


def create_forced_arm_error(method: Method) -> InputError:
    return InputError(f"{method.location}: {method.name} takes no arm, so it learns only from its own choices.")


def create_arm_error(location: str, method_name: str, value: object, arm_count: int) -> ProgramError:
    return ProgramError(f"{location}: {method_name} gave {value!r:.40}, not an arm from 0 to {arm_count - 1}.")
