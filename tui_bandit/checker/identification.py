"""Searches for the parameters, and the algorithm, that best explain a log."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ..engine.agents import AGENTS
from ..engine.agents.base import Agent
from ..engine.errors import InputError
from ..engine.number_format import round_to_digits
from ..engine.parameters import Parameter, ParameterValue
from ..engine.progress_callback import ProgressCallback
from ..engine.spec import Spec
from .conventions import iter_hypotheses
from .estimation import apply_estimates, estimate_parameters
from .hypothesis import Hypothesis
from .mistakes import QUIZ_ONLY_NAMES, list_mistakes
from .replay import ReplayInput
from .replay_check import check_hypothesis
from .result import CheckResult

_MAX_SEARCH_ROW_COUNT = 1000
_MAX_HYPOTHESIS_COUNT = 8  # For each algorithm.
_SEARCH_PASS_COUNT = 2
_REFINEMENT_FACTORS = (0.7, 0.85, 1.2, 1.4)

# In units of log-likelihood.
_PRESET_PENALTY = 2.5
_FREE_VALUE_PENALTY = 4.0
_MINOR_PARAMETER_PENALTY = 3.0
_CONVENTION_PENALTY = 1.0
_MISTAKE_PENALTY = 7.0
# The book's methods win where another algorithm makes the same choices.
_PENALTY_BY_ALGORITHM = {"egreedy": 0, "ucb": 0, "gradient": 0, "greedy": 0.1, "optimistic": 0.2, "random": 1}
_OTHER_ALGORITHM_PENALTY = 4.5


class _Score(NamedTuple):
    """How well an agent explains a log, compared field by field."""

    checked_table_count: int
    is_consistent: bool
    checked_row_count: int
    penalized_log_likelihood: float


class _Candidate(NamedTuple):
    score: _Score
    algorithm: type[Agent]  # Without any mistake that `hypothesis` has.
    hypothesis: Hypothesis


def compute_penalty(hypothesis: Hypothesis, reference: Spec) -> float:
    """Return the log-likelihood that `hypothesis` must gain to justify its conventions and changed parameters."""
    penalty = _CONVENTION_PENALTY * len(hypothesis.conventions)
    for parameter, value in hypothesis.spec.settings.items():
        if value != reference.settings[parameter]:
            penalty += _PRESET_PENALTY if value in parameter.preset_values else _FREE_VALUE_PENALTY
            penalty += _MINOR_PARAMETER_PENALTY * parameter.minor
    return penalty


def identify_agent(
    replay_inputs: list[ReplayInput],
    report_progress: ProgressCallback,
    algorithms: Collection[type[Agent]] = AGENTS.values(),
    max_search_count: int | None = None,
) -> Spec:
    """Return the one of `algorithms` that explains the log best, possibly with a known mistake that the SPEC omits.

    Each algorithm is first scored with its defaults and direct estimates. The parameters and mistakes of the best
    `max_search_count`, or of all if that is None, are then searched.
    """
    candidates: list[_Candidate] = []
    starts = []
    for algorithm in algorithms:
        if _is_dominated(candidates, _get_algorithm_penalty(algorithm)):
            continue
        with suppress(InputError):  # The algorithm does not support these rewards.
            start = select_start(replay_inputs, Spec.create_default(algorithm))
            starts.append(start)
            candidates.append(_create_candidate(start, algorithm))

    ranked_starts = sorted(zip(candidates, starts, strict=True), key=lambda pair: pair[0].score, reverse=True)
    for index, (candidate, start) in enumerate(ranked_starts[:max_search_count]):
        if not _is_dominated(candidates, _get_algorithm_penalty(candidate.algorithm) + _PRESET_PENALTY):
            with suppress(InputError):
                candidates += _list_candidates(start, candidate.algorithm)
        report_progress((index + 1) / len(starts))

    best = max(candidates, key=lambda candidate: candidate.score)
    estimated_hypothesis = apply_estimates(best.hypothesis, estimate_parameters(best.hypothesis))
    return Spec(best.algorithm, estimated_hypothesis.spec.values)


def _get_algorithm_penalty(algorithm: type[Agent]) -> float:
    return _PENALTY_BY_ALGORITHM.get(algorithm.name, _OTHER_ALGORITHM_PENALTY)


def _is_dominated(candidates: list[_Candidate], penalty: float) -> bool:
    """Return whether one of `candidates` beats every agent with `penalty`, as no log-likelihood exceeds 0."""
    for score, _, hypothesis in candidates:
        has_all_tables = score.checked_table_count == len(hypothesis.replay_input.log.tables)
        if has_all_tables and score.is_consistent and score.penalized_log_likelihood > -penalty:
            return True
    return False


def select_start(replay_inputs: list[ReplayInput], default_spec: Spec) -> CheckResult:
    """Return the result under the conventions that suit `default_spec` best."""
    hypotheses = islice(iter_hypotheses(replay_inputs, default_spec), _MAX_HYPOTHESIS_COUNT)
    return max(map(_check_with_estimates, hypotheses), key=lambda result: _score_result(result, default_spec))


def _create_candidate(result: CheckResult, algorithm: type[Agent], mistake_penalty: float = 0) -> _Candidate:
    penalty = _get_algorithm_penalty(algorithm) + mistake_penalty
    return _Candidate(_score_result(result, Spec.create_default(algorithm), penalty), algorithm, result.hypothesis)


def _list_candidates(start: CheckResult, algorithm: type[Agent]) -> list[_Candidate]:
    """Return `algorithm` with its best parameters, and with each known mistake."""
    default_spec = Spec.create_default(algorithm)
    candidates = [_create_candidate(_search_from(start, default_spec), algorithm)]
    if algorithm.__base__ in AGENTS.values():  # It differs from its base in defaults only.
        return candidates
    if not algorithm.has_exact_probabilities:  # A mistake's simulated likelihood can beat a right agent's exact one.
        return candidates

    for mistake in list_mistakes(default_spec):
        if mistake.spec.algorithm is not algorithm and mistake.name not in QUIZ_ONLY_NAMES:
            result = _check_with_estimates(replace(start.hypothesis, spec=mistake.spec))
            candidates.append(_create_candidate(result, algorithm, _MISTAKE_PENALTY))
    return candidates


def search_parameters(hypothesis: Hypothesis) -> Hypothesis:
    """Return `hypothesis` with the parameter values that explain the start of the log best."""
    return _search_from(_check_with_estimates(hypothesis), hypothesis.spec).hypothesis


def _search_from(result: CheckResult, reference: Spec) -> CheckResult:
    """Improve one parameter at a time, leaving out those that the log determines directly."""
    if result.mismatch is not None and result.mismatch.quantity == "estimates":
        return result  # No α or Q₁ reproduces the logged values, or they would have been estimated.
    estimated_parameters = [estimate.parameter for estimate in result.estimates]
    parameters = [parameter for parameter in reference.algorithm.parameters if parameter not in estimated_parameters]
    for _ in range(_SEARCH_PASS_COUNT):
        initial_spec = result.spec
        for parameter in parameters:
            result = _try_values(result, reference, parameter, parameter.preset_values or parameter.keywords)
            value = result.spec.settings[parameter]
            if isinstance(value, float) and value and (result.is_consistent or value != reference.settings[parameter]):
                nearby_values = tuple(round_to_digits(value * factor, 2) for factor in _REFINEMENT_FACTORS)
                result = _try_values(result, reference, parameter, nearby_values)
        if result.spec == initial_spec or len(parameters) == 1:
            break
    return result


def _try_values(
    result: CheckResult, reference: Spec, parameter: Parameter, values: tuple[ParameterValue, ...]
) -> CheckResult:
    """Return the best of `result` and the results with each of `values`."""
    results = [result]
    for value in values:
        if value == result.spec.settings[parameter]:
            continue
        try:
            spec = result.spec.with_value(parameter, value)
            results.append(_check_with_estimates(replace(result.hypothesis, spec=spec)))
        except InputError:  # The value is out of range.
            continue
    return max(results, key=lambda candidate: _score_result(candidate, reference))


def _check_with_estimates(hypothesis: Hypothesis) -> CheckResult:
    estimates = estimate_parameters(hypothesis, _MAX_SEARCH_ROW_COUNT)
    result = check_hypothesis(apply_estimates(hypothesis, estimates), _MAX_SEARCH_ROW_COUNT)
    result.estimates = estimates
    return result


def _score_result(result: CheckResult, reference: Spec, extra_penalty: float = 0) -> _Score:
    log_likelihood = result.log_likelihood
    if result.mismatch is not None:  # The likelihood covers an arbitrary part of the log.
        log_likelihood = 0
    return _Score(
        checked_table_count=len(result.interpretations),
        is_consistent=result.is_consistent,
        checked_row_count=result.checked_row_count,
        penalized_log_likelihood=round(
            log_likelihood - compute_penalty(result.hypothesis, reference) - extra_penalty, 6
        ),
    )
