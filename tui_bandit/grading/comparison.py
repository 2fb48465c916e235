"""Compares recorded runs with a built-in agent, allowing for what a program's own table may legitimately hold."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ..checker.result import CheckResult
from ..checker.student_log import StudentLog
from ..checker.verification import check_log
from ..engine.agents.egreedy import EpsilonGreedy
from ..engine.agents.estimator import SAMPLE_AVERAGE
from ..engine.agents.gradient import Gradient
from ..engine.agents.klucb import KLUCB
from ..engine.agents.softmax import Softmax
from ..engine.agents.thompson import Thompson
from ..engine.array_types import FloatArray
from ..engine.problem_parameters import NOISE
from ..engine.spec import Spec
from .problems import uses_estimates
from .recording import Recording, create_recorded_log


class TableMode(Enum):
    """How a program's own table is compared."""

    AS_STORED = auto()
    CENTERED = auto()  # Subtracting one number from all preferences changes no probability.
    IGNORED = auto()


class Comparison(NamedTuple):
    result: CheckResult
    table_mode: TableMode


def has_disagreement(result: CheckResult) -> bool:
    """Return whether `result` shows a mistake. Ties are left to their own probe."""
    return result.mismatch is not None or result.has_exploration_error


def select_table_mode(recording: Recording, spec: Spec) -> TableMode:
    is_comparable = issubclass(spec.algorithm, Gradient) and bool(recording.table_kind)
    if recording.table_kind == "estimates" and uses_estimates(spec.algorithm):
        is_comparable = True
    return TableMode.AS_STORED if is_comparable else TableMode.IGNORED


def compare_recordings(recordings: Sequence[Recording], spec: Spec, table_mode: TableMode) -> Comparison:
    """Check `recordings` against `spec`. If only the table disagrees, another `TableMode` may agree."""
    result = _check_recordings(recordings, spec, table_mode)
    has_wrong_value = result.mismatch is not None and bool(result.mismatch.column_name)
    if not has_wrong_value or table_mode is not TableMode.AS_STORED:
        return Comparison(result, table_mode)

    # A table of sums, of scores, or of unused numbers is no mistake if the choices follow the correct estimates.
    other_table_mode = TableMode.IGNORED
    if issubclass(spec.algorithm, Gradient):
        other_table_mode = TableMode.CENTERED
    elif result.causes and result.causes[0].name != "sums":
        return Comparison(result, table_mode)
    other_result = _check_recordings(recordings, spec, other_table_mode)
    if has_disagreement(other_result) or (not result.causes and follows_own_table(recordings, spec, other_table_mode)):
        return Comparison(result, table_mode)
    return Comparison(other_result, other_table_mode)


def create_comparable_log(recordings: Sequence[Recording], spec: Spec, table_mode: TableMode) -> StudentLog:
    if table_mode is TableMode.IGNORED:
        return create_recorded_log(recordings)
    arm_count = recordings[0].trial.problem.arms
    tries_every_arm = all(recording.arms[:arm_count] == list(range(arm_count)) for recording in recordings)
    tables = [_prepare_table(recording, spec, table_mode, tries_every_arm) for recording in recordings]
    return create_recorded_log(recordings, tables)


def _check_recordings(recordings: Sequence[Recording], spec: Spec, table_mode: TableMode) -> CheckResult:
    log = create_comparable_log(recordings, spec, table_mode)
    problem = recordings[0].trial.problem
    known_noise = None
    if issubclass(spec.algorithm, Thompson | KLUCB) and problem.noise != NOISE.default:
        known_noise = problem.to_options()["noise"]
    return check_log(log, spec, problem.arms, first_arm=0, noise=known_noise)


def follows_own_table(recordings: Sequence[Recording], spec: Spec, table_mode: TableMode) -> bool:
    """Return whether an ε-greedy program prefers its table's best arm, where the sample averages have another."""
    if not issubclass(spec.algorithm, EpsilonGreedy) or table_mode is not TableMode.IGNORED:
        return False
    own_count = 0
    average_count = 0
    for recording in recordings:
        is_pulled = np.eye(recording.trial.problem.arms)[recording.arms]
        sums = (is_pulled * np.array(recording.rewards)[:, np.newaxis]).cumsum(axis=0)
        averages = sums / is_pulled.cumsum(axis=0).clip(min=1)
        own_count += int(np.sum(np.argmax(recording.tables, axis=1)[:-1] == recording.arms[1:]))
        average_count += int(np.sum(averages.argmax(axis=1)[:-1] == recording.arms[1:]))
    return own_count >= average_count


def _prepare_table(recording: Recording, spec: Spec, table_mode: TableMode, tries_every_arm: bool) -> FloatArray:
    table = np.array(recording.tables)
    table[~np.isfinite(table)] = np.inf
    if issubclass(spec.algorithm, Gradient):
        if table_mode is TableMode.CENTERED and np.isfinite(table).all():
            table -= table.mean(axis=1, keepdims=True)
        return table

    # The initial estimates have no effect if every arm is tried first and then averaged. NaN is not compared.
    arm_count = table.shape[1]
    if not issubclass(spec.algorithm, EpsilonGreedy | Softmax):
        tries_every_arm = True
    if tries_every_arm and SAMPLE_AVERAGE in spec.values:
        table[np.eye(arm_count)[recording.arms].cumsum(axis=0) == 0] = np.nan
    return table
