"""Parses a Python file or a notebook into its top-level statements."""

import ast
import re
import warnings
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from ...engine.errors import InputError
from ..isolation.guard import Guard

Node = TypeVar("Node", bound=ast.AST)

_MAX_FILE_BYTES = 100_000_000  # A notebook holds its images.
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun", "%%writefile", "%%file")
_IPYTHON_LINE_PATTERN = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?[%!][A-Za-z%].*|\?.*|[\w.]+\?+ *)$", re.MULTILINE)
_PRINT_STATEMENT_PATTERN = re.compile(rb"(^|:)([ \t]*)print(?:[ \t]+(?![ \t(=])|(?=[\"']))[^\r\n]*", re.MULTILINE)
_DEFINITION_PATTERN = re.compile(r"^class\s", re.MULTILINE)


class Statement(NamedTuple):
    """A top-level statement. In a notebook, `file_name` is "PATH, cell N", and lines count from that cell's start."""

    node: ast.stmt
    file_name: str
    is_python_2: bool = False  # Whether its file has `print` statements, which were removed.
    is_loop_variable: bool = False  # Whether it assigns the first value of a `for` loop under the `__main__` guard.


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def read_statements(path: Path) -> list[Statement]:
    """Return the statements of a `.py` or `.ipynb` file, without executing any.

    Raises:
        InputError: If the file cannot be read, or has a syntax error.
    """
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if path.stat().st_size > _MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than {_MAX_FILE_BYTES:,} bytes, the maximum for a program.")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if path.suffix.lower() == ".ipynb":
        return _parse_notebook(content, path)
    try:
        return _parse_code(content, str(path))
    except InputError as error:
        if "Missing parentheses in call to 'print'" not in str(error):
            raise
    statements = _parse_code(_PRINT_STATEMENT_PATTERN.sub(rb"\1\2pass", content), str(path))
    return [statement._replace(is_python_2=True) for statement in statements]


def copy_locations(replacement: Node, original: ast.AST) -> Node:
    """Give every node of `replacement` the position of `original`."""
    for node in ast.walk(replacement):
        ast.copy_location(node, original)
    return replacement


def _parse_code(code: str | bytes, file_name: str) -> list[Statement]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as for a backslash in the label of a plot.
            module = ast.parse(code, file_name)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Guard([file_name]).convert_error(error) from None
    return [Statement(node, file_name) for node in module.body]


def _parse_notebook(content: bytes, path: Path) -> list[Statement]:
    try:
        notebook = msgspec.json.decode(content.decode("utf-8-sig"), type=_Notebook)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a notebook of format 4: {error}.") from None
    statements = []
    for cell_number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "code":
            statements += _parse_cell("".join(cell.source), f"{path}, cell {cell_number}")
    return statements


def _parse_cell(code: str, file_name: str) -> list[Statement]:
    if code.startswith("%%") and not code.startswith(_PYTHON_CELL_MAGICS):
        return []
    try:
        return _parse_code(code, file_name)
    except InputError:
        code = _IPYTHON_LINE_PATTERN.sub(r"\1pass", code)
    try:
        return _parse_code(code, file_name)
    except InputError:
        if _DEFINITION_PATTERN.search(code):
            raise
        return []  # In Jupyter too, an invalid cell leaves the others usable.
