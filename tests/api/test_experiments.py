"""Named figures, horizons, progress and interrupts."""

import io
import itertools
import sys

import pytest

from tests.support.cli import invoke_cli_json
from tui_bandit import api
from tui_bandit.reports import progress


class TerminalStream(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def immediate_progress(monkeypatch):
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)


def test_figure_equals_that_of_the_command_line():
    document = invoke_cli_json("figure 2.5 --agent ucb --arms 3 --runs 5 --steps 20 --seed 1")

    results = api.run_figure("2.5", "ucb", arms=3, runs=5, steps=20, seed=1)

    assert results.reward.mean.tolist() == [record["reward"] for record in document["agents"]]


def test_figure_plots_its_own_metric_by_default(ax):
    api.run_figure("2.3", runs=2, steps=5).plot(ax)

    assert ax.get_ylabel() == "% optimal"


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ({"name": "2.7"}, "Choose from: 2.1"),
        ({"name": 2.2}, "name must be"),
        ({"name": "2.1"}, "has no results"),
        ({"name": "2.2", "arm": 3}, "Did you mean arms"),
        ({"name": "2.2", "data": "a.csv"}, "data must be"),
        ({"name": "2.2", "progress": "no"}, "progress must be"),
    ],
)
def test_invalid_figure_argument_raises_input_error(arguments, expected_message):
    with pytest.raises(api.InputError, match=expected_message):
        api.run_figure(**arguments)


def test_each_horizon_equals_an_experiment_of_that_length():
    horizon_results = api.run_horizons("ucb", steps=[40, 10, 40], runs=5)

    seed = horizon_results.results[0].experiment.seed
    experiments = [api.experiment("ucb", steps=step_count, runs=5, seed=seed) for step_count in (10, 40)]
    assert horizon_results.steps.tolist() == [10, 40]
    expected_regrets = [results.score("total_regret").mean[0] for results in experiments]
    assert horizon_results.regret.mean.tolist() == [expected_regrets]


@pytest.mark.parametrize("steps", [100, [100], [100, 100], [0, 10], [1.5, 10], b"ab", None, itertools.count(1)])
def test_invalid_horizons_raise_input_error(steps):
    with pytest.raises(api.InputError, match="steps must"):
        api.run_horizons("ucb", steps=steps)


def test_experiment_with_several_horizons_names_run_horizons():
    with pytest.raises(api.InputError, match="run_horizons"):
        api.experiment("ucb", steps=[10, 40])


@pytest.mark.usefixtures("immediate_progress")
@pytest.mark.parametrize(
    ("stream_class", "is_enabled", "is_visible"),
    [(TerminalStream, True, True), (TerminalStream, False, False), (io.StringIO, True, False)],
    ids=["terminal", "disabled", "pipe"],
)
def test_progress_appears_only_in_a_terminal(stream_class, is_enabled, is_visible, monkeypatch):
    stream = stream_class()
    monkeypatch.setattr(sys, "stderr", stream)

    api.run_horizons("ucb", steps=[5, 10], runs=2, progress=is_enabled)

    assert ("100%" in stream.getvalue()) == is_visible


@pytest.mark.usefixtures("immediate_progress")
def test_progress_in_a_notebook_rises_and_is_erased(monkeypatch):
    from IPython.display import DisplayHandle

    texts = []
    monkeypatch.setattr(progress, "_is_in_notebook", lambda: True)
    for method_name in ("display", "update"):
        monkeypatch.setattr(DisplayHandle, method_name, lambda _, content, raw: texts.append(content["text/plain"]))

    api.run_horizons("ucb", steps=[1, 3], runs=2)

    assert texts == ["25%", "100%", ""]


def test_interrupt_has_no_frames_of_the_testbed(monkeypatch):
    def raise_interrupt(results, block):
        raise KeyboardInterrupt

    monkeypatch.setattr(api.Results, "add_block", raise_interrupt)

    with pytest.raises(KeyboardInterrupt) as exception_info:
        api.experiment("ucb", runs=2, steps=5)

    assert {entry.path.parent.name for entry in exception_info.traceback} == {"api"}
