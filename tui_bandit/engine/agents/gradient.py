"""The gradient bandit (Sutton and Barto, section 2.8, equations 2.11 and 2.12).

    A is drawn from π = softmax(H)
    H(A) ← H(A) + α·(R − R̄)·(1 − π(A))
    H(a) ← H(a) − α·(R − R̄)·π(a)          for every other arm

The baseline R̄ is the mean of all rewards including this one (`include`), the mean of the earlier rewards
(`exclude`, where R̄₁ = R₁), or 0 (`none`).
"""

from typing import Self

from ..array_types import ArmTable, FloatPerRun, IndexPerRun
from ..explanations import Choice, Column, Outlook
from ..number_format import MAX_MAGNITUDE, NumberFormatter, format_exact, format_percent
from ..parameters import Parameter
from .base import Agent

PREFERENCE_STEP_SIZE = Parameter(
    name="alpha",
    symbol="α",
    about="step size of the preferences",
    default=0.1,
    bounds=(0, MAX_MAGNITUDE),
    positive=True,
    key="a",
    preset_values=(0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1.0, 2.0, 4.0),
)
BASELINE = Parameter(
    name="baseline",
    symbol="baseline",
    about="mean reward with this step's, without, or 0",
    default="include",
    keywords=("include", "exclude", "none"),
)


class Gradient(Agent):
    name = "gradient"
    title = "gradient"
    about = "draws from a softmax of learnt preferences"
    parameters = (PREFERENCE_STEP_SIZE, BASELINE)
    state_fields = ("H", "N", "Q", "R_bar", "mean_reward", "pi", "t")
    reset_on_switch = "the preferences H"
    accumulates_error = True
    alpha: float
    baseline: str

    def begin(self) -> None:
        self.uses_sample_average = True  # Q is only reported, and α applies to H.
        self.H = self.runs.table(0)
        self.pi = self.runs.softmax(self.H)
        self.mean_reward: FloatPerRun = 0.0
        self.R_bar: FloatPerRun = 0.0

    def choose(self, exploration_sample: FloatPerRun, selection_sample: FloatPerRun) -> IndexPerRun:
        return self.runs.sample(self.pi, selection_sample)

    def update(self, A: IndexPerRun, R: FloatPerRun) -> None:
        self.t += 1
        self._update_baseline(R)
        step = self.alpha * (R - self.R_bar)
        self.H -= self.runs.scale_by_run(step, self.pi)  # Every arm: − α·(R − R̄)·π(a).
        self.runs.add_to_entries(self.H, A, step)  # For the pulled arm, the changes sum to + α·(R − R̄)·(1 − π(A)).
        self.pi = self.runs.softmax(self.H)
        self.update_displayed_estimate(A, R)

    def _update_baseline(self, R: FloatPerRun) -> None:
        previous_mean = self.mean_reward
        self.mean_reward = previous_mean + (R - previous_mean) / self.t
        if self.baseline == "include":
            self.R_bar = self.mean_reward
        elif self.baseline == "exclude":
            is_first_step = self.t == 1
            self.R_bar = previous_mean + is_first_step * R  # At the first step previous_mean is 0, so R̄₁ = R₁.
        else:
            self.R_bar = 0.0

    def take_over(self, previous: Agent, reward_sums: ArmTable) -> None:
        super().take_over(previous, reward_sums)
        if isinstance(previous, Gradient):
            self.H = previous.H.copy()
            self.pi = previous.pi.copy()
            self.mean_reward = previous.mean_reward
        else:
            self.mean_reward = float(reward_sums.sum()) / max(int(self.t), 1)

    def merit(self) -> ArmTable:
        return self.H

    def chances(self, merit: ArmTable) -> ArmTable:
        return self.runs.softmax(merit)

    def is_greedy(self, A: int) -> bool:
        return bool(self.runs.find_maximal(self.H)[A])

    def get_learned_tables(self) -> dict[str, ArmTable]:
        return super().get_learned_tables() | {"preferences": self.H}

    def get_estimates(self) -> None:
        return None

    def get_baseline(self) -> float | None:
        return None if self.baseline == "none" else float(self.mean_reward)

    def outlook(self, exploration_sample: float) -> Outlook:
        return Outlook(
            title="Softmax",
            bars=(Column("probability", self.pi, is_probability=True),),
            columns=(Column("H", self.H, is_stored=True), Column("π", self.pi, is_probability=True)),
            favored=self.runs.find_maximal(self.H),
            rule="π = softmax(preference H)",
        )

    def is_exploratory(self, A: int, exploration_sample: float) -> bool:
        return not self.is_greedy(A)

    def explain_choice(self, A: int, exploration_sample: float, formatter: NumberFormatter) -> Choice:
        reason = f"drawn with chance π({self.problem.format_arm(A)}) = {format_percent(self.pi[A])}"
        return Choice(self.is_exploratory(A, exploration_sample), reasons=(reason,), is_sampled=True)

    def explain_pull(self, A: int) -> Choice:
        reason = f"its chance was π({self.problem.format_arm(A)}) = {format_percent(self.pi[A])}"
        return super().explain_pull(A)._replace(reasons=(reason,))

    def explain_arm(self, arm: int, formatter: NumberFormatter) -> str:
        label = self.problem.format_arm(arm)
        return f"π({label}) = exp({formatter(self.H[arm])}) / Σ exp(H) = {format_percent(self.pi[arm])}"

    def explain_update(self, A: int, R: float, after: Self, formatter: NumberFormatter) -> tuple[str, ...]:
        *lines, result = self.explain_preference(A, A, R, after, formatter)
        advantage = formatter.format_operand(R - float(after.R_bar))
        return *lines, f"{result}; others: − {format_exact(self.alpha)}·{advantage}·π"

    def explain_preference(
        self, arm: int, A: int, R: float, after: Self, formatter: NumberFormatter
    ) -> tuple[str, ...]:
        """Return the update of H(arm) after arm A paid R, as four lines."""
        R_bar = float(after.R_bar)
        advantage = R - R_bar
        if arm == A:
            sign = "+"
            factor_symbol = "(1 − π)"
            factor_value = f"(1 − {self.pi[arm]:.3f})"
        else:
            sign = "−"
            factor_symbol = "π"
            factor_value = f"{self.pi[arm]:.3f}"
        format_preference = formatter.with_extra_decimal()
        change = f"{format_exact(self.alpha)}·{formatter.format_operand(advantage)}·{factor_value}"
        return (
            f"R − R̄ = {formatter(R)} − {formatter.format_operand(R_bar)} = {formatter(advantage)}",
            f"H({self.problem.format_arm(arm)}) ← H {sign} α·(R − R̄)·{factor_symbol}",
            f"{format_preference(self.H[arm])} {sign} {change}",
            f"= {format_preference(after.H[arm])}",
        )
