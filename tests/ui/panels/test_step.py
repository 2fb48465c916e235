"""The Step panel's labels, and its compact form."""

import re

import pytest

from tests.support.timelines import create_timeline
from tui_bandit.engine.agents import AGENTS
from tui_bandit.ui.panels.step import draw_step_panel


def draw_step_text(timeline, height, step_phase=0):
    step = timeline.preview_next_step() if step_phase else timeline.get_last_step()
    return "\n".join(map(str, draw_step_panel(timeline, step, step_phase, False, 80, height)))


@pytest.mark.parametrize("spec", ["gradient", "softmax", "exp3"])
def test_sampled_choice_is_called_neither_explore_nor_exploit(spec):
    timeline = create_timeline(spec, bandit="bernoulli")
    for t in range(1, 30):
        timeline.seek(t)

        assert re.search(r"arm \d+: sampled", draw_step_text(timeline, height=10))


def test_regret_of_one_step_is_shown_as_an_increment():
    timeline = create_timeline("egreedy", means=[0, 1.5])
    timeline.pull_arm(0)

    assert "adds 1.50 to regret" in draw_step_text(timeline, height=10)


@pytest.mark.parametrize("height", [3, 4, 5, 6])
@pytest.mark.parametrize("name", AGENTS)
def test_compact_panel_has_the_choice_the_reward_and_the_result(name, height):
    timeline = create_timeline(name, step_count=25, bandit="bernoulli")
    phases = timeline.get_last_step().explain_phases()

    text = draw_step_text(timeline, height)

    assert phases["choose"][0] in text
    assert phases["reward"][0] in text
    assert phases["update"][-1] in text


@pytest.mark.parametrize("height", [3, 4, 5, 6])
def test_compact_panel_hides_the_update_until_its_phase(height):
    assert "←" not in draw_step_text(create_timeline("egreedy", step_count=5), height, step_phase=2)


def test_choice_of_a_hidden_agent_has_no_label():
    timeline = create_timeline("egreedy:epsilon=1", step_count=5)

    lines = draw_step_panel(timeline, timeline.get_last_step(), 0, True, 80, 20, hides_agent=True, lists_history=True)

    assert "explore" not in "".join(map(str, lines))


@pytest.mark.parametrize("name", AGENTS)
def test_history_lists_the_earlier_steps_newest_first(name):
    timeline = create_timeline(name, step_count=6, bandit="bernoulli")

    lines = draw_step_panel(timeline, timeline.get_last_step(), 0, False, 120, 22, lists_history=True)

    rows = re.findall(r"│ (\d+) +arm (\d+): \w+ +R = (\S+)", "\n".join(map(str, lines)))
    assert rows == [(str(t), str(timeline.arms[t - 1] + 1), f"{timeline.rewards[t - 1]:.2f}") for t in range(5, 0, -1)]


def test_narrow_history_omits_equations_instead_of_truncating_results():
    timeline = create_timeline("gradient", step_count=30)

    lines = draw_step_panel(timeline, timeline.get_last_step(), 0, False, 80, 22, lists_history=True)

    assert "…" not in "".join(map(str, lines))
