"""Runs the probes on a class, and gives the verdict."""

from dataclasses import replace

from ..checker.mistakes import EXPLORATION_RATE_NAMES
from ..checker.result import CheckResult, Verdict
from ..checker.verification import check_log
from ..engine.agents.thompson import Thompson
from ..engine.agents.uniform import UniformRandom
from ..engine.spec import Spec
from . import direct_probes, log_probes, state_probes
from .comparison import TableMode, has_disagreement, select_table_mode
from .confirmation import confirm_estimated_spec, confirm_root_cause, ignores_rewards, is_round_robin
from .identification import identify_program
from .log_probes import LogProbe
from .outcome import Failure, ProgramResult, create_exception_failure
from .problems import ProblemFamily, select_problem_family
from .recording import Trial, record_trial
from .shrinking import shrink_failure
from .source_lines import find_responsible_line
from .subject import Subject

_SEED_TEST_STEP_COUNT = 100
_MIN_AGREEING_STEP_COUNT = 100
_ALTERNATIVE_NOISE_VALUES = ("2", "0.5", "4")
_NO_FIT_REASON = "No built-in agent fits this program. Give --agent to say what it should be."
_IGNORED_REWARDS_REASON = "Its choices do not depend on its rewards. Give --agent to say what it should be."


def check_program(
    subject: Subject, expected: Spec | None, arm_count: int | None = None, known_noise: str | None = None
) -> ProgramResult:
    """Test whether a class implements the agent `expected`, or identify the agent if that is None.

    Raises:
        InputError: If the class cannot complete a step, or a call of it times out.
    """
    algorithm = subject.suggested_algorithm if expected is None else expected.algorithm
    family, notes = select_problem_family(subject, algorithm, arm_count, known_noise)
    check = _ProgramCheck(subject, family, expected)
    result = check.run_probes()
    if check.is_spec_provisional and not _confirms_identification(result):
        result = _ProgramCheck(subject, family, expected, is_exhaustive=True).run_probes()

    if expected is None and _has_vacuous_agreement(result, family):
        result.inconclusive_reason = _IGNORED_REWARDS_REASON
        result.spec = None

    def run_probes(other_subject: Subject, spec: Spec) -> ProgramResult:
        return _ProgramCheck(other_subject, family, spec).run_probes()

    result.estimated_spec = confirm_estimated_spec(result, run_probes)
    confirm_root_cause(result, run_probes)

    # An argument may have the name of a parameter and another meaning, as in c·√(2 ln t / N).
    has_wrong_parameter = any(failure.cause_name in ("wrong-c", "wrong-q1") for failure in result.failures)
    if has_wrong_parameter and subject.spec != subject.default_spec:
        default_result = _ProgramCheck(replace(subject, spec=subject.default_spec), family, expected).run_probes()
        if default_result.verdict == Verdict.AGREES:
            result = default_result

    result.notes[:0] = notes
    for failure in result.failures:
        failure.source_line = failure.source_line or find_responsible_line(failure)
    return result


def _has_vacuous_agreement(result: ProgramResult, family: ProblemFamily) -> bool:
    """Return whether a class that ignores its rewards fits an agent that learns, as ε-greedy with Q₁=-10 can."""
    if result.verdict != Verdict.AGREES or result.spec is None:
        return False
    is_uniform = issubclass(result.spec.algorithm, UniformRandom) or result.spec.values_by_name.get("epsilon") == 1
    return not is_uniform and ignores_rewards(result.subject, family)


def _confirms_identification(result: ProgramResult) -> bool:
    """Return whether every choice fits the identified agent, or a known mistake reproduces the class's own values."""
    if result.inconclusive_reason:
        return False
    mismatches = [failure.result.mismatch for failure in result.failures if failure.result is not None]
    return all(mismatch is not None and mismatch.column_name for mismatch in mismatches)


class _ProgramCheck:
    """One pass over the probes.

    Attributes:
        is_spec_provisional: Whether the agent was identified among the common agents only.
    """

    def __init__(
        self, subject: Subject, family: ProblemFamily, expected: Spec | None, is_exhaustive: bool = False
    ) -> None:
        self.is_spec_provisional = False
        self._is_exhaustive = is_exhaustive
        self._subject = subject
        self._family = family
        self._result = ProgramResult(subject, family.arm_count, expected, is_spec_identified=expected is None)
        self._table_mode = TableMode.AS_STORED
        self._has_independent_runs = True

    def run_probes(self) -> ProgramResult:
        result = self._result
        self._add_outcome("new-instance", state_probes.probe_shared_state(self._subject, self._family))
        if result.failures:  # Every further run would start from the wrong state.
            return result

        self._has_independent_runs = self._depends_on_seed()
        is_correct = self._run_log_probe(log_probes.create_ordinary_probe(self._subject, self._family))
        spec = result.spec
        if spec is None:
            return result
        for probe in log_probes.iter_further_probes(self._subject, self._family, spec):
            is_correct = is_correct and self._run_log_probe(probe)  # A later probe would repeat the mistake.

        if result.is_spec_identified and result.inconclusive_reason:
            result.spec = None
            return result
        reset_method = state_probes.find_reset_method(self._subject)
        if is_correct and reset_method is not None:
            failure = state_probes.probe_reset(self._subject, self._family, spec, self._table_mode, reset_method)
            self._add_outcome("reset", failure)
        if direct_probes.has_tie_probe(self._family, spec):
            self._add_outcome("ties", direct_probes.probe_ties(self._subject, self._family, spec))
        if direct_probes.has_overflow_probe(self._family, spec):
            self._add_outcome("overflow", direct_probes.probe_overflow(self._subject, self._family))
        if is_correct:
            self._require_enough_steps()
        return result

    def _add_outcome(self, probe_name: str, failure: Failure | None) -> None:
        self._result.probe_names.append(probe_name)
        if failure is not None and all(failure.cause_name != other.cause_name for other in self._result.failures):
            self._result.failures.append(failure)

    def _depends_on_seed(self) -> bool:
        """Return False for a class that draws random numbers, but from a generator with a fixed seed."""
        problem = self._family.create_problem(0, 0, noise=0)
        first = record_trial(Trial(self._subject, problem, 1, _SEED_TEST_STEP_COUNT))
        second = record_trial(Trial(self._subject, problem, 2, _SEED_TEST_STEP_COUNT))
        return first.arms != second.arms

    def _run_log_probe(self, probe: LogProbe) -> bool:
        """Add the outcome of `probe` to the result, and return whether the class passed."""
        result = self._result
        recordings = probe.record_runs(self._has_independent_runs)
        if recordings[-1].error is not None:
            exception_failure = create_exception_failure(probe.name, recordings[-1])
            self._add_outcome(probe.name, shrink_failure(exception_failure, self._family, self._table_mode))
            return False

        if result.spec is None:
            result.spec, self.is_spec_provisional = identify_program(recordings, self._is_exhaustive)
            if self._has_spurious_exploration(result.spec) or is_round_robin(recordings[0]):
                result.inconclusive_reason = _NO_FIT_REASON
                return False
        if not result.log_results:
            self._table_mode = select_table_mode(recordings[0], result.spec)
        comparison, recordings = log_probes.compare_with_repetition(
            probe, recordings, probe.adapt_spec(result.spec), self._table_mode, self._has_independent_runs
        )
        if comparison.table_mode is TableMode.IGNORED and self._table_mode is not TableMode.IGNORED:
            path = self._subject.tables[recordings[0].table_kind]
            result.notes.append(f"{path} does not hold the agent's estimates, so only its choices were tested.")
        self._table_mode = comparison.table_mode
        result.log_results.append(comparison.result)

        failure = None
        if has_disagreement(comparison.result) and not self._accept_estimated_spec(probe, comparison.result):
            result.inconclusive_reason = self._find_inconclusive_reason(comparison.result)
            if not result.inconclusive_reason:
                failure = log_probes.create_log_failure(probe.name, recordings, comparison.result)
                failure = shrink_failure(failure, self._family, self._table_mode)
        self._add_outcome(probe.name, failure)
        return failure is None and not result.inconclusive_reason

    def _has_spurious_exploration(self, spec: Spec) -> bool:
        """Return whether an identified ε stands for a fixed schedule, in a class whose choices ignore the seed."""
        has_estimated_epsilon = spec.values_by_name.get("epsilon") and self._subject.find_parameter("epsilon") is None
        return bool(has_estimated_epsilon and spec.values_by_name.get("decay")) and not self._has_independent_runs

    def _accept_estimated_spec(self, probe: LogProbe, result: CheckResult) -> bool:
        """Refine an identified ε from the longer runs of a later probe."""
        is_refinable = self._result.is_spec_identified and self._subject.find_parameter("epsilon") is None
        if not is_refinable or probe.name != "exploration" or result.estimated_spec is None:
            return False
        ordinary_log = self._result.log_results[0].log
        if has_disagreement(check_log(ordinary_log, result.estimated_spec, self._family.arm_count, 0)):
            return False  # No single ε fits both probes.
        self._result.spec = result.estimated_spec
        return True

    def _find_inconclusive_reason(self, result: CheckResult) -> str:
        """Return why a disagreement may be a legitimate variant that no built-in agent has, or else ""."""
        cause_name = result.causes[0].name if result.causes else ""
        if self._result.is_spec_identified:
            if cause_name == "no-log" and self._subject.horizon is not None:
                return "Its bonus does not grow with t. It may use ln of the horizon, which no built-in agent does."
            if cause_name == "step-size-1/(n+1)" and not result.interpretations:  # A prior count may be meant.
                return _NO_FIT_REASON
            has_declared_epsilon = bool(self._subject.get_declared_value("epsilon"))
            if cause_name == "ucb-with-epsilon" and has_declared_epsilon:
                return "It combines UCB with ε, which no built-in agent does."
            if cause_name in EXPLORATION_RATE_NAMES and self._subject.find_parameter("epsilon") is None:
                return _NO_FIT_REASON  # The ε that the rate contradicts was only estimated.
            is_other_setting = result.estimated_spec is not None and not has_declared_epsilon
            if not cause_name or cause_name.startswith("wrong-") or is_other_setting:
                return _NO_FIT_REASON
        if issubclass(result.spec.algorithm, Thompson) and not self._family.is_bernoulli:
            return self._find_posterior_alternative(result)
        return ""

    def _find_posterior_alternative(self, result: CheckResult) -> str:
        """Return why Gaussian Thompson sampling may be correct with another σ or prior, or else ""."""
        known_noise = self._family.known_noise
        candidate_values = _ALTERNATIVE_NOISE_VALUES if known_noise is None else ()
        for noise in candidate_values:
            if not has_disagreement(check_log(result.log, result.spec, self._family.arm_count, 0, noise=noise)):
                return f"Its choices fit a σ of about {noise}, not 1. If that is meant, state its σ with --noise."
        if result.causes:
            return ""
        return (
            f"Its choices do not fit a flat or an N(0, 1) prior with σ={known_noise or 1}, but it may assume another."
        )

    def _require_enough_steps(self) -> None:
        log_results = self._result.log_results
        step_count = sum(max(item.tested_choice_count, item.compared_row_count) for item in log_results)
        if step_count < _MIN_AGREEING_STEP_COUNT:
            reason = f"Only {step_count} steps could be tested, and a verdict needs {_MIN_AGREEING_STEP_COUNT}."
            self._result.inconclusive_reason = reason
        elif all(item.verdict == Verdict.INCONCLUSIVE for item in log_results):
            self._result.inconclusive_reason = "It pulled only one arm, so no comparison of arms could be tested."
