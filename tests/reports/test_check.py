"""The text and JSON reports of `check`."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.check_command import run_check
from tests.support.fuzzing import scale_example_count
from tui_bandit.checker.log_reader import read_log
from tui_bandit.checker.verification import check_log
from tui_bandit.engine.agents import AGENTS
from tui_bandit.engine.errors import InputError
from tui_bandit.engine.spec import parse_spec
from tui_bandit.reports.check import create_check_document, format_check_lines

LOG_WITH_STEP_SIZE_OVER_T = "arm,reward,Q1,Q2\n1,1,1,0\n2,3,1,1.5\n2,1,1,1.3333\n"
CELLS = st.sampled_from(["0", "1", "2", "0.5", "-1e12", "1e308", "nan", "-inf", "", "x", "[1 2]", "[]", "1e-320"])


def test_json_report_locates_first_mismatch(tmp_path):
    output = run_check(tmp_path, LOG_WITH_STEP_SIZE_OVER_T)

    mismatch = output.document["disagreement"]
    assert mismatch["step"] == 2
    assert mismatch["row"] == 3
    assert mismatch["arm"] == 2
    assert mismatch["column"] == "Q2"
    assert mismatch["yours"] == 1.5
    assert mismatch["right"] == 3


def test_text_report_explains_first_mismatch(tmp_path):
    output = run_check(tmp_path, LOG_WITH_STEP_SIZE_OVER_T)

    assert "0.0000 + (1/1)·(3.0000 − 0.0000) = 3.0000" in output.text
    assert "your step size is 1/t; it should be 1/N(a)" in output.text


@pytest.mark.parametrize(
    ("arm_numbers", "options", "expected_first_arm", "is_ambiguous"),
    [
        ([0, 1, 2], "", 0, False),
        ([1, 2, 3], "--arms 3", 1, False),
        ([1, 2, 1], "--arms 3", 1, True),
        ([1, 2, 3], "", 1, True),
        ([1, 2, 1], "--first-arm 0", 0, False),
    ],
)
def test_text_report_states_arm_numbering(tmp_path, arm_numbers, options, expected_first_arm, is_ambiguous):
    csv_text = "arm,reward\n" + "".join(f"{number},-1\n" for number in arm_numbers)

    output = run_check(tmp_path, csv_text, options=options)

    assert f"numbered from {expected_first_arm}" in output.text
    assert ("--first-arm" in output.text) == is_ambiguous


@scale_example_count(3)
@given(
    extra_headers=st.sampled_from(["q0,q1", "h1,h2", "p0,p1", "t,run", "Q,count", "bonus0,bonus1"]),
    rows=st.lists(st.tuples(st.sampled_from("012"), st.sampled_from("01") | CELLS, CELLS, CELLS), max_size=5),
    agent=st.sampled_from(list(AGENTS)),
)
def test_any_log_gives_report_or_input_error(tmp_path, extra_headers, rows, agent):
    lines = [f"arm,reward,{extra_headers}"]
    lines += [",".join(row) for row in rows]
    log_path = tmp_path / "log.csv"
    log_path.write_text("\n".join(lines))

    with contextlib.suppress(InputError):
        result = check_log(read_log(log_path), parse_spec(agent))

        assert format_check_lines(result, 80)
        assert create_check_document(result)["verdict"] == result.verdict
