"""Properties of drawn charts over sizes and seeds, read back from the cells."""

import io

import numpy as np
import pytest
from pytest import approx

from tests.support.charts import find_label_row, fit_scale, get_row_height, read_dots, read_x_ticks, read_y_ticks
from tui_bandit.rendering.axes import Axis
from tui_bandit.rendering.capabilities import TerminalCapabilities, use_capabilities
from tui_bandit.rendering.charts import Chart, Guide, Plot, Series, compute_geometry, draw_chart
from tui_bandit.rendering.figure_export import write_figure
from tui_bandit.rendering.styled_text import DIMMED_STYLES, SERIES_STYLES, SHADED_STYLES, TextStyle
from tui_bandit.rendering.themes import ThemeRegistry

pytestmark = pytest.mark.filterwarnings("error")
for_each_seed = pytest.mark.parametrize("seed", range(20))


def choose_size(seed):
    generator = np.random.default_rng(seed)
    return int(generator.integers(50, 238)), int(generator.integers(12, 56))


def list_curve_styles(lines):
    """Return the style of each braille cell."""
    styles = []
    for line in lines:
        styles += [style for cell, style in zip(line.cells, line.styles, strict=True) if cell >= "\u2800"]
    return styles


def create_chart(seed, curve_count=4):
    """Return a chart of straight lines of a random magnitude, the first two of which nearly coincide."""
    generator = np.random.default_rng(seed)
    step_count = int(10 ** generator.uniform(1, 5))
    end_points = generator.normal(size=(curve_count, 2)) * 10 ** generator.uniform(-2, 3)
    end_points[1] = end_points[0] * 1.001
    series = []
    for index, y in enumerate(end_points):
        series.append(Series([0, step_count], y, SERIES_STYLES[index], f"c{index}", is_selected=index == 0))
    y_axis = Axis.fit_range(end_points.min(), end_points.max(), max_interval_count=16)
    return Chart(Axis.for_step_count(step_count), y_axis, tuple(series))


@for_each_seed
@pytest.mark.parametrize("read_ticks", [read_x_ticks, read_y_ticks])
def test_ticks_are_evenly_spaced_in_cells_and_in_value(seed, read_ticks):
    ticks = read_ticks(draw_chart(create_chart(seed), *choose_size(seed)))

    value_steps = np.diff(list(ticks.values()))
    assert len(set(np.diff(list(ticks)))) == 1
    assert value_steps == approx(value_steps[0])


@for_each_seed
def test_each_dot_lies_on_the_curve_of_its_color(seed):
    chart = create_chart(seed)

    lines = draw_chart(chart, *choose_size(seed))

    x_scale = fit_scale(read_x_ticks(lines))
    for series in chart.series:
        columns, values = read_dots(lines, series.text_style)
        y_in_column = np.interp([x_scale(columns - 0.75), x_scale(columns + 0.75)], series.x, series.y)
        excess = np.maximum(values - y_in_column.max(axis=0), y_in_column.min(axis=0) - values)
        assert excess.max() <= get_row_height(lines) / 7


@for_each_seed
def test_no_curve_is_hidden_for_more_than_12_columns(seed):
    chart = create_chart(seed)

    lines = draw_chart(chart, *choose_size(seed))

    columns_by_curve = [read_dots(lines, series.text_style)[0] for series in chart.series]
    all_columns = np.concatenate(columns_by_curve)
    for columns in columns_by_curve:
        assert np.diff(np.unique([all_columns.min(), *columns, all_columns.max()])).max() <= 12


@pytest.mark.parametrize("selected_index", [None, 0, 5])
def test_six_identical_curves_are_all_visible(selected_index):
    series = []
    for index, style in enumerate(SERIES_STYLES):
        series.append(Series([0, 10], [1, 1], style, is_selected=index == selected_index))

    lines = draw_chart(Chart(Axis(0, 10), Axis(0, 2), tuple(series)), 80, 14)

    assert min(len(read_dots(lines, style)[0]) for style in SERIES_STYLES) >= 2


@for_each_seed
def test_selected_curve_keeps_most_cells_and_the_others_are_dimmed(seed):
    lines = draw_chart(create_chart(seed), *choose_size(seed))

    styles = list_curve_styles(lines)
    assert set(styles) == {SERIES_STYLES[0], *(DIMMED_STYLES[style] for style in SERIES_STYLES[1:4])}
    assert styles.count(SERIES_STYLES[0]) > styles.count(DIMMED_STYLES[SERIES_STYLES[1]])


@for_each_seed
@pytest.mark.parametrize("has_unicode", [True, False])
def test_labels_follow_the_order_of_the_curves(seed, has_unicode):
    chart = create_chart(seed, curve_count=6)
    top_limit = chart.y_axis.high
    chart = chart._replace(horizontal_guides=(Guide(top_limit, "best", TextStyle.TRUE),))

    with use_capabilities(TerminalCapabilities(has_unicode=has_unicode)):
        lines = draw_chart(chart, *choose_size(seed))

    expected_order = ["best", *(series.label for series in sorted(chart.series, key=lambda series: -series.y[-1]))]
    label_rows = [find_label_row(lines, label) for label in expected_order]
    assert np.diff(label_rows).min() > 0


@for_each_seed
def test_guide_is_within_half_a_pixel_of_its_value(seed):
    chart = create_chart(seed)
    value = chart.series[0].y[0]
    chart = chart._replace(series=(), horizontal_guides=(Guide(value, "best", TextStyle.TRUE),))

    lines = draw_chart(chart, *choose_size(seed))

    _, values = read_dots(lines, TextStyle.TRUE)
    assert values[0] == approx(value, abs=get_row_height(lines) / 7.99)


@for_each_seed
def test_curves_fill_most_of_the_time_axis(seed):
    lines = draw_chart(create_chart(seed), *choose_size(seed))

    columns, _ = read_dots(lines, SERIES_STYLES[0])
    assert np.ptp(columns) >= 0.75 * len(lines[-2].cells.strip())


@for_each_seed
def test_geometry_gives_the_value_of_each_tick_column(seed):
    chart = create_chart(seed)
    ticks = read_x_ticks(draw_chart(chart, *choose_size(seed)))

    geometry = compute_geometry(chart, *choose_size(seed))

    assert [geometry.get_x_value(column) for column in ticks] == approx(list(ticks.values()))
    columns = [geometry.left + geometry.x_axis.get_cell_index(value, geometry.column_count) for value in ticks.values()]
    assert columns == list(ticks)


def draw_bands(seed, margin_rows, heights):
    """Draw noisy level curves with bands that extend about `margin_rows` to each side."""
    width, height = choose_size(seed)
    noise = np.random.default_rng(seed).normal(size=300) / height / 4
    margins = np.full(300, margin_rows / (height - 3))
    series = [Series(range(300), y + noise, SERIES_STYLES[index], band=margins) for index, y in enumerate(heights)]
    return draw_chart(Chart(Axis(0, 299), Axis(0, 1), tuple(series)), width, height)


@for_each_seed
@pytest.mark.parametrize(("margin_rows", "heights"), [(0.6, [0.5]), (3, [0.5, 0.51])], ids=["thin", "overlapping"])
def test_illegible_bands_are_omitted(seed, margin_rows, heights):
    lines = draw_bands(seed, margin_rows, heights)

    assert not any("░" in line.cells for line in lines)


@for_each_seed
def test_wide_band_has_no_gaps(seed):
    lines = draw_bands(seed, margin_rows=3, heights=[0.5])

    shaded_columns = {column for line in lines for column, cell in enumerate(line.cells) if cell == "░"}
    assert shaded_columns == set(read_dots(lines, SERIES_STYLES[0])[0])


def test_bands_of_about_equal_width_are_drawn_together():
    row_height = 0.05
    series = (
        Series([0, 10], [0.25, 0.25], SERIES_STYLES[0], band=np.full(2, 1.4 * row_height)),
        Series([0, 10], [0.75, 0.75], SERIES_STYLES[1], band=np.full(2, 1.6 * row_height)),
    )

    lines = draw_chart(Chart(Axis(0, 10), Axis(0, 1), series), width=60, height=23)

    assert [index for index, line in enumerate(lines) if line.cells.count("░") > 30] == [4, 6, 14, 16]


def test_curve_inside_its_band_has_the_background_of_the_band():
    lines = draw_bands(seed=0, margin_rows=3, heights=[0.5])
    rich_styles = ThemeRegistry().themes["dark"].build_styles()

    curve_styles = set(list_curve_styles(lines))
    assert curve_styles == {SHADED_STYLES[SERIES_STYLES[0]]}
    assert rich_styles[curve_styles.pop()].bgcolor == rich_styles[TextStyle.BAND].color


def test_thick_curve_is_drawn_in_solid_blocks():
    chart = Chart(Axis(0, 10), Axis(0, 4), (Series([0, 10], [3, 3], TextStyle.REWARD),))

    lines = draw_chart(chart, width=30, height=10, is_thick=True)

    assert "▄" * 20 in lines[2].cells


def create_logarithmic_chart():
    steps = np.arange(1001)
    series = Series(steps, np.log10(np.maximum(steps, 1)), TextStyle.REWARD)
    return Chart(Axis.for_step_count(1000).to_logarithmic(), Axis(0, 3), (series,))


@for_each_seed
def test_logarithmic_axis_has_evenly_spaced_decades(seed):
    ticks = read_x_ticks(draw_chart(create_logarithmic_chart(), *choose_size(seed)))

    assert list(ticks.values()) == [1, 10, 100, 1000]
    assert len(set(np.diff(list(ticks)))) == 1


def test_logarithm_is_a_straight_line_on_a_logarithmic_axis():
    chart = create_logarithmic_chart()

    lines = draw_chart(chart, 100, 20)

    columns, values = read_dots(lines, TextStyle.REWARD)
    steps = [compute_geometry(chart, 100, 20).get_x_value(column) for column in columns]
    assert values == approx(np.log10(steps), abs=0.05)


def test_exported_figure_has_a_logarithmic_axis(monkeypatch):
    figures = []
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, *_, **__: figures.append(figure))

    write_figure([Plot("Regret", "steps", create_logarithmic_chart())], "", "", io.BytesIO(), "svg")

    subplot = figures[0].axes[0]
    assert subplot.get_xscale() == "log"
    assert list(subplot.get_xticks()) == [1, 10, 100, 1000]
