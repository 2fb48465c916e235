"""The input and the output that the three arm panels share."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ...engine.array_types import BoolArray
from ...engine.errors import InputError
from ...engine.explanations import Estimates, Intervals, Outlook
from ...engine.number_format import NumberFormatter
from ...engine.problem import Problem
from ...rendering import glyphs
from ...rendering.axes import Axis
from ...rendering.styled_text import Line, TextStyle, create_blank
from ...simulation.snapshot import RunSnapshot, Step

_MAX_RARE_PROBABILITY = 0.3  # If no Bernoulli arm exceeds this, the axis is narrower than 0 to 1.
_MAX_OVERSHOOT_RATIO = 3  # The axis' maximum growth above the true values, as a multiple of their range.
_MAX_WHISKER_RATIO = 3  # Its maximum growth on either side for whiskers, as a multiple of its range without them.

CHOOSE_PHASE = 1  # The value of `step_phase` at which the arm is revealed and its reward is not.


class ArmUpdate(NamedTuple):
    """The part of the displayed step that is marked on the pulled arm's row.

    Attributes:
        reward: The step's reward.
        is_applied: Whether the displayed agent has learned from the reward.
        previous_estimate: The estimate before the update. None until `is_applied`, or if the agent has no estimates.
    """

    reward: float
    is_applied: bool
    previous_estimate: float | None = None


class Graphic(NamedTuple):
    """The part of the Outlook panel to the left of the numbers."""

    axis: Axis
    tracks: list[list[Line]]  # The lines of each visible arm.
    legend_entries: list[Line]


@dataclass(frozen=True, eq=False)
class ArmRows:
    """The state that the arm panels draw, one arm per row.

    Attributes:
        snapshot: The run at the displayed step.
        step: The latest step, or None before the first.
        visible_arms: The indices of the arms that are scrolled into view.
        selected_arm: The index of the highlighted arm.
        values_hidden: Whether the true values are hidden.
        outlook_masked: Whether the outlook is hidden because it would answer an open question.
        step_phase: The number of phases of `step` that are revealed, or 0 if `snapshot` follows the complete step.
        marks_update: Whether to mark the reward and the update of `step` on the pulled arm's row.
    """

    snapshot: RunSnapshot
    step: Step | None
    visible_arms: range
    selected_arm: int
    values_hidden: bool
    outlook_masked: bool = False
    step_phase: int = 0
    marks_update: bool = False

    @property
    def problem(self) -> Problem:
        return self.snapshot.bandit.problem

    @property
    def formatter(self) -> NumberFormatter:
        return self.problem.formatter

    @cached_property
    def estimates(self) -> Estimates | None:
        return self.snapshot.agent.get_estimates()

    @cached_property
    def baseline(self) -> float | None:
        return self.snapshot.agent.get_baseline() if self.snapshot.agent.t else None

    @cached_property
    def observed_arms(self) -> BoolArray:
        """Which arms have a reward that the agent still uses."""
        if self.estimates is None:
            return self.snapshot.agent.N > 0
        return self.estimates.is_observed

    @cached_property
    def outlook(self) -> Outlook | InputError:
        """The agent's outlook, or the error that a custom agent raised instead."""
        try:
            return self.snapshot.agent.outlook(self.snapshot.exploration_sample)
        except InputError as error:
            return error

    @cached_property
    def intervals(self) -> Intervals | None:
        if isinstance(self.outlook, InputError):
            return None
        return self.outlook.resolve_intervals()

    def is_inactive(self, arm: int) -> bool:
        """Return whether the agent has eliminated `arm`."""
        if isinstance(self.outlook, InputError) or self.outlook.inactive is None:
            return False
        return bool(self.outlook.inactive[arm])

    def get_update(self, arm: int) -> ArmUpdate | None:
        """Return the revealed part of the step if it is to be marked on the row of `arm`, and otherwise None."""
        step = self.step
        if not self.marks_update or step is None or step.arm != arm or self.step_phase == CHOOSE_PHASE:
            return None
        if step.cue is not None and step.cue != self.snapshot.cue:  # The panels show another cue's tables.
            return None
        if self.step_phase or type(step.agent_before) is not type(self.snapshot.agent):
            return ArmUpdate(step.reward, is_applied=False)
        before = step.agent_before.get_estimates()
        if before is None:
            return ArmUpdate(step.reward, is_applied=True)
        return ArmUpdate(step.reward, is_applied=True, previous_estimate=float(before.values[arm]))

    def is_updated(self, arm: int) -> bool:
        """Return whether the learned numbers of `arm` are to be highlighted as just changed."""
        update = self.get_update(arm)
        return update is not None and update.is_applied

    @cached_property
    def value_axis(self) -> Axis:
        """The axis of true values, estimates and whiskers. It covers their usual range, so it rarely rescales."""
        max_high = math.inf
        if self.values_hidden:
            low, high = self._get_prior_range()
        else:
            low, high = self._get_true_value_range()
            if self.problem.has_unit_rewards and high > low:
                # If rewards are rare, one high estimate would otherwise compress all the other values into one cell.
                max_high = high + _MAX_OVERSHOOT_RATIO * (high - low)
        if self.estimates is not None:
            low = min(low, float(self.estimates.values.min()))
            high = max(high, float(self.estimates.values.max()))
        elif self.baseline is not None:
            low = min(low, self.baseline)
            high = max(high, self.baseline)
        if self.intervals is not None and self.intervals.label:
            max_growth = _MAX_WHISKER_RATIO * (high - low)
            whisker_low, whisker_high = self.intervals.get_finite_range(low, high)
            low = max(whisker_low, low - max_growth)
            high = min(whisker_high, high + max_growth)
        return Axis.fit_range(float(low), float(min(high, max_high)), max_interval_count=8)

    def _get_prior_range(self) -> tuple[float, float]:
        """Return a range that reveals nothing about the true values."""
        problem = self.problem
        if problem.means:  # Even a range derived from explicit means would reveal them.
            half_range = 0 if problem.is_bernoulli else problem.max_noise
            return -half_range, half_range
        return problem.usual_value_range

    def _get_true_value_range(self) -> tuple[float, float]:
        true_values = self.snapshot.bandit.true_values
        low = float(true_values.min())
        high = float(true_values.max())
        if not self.problem.is_bernoulli:
            margin = self.problem.max_noise / 2
            return low - margin, high + margin
        if high > _MAX_RARE_PROBABILITY:
            return 0, 1
        return low, high

    def select_visible(self, values: NDArray[Any]) -> list[float]:
        """Return the elements of a per-arm array that belong to the visible arms."""
        visible_values: list[float] = values[self.visible_arms.start : self.visible_arms.stop].tolist()
        return visible_values


class PanelContent(NamedTuple):
    """The parts of an arm panel, before its border is drawn.

    Attributes:
        title: Text at the left of the top border.
        rows: `Layout.row_height` lines per visible arm.
        column_labels: Right-aligned in the header row, or in the top border if there is no header row.
        note: Text at the left of the header row.
        bottom: Text in the bottom border.
        legend: Text in the top border if there is a header row.
    """

    title: str
    rows: list[Line]
    column_labels: Line
    note: str
    bottom: Line
    legend: Line | None = None


def align_numbers(texts: list[str], min_width: int) -> list[str]:
    """Right-align `texts` in a column of at least `min_width` cells, plus one leading space."""
    if not all(map(str.isascii, texts)):
        texts = [glyphs.transliterate_text(text) for text in texts]
    width = max(min_width, *map(len, texts)) + 1
    return [text.rjust(width) for text in texts]


def highlight_number(text: str) -> Line:
    """Style a right-aligned number that has just changed, leaving its padding plain."""
    number = text.lstrip()
    return TextStyle.BADGE(number).align_right(len(text))


def dim_line(line: Line) -> Line:
    return Line(line.cells, TextStyle.FAINT * len(line))


def join_legend(entries: list[Line], has_header_row: bool) -> Line:
    """Join legend entries, with a wider gap in the large layout."""
    gap = 2 if has_header_row else 1
    return create_blank(gap).join(entries)
