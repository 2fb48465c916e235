"""The probes whose runs the checker tests as a log."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from ..checker.choice_tests import EvidenceKind
from ..checker.result import CheckResult
from ..engine.agents.egreedy import EpsilonGreedy
from ..engine.agents.gradient import Gradient
from ..engine.agents.thompson import Thompson
from ..engine.problem import Problem
from ..engine.spec import Spec
from .comparison import Comparison, TableMode, compare_recordings
from .outcome import Failure
from .problems import ProblemFamily
from .recording import Recording, Trial, record_trial
from .subject import MAX_RUN_STEP_COUNT, Subject

_ORDINARY_STEP_COUNT = 300  # More than an 8-bit counter holds.
_NEGATIVE_STEP_COUNT = 100
_RAISED_EPSILON = 0.5
_RAISED_EPSILON_STEP_COUNT = 700
_LONG_RUN_COUNT = 4
_REPETITION_FACTOR = 3
_CONCLUSIVE_LOG_E_VALUE = math.log(1e6)


@dataclass(frozen=True)
class LogProbe:
    """Runs that are designed to expose a group of mistakes.

    Attributes:
        name: The identifier in the JSON report.
        subject: The class, with its arguments for this probe.
        problems: The problem of each run.
        step_count: The length of each run.
        first_seed: The seed of the first run. No two probes share a seed, so their tests are independent.
        epsilon: A value that replaces the expected agent's ε, and that `subject` has received.
    """

    name: str
    subject: Subject
    problems: Sequence[Problem]
    step_count: int
    first_seed: int
    epsilon: float | None = None

    def adapt_spec(self, spec: Spec) -> Spec:
        return spec if self.epsilon is None else spec.with_value(spec.get_parameter("epsilon"), self.epsilon)

    def record_runs(self, has_independent_runs: bool, is_repetition: bool = False) -> list[Recording]:
        """Record the runs, or more runs with other seeds. If one raises an exception, it is the last."""
        problems = list(self.problems)
        first_seed = self.first_seed
        if is_repetition:
            first_seed += len(problems)
            problems *= _REPETITION_FACTOR
        step_count = self.step_count
        if not has_independent_runs:  # Its runs would repeat one sequence of random numbers.
            step_count = min(step_count * len(problems), MAX_RUN_STEP_COUNT)
            del problems[1:]
        recordings = []
        for seed, problem in enumerate(problems, first_seed):
            recordings.append(record_trial(Trial(self.subject, problem, seed, step_count)))
            if recordings[-1].error is not None:
                break
        return recordings


def create_ordinary_probe(subject: Subject, family: ProblemFamily) -> LogProbe:
    problems = [family.create_ordinary_problem(best_arm) for best_arm in (1, 0)]
    return LogProbe("ordinary", subject, problems, _ORDINARY_STEP_COUNT, first_seed=100)


def iter_further_probes(subject: Subject, family: ProblemFamily, spec: Spec) -> Iterator[LogProbe]:
    """Yield the probes for the mistakes in the agent `spec` that ordinary runs may hide."""
    if not family.is_bernoulli:
        problems = [family.create_problem(-4, -6, best_arm) for best_arm in (1, family.arm_count - 1)]
        yield LogProbe("negative", subject, problems, _NEGATIVE_STEP_COUNT, first_seed=200)

    # The last arm is never the best, so that it is reached only by exploring.
    problems = [family.create_problem(0.9, 0.1, best_arm % (family.arm_count - 1), noise=0.1) for best_arm in (1, 0)]
    explores_at_random = issubclass(spec.algorithm, EpsilonGreedy) and spec.values_by_name["epsilon"]
    parameter = subject.find_parameter("epsilon")
    if explores_at_random and parameter is not None:
        raised_subject = subject.with_value(parameter, _RAISED_EPSILON)
        yield LogProbe("exploration", raised_subject, problems, _RAISED_EPSILON_STEP_COUNT, 300, _RAISED_EPSILON)
    elif explores_at_random or (issubclass(spec.algorithm, Gradient) and not subject.tables):
        yield LogProbe("exploration", subject, problems * (_LONG_RUN_COUNT // 2), MAX_RUN_STEP_COUNT, first_seed=300)
    elif issubclass(spec.algorithm, Thompson) and family.is_bernoulli:
        # With close true values, ε-greedy has nearly the choice frequencies of Thompson sampling.
        yield LogProbe("exploration", subject, problems, _ORDINARY_STEP_COUNT, first_seed=300)


def compare_with_repetition(
    probe: LogProbe, recordings: list[Recording], spec: Spec, table_mode: TableMode, has_independent_runs: bool
) -> tuple[Comparison, list[Recording]]:
    """Compare the runs of `probe` with `spec`. If the evidence is moderate or fits several causes, more runs decide.

    A correct program needs the repetition with probability under 0.1, and fails it with probability under 0.001.
    """
    comparison = compare_recordings(recordings, spec, table_mode)
    has_ambiguous_cause = (
        probe.epsilon is None and comparison.result.mismatch is None and len(comparison.result.causes) > 1
    )
    if not has_ambiguous_cause and not _has_moderate_evidence(comparison.result):
        return comparison, recordings
    repeated_recordings = probe.record_runs(has_independent_runs, is_repetition=True)
    complete_recordings = list(takewhile(lambda recording: recording.error is None, repeated_recordings))
    if not complete_recordings:
        return comparison, recordings
    return compare_recordings(complete_recordings, spec, table_mode), complete_recordings


def create_log_failure(probe_name: str, recordings: Sequence[Recording], result: CheckResult) -> Failure:
    if result.mismatch is None:
        return Failure(probe_name, recordings[0], None, result.causes, result=result)
    run_number, step_number = result.log.locate_row(result.mismatch.row)
    return Failure(probe_name, recordings[run_number - 1], step_number, result.causes, result=result)


def _has_moderate_evidence(result: CheckResult) -> bool:
    evidence = [item for item in result.evidence if item.kind != EvidenceKind.TIE_BREAKING]
    if any(item.log_e_value >= _CONCLUSIVE_LOG_E_VALUE for item in evidence):
        return False
    return any(item.is_suggestive or item.is_significant for item in evidence)
