"""Identifies the built-in agent that a class is meant to be, from its names, its arguments and its runs."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np

from ..checker.identification import identify_agent, select_start
from ..checker.replay import ReplayInput
from ..checker.result import CheckResult
from ..checker.student_log import StudentLog
from ..engine.agents import AGENTS
from ..engine.agents.base import Agent
from ..engine.agents.egreedy import EpsilonGreedy
from ..engine.errors import InputError
from ..engine.problem import Problem
from ..engine.progress_callback import ignore_progress
from ..engine.spec import Spec
from .class_names import suggest_algorithm
from .comparison import (
    TableMode,
    compare_recordings,
    create_comparable_log,
    follows_own_table,
    has_disagreement,
    select_table_mode,
)
from .recording import Recording, Trial, create_recorded_log
from .subject import Subject

_COMMON_AGENT_NAMES = ("egreedy", "greedy", "ucb", "gradient", "optimistic", "random", "softmax")
_RELATED_AGENT_NAMES = (
    ("ucb", "ucb1", "ucbtuned", "moss", "swucb", "klucb"),
    ("gradient", "softmax", "exp3"),
    ("egreedy", "optimistic"),
)
_MAX_SEARCH_COUNT = 3  # How many algorithms have their parameters searched, after all are scored.
_MIN_UNDECLARED_EPSILON = 0.01  # A lower estimate means that a greedy program deviated at a few steps.


def identify_program(recordings: list[Recording], is_exhaustive: bool) -> tuple[Spec, bool]:
    """Return the first agent that fits, perhaps with a known mistake, and whether an exhaustive search may differ.

    Unless `is_exhaustive`, a class whose names suggest no agent is compared with the common agents only.
    """
    if is_exhaustive or recordings[0].trial.subject.suggested_algorithm is not None:
        return _search_all_agents(recordings), False
    if recordings[0].trial.problem.is_bernoulli:
        return _search_all_agents(recordings), False
    algorithms = [AGENTS[name] for name in _COMMON_AGENT_NAMES]
    log = _list_logs(recordings, algorithms[0])[0]
    return _search_log(recordings[0].trial, log, algorithms, max_search_count=1), True


def _search_all_agents(recordings: list[Recording]) -> Spec:
    """Return the first agent that fits, trying the cheapest searches first."""
    trial = recordings[0].trial
    suggested = trial.subject.suggested_algorithm
    if suggested is not None:
        spec = _create_declared_spec(recordings[0], suggested)
        if (estimated_spec := _fit_bonus_weight(recordings, spec)) is not None:
            return estimated_spec
        result = _compare_with_spec(recordings, spec)
        if not has_disagreement(result) or _has_wrong_rule(result):
            return _accept_lagging_baseline(spec, result)
    elif trial.problem.is_bernoulli:  # A search would fit a prior to the noise.
        spec = Spec.create_default(AGENTS["thompson"])
        if not has_disagreement(_compare_with_spec(recordings, spec)):
            return spec
    return _run_searches(recordings)


def _run_searches(recordings: list[Recording]) -> Spec:
    """Return the first search result that fits, perhaps with a known mistake, or else the first of all."""
    trial = recordings[0].trial
    specs = []
    max_search_count = _MAX_SEARCH_COUNT if trial.subject.suggested_algorithm is None else 1
    for algorithms in _list_searches(trial.subject):
        for log in _list_logs(recordings, algorithms[0]):
            spec = _search_log(trial, log, algorithms, max_search_count)
            if spec in specs:
                continue
            specs.append(spec)
            result = _compare_with_spec(recordings, spec)
            if not has_disagreement(result) or result.causes:
                return spec
            if result.mismatch is None or not result.mismatch.column_name:
                break  # The table fits, so omitting it changes nothing.
    return specs[0]


def _list_searches(subject: Subject) -> list[list[type[Agent]]]:
    """Return the algorithms of each search. A class that is named as one algorithm is no unrelated one."""
    suggested = subject.suggested_algorithm
    if suggested is None:
        return [list(AGENTS.values())]
    if suggest_algorithm(subject.spec.algorithm.title) is None:
        return [[suggested], list(AGENTS.values())]
    searches = [[suggested]]
    for names in _RELATED_AGENT_NAMES:
        if suggested.name in names:
            searches.append([AGENTS[name] for name in names if name != suggested.name])
    return searches


def _fit_bonus_weight(recordings: list[Recording], spec: Spec) -> Spec | None:
    """Return UCB with the c that gives every choice of a class without such an argument, if there is one."""
    trial = recordings[0].trial
    if spec.algorithm is not AGENTS["ucb"] or trial.subject.find_parameter("c") is not None:
        return None
    log = create_comparable_log(recordings, spec, select_table_mode(recordings[0], spec))
    with np.errstate(all="ignore"):
        result = select_start([ReplayInput(log, Problem(arms=trial.problem.arms), first_arm=0)], spec)
    return result.spec if result.is_consistent else None


def _accept_lagging_baseline(spec: Spec, result: CheckResult) -> Spec:
    """Return `spec`, with `baseline=exclude` if the only mistake in `result` is a convention of that setting."""
    if [cause.name for cause in result.causes[:1]] == ["baseline-from-zero"]:
        return spec.with_value(spec.get_parameter("baseline"), "exclude")
    return spec


def _has_wrong_rule(result: CheckResult) -> bool:
    """Return whether a mistake fits that is no other value of a parameter. √(c·ln t / N) is UCB with √c."""
    return bool(result.causes) and result.estimated_spec is None and result.causes[0].name != "c-under-the-root"


def _create_declared_spec(recording: Recording, algorithm: type[Agent]) -> Spec:
    subject = recording.trial.subject
    spec = Spec.create_default(algorithm)
    for parameter in algorithm.parameters:
        value = subject.get_declared_value(parameter.name)
        if parameter.name == "q1" and algorithm is EpsilonGreedy and _has_optimistic_start(recording):
            value = float(recording.tables[0].max())
        if value is not None:
            with suppress(InputError):  # The value is out of the parameter's range.
                spec = spec.with_value(parameter, value)
    return spec


def _compare_with_spec(recordings: list[Recording], spec: Spec) -> CheckResult:
    return compare_recordings(recordings, spec, select_table_mode(recordings[0], spec)).result


def _list_logs(recordings: list[Recording], algorithm: type[Agent]) -> list[StudentLog]:
    """Return the log with the class's table, and then without it, since the table may hold something else."""
    spec = Spec.create_default(algorithm)
    log = create_comparable_log(recordings, spec, select_table_mode(recordings[0], spec))
    has_finite_table = all(np.isfinite(recording.tables).all() for recording in recordings)
    if log.tables and recordings[0].table_kind == "estimates" and has_finite_table:  # Untried arms show Q₁.
        log = create_recorded_log(recordings, [np.array(recording.tables) for recording in recordings])
    if not log.tables or follows_own_table(recordings, spec, TableMode.IGNORED):
        return [log]
    return [log, create_recorded_log(recordings)]


def _has_optimistic_start(recording: Recording) -> bool:
    """Return whether Q₁ exceeds every reward, which explains why each arm is tried first."""
    if recording.table_kind != "estimates":
        return False
    return bool(np.isfinite(recording.tables).all() and recording.tables[0].max() > max(recording.rewards))


def _search_log(trial: Trial, log: StudentLog, algorithms: Collection[type[Agent]], max_search_count: int) -> Spec:
    """Return the best fit, but with random ties and with the ε that the class declares, as those are meant."""
    problem = trial.problem
    noise = None if problem.is_bernoulli else problem.noise
    with np.errstate(all="ignore"):
        replay_input = ReplayInput(log, Problem(problem.bandit, problem.arms, noise=noise), first_arm=0)
        spec = identify_agent([replay_input], ignore_progress, algorithms, max_search_count)
    if "ties" in spec.values_by_name:
        spec = spec.with_value(spec.get_parameter("ties"), "random")
    if not issubclass(spec.algorithm, EpsilonGreedy):
        return spec
    parameter = spec.get_parameter("epsilon")
    declared_epsilon = trial.subject.get_declared_value(parameter.name)
    if declared_epsilon is not None and 0 <= declared_epsilon <= 1:
        return spec.with_value(parameter, declared_epsilon)
    return spec.with_value(parameter, 0) if float(spec.settings[parameter]) < _MIN_UNDECLARED_EPSILON else spec
