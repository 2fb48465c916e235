"""What was recognized in a user's class: how to construct it, call it and read it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from inspect import Parameter as SignatureParameter
from typing import Any, NamedTuple

from .isolation.guard import Guard
from .syntax.reward_sites import RewardSite

REQUIRED = SignatureParameter.empty
TABLE_KINDS = ("estimates", "counts", "preferences")
OVERRIDE_KEYS = ("choose", "learn", "initialize", "arms", "environment", "first_step", *TABLE_KINDS)
BINARY_REWARD_ADVICE = "In a trial it failed with rewards other than 0 and 1. --bandit bernoulli gives only those."


class Role(Enum):
    """The value that an argument receives."""

    ARM_COUNT = auto()
    ARM_LIST = auto()  # [0, 1, …]
    ZERO_TABLE = auto()  # A placeholder with a zero for each arm.
    ENVIRONMENT = auto()
    GENERATOR = auto()
    LEGACY_GENERATOR = auto()  # A `RandomState`.
    SEED = auto()
    SETTINGS = auto()  # A dictionary of the arm count and the settings, as in RL-Glue.
    SETTING = auto()  # A value from the SPEC, or else the default.
    ARM = auto()
    REWARD = auto()
    STEP_NUMBER = auto()
    OBSERVATION = auto()
    HISTORY = auto()  # A list of `(arm, reward)` for the earlier steps.
    NO_VALUE = auto()  # None, for the previous arm and reward at the first step.
    ZERO_REWARD = auto()  # The same, for a method that needs a number.


_PROBLEM_ROLES = (Role.ARM_COUNT, Role.ARM_LIST, Role.ZERO_TABLE, Role.ENVIRONMENT, Role.SETTINGS)


class Packing(Enum):
    """How a method receives its `arguments`. The value is their format in `Method.format_call`."""

    SEPARATE = "{}"
    DICTIONARY = "{{{}}}"
    TUPLE = "({})"
    RECORD = "record of {}"


class Argument(NamedTuple):
    name: str
    role: Role
    default: Any = REQUIRED
    is_keyword_only: bool = False
    is_integer: bool = False  # Whether a whole number is passed as an `int`.
    is_dictionary_key: bool = False  # Whether it is read from `**kwargs`, and so is left out if it is None.
    is_table: bool = False  # Whether a number is passed as an array with that value for each arm.
    is_batched: bool = False  # Whether the arm or the reward is passed as an array of length 1.
    is_horizon: bool = False  # Whether it is the number of steps of the method's loop.
    is_supplied: bool = False  # Whether it is required, and `default` is a value of ours.
    history_keys: tuple[str, ...] = ()  # The keys of the arms and the rewards, if a history is a dictionary of lists.


class Method(NamedTuple):
    """A method and its source position. In a notebook, `file_name` is "PATH, cell N"."""

    name: str
    arguments: tuple[Argument, ...]
    file_name: str
    line_number: int
    packing: Packing = Packing.SEPARATE  # Otherwise `arguments` are the fields of its only argument.
    is_property: bool = False

    @property
    def location(self) -> str:
        return f"{self.file_name}, line {self.line_number}"

    def has_role(self, role: Role) -> bool:
        return any(argument.role is role for argument in self.arguments)

    def format_call(self) -> str:
        if self.is_property:
            return f"the property {self.name}"
        names = ", ".join(argument.name for argument in self.arguments)
        return f"{self.name}({self.packing.value.format(names)})"


@dataclass(frozen=True, eq=False)
class Construction:
    """A call of one of the program's classes, which each driver makes anew.

    Attributes:
        user_class: The class.
        values: The positional arguments. A value may be a further `Construction`.
        keywords: The keyword arguments.
        other_arguments: The arguments that get a value by their role, such as the arm count.
    """

    user_class: Any
    values: tuple[Any, ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)
    other_arguments: tuple[Argument, ...] = ()

    @property
    def takes_arm_count(self) -> bool:
        if any(argument.role in _PROBLEM_ROLES for argument in self.other_arguments):
            return True
        values = (*self.values, *self.keywords.values())
        return any(isinstance(value, Construction) and value.takes_arm_count for value in values)


class EnvironmentStyle(NamedTuple):
    """What a class expects of its environment."""

    has_arm_objects: bool = False  # Whether `arms` is a list of objects, rather than a number.
    result_length: int = 0  # The length of the tuple that a Gym-style pull returns, or 0 for a plain reward.
    reward_index: int = 1  # The index of the reward in that tuple.
    pulls_by_index: bool = False  # Whether it replaces a list with each arm's reward.
    arm_class: type | None = None  # The program's own class of arm objects, which may hold the estimates.
    arm_pull_name: str = ""  # The method of `arm_class` that is replaced, if it has one.
    has_arm_indices: bool = False  # Whether `arms` is [0, 1, …].
    infers_members: bool = False  # Whether a member with an unknown name means what its use suggests.
    returns_record: bool = False  # Whether a pull returns a dictionary or an object that holds the reward.


@dataclass(frozen=True, eq=False)
class AgentDescription:
    """How to drive a user's class. `AgentDriver` does so.

    Attributes:
        user_class: The class.
        guard: The boundary for every call of its code.
        constructor: Its `__init__`.
        initialize: A method to call after the constructor.
        start: A method that returns the first arm, if `learn` returns each later one, as in RL-Glue.
        choose: The method that returns an arm, or that pulls one from the environment.
        learn: The method that takes the reward, or None if `choose` also learns or takes the history.
        pulls_in_choose: Whether `choose` pulls an arm from the environment.
        select: A method that `choose` calls for the arm that it then pulls.
        own_pull: The method by which a class that is also its own bandit draws a reward. It is replaced.
        is_suspended: Whether it is suspended at each pull, by a `LoopDriver`.
        horizon_names: The settings that may give the length of its loop.
        reward_site: The expression of the program that is replaced by a pull.
        own_environment: The program's own environment, which it gets instead of the substitute.
        environment_pull_name: The method of `own_environment` to call between `choose` and `learn`.
        is_learning: Whether its choices or tables depended on the rewards of a trial.
        needs_binary_rewards: Whether it failed in a trial, but not in one with rewards of 0 and 1.
        has_sized_object: Whether an object in the SPEC gets the arm count.
        guesses_arm_count: Whether an argument with an unknown name gets the arm count.
        choice_attribute: The attribute in which `choose` leaves the arm, if it returns none.
        first_step_number: The value of an argument with the role `STEP_NUMBER` at the first step.
        first_arm_number: The number that the class gives to the first arm, 0 or 1.
        count: A method that takes only the arm, to call before `learn`.
        deferred_update: A method to call after `learn`, which only stores the reward.
        environment_style: The form of the substitute environment.
        dictionary_settings: The keys of the argument with the role `SETTINGS`.
        tables: An attribute path, such as "policy.Q", for each of `TABLE_KINDS` that was found.
        last_arm_attributes: The attributes in which the class remembers its choice.
        choice_counters: The tables in which `choose`, rather than `learn`, counts the pull.
        fixed_arm_count: The number of arms, if the class has no argument for it and its tables show it.
        shared_generators: The random generators that are global or class variables.
        is_documented_protocol: Whether it has `__init__(arms, rng)`, `choose()` and `learn(arm, reward)`.
        notes: Sentences for the user on what was assumed or left undecided.
    """

    user_class: type
    guard: Guard
    constructor: Method
    choose: Method
    learn: Method | None
    initialize: Method | None = None
    start: Method | None = None
    pulls_in_choose: bool = False
    select: Method | None = None
    own_pull: Method | None = None
    is_suspended: bool = False
    horizon_names: tuple[str, ...] = ()
    reward_site: RewardSite | None = None
    own_environment: Construction | None = None
    environment_pull_name: str = ""
    is_learning: bool = False
    needs_binary_rewards: bool = False
    has_sized_object: bool = False
    guesses_arm_count: bool = False
    choice_attribute: str = ""
    first_step_number: int = 1
    first_arm_number: int = 0
    count: Method | None = None
    deferred_update: Method | None = None
    environment_style: EnvironmentStyle = field(default_factory=EnvironmentStyle)
    dictionary_settings: tuple[Argument, ...] = ()
    tables: Mapping[str, str] = field(default_factory=dict)
    last_arm_attributes: tuple[str, ...] = ()
    choice_counters: tuple[str, ...] = ()
    fixed_arm_count: int | None = None
    shared_generators: tuple[Any, ...] = ()
    is_documented_protocol: bool = False
    notes: tuple[str, ...] = ()

    @property
    def methods(self) -> list[Method]:
        """The methods that the driver calls."""
        methods = (self.constructor, self.initialize, self.start, self.choose, self.count, self.learn)
        return [method for method in (*methods, self.deferred_update) if method is not None]

    @property
    def settings(self) -> dict[str, Argument]:
        """The arguments that a SPEC can set, by name."""
        arguments = [argument for method in self.methods for argument in method.arguments]
        settings: dict[str, Argument] = {}
        for argument in (*arguments, *self.dictionary_settings):
            if argument.role is Role.SETTING:
                settings.setdefault(argument.name, argument)
        return settings

    @property
    def takes_arm_count(self) -> bool:
        if self.has_sized_object or any(argument.is_table for argument in self.settings.values()):
            return True
        if self.own_environment is not None and not self.own_environment.takes_arm_count:
            return self.has_role(Role.ARM_COUNT)
        return self.has_role(*_PROBLEM_ROLES)

    def takes_keys(self, keys: Iterable[str]) -> bool:
        """Return whether each of a SPEC's `keys` is a setting or an override."""
        return set(keys) <= {*self.settings, *OVERRIDE_KEYS}

    def has_role(self, *roles: Role) -> bool:
        return any(method.has_role(role) for method in self.methods for role in roles)

    def format_summary(self) -> str:
        """Return what was recognized, as a phrase."""
        parts = [self.constructor._replace(name=self.user_class.__name__).format_call()]
        if self.initialize is not None:
            parts.append(f"then {self.initialize.format_call()}")
        if self.learn is None and self.environment_pull_name:
            parts.append(f"chooses with {self.choose.format_call()}")
        elif self.learn is None or self.start is not None:
            parts.append(f"chooses and learns in {self.choose.format_call()}")
        else:
            parts.append(f"chooses with {self.choose.format_call()}")
            if self.count is not None:
                parts.append(f"counts with {self.count.format_call()}")
            parts.append(f"learns with {self.learn.format_call()}")
            if self.deferred_update is not None:
                parts.append(f"then {self.deferred_update.format_call()}")
        parts += [f"{kind} in {path}" for kind, path in self.tables.items()]
        return "; ".join(parts + self._list_replacements())

    def _list_replacements(self) -> list[str]:
        parts = []
        if self.own_environment is not None:
            parts.append(f"its environment is a {self.own_environment.user_class.__name__}")
        elif self.has_role(Role.ENVIRONMENT):
            parts.append("its environment is replaced by this bandit")
        if self.guesses_arm_count:
            names = [argument.name for argument in self.constructor.arguments if argument.role is Role.ARM_COUNT]
            parts.append(f"{names[0]} is the number of arms")
        if self.first_arm_number:
            parts.append("it numbers the arms from 1")
        if self.reward_site is not None:
            parts.append(f"{self.reward_site.label} is replaced by this bandit")
        if self.is_suspended and self.pulls_in_choose:
            parts.append("it is suspended at each pull")
        if self.own_pull is not None:
            parts.append(f"{self.own_pull.format_call()} is replaced by this bandit")
        return parts
