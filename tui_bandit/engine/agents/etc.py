"""Explore then commit (Lattimore and Szepesvári, Bandit Algorithms, chapter 6).

A = each arm in turn                     until each has been pulled m times
    argmax Q(a), as Q was at that time   afterward
"""

import numpy as np

from ..array_types import ArmTable, BoolPerRun, FloatPerRun, IndexPerRun
from ..explanations import Choice, Column, Outlook
from ..number_format import NumberFormatter
from ..parameters import Parameter
from .base import Agent, describe_tie

PULLS_PER_ARM = Parameter(
    name="m",
    symbol="m",
    about="pulls of each arm before committing",
    default=10,
    bounds=(1, 10**9),
    integer=True,
    key="k",
    preset_values=(1, 2, 3, 5, 10, 20, 50, 100, 200, 500),
)

_SELECTED_SCORE = 1e50  # Higher than any estimate.


class ExploreThenCommit(Agent):
    name = "etc"
    title = "explore-then-commit"
    about = "every arm m times, then the best average for good"
    parameters = (PULLS_PER_ARM,)
    state_fields = ("N", "Q", "is_exploring", "final_scores", "t")
    cache_flags = ("all_runs_committed",)
    m: int

    def begin(self) -> None:
        self.final_scores = self.runs.table(0)  # Q at the end of exploration.
        self.is_exploring: BoolPerRun = True
        self.all_runs_committed = False

    def choose(self, exploration_sample: FloatPerRun, selection_sample: FloatPerRun) -> IndexPerRun:
        best_arm = self.argmax(self.final_scores, selection_sample)
        if self.all_runs_committed:
            return best_arm
        return self.runs.where(self.is_exploring, self._find_least_pulled_arm(), best_arm)

    def update(self, A: IndexPerRun, R: FloatPerRun) -> None:
        super().update(A, R)
        if self.all_runs_committed:
            return
        # The first pull of a best arm commits to it, so that a tie is broken once and not at every step.
        commits = np.logical_not(self.is_exploring) & self.runs.find_maximal(self.final_scores)[A]
        self.final_scores[A] = np.where(commits, _SELECTED_SCORE, self.final_scores[A])
        self.all_runs_committed = bool(commits.all())
        self._end_completed_exploration()

    def take_over(self, previous: Agent, reward_sums: ArmTable) -> None:
        super().take_over(previous, reward_sums)
        if isinstance(previous, ExploreThenCommit) and not previous.is_exploring and self.N.min() >= self.m:
            self.final_scores = previous.final_scores.copy()
            self.is_exploring = False
        else:
            self._end_completed_exploration()

    def merit(self) -> ArmTable:
        exploration_scores = self.runs.table(0)
        exploration_scores[self.runs.get_table_index(self._find_least_pulled_arm())] = _SELECTED_SCORE
        return np.where(np.tile(self.is_exploring, self.runs.arm_count), exploration_scores, self.final_scores)

    def outlook(self, exploration_sample: float) -> Outlook:
        probabilities = self.compute_probabilities()
        if self.is_exploring:
            bar_label = "explore"
            remaining_steps = np.maximum(self.m - self.N, 0).sum()
            rule = f"in turn, for {remaining_steps:.0f} more steps"
        else:
            bar_label = "exploit"
            rule = "committed for good"
        return Outlook(
            title="Probability",
            bars=(Column(bar_label, probabilities, is_probability=True),),
            columns=(Column("chance", probabilities, is_probability=True),),
            favored=probabilities > 0,
            rule=rule,
        )

    def explain_choice(self, A: int, exploration_sample: float, formatter: NumberFormatter) -> Choice:
        if self.is_exploring:
            return Choice(explored=True, reasons=(f"its turn: pull {self.N[A] + 1:.0f} of m={self.m}",))
        tie_lines = describe_tie(self.compute_probabilities())
        return Choice(explored=False, reasons=("committed to the best average", *tie_lines))

    def _find_least_pulled_arm(self) -> IndexPerRun:
        return self.runs.argmax(-self.N, None)

    def _end_completed_exploration(self) -> None:
        """Copy Q to `final_scores` in each run that has just reached m pulls of every arm."""
        lowest_count = self.N[self.runs.get_table_index(self._find_least_pulled_arm())]
        is_complete = lowest_count >= self.m
        has_just_completed = self.is_exploring & is_complete
        self.final_scores += self.runs.scale_by_run(np.float64(has_just_completed), self.Q)
        self.is_exploring = self.is_exploring & ~is_complete
