"""Steps a class that pulls inside its own loop, or at a reward site.

A suspended loop cannot be copied. So copies of a driver share one execution, each at its own step, and a copy that
departs from the recorded steps replays them in a new execution.
"""

import sys
from collections import deque
from collections.abc import Mapping, Sequence
from copy import copy
from functools import partial
from types import GeneratorType, SimpleNamespace
from typing import Any, NamedTuple, Self

from ...engine.array_types import FloatArray
from ...engine.errors import InputError
from ..description import AgentDescription
from ..isolation.guard import ProgramError
from ..isolation.suspension import SuspendedLoop, limit_missed_sites
from .attributes import find_containing_list, read_owned_table
from .driver import AgentDriver, create_forced_arm_error
from .environment import SubstituteEnvironment

_HORIZON_FACTOR = 10
_HORIZON_MARGIN = 2  # A loop over `range(1, steps)` ends a step early.
_MAX_CACHED_VALUE_COUNT = 1_000_000
_MAX_MISSED_SITES_PER_ARM = 30


class _Pull(NamedTuple):
    arm: int
    reward: float


class _Setup(NamedTuple):
    """All that determines an execution, except its pulls.

    Attributes:
        settings_by_step: The settings at step 0, and from each step at which they changed.
        forced_arms: The arm of each step at which a person overrode the choice.
        horizon_scale: The factor on the arguments that give the length of the loop.
    """

    description: AgentDescription
    arm_count: int
    seed: Sequence[int]
    shares_state: bool
    settings_by_step: Mapping[int, Mapping[str, Any]]
    forced_arms: Mapping[int, int] = {}
    horizon_scale: int = 1

    def get_settings(self, step_index: int) -> dict[str, Any]:
        settings = dict(self.settings_by_step[step_index])
        for name in self.description.horizon_names:
            value = settings.get(name, self.description.settings[name].default)
            if isinstance(value, int | float):
                settings[name] = value * self.horizon_scale
        return settings

    def get_horizon(self) -> float:
        """Return the largest argument that may be the length of the loop, or 0 if there is none."""
        settings = self.get_settings(0)
        return max((settings.get(name) or 0 for name in self.description.horizon_names), default=0)


class _Execution:
    """One run of the loop, suspended at the pull after `pulls`.

    Attributes:
        choices: The arm of each of `pulls`, and then that of the suspended pull unless the loop has ended.
        tables_by_step: The most recently read tables.
    """

    def __init__(self, setup: _Setup) -> None:
        description = setup.description
        self.setup = setup
        self.pulls: list[_Pull] = []
        self.choices: list[int] = []
        self.tables_by_step: dict[int, dict[str, FloatArray | None]] = {}
        self.horizon = setup.get_horizon()
        self.driver = AgentDriver(description, setup.arm_count, setup.get_settings(0), setup.seed, setup.shares_state)
        self._arm_objects: list[Any] = []
        self._last_pulls: list[_Pull] = []
        site_key = description.reward_site.key if description.reward_site else ""
        self.loop = SuspendedLoop(partial(_play_loop, self.driver, setup.forced_arms, self._last_pulls), site_key)
        self._resume_loop()
        self.driver.restart_random_stream(2)

    def append_pull(self, pull: _Pull) -> None:
        self.driver.step_count += 1
        self._last_pulls[:] = [pull]
        self._resume_loop(pull.reward)
        self.pulls.append(pull)
        if len(self.pulls) in self.setup.settings_by_step:
            self.driver.change_settings(self.setup.get_settings(len(self.pulls)), self.list_unpulled_arms())

    def list_unpulled_arms(self) -> list[int]:
        return sorted(set(range(self.setup.arm_count)) - {pull.arm for pull in self.pulls})

    def get_table_owners(self) -> dict[str, object]:
        variables = self.loop.get_local_variables(self.setup.description.guard.file_names)
        variables.pop("self", None)
        return self.driver.get_table_owners() | {"local.": SimpleNamespace(**variables)}

    def cache_tables(self) -> None:
        description = self.setup.description
        owners = self.get_table_owners()
        tables = {}
        for kind, path in description.tables.items():
            table = read_owned_table(owners, path, self.setup.arm_count)
            if table is not None and path in description.choice_counters and not self.loop.dead:
                table[self.choices[-1]] -= 1  # It has already counted the suspended pull.
            tables[kind] = table
        if len(self.tables_by_step) * self.setup.arm_count > _MAX_CACHED_VALUE_COUNT:
            self.tables_by_step = {}
        self.tables_by_step[len(self.pulls)] = tables

    def _resume_loop(self, *reward: float) -> None:
        self.driver.install_random_stream()
        arm = self.loop.resume(*reward)
        self.loop.remaining_miss_count = sys.maxsize
        if not self.loop.dead:
            self.choices.append(self.driver.convert_to_arm(self._find_arm_number(arm), self.setup.description.choose))

    def _find_arm_number(self, arm: Any) -> Any:
        """Return the number of `arm` if it is one of the program's arm objects, and otherwise `arm`."""
        if not hasattr(arm, "__dict__"):
            return arm
        if not any(item is arm for item in self._arm_objects):
            self._arm_objects = find_containing_list(list(self.get_table_owners().values()), arm)
        arm_numbers = enumerate(self._arm_objects, self.setup.description.first_arm_number)
        return next((number for number, item in arm_numbers if item is arm), arm)


def _play_loop(driver: AgentDriver, forced_arms: Mapping[int, int], last_pulls: list[_Pull]) -> None:
    """Construct the instance, and call its methods for as long as each round is one step."""
    description = driver.description
    driver.construct_instance()
    driver.install_random_stream()
    if driver.step_count == 0:
        limit_missed_sites(_MAX_MISSED_SITES_PER_ARM * driver.arm_count)
    if forced_arms and description.select is not None:
        select_arm = getattr(driver.instance, description.select.name)

        def select_forced_arm(*arguments: Any, **keywords: Any) -> Any:
            arm = select_arm(*arguments, **keywords)
            is_forced = driver.step_count in forced_arms
            return forced_arms[driver.step_count] + description.first_arm_number if is_forced else arm

        setattr(driver.instance, description.select.name, select_forced_arm)
    while description.choose.name != description.constructor.name:
        first_step_index = driver.step_count
        result = driver.call_method(description.choose)
        if isinstance(result, GeneratorType):
            deque(result, maxlen=0)
        if description.pulls_in_choose:
            arm = last_pulls[0].arm if last_pulls else 0
        else:
            arm = driver.convert_to_arm(result, description.choose)
        if description.environment_pull_name:
            getattr(driver.own_environment, description.environment_pull_name)(arm + description.first_arm_number)
        for method in filter(None, (description.learn, description.deferred_update)):
            driver.call_method(method, arm, last_pulls[0].reward if last_pulls else 0.0)
        if driver.step_count != first_step_index + 1:
            return


class LoopDriver:
    """One instance in one run, with the interface and the arguments of `AgentDriver`."""

    def __init__(
        self,
        description: AgentDescription,
        arm_count: int,
        settings: Mapping[str, Any],
        seed: Sequence[int] = (0,),
        shares_state: bool = False,
    ) -> None:
        self.description = description
        self.step_count = 0
        setup = _Setup(description, arm_count, seed, shares_state, {0: settings})
        self._execution: _Execution = description.guard.call(_Execution, setup)

    @property
    def instance(self) -> Any:
        """The user's object. It is shared with the copies of this driver, so it may be at a later step."""
        return self._execution.driver.instance

    @property
    def environment(self) -> SubstituteEnvironment:
        return self._execution.driver.environment

    def choose_arm(self) -> int:
        if self.step_count < len(self._execution.choices):
            return self._execution.choices[self.step_count]
        method = self.description.choose
        message = f"{method.location}: {method.name} returned after {self.step_count:,} pulls, so its run is over."
        for name in self.description.horizon_names[:1]:
            message += f" Give a larger {name} in the SPEC."
        raise ProgramError(message)

    def learn_reward(self, arm: int, reward: float) -> None:
        self.description.guard.call(self._learn_pull, _Pull(arm, reward))

    def read_table(self, kind: str) -> FloatArray | None:
        if self.step_count not in self._execution.tables_by_step:
            self.description.guard.call(self._cache_tables)
        table = self._execution.tables_by_step[self.step_count].get(kind)
        return None if table is None else table.copy()

    def get_table_owners(self) -> dict[str, object]:
        return self._execution.get_table_owners()

    def change_settings(self, settings: Mapping[str, Any], unpulled_arms: Sequence[int]) -> None:
        """Change the attributes that the constructor derives from `settings`. The suspended choice stands."""
        setup = self._get_past_setup()
        method = self.description.choose
        for argument in method.arguments:
            if self.step_count > 0 and settings.get(argument.name) != setup.settings_by_step[0].get(argument.name):
                raise InputError(f"{method.name} is running, so {argument.name} can change only at step 0. r restarts.")
        setup = setup._replace(settings_by_step={**setup.settings_by_step, self.step_count: settings})
        self.description.guard.call(self._replace_execution, setup)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return copy(self)

    def _learn_pull(self, pull: _Pull) -> None:
        if pull.arm != self.choose_arm():
            self._force_arm(pull.arm)
        if self._execution.pulls[self.step_count : self.step_count + 1] != [pull]:
            if len(self._execution.pulls) > self.step_count or not self._execution.loop.can_resume():
                self._replace_execution(self._get_past_setup())
            if 0 < self._execution.horizon <= self.step_count + _HORIZON_MARGIN:
                self._extend_horizon()
            self._execution.append_pull(pull)
        self.step_count += 1

    def _cache_tables(self) -> None:
        if len(self._execution.pulls) != self.step_count or self._execution.driver.step_count != self.step_count:
            self._replace_execution(self._get_past_setup())
        self._execution.cache_tables()

    def _force_arm(self, arm: int) -> None:
        setup = self._get_past_setup()
        execution = None
        if self.description.select is not None:
            execution = self._replay_pulls(setup._replace(forced_arms={**setup.forced_arms, self.step_count: arm}))
        if execution is None or execution.choices[self.step_count :] != [arm]:
            raise create_forced_arm_error(self.description.choose)
        self._execution = execution

    def _extend_horizon(self) -> None:
        """Continue in a longer loop, if that makes the same choices. The code after the loop is then never reached."""
        setup = self._execution.setup
        execution = self._replay_pulls(setup._replace(horizon_scale=setup.horizon_scale * _HORIZON_FACTOR))
        if execution is None or execution.choices != self._execution.choices:
            self._execution.horizon = 0
        else:
            self._execution = execution

    def _get_past_setup(self) -> _Setup:
        """Return the setup without the arms that copies of this driver forced at later steps."""
        setup = self._execution.setup
        forced_arms = {step: arm for step, arm in setup.forced_arms.items() if step <= self.step_count}
        return setup._replace(forced_arms=forced_arms)

    def _replace_execution(self, setup: _Setup) -> None:
        execution = self._replay_pulls(setup)
        if execution is None:
            method = self.description.choose
            raise ProgramError(f"{method.location}: {method.name} chose other arms when its run was replayed.")
        self._execution = execution

    def _replay_pulls(self, setup: _Setup) -> _Execution | None:
        """Return a new execution at this driver's step, or None if its choices differ from the recorded ones."""
        execution = _Execution(setup)
        for step_index, pull in enumerate(self._execution.pulls[: self.step_count]):
            if execution.choices[step_index:] != [pull.arm]:
                return None
            execution.append_pull(pull)
        return execution


Driver = AgentDriver | LoopDriver


def create_driver(
    description: AgentDescription,
    arm_count: int,
    settings: Mapping[str, Any],
    seed: Sequence[int] = (0,),
    shares_state: bool = False,
) -> Driver:
    """Return a driver with a new instance. `AgentDriver` describes the arguments."""
    if description.is_suspended:
        return LoopDriver(description, arm_count, settings, seed, shares_state)
    driver = AgentDriver(description, arm_count, settings, seed, shares_state)
    description.guard.call(driver.construct_instance)
    return driver
