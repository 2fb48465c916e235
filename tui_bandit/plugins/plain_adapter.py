"""Plays a user's class that handles one run, and displays that class's own numbers."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ..engine.agents.base import Agent
from ..engine.array_types import ArmTable, FloatArray, FloatPerRun, IndexArray, IndexPerRun
from ..engine.explanations import Choice, Column, Estimates, Outlook
from ..engine.number_format import NumberFormatter
from ..engine.parameters import ParameterValue
from ..engine.problem import Problem
from ..engine.run_batch import RunBatch
from ..engine.runs import Runs
from .adapter import CustomAgent
from .description import AgentDescription
from .isolation.watchdog import WATCHDOG
from .running import batch_calls
from .running.loop_driver import Driver, create_driver
from .settings import convert_to_argument

_MAX_DRAWN_MAGNITUDE = 1e100
_TOLERANCE = 1e-6  # Covers a table in single precision.


class PlainClassAdapter(CustomAgent):
    """Drives one instance for each run.

    In a single run `Q` holds the class's own estimates, if it has any, so every panel and export shows those.

    Attributes:
        description: The recognized class.
        fixed_settings: The values of its arguments that are not parameters.
        drivers: A driver for each run.
        averages: The sample average of each arm's rewards.
        own_tables: The instance's "estimates", "counts" and "preferences", as far as it has them.
    """

    description: ClassVar[AgentDescription]
    fixed_settings: ClassVar[Mapping[str, Any]]
    relative_cost = 50

    def __init__(
        self, runs: Runs, problem: Problem, settings: Mapping[str, ParameterValue], cue_index: int = 0
    ) -> None:
        # The settings do not become attributes, because an argument may have any name, such as `alpha` or `N`.
        self.arguments = self.create_arguments(settings)
        self._shares_stream = runs.run_count > 1 and batch_calls.can_share_stream(self.description)
        self._uses_batch_calls = runs.run_count > 1 and batch_calls.supports_batch_calls(self.description)
        super().__init__(runs, problem, {}, cue_index)

    @classmethod
    def create_arguments(cls, settings: Mapping[str, ParameterValue]) -> dict[str, Any]:
        """Return the values for a driver, given those of the parameters."""
        return {name: convert_to_argument(value) for name, value in settings.items()} | dict(cls.fixed_settings)

    @property
    def state_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        if isinstance(self.runs, RunBatch):
            return ("drivers",)
        return ("N", "Q", "averages", "drivers", "own_tables", "t")

    def begin(self) -> None:
        self.drivers = np.empty(self.runs.run_count, object)
        for index in range(self.runs.run_count):
            self.drivers[index] = self._create_driver(index, self.arguments)
        for driver in self.drivers[1:] if self._shares_stream else ():
            driver.has_own_stream = False
        if not isinstance(self.runs, RunBatch):
            self.averages = self.Q
            self._read_own_tables()

    def choose(self, exploration_sample: FloatPerRun, selection_sample: FloatPerRun) -> IndexPerRun:
        self._install_shared_stream()
        if self._uses_batch_calls:
            return batch_calls.choose_arms(self.drivers.tolist())
        arms: list[int] = [driver.choose_arm() for driver in self.drivers]
        return np.array(arms) if isinstance(self.runs, RunBatch) else arms[0]

    def update(self, A: IndexPerRun, R: FloatPerRun) -> None:
        if isinstance(self.runs, RunBatch):
            self._update_batch(np.ravel(A // self.runs.run_count), np.ravel(R).tolist())
            return
        self.drivers[0].learn_reward(int(A), float(R))
        self.Q = self.averages
        super().update(A, R)
        self._read_own_tables()

    def take_over(self, previous: Agent, reward_sums: ArmTable) -> None:
        super().take_over(previous, reward_sums)
        self.averages = reward_sums / np.maximum(self.N, 1)
        if isinstance(previous, PlainClassAdapter) and type(previous) is type(self):
            driver = deepcopy(previous.drivers[0])
            unpulled_arms = np.flatnonzero(self.N == 0).tolist()
            driver.change_settings(self.arguments, unpulled_arms)
            self.drivers[0] = driver
        self._read_own_tables()

    def get_learned_tables(self) -> dict[str, NDArray[Any]]:
        # The keys depend only on the class, because they are the columns of a CSV file.
        tables = super().get_learned_tables()
        for kind, name in (("estimates", "estimates"), ("preferences", "preferences"), ("counts", "own_counts")):
            if kind in self.description.tables:
                tables[name] = self.own_tables.get(kind, self.runs.table(np.nan))
        if "estimates" in self.description.tables:
            tables["averages"] = self.averages
        return tables

    def get_estimates(self) -> Estimates:
        if "estimates" not in self.own_tables:
            return Estimates("average", self.averages, self.N > 0)
        return Estimates("estimate", self.Q, (self.N > 0) & (self.own_tables["estimates"] == self.Q))

    def outlook(self, exploration_sample: float) -> Outlook:
        # `scores` may draw random numbers or change the instance, and drawing must not change the run.
        if hasattr(self.drivers[0].instance, "scores") and self.description.is_documented_protocol:
            driver = deepcopy(self.drivers[0])
            driver.install_random_stream()
            scores = np.array(driver.instance.scores(), float).reshape(self.runs.arm_count)
            if np.isnan(scores).any():
                raise ValueError("scores() returned NaN")
            return self._create_outlook("Scores", Column("score", scores), "from scores()")
        for kind, label in (("preferences", "H"), ("estimates", "Q")):
            if kind in self.own_tables:
                rule = f"from its {self.description.tables[kind]}"
                return self._create_outlook(kind.title(), Column(label, self.own_tables[kind]), rule)
        return self._create_outlook("Averages", Column("average", self.averages), "none of its tables was found")

    def explain_choice(self, A: int, exploration_sample: float, formatter: NumberFormatter) -> Choice:
        reasons = [f"chosen by {self.description.choose.name}()"]
        if "preferences" in self.own_tables:
            return Choice(explored=None, reasons=tuple(reasons), is_sampled=True)
        is_greedy = self.is_greedy(A)
        table_name = "its highest estimate" if "estimates" in self.own_tables else "the highest average"
        reasons.append(table_name if is_greedy else f"not {table_name}")
        return Choice(explored=not is_greedy, reasons=tuple(reasons))

    def explain_update(self, A: int, R: float, after: Self, formatter: NumberFormatter) -> tuple[str, ...]:
        lines = []
        counts = after.own_tables.get("counts")
        if counts is not None and counts[A] != after.N[A]:
            lines.append(f"its count is {counts[A]:g}; pulls: {after.N[A]:.0f}")
        kinds = [kind for kind in ("estimates", "preferences") if kind in self.own_tables and kind in after.own_tables]
        average = formatter(after.averages[A])
        if not kinds:
            return (*lines, "its own update is not visible", f"average reward = {average}")
        if "estimates" in kinds and not _are_close(after.own_tables["estimates"][A], after.averages[A]):
            lines.append(f"the sample average is {average}")
        for kind in kinds:
            old_value = formatter(self.own_tables[kind][A])
            new_value = formatter(after.own_tables[kind][A])
            lines.append(f"{self.description.tables[kind]}({self.problem.format_arm(A)}): {old_value} → {new_value}")
        return tuple(lines)

    def _update_batch(self, arms: IndexArray, rewards: list[float]) -> None:
        self._install_shared_stream()
        drivers = self.drivers.tolist()
        if self._uses_batch_calls:
            batch_calls.learn_rewards(drivers, arms, rewards)
            return
        for driver, arm, reward in zip(WATCHDOG.track_items(drivers), arms.tolist(), rewards, strict=True):
            driver.learn_reward(arm, reward)

    def _install_shared_stream(self) -> None:
        """Make every run draw from the first run's stream, because installing one costs more than a step."""
        if self._shares_stream:
            self.drivers[0].install_random_stream()

    def _create_driver(self, run_index: int, arguments: Mapping[str, Any]) -> Driver:
        seed = [self.runs.seed, self.runs.first_run_index + run_index, self.cue_index]
        return create_driver(self.description, self.runs.arm_count, arguments, seed)

    def _read_own_tables(self) -> None:
        self.own_tables: dict[str, FloatArray] = {}
        for kind in self.description.tables:
            table = self.drivers[0].read_table(kind)
            if table is not None:
                self.own_tables[kind] = table
        self.Q = self.averages
        if "estimates" in self.own_tables:
            self.Q = _replace_undrawable(self.own_tables["estimates"], self.averages)

    def _create_outlook(self, title: str, column: Column, rule: str) -> Outlook:
        columns = [column]
        estimates = self.own_tables.get("estimates")
        is_pulled = self.N > 0
        if estimates is not None and not _are_close(estimates[is_pulled], self.averages[is_pulled]):
            columns.insert(0, Column("average", self.averages))
        return Outlook(
            title=title,
            bars=(column._replace(values=_replace_undrawable(column.values, self.averages)),),
            columns=tuple(columns),
            favored=self.runs.find_maximal(np.nan_to_num(column.values, nan=-np.inf, posinf=np.inf)),
            rule=rule,
        )


def _are_close(own_values: Any, expected_values: Any) -> bool:
    return bool(np.allclose(own_values, expected_values, rtol=_TOLERANCE, atol=_TOLERANCE))


def _replace_undrawable(values: FloatArray, replacements: FloatArray) -> FloatArray:
    """Replace NaN and numbers that fit no axis. The printed columns keep them."""
    return np.where(np.abs(values) < _MAX_DRAWN_MAGNITUDE, values, replacements)
