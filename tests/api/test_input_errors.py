"""The API raises InputError for invalid arguments, and accepts every valid form of an argument."""

import itertools
import math

import numpy as np
import pytest

from tui_bandit import api


@pytest.mark.parametrize(
    "call_api",
    [
        pytest.param(lambda: api.Run().step(10), id="arm-out-of-range"),
        pytest.param(lambda: api.Run().step(reward=1), id="reward-without-arm"),
        pytest.param(lambda: api.Run().step(0, math.nan), id="nan-reward"),
        pytest.param(lambda: api.agent("ucb", epsilon=0.1), id="unknown-parameter"),
        pytest.param(lambda: api.Problem(means=5), id="scalar-means"),
        pytest.param(lambda: api.Problem(means=itertools.count()), id="infinite-means"),
        pytest.param(lambda: api.experiment("ucb", scheduler=5), id="numeric-scheduler"),
        pytest.param(lambda: api.experiment([]), id="no-agents"),
        pytest.param(lambda: api.experiment("ucb", runs=10**8, steps=10**8), id="too-many-pulls"),
    ],
)
def test_invalid_argument_raises_input_error(call_api):
    with pytest.raises(api.InputError):
        call_api()


class FirstArmAgent:
    def __init__(self, arm_count, generator):
        pass

    def choose(self):
        return 0

    def learn(self, arm, reward):
        pass


def run_small_experiment(agents="ucb", **arguments):
    return api.experiment(agents, **({"runs": 2, "steps": 3} | arguments))


CALLS_BY_ARGUMENT = {
    "agent-name": api.agent,
    "agent-parameter": lambda value: api.agent("ucb", c=value),
    "run-agent": api.Run,
    "run-problem": lambda value: api.Run(problem=value),
    "run-seed": lambda value: api.Run(seed=value),
    "step-arm": lambda value: api.Run().step(value),
    "step-reward": lambda value: api.Run().step(0, value),
    "go_to": lambda value: api.Run().go_to(value),
    "switch": lambda value: api.Run().switch(value),
    "experiment-agents": run_small_experiment,
    "experiment-problem": lambda value: run_small_experiment(problem=value),
    "experiment-runs": lambda value: run_small_experiment(runs=value),
    "experiment-steps": lambda value: run_small_experiment(steps=value),
    "experiment-jobs": lambda value: run_small_experiment(jobs=value),
    "score": lambda value: run_small_experiment().score(value),
    "get_curve": lambda value: run_small_experiment().get_curve(value),
    "margin": lambda value: run_small_experiment().margin(value),
    "problem-bandit": api.Problem,
    "problem-arms": lambda value: api.Problem(arms=value),
    "problem-means": lambda value: api.Problem(means=value),
    "problem-mean": lambda value: api.Problem(means=[0, value]),
    "problem-data": lambda value: api.Problem(data=value),
}
INVALID_VALUES = {
    "text": "x",
    "bytes": b"xy",
    "object": object(),
    "class": int,
    "empty-list": [],
    "ragged-list": [[1, 2], 3],
    "dict": {1: 2, 3: 4},
    "complex": 1j,
    "nan": math.nan,
    "huge-integer": 10**5000,
    "array": np.zeros((2, 2, 2)),
}


@pytest.mark.parametrize("value_name", INVALID_VALUES)
@pytest.mark.parametrize("argument_name", CALLS_BY_ARGUMENT)
def test_value_of_any_invalid_type_raises_input_error(argument_name, value_name):
    with pytest.raises(api.InputError):
        CALLS_BY_ARGUMENT[argument_name](INVALID_VALUES[value_name])


def test_run_accepts_a_class():
    arm, _ = api.Run(FirstArmAgent).step()

    assert arm == 0


@pytest.mark.parametrize("agents", [FirstArmAgent, [FirstArmAgent]])
def test_experiment_accepts_a_class(agents):
    assert run_small_experiment(agents).agents == ["test_input_errors.py:FirstArmAgent"]


def test_experiment_on_in_order_data_has_a_step_for_each_row(tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text("a,b\n1,0\n0,1\n1,1\n")
    problem = api.Problem(data=api.read_data(path, in_order=True))

    assert api.experiment("ucb", problem, runs=2).t.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    "arguments",
    [{"file": 5}, {"file": "a\0b"}, {"file": "\ud800"}, {"in_order": "no"}, {"layout": np.zeros(2)}, {"arm_column": 5}],
)
def test_invalid_read_data_argument_raises_input_error(tmp_path, arguments):
    path = tmp_path / "wide.csv"
    path.write_text("a,b\n1,0\n0,1\n")

    with pytest.raises(api.InputError):
        api.read_data(**({"file": path} | arguments))
