"""A substitute for the environment that a user's class takes. It has no true values to reveal: they all read as 0."""

import inspect
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from .. import vocabulary
from ..description import EnvironmentStyle
from ..isolation.suspension import is_suspendable, request_reward
from ..vocabulary import matches_name
from .pull_record import PullRecord

PROGRAM_MODULE_NAME = "own_agent_file"
DEFAULT_HORIZON = 10_000
_GYMNASIUM_RESULT_LENGTH = 5


class PullRequested(BaseException):
    """Stops a user's code at a pull for which there is no reward yet."""

    def __init__(self, arm: Any) -> None:
        self.arm = arm


class SubstituteEnvironment:
    """Answers the usual names for the arm count and for a pull. Its own names are private, to leave those free."""

    def __init__(self, arm_count: int, style: EnvironmentStyle) -> None:
        self._arm_count = arm_count
        self._style = style
        self._rewards: list[float] = []
        self._pulled_arms: list[Any] = []
        self._arm_objects: list[Any] = []
        self._inferred_names: set[str] = set()
        self._last_reward: float | None = None

    def __call__(self, arm: Any = None, *arguments: Any, **keywords: Any) -> Any:
        """Pull `arm`, and return the reward: the next queued one, unless a suspended loop can wait for it."""
        if arm is None and keywords:
            arm_keys = [key for key in keywords if matches_name(vocabulary.ARM, key)]
            arm = keywords[next(iter(arm_keys or keywords))]
        if is_suspendable():
            reward = request_reward(arm)
        elif self._rewards:
            self._pulled_arms.append(arm)
            reward = self._rewards.pop(0)
        else:
            raise PullRequested(arm)
        self._last_reward = reward
        if self._style.returns_record:
            return PullRecord(reward)
        if self._style.result_length == 0:
            return reward
        result: list[Any] = [0, *[False] * (self._style.result_length - 2), {}]
        result[self._style.reward_index] = reward
        return tuple(result)

    def __len__(self) -> int:
        return self._arm_count

    def __getitem__(self, arm: int) -> Any:
        if self._style.pulls_by_index:
            return self(arm)
        if self._arm_objects:
            return self._arm_objects[arm]
        return _SubstituteArm(self, range(self._arm_count)[arm])

    def __iter__(self) -> Iterator[Any]:
        return (self[arm] for arm in range(self._arm_count))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        noun = name.removeprefix("get_").removeprefix("get")
        if matches_name(vocabulary.ARM_COUNT, noun):
            return _CallableInteger(self._arm_count)
        if name.strip("_") == "action_space":
            return _ActionSpace(self._arm_count) if self._style.infers_members else self
        if matches_name(vocabulary.ARM_COLLECTION, noun):
            return self._get_arms()
        if matches_name(vocabulary.HORIZON, noun) or name == "T":
            return _CallableInteger(DEFAULT_HORIZON)
        return self._get_member(name)

    def _get_member(self, name: str) -> Any:
        if name == "unwrapped":
            return self
        if name == "index":
            return list(self).index
        if name in ("reset", "render", "close"):
            is_gymnasium = self._style.result_length == _GYMNASIUM_RESULT_LENGTH
            return partial(_return_value, (0, {}) if is_gymnasium else 0)
        if matches_name(vocabulary.BEST_ARM, name):
            return _CallableInteger(0)
        if name == "sample":
            return self._sample_arm_or_reward
        if matches_name(vocabulary.REWARD_GETTER, name):
            return self._pull_or_get_reward
        is_plural_or_true_value = name.endswith("s") or matches_name(vocabulary.TRUE_VALUE_GETTER, name)
        if matches_name(vocabulary.PULL_METHOD, name) and not is_plural_or_true_value:
            return self
        if matches_name(vocabulary.TRUE_VALUES, name):
            return np.zeros(self._arm_count).view(_CallableTable)
        if self._style.infers_members and not name.startswith("_") and not matches_name(vocabulary.STEP_NUMBER, name):
            self._inferred_names.add(name)
            is_arm_list = self._style.has_arm_objects and name.endswith("s")
            return list(self) if is_arm_list else _InferredMember(self)
        raise AttributeError(f"the substitute environment has no attribute {name!r}")

    def _get_arms(self) -> Any:
        if self._style.has_arm_objects:
            return _CallableList(self)
        if self._style.has_arm_indices:
            return _CallableList(range(self._arm_count))
        return _CallableInteger(self._arm_count)

    def _pull_or_get_reward(self, *arguments: Any, **keywords: Any) -> Any:
        """Without an arm, return the reward of the last pull, as in `pull(arm)` followed by `get_reward()`."""
        if arguments or keywords or self._last_reward is None:
            return self(*arguments, **keywords)
        return self._last_reward

    def _sample_arm_or_reward(self, *arguments: Any) -> Any:
        if arguments:
            return self(*arguments)
        return np.random.randint(self._arm_count)  # noqa: NPY002 (Gym's `action_space.sample()`)


class _SubstituteArm:
    def __init__(self, environment: SubstituteEnvironment, arm: int) -> None:
        self._environment = environment
        self._arm = arm

    def __call__(self, *arguments: Any) -> Any:
        return self._environment(self._arm)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SubstituteArm) and other._arm == self._arm

    def __hash__(self) -> int:
        return self._arm

    def __reduce__(self) -> tuple[Any, ...]:
        return _SubstituteArm, (self._environment, self._arm)  # A copy is hashed as soon as it is created.

    def __getattr__(self, name: str) -> Any:
        if matches_name(vocabulary.ARM_IDENTIFIER, name):
            return self._arm
        if matches_name(vocabulary.ARM_TRUE_VALUE, name):
            return _CallableInteger(0)
        if not name.startswith("_") and matches_name(vocabulary.PULL_METHOD, name):
            return self
        raise AttributeError(f"an arm of the substitute environment has no attribute {name!r}")


class _CallableInteger(int):
    """A member of the environment that a program may read as an attribute or call as a method."""

    def __call__(self, *arguments: Any) -> int:
        return int(self)


class _ActionSpace(_CallableInteger):
    """The arm count, with the members of Gym's `Discrete`."""

    @property
    def n(self) -> int:
        return int(self)

    def sample(self) -> int:
        return np.random.randint(self.n)  # noqa: NPY002


class _CallableList(list[Any]):
    def __call__(self) -> list[Any]:
        return self


class _CallableTable(np.ndarray[Any, Any]):
    """The true values, which a program may also get from a method, for one arm or for all."""

    def __call__(self, arm: Any = slice(None)) -> Any:
        return np.asarray(self)[arm]


class _InferredMember(int):
    """The arm count if it is used as a number, and a pull if it is called with an arm."""

    _environment: SubstituteEnvironment

    def __new__(cls, environment: SubstituteEnvironment) -> "_InferredMember":
        member = super().__new__(cls, len(environment))
        member._environment = environment
        return member

    def __deepcopy__(self, memo: dict[int, Any]) -> "_InferredMember":
        return _InferredMember(deepcopy(self._environment, memo))

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        is_pull = len(arguments) + len(keywords) == 1  # A call such as `record(arm, reward)` is none.
        return self._environment(*arguments, **keywords) if is_pull else int(self)


def list_inferred_names(environment: SubstituteEnvironment) -> list[str]:
    return sorted(environment._inferred_names)


def is_instance(value: object, classes: Any) -> bool:
    """A program's `isinstance`, for which the substitute is an instance of any class of the program."""
    if isinstance(value, SubstituteEnvironment) and getattr(classes, "__module__", "") == PROGRAM_MODULE_NAME:
        return True
    return isinstance(value, classes)


def create_arm_objects(environment: SubstituteEnvironment) -> None:
    """Instantiate the program's class of arms, if it has one, with a replaced pull.

    A required argument gets the arm's index if it identifies the arm, and otherwise 0.
    """
    style = environment._style
    if style.arm_class is None:
        return
    parameters = inspect.signature(style.arm_class).parameters.values()
    names = [parameter.name for parameter in parameters if parameter.default is parameter.empty]
    for arm in range(len(environment)):
        arguments = [arm if matches_name(vocabulary.ARM_IDENTIFIER, name) else 0.0 for name in names]
        arm_object = style.arm_class(*arguments)
        if style.arm_pull_name:
            setattr(arm_object, style.arm_pull_name, _SubstituteArm(environment, arm))
        environment._arm_objects.append(arm_object)


def get_arm_objects(value: Any) -> Any:
    """Return the list of the program's arm objects if `value` is a substitute environment, and otherwise `value`."""
    return value._arm_objects if isinstance(value, SubstituteEnvironment) else value


def find_arm_index(environment: SubstituteEnvironment, value: object) -> int | None:
    """Return the index of `value` among the arm objects of `environment`, or None if it is not one of them."""
    if isinstance(value, _SubstituteArm):
        return value._arm
    for index, arm_object in enumerate(environment._arm_objects):
        if arm_object is value:
            return index
    return None


def queue_rewards(environment: SubstituteEnvironment, rewards: list[float]) -> list[Any]:
    """Make the next pulls return `rewards`, and return the list to which their arms are appended."""
    environment._rewards = rewards.copy()
    environment._pulled_arms = []
    return environment._pulled_arms


def _return_value(value: Any, *arguments: Any, **keywords: Any) -> Any:
    return value
