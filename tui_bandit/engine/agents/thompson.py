"""Thompson sampling.

    θ(a) is drawn from each arm's posterior, and A = argmax θ(a)

With S(a) the sum of an arm's rewards, the posterior is
    Beta(a + S, b + N − S)    on Bernoulli arms. The default prior, Beta(1, 1), is uniform.
    Normal(S/N, σ²/N)         on others, from a flat prior and the arm's noise σ. Untried arms are chosen first.

A prior Normal(mean, sd²) counts as σ²/sd² earlier rewards that equal its mean, and no arm is then chosen first.

The flat prior is the Jeffreys prior of a normal mean. For Thompson sampling with Jeffreys priors, see Korda, Kaufmann
and Munos, "Thompson Sampling for 1-Dimensional Exponential Family Bandits" (2013).
"""

from typing import Self

import numpy as np

from ..array_types import ArmTable, FloatArray, FloatPerRun, IndexPerRun
from ..errors import InputError
from ..explanations import Choice, Column, Distributions, Outlook
from ..number_format import MAX_MAGNITUDE, NumberFormatter, format_readable
from ..parameters import Parameter
from ..random_streams import create_generator
from .base import RewardSumAgent

FLAT = "flat"
_MIN_NOISE = 1e-50  # With σ = 0, the prior of an untried arm would have no weight.
_SHAPE_BOUNDS = (0.05, 1e6)  # With smaller shapes, both gamma draws could underflow to 0.

PRIOR_SUCCESSES = Parameter("a", "a", "Bernoulli arms: the prior is Beta(a, b)", 1.0, _SHAPE_BOUNDS, optional=True)
PRIOR_FAILURES = Parameter("b", "b", "a counts as wins, and b as losses", 1.0, _SHAPE_BOUNDS, optional=True)
PRIOR_SD = Parameter(
    name="sd",
    symbol="sd",
    about="other arms: the prior is N(mean, sd²)",
    default=FLAT,
    bounds=(1e-12, MAX_MAGNITUDE),
    keywords=(FLAT,),
    optional=True,
)
PRIOR_MEAN = Parameter("mean", "mean", "that prior's mean", 0.0, (-MAX_MAGNITUDE, MAX_MAGNITUDE), optional=True)


class Thompson(RewardSumAgent):
    name = "thompson"
    title = "Thompson"
    about = "the highest draw from each arm's posterior"
    parameters = (PRIOR_SUCCESSES, PRIOR_FAILURES, PRIOR_SD, PRIOR_MEAN)
    relative_cost = 8
    has_exact_probabilities = False
    a: float
    b: float
    sd: float | str
    mean: float

    def begin(self) -> None:
        super().begin()
        if self.problem.is_bernoulli and (self.sd != FLAT or self.mean):
            raise InputError("Thompson's prior on Bernoulli arms is Beta(a, b), so it takes no mean or sd.")
        if not self.problem.is_bernoulli and (self.a != 1 or self.b != 1):
            raise InputError("Thompson's a and b are for Bernoulli arms. The prior of these arms takes mean and sd.")
        if self.mean and self.sd == FLAT:
            raise InputError("A flat prior has no mean. Give sd too, as in thompson:mean=1,sd=2.")

    def compute_beta_posterior(self) -> tuple[ArmTable, ArmTable]:
        """Return the two shape parameters of each arm's Beta posterior."""
        return self.a + self.S, self.b + (self.N - self.S)  # N − S is exact, and b + N may not be.

    def compute_normal_posterior(self) -> tuple[ArmTable, ArmTable]:
        """Return the mean and the standard deviation of each arm's normal posterior."""
        if isinstance(self.sd, str):
            return self.compute_averages(), self.get_noise_table() / np.sqrt(np.maximum(self.N, 1))
        noise = np.maximum(self.get_noise_table(), _MIN_NOISE)
        prior_count = (noise / self.sd) ** 2
        counts = prior_count + self.N
        return (prior_count * self.mean + self.S) / counts, noise / np.sqrt(counts)

    def is_flat(self, arm: int) -> bool:
        """Return whether an arm's normal posterior is still the flat prior."""
        return self.sd == FLAT and self.N[arm] == 0

    def sample_posteriors(self, exploration_sample: FloatPerRun) -> ArmTable:
        """Return θ for each arm. The same `exploration_sample` gives the same θ."""
        generator = create_generator(exploration_sample)
        if self.problem.is_bernoulli:
            gammas = self.runs.draw_gamma(generator, np.concatenate(self.compute_beta_posterior()))
            success_gamma = gammas[: len(self.N)]
            failure_gamma = gammas[len(self.N) :]
            return success_gamma / (success_gamma + failure_gamma)  # Beta-distributed, and faster than `beta`.
        mean, standard_deviation = self.compute_normal_posterior()
        theta = mean + standard_deviation * generator.standard_normal(len(mean))
        if self.sd == FLAT:
            theta[self.N == 0] = np.inf
        return theta

    def choose(self, exploration_sample: FloatPerRun, selection_sample: FloatPerRun) -> IndexPerRun:
        return self.argmax(self.sample_posteriors(exploration_sample), selection_sample)

    def outlook(self, exploration_sample: float) -> Outlook:
        theta = self.sample_posteriors(exploration_sample)
        samples = Column("draw", theta)
        return Outlook(
            title="Posteriors",
            bars=(),
            columns=(samples,),
            favored=self.runs.find_maximal(theta),
            rule=self._format_rule(),
            distributions=Distributions("posterior", self._compute_log_density, samples),
        )

    def is_exploratory(self, A: int, exploration_sample: float) -> bool:
        return (not self.problem.is_bernoulli and bool(self.is_flat(A))) or not self.is_greedy(A)

    def explain_choice(self, A: int, exploration_sample: float, formatter: NumberFormatter) -> Choice:
        theta = self.sample_posteriors(exploration_sample)
        if np.isinf(theta[A]):
            return Choice(explored=True, reasons=("untried, so it goes first",))
        reason = "the highest draw"
        if theta.argmax() == A:  # A run saved with another NumPy version keeps its arms, but θ may differ.
            reason += f", {formatter(theta[A])}"
        reasons = (reason, f"from {self.format_posterior(A, formatter)}")
        return Choice(self.is_exploratory(A, exploration_sample), reasons, is_sampled=True)

    def explain_update(self, A: int, R: float, after: Self, formatter: NumberFormatter) -> tuple[str, ...]:
        if not self.problem.is_bernoulli:
            rule = "new mean and σ/√N" if self.sd == FLAT else "new mean and sd"
        elif R:
            rule = "count a win"
        else:
            rule = "count a loss"
        return (
            f"posterior {self.problem.format_arm(A)}: {rule}",
            self.format_posterior(A, formatter),
            f"→ {after.format_posterior(A, formatter)}",
        )

    def _compute_log_density(self, arm: int, values: FloatArray) -> FloatArray:
        """Return the log density of an arm's posterior at `values`, up to a constant."""
        if self.problem.is_bernoulli:
            success_shape, failure_shape = self.compute_beta_posterior()
            has_pole = min(success_shape[arm], failure_shape[arm]) < 1
            margin = 0.01 if has_pole else 1e-9  # A pole would flatten the rest of the drawing.
            values = np.clip(values, margin, 1 - margin)
            return np.asarray((success_shape[arm] - 1) * np.log(values) + (failure_shape[arm] - 1) * np.log1p(-values))
        if self.is_flat(arm):
            return np.zeros_like(values)
        mean, standard_deviation = self.compute_normal_posterior()
        z_scores = (values - mean[arm]) / max(standard_deviation[arm], 1e-50)
        return np.asarray(-0.5 * z_scores**2)

    def _format_rule(self) -> str:
        if self.problem.is_bernoulli:
            return f"Beta({format_readable(self.a)} + wins, {format_readable(self.b)} + losses)"
        if isinstance(self.sd, str):
            return "N(average, σ²/N)"
        return f"from the prior N({format_readable(self.mean)}, {format_readable(self.sd)}²)"

    def format_posterior(self, arm: int, formatter: NumberFormatter) -> str:
        if self.problem.is_bernoulli:
            success_shape, failure_shape = self.compute_beta_posterior()
            return f"Beta({success_shape[arm]:.10g}, {failure_shape[arm]:.10g})"
        if self.is_flat(arm):
            return "flat"
        mean, standard_deviation = self.compute_normal_posterior()
        return f"N({formatter(mean[arm])}, {formatter(standard_deviation[arm])}²)"
