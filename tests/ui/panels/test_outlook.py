"""The Outlook panel's marks agree with the agent's numbers, read from the drawn cells."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.support.arm_panels import WINDOW_SIZES, create_rows, draw_panels
from tests.support.timelines import create_timeline
from tui_bandit.engine.agents import AGENTS
from tui_bandit.engine.agents.ucb import UCB
from tui_bandit.engine.explanations import Column, Intervals
from tui_bandit.rendering.styled_text import TextStyle
from tui_bandit.ui.panels.border import fit_track_axis

INDEX_AGENTS = ["ucb", "klucb", "swucb:window=50"]
SEEDS = range(4)


def get_track_columns(panel, arm):
    return range(*re.search("[·●○─┤├»]+", panel.get_text_line(arm).cells).span())


def patch_ucb_outlook(monkeypatch, **changes):
    original_method = UCB.outlook
    monkeypatch.setattr(UCB, "outlook", lambda agent, sample: replace(original_method(agent, sample), **changes))


@pytest.mark.parametrize("size", WINDOW_SIZES)
@pytest.mark.parametrize("spec", INDEX_AGENTS)
def test_point_and_whisker_are_on_the_axis_of_the_values_panel(spec, size):
    for seed in SEEDS:
        rows = create_rows(create_timeline(spec, seed=seed, step_count=40, offset=-3))
        agent = rows.snapshot.agent
        panel = draw_panels(rows, size)["outlook"]

        for arm in range(10):
            columns = get_track_columns(panel, arm)
            scale = fit_track_axis(rows.value_axis, len(columns))
            estimate = agent.get_estimates().values[arm]
            point_column = columns[scale.get_cell_index(estimate, len(columns))]
            cap_column = columns[scale.get_cell_index(agent.merit()[arm], len(columns))]
            assert panel.find_column(arm, "●") == point_column
            assert (panel.find_column(arm, "┤") or point_column) == cap_column


@pytest.mark.parametrize("size", WINDOW_SIZES[1:])
@pytest.mark.parametrize("spec", INDEX_AGENTS)
def test_ruler_reads_the_score_at_each_cap(spec, size):
    for seed in SEEDS:
        rows = create_rows(create_timeline(spec, seed=seed, step_count=25))
        panel = draw_panels(rows, size)["outlook"]

        for arm, score in enumerate(rows.snapshot.agent.merit()):
            assert panel.find_column(arm, "┤") == pytest.approx(panel.compute_column(score), abs=1)


def test_untried_arm_has_an_unbounded_whisker():
    panel = draw_panels(create_rows(create_timeline("ucb")), (80, 24))["outlook"]

    assert re.search("○─+»", str(panel.get_text_line(0)))


@pytest.mark.parametrize("size", WINDOW_SIZES)
def test_scores_of_a_custom_agent_are_not_bars(monkeypatch, size):
    patch_ucb_outlook(monkeypatch, bars=(Column("score", np.array([-300.0, 0, 500])),))
    monkeypatch.setattr(UCB, "is_custom", True)

    panel = draw_panels(create_rows(create_timeline("ucb", step_count=9, arms=3)), size)["outlook"]

    assert "█" not in panel.text
    assert panel.find_column(0, "●") < panel.find_column(1, "●") < panel.find_column(2, "●")


@pytest.mark.parametrize("size", WINDOW_SIZES)
@pytest.mark.parametrize("spec", ["egreedy", "gradient", "softmax", "exp3"])
def test_bar_length_is_proportional_to_probability(spec, size):
    for seed in SEEDS:
        rows = create_rows(create_timeline(spec, seed=seed, step_count=60, bandit="bernoulli"))
        panel = draw_panels(rows, size)["outlook"]
        probabilities = rows.snapshot.agent.compute_probabilities()

        lengths = np.array([len(re.findall("[█-▏▒]", panel.get_text_line(arm).cells)) for arm in range(10)])

        expected_lengths = probabilities * lengths.max() / probabilities.max()
        np.testing.assert_allclose(lengths, expected_lengths, atol=1.5)


def test_interval_has_a_whisker_on_each_side(monkeypatch):
    centers = np.zeros(3)
    patch_ucb_outlook(monkeypatch, intervals=Intervals("95%", Column("mean", centers), centers - 1.5, centers + 1.5))

    panel = draw_panels(create_rows(create_timeline("ucb", step_count=9, arms=3)), (120, 40))["outlook"]

    assert re.search("├─+●─+┤", str(panel.get_text_line(0)))


def test_only_an_inactive_arm_is_dimmed(monkeypatch):
    patch_ucb_outlook(monkeypatch, inactive=np.array([True, False, False]))

    panel = draw_panels(create_rows(create_timeline("ucb", step_count=9, arms=3)), (120, 40))["outlook"]

    assert "●" in panel.get_styled_text(0, TextStyle.FAINT)
    assert "●" not in panel.get_styled_text(1, TextStyle.FAINT)


@pytest.mark.parametrize("size", WINDOW_SIZES)
@pytest.mark.parametrize("name", AGENTS)
def test_title_names_the_next_step(name, size):
    panel = draw_panels(create_rows(create_timeline(name, step_count=15, bandit="bernoulli")), size)["outlook"]

    assert "Next" in str(panel.lines[0])


@pytest.mark.parametrize("size", WINDOW_SIZES)
def test_masked_panel_has_no_marks(size):
    panel = draw_panels(create_rows(create_timeline("ucb", step_count=30), outlook_masked=True), size)["outlook"]

    assert [panel.find_column(arm, r"●┤┊◀\d") for arm in range(10)] == [None] * 10
