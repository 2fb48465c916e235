"""The named figures reproduce the book's curves."""

from functools import cache

import pytest
from pytest import approx

from tui_bandit import api
from tui_bandit.testbed.figures import FIGURES, find_figure
from tui_bandit.testbed.results import Results
from tui_bandit.testbed.runner import complete_results


def run_experiment(experiment, job_count=None):
    results = Results(experiment)
    complete_results(results, job_count)
    return results


@cache
def run_figure(name):
    figure = FIGURES[name]
    experiment = figure.create_experiment(figure.create_problem({}), seed=2)
    return run_experiment(experiment, job_count=1)


# The expected values are by agent index. They come from 20,000 runs of benchmarks/baselines/plain_numpy.py;
# 4,000 runs for drift, and 10,000 for the switch.
@pytest.mark.parametrize(
    ("name", "expected_rewards", "expected_optimal_percentages"),
    [
        ("2.2", {0: 1.03, 1: 1.31, 2: 1.36}, {0: 36, 1: 60, 2: 80}),
        ("2.3", {0: 1.50, 1: 1.35}, {0: 86, 1: 76}),
        ("2.4", {0: 1.48}, {0: 85}),
        ("2.5", {0: 5.50, 2: 5.44}, {0: 85, 1: 49, 2: 73, 3: 28}),
        ("ex2.5", {0: 1.07, 1: 1.35}, {0: 44, 1: 77}),
        ("alberta-switch", {4: 0.93, 1: 1.33}, {4: 38, 1: 72}),
        ("alberta-alpha", {}, {0: 40, 1: 75, 2: 61, 3: 46, 4: 80}),
    ],
)
def test_curves_end_at_reference_values(name, expected_rewards, expected_optimal_percentages):
    results = run_figure(name)

    end_rewards = results.score("end_reward").mean
    end_percentages = 100 * results.score("end_optimal").mean
    rewards = {index: end_rewards[index] for index in expected_rewards}
    optimal_percentages = {index: end_percentages[index] for index in expected_optimal_percentages}
    assert results.reward.mean[:, -100:].mean(axis=1) == approx(end_rewards)
    assert rewards == approx(expected_rewards, abs=0.05)
    assert optimal_percentages == approx(expected_optimal_percentages, abs=3.5)


def test_optimistic_start_spikes_at_step_11():
    results = run_figure("2.3")

    assert 100 * results.optimal.mean[0, 9:12] == approx([10, 44, 24], abs=3.5)


def test_ucb_spikes_at_step_11():
    results = run_figure("2.4")

    assert results.reward.mean[0, 9:12] == approx([0, 1.09, 0.92], abs=0.12)


def test_parameter_study_peaks_at_reference_values():
    expected_peaks = {
        "egreedy:epsilon=1/16": 1.32,
        "gradient:alpha=1/4": 1.40,
        "ucb:c=1/2": 1.47,
        "ucb:c=1": 1.47,
        "optimistic:q1=1": 1.45,
    }

    results = run_figure("2.6")

    scores = dict(zip(results.experiment.agents, results.score().mean, strict=True))
    assert len(scores) == 25
    for spec_text, expected_score in expected_peaks.items():
        peak_spec = api.agent(spec_text)
        sweep_scores = [score for spec, score in scores.items() if spec.algorithm is peak_spec.algorithm]
        assert scores[peak_spec] == approx(expected_score, abs=0.05), spec_text
        assert max(sweep_scores) < scores[peak_spec] + 0.01, spec_text


@pytest.fixture
def small_exercise_2_11():
    figure = find_figure("Exercise 2.11")
    problem = figure.create_problem({"arms": "3"})
    return figure.create_experiment(problem, seed=0, raw_run_count="5", raw_step_count="70")


def test_exercise_2_11_starts_31_agents_from_equal_means(small_exercise_2_11):
    assert len(small_exercise_2_11.agents) == 31
    assert small_exercise_2_11.problem.means == (0, 0, 0)


def test_exercise_2_11_scores_only_the_second_half(small_exercise_2_11):
    results = run_experiment(small_exercise_2_11)

    assert results.score().mean == approx(results.reward.mean[:, 35:].mean(axis=1), abs=1e-6)
