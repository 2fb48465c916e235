"""Sequential tests of whether the logged arms follow the agent's selection probabilities.

The null hypothesis is that the program is correct. Each test multiplies, step by step, the likelihood ratio of
one kind of mistake against that hypothesis. The product is a test martingale: under the null hypothesis it is
nonnegative, starts at 1, and does not grow in expectation. Its value is an e-value. By Ville's inequality, it
ever reaches x with probability at most 1/x, whatever the length of the log.

Four martingales test the exploration rate, an unexplored last arm, any other unexplored arm, and
tie-breaking. Each rejects at 5,000. A fifth, for uneven exploration, rejects at 10,000. At the end of an ε-greedy log,
an exact test of the exploration count rejects at p = 1/12,500. So a correct log is rejected with probability at most
0.98 in 1,000.

A top arm is one with the highest score, and to explore is to choose any other arm. Where rounding leaves a
probability uncertain, a test uses the bound that gives the smaller e-value.
"""

import math
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ..engine.agents.egreedy import EpsilonGreedy
from ..engine.array_types import BoolArray, FloatArray
from ..engine.number_format import format_percent
from .choice_sampling import estimate_log_probabilities
from .exploration_count import compute_log_p_value
from .exploration_distribution import ExplorationDistributionTest
from .replay import SCORE_GAP_TOLERANCES, ReplayBlock
from .student_log import IndexArray, format_arm_name

_SIGNIFICANT_LOG_E_VALUE = math.log(5000)
_SIGNIFICANT_DISTRIBUTION_LOG_E_VALUE = math.log(10_000)
_SIGNIFICANT_COUNT_LOG_P_VALUE = -math.log(12_500)
_SUGGESTIVE_LOG_E_VALUE = math.log(50)
_MIN_LATER_TIED_ARM_RATIO = 0.1  # Floating-point error can break a tie in the program that the replay keeps.
_MIN_PROBABILITY = 1e-300  # Keeps a log-likelihood finite.

# The alternative hypotheses of the exploration test: the program's odds of exploring, over the correct odds.
_ODDS_RATIOS = np.array([1e-9, 0.25, 0.5, 0.8, 0.9, 1.12, 1.25, 2, 4, 16])


class EvidenceKind(StrEnum):
    """The test that produced some evidence. The values appear in the JSON report."""

    EXPLORATION_RATE = "exploration"
    UNEXPLORED_ARM = "unexplored"
    EXPLORATION_DISTRIBUTION = "uneven"
    TIE_BREAKING = "ties"


class Evidence(NamedTuple):
    """The outcome of one test. `exp(-log_e_value)` is an upper bound on its p-value."""

    kind: EvidenceKind
    description: str
    log_e_value: float

    @property
    def is_significant(self) -> bool:
        if self.kind == EvidenceKind.EXPLORATION_DISTRIBUTION:
            return self.log_e_value >= _SIGNIFICANT_DISTRIBUTION_LOG_E_VALUE
        return self.log_e_value >= _SIGNIFICANT_LOG_E_VALUE

    @property
    def is_suggestive(self) -> bool:
        return self.log_e_value > _SUGGESTIVE_LOG_E_VALUE and not self.is_significant


class ChoiceTests:
    """Runs all the tests over the blocks of one replay.

    Attributes:
        log_likelihood: The log-likelihood of the choices so far, for ranking the agents that fit a log.
        tested_choice_count: How many choices so far could have contradicted the agent.
    """

    def __init__(self, arm_count: int, first_arm: int) -> None:
        self.log_likelihood = 0.0
        self.tested_choice_count = 0
        self._distribution = ExplorationDistributionTest(arm_count, first_arm)
        self._exploration_rate = _ExplorationRateTest()
        self._unexplored_arm = _UnexploredArmTest(arm_count, first_arm)
        self._tie_breaking = _TieBreakingTest()

    def add_block(self, block: ReplayBlock) -> int | None:
        """Update the tests with the choices of `block`, unless one of them is impossible.

        Returns:
            The index in `block` of the first step whose arm has probability 0, or None.
        """
        if not block.is_choice_tested.any():
            return None
        max_probabilities = _compute_max_choice_probabilities(block)
        is_impossible = (max_probabilities == 0) & block.is_choice_tested
        if is_impossible.any():
            return int(is_impossible.argmax())

        self.log_likelihood += _compute_log_likelihood(block, max_probabilities)
        choices = _select_testable_choices(block)
        self._exploration_rate.add_choices(choices, block)
        self._unexplored_arm.add_choices(choices)
        self.tested_choice_count += len(choices.arms)
        if not block.initial_agent.has_exact_probabilities:
            return None

        steps = np.flatnonzero(choices.is_exploratory & _has_uniform_exploration(choices))
        self._distribution.add_choices(choices.arms[steps], ~choices.is_top_arm[:, steps], choices.scores[:, steps])
        if block.initial_agent.ties == "random":
            self._tie_breaking.add_choices(choices, epsilon=getattr(block.initial_agent, "epsilon", 0))
        return None

    def compute_evidence(self, is_complete: bool) -> list[Evidence]:
        """Return the outcome of each test. `is_complete` adds the exact test, which is valid only once for a log."""
        distribution = self._distribution
        return [
            self._exploration_rate.compute_evidence(is_complete),
            self._unexplored_arm.compute_evidence(),
            Evidence(
                EvidenceKind.EXPLORATION_DISTRIBUTION, distribution.describe_deviation(), distribution.log_e_value
            ),
            self._tie_breaking.compute_evidence(),
        ]


def _compute_max_choice_probabilities(block: ReplayBlock) -> FloatArray:
    """Return the probability of each step's arm, with any rounding error resolved in favor of that arm."""
    chosen_cells = (block.arms, np.arange(block.step_count))
    has_rewards = block.counts[chosen_cells] > 0  # An untried arm has no reward that could have been rounded.
    score_shifts = np.zeros_like(block.counts)
    score_shifts[chosen_cells] = SCORE_GAP_TOLERANCES * has_rewards
    return block.compute_probabilities(score_shifts)[chosen_cells]


def _compute_log_likelihood(block: ReplayBlock, max_probabilities: FloatArray) -> float:
    """Return the log-likelihood of the choices in `block`. A step with uncertain top arms counts as a two-way tie."""
    chosen_cells = (block.arms, np.arange(block.step_count))
    if not block.initial_agent.has_exact_probabilities:
        return float(estimate_log_probabilities(block.sample_counts[chosen_cells])[block.is_choice_tested].sum())
    certain_probabilities = block.max_lead_probabilities[chosen_cells].clip(min=_MIN_PROBABILITY)
    probabilities = np.where(block.has_certain_top_arms[:-1], certain_probabilities, max_probabilities / 2)
    return float(np.log(probabilities[block.is_choice_tested]).sum())


class _Choices(NamedTuple):
    """Steps whose top arms are certain.

    Attributes:
        arms: The chosen arm of each step.
        is_exploratory: For each step, whether the chosen arm is not a top arm.
        is_top_arm: Arms × steps.
        scores: Arms × steps.
        probabilities: Arms × steps; the selection probabilities with the largest lead of the top arms.
        min_exploration_probabilities: Arms × steps; a lower bound on the probability of exploring each arm.
        max_exploration_rates: For each step, an upper bound on the probability of exploring any arm.
    """

    arms: IndexArray
    is_exploratory: BoolArray
    is_top_arm: BoolArray
    scores: FloatArray
    probabilities: FloatArray
    min_exploration_probabilities: FloatArray
    max_exploration_rates: FloatArray


def _select_testable_choices(block: ReplayBlock) -> _Choices:
    is_testable = block.has_certain_top_arms & np.isfinite(block.max_lead_probabilities).all(axis=0)
    steps = np.flatnonzero(is_testable[:-1] & block.is_choice_tested)
    arms = block.arms[steps]
    is_top_arm = block.is_top_arm[:, steps]
    probabilities = block.max_lead_probabilities[:, steps]
    max_exploration_probabilities = block.min_lead_probabilities[:, steps] * ~is_top_arm
    return _Choices(
        arms=arms,
        is_exploratory=~block.is_top_arm[arms, steps],
        is_top_arm=is_top_arm,
        scores=block.scores[:, steps],
        probabilities=probabilities,
        min_exploration_probabilities=probabilities * ~is_top_arm,
        max_exploration_rates=max_exploration_probabilities.sum(axis=0),
    )


def _has_uniform_exploration(choices: _Choices) -> BoolArray:
    """Return, for each step, whether the arms other than the top ones are equally likely under any rounding error."""
    lowest = np.where(choices.is_top_arm, np.inf, choices.probabilities).min(axis=0)
    candidate_counts = (~choices.is_top_arm).sum(axis=0)
    return np.asarray(abs(lowest * candidate_counts - choices.max_exploration_rates) <= 1e-9 * lowest)


class _ExplorationRateTest:
    """Tests for exploring too often or too rarely.

    If a step explores with probability p, the likelihood ratio for the odds ratio λ is λˣ / (1 + (λ − 1)·p), where
    x is 1 if the step explored and 0 otherwise. The e-value is the mean of the martingales over `_ODDS_RATIOS`.
    """

    def __init__(self) -> None:
        self._step_count = 0
        self._exploration_count = 0
        self._expected_count = 0.0
        self._log_martingales = np.zeros(len(_ODDS_RATIOS))
        self._total_step_count = 0  # Unlike `_step_count`, it does not depend on the choices.
        self._max_rate = 0.0

    def add_choices(self, choices: _Choices, block: ReplayBlock) -> None:
        self._total_step_count += int(block.is_choice_tested.sum())
        if isinstance(block.initial_agent, EpsilonGreedy):
            untied_rate = block.initial_agent.epsilon * (1 - 1 / len(block.scores))
            self._max_rate = float(choices.max_exploration_rates.max(initial=max(self._max_rate, untied_rate)))

        exploration_count = int(choices.is_exploratory.sum())
        min_probabilities = choices.min_exploration_probabilities
        self._step_count += len(choices.arms)
        self._exploration_count += exploration_count
        self._expected_count += (min_probabilities.sum() + choices.max_exploration_rates.sum()) / 2

        odds_ratios = _ODDS_RATIOS[:, np.newaxis]
        conservative_rates = np.where(odds_ratios < 1, min_probabilities.sum(axis=0), choices.max_exploration_rates)
        log_numerators = exploration_count * np.log(_ODDS_RATIOS)
        log_denominators = np.log1p((odds_ratios - 1) * conservative_rates).sum(axis=1)
        self._log_martingales += log_numerators - log_denominators

    def compute_evidence(self, is_complete: bool) -> Evidence:
        observed_rate = format_percent(self._exploration_count / max(self._step_count, 1))
        expected_rate = format_percent(self._expected_count / max(self._step_count, 1))
        description = (
            f"An arm other than the favoured one was chosen on {self._exploration_count:,} of {self._step_count:,} "
            f"steps ({observed_rate}), where about {self._expected_count:,.0f} ({expected_rate}) are expected"
        )
        log_mean = float(np.logaddexp.reduce(self._log_martingales)) - math.log(len(_ODDS_RATIOS))
        if is_complete:
            log_p_value = compute_log_p_value(self._exploration_count, self._total_step_count, self._max_rate)
            if log_p_value <= _SIGNIFICANT_COUNT_LOG_P_VALUE:
                log_mean = max(log_mean, -log_p_value)
        return Evidence(EvidenceKind.EXPLORATION_RATE, description, log_mean)


class _UnexploredArmTest:
    """Tests for an arm that exploration never selects.

    If a step explores an arm with probability p, the arm's martingale grows by 1 / (1 − p) when the step does not
    explore it, and drops to 0 when it does.
    """

    def __init__(self, arm_count: int, first_arm: int) -> None:
        self._arm_count = arm_count
        self._first_arm = first_arm
        self._exploration_counts = np.zeros(arm_count)
        self._expected_counts = np.zeros(arm_count)
        self._log_martingales = np.zeros(arm_count)

    def add_choices(self, choices: _Choices) -> None:
        explored_arms = choices.arms[choices.is_exploratory]
        self._exploration_counts += np.bincount(explored_arms, minlength=self._arm_count)
        self._expected_counts += choices.min_exploration_probabilities.sum(axis=1)
        self._log_martingales -= np.log1p(-choices.min_exploration_probabilities).sum(axis=1)

    def compute_evidence(self) -> Evidence:
        # An off-by-one upper bound is the usual cause, so the last arm has weight 1 and the others share weight 1.
        log_weights = np.full(self._arm_count, -math.log(self._arm_count - 1))
        log_weights[-1] = 0
        log_e_values = np.where(self._exploration_counts == 0, self._log_martingales + log_weights, -np.inf)

        arm = int(log_e_values.argmax())
        arm_name = format_arm_name(arm, self._first_arm).capitalize()
        description = f"{arm_name} was never explored, where about {self._expected_counts[arm]:,.0f} times are expected"
        return Evidence(EvidenceKind.UNEXPLORED_ARM, description, float(log_e_values[arm]))


class _TieBreakingTest:
    """Tests for ties that always go to the first of the tied arms.

    Under the alternative hypothesis, each other tied arm keeps only its exploration probability ε/k, and the first
    takes the remainder.
    """

    def __init__(self) -> None:
        self._tie_count = 0
        self._first_chosen_count = 0
        self._log_martingale = 0.0

    def add_choices(self, choices: _Choices, epsilon: float) -> None:
        arm_count = len(choices.is_top_arm)
        has_tie = choices.is_top_arm.sum(axis=0) > 1
        steps = np.flatnonzero(has_tie & ~choices.is_exploratory)
        arms = choices.arms[steps]
        is_tied_arm = choices.is_top_arm[:, steps]
        is_first_chosen = is_tied_arm.argmax(axis=0) == arms
        self._tie_count += len(steps)
        self._first_chosen_count += int(is_first_chosen.sum())

        tie_sizes = is_tied_arm.sum(axis=0)
        other_arm_ratios = np.clip(
            epsilon / arm_count / choices.probabilities[arms, steps], _MIN_LATER_TIED_ARM_RATIO, 1
        )
        first_arm_ratios = tie_sizes - (tie_sizes - 1) * other_arm_ratios
        likelihood_ratios = np.where(is_first_chosen, first_arm_ratios, other_arm_ratios)
        self._log_martingale += float(np.log(likelihood_ratios).sum())

    def compute_evidence(self) -> Evidence:
        description = f"The first of the tied arms won {self._first_chosen_count:,} of {self._tie_count:,} ties"
        return Evidence(EvidenceKind.TIE_BREAKING, description, self._log_martingale)
