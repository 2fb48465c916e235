"""`Results` and `HorizonResults` as data frames, plots, text and HTML."""

import io

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from tests.support.cli import invoke_cli
from tui_bandit import api

PROBLEM = api.Problem(means=[0, 1])
AGENTS = ["ucb:c=1", "egreedy"]
RUN_ARGUMENTS = "run --means 0,1 --agent ucb:c=1 --agent egreedy --runs 20 --seed 1 --format csv"


@pytest.fixture(scope="module")
def results():
    return api.experiment(AGENTS, PROBLEM, runs=20, steps=50, seed=1)


@pytest.fixture(scope="module")
def horizon_results():
    return api.run_horizons(AGENTS, PROBLEM, runs=20, steps=[50, 10], seed=1)


def read_cli_table(steps):
    return pd.read_csv(io.StringIO(invoke_cli(RUN_ARGUMENTS, "--steps", steps).stdout))


def get_curves(ax):
    return {line.get_label(): line for line in ax.lines}


def test_dataframe_has_the_rows_of_the_csv_output(results):
    pd.testing.assert_frame_equal(results.to_dataframe().drop(columns="label"), read_cli_table("50"))


def test_horizon_dataframe_has_the_rows_of_the_csv_output(horizon_results):
    pd.testing.assert_frame_equal(horizon_results.to_dataframe().drop(columns="label"), read_cli_table("10,50"))


def test_dataframe_labels_each_row_with_its_agent(results):
    assert results.to_dataframe()["label"].tolist() == ["UCB c=1"] * 50 + ["ε-greedy ε=0.1"] * 50


@pytest.mark.parametrize("metric", ["reward", "optimal", "regret"])
def test_plot_draws_the_metric_on_the_given_axes(results, metric, ax):
    returned_ax = results.plot(ax, metric=metric)

    assert returned_ax is ax
    assert get_curves(ax)["UCB c=1"].get_ydata().tolist() == results.get_curve(metric).mean[0].tolist()


def test_plot_without_axes_creates_a_captioned_figure(results):
    ax = results.plot()
    pyplot.close(ax.figure)

    assert ax.get_title() == "2 Gaussian arms; 20 runs of 50 steps; seed 1"


def test_logarithmic_regret_plot_has_the_lai_robbins_bound(results, ax):
    results.plot(ax, metric="regret", log_x=True)

    bound = get_curves(ax)["Lai–Robbins, asymptotic"]
    assert ax.get_xscale() == "log"
    assert bound.get_ydata() == pytest.approx(2 * np.log(bound.get_xdata()))  # 2σ² / Δ × ln t


def test_logarithmic_plot_keeps_the_first_steps_of_a_smoothed_curve(ax):
    results = api.experiment("egreedy", runs=3, steps=1000, seed=1)

    results.plot(ax, log_x=True)

    [curve] = ax.lines
    assert len(curve.get_xdata()) <= 50
    assert curve.get_ydata()[:3].tolist() == results.reward.mean[0, :3].tolist()


def test_second_plot_on_the_same_axes_uses_other_colors(results, ax):
    results.plot(ax)
    results.plot(ax)

    assert len({line.get_color() for line in ax.lines}) == 4


def test_parameter_study_plots_the_score_of_the_metric(ax):
    results = api.experiment("ucb:c=1/16..4", runs=3, steps=20, seed=1)

    results.plot(ax, metric="regret")

    assert ax.lines[0].get_ydata().tolist() == results.score("total_regret").mean.tolist()


def test_horizon_plot_draws_the_final_regret(horizon_results, ax):
    horizon_results.plot(ax)

    curve = get_curves(ax)["ε-greedy ε=0.1"]
    assert curve.get_xdata().tolist() == [10, 50]
    assert curve.get_ydata().tolist() == horizon_results.regret.mean[1].tolist()


@pytest.mark.parametrize("arguments", [{"ax": "regret"}, {"metric": "regrets"}, {"metric": []}, {"log_x": "no"}])
def test_invalid_plot_argument_raises_input_error(results, arguments):
    with pytest.raises(api.InputError, match=next(iter(arguments))):
        results.plot(**arguments)


@pytest.mark.parametrize("method_name", ["__repr__", "_repr_html_"])
def test_representations_show_the_final_regret(results, horizon_results, method_name):
    regret = results.score("total_regret")
    expected_text = f"{regret.mean[0]:.1f} ±{regret.se[0]:.1f}"

    assert expected_text in getattr(results, method_name)()
    assert expected_text in getattr(horizon_results, method_name)()


def test_html_of_a_single_run_has_no_nan():
    assert "nan" not in api.experiment(AGENTS, runs=1, steps=5)._repr_html_()
