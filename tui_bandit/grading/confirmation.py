"""Confirms a cause or an estimated agent with further runs, where one setting cannot distinguish it from another."""

from collections.abc import Callable

import numpy as np

from ..checker.diagnosis import describe_other_parameters
from ..checker.estimation import apply_estimates, estimate_parameters
from ..engine.spec import Spec
from .outcome import Failure, ProgramResult
from .problems import ProblemFamily
from .recording import Recording, Trial, record_trial
from .subject import Subject

# For one c, each of these rules gives the choices of the correct rule with another c.
_ROOT_CAUSE_NAMES = ("c-under-the-root", "c-as-a-root")
_OTHER_BONUS_WEIGHTS = (3.0, 4.0)
_MIN_CYCLE_COUNT = 20
_CONTRAST_STEP_COUNT = 200

ProbeRunner = Callable[[Subject, Spec], ProgramResult]


def is_round_robin(recording: Recording) -> bool:
    """Return whether a run pulls the arms in turn, which has the frequencies of a uniformly random agent."""
    arm_count = recording.trial.problem.arms
    arms = recording.arms
    return (
        len(set(arms)) == arm_count
        and len(arms) >= _MIN_CYCLE_COUNT * arm_count
        and arms[arm_count:] == arms[:-arm_count]
    )


def ignores_rewards(subject: Subject, family: ProblemFamily) -> bool:
    """Return whether a class makes the same choices with one seed, whichever arm is best and at any reward level."""
    mean_ranges = [(1, 0), (0, 1)]
    if not family.is_bernoulli:
        mean_ranges += [(-4, -6), (6, 4)]
    problems = (family.create_problem(*means) for means in mean_ranges)
    recordings = (record_trial(Trial(subject, problem, 0, _CONTRAST_STEP_COUNT)) for problem in problems)
    first_recording = next(recordings)
    return all(recording.arms == first_recording.arms for recording in recordings)


def confirm_estimated_spec(result: ProgramResult, run_probes: ProbeRunner) -> Spec | None:
    """Return the agent that a class with a wrong parameter implements. Another ε must pass the longer probes too."""
    if result.spec is None or not result.failures or result.failures[0].probe_name != "ordinary":
        return None
    if is_round_robin(result.failures[0].recording):
        return None
    spec = result.log_results[0].estimated_spec if result.log_results else None
    if spec is None or spec.values_by_name.get("epsilon") == result.spec.values_by_name.get("epsilon"):
        return spec
    failures = run_probes(result.subject, spec).failures
    return spec if all(failure.result is None for failure in failures) else None


def confirm_root_cause(result: ProgramResult, run_probes: ProbeRunner) -> None:
    """Report another c instead of a misplaced c, unless the class shows that mistake with a second value of c."""
    if result.spec is None or not result.failures or result.failures[0].cause_name not in _ROOT_CAUSE_NAMES:
        return
    failure = result.failures[0]
    parameter = result.subject.find_parameter("c")
    if parameter is not None:
        value = next(value for value in _OTHER_BONUS_WEIGHTS if value != result.spec.values_by_name["c"])
        spec = result.spec.with_value(result.spec.get_parameter("c"), value)
        failures = run_probes(result.subject.with_value(parameter, value), spec).failures
        if any(other.cause_name == failure.cause_name for other in failures):
            return
    _attribute_to_other_weight(result, failure)


def _attribute_to_other_weight(result: ProgramResult, failure: Failure) -> None:
    hypothesis = result.log_results[-1].hypothesis
    with np.errstate(all="ignore"):
        spec = apply_estimates(hypothesis, estimate_parameters(hypothesis)).spec
    if spec != hypothesis.spec:
        failure.causes = [describe_other_parameters(hypothesis.spec, spec)]
        result.estimated_spec = spec
