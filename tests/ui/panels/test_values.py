"""The Values panel's marks agree with the run, read from the drawn cells."""

import re

import pytest

from tests.support.arm_panels import WINDOW_SIZES, create_rows, draw_panels
from tests.support.timelines import create_timeline
from tui_bandit.engine.spec import parse_spec
from tui_bandit.rendering.styled_text import TextStyle

SEEDS = range(6)


@pytest.mark.parametrize("size", WINDOW_SIZES)
@pytest.mark.parametrize("spec", ["egreedy", "ucb", "optimistic", "swucb:window=30", "thompson"])
def test_ruler_reads_each_true_value_and_estimate(spec, size):
    for seed in SEEDS[:3]:
        rows = create_rows(create_timeline(spec, seed=seed, step_count=50))
        panel = draw_panels(rows, size)["values"]

        for arm, estimate in enumerate(rows.snapshot.agent.get_estimates().values):
            true_value = rows.snapshot.bandit.q_star[arm]
            assert panel.find_column(arm, "┃◆") == pytest.approx(panel.compute_column(true_value), abs=1.5)
            assert panel.find_column(arm, "●○◆") == pytest.approx(panel.compute_column(estimate), abs=1.5)


@pytest.mark.parametrize("size", WINDOW_SIZES)
@pytest.mark.parametrize("spec", ["gradient", "exp3"])
def test_agent_without_estimates_shows_none(spec, size):
    for seed in SEEDS:
        rows = create_rows(create_timeline(spec, seed=seed, step_count=20, bandit="bernoulli"), marks_update=True)

        assert not re.search("estimate|[●○◆]", draw_panels(rows, size)["values"].text)


@pytest.mark.parametrize("size", WINDOW_SIZES)
def test_gradient_baseline_is_at_the_mean_reward(size):
    timeline = create_timeline("gradient", step_count=30, means=[-3, 3, 3])
    panel = draw_panels(create_rows(timeline), size)["values"]

    mean_reward = timeline.current_snapshot.totals.reward / 30
    assert panel.find_column(0, "┊") == pytest.approx(panel.compute_column(mean_reward), abs=1.5)


@pytest.mark.parametrize("spec", ["klucb", "thompson"])
def test_agent_that_uses_averages_does_not_show_an_inherited_estimate(spec):
    timeline = create_timeline("optimistic", arms=2)
    timeline.pull_arm(0, reward=1.25)
    timeline.change_spec(parse_spec(spec))

    panel = draw_panels(create_rows(timeline), (80, 24))["values"]

    assert panel.get_styled_text(0, TextStyle.ESTIMATE).endswith(" 1.25")


def test_sliding_window_shows_the_average_of_its_window():
    timeline = create_timeline("swucb:window=2", arms=2)
    for reward in (9, 1, 2):
        timeline.pull_arm(0, reward)

    panel = draw_panels(create_rows(timeline), (80, 24))["values"]

    assert panel.get_styled_text(0, TextStyle.ESTIMATE).endswith(" 1.50")


@pytest.mark.parametrize("size", WINDOW_SIZES)
@pytest.mark.parametrize(("reward", "pattern"), [(4, "○›+●"), (-4, "●‹+○")])
def test_estimate_moves_from_its_old_value_toward_the_reward(reward, pattern, size):
    timeline = create_timeline("egreedy:alpha=0.75", means=[-5, 5], noise=0)
    timeline.pull_arm(0, reward)

    panel = draw_panels(create_rows(timeline, marks_update=True), size)["values"]

    assert re.search(pattern, str(panel.get_text_line(0)))
    assert panel.find_column(0, "○") == pytest.approx(panel.compute_column(0), abs=1)
    assert panel.find_column(0, "●") == pytest.approx(panel.compute_column(0.75 * reward), abs=1)
    assert panel.find_column(0, "▼") == pytest.approx(panel.compute_column(reward), abs=1)


@pytest.mark.parametrize("size", WINDOW_SIZES)
def test_only_the_changed_estimate_is_highlighted(size):
    for seed in SEEDS:
        rows = create_rows(create_timeline("egreedy", seed=seed, step_count=12), marks_update=True)
        panel = draw_panels(rows, size)["values"]

        expected_texts = [""] * 10
        expected_texts[rows.step.arm] = rows.formatter(rows.snapshot.agent.Q[rows.step.arm])
        assert [panel.get_styled_text(arm, TextStyle.BADGE) for arm in range(10)] == expected_texts


def test_gradient_highlights_the_changed_preference():
    rows = create_rows(create_timeline("gradient", step_count=12), marks_update=True)

    highlighted_text = draw_panels(rows, (80, 24))["outlook"].get_styled_text(rows.step.arm, TextStyle.BADGE)

    assert highlighted_text == rows.formatter(rows.snapshot.agent.H[rows.step.arm])


@pytest.mark.parametrize(("step_phase", "has_reward"), [(1, False), (2, True)])
def test_step_in_progress_reveals_no_later_phase(step_phase, has_reward):
    for seed in SEEDS:
        rows = create_rows(create_timeline("ucb", seed=seed, step_count=12), step_phase, marks_update=True)
        panel = draw_panels(rows, (160, 48))["values"]

        assert ("R = " in panel.text) == has_reward
        assert not re.search("[○›‹]", panel.text)
        assert panel.get_styled_text(rows.step.arm, TextStyle.BADGE) == ""


def test_update_is_not_marked_on_the_table_of_another_cue():
    timeline = create_timeline("egreedy", situations=2)
    for t in range(1, 20):
        timeline.seek(t)
        rows = create_rows(timeline, marks_update=True)

        has_reward = "R = " in draw_panels(rows, (160, 48))["values"].text

        assert has_reward == (rows.step.cue == rows.snapshot.cue)
