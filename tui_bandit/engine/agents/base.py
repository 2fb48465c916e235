"""The interface that every algorithm implements."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ..array_types import ArmTable, FloatPerRun, IndexPerRun
from ..cue_state import CueStateStore
from ..explanations import Choice, Estimates, Outlook
from ..number_format import NumberFormatter
from ..parameters import Parameter, ParameterValue
from ..problem import Problem
from ..runs import Runs
from .estimator import ValueEstimator

TIES = Parameter("ties", "ties", "which of the best arms wins", default="random", keywords=("random", "first"))


class Agent(ValueEstimator, ABC):
    """A bandit algorithm that plays a single run or a batch of runs with the same code.

    `take_over` and the methods that explain a step are called for a single run only.

    Attributes:
        name: The algorithm's name in a SPEC.
        title: Its name on screen.
        about: A one-line description.
        parameters: Its parameters. Each value becomes an attribute with the parameter's name.
        state_fields: The learned attributes, in the order in which saved runs store them; an attribute that is not
            set is skipped. With None, they are all attributes other than parameters and `cache_flags`.
        cache_flags: Attributes that only save work, and may always be reset to False.
        reset_on_switch: What the agent can't inherit from another algorithm, as a phrase for a message.
        relative_cost: Its time per step in a batch, as a multiple of ε-greedy's.
        has_exact_probabilities: Whether `chances` gives its selection probabilities.
        accumulates_error: Whether rounding errors in rewards add up in its scores, rather than average out.
        is_custom: Whether a user wrote it.
        fixed_assignments: The items of a custom agent's SPEC that are not parameters, such as `choose=act`.
        recognition_report: Sentences that tell the user what was recognized in a custom agent.
        required_parameter_names: The parameters that a custom agent's SPEC must give.
        runs: The array operations for this run or batch.
        t: The number of steps taken under the current cue.
        N: The table of pull counts.
        Q: The table of estimates.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]
    state_fields: ClassVar[tuple[str, ...] | None] = None
    cache_flags: ClassVar[tuple[str, ...]] = ()
    reset_on_switch: ClassVar[str] = ""
    relative_cost: ClassVar[float] = 1
    has_exact_probabilities: ClassVar[bool] = True
    accumulates_error: ClassVar[bool] = False
    is_custom: ClassVar[bool] = False
    fixed_assignments: ClassVar[Mapping[str, str]] = {}
    recognition_report: ClassVar[tuple[str, ...]] = ()
    required_parameter_names: ClassVar[tuple[str, ...]] = ()

    ties = "random"  # For an agent that doesn't declare TIES.

    def __init__(
        self, runs: Runs, problem: Problem, settings: Mapping[str, ParameterValue], cue_index: int = 0
    ) -> None:
        for name, value in settings.items():
            setattr(self, name, value)
        super().__init__(runs)
        self.problem = problem
        self.cue_index = cue_index
        self.cue_store: CueStateStore | None = None
        self.t: IndexPerRun = 0
        self.begin()

    @classmethod
    def get_title(cls, settings: Mapping[str, ParameterValue]) -> str:
        """Return the name of the algorithm that `settings` make of this class. The default is `title`."""
        return cls.title

    # Playing

    def begin(self) -> None:
        """Create any learned state beyond `Q`, `N` and `t`, as tables from `self.runs.table` or as scalars.

        Raises:
            InputError: If the algorithm can't handle `self.problem`.
        """

    @abstractmethod
    def choose(self, exploration_sample: FloatPerRun, selection_sample: FloatPerRun) -> IndexPerRun:
        """Select the next arm, without changing the agent.

        Args:
            exploration_sample: Uniform on [0, 1), for deciding whether to explore.
            selection_sample: Uniform on [0, 1), for sampling an arm or breaking a tie.

        Returns:
            The arm index for each run.
        """

    def update(self, A: IndexPerRun, R: FloatPerRun) -> None:
        """Learn from a pull. The default updates `t`, `N` and `Q`.

        Args:
            A: The table index of each run's pulled arm, so that `table[A]` is that arm's entry.
            R: Each run's reward.
        """
        self.t += 1
        self.update_estimate(A, R)

    def argmax(self, scores: ArmTable, selection_sample: FloatPerRun) -> IndexPerRun:
        """Select an arm with the highest score, breaking ties as the `ties` parameter says.

        Args:
            scores: A score for each arm of each run.
            selection_sample: Uniform on [0, 1), for breaking a tie at random.

        Returns:
            The arm index for each run.
        """
        return self.runs.argmax(scores, selection_sample if self.ties == "random" else None)

    def switch_cue(self, cue: IndexPerRun) -> None:
        """Replace the learned attributes with those of `cue`."""
        if self.cue_store is None:
            return
        self.cue_store.swap_state(self, cue)
        for name in self.cache_flags:
            setattr(self, name, False)

    def copy(self) -> Self:
        """Return an agent that can learn without changing this one."""
        duplicate = object.__new__(type(self))
        attributes = vars(self).copy()
        declared_names = None if self.is_custom else self.state_fields
        for name in declared_names or attributes:
            value = attributes.get(name)
            if isinstance(value, np.ndarray):
                attributes[name] = value.copy()
        if self.cue_store is not None:
            attributes["cue_store"] = self.cue_store.copy()
        duplicate.__dict__ = attributes
        return duplicate

    def take_over(self, previous: "Agent", reward_sums: ArmTable) -> None:
        """Continue a run that another algorithm, or this one with other parameters, has played so far.

        Args:
            previous: The agent that played until now.
            reward_sums: The sum of each arm's rewards.
        """
        self.t = previous.t
        self.inherit_estimates(previous)

    # Scores and probabilities

    def merit(self) -> ArmTable:
        """Return the scores by which the agent ranks the arms. The default is `Q`."""
        return self.Q

    def chances(self, merit: ArmTable) -> ArmTable:
        """Convert scores to selection probabilities. The default is greedy.

        Args:
            merit: Scores as `merit` returns them. The checker passes a batch whose runs are the steps of a log.

        Returns:
            Each arm's probability of being chosen.
        """
        return self.compute_argmax_probabilities(merit)

    def compute_probabilities(self) -> ArmTable:
        """Return each arm's probability of being chosen next. It requires `has_exact_probabilities`."""
        return self.chances(self.merit())

    def compute_argmax_probabilities(self, scores: ArmTable) -> ArmTable:
        """Return each arm's probability of being the result of `argmax`."""
        return self.runs.split_probability(self.runs.find_maximal(scores), first_only=self.ties == "first")

    def is_greedy(self, A: int) -> bool:
        return bool(self.runs.find_maximal(self.Q)[A])

    def get_selection_tables(self) -> dict[str, NDArray[Any]]:
        """Return the tables that determine the next choice, by their keys in a trace."""
        if not self.has_exact_probabilities:
            return {}
        return {"probabilities": self.compute_probabilities()}

    def get_learned_tables(self) -> dict[str, NDArray[Any]]:
        """Return the learned tables, by their keys in a trace."""
        return {"counts": self.N.astype(int), "estimates": self.Q}

    # Explaining a step

    def get_estimates(self) -> Estimates | None:
        """Return the estimates that the Values panel shows, or None if the agent's choices use none."""
        return Estimates("estimate", self.Q, self.N > 0)

    def get_baseline(self) -> float | None:
        """Return the value with which the agent compares each reward, if it has one."""
        return None

    @abstractmethod
    def outlook(self, exploration_sample: float) -> Outlook:
        """Describe how the next choice will be made.

        Args:
            exploration_sample: The sample that `choose` will get at the next step.

        Returns:
            The content of the middle panel.
        """

    @abstractmethod
    def explain_choice(self, A: int, exploration_sample: float, formatter: NumberFormatter) -> Choice:
        """Explain a choice, on the agent as it was before the step.

        Args:
            A: The arm that `choose` returned.
            exploration_sample: The sample that `choose` got.
            formatter: Formats a value with the problem's number of decimals.

        Returns:
            Whether the agent explored, and its reasons.
        """

    def is_exploratory(self, A: int, exploration_sample: float) -> bool | None:
        """Return the `explored` field of `explain_choice`. An override can skip the formatting of the reasons."""
        return self.explain_choice(A, exploration_sample, self.problem.formatter).explored

    def explain_update(self, A: int, R: float, after: Self, formatter: NumberFormatter) -> tuple[str, ...]:
        """Explain an update, on the agent as it was before the step.

        Args:
            A: The pulled arm.
            R: Its reward.
            after: The agent after the update.
            formatter: Formats a value with the problem's number of decimals.

        Returns:
            Short lines that show the update with its numbers, ending with the result.
        """
        return self.explain_estimate(A, R, after, formatter)

    def explain_arm(self, arm: int, formatter: NumberFormatter) -> str:
        """Return the calculation of one arm's probability or bonus."""
        return self.outlook(0).rule

    def explain_pull(self, A: int) -> Choice:
        """Classify an arm that the user pulled instead of the agent."""
        if self.is_greedy(A):
            return Choice(explored=None, reasons=("a greedy arm: possibly exploring",))
        return Choice(explored=True, reasons=("not greedy: certainly exploring",))


class RewardSumAgent(Agent):
    """An agent that chooses from the sum S of each arm's rewards, whatever estimates it has inherited."""

    state_fields = ("N", "Q", "S", "t")

    def begin(self) -> None:
        self.S = self.runs.table(0)

    def get_noise_table(self) -> ArmTable | float:
        """Return the standard deviation σ of each arm's rewards, or one number if all arms share it."""
        if isinstance(self.problem.noise, tuple):
            return np.repeat(self.problem.noise_by_arm, self.runs.run_count)
        return self.problem.noise

    def compute_averages(self) -> ArmTable:
        return self.S / np.maximum(self.N, 1.0)

    def update(self, A: IndexPerRun, R: FloatPerRun) -> None:
        super().update(A, R)
        self.S[A] += R

    def take_over(self, previous: Agent, reward_sums: ArmTable) -> None:
        super().take_over(previous, reward_sums)
        self.S = reward_sums.copy()

    def get_estimates(self) -> Estimates:
        return Estimates("average", self.compute_averages(), self.N > 0)

    def is_greedy(self, A: int) -> bool:
        return bool(self.runs.find_maximal(self.compute_averages())[A])


def describe_tie(probabilities: NDArray[Any]) -> tuple[str, ...]:
    """Return a line for `Choice.reasons` if several arms have a positive probability, and otherwise no line."""
    tie_size = len(probabilities.nonzero()[0])
    if tie_size <= 1:
        return ()
    return (f"a tie of {tie_size}, broken at random",)
