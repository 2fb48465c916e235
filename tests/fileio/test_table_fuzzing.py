"""Any table, in each layout, and any spreadsheet gives finite means or an `InputError`."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.csv_tables import LONG_TABLE, write_csv
from tests.support.fuzzing import BYTE_TOKENS, NUMBER_TOKENS, allow_shared_fixtures, edit_text
from tests.support.workbooks import write_workbook
from tui_bandit.api import InputError, Problem, describe_data, read_data

TABLES_BY_LAYOUT = {
    "long": ["variant,revenue\nA,$1.50\nB,2\nA,\nB,0\nTotal,3.5\n"],
    "wide": ["day,A,B\n1,0,1\n2,1,1\n3,0,0\n4,1,1\nMean,0.5,0.75\n", "A,B\n0,1\n1,1\n0,0\n1,1\n2,3\n"],
    "totals": ["variant,visitors,conversions\nA,120,12\nB,90,20\n", "variant;users;ctr\nA;1.200;5%\nB;950;7,5%\n"],
    "frequencies": ["arm,reward,count\nA,0,7\nA,1,3\nB,0,5\nB,1,5\n"],
}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
TOKENS = (*NUMBER_TOKENS, *',;"%$#\n\t', "", "Total", "NA")

options = st.sampled_from([{}, {}, {"in_order": True}, {"layout": "wide"}, {"layout": "long"}, {"arm_columns": "A,B"}])
cells = st.sampled_from(["A", "B", "Total", "", "1,5", 0, 1, 0.5, -3, 1e300])


def assert_finite_means_or_input_error(path, **read_options):
    with suppress(InputError):
        data = read_data(path, **read_options)

        assert np.isfinite(Problem(data=data).means).all()
        assert describe_data(data)


@pytest.mark.parametrize("layout", TABLES_BY_LAYOUT)
@allow_shared_fixtures
@given(data=st.data(), read_options=options)
def test_any_edited_table_gives_finite_means_or_an_input_error(tmp_path, layout, data, read_options):
    path = tmp_path / "table.csv"
    path.write_text(data.draw(edit_text(TABLES_BY_LAYOUT[layout], TOKENS)), "utf-8")

    assert_finite_means_or_input_error(path, **read_options)


@allow_shared_fixtures
@given(
    header=st.sampled_from([("A", "B"), ("arm", "reward"), ("variant", "visitors", "clicks"), ()]),
    rows=st.lists(st.lists(cells, min_size=2, max_size=3), max_size=4),
    merged_range=st.sampled_from(["H1:H2", "B4:B5", "B1:B9", "B3:D3", "C9:C12", "B5:B4", "B4", ""]),
)
def test_any_sheet_gives_finite_means_or_an_input_error(tmp_path, header, rows, merged_range):
    path = write_workbook(tmp_path / "table.xlsx", [header, *rows], merged_range=merged_range)

    assert_finite_means_or_input_error(path)


@allow_shared_fixtures
@given(offset=st.integers(0, 1500), replacement=st.binary(max_size=2))
def test_any_damaged_workbook_gives_finite_means_or_an_input_error(tmp_path, offset, replacement):
    path = write_workbook(tmp_path / "table.xlsx", [("A", "B"), (0, 1), (1, 1)])
    content = bytearray(path.read_bytes())
    content[offset : offset + 1] = replacement
    path.write_bytes(content)

    assert_finite_means_or_input_error(path)


@allow_shared_fixtures
@given(content=edit_text([LONG_TABLE.encode(encoding) for encoding in ENCODINGS], BYTE_TOKENS))
def test_any_edited_bytes_give_finite_means_or_an_input_error(tmp_path, content):
    assert_finite_means_or_input_error(write_csv(tmp_path, content))
