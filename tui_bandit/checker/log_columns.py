"""Identifies the columns of a student's log by their headers."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..engine.errors import InputError, quote_text
from ..fileio.csv_reader import CsvChunk, CsvTable, normalize_column_name

# Accepted headers, in order of precedence.
ARM_HEADERS = (
    "arm", "action", "chosen arm", "chosen action", "selected arm", "arm index", "arm id", "choice", "a", "A_t",
    "arms", "actions", "choices", "chosen arms", "chosen actions", "selected arms", "selected action", "pulled arm",
    "arm pulled", "arm chosen", "action taken", "actions taken", "action history", "arm history", "next action",
    "next arm", "lever", "machine", "bandit",
)  # fmt: skip
REWARD_HEADERS = (
    "reward", "payoff", "r", "R_t", "rewards", "payoffs", "payout", "reward history", "reward received",
    "observed reward", "last reward", "outcome", "gain",
)  # fmt: skip
_RUN_HEADERS = (
    "run", "runs", "run id", "experiment", "seed", "block", "session", "simulation", "sim", "repetition", "replicate",
    "subject", "participant",
)  # fmt: skip
_STEP_HEADERS = ("t", "step", "steps", "time step", "time", "iteration", "round")
_RUN_OR_STEP_HEADERS = ("episode", "trial")

# The header of a quantity is a prefix and an optional arm number, such as q, q0 or estimate_arm_2.
_PREFIX_PATTERN_BY_QUANTITY = {
    "estimates": "q|qs|qvals?|qvalues?|qest|qestimates?|qhat|qhistory|est|estimates?|values?",
    "preferences": "h|prefs?|preferences?",
    "probabilities": "p|pi|π|probs?|probability|probabilities",
    "bonuses": "bonus|bonuses",
    "counts": "n|counts?",
    "true values": "qstar|qtrue|trueq|true|truevalues?|truemeans?|mu",
}
_AMBIGUOUS_HEADERS = ("n", "p", "value")  # Without an arm number, these may hold any quantity.
_UNNUMBERED = -1  # The arm number of a header that has none.


_OPTIMAL_HEADERS = ("optimal", "is optimal", "optimal arm", "optimal action", "best arm", "best action")


class ColumnNames(NamedTuple):
    """The columns that the user named, each by its header or by its number from 1."""

    arm: str | None = None
    reward: str | None = None
    run: str | None = None


class LogColumns(NamedTuple):
    """The column indices of a log.

    Attributes:
        arm: The column of the pulled arm.
        reward: The column of the reward.
        runs: The columns that together identify the run.
        step: The column of the step number, if any.
        by_quantity: The columns of each logged quantity, in arm order.
        first_column_number: The arm number of the first numbered column, if any.
    """

    arm: int
    reward: int
    runs: list[int]
    step: int | None
    by_quantity: dict[str, list[int]]
    first_column_number: int | None


def find_log_columns(first_chunk: CsvChunk, names: ColumnNames) -> LogColumns:
    """Identify the columns of a table from its header and its first rows, ignoring unknown headers.

    Raises:
        InputError: The arm or reward column is missing or repeated, or numbered columns skip an arm.
    """
    csv_table = first_chunk.table
    arm_column = _find_required_column(csv_table, names.arm, "--arm-column", ARM_HEADERS)
    reward_column = _find_required_column(csv_table, names.reward, "--reward-column", REWARD_HEADERS)
    if arm_column == reward_column:
        raise InputError(f"{csv_table.path}: the arm and the reward can't be in the same column.")
    run_columns, step_column = _find_run_and_step_columns(first_chunk, names.run, {arm_column, reward_column})

    # A column that the user named may have the header of a quantity.
    used_columns = {arm_column, reward_column, *run_columns}
    headers = ["" if column in used_columns else header for column, header in enumerate(csv_table.header)]

    columns_by_quantity, first_column_number = _find_quantity_columns(csv_table, headers)
    return LogColumns(
        arm=arm_column,
        reward=reward_column,
        runs=run_columns,
        step=step_column,
        by_quantity=columns_by_quantity,
        first_column_number=first_column_number,
    )


def _find_quantity_columns(csv_table: CsvTable, headers: list[str]) -> tuple[dict[str, list[int]], int | None]:
    """Return the `by_quantity` and the `first_column_number` of `LogColumns`."""
    columns_by_quantity = {}
    first_column_number = None
    for quantity, prefix_pattern in _PREFIX_PATTERN_BY_QUANTITY.items():
        column_by_arm = _match_headers(headers, prefix_pattern)
        arm_numbers = sorted(column_by_arm.keys() - {_UNNUMBERED})
        if quantity == "true values" and not _are_consecutive(arm_numbers):  # Optional, and often another quantity.
            arm_numbers = []
            column_by_arm = {arm: column for arm, column in column_by_arm.items() if arm == _UNNUMBERED}
        if arm_numbers:
            _validate_arm_numbers(csv_table, quantity, arm_numbers)
            columns_by_quantity[quantity] = [column_by_arm[number] for number in arm_numbers]
            if quantity != "true values":
                first_column_number = arm_numbers[0]
        elif column_by_arm:
            column = column_by_arm[_UNNUMBERED]
            if normalize_column_name(csv_table.header[column]) not in _AMBIGUOUS_HEADERS:
                columns_by_quantity[quantity] = [column]
    if "true values" in columns_by_quantity and (optimal_columns := csv_table.find_columns(*_OPTIMAL_HEADERS)):
        columns_by_quantity["optimal"] = optimal_columns[:1]
    else:  # The true values serve only to check that column.
        columns_by_quantity.pop("true values", None)
    return columns_by_quantity, first_column_number


def _find_required_column(csv_table: CsvTable, name: str | None, option: str, headers: tuple[str, ...]) -> int:
    if name is not None:
        return _find_named_column(csv_table, name, option)
    columns = csv_table.find_columns(*headers)
    if len(columns) != 1:
        raise InputError(
            f"{csv_table.path} needs one column named {headers[0]} or {headers[1]}. "
            f"It has: {csv_table.format_header()}. Name another with {option}."
        )
    return columns[0]


def _find_named_column(csv_table: CsvTable, name: str, option: str) -> int:
    columns = csv_table.find_columns(name)
    column_numbers = [str(number) for number in range(1, len(csv_table.header) + 1)]
    if not columns and name in column_numbers:
        return column_numbers.index(name)
    if len(columns) != 1:
        raise InputError(
            f"{option} {quote_text(name)} must name one column of {csv_table.path}. "
            f"It has: {csv_table.format_header()}."
        )
    return columns[0]


def _find_run_and_step_columns(
    first_chunk: CsvChunk, run_name: str | None, used_columns: set[int]
) -> tuple[list[int], int | None]:
    csv_table = first_chunk.table

    def find_unused_columns(headers: tuple[str, ...]) -> list[int]:
        return [column for header in headers for column in csv_table.find_columns(header) if column not in used_columns]

    run_columns = find_unused_columns(_RUN_HEADERS)
    if run_name is not None:
        run_columns = [_find_named_column(csv_table, run_name, "--run-column")]
        used_columns = used_columns | set(run_columns)
    step_column = next(iter(find_unused_columns(_STEP_HEADERS)), None)

    # An episode or a trial is a step if it counts the rows. If the step column repeats, the runs are interleaved.
    for column in find_unused_columns(_RUN_OR_STEP_HEADERS):
        are_runs_interleaved = step_column is not None and not _changes_in_most_rows(first_chunk.columns[step_column])
        if _changes_in_most_rows(first_chunk.columns[column]) and not are_runs_interleaved:
            if step_column is None:
                step_column = column
        elif run_name is None:
            run_columns.append(column)
    return run_columns, step_column


def _changes_in_most_rows(cells: Sequence[str]) -> bool:
    return sum(cell != next_cell for cell, next_cell in pairwise(cells)) > len(cells) / 2


def _are_consecutive(arm_numbers: list[int]) -> bool:
    """Return whether the sorted `arm_numbers` are two or more consecutive numbers that start at 0 or 1."""
    return len(arm_numbers) >= 2 and arm_numbers[0] <= 1 and arm_numbers[-1] - arm_numbers[0] < len(arm_numbers)


def _match_headers(headers: list[str], prefix_pattern: str) -> dict[int, int]:
    """Return the column index by arm number, for the matching prefix that has the most columns."""
    header_pattern = re.compile(rf"(?P<prefix>{prefix_pattern})(?:arm|a)?(?P<arm>[0-9]{{0,4}})")
    columns_by_prefix: dict[str, dict[int, int]] = {}
    for column, header in enumerate(headers):
        match = header_pattern.fullmatch(normalize_column_name(header.replace("*", "star")))
        if match:
            arm_number = int(match["arm"] or _UNNUMBERED)
            column_by_arm = columns_by_prefix.setdefault(match["prefix"], {})
            column_by_arm[arm_number] = column
    return max(columns_by_prefix.values(), key=len, default={})


def _validate_arm_numbers(csv_table: CsvTable, quantity: str, arm_numbers: list[int]) -> None:
    if not _are_consecutive(arm_numbers):
        raise InputError(
            f"{csv_table.path}: the {quantity} need a column for every arm. It has: {csv_table.format_header()}."
        )
