"""Any edit of a log, in each format, gives a report or an `InputError`."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import NUMBER_TOKENS, allow_shared_fixtures, edit_text
from tests.support.workbooks import write_workbook
from tui_bandit.checker.log_reader import read_log
from tui_bandit.checker.verification import check_log
from tui_bandit.engine.errors import InputError
from tui_bandit.engine.spec import parse_spec
from tui_bandit.reports.check import format_check_lines

RECORDS = [{"arm": 0, "reward": 0.5, "q": [0.5, 0]}, {"arm": 1, "reward": -1, "q": [0.5, -1]}]
LOGS_BY_FORMAT = {
    "csv": ['t,arm,reward,Q\n1,0,0.5,"[0.5, 0]"\n2,1,-1,"[0.5, -1]"\n', "run;action;reward\n0;0;\n0;1;0,5\n"],
    "json": [json.dumps(RECORDS), "\n".join(map(json.dumps, RECORDS))],
    "records": ["t=1 action=0 reward=0.5\nt=2 action=1 reward=-1\n", "chose arm 0, got reward 1\n" * 3],
    "lists": ["actions = [0, 1]\nrewards = array([0.5, -1])\n", "arms: [[0, 1], [1]]\nrewards: [[1, 0], [1]]\n"],
    "rows": ["# arm reward\n0 0.5\n1 -1\n", "1 0 0.5\n2 1 -1\n3 0 2\n", "[(0, 0.5), (1, np.float64(-1))]"],
}
SHEET_CELLS = [0, 1, 2, 0.5, -3, 1e300, "", "1", "x", "[1, 2]"]
TOKENS = (*NUMBER_TOKENS, *'[](){},;:="#\n\r\t', "", "[]", "...", "arm", "reward", "None")


def assert_report_or_input_error(path):
    with suppress(InputError):
        result = check_log(read_log(path), parse_spec("random"))
        assert format_check_lines(result, 80)


@pytest.mark.parametrize("log_format", LOGS_BY_FORMAT)
@allow_shared_fixtures
@given(data=st.data())
def test_any_edited_log_gives_a_report_or_an_input_error(tmp_path, log_format, data):
    path = tmp_path / "log.txt"
    path.write_text(data.draw(edit_text(LOGS_BY_FORMAT[log_format], TOKENS)), "utf-8")

    assert_report_or_input_error(path)


@allow_shared_fixtures
@given(
    header=st.sampled_from([("arm", "reward"), ("t", "arm", "reward"), ("arm", "reward", "Q"), ()]),
    rows=st.lists(st.lists(st.sampled_from(SHEET_CELLS), min_size=2, max_size=3), max_size=4),
)
def test_any_sheet_gives_a_report_or_an_input_error(tmp_path, header, rows):
    assert_report_or_input_error(write_workbook(tmp_path / "log.xlsx", [header, *rows]))
