"""Finds the known mistakes, and the other parameter values, that explain a disagreement."""

from dataclasses import replace
from typing import NamedTuple

from ..engine.agents.egreedy import EpsilonGreedy
from ..engine.parameters import format_value
from ..engine.spec import Spec
from .conventions import COUNTS_FROM_ONE
from .estimation import apply_estimates, estimate_parameters
from .hypothesis import Hypothesis
from .identification import compute_penalty, search_parameters
from .mistakes import (
    COUNT_OFFSET_NAMES,
    EXPLORATION_RATE_NAMES,
    FIRST_TIE,
    INITIAL_COUNTS,
    QUIZ_ONLY_NAMES,
    Cause,
    list_mistakes,
    list_reset_mistakes,
)
from .replay_check import check_hypothesis
from .result import CheckResult

_MAX_ALTERNATIVE_COUNT = 3  # Other combinations of conventions under which mistakes are tried.
_LOOKAHEAD_ROW_COUNT = 5000  # Rows past a disagreement, which separate the mistakes that fit up to it.
_MIN_CONFIRMING_ROW_COUNT = 3
_LOG_LIKELIHOOD_MARGIN = 3  # Mistakes within this of the best fit are reported as equally likely.
_REJECTED_LOG_LIKELIHOOD = -1e100


class Fit(NamedTuple):
    """How well a mistake explains a log.

    Attributes:
        cause: The mistake.
        result: The disagreement that it explains.
        hypothesis: The agent that makes the mistake.
        unmatched_row_count: How many of the replayed rows remain from the first mismatch under the mistake.
        log_likelihood: The penalized log-likelihood of the choices.
    """

    cause: Cause
    result: CheckResult
    hypothesis: Hypothesis
    unmatched_row_count: int
    log_likelihood: float

    @property
    def is_complete(self) -> bool:
        return not self.unmatched_row_count and self.log_likelihood > _REJECTED_LOG_LIKELIHOOD


def find_best_fits(results: list[CheckResult]) -> list[Fit]:
    """Return the mistakes under which the log matches for the most rows and, among those, is most likely.

    Args:
        results: The disagreement under each combination of conventions, the plainest first.

    Returns:
        Fits that share one of `results`, the most likely first.
    """
    plainest = results[0]
    required_names = {convention.name for convention in plainest.conventions}
    alternatives = [result for result in results[1:] if required_names <= {item.name for item in result.conventions}]
    alternatives.sort(key=lambda result: result.checked_row_count, reverse=True)
    candidates = [plainest, *alternatives[:_MAX_ALTERNATIVE_COUNT]]
    row_count = max(result.checked_row_count for result in candidates) + _LOOKAHEAD_ROW_COUNT

    for result in candidates:
        if result.mismatch is None and not result.has_exploration_error:
            return [Fit(FIRST_TIE, result, result.hypothesis, 0, 0)]

    fits = []
    for result in candidates:
        fits += _fit_mistakes(result, row_count)
    if not any(fit.is_complete for fit in fits):
        fits += _fit_parameters(plainest, search_parameters(_prepare_hypothesis(plainest)), row_count)
    fits.sort(key=lambda fit: (fit.unmatched_row_count, -fit.log_likelihood))

    best_fits: dict[Cause, Fit] = {}
    for fit in fits:
        is_as_long = fit.unmatched_row_count == fits[0].unmatched_row_count
        is_as_likely = fit.log_likelihood >= fits[0].log_likelihood - _LOG_LIKELIHOOD_MARGIN
        if is_as_long and is_as_likely and fit.result is fits[0].result:
            best_fits.setdefault(fit.cause, fit)
    return list(best_fits.values())


def attribute_to_initial_counts(result: CheckResult) -> None:
    """Name the initial counts as the cause if the logged counts start at 1 and a formula uses N + 1."""
    if COUNTS_FROM_ONE not in result.conventions or result.causes[0].name not in COUNT_OFFSET_NAMES:
        return
    result.causes = [INITIAL_COUNTS]
    conventions = tuple(convention for convention in result.conventions if convention is not COUNTS_FROM_ONE)
    result.hypothesis = replace(result.hypothesis, conventions=conventions)


def _fit_mistakes(result: CheckResult, row_count: int) -> list[Fit]:
    hypothesis = _prepare_hypothesis(result)
    mistakes = [mistake for mistake in list_mistakes(result.spec) if mistake.name not in QUIZ_ONLY_NAMES]
    if result.log.run_count > 1:
        mistakes += list_reset_mistakes(result.spec)

    fits = []
    penalty = compute_penalty(hypothesis, result.spec)
    for mistake in mistakes:
        mistaken_hypothesis = replace(hypothesis, spec=mistake.spec, carried_fields=mistake.carried_fields)
        fits += _fit_cause(mistake.cause, result, mistaken_hypothesis, row_count, penalty)

    estimated_hypothesis = apply_estimates(hypothesis, estimate_parameters(hypothesis))
    if all(fit.hypothesis.spec != estimated_hypothesis.spec for fit in fits):
        fits += _fit_parameters(result, estimated_hypothesis, row_count)
    if result.mismatch is None and fits:  # A mistake that ties every arm passes the tests without explaining a choice.
        correct_log_likelihood = check_hypothesis(hypothesis, row_count, stop_early=False).log_likelihood
        fits = [fit for fit in fits if fit.log_likelihood > correct_log_likelihood - penalty]
    return _fit_mistakes_with_other_update(result, estimated_hypothesis, row_count, fits) + fits


def _fit_mistakes_with_other_update(
    result: CheckResult, estimated: Hypothesis, row_count: int, fits: list[Fit]
) -> list[Fit]:
    """Return the fits in which α or Q₁ is wrong, and a wrong rule of exploration explains the apparent ε."""
    if not issubclass(result.spec.algorithm, EpsilonGreedy) or result.mismatch is None:
        return []
    epsilon = result.spec.get_parameter("epsilon")
    spec = estimated.spec.with_value(epsilon, result.spec.settings[epsilon])
    if spec in (result.spec, estimated.spec) or not result.mismatch.column_name:
        return []

    known_causes = [fit.cause for fit in fits if fit.hypothesis.spec == spec]
    cause = known_causes[0] if known_causes else describe_other_parameters(result.spec, spec)
    penalty = compute_penalty(replace(estimated, spec=spec), result.spec)
    combined_fits = []
    for mistake in list_mistakes(spec):
        if mistake.name in EXPLORATION_RATE_NAMES:
            combined_fits += _fit_cause(cause, result, replace(estimated, spec=mistake.spec), row_count, penalty)
    return [fit for fit in combined_fits if fit.is_complete]


def _fit_parameters(result: CheckResult, hypothesis: Hypothesis, row_count: int) -> list[Fit]:
    if hypothesis.spec == result.spec:
        return []
    cause = describe_other_parameters(result.spec, hypothesis.spec)
    fits = _fit_cause(cause, result, hypothesis, row_count, compute_penalty(hypothesis, result.spec))
    return [fit for fit in fits if not fit.unmatched_row_count]  # Fitted values can match a few rows by construction.


def describe_other_parameters(expected: Spec, actual: Spec) -> Cause:
    changed = {
        parameter: value for parameter, value in actual.settings.items() if value != expected.settings[parameter]
    }
    phrases = []
    for parameter, value in changed.items():
        qualifier = "about " if isinstance(value, float) else ""
        expected_text = format_value(expected.settings[parameter])
        phrases.append(f"your {parameter.symbol} is {qualifier}{format_value(value)}, not {expected_text}")
    name = f"wrong-{next(iter(changed)).name}" if len(changed) == 1 else "wrong-parameters"
    return Cause(name, "; ".join(phrases))


def _fit_cause(cause: Cause, result: CheckResult, hypothesis: Hypothesis, row_count: int, penalty: float) -> list[Fit]:
    """Return the fit of `hypothesis` if it explains the disagreement in `result`, and otherwise no fit."""
    row_count = hypothesis.replay_input.limit_row_count(row_count)
    has_value_mismatch = result.mismatch is not None and result.mismatch.quantity != "arm"
    mistake_result = check_hypothesis(hypothesis, row_count, stop_early=not has_value_mismatch)
    matched_row_count = row_count if mistake_result.mismatch is None else mistake_result.mismatch.row

    # Reproducing wrong values is conclusive. Permitting a choice may be coincidence, so all rows must fit.
    if has_value_mismatch:
        is_explanation = matched_row_count >= min(result.checked_row_count + _MIN_CONFIRMING_ROW_COUNT, row_count)
    else:
        is_explanation = matched_row_count == row_count and not mistake_result.has_exploration_error
    if not is_explanation:
        return []

    # Rounded, so that floating-point noise does not reorder mistakes that are equally likely.
    log_likelihood = round(mistake_result.log_likelihood - penalty, 6)
    if mistake_result.has_exploration_error:
        log_likelihood = _REJECTED_LOG_LIKELIHOOD
    return [Fit(cause, result, hypothesis, row_count - matched_row_count, log_likelihood)]


def _prepare_hypothesis(result: CheckResult) -> Hypothesis:
    """Return the hypothesis of `result`, with the input for replaying its log under the known mistakes."""
    tables = result.log.tables
    if result.mismatch is None or result.mismatch.quantity != "probabilities":
        # Logged probabilities that match are the intended ones, which the program's choices need not follow.
        tables = [table for table in tables if table.quantity != "probabilities"]
    replay_input = replace(result.replay_input, log=replace(result.log, tables=tables), perturbed_replay_count=1)
    return replace(result.hypothesis, replay_input=replay_input)
