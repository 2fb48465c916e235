"""Writes the steps of one run as worked calculations, CSV or JSON."""

import csv
import io
import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, TextIO

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..engine.errors import InputError
from ..fileio.csv_escape import escape_csv_cell
from ..rendering.capabilities import get_capabilities
from ..rendering.cell_encoding import is_plain_text
from ..rendering.styled_text import TextStyle
from ..simulation.snapshot import Step
from ..simulation.tracing import Tables, collect_learned_tables, collect_tables

_LABEL_WIDTH = 13
_LINE_BREAK = "\n  " + " " * _LABEL_WIDTH  # Between the lines of one section.
_FORMAT_CACHE_SIZE = 4096

# A per-arm table becomes the CSV columns q1, q2 and so on. Any other table uses its own name as the prefix.
_CSV_COLUMN_PREFIXES = {"probabilities": "p", "bonuses": "bonus", "counts": "n", "estimates": "q", "preferences": "h"}


def write_text(blocks: Iterable[Sequence[Step]], stream: TextIO) -> None:
    """Write each step's calculations, followed by the agent's tables after the step."""
    for steps in blocks:
        columns = [[f"\nStep {step.t}\n" for step in steps]]
        phases_by_step = [step.explain_phases() for step in steps]
        needs_sanitizing = _has_user_text(steps[0]) or not get_capabilities().has_unicode
        for label in phases_by_step[0]:
            heading = _format_heading(label)
            sections = [phases[label] for phases in phases_by_step]
            if needs_sanitizing:
                sections = _sanitize_sections(sections)
            columns.append([f"{heading}{_LINE_BREAK.join(lines)}\n" if lines else "" for lines in sections])
        for name, table in collect_learned_tables(steps).items():
            heading = _format_heading(name)
            rows = _format_table(table, str if name == "counts" else steps[0].formatter)
            if needs_sanitizing:
                rows = [row if row.isascii() else _sanitize_line(row) for row in rows]
            columns.append([f"{heading}{row}\n" for row in rows])
        stream.write("".join(map("".join, zip(*columns, strict=True))))


def _format_table(table: NDArray[Any], format_entry: Callable[[Any], str]) -> list[str]:
    """Return a line for each row of steps × arms. An entry is formatted only at the steps that change it."""
    if len(table) == 1:
        return ["  ".join(map(format_entry, table[0].tolist()))]
    entries = table.T.ravel()
    is_changed = np.ones(len(entries), bool)
    is_changed[1:] = entries[1:] != entries[:-1]
    texts = np.array(list(map(format_entry, entries[is_changed].tolist())), object)
    texts_by_arm = texts.take(is_changed.cumsum() - 1).reshape(-1, len(table)).tolist()
    return list(map("  ".join, zip(*texts_by_arm, strict=True)))


def _has_user_text(step: Step) -> bool:
    return step.agent_before.is_custom or step.agent_before.problem.data is not None


def _format_heading(label: str) -> str:
    return f"  {label.ljust(_LABEL_WIDTH)}"


def _sanitize_sections(sections: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Return `sections` with only characters that the terminal can print."""
    if get_capabilities().has_unicode and is_plain_text("".join(chain.from_iterable(sections))):
        return sections
    return [tuple(map(_sanitize_line, lines)) for lines in sections]


def _sanitize_line(line: str) -> str:
    return str(TextStyle.TEXT(line))


def write_json(blocks: Iterable[Sequence[Step]], stream: TextIO) -> None:
    """Write a JSON array with one object on each line. Infinity, as in an untried arm's bonus, is encoded as null."""
    encoder = msgspec.json.Encoder()
    stream.write("[")
    separator = "\n"
    try:
        for steps in blocks:
            columns = _collect_scalar_columns(steps)
            for name, table in collect_tables(steps).items():
                columns[name] = table.tolist()
            records = list(map(_define_record_type(tuple(columns)), *columns.values()))
            lines = encoder.encode_lines(records).decode().removesuffix("\n")
            stream.write(separator + lines.replace("\n", ",\n"))
            separator = ",\n"
    except InputError:
        stream.write("\n]\n")  # The steps before a custom agent's failure are still a valid document.
        raise
    stream.write("\n]\n")


@lru_cache(_FORMAT_CACHE_SIZE)
def _define_record_type(field_names: tuple[str, ...]) -> type[msgspec.Struct]:
    """Return a type that is encoded like a dict with these keys, and is faster to create."""
    return msgspec.defstruct("Record", field_names)


def write_csv(blocks: Iterable[Sequence[Step]], stream: TextIO) -> None:
    """Write a row for each step, with a column for each arm of each table."""
    for index, steps in enumerate(blocks):
        scalar_columns = _collect_scalar_columns(steps)
        tables = collect_tables(steps)
        if index == 0:
            stream.write(_format_csv_row(*scalar_columns, *_list_arm_column_names(tables)) + "\n")
        arm_names = scalar_columns.pop("name", None)
        column_groups = [_format_csv_numbers(list(zip(*scalar_columns.values(), strict=True)))]
        if arm_names:
            column_groups.append(list(map(_format_csv_name, arm_names)))
        for table in tables.values():
            column_groups.append(_format_csv_numbers(table.tolist()))
        rows = map(",".join, zip(*column_groups, strict=True))
        stream.write("\n".join(rows) + "\n")


def _list_arm_column_names(tables: Tables) -> list[str]:
    column_names: list[str] = []
    for table_name, table in tables.items():
        prefix = _CSV_COLUMN_PREFIXES.get(table_name, table_name)
        column_names.extend(f"{prefix}{arm_index + 1}" for arm_index in range(table.shape[1]))
    return column_names


def _format_csv_row(*cells: str) -> str:
    """Return `cells` as CSV without a line terminator."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerow(cells)
    return buffer.getvalue().removesuffix("\n")


@lru_cache(_FORMAT_CACHE_SIZE)
def _format_csv_name(arm_name: str) -> str:
    return _format_csv_row(escape_csv_cell(arm_name))


def _format_csv_numbers(rows: Sequence[Sequence[float | None]]) -> list[str]:
    """Return each row as CSV cells in the notation of `repr`. A boolean is 0 or 1, and None or infinity is empty."""
    # msgspec writes the same digits in a tenth of the time. Its notation differs where `repr` uses an exponent.
    text = msgspec.json.encode(rows).decode()[2:-2].replace("true", "1").replace("false", "0")
    lines = text.split("],[")
    if _differs_from_repr(text):
        for index, line in enumerate(lines):
            if _differs_from_repr(line):
                lines[index] = ",".join(map(_format_csv_number, rows[index]))
    return lines


def _differs_from_repr(json_text: str) -> bool:
    return "e" in json_text or "n" in json_text or "0.0000" in json_text  # "n" occurs only in null.


def _format_csv_number(value: float | None) -> str:
    if value is None or value == math.inf:
        return ""
    return str(int(value) if isinstance(value, bool) else value)


def _collect_scalar_columns(steps: Sequence[Step]) -> dict[str, list[Any]]:
    """Return the output fields that have one value per step. Arms and cues count from 1."""
    columns: dict[str, list[Any]] = {
        "t": [step.t for step in steps],
        "arm": [step.arm + 1 for step in steps],
        "reward": [step.reward for step in steps],
        "by_hand": [step.is_manual for step in steps],
        "explored": [step.explored for step in steps],
        "optimal": [step.regret == 0 for step in steps],
        "regret": [step.regret for step in steps],
    }
    if steps[0].cue is not None:
        columns["cue"] = [step.cue + 1 for step in steps if step.cue is not None]
    if steps[0].agent_before.problem.data is not None:
        columns["name"] = [step.arm_name for step in steps]
    return columns


WRITERS = {"text": write_text, "csv": write_csv, "json": write_json}
