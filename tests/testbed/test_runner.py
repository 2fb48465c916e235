"""An experiment gives the same results however its work is divided."""

import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from tests.support.cli import invoke_cli_json
from tui_bandit import api
from tui_bandit.testbed import parallel, runner, scheduling
from tui_bandit.testbed.results import Results
from tui_bandit.testbed.runner import run_incrementally

AGENTS = ["gradient", "ucb", "egreedy", "thompson"]
THREE_CHUNK_OPTIONS = {"problem": api.Problem(arms=200, drift=0.01), "runs": 1700, "steps": 40, "seed": 4}


def collect_agent_values(results, agent_index):
    """Return the means and standard errors of one agent's curves and scores, as lists."""
    values = []
    for estimate in (results.reward, results.optimal, results.regret, results.score(), results.score("total_regret")):
        values.append(estimate.mean[agent_index].tolist())
        values.append(estimate.se[agent_index].tolist())
    return values


@pytest.fixture(scope="module")
def serial_results():
    return api.experiment(AGENTS, jobs=1, **THREE_CHUNK_OPTIONS)


def test_results_do_not_depend_on_the_other_agents(serial_results):
    results = api.experiment("ucb", jobs=1, **THREE_CHUNK_OPTIONS)

    assert collect_agent_values(results, 0) == collect_agent_values(serial_results, 1)


def test_results_do_not_depend_on_the_job_count(serial_results, monkeypatch):
    monkeypatch.setattr(parallel, "_PULLS_PER_TASK", 100_000)  # Each batch then takes several tasks.
    monkeypatch.setattr(runner, "_MIN_PARALLEL_SECONDS", 0)
    monkeypatch.setattr(runner, "_MIN_SECONDS_PER_WORKER", 1e-6)

    results = api.experiment(AGENTS, jobs=2, **THREE_CHUNK_OPTIONS)

    assert collect_agent_values(results, 1) == collect_agent_values(serial_results, 1)
    np.testing.assert_equal(results.difference, serial_results.difference)


def test_results_do_not_depend_on_the_memory_groups(serial_results, monkeypatch):
    monkeypatch.setattr(scheduling.BatchPlanner, "_compute_state_bytes", lambda *arguments: 10**12)

    results = api.experiment(AGENTS, jobs=1, **THREE_CHUNK_OPTIONS)

    for agent_index in range(len(AGENTS)):
        assert collect_agent_values(results, agent_index) == collect_agent_values(serial_results, agent_index)


def test_incremental_run_gives_the_same_curves_in_growing_chunks():
    expected = api.experiment(["ucb", "etc"], runs=300, steps=40, seed=1)
    results = Results(expected.experiment)

    completed_run_counts = {results.completed_run_count for _ in run_incrementally(results)}

    assert completed_run_counts == {0, 50, 250}
    assert np.array(results.regret) == approx(np.array(expected.regret), rel=1e-5)  # Single precision.


def test_single_run_matches_trace():
    expected = invoke_cli_json("trace --agent ucb:c=1 --seed 8 --steps 30")[-1]
    run = api.Run(api.agent("ucb", c=1), seed=8)
    run.go_to(29)

    arm_index, reward = run.step()

    assert arm_index == expected["arm"] - 1
    assert reward == expected["reward"]


def test_first_run_of_an_experiment_matches_a_single_run():
    run = api.Run(api.agent("ucb", c=1), seed=8)
    run.go_to(30)

    results = api.experiment("ucb:c=1", runs=1, steps=30, seed=8)

    assert results.reward.mean[0].tolist() == run.rewards.tolist()


def test_small_experiment_imports_neither_joblib_nor_textual():
    script = """
import sys
from tui_bandit import api
api.experiment("ucb")
print({"joblib", "textual"} & set(sys.modules))
"""

    output = subprocess.check_output([sys.executable, "-c", script], text=True)

    assert output == "set()\n"
