"""The set of plots on the main screen."""

import pytest

from tests.support.timelines import create_timeline
from tui_bandit.simulation.workspace import VIEW_NAMES
from tui_bandit.ui.panels.views import PLOT_BUILDERS, PlotSource


def test_every_view_name_has_a_plot_builder_in_the_same_order():
    assert tuple(PLOT_BUILDERS) == VIEW_NAMES


@pytest.mark.parametrize(
    ("spec", "is_used"), [("ucb", True), ("klucb", True), ("gradient", False), ("swucb:window=5", False)]
)
def test_estimates_plot_says_if_the_agent_does_not_use_them(spec, is_used):
    source = PlotSource(create_timeline(spec, step_count=30), selected_arm=0, values_hidden=False)

    plot = PLOT_BUILDERS["estimates"](source)

    assert ("not used" not in plot.note) == is_used
