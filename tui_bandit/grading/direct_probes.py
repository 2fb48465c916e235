"""The probes for ties and for overflow, which ordinary rewards rarely produce."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from ..checker.mistakes import FIRST_TIE, Cause
from ..checker.student_log import format_arm_name
from ..engine.agents.egreedy import EpsilonGreedy
from ..engine.agents.gradient import Gradient
from ..engine.agents.softmax import Softmax
from ..engine.spec import Spec
from .outcome import Failure
from .problems import ProblemFamily
from .recording import Recorder, Recording, Trial, record_trial
from .subject import Subject

_TIE_STEP_COUNT = 120
_MIN_TIE_LOG_LIKELIHOOD_RATIO = math.log(1e8)
_TIE_RUN_COUNT = 14
_SHORT_TIE_STEP_COUNT = 15
_LARGE_REWARD = 100_000
_OVERFLOW_STEP_COUNT = 30

_FIXED_TIE = Cause("fixed-tie", "the same arm wins every tie; pick among the tied arms at random")
_OVERFLOW = Cause(
    "softmax-overflow", "exp overflows; subtract the largest exponent first, which changes no probability"
)


def has_tie_probe(family: ProblemFamily, spec: Spec) -> bool:
    """Return whether ties matter for `spec`. A bonus, unlike ε-greedy, leaves an arm that has won a tie."""
    if not issubclass(spec.algorithm, EpsilonGreedy) or spec.values_by_name["ties"] != "random":
        return False
    return not family.is_bernoulli or spec.values_by_name["q1"] in (0, 1)


def probe_ties(subject: Subject, family: ProblemFamily, spec: Spec) -> Failure | None:
    """Pay Q₁ for every pull, so that all arms stay tied, and test whether one arm wins in nearly every run."""
    reward = float(spec.values_by_name["q1"])
    trial = Trial(subject, family.create_problem(reward, reward, noise=0), 0, _TIE_STEP_COUNT)
    recording = record_trial(trial)
    arms = _list_tied_choices(recording, reward)
    if not arms:
        return None
    arm, win_count = Counter(arms).most_common(1)[0]
    if _compute_log_likelihood_ratio(win_count, len(arms), family.arm_count) < _MIN_TIE_LOG_LIKELIHOOD_RATIO:
        return None

    # A program may draw an order of the arms once for each run, which is random too.
    recordings = []
    for seed in range(1, _TIE_RUN_COUNT + 1):
        recordings.append(record_trial(replace(trial, seed=seed, step_count=family.arm_count + _SHORT_TIE_STEP_COUNT)))
    winners = [Counter(item.arms[family.arm_count :]).most_common(1) for item in recordings]
    if sum(bool(winner) and winner[0][0] == arm for winner in winners) < _TIE_RUN_COUNT - 1:
        return None

    is_scheduled = all(item.arms[: family.arm_count] == list(range(family.arm_count)) for item in recordings)
    step_index = family.arm_count if is_scheduled else 0
    example = next((item for item in recordings if item.arms[step_index : step_index + 1] == [arm]), recording)
    message = (
        f"With all {family.arm_count} estimates tied, {format_arm_name(arm, 0)} was chosen on {win_count} of "
        f"{len(arms)} steps, where about {len(arms) / family.arm_count:.0f} are expected."
    )
    return Failure("ties", example, step_index + 1, [_FIXED_TIE if arm else FIRST_TIE], message)


def has_overflow_probe(family: ProblemFamily, spec: Spec) -> bool:
    return issubclass(spec.algorithm, Gradient | Softmax) and not family.is_bernoulli


def probe_overflow(subject: Subject, family: ProblemFamily) -> Failure | None:
    """Pay large rewards, and test whether an exponential overflows and then gives NaN or an exception."""
    problem = family.create_problem(_LARGE_REWARD, 0, best_arm=1, noise=0)
    failures = []
    for seed in range(family.arm_count + 3):
        trial = Trial(subject, problem, seed, _OVERFLOW_STEP_COUNT)
        overflowed = Recorder(trial).record_run(over="raise")
        if overflowed.error is None or "overflow" not in str(overflowed.error).lower():
            continue
        if Recorder(trial).record_run(invalid="raise").error is not None:
            # The app ignores the overflow itself, so its own run may last longer.
            recording = record_trial(trial.with_step_count(len(overflowed.arms) + 1))
            message = str(overflowed.error).replace("FloatingPointError: ", "")
            step_number = len(overflowed.arms) + 1
            failures.append(Failure("overflow", recording, step_number, [_OVERFLOW], message))
    return min(failures, key=lambda failure: failure.step_number or 0, default=None)


def _list_tied_choices(recording: Recording, reward: float) -> list[int]:
    """Return the arms of the steps at which the program's own estimates were exactly equal."""
    if recording.table_kind and len(recording.tables) > 1:
        is_tied = np.ptp(recording.tables, axis=1)[:-1] == 0
        arms: list[int] = np.array(recording.arms[1:])[is_tied].tolist()
        return arms
    return [] if reward else recording.arms  # Rounding errors may separate unseen estimates, unless all are 0.


def _compute_log_likelihood_ratio(win_count: int, step_count: int, arm_count: int) -> float:
    """Return the exponent of the Chernoff bound on one of `arm_count` equally likely arms winning so often."""
    ratio = win_count * math.log(win_count * arm_count / step_count)
    loss_count = step_count - win_count
    if loss_count:
        ratio += loss_count * math.log(loss_count / step_count / (1 - 1 / arm_count))
    return ratio
