"""Layout inference, totals, number formats and spreadsheets."""

import pytest
from pytest import approx

from tests.support.cli import invoke_cli
from tests.support.csv_tables import write_csv
from tests.support.workbooks import write_workbook
from tui_bandit.api import InputError, Problem, describe_data, experiment, read_data

RATINGS = "".join(f"{3 + 7 * row % 40},{(7, 19, 23)[row % 3]},{1 + row % 5}\n" for row in range(30))
TOTALS = "variant,visitors,converted\nA,10000,500\nB,1000,90\n"
RATES = {"A": 0.05, "B": 0.09}

MEANS_BY_TABLE = {
    "user_id,A,B\n9001,1,0\n4002,0,0\n": {"A": 0.5, "B": 0},
    "A,B,visitorId\n1,0,9001\n0,0,4002\n": {"A": 0.5, "B": 0},
    "day,A,B\n1,1,4\n5,3,6\n": {"A": 2, "B": 5},
    "date,control,treatment\n2026-03-01,1,4\n2026-03-02,3,6\n": {"control": 2, "treatment": 5},
    "Datum,rot,blau\n01.03.2026,1,4\n02.03.2026,3,6\n": {"rot": 2, "blau": 5},
    "T,U,V\n5,1,2\n7,2,1\n": {"T": 6, "U": 1.5, "V": 1.5},
    "t,A,B\n10,1,2\n20,2,1\n": {"A": 1.5, "B": 1.5},
    "A,B,C\n1,1,0\n2,1,0\n3,1,0\n4,1,0\n": {"A": 2.5, "B": 1, "C": 0},
    "safe,risky\n" + "1,0\n1,10\n" * 5: {"safe": 1, "risky": 5},
    "A,B,Remarks\n1,2,rain\n3,4,\n": {"A": 2, "B": 3},
    "A,B,Total\n1,2,3\n3,4,7\n": {"A": 2, "B": 3},
    "row,A,B\n1,1,0\n2,0,0\nTotal,1,0\nMean,0.5,0\n": {"A": 0.5, "B": 0},
    "A,B\n1,0\n1,1\n0,0\n1,0\n3,1\n": {"A": 0.75, "B": 0.25},
    "arm,reward\nA,1\nA,3\nA Total,4\nB,5\nGrand Total,9\n": {"A": 2, "B": 5},
    "group,reward\naverage,1\nhigh,5\naverage,3\n": {"average": 2, "high": 5},
    "arm,reward\nA,4\nA,\nA,6\nB,NA\nB,3\n": {"A": 5, "B": 3},
    "variant,sessions,converted\nA,3,1\nA,2,0\nA,5,0\nA,1,1\nB,2,0\n": {"A": 0.5, "B": 0},
    "0,1\n0,1\n1,1\n0,1\n1,0\n": {"0": 0.5, "1": 0.75},
    "A,B\n1,0\n1,1\n0,0\n1,0\n\n0.75,0.25\n": {"A": 0.75, "B": 0.25},
    "A,B\n1,0\n1,1\n0,0\n1,0\n3,1\n0.75,0.25\n": {"A": 0.75, "B": 0.25},
    ",A,B\n,1,2\n,3,6\nAverage,2,4\nStd. dev.,1.4,2.8\n": {"A": 2, "B": 4},
    "A,B,diff\n1.5,2,0.5\n2.5,4,1.5\n": {"A": 2, "B": 3},
    "A,B\n255,256\n255,70000\n": {"A": 255, "B": 35128},
    "variant,converted,count\nA,1,5\nA,0,95\nB,0,91\nB,1,9\n": RATES,
    "variant,visitors,conversion rate (%)\nA,1000,5\nB,1000,9\n": RATES,
    "variant,views,converted\nA,3,1\nA,2,0\nA,5,NA\nA,1,1.0\nA,1,0\nB,2,0\n": {"A": 0.5, "B": 0},
    TOTALS: RATES,
    TOTALS + "Total,11000,590\n": RATES,
    'variant,users,conversions\nA,"100,000","5,000"\nB,"1,000",90\n': RATES,
    "variant;visitors;conversions\nA;100.000;5.000\nB;1.000;90\n": RATES,
    "day,ad,impressions,clicks\n1,A,100,1\n1,B,100,9\n2,A,300,19\n": RATES,
    "variant,visitors,conversion rate\nA,1000,5%\nB,1000,9.0%\n": RATES,
    'arm,revenue\nA,"$1,200.50"\nA,$99.50\nB,($300.00)\n': {"A": 650, "B": -300},
    'arm,revenue\nA,"$1,200"\nB,-$5\n': {"A": 1200, "B": -5},
    "arm;revenue\nA;1.200,50 €\nB;1\u202f000,00 €\n": {"A": 1200.5, "B": 1000},
    "arm,reward\nA,12%\nA,14%\nB,9.5%\n": {"A": 0.13, "B": 0.095},
    "arm,reward\nA,1.200\nB,2.125\n": {"A": 1.2, "B": 2.125},
    "arm;reward\nA;1,200\nB;2\n": {"A": 1.2, "B": 2},
}


def read_means(path, **options):
    dataset = read_data(path, **options)
    return dict(zip(dataset.arm_names, dataset.means.tolist(), strict=True))


@pytest.mark.parametrize("content", MEANS_BY_TABLE)
def test_table_is_read_without_options(tmp_path, content):
    assert read_means(write_csv(tmp_path, content)) == approx(MEANS_BY_TABLE[content])


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("user,movie,rating\n" + RATINGS, "--arm-column movie --reward-column rating"),
        ("kunde,titel,note\n" + RATINGS, "--arm-column titel --reward-column note"),
        ("u,a,r\n" + RATINGS, "--arm-column a --reward-column r"),
        ("subject,trial,choice,gain\n1,1,2,50\n1,2,3,100\n", "--arm-column choice --reward-column gain"),
        ("variant,exposed people,converted\nA,100,5\nB,10,2\n", "--count-column 'exposed people'"),
        ("variant,visitors,revenue\nA,100,50\nB,10,2\n", "--count-column visitors"),
        ("variant,visitors,converted\nA,100,500\nB,10,2\n", "number of successes from 0"),
        ("variant,visitors,converted\nA,-100,5\nB,10,2\n", "'-100' is not a count"),
        ("arm;revenue\nA;1.200\nB;950\n", "row 2, column 'revenue': '1.200' is ambiguous"),
        ("arm,revenue\nA,1.200\nB,950\n", "'1.200' is ambiguous"),
        ('arm,revenue\nA,"1,200"\nB,950\n', "'1,200' is ambiguous"),
        ("day,variant,reach,conversions\n1,A,100,5\n1,B,10,2\n2,A,90,7\n", "--count-column reach"),
        ("subject,sent,opened\nA,100,5\nB,10,2\n", "--arm-column subject --reward-column opened --count-column sent"),
        ("variant,count,sum,mean\nA,4,1,0.25\nB,2,1,0.5\n", "--reward-column mean --count-column count"),
        ("variant,successes,failures\nA,5,95\nB,9,91\n", "For totals, give each arm a row"),
        ("day,a_visitors,a_sales,b_visitors,b_sales\n1,100,5,90,7\n", "'a_visitors' is a count"),
        (",A,B\nvisitors,100,10\nconversions,5,2\n", "'visitors' is a count"),
        (",A,B\ncount,30,30\nmean,5,4\nstd,1,1\n50%,5,4\nmax,7,6\n", "'count' is a count"),
        (",0,1,2\nA,1.5,2,3\nB,4,5,6\n", "rows or the columns"),
        ("treat,y\n" + "0,1\n1,1\n0,0\n" * 4, "--arm-column treat --reward-column y"),
        ("A,0\nB,1\nA,1\nA,0\n", "no header"),
        ("variant,visitors,conversion rate (%)\nA,1000,0.5\nB,1000,0.9\n", "0.5% or 50%"),
        ("A,B\n1,0\n1,0,1\n", "row 3: 3 cells"),
        ("A,B\n1,0\n1," + "9" * 30, "not a number from"),
        ("arm,revenue\nA,$5\nB,€5\n", "another unit"),
        ("arm,reward\nA,12%\nB,14\n", "'14' is ambiguous"),
    ],
)
def test_ambiguous_table_is_rejected_with_the_remedy(tmp_path, content, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read_data(write_csv(tmp_path, content))


@pytest.mark.parametrize(
    ("content", "options", "expected_means"),
    [
        ("price,value\n1,2\n3,4\n", {"layout": "wide"}, {"price": 2, "value": 3}),
        ("x,day,y\n1,2,3\n", {"arm_columns": ["y", "day"]}, {"y": 3, "day": 2}),
        ("x,day,y\n1,2,3\n", {"arm_columns": "x, y"}, {"x": 1, "y": 3}),
        (TOTALS, {"layout": "long"}, {"A": 500, "B": 90}),
        (TOTALS, {"arm_column": "variant", "reward_column": "converted"}, RATES),
        (TOTALS.replace("visitors", "shown"), {"count_column": "shown"}, RATES),
        ("variant,converted,count\nA,1,5\nA,0,95\nB,0,91\nB,1,9\n", {"count_column": "count"}, RATES),
        ("arm,reward,n\nA,5,3\nA,1,1\nB,2,7\n", {"count_column": "n"}, {"A": 4, "B": 2}),
        ("A,B\n1,2\n9,\n3,4\n", {"in_order": True}, {"A": 2, "B": 3}),
    ],
)
def test_options_select_the_layout(tmp_path, content, options, expected_means):
    assert read_means(write_csv(tmp_path, content), **options) == approx(expected_means)


@pytest.mark.parametrize("options", [{"layout": "tall"}, {"layout": "wide", "count_column": "n"}, {"arm_column": 1}])
def test_invalid_options_are_rejected(tmp_path, options):
    with pytest.raises(InputError):
        read_data(write_csv(tmp_path, TOTALS), **options)


@pytest.mark.parametrize(("last_cell", "expected_mean"), [("0,5", 1.2), ("0.5", 1200)])
def test_decimal_mark_is_inferred_from_the_whole_file(tmp_path, last_cell, expected_mean):
    path = write_csv(tmp_path, "arm\treward\n" + "A\t1,200\n" * 7000 + f"B\t{last_cell}\n")

    assert read_means(path)["A"] == approx(expected_mean)


def test_conflicting_decimal_marks_in_distant_rows_are_rejected(tmp_path):
    path = write_csv(tmp_path, "arm\treward\n" + "A\t0.5\n" * 6000 + "B\t0,5\n")

    with pytest.raises(InputError, match="row 6002"):
        read_data(path)


def test_totals_take_constant_memory(tmp_path):
    dataset = read_data(write_csv(tmp_path, "variant,visitors,converted\nA,9000000000,900000000\nB,10,0\n"))

    assert len(dataset.rewards) == 3


def test_totals_pay_like_the_same_rows(tmp_path):
    totals = read_data(write_csv(tmp_path, "variant,visitors,converted\nA,4,1\nB,3,2\n"))
    rows = read_data(write_csv(tmp_path, "arm,reward\nA,0\nA,0\nA,0\nA,1\nB,0\nB,1\nB,1\n"))

    rewards = [experiment("ucb", Problem(data=data), runs=20, steps=30, seed=1).reward for data in (totals, rows)]

    assert rewards[0].mean.tolist() == rewards[1].mean.tolist()


def test_small_integers_take_one_byte_each(tmp_path):
    dataset = read_data(write_csv(tmp_path, "A,B\n" + "1,0\n0,5\n" * 50))

    assert dataset.rewards.nbytes == 200


def test_small_integers_are_paid_as_floats(tmp_path):
    dataset = read_data(write_csv(tmp_path, "A,B\n200,0\n"))

    assert dataset.draw_reward(0, 200.0, 0.5) * 2 == 400


@pytest.mark.parametrize("last_reward", [0.5, -1, 256])
def test_last_reward_of_a_large_table_may_exceed_a_byte(tmp_path, last_reward):
    path = write_csv(tmp_path, "A,B\n" + "1,0\n" * 70_000 + f"1,{last_reward}\n")

    assert read_means(path) == approx({"A": 1, "B": last_reward / 70_001})


def test_standard_deviation_covers_every_block(tmp_path):
    path = write_csv(tmp_path, "A,B\n" + "0,1\n" * 150_000 + "4,1\n" * 150_000)

    assert read_data(path).standard_deviations.tolist() == approx([2, 0])


def test_spreadsheet_is_read(tmp_path):
    path = write_workbook(tmp_path / "test.xlsx", [("item", "reward"), (7, 1.234), (19, 950), ("Total", 951.234)])

    assert read_means(path) == {"7": 1.234, "19": 950}


def test_spreadsheet_error_gives_the_row_number_of_the_sheet(tmp_path):
    path = write_workbook(tmp_path / "test.xlsx", [("arm", "reward"), ("A", 1), ("B", "two")])

    with pytest.raises(InputError, match="row 5"):
        read_data(path)


def test_merged_cell_names_the_arm_of_each_of_its_rows(tmp_path):
    rows = [("arm", "reward"), ("A", 1), ("", 3), ("B", 5)]

    assert read_means(write_workbook(tmp_path / "test.xlsx", rows, merged_range="B4:B5")) == {"A": 2, "B": 5}


@pytest.mark.parametrize(
    ("sheet", "expected_message"), [(None, "Give --sheet Spring or --sheet 'Week 2'"), ("x", "has: 'Spring', 'Week 2'")]
)
def test_workbook_with_several_sheets_needs_the_name_of_one(tmp_path, sheet, expected_message):
    path = write_workbook(tmp_path / "test.xlsx", [("A", "B"), (1, 2)], ["Spring", "Week 2"])

    with pytest.raises(InputError, match=expected_message):
        read_data(path, sheet=sheet)


def test_sheet_option_selects_the_sheet(tmp_path):
    path = write_workbook(tmp_path / "test.xlsx", [("A", "B"), (1, 2)], ["Spring", "Autumn"])

    result = invoke_cli("trace --steps 1 --sheet Autumn --data", path)

    assert "The sheet is 'Autumn'" in result.stderr


def test_damaged_spreadsheet_is_rejected(tmp_path):
    path = tmp_path / "test.xlsx"
    path.write_bytes(b"PK\x03\x04damaged")

    with pytest.raises(InputError, match="as a spreadsheet"):
        read_data(path)


@pytest.mark.parametrize(
    "expected_text",
    ["a long table", "Arm: arm. Reward: reward.", "Used 3 rows", "2 rows with no reward", "can't tell A from B"],
)
def test_summary_says_how_the_file_was_read(tmp_path, expected_text):
    path = write_csv(tmp_path, "arm,reward\nA,4\nA,\nA,6\nB,NA\nB,3\n")

    assert expected_text in describe_data(read_data(path))


def test_summary_names_merged_spellings(tmp_path):
    path = write_csv(tmp_path, "arm,reward\nA,4\na,2\nB,3\n")

    assert "'A' and 'a'" in describe_data(read_data(path))


def test_integer_mean_is_not_read_as_a_number_of_successes(tmp_path):
    path = write_csv(tmp_path, "variant,count,mean\nA,10,3\nB,20,4\n")

    with pytest.raises(InputError, match="doesn't show their spread"):
        read_data(path, reward_column="mean", count_column="count")


@pytest.mark.parametrize("command", ["trace --steps 1", "run --runs 2 --steps 2 --format csv", "figure 2.1"])
def test_command_writes_the_summary_to_standard_error(tmp_path, command):
    path = write_csv(tmp_path, TOTALS.replace("visitors", "shown"))

    result = invoke_cli(f"{command} --count-column shown --data", path)

    assert "0.073 to 0.110" in result.stderr


def test_trace_takes_and_shows_the_names_of_arms(tmp_path):
    path = write_csv(tmp_path, "item,click\n0,1\n1,0\n2,0\n")

    result = invoke_cli("trace --pulls 1 --data", path)

    assert "arm 1: forced pull" in result.stdout
    assert "R = 0.00" in result.stdout
