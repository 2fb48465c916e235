"""Samples of a run for its plots. The stride grows with the run, so a plot of any length reads at most 200."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..engine.agents.state import split_by_cue
from ..engine.array_types import FloatArray
from .snapshot import RunSnapshot

_MAX_SAMPLE_COUNT = 200
_STRIDE_FACTORS = (5, 2)

# Returns the snapshot at a step, given an optional earlier snapshot to replay from.
SnapshotGetter = Callable[[int, RunSnapshot | None], RunSnapshot]


def get_sample_stride(t: int) -> int:
    """Return the steps between samples in a plot that ends at step `t`: 1, 5, 10, 50, 100… Each divides the next."""
    stride = 1
    factors = itertools.cycle(_STRIDE_FACTORS)
    while t > _MAX_SAMPLE_COUNT * stride:
        stride *= next(factors)
    return stride


def get_next_sample_step(t: int) -> int:
    """Return the first sampled step after step `t`."""
    stride = get_sample_stride(t + 1)
    return (t // stride + 1) * stride


class SampledCurves(NamedTuple):
    """One value per sample in each field. `reward`, `optimal` and `regret` are cumulative totals."""

    t: FloatArray
    reward: FloatArray
    optimal: FloatArray
    regret: FloatArray
    best_value: FloatArray  # max q*, averaged over the situations.

    def compute_overall_means(self, totals: FloatArray) -> FloatArray:
        """Return the mean over all earlier steps, at each sample except the first."""
        return totals[1:] / self.t[1:]

    def compute_recent_means(self, totals: FloatArray, window_steps: int) -> FloatArray:
        """Return the mean over approximately the last `window_steps` steps, at each sample except the first."""
        start_indices = np.searchsorted(self.t, self.t[1:] - window_steps)
        return (totals[1:] - totals[start_indices]) / (self.t[1:] - self.t[start_indices])


_CURVE_COUNT = len(SampledCurves._fields)


def create_sample(snapshot: RunSnapshot) -> FloatArray:
    """Return the fields of `SampledCurves`, then Q for each cue, then q* for each situation if it can change."""
    true_values = snapshot.bandit.true_values
    best_value = true_values.max(axis=1).sum() / len(true_values)  # `mean` takes several times as long.
    curve_values = (snapshot.t, *snapshot.totals, best_value)
    estimates_by_cue = [agent.Q for agent in split_by_cue(snapshot.agent)]
    if snapshot.bandit.problem.is_stationary:
        return np.concatenate([curve_values, *estimates_by_cue])
    return np.concatenate([curve_values, *estimates_by_cue, *true_values])


class PlotSampleCache:
    """Samples are recorded during play. Those of a loaded run are computed by replay when first needed."""

    def __init__(self, get_snapshot: SnapshotGetter) -> None:
        self._get_snapshot = get_snapshot
        self._samples_by_step: dict[int, FloatArray] = {}

    def record_snapshot(self, snapshot: RunSnapshot) -> None:
        """Store a sample of `snapshot` if its step is a sampled one."""
        if snapshot.t % get_sample_stride(snapshot.t) == 0:
            self._samples_by_step[snapshot.t] = create_sample(snapshot)

    def discard_from(self, t: int) -> None:
        """Discard the samples at step `t` and later."""
        self._samples_by_step = {step: sample for step, sample in self._samples_by_step.items() if step < t}

    def get_curves(self, snapshot: RunSnapshot, axis_end_step: int) -> SampledCurves:
        """Return the run up to `snapshot`, sampled for an axis that ends at `axis_end_step`."""
        rows = [sample[:_CURVE_COUNT] for sample in self._collect_samples(snapshot, axis_end_step)]
        return SampledCurves(*np.array(rows).T)

    def get_estimates(self, snapshot: RunSnapshot, axis_end_step: int, arms: list[int]) -> FloatArray:
        """Return the estimates of `arms` under the current cue at the steps of `get_curves`, as arms × samples."""
        first_column = _CURVE_COUNT + snapshot.cue * snapshot.agent.runs.arm_count
        columns = np.add(arms, first_column)
        rows = [sample[columns] for sample in self._collect_samples(snapshot, axis_end_step)]
        return np.array(rows).T

    def get_true_values(self, snapshot: RunSnapshot, axis_end_step: int, arm: int) -> FloatArray:
        """Return q* of `arm` in a nonstationary problem at the steps of `get_curves`, as situations × samples."""
        problem = snapshot.bandit.problem
        first_column = _CURVE_COUNT + problem.cue_count * problem.arms + arm
        rows = [sample[first_column :: problem.arms] for sample in self._collect_samples(snapshot, axis_end_step)]
        return np.array(rows).T

    def _collect_samples(self, last_snapshot: RunSnapshot, axis_end_step: int) -> list[FloatArray]:
        samples = []
        replayed_snapshot = None
        for t in range(0, last_snapshot.t, get_sample_stride(axis_end_step)):
            if t not in self._samples_by_step:
                replayed_snapshot = self._get_snapshot(t, replayed_snapshot)
                self.record_snapshot(replayed_snapshot)
            samples.append(self._samples_by_step[t])
        samples.append(create_sample(last_snapshot))
        return samples
