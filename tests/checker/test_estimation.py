"""Estimates of parameters, and identification of the algorithm."""

from functools import partial

import numpy as np
import pytest

from tests.support.check_command import run_check
from tests.support.student_programs import MINIMAL_COLUMNS, format_csv, simulate_program
from tui_bandit.checker.identification import identify_agent
from tui_bandit.checker.log_reader import read_log
from tui_bandit.checker.result import Verdict
from tui_bandit.checker.verification import check_log
from tui_bandit.engine.spec import parse_spec


def identify_log(directory, csv_text):
    log_path = directory / "log.csv"
    log_path.write_text(csv_text)
    return check_log(read_log(log_path))


def test_epsilon_interval_is_narrow_and_holds_the_true_value(tmp_path):
    rows = simulate_program("egreedy", 1500, epsilon=0.46)

    low, high = run_check(tmp_path, format_csv(rows)).document["estimates"]["epsilon"]["interval"]

    assert low < 0.46 < high
    assert high - low < 0.06


@pytest.mark.parametrize(
    ("algorithm", "options", "expected_spec_text"),
    [
        ("egreedy", {"alpha": 0.35, "q1": 2.5}, "egreedy:alpha=0.35,q1=2.5"),
        ("ucb", {"c": 0.7}, "ucb:c=0.7"),
        ("gradient", {"alpha": 0.25}, "gradient:alpha=0.25"),
    ],
)
def test_other_parameters_are_estimated(tmp_path, algorithm, options, expected_spec_text):
    rows = simulate_program(algorithm, 200, **options)

    output = run_check(tmp_path, format_csv(rows, ".4f"), algorithm)

    assert output.exit_code == 1
    assert output.document["estimated_agent"] == str(parse_spec(expected_spec_text))


@pytest.mark.parametrize(
    ("algorithm", "options", "columns", "expected_spec_text"),
    [
        ("egreedy", {"epsilon": 0, "alpha": 0.1, "q1": 5.0}, MINIMAL_COLUMNS, "optimistic"),
        ("ucb", {"c": 1, "t_offset": -1}, None, "ucb:c=1"),
        ("gradient", {"alpha": 0.4}, None, "gradient:alpha=0.4"),
    ],
)
def test_agent_is_identified(tmp_path, algorithm, options, columns, expected_spec_text):
    rows = simulate_program(algorithm, 100, arm_count=4, **options)

    result = identify_log(tmp_path, format_csv(rows, columns=columns))

    assert result.verdict == Verdict.AGREES
    assert result.estimated_spec == parse_spec(expected_spec_text)


def test_mistake_is_named_without_an_agent(tmp_path):
    rows = simulate_program("ucb", 100, arm_count=4, mistake="step-size-1/t")

    result = identify_log(tmp_path, format_csv(rows))

    assert result.spec.algorithm.name == "ucb"
    assert result.causes[0].name == "step-size-1/t"


def test_correct_log_is_not_identified_as_a_mistaken_thompson(tmp_path, monkeypatch):
    algorithms = [parse_spec(name).algorithm for name in ("egreedy", "thompson")]  # The others only add time.
    monkeypatch.setattr(
        "tui_bandit.checker.verification.identify_agent", partial(identify_agent, algorithms=algorithms)
    )
    generator = np.random.RandomState(12)
    true_values = generator.randn(10)
    Q = np.zeros(10)
    lines = ["arm,reward"]
    for _ in range(600):
        arm = generator.randint(10) if generator.rand() < 0.3 else generator.choice(np.flatnonzero(Q.max() == Q))
        reward = true_values[arm] + generator.randn()
        Q[arm] += 0.2 * (reward - Q[arm])
        lines.append(f"{arm},{reward:.4f}")

    assert identify_log(tmp_path, "\n".join(lines)).verdict == Verdict.AGREES
