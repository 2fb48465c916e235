"""The baselines and the stated problems, in the commands, saved runs, lessons and quiz that use them."""

import math

import numpy as np
import pytest
from pytest import approx

from tests.support.check_command import run_check
from tests.support.cli import invoke_cli, invoke_cli_json
from tests.support.timelines import create_timeline, create_workspace
from tests.support.toml_files import write_lesson
from tui_bandit.course.lesson import load_lesson
from tui_bandit.course.selection_questions import RadiusQuestion
from tui_bandit.course.update_questions import PosteriorMeanQuestion
from tui_bandit.engine.problem import Problem
from tui_bandit.persistence.run_format import serialize_workspace
from tui_bandit.persistence.run_store import read_run
from tui_bandit.reports import plots
from tui_bandit.ui.panels import arm_plots

OPTIONS = {"noise": [0.5, 1, 4], "means_from": "beta:2,5"}


def test_figure_2_1_lists_each_arms_noise_and_draws_from_the_distribution():
    document = invoke_cli_json("figure 2.1 --noise 1,2,3 --means-from uniform:7,8")

    arms = document["arms"]

    assert [arm["reward_sd"] for arm in arms] == [1, 2, 3]
    assert [math.floor(arm["true_value"]) for arm in arms] == [7, 7, 7]


def test_violin_height_is_proportional_to_the_arms_noise():
    violins = plots.create_distribution_plot(Problem(noise=[1, 3]), seed=1).chart.series[::2]

    assert np.ptp(violins[1].y) == approx(3 * np.ptp(violins[0].y))


def test_distribution_plot_has_the_selected_arms_density():
    plot = arm_plots.create_distribution_plot(create_timeline(**OPTIONS), arm=2, values_hidden=False)

    assert max(plot.chart.series[-1].y) == approx(1 / (4 * math.sqrt(2 * math.pi)), rel=0.01)


@pytest.mark.parametrize(
    ("options", "key", "expected"),
    [("--noise 1,2", "means", "0,0"), ("--means-from beta:2,5", "means_from", "beta:2,5")],
)
def test_figure_with_equal_means_takes_the_options(options, key, expected):
    document = invoke_cli_json("figure ex2.5 --runs 2 --steps 5", options)

    assert document["problem"][key] == expected


def test_saved_race_continues_with_the_same_steps(tmp_path):
    agents = ("random", "ucb1", "ucbtuned", "moss", "elimination:c=0.3", "thompson:mean=1,sd=2")
    workspace = create_workspace(510, agents, switch_every=520, **OPTIONS)
    path = tmp_path / "race.bandit"
    path.write_bytes(serialize_workspace(workspace))
    original = workspace.active_session

    restored = read_run(path).active_session
    restored.seek(540)
    original.seek(540)

    assert restored.timeline.problem == original.timeline.problem
    assert restored.specs == original.specs
    for restored_timeline, timeline in zip(restored.timelines, original.timelines, strict=True):
        assert restored_timeline.rewards.tolist() == timeline.rewards.tolist()


def test_lesson_states_both_options(tmp_path):
    content = '[[page]]\nproblem = { noise = [0.5, 1, 4], means-from = "beta:2,5" }\nsay = "Arm 3 pays {q(3)}."\n'

    state, _ = load_lesson(str(write_lesson(tmp_path, content))).page_states[0]

    assert state.lesson_state.load_workspace().active_session.timeline.problem == Problem(**OPTIONS)


@pytest.mark.parametrize(
    ("traced_agent", "checked_agent", "options", "expected_exit_code"),
    [
        ("klucb", "klucb", "--noise 0.2,1,6", 0),
        ("thompson:mean=3,sd=1/2", "thompson:mean=3,sd=1/2", "--noise 0.2,1,6", 0),
        ("elimination:c=0.3", "elimination:c=0.3", "", 0),
        ("ucb:c=sqrt(2)", "ucb1", "", 0),
        ("ucb1", "ucbtuned", "", 1),
        ("ucb1", "moss", "", 1),
        ("ucb1", "elimination", "", 1),
        ("ucb1", "random", "", 1),
    ],
)
def test_check_gives_the_expected_verdict(tmp_path, traced_agent, checked_agent, options, expected_exit_code):
    trace = invoke_cli(f"trace --arms 3 --steps 150 --seed 1 --format csv --agent {traced_agent} {options}").stdout

    assert run_check(tmp_path, trace, checked_agent, options).exit_code == expected_exit_code


def test_quiz_weights_a_normal_prior_by_its_precision():
    timeline = create_timeline("thompson:mean=1,sd=2", arms=2)
    timeline.pull_arm(0, 6.0)

    question = PosteriorMeanQuestion(timeline.current_snapshot.spec, timeline.get_last_step(), 0)

    assert question.is_correct("5")
    assert not question.is_correct("6")


def test_quiz_accepts_eliminations_radius():
    timeline = create_timeline("elimination", step_count=2, arms=2)

    question = RadiusQuestion(timeline.current_snapshot.spec, timeline.get_last_step(), 0)

    assert question.is_correct("2.25")  # √(ln 160)
    assert not question.is_correct("1.5")
