"""The plots of an experiment: smoothing of noisy curves, and titles."""

from pytest import approx

from tests.support.cli import invoke_cli
from tests.support.csv_tables import write_csv
from tui_bandit import api
from tui_bandit.reports import plots


def test_readable_curves_are_not_smoothed():
    result = invoke_cli("figure 2.4 --seed 1")

    assert "Average reward" in result.stdout
    assert "in means of" not in result.stdout


def test_periodic_curve_is_smoothed_over_a_multiple_of_the_arm_count():
    results = api.experiment("etc:m=200", api.Problem(means=[0, 1, 2]), runs=20, seed=1)

    plot = plots.create_curve_plot("optimal", plots.select_entries(results), step_count=1000)

    assert plot.note == "steps, in means of 21"
    assert plot.chart.series[0].y[:28] == approx(1 / 3)


def test_study_of_a_dataset_is_titled_sample_optimal(tmp_path):
    problem = api.Problem(data=api.read_data(write_csv(tmp_path, "A,B\n1,0\n0,0\n1,1\n")))
    results = api.experiment("ucb:c=1,2", problem, runs=2, steps=10, seed=1)

    plot = plots.create_study_plot(results, "optimal")

    assert plot.title == "% sample-optimal at the end"
