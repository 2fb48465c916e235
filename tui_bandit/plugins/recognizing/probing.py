"""Plays a few steps with a user's class, to confirm how it is driven and to record its tables."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

import numpy as np

from ...engine.array_types import FloatArray
from ...engine.errors import InputError
from ..description import AgentDescription, Role
from ..isolation.guard import ProgramError, ProgramTimeoutError
from ..running.attributes import get_attributes, list_attribute_paths, read_owned_table, read_table
from ..running.environment import list_inferred_names
from ..running.loop_driver import Driver, create_driver

_ARM_COUNT = 10  # The book's number, which a class without an argument for it most likely assumes.
_OTHER_ARM_COUNT = 7
_MAX_FIXED_ARM_COUNT = 101  # A longer list is a history of steps.
# Negative rewards make a greedy agent change arms. An agent for 0/1 rewards may reject them.
_REAL_REWARDS = [-0.3, -0.8, 0.4, -1.7, -0.6, 1.0, -2.2, -1.1, 0.7, -0.5, -1.4, 0.2] * 2
_BINARY_REWARDS = [0.0, 1.0, 0.0] * 8
# Each sequence has a contrast, to which an agent that learns responds differently.
_REWARD_SEQUENCES = (
    (_REAL_REWARDS, [-5 * reward for reward in _REAL_REWARDS]),
    (_BINARY_REWARDS, [1 - reward for reward in _BINARY_REWARDS]),
)


@dataclass
class Probe:
    """The observations of one short run.

    Attributes:
        histories: Each table by its path, initially and after each step.
        learned_paths: The tables that differ with other rewards.
        is_learning: Whether the run succeeded, and showed that the class learns from the rewards that it is given.
        is_rejected: Whether it played, but in a way that would give wrong results. `error` says why.
        changes_choices: Whether it chose other arms with other rewards.
        notes: Sentences for the user on why it was selected.
    """

    description: AgentDescription
    arm_count: int = _ARM_COUNT
    arms: list[int] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    histories: dict[str, list[FloatArray]] = field(default_factory=dict)
    learned_paths: set[str] = field(default_factory=set)
    is_learning: bool = False
    is_rejected: bool = False
    changes_choices: bool = False
    needs_binary_rewards: bool = False
    last_arm_attributes: list[str] | None = None
    choice_counters: list[str] | None = None
    inferred_names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    driver: Driver | None = None
    error: InputError | None = None

    @property
    def instance(self) -> Any:
        return None if self.driver is None else self.driver.instance

    def read_table(self, path: str) -> FloatArray | None:
        return None if self.driver is None else read_owned_table(self.driver.get_table_owners(), path, self.arm_count)


def measure_progress(probe: Probe) -> tuple[bool, bool, int, bool]:
    return probe.is_learning, probe.error is None, len(probe.arms), probe.driver is not None


def probe_description(description: AgentDescription, settings: Mapping[str, Any], first_step: str | None) -> Probe:
    """Probe with step numbers from `first_step`. By default they start at 1, or at 0 if they serve as arm indices."""
    if first_step not in (None, "0", "1"):
        raise InputError(f"first_step must be 0 or 1, not {first_step!r}.")
    probe = _probe_arm_numbers(replace(description, first_step_number=int(first_step or 1)), settings)
    if first_step is None and description.has_role(Role.STEP_NUMBER) and probe.arms[:3] == [1, 2, 3]:
        zero_based_probe = _probe_rewards(replace(description, first_step_number=0), settings)
        if zero_based_probe.arms[:4] == [0, 1, 2, 3]:
            return zero_based_probe
    return probe


def _probe_arm_numbers(description: AgentDescription, settings: Mapping[str, Any]) -> Probe:
    """Probe with arms from 0, or from 1 if it never chooses 0 and its tables then follow its pulls."""
    probe = _probe_rewards(description, settings)
    if probe.driver is None or 0 in probe.arms or _tracks_pulls(probe) or isinstance(probe.error, ProgramTimeoutError):
        return probe
    one_based_probe = _probe_rewards(replace(description, first_arm_number=1), settings)
    return one_based_probe if one_based_probe.is_learning and _tracks_pulls(one_based_probe) else probe


def _tracks_pulls(probe: Probe) -> bool:
    """Return whether the run succeeded, and a table changed only at the arms that were pulled."""
    if probe.error is not None:
        return False
    return any(classify_history(probe, history) not in ("constant", "other") for history in probe.histories.values())


def _probe_rewards(description: AgentDescription, settings: Mapping[str, Any]) -> Probe:
    probes = []
    for rewards, contrast_rewards in _REWARD_SEQUENCES:
        probe = _run_probe(description, settings, rewards)
        probes.append(probe)
        if probe.error is None:
            contrast = _run_probe(description, settings, contrast_rewards)
            _compare_probes(probe, contrast)
            contrast_rewards = contrast_rewards if contrast.error is None else rewards
        if probe.is_learning and description.guesses_arm_count and not follows_arm_count(probe, settings):
            _reject_probe(probe, "ignores the number of arms.")
        if probe.is_learning and description.is_suspended:
            _verify_single_pulls(probe)
            _verify_no_lookahead(probe)
            _verify_replay(probe, settings, contrast_rewards)
        if probe.is_rejected:
            return probe
        if probe.is_learning or probe.driver is None or isinstance(probe.error, ProgramTimeoutError):
            break
    best_probe = max(probes, key=measure_progress)
    best_probe.needs_binary_rewards = best_probe.error is None and probes[0].error is not None
    return best_probe


def _run_probe(description: AgentDescription, settings: Mapping[str, Any], rewards: list[float]) -> Probe:
    probe = Probe(description)
    try:
        with _silence_program(description):
            description.guard.call(_play_steps, probe, settings, rewards)
    except InputError as error:
        probe.error = error
    return probe


@contextmanager
def _silence_program(description: AgentDescription) -> Iterator[None]:
    description.guard.reports_output = False
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        description.guard.reports_output = True


def _play_steps(probe: Probe, settings: Mapping[str, Any], rewards: list[float]) -> None:
    description = probe.description
    if not description.takes_arm_count:
        probe.arm_count = _infer_arm_count(create_driver(description, _MAX_FIXED_ARM_COUNT, settings))
    driver = create_driver(description, probe.arm_count, settings)
    probe.driver = driver
    _record_tables(probe, driver)
    for reward in rewards:
        arm = driver.choose_arm()
        if not description.is_suspended:
            _record_choice(probe, arm)
        driver.learn_reward(arm, reward)
        probe.arms.append(arm)
        probe.rewards.append(reward)
        _record_tables(probe, driver)
    probe.inferred_names = list_inferred_names(driver.environment)
    if description.is_suspended:
        with suppress(ProgramError):  # Its loop may have ended.
            _discount_suspended_pulls(probe, [*probe.arms, driver.choose_arm()])


def _compare_probes(probe: Probe, contrast: Probe) -> None:
    """Find what depends on the rewards, given a run that differs in nothing else."""
    for path, history in probe.histories.items():
        if not np.array_equal(history, contrast.histories.get(path, history), equal_nan=True):
            probe.learned_paths.add(path)
    probe.changes_choices = probe.arms[: len(contrast.arms)] != contrast.arms
    behaviors = {classify_history(probe, probe.histories[path]) for path in probe.learned_paths}
    if probe.description.reward_site is None:
        probe.is_learning = probe.changes_choices or bool(behaviors)
    else:  # Any random draw changes some table, such as the samples of Thompson sampling.
        probe.is_learning = probe.changes_choices or bool(behaviors & {"estimates", "sums"})


def follows_arm_count(probe: Probe, settings: Mapping[str, Any]) -> bool:
    """Return whether the length of its tables follows the argument that gets the arm count."""
    arm_count = None
    with suppress(InputError), _silence_program(probe.description):
        arm_count = _infer_arm_count(create_driver(probe.description, _OTHER_ARM_COUNT, settings))
    return arm_count == _OTHER_ARM_COUNT


def _verify_single_pulls(probe: Probe) -> None:
    """Reject a run that repeats every pull and learns from one of the two. The other call is then no pull."""
    histories = [probe.histories[path][-len(probe.arms) :] for path in probe.learned_paths]
    if not histories or probe.arms[::2] != probe.arms[1::2]:
        return
    changes = np.diff(np.nan_to_num(np.hstack(histories)), axis=0)
    if changes[::2].any() != changes[1::2].any():
        _reject_probe(probe, "pulls each arm twice in a step.")


def _verify_no_lookahead(probe: Probe) -> None:
    """Reject a run that pulls all arms in order before each choice. Those calls read values, and are no pulls."""
    all_arms = list(range(probe.arm_count))
    period = probe.arm_count + 1
    starts = {index for index in range(len(probe.arms)) if probe.arms[index : index + probe.arm_count] == all_arms}
    if probe.arm_count >= _OTHER_ARM_COUNT and any(index + period in starts for index in starts):
        _reject_probe(probe, "reads the reward of every arm before it chooses one.")


def _reject_probe(probe: Probe, reason: str) -> None:
    method = probe.description.choose
    probe.is_learning = False
    probe.is_rejected = True
    probe.error = ProgramError(f"{method.location}: {method.name} {reason}")


def _verify_replay(probe: Probe, settings: Mapping[str, Any], other_rewards: list[float]) -> None:
    """Require the same run again while another is in progress, as undo and batches do."""

    def is_repeated() -> bool:
        drivers = [create_driver(probe.description, probe.arm_count, settings) for _ in range(2)]
        for arm, *rewards in zip(probe.arms, probe.rewards, other_rewards, strict=True):
            if drivers[0].choose_arm() != arm:
                return False
            drivers[0].learn_reward(arm, rewards[0])
            drivers[1].learn_reward(drivers[1].choose_arm(), rewards[1])
        return True

    with suppress(ProgramError), _silence_program(probe.description):
        if probe.description.guard.call(is_repeated):
            return
    _reject_probe(probe, "keeps its state in global variables, so its runs are not independent.")


def _infer_arm_count(driver: Driver) -> int:
    values = [value for owner in driver.get_table_owners().values() for value in get_attributes(owner).values()]
    values += [inner_value for value in values for inner_value in get_attributes(value).values()]
    tables = [value for value in values if isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim)]
    lengths = Counter(len(table) for table in tables if 1 < len(table) < _MAX_FIXED_ARM_COUNT)
    return lengths.most_common(1)[0][0] if lengths else _ARM_COUNT


def _record_choice(probe: Probe, arm: int) -> None:
    """Keep the attributes that have stored every choice so far, and those that have counted every one."""
    attributes = get_attributes(probe.instance)
    arm_number = arm + probe.description.first_arm_number
    names = attributes if probe.last_arm_attributes is None else probe.last_arm_attributes
    probe.last_arm_attributes = [name for name in names if _holds_arm(attributes.get(name), arm_number)]
    names = attributes if probe.choice_counters is None else probe.choice_counters
    probe.choice_counters = []
    for name in probe.histories.keys() & set(names):
        table = read_table(probe.instance, name, probe.arm_count)
        if table is not None and table[arm] == probe.histories[name][-1][arm] + 1:
            probe.choice_counters.append(name)


def _holds_arm(value: object, arm: int) -> bool:
    if isinstance(value, list) and value:
        value = value[-1]
    return isinstance(value, Integral) and not isinstance(value, bool) and value == arm


def _record_tables(probe: Probe, driver: Driver) -> None:
    """Append to the history of each attribute that has been a table since the first step or earlier."""
    owners = driver.get_table_owners()
    paths = list(probe.histories)
    if len(probe.arms) <= 1:
        paths = [prefix + path for prefix, owner in owners.items() for path in list_attribute_paths(owner)]
        paths = [path for path in paths if path != probe.description.choose.name]  # Reading that property is a choice.
    for path in dict.fromkeys(paths):
        table = read_owned_table(owners, path, probe.arm_count)
        if table is None:
            probe.histories.pop(path, None)
        else:
            probe.histories.setdefault(path, []).append(table)


def _discount_suspended_pulls(probe: Probe, choices: list[int]) -> None:
    """Find the tables that count a pull before it is made, and subtract that pull from their histories."""
    pending_counts = np.eye(probe.arm_count)[choices]
    probe.choice_counters = []
    for path, history in probe.histories.items():
        if np.array_equal(np.diff(history, axis=0), pending_counts[1:]) and len(set(choices)) > 1:
            probe.choice_counters.append(path)
            history[:] = list(history - pending_counts)


def classify_history(probe: Probe, history: list[FloatArray]) -> str:
    """Return "counts", "sums", "estimates" (sample averages), "local" (only pulled arms change), or another word."""
    changes = np.diff(np.nan_to_num(history, posinf=0, neginf=0), axis=0)
    if not changes.any():
        return "constant"
    arms = np.array(probe.arms)
    counts = np.bincount(arms, minlength=probe.arm_count)
    sums = np.bincount(arms, probe.rewards, minlength=probe.arm_count)
    is_pulled = counts > 0
    for behavior, totals in (("counts", counts), ("sums", sums)):
        if np.allclose(changes.sum(axis=0), totals, atol=1e-3):
            return behavior
    if np.allclose(history[-1][is_pulled], sums[is_pulled] / counts[is_pulled], atol=1e-3):
        return "estimates"
    changes[np.arange(len(changes)), arms[-len(changes) :]] = 0
    return "other" if changes.any() else "local"
