"""One run of one agent, which a program steps."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..engine.array_types import FloatArray
from ..engine.errors import InputError
from ..engine.parameters import parse_bounded_integer
from ..engine.problem import Problem
from ..engine.problem_arguments import resolve_problem
from ..engine.random_streams import resolve_seed
from ..reports import run_summary
from ..simulation.lookahead import LookaheadStepper
from ..simulation.timeline import Timeline
from . import display
from .agents import AgentArgument, resolve_spec

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


class Run:
    """One run of one agent. With the same seed, it is the run that the app and `tui-bandit trace` show.

    Attributes:
        problem: The bandit problem.
        seed: The random seed, whether it was passed or generated.
    """

    def __init__(
        self, agent: AgentArgument = "egreedy", problem: Problem | None = None, seed: int | None = None
    ) -> None:
        """Create a run at step 0.

        Args:
            agent: A `Spec`, a SPEC string such as "ucb:c=1", or your own class.
            problem: The bandit problem. The default is the book's 10-armed testbed.
            seed: The random seed. If it is None, one is generated.

        Raises:
            InputError: An argument is invalid, or the agent does not support `problem`.
        """
        self.problem = resolve_problem(problem)
        self.seed = resolve_seed(seed)
        timeline = Timeline(self.problem, resolve_spec(agent), self.seed)
        timeline.records_plot_samples = False
        self._stepper = LookaheadStepper(timeline)

    @property
    def _timeline(self) -> Timeline:
        return self._stepper.sync_timeline()

    def step(self, arm: int | None = None, reward: float | None = None) -> tuple[int, float]:
        """Take one step.

        Args:
            arm: The index of the arm to pull. If it is None, the agent chooses.
            reward: The reward for pulling `arm`. If it is None, the bandit draws one.

        Returns:
            The step's arm index and reward.

        Raises:
            InputError: `arm` or `reward` is invalid, `reward` is passed without `arm`, or the run is at its step limit.
        """
        if arm is None:
            if reward is not None:
                raise InputError("reward requires arm: pass both, as in step(arm=0, reward=1).")
            return self._stepper.take_step()
        arm_index = parse_bounded_integer("arm", arm, low=0, high=self.problem.arms - 1)
        self._timeline.pull_arm(arm_index, reward)
        step_index = self.t - 1
        return self._timeline.arms[step_index], self._timeline.rewards[step_index]

    def go_to(self, t: int) -> None:
        """Play forward or rewind to step `t`.

        Args:
            t: The target step. Step 0 is the start of the run.

        Raises:
            InputError: `t` is not an integer from 0 to the run's step limit.
        """
        self._timeline.seek(parse_bounded_integer("t", t, low=0, high=self._timeline.max_step))

    def switch(self, agent: AgentArgument) -> None:
        """Continue with another agent, from the same counts and estimates.

        Args:
            agent: A `Spec`, a SPEC string, or your own class.

        Raises:
            InputError: `agent` is invalid, or does not support the problem.
        """
        self._timeline.change_spec(resolve_spec(agent))

    @property
    def t(self) -> int:
        """The current step, which is the number of pulls so far."""
        return self._stepper.t

    @property
    def true_values(self) -> FloatArray:
        """The current true value q*(a) of each arm."""
        return self._timeline.current_snapshot.bandit.q_star.copy()

    @property
    def estimates(self) -> FloatArray:
        """The agent's estimate Q(a) for each arm."""
        return self._timeline.current_snapshot.agent.Q.copy()

    @property
    def counts(self) -> NDArray[np.int64]:
        """The agent's pull count N(a) for each arm."""
        return self._timeline.current_snapshot.agent.N.astype(np.int64)

    @property
    def probabilities(self) -> FloatArray | None:
        """Each arm's probability of being chosen next, or None if the algorithm has no closed form for it."""
        return self._timeline.current_snapshot.agent.get_selection_tables().get("probabilities")

    @property
    def arms(self) -> NDArray[np.int64]:
        """The index of the arm pulled at each step so far."""
        return np.array(self._timeline.arms[: self.t], np.int64)

    @property
    def rewards(self) -> FloatArray:
        """The reward of each step so far."""
        return np.array(self._timeline.rewards[: self.t])

    @property
    def regret(self) -> float:
        """The cumulative regret at the current step."""
        return self._timeline.current_snapshot.totals.regret

    def to_dataframe(self) -> "DataFrame":
        """Return a row for each step so far.

        Returns:
            The columns `agent`, `t`, `arm`, `reward`, `optimal`, `regret` (cumulative) and `by_hand`. There is also
            `cue` if the problem shows one, and the arm's `name` if the problem has data.

        Raises:
            InputError: The `pandas` extra is not installed.
        """
        return display.create_dataframe(run_summary.collect_step_columns(self._timeline))

    def plot(self, ax: "Axes | None" = None, *, metric: str = "reward", log_x: bool = False) -> "Axes":
        """Plot the run so far, with a vertical line at each `switch`.

        Args:
            ax: The matplotlib axes to draw on. If it is None, a figure is created.
            metric: "reward" or "optimal" for the mean over the steps so far, or "regret" for the cumulative regret.
            log_x: Whether the steps are on a logarithmic scale.

        Returns:
            The axes.

        Raises:
            InputError: An argument is invalid, or the `plot` extra is not installed.
        """
        display.validate_plot_arguments(ax, metric, log_x)
        plot = run_summary.create_run_plot(self._timeline, metric, log_x)
        return display.draw_plot(plot, f"{self.problem.format_description()}; seed {self.seed}", ax)

    def __repr__(self) -> str:
        return f"<Run of {run_summary.format_run_description(self._timeline)}>"

    def _repr_html_(self) -> str:
        return run_summary.format_run_html(self._timeline)
