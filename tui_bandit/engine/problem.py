"""A bandit problem, and the quantities that follow from its definition."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .arm_values import parse_float
from .array_types import FloatArray
from .dataset import Dataset
from .errors import InputError
from .number_format import NumberFormatter, format_count, format_exact, format_readable
from .parameters import format_value, parse_bounded_integer
from .problem_fields import parse_problem_fields
from .problem_parameters import DEFAULT_DISTRIBUTIONS, DRIFT, MEANS, NOISE, OFFSET, PROBLEM_PARAMETERS
from .value_distribution import ValueDistribution

_USUAL_SIGMA_COUNT = 2
_MAX_DESCRIBED_NOISE_COUNT = 5


@dataclass(frozen=True, init=False)
class Problem:
    """A k-armed bandit problem. The default is the book's 10-armed testbed.

    Every argument is optional, and a number may also be given as text, such as "1/16". The arguments' names are
    also the keys of a problem in saved runs, lessons and JSON.

    Args:
        bandit: "gaussian", or "bernoulli" for rewards of 0 or 1.
        arms: The number of arms.
        means: The true values, or a row of them for each situation. Without it, each run draws its own.
        noise: The standard deviation of a Gaussian reward, or one for each arm.
        offset: A constant added to every true value.
        drift: The standard deviation of each true value's change per step.
        switch_every: The number of steps between sudden changes of the true values, or 0 for none.
        situations: The number of sets of true values, of which each step draws one.
        cue: "shown" if the agent is told the situation, or "hidden".
        data: Observed rewards from `read_data`. It excludes every other argument.
        means_from: The distribution of random true values: "normal:MEAN,SD", "uniform:LOW,HIGH" or "beta:A,B".
            The default is "normal:0,1", or "uniform:0,1" for Bernoulli arms.

    Raises:
        InputError: If a value is out of range, or two values conflict.
    """

    bandit: str
    arms: int
    means: tuple[float, ...] | None  # Concatenated in situation order.
    noise: float | tuple[float, ...]
    offset: float
    drift: float
    switch_every: int
    situations: int
    cue: str
    data: Dataset | None
    means_from: ValueDistribution | None

    def __init__(
        self,
        bandit: str | None = None,
        arms: int | str | None = None,
        means: Iterable[float] | Iterable[Iterable[float]] | str | None = None,
        noise: float | Iterable[float] | str | None = None,
        offset: float | str | None = None,
        drift: float | str | None = None,
        switch_every: int | str | None = None,
        situations: int | str | None = None,
        cue: str | None = None,
        data: Dataset | None = None,
        means_from: str | ValueDistribution | None = None,
    ) -> None:
        arguments = (bandit, arms, means, means_from, noise, offset, drift, switch_every, situations, cue)
        raw_values = {}
        for parameter, argument in zip(PROBLEM_PARAMETERS, arguments, strict=True):
            if argument is not None:
                raw_values[parameter] = argument
        vars(self).update(parse_problem_fields(raw_values, data))  # A frozen dataclass refuses ordinary assignment.

    @property
    def is_bernoulli(self) -> bool:
        return self.bandit == "bernoulli"

    @property
    def is_stationary(self) -> bool:
        return not self.drift and not self.switch_every

    @property
    def has_constant_values(self) -> bool:
        """Whether every step of a run has the same true values."""
        return self.is_stationary and self.situations == 1

    @property
    def has_unit_rewards(self) -> bool:
        """Whether every reward lies in [0, 1]."""
        if self.data:
            return self.data.has_unit_rewards
        return self.is_bernoulli

    @property
    def value_bounds(self) -> tuple[float, float]:
        """The lowest and highest possible true value."""
        return (0, 1) if self.is_bernoulli else (-math.inf, math.inf)

    @cached_property
    def noise_by_arm(self) -> FloatArray:
        """The standard deviation of each Gaussian arm's rewards."""
        return np.full(self.arms, self.noise, float)

    @cached_property
    def max_noise(self) -> float:
        return float(self.noise_by_arm.max())

    @property
    def value_distribution(self) -> ValueDistribution:
        """The distribution of the true values before the offset is added, unless they are given as `means`."""
        return self.means_from or DEFAULT_DISTRIBUTIONS[self.bandit]

    @property
    def usual_value_range(self) -> tuple[float, float]:
        """A range that contains most random true values."""
        low, high = self.value_distribution.get_range(_USUAL_SIGMA_COUNT)
        return low + self.offset, high + self.offset

    @property
    def reward_baseline(self) -> float:
        """The level that a plot of rewards starts from: the mean of random Gaussian true values."""
        if self.is_bernoulli:
            return 0
        mean, _ = self.value_distribution.moments
        return mean + self.offset

    @property
    def cue_count(self) -> int:
        """The number of cues that an agent can distinguish, each with its own learned state."""
        return self.situations if self.cue == "shown" else 1

    @property
    def replay_length(self) -> int | None:
        """The number of rows of data that is replayed in order, or None if a run can go on indefinitely."""
        if self.data and self.data.in_order:
            return int(self.data.reward_counts[0])
        return None

    @cached_property
    def formatter(self) -> NumberFormatter:
        """A formatter with enough decimals to distinguish this problem's values."""
        if not self.means and not self.means_from:
            return NumberFormatter()
        values = self.means or self.value_distribution.get_range(_USUAL_SIGMA_COUNT)
        if self.is_bernoulli:
            spread = max(*values, 30 * self.drift)
        else:
            spread = max(max(values) - min(values), self.max_noise, 30 * self.drift)
        if spread == 0:
            spread = abs(values[0] + self.offset)
        return NumberFormatter.for_spread(spread or 1)

    def to_options(self) -> dict[str, str]:
        """Return each applicable value as text, so that `Problem(**options, data=self.data)` equals this problem."""
        if self.data:
            return {}
        options = {}
        for parameter in PROBLEM_PARAMETERS:
            value = getattr(self, parameter.field_name)
            if parameter is not MEANS and value is not None:
                options[parameter.field_name] = _format_field(value)
        if self.means:
            del options["arms"], options["situations"]
            rows = np.reshape(self.means, (self.situations, self.arms)).tolist()
            options["means"] = ";".join(",".join(map(format_exact, row)) for row in rows)
        if self.is_bernoulli:
            del options["noise"], options["offset"]
        return options

    def format_description(self) -> str:
        """Return a short description that reveals no true value."""
        if self.data:
            parts = [f"{self.arms} arms from {self.data.source_name}"]
            if self.data.in_order:
                parts.append("in order")
            return ", ".join(parts)

        parts = [f"{self.arms} {self.bandit.title()} arms"]
        if self.means_from:
            parts.append(f"means from {self.means_from.format_label()}")
        if isinstance(self.noise, tuple) and self.arms > _MAX_DESCRIBED_NOISE_COUNT:
            parts.append(f"noise {format_readable(min(self.noise))} to {format_readable(self.max_noise)}")
        elif self.noise != NOISE.default:
            parts.append(f"noise {','.join(map(format_readable, np.ravel(self.noise)))}")
        for parameter, value in ((OFFSET, self.offset), (DRIFT, self.drift)):
            if value != parameter.default:
                parts.append(f"{parameter.name} {format_readable(value)}")
        if self.switch_every:
            parts.append(f"a switch every {format_count(self.switch_every, 'step')}")
        if self.situations > 1:
            parts.append(f"{self.situations} situations, cue {self.cue}")
        return ", ".join(parts)

    def parse_reward(self, raw_value: float | str) -> float:
        """Validate a reward that a user supplies."""
        reward = parse_float(raw_value, "A reward")
        if self.is_bernoulli and reward not in (0, 1):
            raise InputError(f"A Bernoulli bandit pays 0 or 1, not {format_exact(reward)}.")
        if self.has_unit_rewards and not 0 <= reward <= 1:
            raise InputError(f"A reward in this problem must be from 0 to 1, not {format_exact(reward)}.")
        return reward

    def format_arm(self, arm: int) -> str:
        """Return the one label of the arm with this index: its name in the dataset, or else its number from 1."""
        if self.data:
            return self.data.arm_labels[arm]
        return str(arm + 1)

    def parse_arm(self, raw_value: int | str) -> int:
        """Convert an arm number, which counts from 1, to an arm index, which counts from 0."""
        return parse_bounded_integer("arm", raw_value, low=1, high=self.arms) - 1

    def compute_density(self, arm: int, true_value: float, reward: float) -> float:
        """Return the Gaussian density of `reward` for the arm with this index and true value."""
        noise: float = self.noise_by_arm.item(arm)
        z_score = min(abs(reward - true_value) / noise, 40)
        return math.exp(-z_score * z_score / 2) / (noise * math.sqrt(2 * math.pi))


def _format_field(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(format_exact, value))
    if isinstance(value, ValueDistribution):
        return str(value)
    return format_value(value)
