"""Estimates ε and c from a log's choices, and α and Q₁ from its logged values."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..engine.agents.egreedy import EpsilonGreedy
from ..engine.agents.swucb import SlidingWindowUCB
from ..engine.agents.ucb import BonusAgent
from ..engine.number_format import round_to_digits
from ..engine.parameters import Parameter
from .hypothesis import Hypothesis
from .replay import SCORE_GAP_TOLERANCES, ReplayBlock, replay_log
from .result import Estimate
from .rounding import find_simplest_number
from .step_size_estimation import estimate_update_parameters

MAX_ESTIMATION_ROW_COUNT = 20_000

_EPSILON_GRID = np.concatenate([[0], np.geomspace(1e-5, 0.01, 70, endpoint=False), np.linspace(0.01, 1, 991)])
_LOG_LIKELIHOOD_DROP = 1.92  # Half the 95% quantile of χ² with one degree of freedom.


def estimate_parameters(hypothesis: Hypothesis, max_row_count: int = MAX_ESTIMATION_ROW_COUNT) -> list[Estimate]:
    """Return an estimate of each parameter of `hypothesis.spec` that the log determines directly."""
    estimates = estimate_update_parameters(hypothesis)
    hypothesis = apply_estimates(hypothesis, estimates)
    parameters = {parameter.name: parameter for parameter in hypothesis.spec.algorithm.parameters}
    selection_estimate = None
    if issubclass(hypothesis.spec.algorithm, EpsilonGreedy):
        selection_estimate = _estimate_epsilon(hypothesis, parameters["epsilon"], max_row_count)
    elif "c" in parameters and issubclass(hypothesis.spec.algorithm, BonusAgent | SlidingWindowUCB):
        selection_estimate = _estimate_bonus_weight(hypothesis, parameters["c"], max_row_count)
    if selection_estimate is not None:
        estimates.insert(0, selection_estimate)
    return estimates


def apply_estimates(hypothesis: Hypothesis, estimates: list[Estimate]) -> Hypothesis:
    """Set the estimated parameters. The current value, or else a preset, is preferred if it lies in the interval."""
    spec = hypothesis.spec
    for parameter, value, interval in estimates:
        if interval is not None:
            low, high = interval
            presets = [preset for preset in parameter.preset_values if isinstance(preset, float)]
            nearest_preset = presets[int(abs(np.array(presets) - float(value)).argmin())]
            candidates = (float(spec.settings[parameter]), nearest_preset)
            value = next((candidate for candidate in candidates if low <= candidate <= high), value)
        spec = spec.with_value(parameter, value)
    return replace(hypothesis, spec=spec)


def _replay_hypothesis(
    hypothesis: Hypothesis, max_row_count: int, quantities: tuple[str, ...] = ()
) -> Iterator[ReplayBlock]:
    replay_input = hypothesis.replay_input
    row_count = replay_input.limit_row_count(max_row_count)
    return replay_log(replay_input, hypothesis.adapted_spec, row_count, quantities, hypothesis.carried_fields)


def _estimate_epsilon(hypothesis: Hypothesis, parameter: Parameter, max_row_count: int) -> Estimate | None:
    """Return the maximum-likelihood ε with its likelihood-ratio interval.

    A step chooses an arm other than a top arm with probability ε × share, where the share is that of the other arms
    in an exploring step, after any decay.
    """
    shares: list[float] = []
    is_exploratory: list[bool] = []
    for block in _replay_hypothesis(hypothesis, max_row_count):
        agent = block.batch_agent
        assert isinstance(agent, EpsilonGreedy)
        greedy_distribution = agent.compute_argmax_probabilities(block.scores.ravel())
        distribution = agent.get_exploration_distribution(greedy_distribution).reshape(block.scores.shape)
        is_greedy_arm = block.is_top_arm | (greedy_distribution.reshape(block.scores.shape) > 0)
        block_shares = (distribution * ~is_greedy_arm).sum(axis=0) / (1 + agent.decay * agent.t)
        steps = np.flatnonzero((block.has_certain_top_arms & (block_shares > 0))[:-1] & block.is_choice_tested)
        shares += block_shares[steps].tolist()
        is_exploratory += (~is_greedy_arm[block.arms[steps], steps]).tolist()
    if not shares:
        return None

    distinct_shares, groups = np.unique(np.round(shares, 3).clip(min=0.001), return_inverse=True)
    exploration_counts = np.bincount(groups, is_exploratory)
    exploitation_counts = np.bincount(groups) - exploration_counts
    probabilities = np.outer(_EPSILON_GRID, distinct_shares).clip(1e-300, 1 - 1e-15)
    log_likelihoods = np.log(probabilities) @ exploration_counts + np.log1p(-probabilities) @ exploitation_counts
    plausible_values = _EPSILON_GRID[log_likelihoods >= log_likelihoods.max() - _LOG_LIKELIHOOD_DROP]
    low = float(plausible_values[0])
    high = float(plausible_values[-1])
    value = round_to_digits(float(_EPSILON_GRID[log_likelihoods.argmax()]), 2)
    return Estimate(parameter, min(max(value, low), high), (low, high))


def _estimate_bonus_weight(hypothesis: Hypothesis, parameter: Parameter, max_row_count: int) -> Estimate | None:
    """Return the values of c under which every chosen arm has the highest score, if they are bounded."""
    low = 0.0
    high = math.inf
    unit_hypothesis = replace(hypothesis, spec=hypothesis.spec.with_value(parameter, 1))
    for block in _replay_hypothesis(unit_hypothesis, max_row_count, ("bonuses",)):
        steps = np.flatnonzero(np.isfinite(block.scores[:, :-1]).all(axis=0) & block.is_choice_tested)
        chosen_cells = (block.arms[steps], np.arange(len(steps)))
        bonuses = block.tables["bonuses"][:, steps]
        values = block.scores[:, steps] - bonuses
        # Each arm requires c × bonus_lead ≥ value_deficit.
        bonus_leads = bonuses[chosen_cells] - bonuses
        value_deficits = values - values[chosen_cells] - SCORE_GAP_TOLERANCES * block.tolerances[steps]
        thresholds = value_deficits / bonus_leads
        low = float(thresholds[bonus_leads > 0].max(initial=low))
        high = float(thresholds[bonus_leads < 0].min(initial=high))
        if low > high or np.any(value_deficits[bonus_leads == 0] > 0):
            return None
    if parameter.bounds is None or high > parameter.bounds[1]:
        return None
    return Estimate(parameter, find_simplest_number(low, high), (low, high))
