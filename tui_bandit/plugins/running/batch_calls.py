"""Calls one method of every instance in a batch. A driver's bookkeeping for each call costs more than most methods."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import attrgetter
from typing import Any

import numpy as np

from ...engine.array_types import IndexArray
from ..description import AgentDescription, Argument, Method, Packing, Role
from ..isolation.watchdog import WATCHDOG
from .driver import AgentDriver

_INDEX_TYPES = {int, np.int64}
_IMMUTABLE_TYPES = (int, float, str, type(None))


def can_share_stream(description: AgentDescription) -> bool:
    """Return whether instances can draw from one stream. They cannot if their code is replayed up to a pull."""
    return not (description.is_suspended or description.pulls_in_choose)


def supports_batch_calls(description: AgentDescription) -> bool:
    """Return whether a step is one call that returns an arm number and one that takes the reward."""
    learn = description.learn
    if learn is None or not learn.has_role(Role.REWARD) or learn.packing is not Packing.SEPARATE:
        return False
    if description.start or description.count or description.deferred_update or description.choice_attribute:
        return False
    if description.choose.is_property:
        return False
    arguments = (*description.choose.arguments, *learn.arguments)
    if any(argument.is_keyword_only or argument.is_batched for argument in arguments):
        return False
    return can_share_stream(description) and not description.has_role(Role.ENVIRONMENT, Role.HISTORY)


def choose_arms(drivers: list[AgentDriver]) -> IndexArray:
    """Return the arm that each instance chooses."""
    description = drivers[0].description
    results = _call_instances(drivers, description.choose, {})
    if set(map(type, results)) <= _INDEX_TYPES:
        arms: IndexArray = np.array(results) - description.first_arm_number
        if arms.min() >= 0 and arms.max() < drivers[0].arm_count:
            return arms
    return np.array([drivers[0].convert_to_arm(result, description.choose) for result in results])


def learn_rewards(drivers: list[AgentDriver], arms: IndexArray, rewards: list[float]) -> None:
    """Give each instance the reward for the arm that it chose."""
    description = drivers[0].description
    assert description.learn is not None
    arm_numbers = (arms.astype(np.intp) + description.first_arm_number).tolist()
    _call_instances(drivers, description.learn, {Role.ARM: arm_numbers, Role.REWARD: rewards})
    for driver in drivers:
        driver.step_count += 1


def _call_instances(drivers: list[AgentDriver], method: Method, columns: dict[Role, Sequence[Any]]) -> list[Any]:
    bound_methods = map(attrgetter(f"instance.{method.name}"), WATCHDOG.track_items(drivers))
    arguments = [columns.get(argument.role) or _iter_values(drivers, argument) for argument in method.arguments]
    rows = zip(*arguments, strict=False) if arguments else repeat(())
    return [bound_method(*row) for bound_method, row in zip(bound_methods, rows, strict=False)]


def _iter_values(drivers: list[AgentDriver], argument: Argument) -> Iterable[Any]:
    """Return the value of `argument` for each driver."""
    if argument.role is Role.STEP_NUMBER:  # With situations, each instance counts its own steps.
        first_step_number = drivers[0].description.first_step_number
        return [driver.step_count + first_step_number for driver in drivers]
    if argument.role in (Role.SETTING, Role.ARM_COUNT, Role.OBSERVATION):
        value = drivers[0].get_argument_value(argument)
        if isinstance(value, _IMMUTABLE_TYPES):
            return repeat(value)
    return [driver.get_argument_value(argument) for driver in drivers]
