"""What the plots of a run, a race and an experiment show, read back from the cells."""

import re

import numpy as np
import pytest
from pytest import approx

from tests.support.charts import find_label_row, fit_scale, get_row_height, read_dots, read_x_ticks
from tests.support.timelines import create_timeline, create_workspace
from tui_bandit import api
from tui_bandit.rendering.charts import draw_chart
from tui_bandit.rendering.styled_text import SERIES_STYLES, TextStyle
from tui_bandit.reports import plots
from tui_bandit.ui.panels.arm_plots import create_weights_plot
from tui_bandit.ui.panels.plot import PlotCache
from tui_bandit.ui.panels.race import create_race_plot
from tui_bandit.ui.panels.views import PLOT_BUILDERS, PlotSource

for_each_size = pytest.mark.parametrize("size", [(77, 14), (117, 14), (157, 30), (237, 48)])


def count_curve_cells(lines):
    return sum(len(re.findall("[\u2801-\u28ff]", line.cells)) for line in lines)


def create_estimates_plot(timeline, values_hidden=False):
    return PLOT_BUILDERS["estimates"](PlotSource(timeline, selected_arm=1, values_hidden=values_hidden))


@for_each_size
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [{"drift": 0.1}, {"switch_every": 20}, {"drift": 0.1, "situations": 3}], ids=str)
def test_estimates_plot_draws_the_path_of_the_true_value(size, seed, options):
    timeline = create_timeline("egreedy:alpha=0.1", step_count=70, seed=seed, arms=3, **options)
    situation = timeline.current_snapshot.bandit.situation
    path = [timeline.get_snapshot(t).bandit.true_values[situation, 1] for t in range(71)]

    lines = draw_chart(create_estimates_plot(timeline).chart, *size)

    columns, values = read_dots(lines, TextStyle.TRUE)
    steps = fit_scale(read_x_ticks(lines))(columns + np.linspace(-1, 1, 21)[:, np.newaxis])
    nearby_values = np.interp(steps, range(71), path)
    excess = np.maximum(values - nearby_values.max(axis=0), nearby_values.min(axis=0) - values)
    assert excess.max() <= get_row_height(lines) / 4
    assert np.ptp(values) == approx(np.ptp(path), abs=1.5 * get_row_height(lines))


def test_estimates_plot_has_a_true_value_for_each_hidden_situation():
    timeline = create_timeline(step_count=30, situations=2, cue="hidden")

    guides = create_estimates_plot(timeline).chart.horizontal_guides

    assert [guide.position for guide in guides] == timeline.current_snapshot.bandit.true_values[:, 1].tolist()


def test_estimates_plot_omits_a_hidden_true_value():
    plot = create_estimates_plot(create_timeline(step_count=30, drift=0.1), values_hidden=True)

    assert not any(TextStyle.TRUE in line.styles for line in draw_chart(plot.chart, 80, 20))


@for_each_size
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("means", [(0, 1, 1.5), (1, 1.1)], ids=["bound in range", "bound leaves the top"])
def test_regret_bound_is_named_and_labels_cover_no_curve(size, seed, means, monkeypatch):
    session = create_workspace(150, ["ucb", "egreedy", "gradient"], seed=seed, means=means).active_session
    chart = create_race_plot("regret", session, values_hidden=False).chart

    lines = draw_chart(chart, *size)

    monkeypatch.setattr("tui_bandit.rendering.charts.add_labels", lambda *_: None)
    assert count_curve_cells(lines) == count_curve_cells(draw_chart(chart, *size))
    assert any("Lai–Robbins" in line.cells for line in lines) == (len(chart.series) > 3)


@pytest.fixture(scope="module")
def figure_2_2_entries():
    return plots.select_entries(api.experiment("egreedy:epsilon=0,0.01,0.1", runs=2000, steps=1000, seed=2, jobs=1))


@for_each_size
@pytest.mark.parametrize("curve_name", ["reward", "optimal"])
def test_figure_2_2_shows_and_names_its_curves_in_order(size, curve_name, figure_2_2_entries):
    plot = plots.create_curve_plot(curve_name, figure_2_2_entries, 1000, selected_entry=figure_2_2_entries[0])

    lines = draw_chart(plot.chart, *size)

    column_counts = [len(set(read_dots(lines, style)[0])) for style in SERIES_STYLES[:3]]
    assert find_label_row(lines, "ε=0.1") < find_label_row(lines, "ε=0.01") < find_label_row(lines, "ε=0")
    assert min(column_counts) > max(column_counts) / 2


@pytest.mark.parametrize(("pull_count", "has_initial_weight"), [(49, True), (50, True), (51, False)])
def test_weights_plot_draws_the_initial_estimate_if_it_names_it(pull_count, has_initial_weight):
    timeline = create_timeline("egreedy:alpha=0.01")
    for _ in range(pull_count):
        timeline.pull_arm(0)

    plot = create_weights_plot(timeline, arm=0)

    _, bar_values = read_dots(draw_chart(plot.chart, 80, 20), TextStyle.EXPLORE)
    assert ("Q₁" in plot.note) == has_initial_weight
    assert bar_values.max(initial=0) == approx(has_initial_weight * 0.99**pull_count, abs=0.02)


def test_cached_panel_gives_the_step_of_each_tick_column():
    plot = create_estimates_plot(create_timeline(step_count=100))
    cache = PlotCache()
    lines = cache.get_panel("estimates", 80, 20, inputs=(), create_plot=lambda: plot)

    geometry = cache.get_geometry("estimates", 80, 20)

    ticks = read_x_ticks([line.slice_cells(1, 79) for line in lines[:-1]])
    assert [geometry.get_x_value(column + 1) for column in ticks] == approx(list(ticks.values()))
    assert [row for row in range(20) if geometry.contains_cell(40, row)] == list(range(1, 17))
