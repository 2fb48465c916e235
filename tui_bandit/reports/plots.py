"""Builds plots of an experiment's results, which are drawn in the terminal or exported to an image file."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..engine.array_types import FloatArray
from ..engine.bandit import Bandit
from ..engine.problem import Problem
from ..engine.single_run import SingleRun
from ..engine.spec import Spec
from ..rendering.axes import Axis
from ..rendering.charts import Chart, Guide, Plot, Series
from ..rendering.styled_text import SERIES_STYLES, TextStyle, get_series_style
from ..testbed.results import Results
from ..testbed.sweeps import Sweep, find_sweeps
from .legend import format_curve_name
from .metrics import METRICS, qualify_optimal
from .regret_bound import add_regret_bound

MAX_CURVE_COUNT = len(SERIES_STYLES)
_Y_AXIS_DIVISION_COUNT = 50

# The noise of a curve is a quantile of its point-to-point changes. Curves are smoothed if it is large for their range.
_NOISE_QUANTILE = 0.8
_MIN_RANGE_TO_NOISE_RATIO = 12
_MIN_POINT_COUNT_TO_SMOOTH = 200
_SMOOTHED_POINT_COUNT = 50
_MAX_WINDOW_GROWTH_FACTOR = 5

# A violin's widths are in units of the distance between arms.
_VIOLIN_HALF_WIDTH = 0.35
_BAR_OFFSETS = np.linspace(-0.4, 0.4, 60)
_GAUSSIAN_Z_SCORES = np.linspace(-3, 3, 150)
_MAX_PARTIAL_AXIS_TENTH_COUNT = 6  # A percent axis that must exceed 60% extends to 100%.
_HISTOGRAM_BIN_COUNT = 30
_ARM_AXIS_PADDING = 0.6


class CurveEntry(NamedTuple):
    """One agent of a `Results`, and its number in the legend."""

    results: Results
    agent_index: int
    legend_number: int

    @property
    def spec(self) -> Spec:
        return self.results.experiment.agents[self.agent_index]

    def create_series(self, x: ArrayLike, y: ArrayLike, band: FloatArray, plotted_specs: Sequence[Spec]) -> Series:
        """Return a series with this entry's color, and with names that distinguish it among `plotted_specs`."""
        return Series(
            x,
            y,
            get_series_style(self.legend_number - 1),
            format_curve_name(self.spec, plotted_specs),
            band=band,
            legend_name=self.spec.format_label(plotted_specs),
            short_label=str(self.legend_number),
        )


def select_entries(results: Results) -> list[CurveEntry]:
    """Return an entry for each agent in order, or for the best `MAX_CURVE_COUNT` if there are more."""
    ranking = np.argsort(-results.score().mean, kind="stable")
    agent_indices = sorted(ranking[:MAX_CURVE_COUNT].tolist())
    return [CurveEntry(results, agent_index, number) for number, agent_index in enumerate(agent_indices, start=1)]


def create_curve_plot(
    curve_name: str,
    entries: Sequence[CurveEntry],
    step_count: int,
    selected_entry: CurveEntry | None = None,
    *,
    is_log_x: bool = False,
) -> Plot:
    """Plot the first `step_count` steps of the curve "reward", "optimal" or "regret" for each of `entries`."""
    experiment = entries[0].results.experiment
    specs = [entry.spec for entry in entries]
    series_list = []
    for entry in entries:
        series = _create_curve_series(curve_name, entry, specs, step_count)
        series_list.append(series._replace(is_selected=entry is selected_entry))
    x_label = format_step_label(is_log_x)

    if curve_name != "regret" and is_log_x:
        if np.size(series_list[0].x) >= _MIN_POINT_COUNT_TO_SMOOTH:  # Most of the points share the last decade.
            series_list = [_smooth_series_geometrically(series) for series in series_list]
            x_label += ", in means of growing windows"
    elif curve_name != "regret":
        window_size = _choose_smoothing_window(series_list, experiment.problem.arms)
        if window_size is not None:
            series_list = [_smooth_series(series, window_size) for series in series_list]
            x_label += f", in means of {window_size * experiment.bin_width:,}"

    x_axis = Axis(0, step_count, "steps")
    if is_log_x:
        x_axis = x_axis.to_logarithmic(first_step=experiment.bin_width)
    chart = create_metric_chart(curve_name, series_list, x_axis, experiment.problem, step_count)
    return Plot(qualify_optimal(METRICS[curve_name].curve_title, experiment.problem), x_label, chart)


def format_step_label(is_log_x: bool) -> str:
    return "steps, on a log scale" if is_log_x else "steps"


def create_metric_chart(
    metric_name: str,
    series_list: list[Series],
    x_axis: Axis,
    problem: Problem,
    step_count: int,
    vertical_guides: tuple[Guide, ...] = (),
) -> Chart:
    """Return a chart of a metric against the steps. For regret, it has the Lai–Robbins bound where that applies."""
    y_axis = _fit_metric_axis(metric_name, series_list)
    if metric_name == "regret":
        y_axis, bound_series = add_regret_bound(problem, step_count, y_axis, x_axis)
        series_list = bound_series + series_list
    return Chart(x_axis, y_axis, tuple(series_list), vertical_guides=vertical_guides)


def _fit_metric_axis(metric_name: str, series_list: list[Series]) -> Axis:
    if metric_name == "optimal":
        return fit_percent_axis(series_list)
    return _fit_y_axis(series_list, starts_at_zero=metric_name == "regret")


def _create_curve_series(curve_name: str, entry: CurveEntry, plotted_specs: list[Spec], step_count: int) -> Series:
    results = entry.results
    curve = results.get_curve(curve_name)
    point_count = int(results.t.searchsorted(step_count, side="right"))
    points = (entry.agent_index, slice(point_count))
    return entry.create_series(
        results.t[:point_count], curve.mean[points], results.margin(curve)[points], plotted_specs
    )


def _choose_smoothing_window(series_list: list[Series], arm_count: int) -> int | None:
    """Return the number of points to average if the curves are so noisy that they would hide each other."""
    curves = [np.asarray(series.y) for series in series_list]
    curves = [curve for curve in curves if len(curve) >= _MIN_POINT_COUNT_TO_SMOOTH and np.isfinite(curve).all()]
    if not curves:
        return None

    noise = max(np.quantile(abs(np.diff(curve)), _NOISE_QUANTILE) for curve in curves)
    y_range = np.ptp(np.concatenate(curves))
    if noise <= y_range / _MIN_RANGE_TO_NOISE_RATIO:
        return None

    window_size = len(curves[0]) // _SMOOTHED_POINT_COUNT
    if arm_count > _MAX_WINDOW_GROWTH_FACTOR * window_size:
        return window_size
    # An agent that pulls the arms in turn has a period of `arm_count`, so round up to a multiple of that.
    return math.ceil(window_size / arm_count) * arm_count


def _smooth_series(series: Series, window_size: int) -> Series:
    # The band is dropped, because the error of a mean over correlated steps does not follow from the steps' errors.
    return series._replace(
        x=_compute_window_means(series.x, window_size),
        y=_compute_window_means(series.y, window_size),
        band=None,
    )


def _smooth_series_geometrically(series: Series) -> Series:
    """Average over windows of equal width on a logarithmic axis, so that each of the first steps keeps its point."""
    x = np.asarray(series.x, float)
    edges = np.unique(np.geomspace(1, len(x) + 1, _SMOOTHED_POINT_COUNT + 1).round().astype(int)) - 1
    window_sizes = np.diff(edges)
    x_means = np.add.reduceat(x, edges[:-1]) / window_sizes
    y_means = np.add.reduceat(np.asarray(series.y), edges[:-1]) / window_sizes
    return series._replace(x=x_means, y=y_means, band=None)


def _compute_window_means(values: ArrayLike, window_size: int) -> FloatArray:
    """Return the mean of each consecutive window. An incomplete last window is dropped."""
    array = np.asarray(values, float)
    window_count = len(array) // window_size
    windows = array[: window_count * window_size].reshape(-1, window_size)
    return np.asarray(windows.mean(axis=1))


def create_study_plot(results: Results, metric_name: str = "reward") -> Plot:
    """Plot a metric's score against the swept parameter, with one curve for each sweep, as in figure 2.6."""
    experiment = results.experiment
    sweeps = find_sweeps(experiment.agents)
    is_log_scale = all(_get_swept_values(results, sweep).min() > 0 for sweep in sweeps)
    metric = METRICS[metric_name]
    series_list = []
    for index, sweep in enumerate(sweeps):
        series_list.append(_create_sweep_series(results, metric.score_name, sweep, index, is_log_scale))

    x_values = np.concatenate([series.x for series in series_list])
    x_min = float(x_values.min())
    x_max = float(x_values.max())
    x_axis = Axis(np.floor(x_min), np.ceil(x_max), "powers") if is_log_scale else Axis.fit_range(x_min, x_max)

    unique_symbols = dict.fromkeys(sweep.parameter.symbol for sweep in sweeps)
    title = qualify_optimal(metric.score_title, experiment.problem)
    if metric_name == "reward":
        title += f", steps {experiment.warmup_step_count + 1:,} to {experiment.step_count:,}"
    chart = Chart(x_axis, _fit_metric_axis(metric_name, series_list), tuple(series_list))
    return Plot(title, ", ".join(unique_symbols), chart)


def _get_swept_values(results: Results, sweep: Sweep) -> FloatArray:
    specs = results.experiment.agents
    return np.array([specs[index].settings[sweep.parameter] for index in sweep.agent_indices], float)


def _create_sweep_series(
    results: Results, score_name: str, sweep: Sweep, sweep_index: int, is_log_scale: bool
) -> Series:
    swept_values = _get_swept_values(results, sweep)
    order = np.argsort(swept_values)
    x_values = swept_values[order]
    if is_log_scale:
        x_values = np.log2(x_values)

    agent_indices = np.array(sweep.agent_indices)[order]
    score = results.score(score_name)
    mean_scores = score.mean[agent_indices]
    if results.completed_run_count == 0:
        mean_scores = np.full(len(agent_indices), np.nan)
    return Series(
        x_values,
        mean_scores,
        get_series_style(sweep_index),
        sweep.name.removesuffix(f" by {sweep.parameter.symbol}"),
        band=results.margin(score)[agent_indices],
        legend_name=sweep.name,
        short_label=str(sweep_index + 1),
        has_inline_label=True,
    )


def get_initial_true_values(problem: Problem, seed: int) -> FloatArray:
    """Return each arm's q* at the start of the first run of `seed`."""
    return Bandit.create(problem, SingleRun(problem.arms, seed=seed)).q_star


def create_distribution_plot(problem: Problem, seed: int) -> Plot:
    """Plot each arm's reward distribution as a violin, with a bar at q*, as in figure 2.1."""
    series_list = []
    for arm_index, true_value in enumerate(get_initial_true_values(problem, seed).tolist()):
        center = arm_index + 1
        x_offsets, rewards = _compute_violin_outline(problem, arm_index, true_value)
        series_list.append(Series(center + x_offsets, rewards, TextStyle.ESTIMATE, kind="shape"))
        bar_heights = np.full(len(_BAR_OFFSETS), true_value)
        series_list.append(Series(center + _BAR_OFFSETS, bar_heights, TextStyle.TRUE, kind="shape"))
        if problem.data and np.isfinite(problem.data.intervals[arm_index]).all():
            low, high = problem.data.intervals[arm_index]
            interval = np.linspace(low, high, len(_BAR_OFFSETS))
            series_list.append(Series(np.full(len(interval), center), interval, TextStyle.TRUE, kind="shape"))

    x_axis = Axis(1 - _ARM_AXIS_PADDING, problem.arms + _ARM_AXIS_PADDING, "steps")
    title = "Rewards around each true value"
    if problem.data:
        x_axis = x_axis._replace(category_names=problem.data.arm_labels)
        title = "Rewards, sample mean and its 95% interval"
    return Plot(title, "arm", Chart(x_axis, _fit_y_axis(series_list), tuple(series_list)))


def _compute_violin_outline(problem: Problem, arm_index: int, true_value: float) -> tuple[FloatArray, FloatArray]:
    """Return the x offsets and the rewards of a shape whose width is proportional to the reward's probability."""
    if problem.is_bernoulli:
        x_offsets = np.append(_BAR_OFFSETS * (1 - true_value), _BAR_OFFSETS * true_value)
        return x_offsets, np.repeat([0.0, 1.0], len(_BAR_OFFSETS))

    if problem.data:
        rewards = problem.data.get_arm_rewards(arm_index)
        frequencies = problem.data.get_arm_frequencies(arm_index)
        counts, bin_edges = np.histogram(rewards, _HISTOGRAM_BIN_COUNT, weights=frequencies)
        half_widths = _VIOLIN_HALF_WIDTH * counts / counts.max()
        bin_centers = (bin_edges[1:] + bin_edges[:-1]) / 2
        return np.append(half_widths, -half_widths[::-1]), np.append(bin_centers, bin_centers[::-1])

    z = _GAUSSIAN_Z_SCORES
    half_widths = _VIOLIN_HALF_WIDTH * np.exp(-z * z / 2)
    return np.append(half_widths, -half_widths), true_value + problem.noise_by_arm[arm_index] * np.append(z, -z)


def fit_percent_axis(series_list: list[Series]) -> Axis:
    """Return an axis from 0 to the highest fraction in `series_list`, rounded up to a multiple of 10% or to 100%."""
    max_fraction = max(np.nan_to_num(series.y).max(initial=0) for series in series_list)
    tenth_count = math.ceil(round(10 * max_fraction, 6)) or 10
    if tenth_count > _MAX_PARTIAL_AXIS_TENTH_COUNT:
        return Axis(0, 1, "percent")
    return Axis(0, tenth_count / 10, "percent")


def _fit_y_axis(series_list: list[Series], *, starts_at_zero: bool = False) -> Axis:
    values = np.concatenate([np.ravel(series.y) for series in series_list])
    finite_values = values[np.isfinite(values)]
    if len(finite_values) == 0:
        return Axis(0, 1)
    y_min = 0 if starts_at_zero else float(finite_values.min())
    return Axis.fit_range(y_min, float(finite_values.max()), max_interval_count=_Y_AXIS_DIVISION_COUNT)
