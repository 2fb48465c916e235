"""The summary of a dataset: how its file was read, each arm's sample, and whether one arm is best."""

import math

from ..engine.dataset import Dataset
from ..engine.number_format import NumberFormatter, format_count, format_name_list
from ..engine.problem import Problem
from ..engine.table_reading import TableReading
from ..rendering.styled_text import Line, TextStyle, format_table, wrap_lines

_LAYOUT_DESCRIPTIONS = {
    "long": "a long table, with a row for each pull",
    "wide": "a wide table, with a column for each arm",
    "totals": "totals, with many pulls in a row",
}
_MAX_LISTED_NAME_COUNT = 4
_MAX_NAME_WIDTH = 28
_SAMPLE_CAVEAT = "Runs draw from this sample, so optimal and regret refer to its means."


def format_data_summary(problem: Problem, width: int) -> list[Line]:
    """Return the whole summary of `problem.data`, wrapped to `width`."""
    return [
        *format_reading(problem, width),
        Line(),
        *format_sample_table(problem),
        Line(),
        *format_conclusion(problem, width),
    ]


def format_reading(problem: Problem, width: int) -> list[Line]:
    """Return the layout, the columns, and the rows that were used and skipped."""
    dataset = _get_dataset(problem)
    source = TextStyle.STRONG(dataset.source_name)
    reading = dataset.reading
    if reading is None:
        return (source + TextStyle.TEXT(" comes from a saved run that has no record of its columns.")).wrap_words(width)

    heading = TextStyle.TEXT("Read ") + source + TextStyle.TEXT(f" as {_LAYOUT_DESCRIPTIONS[reading.layout]}.")
    sentences = [_describe_columns(reading), " ".join([_describe_rows(reading), *reading.notes])]
    paragraphs = [heading, *map(TextStyle.TEXT, sentences)]
    return wrap_lines(paragraphs, width)


def format_sample_table(problem: Problem) -> list[Line]:
    """Return a heading, and a row for each arm with its count, mean and interval."""
    dataset = _get_dataset(problem)
    rows = [[TextStyle.MUTED(heading) for heading in ("arm", "count", "sample mean", "95% interval")]]
    for arm, name in enumerate(dataset.arm_names):
        rows.append(
            [
                TextStyle.TEXT(name).limit_width(_MAX_NAME_WIDTH),
                TextStyle.TEXT(f"{dataset.reward_counts[arm]:,}"),
                TextStyle.TRUE(problem.formatter(dataset.means[arm])),
                TextStyle.TEXT(format_interval(dataset, arm, problem.formatter)),
            ]
        )
    return format_table(rows)


def format_interval(dataset: Dataset, arm: int, formatter: NumberFormatter) -> str:
    low, high = dataset.intervals[arm]
    if math.isinf(low):
        return "unknown"
    return f"{formatter(low)} to {formatter(high)}"


def format_conclusion(problem: Problem, width: int) -> list[Line]:
    """Return whether the sample shows a best arm, and what that means for a run."""
    dataset = _get_dataset(problem)
    style = TextStyle.WARNING if dataset.best_arm is None else TextStyle.STRONG
    return wrap_lines([style(describe_leaders(dataset)), TextStyle.MUTED(_SAMPLE_CAVEAT)], width)


def describe_leaders(dataset: Dataset) -> str:
    """Return a sentence that names the best arm, or the arms that the sample can't tell apart."""
    leader, *other_names = (dataset.arm_names[arm] for arm in dataset.leading_arms)
    if not other_names:
        return f"{leader} has the highest mean, with 95% confidence."
    if len(other_names) > _MAX_LISTED_NAME_COUNT:
        return f"This sample can't tell its leading arm, {leader}, from {len(other_names):,} others."
    return f"This sample can't tell {leader} from {' or '.join(other_names)}."


def _describe_columns(reading: TableReading) -> str:
    if reading.layout == "wide":
        arm_names = [name for name, _ in reading.columns]
        text = f"Arms: {format_name_list(arm_names, _MAX_LISTED_NAME_COUNT)}."
    else:
        text = " ".join(f"{role.title()}: {name}." for name, role in reading.columns)
    if reading.ignored_columns:
        text += f" Ignored: {format_name_list(reading.ignored_columns, _MAX_LISTED_NAME_COUNT)}."
    return text


def _describe_rows(reading: TableReading) -> str:
    skipped_parts = []
    if reading.missing_row_count:
        skipped_parts.append(f"{format_count(reading.missing_row_count, 'row')} with no reward")
    if reading.summary_row_count:
        skipped_parts.append(f"{format_count(reading.summary_row_count, 'row')} of totals")
    return f"Used {format_count(reading.used_row_count, 'row')}, and skipped {' and '.join(skipped_parts) or 'none'}."


def _get_dataset(problem: Problem) -> Dataset:
    assert problem.data is not None
    return problem.data
