"""ε-greedy action selection (Sutton and Barto, sections 2.2 and 2.6).

    A = any arm, at random     with probability ε
        argmax Q(a)            otherwise

Greedy is ε = 0. An optimistic start is greedy with Q₁ above every true value, so that each pull lowers an
estimate until all arms have been tried.
"""

import math
from collections.abc import Mapping

from ..array_types import ArmTable, FloatPerRun, IndexPerRun
from ..explanations import Choice, Column, Outlook
from ..number_format import NumberFormatter, format_exact, format_percent
from ..parameters import Parameter, ParameterValue
from .base import TIES, Agent, describe_tie
from .estimator import ALPHA, Q1, UNBIASED

EPSILON = Parameter(
    name="epsilon",
    symbol="ε",
    about="chance of exploring",
    default=0.1,
    bounds=(0, 1),
    key="e",
    preset_values=(0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0),
)
DECAY = Parameter(
    name="decay",
    symbol="decay",
    about="after t steps, ε is down to ε/(1 + decay·t)",
    default=0.0,
    bounds=(0, 1e6),
    key="k",
    minor=True,
    preset_values=(0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0),
)


class EpsilonGreedy(Agent):
    name = "egreedy"
    title = "ε-greedy"
    about = "the highest estimate, but any arm with chance ε"
    parameters = (EPSILON, ALPHA, Q1, UNBIASED, TIES, DECAY)
    state_fields = ("N", "Q", "o_bar", "t")
    epsilon: float
    decay: float

    @property
    def current_epsilon(self) -> FloatPerRun:
        """The probability of exploring at the next step."""
        if self.decay:
            return self.epsilon / (1 + self.decay * self.t)
        return self.epsilon

    def choose(self, exploration_sample: FloatPerRun, selection_sample: FloatPerRun) -> IndexPerRun:
        explores = exploration_sample < self.current_epsilon
        random_arm = self.runs.select_uniform_arm(selection_sample)
        greedy_arm = self.argmax(self.Q, selection_sample)
        return self.runs.where(explores, random_arm, greedy_arm)

    def chances(self, merit: ArmTable) -> ArmTable:
        epsilon = self.current_epsilon
        greedy_distribution = self.compute_argmax_probabilities(merit)
        exploration_distribution = self.get_exploration_distribution(greedy_distribution)
        by_exploring = self.runs.scale_by_run(epsilon, exploration_distribution)
        by_exploiting = self.runs.scale_by_run(1 - epsilon, greedy_distribution)
        return by_exploring + by_exploiting

    def get_exploration_distribution(self, greedy_distribution: ArmTable) -> ArmTable:
        """Return each arm's probability in an exploring step: uniform, with the greedy arm included."""
        return self.runs.table(1 / self.runs.arm_count)

    def outlook(self, exploration_sample: float) -> Outlook:
        epsilon = float(self.current_epsilon)
        greedy_distribution = self.compute_argmax_probabilities(self.Q)
        return Outlook(
            title="Probability",
            bars=(
                Column("exploit", (1 - epsilon) * greedy_distribution, is_probability=True),
                Column("explore", self.runs.table(epsilon / self.runs.arm_count), is_probability=True),
            ),
            columns=(Column("chance", self.compute_probabilities(), is_probability=True),),
            favored=greedy_distribution > 0,
            rule="ε/k each, 1−ε more if greedy" if epsilon else "always a highest estimate",
        )

    def is_exploratory(self, A: int, exploration_sample: float) -> bool:
        return bool(exploration_sample < self.current_epsilon)

    def explain_choice(self, A: int, exploration_sample: float, formatter: NumberFormatter) -> Choice:
        epsilon = self.current_epsilon
        explores = self.is_exploratory(A, exploration_sample)
        if explores:
            reasons = [f"coin {_format_sample(exploration_sample, epsilon)} < ε={self._format_epsilon()}: any arm"]
            if self.is_greedy(A):
                reasons.append("it hit a greedy arm by chance")
            return Choice(explores, tuple(reasons))

        if epsilon:
            reason = f"coin {_format_sample(exploration_sample, epsilon)} ≥ ε={self._format_epsilon()}: highest Q"
        else:
            reason = f"highest Q, {formatter(self.Q[A])}"
        tie_lines = describe_tie(self.runs.find_maximal(self.Q)) if self.ties == "random" else ()
        return Choice(explores, (reason, *tie_lines))

    def explain_pull(self, A: int) -> Choice:
        if self.current_epsilon == 0 and self.is_greedy(A):
            return Choice(explored=False, reasons=("a greedy arm",))
        return super().explain_pull(A)

    def explain_arm(self, arm: int, formatter: NumberFormatter) -> str:
        epsilon = self._format_epsilon()
        probability = format_percent(self.compute_probabilities()[arm])
        exploration_term = f"{epsilon}/{self.runs.arm_count}"
        greedy_probability = self.compute_argmax_probabilities(self.Q)[arm]
        if greedy_probability == 0:
            return f"not greedy: {exploration_term} = {probability}"
        greedy_term = f"(1 − {epsilon})"
        if greedy_probability < 1:
            greedy_term += f"/{1 / greedy_probability:.0f}"
        return f"greedy: {exploration_term} + {greedy_term} = {probability}"

    def _format_epsilon(self) -> str:
        if self.decay:
            return f"{self.current_epsilon:.3g}"
        return format_exact(self.epsilon)


def _format_sample(exploration_sample: float, epsilon: FloatPerRun) -> str:
    """Round the sample down, to enough decimals that it stays on the same side of `epsilon`."""
    explores = exploration_sample < epsilon
    for decimals in range(2, 11):
        scale = 10**decimals
        digits = math.floor(exploration_sample * scale)
        if (digits / scale < epsilon) == explores:
            break
    return "0." + str(digits).zfill(decimals)


class Greedy(EpsilonGreedy):
    name = "greedy"
    title = "greedy"
    about = "always the highest estimate"
    parameters = (EPSILON.with_default(0.0), ALPHA, Q1, UNBIASED, TIES, DECAY)

    @classmethod
    def get_title(cls, settings: Mapping[str, ParameterValue]) -> str:
        return EpsilonGreedy.title if settings[EPSILON.name] else cls.title


class Optimistic(EpsilonGreedy):
    name = "optimistic"
    title = "optimistic"
    about = "greedy, from first estimates that are too high"
    parameters = (EPSILON.with_default(0.0), ALPHA.with_default(0.1), Q1.with_default(5.0), UNBIASED, TIES, DECAY)

    @classmethod
    def get_title(cls, settings: Mapping[str, ParameterValue]) -> str:
        return cls.title if float(settings[Q1.name]) > 0 else Greedy.get_title(settings)
