"""The array operations that differ between a single run and a batch, so that one agent class serves both.

In `Q[A]`, A is a table index: arm × run_count + run. In a single run that is the arm itself.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .array_types import ArmTable, BoolArray, BoolPerRun, FloatArray, FloatPerRun, IndexPerRun

# Equal averages that were summed in a different order differ in their last bits, and must still tie.
# The lower of the two products is the tie threshold, whatever the sign of the highest score.
TIE_FACTOR_BELOW = 1 - 1e-14
TIE_FACTOR_ABOVE = 1 + 1e-14

# No relative threshold can tie 0 with a rounding error such as 1e-17, so an average that small is stored as 0.
CANCELLATION_TOLERANCE = 1e-12

# Softmax is invariant under a shift of H. Shifting by the first arm's H saves one exp and the search for the
# maximum, which is needed only where an H lies so far above the first that exp could overflow.
MAX_SOFTMAX_EXPONENT = 100
MAX_SINGLE_PRECISION_EXPONENT = 60


class Runs(ABC):
    """The runs `first_run_index` to `first_run_index + run_count − 1` of a seed."""

    def __init__(self, arm_count: int, run_count: int, first_run_index: int, seed: int, dtype: DTypeLike) -> None:
        self.arm_count = arm_count
        self.run_count = run_count
        self.first_run_index = first_run_index
        self.seed = seed
        self.dtype = np.dtype(dtype)  # Of the tables. Only an experiment may use single precision.
        self._one: FloatPerRun = 1.0

    def table(self, value: FloatPerRun) -> ArmTable:
        """Return a new table that holds `value` for each arm of each run."""
        return np.full((self.arm_count, self.run_count), value, self.dtype).ravel()

    def draw_gamma(self, generator: np.random.Generator, shapes: FloatArray) -> FloatArray:
        """Return a sample of Gamma(shape, 1) for each of `shapes`."""
        return generator.standard_gamma(shapes)

    def get_true_values(self, q_star: ArmTable, arm: IndexPerRun, A: IndexPerRun) -> FloatPerRun:
        """Return q* of each run's `arm`, whose table index is `A`."""
        return self.get_entries(q_star, A)

    def increment_entries(self, table: ArmTable, A: IndexPerRun) -> FloatPerRun:
        """Add 1 to `table[A]`, and return the new value."""
        return self.add_to_entries(table, A, self._one)

    def add_to_entries(self, table: ArmTable, A: IndexPerRun, amount: FloatPerRun) -> FloatPerRun:
        """Do `table[A] += amount` in less time, and return the new value."""
        entries = self.get_entries(table, A)
        entries += amount
        table[A] = entries
        return entries

    def set_to_infinity(self, table: ArmTable, mask: BoolArray) -> None:
        """Set the entries of a finite `table` to infinity where `mask` is true."""
        table[mask] = np.inf

    @abstractmethod
    def broadcast_to_runs(self, value: IndexPerRun) -> IndexPerRun:
        """Return a per-run value, given one that may be a scalar for all runs."""

    @abstractmethod
    def split_by_step(self, values: NDArray[Any]) -> list[Any] | NDArray[Any]:
        """Convert an array of steps × runs to a sequence of per-run values."""

    @abstractmethod
    def get_table_index(self, arm: IndexPerRun) -> IndexPerRun:
        """Return the index in a table of each run's `arm`."""

    @abstractmethod
    def get_entries(self, table: ArmTable, A: IndexPerRun) -> FloatPerRun:
        """Return `table[A]`, in less time."""

    @abstractmethod
    def flush_to_zero(self, value: FloatPerRun, operand: FloatPerRun) -> FloatPerRun:
        """Return `value`, or 0 where it is only the rounding error of a sum in which `operand` cancelled."""

    @abstractmethod
    def where(self, condition: BoolPerRun, arm: IndexPerRun, other_arm: IndexPerRun) -> IndexPerRun:
        """Return `arm` in the runs where `condition` holds, and `other_arm` in the others."""

    @abstractmethod
    def select_uniform_arm(self, selection_sample: FloatPerRun) -> IndexPerRun:
        """Select every arm with equal probability, given a sample that is uniform on [0, 1)."""

    @abstractmethod
    def find_maximal(self, scores: ArmTable) -> BoolArray:
        """Return a table that marks the arms tied for their run's highest score."""

    @abstractmethod
    def argmax(self, scores: ArmTable, selection_sample: FloatPerRun | None) -> IndexPerRun:
        """Select an arm with the highest score. The sample breaks ties; with None, the first tied arm wins."""

    @abstractmethod
    def split_probability(self, winners: BoolArray, first_only: bool) -> ArmTable:
        """Divide each run's probability evenly among its `winners`, or give it all to the first."""

    @abstractmethod
    def softmax(self, H: ArmTable) -> ArmTable:
        """Return π(a) = exp(H(a)) / Σ exp(H(b)) in each run, without overflow."""

    @abstractmethod
    def sample(self, pi: ArmTable, selection_sample: FloatPerRun) -> IndexPerRun:
        """Select each arm with its probability in `pi`, given a sample that is uniform on [0, 1)."""

    @abstractmethod
    def scale_by_run(self, factor: FloatPerRun, table: ArmTable) -> ArmTable:
        """Return `table` with each run's entries multiplied by that run's factor."""
