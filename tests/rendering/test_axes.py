"""Axis limits and ticks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_bandit.rendering.axes import Axis
from tui_bandit.rendering.axis_fitting import fit_axis_to_cells

LOWER_LIMITS = st.floats(-1e12, 1e12)
SPANS = st.floats(0, 1e12)


@given(low=LOWER_LIMITS, span=SPANS)
def test_fitted_axis_contains_its_range(low, span):
    axis = Axis.fit_range(low, low + span)

    tolerance = (axis.high - axis.low) * 1e-2
    assert axis.low - tolerance <= low
    assert axis.high + tolerance >= low + span


@given(low=LOWER_LIMITS, span=SPANS, cell_count=st.integers(2, 200), is_horizontal=st.booleans())
def test_any_axis_has_at_least_two_distinct_labels(low, span, cell_count, is_horizontal):
    axis = Axis.fit_range(low, low + span)

    _, ticks = fit_axis_to_cells(axis, cell_count, is_horizontal)

    assert len(set(ticks.values())) >= 2


@given(low=LOWER_LIMITS, span=SPANS, cell_count=st.integers(2, 240), is_horizontal=st.booleans())
def test_axis_fitted_to_cells_keeps_its_range_inside_them(low, span, cell_count, is_horizontal):
    axis = Axis.fit_range(low, low + span)

    fitted_axis, _ = fit_axis_to_cells(axis, cell_count, is_horizontal)

    first_position, last_position = fitted_axis.compute_fractions([axis.low, axis.high]) * (cell_count - 1)
    assert first_position >= -1
    assert last_position <= cell_count


def test_ticks_are_round_numbers():
    _, ticks = fit_axis_to_cells(Axis.fit_range(-0.73, 1.38), 16, is_horizontal=False)

    assert list(ticks.values()) == ["-1", "-0.5", "0", "0.5", "1", "1.5"]


def test_large_ticks_use_si_prefixes():
    _, ticks = fit_axis_to_cells(Axis.for_step_count(2_000_000), 49, is_horizontal=True)

    assert list(ticks.values()) == ["0", "0.5M", "1M", "1.5M", "2M"]


@pytest.mark.parametrize("is_horizontal", [False, True])
def test_full_percent_axis_has_a_tick_at_100_percent(is_horizontal):
    for cell_count in range(2, 240):
        _, ticks = fit_axis_to_cells(Axis(0, 1, "percent"), cell_count, is_horizontal)

        assert "100%" in ticks.values(), cell_count


def test_label_of_a_tiny_value_has_the_digits_that_its_step_needs():
    axis = Axis(1.2340e-8, 1.2345e-8)

    assert axis.format_label(1.2341e-8, step=1e-12) == "1.2341e-08"
