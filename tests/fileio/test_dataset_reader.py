"""Reading a bandit's arms from a CSV file."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.cli import assert_usage_error, invoke_cli
from tests.support.csv_tables import LONG_TABLE, WIDE_TABLE, write_csv
from tests.support.fuzzing import scale_example_count
from tui_bandit.api import InputError, Problem, read_data

LONG_TABLE_VARIANTS = {
    "plain": LONG_TABLE,
    "tabs": LONG_TABLE.replace(",", "\t"),
    "decimal_commas": LONG_TABLE.replace(",", ";").replace(".", ","),
    "space_after_comma": LONG_TABLE.replace(",", ", "),
    "crlf": LONG_TABLE.replace("\n", "\r\n"),
    "cr": LONG_TABLE.replace("\n", "\r"),
    "blank_lines": LONG_TABLE.replace("\n", "\n\n"),
    "rows_of_empty_cells": LONG_TABLE.replace("\n", "\n,,\n"),
    "trailing_separators": LONG_TABLE.replace("\n", ",\n"),
    "header_case_and_unnamed_index": LONG_TABLE.replace("user,variant,revenue", ",Variant,REVENUE"),
    "arm_case_and_trailing_space": LONG_TABLE.replace("3,blue", "3,Blue "),
    "title_row": "Spring test, week 3\n\n" + LONG_TABLE,
    "padded_title_row": "Spring test,,\n" + LONG_TABLE,
    "combining_accent": LONG_TABLE.replace("4,grün", "4,gru\u0308n"),
    "unicode_minus": LONG_TABLE.replace(",0\n", ",−0\n"),
    "utf8_with_bom": LONG_TABLE.encode("utf-8-sig"),
    "utf16": LONG_TABLE.encode("utf-16"),
    "windows_1252": LONG_TABLE.encode("cp1252"),
}
WIDE_TABLE_VARIANTS = {
    "plain": WIDE_TABLE,
    "booleans": WIDE_TABLE.replace("1", "TRUE").replace("0", "false"),
    "pandas_index": ",A,B\n0,1,0\n1,0,1\n2,1,1\n3,1,0\n",
    "title_row": "Ads\n" + WIDE_TABLE,
    "r_write_table": '"A" "B"\n"1" 1 0\n"2" 0 1\n"3" 1 1\n"4" 1 0\n',
}


def read_rewards_by_arm(path):
    dataset = read_data(path)
    return {name: dataset.get_arm_rewards(arm).tolist() for arm, name in enumerate(dataset.arm_names)}


def replace_reward_in_row_5(cell):
    return LONG_TABLE.replace(",4\n", f",{cell}\n")


@pytest.mark.parametrize("variant", LONG_TABLE_VARIANTS)
def test_long_table_is_read_in_any_dialect(tmp_path, variant):
    path = write_csv(tmp_path, LONG_TABLE_VARIANTS[variant])

    assert read_rewards_by_arm(path) == {"blue": [1.5, 2.5, 2], "grün": [0, 4]}


@pytest.mark.parametrize("variant", WIDE_TABLE_VARIANTS)
def test_wide_table_is_read_in_any_dialect(tmp_path, variant):
    path = write_csv(tmp_path, WIDE_TABLE_VARIANTS[variant])

    assert read_rewards_by_arm(path) == {"A": [1, 0, 1, 1], "B": [0, 1, 1, 0]}


@pytest.mark.parametrize("variant", WIDE_TABLE_VARIANTS)
def test_binary_rewards_define_a_bernoulli_problem(tmp_path, variant):
    path = write_csv(tmp_path, WIDE_TABLE_VARIANTS[variant])

    problem = Problem(data=read_data(path))

    assert problem.is_bernoulli


def test_wide_table_columns_may_differ_in_length(tmp_path):
    path = write_csv(tmp_path, "A,B\n1,2\n3,\n5\n")

    assert read_rewards_by_arm(path) == {"A": [1, 3, 5], "B": [2]}


@pytest.mark.parametrize(
    ("content", "options", "expected_message"),
    [
        (replace_reward_in_row_5("four"), "", "row 5, column 'revenue': 'four' is not a number"),
        (replace_reward_in_row_5("[4]"), "", "is not a number"),
        (replace_reward_in_row_5("{}"), "", "is not a number"),
        (replace_reward_in_row_5("4]"), "", "is not a number"),
        (replace_reward_in_row_5("9" * 400), "", "is not a number from -1e12 to 1e12"),
        (replace_reward_in_row_5('"1,5"'), "", "is ambiguous"),
        (LONG_TABLE.replace("revenue", "x"), "", "has: 'user', 'variant', 'x'"),
        (LONG_TABLE.replace("user", "click"), "", "--reward-column"),
        (LONG_TABLE, "--arm-column color", "No columns are named 'color'"),
        (LONG_TABLE, "--in-order", "needs a wide table"),
        (LONG_TABLE, "--noise 2", "noise doesn't apply"),
        (LONG_TABLE.replace("grün", "blue"), "", "at least 2"),
        ("A,B\n", "", "no rows"),
        ("", "", "no table"),
        ("1.5,2\n3,4\n", "", "no header"),
        (b"PK\x03\x04\0\0\xff\xfe\x81", "", "not text"),
        (WIDE_TABLE, "--in-order --steps 5", "4 rows"),
    ],
)
def test_invalid_table_is_rejected_with_its_cause(tmp_path, content, options, expected_message):
    path = write_csv(tmp_path, content)

    result = invoke_cli("run --runs 2 --data", path, options)

    assert_usage_error(result, expected_message)


@scale_example_count(7.5)
@given(
    header=st.sampled_from(["", "arm,reward\n", "A;B\n"]),
    body=st.text('01.,;"\n\r\t -eA#', max_size=30) | st.text(max_size=30),
)
def test_any_file_gives_finite_means_or_an_input_error(tmp_path, header, body):
    path = write_csv(tmp_path, header + body)

    try:
        problem = Problem(data=read_data(path))
    except InputError:
        return

    assert np.isfinite(problem.means).all()
