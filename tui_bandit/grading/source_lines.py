"""Finds the line of a program that is responsible for a failure, by tracing the failing step."""

import ast
import inspect
import linecache
import re
import sys
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from ..engine.array_types import FloatArray
from ..plugins.syntax.source import read_statements
from .outcome import Failure, SourceLine
from .recording import Recorder, get_guard
from .subject import Subject

_TRACED_STEP_COUNT = 60  # For a statistical failure, which has no single step.
_MAX_TEXT_LENGTH = 160
_CELL_NAME_PATTERN = re.compile(r"(?P<path>.*\.ipynb), cell \d+", re.IGNORECASE)
_ERROR_LOCATION_PATTERN = re.compile(r"(?P<file_name>.*?), line (?P<line_number>\d+): ")

# For each group of causes, patterns for the text of the responsible line. An earlier pattern takes precedence.
_MAXIMUM = (r"argmax", r"\bmax\(|\.index\(", r"\bif\b(?!.*rand).*[<>]")
_RANDOM_ARM = (r"round\(|randint|randrange|integers", r"choice\(|int\(.*(rand|uniform)")
_EXPLORATION_TEST = (r"(rand|uniform|normal|gauss).*[<>]|[<>].*(rand|uniform|normal|gauss)", r"(?i)[<>].*eps|eps.*[<>]")
_BONUS = (r"\blog\w*\(", r"sqrt|\*\*")
_PATTERNS_BY_CAUSE = {
    r".*-tie": _MAXIMUM,
    r"maximum-from-zero": (r"(?i)(best|max|top|high)\w*.*=.*(\b0\b|float_info)", *_MAXIMUM),
    r"rounded-uniform|never-.*": _RANDOM_ARM,
    r"normal-coin": (r"randn|normal|gauss", *_EXPLORATION_TEST),
    r"epsilon-reversed|wrong-epsilon|ucb-with-epsilon": _EXPLORATION_TEST,
    r"no-baseline": (r"(?i)\*\s*\(?(\w*reward|r)\b|\b(reward|r)\s*\*",),
    r"step-size-.*|sums|constant-step|sample-average": (r"(?i)\].*[^=]=[^=].*\b(\w*reward|r)\b",),
    r"baseline-.*": (r"(?i)(baseline|avg|average|mean|bar)\w*\s*\+?=[^=]",),
    r"lowest-draw|posterior-mean": (r"argmin|\bmin\(", r"(beta\w*|normal|gauss|randn)\(", *_MAXIMUM),
    r"argmax-of-pi|no-bonus": _MAXIMUM,
}
_DEFAULT_PATTERNS = (*_BONUS, *_EXPLORATION_TEST, *_MAXIMUM)

_Position = tuple[str, int]  # A file name and a line number.


class _LineTracer:
    """Collects the executed lines of a program, and the last one that changed an arm's entry in its table."""

    def __init__(self, recorder: Recorder, first_step_index: int, watched_arm: int | None) -> None:
        self.positions: dict[_Position, None] = {}  # An ordered set.
        self.writing_position: _Position | None = None
        self._recorder = recorder
        self._file_names = get_guard(recorder.recording.trial.subject).file_names
        self._first_step_index = first_step_index
        self._watched_arm = watched_arm
        self._table: FloatArray | None = None
        self._positions_by_frame: dict[FrameType, _Position] = {}
        recorder.before_step = self._start_step

    def trace_trial(self) -> None:
        previous_function = sys.gettrace()
        try:
            self._recorder.record_run()
        finally:
            sys.settrace(previous_function)

    def _start_step(self, step_index: int) -> None:
        if step_index == self._first_step_index:
            self._table = None if self._watched_arm is None else self._recorder.read_table()
            sys.settrace(self._handle_event)

    def _handle_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename not in self._file_names:
            return None
        if self._table is not None and event != "call":
            table = self._recorder.read_table()
            if table[self._watched_arm].tobytes() != self._table[self._watched_arm].tobytes():
                self.writing_position = self._positions_by_frame.get(frame)
            self._table = table
        if event == "line":
            position = (frame.f_code.co_filename, frame.f_lineno)
            self._positions_by_frame[frame] = position
            self.positions[position] = None
        return self._handle_event


def find_responsible_line(failure: Failure) -> SourceLine | None:
    """Return the line that raised, that wrote the wrong value, or whose text fits the cause of a wrong choice."""
    subject = failure.recording.trial.subject
    if failure.result is None and (match := _ERROR_LOCATION_PATTERN.match(failure.message)):
        return _read_line((match["file_name"], int(match["line_number"])))

    mismatch = None if failure.result is None else failure.result.mismatch
    watched_arm = mismatch.arm if mismatch is not None and mismatch.column_name else None
    table_name = subject.tables.get(failure.recording.table_kind, "").rpartition(".")[2]
    if watched_arm is not None and failure.cause_name in ("integer-estimates", "no-q1", "wrong-q1"):
        return find_assignment_line(subject, table_name)

    step_count = failure.step_number or _TRACED_STEP_COUNT
    if failure.probe_name == "ties":  # Its step may be an exploring one.
        step_count = _TRACED_STEP_COUNT
    first_step_index = 0 if watched_arm is None else step_count - 1
    recorder = Recorder(failure.recording.trial.with_step_count(step_count))
    tracer = _LineTracer(recorder, max(first_step_index, step_count - _TRACED_STEP_COUNT), watched_arm)
    tracer.trace_trial()
    lines = list(map(_read_line, tracer.positions))

    patterns = next((item for name, item in _PATTERNS_BY_CAUSE.items() if re.fullmatch(name, failure.cause_name)), ())
    if watched_arm is None:
        line = _find_matching_line(lines + _list_choosing_lines(subject), (*patterns, *_DEFAULT_PATTERNS))
        method_name = "choose" if subject.description is None else subject.description.choose.name
        return line or get_method_line(subject, method_name)
    line = _find_matching_line(lines, patterns) if "baseline" in failure.cause_name else None
    if line is None and tracer.writing_position is not None:
        line = _read_line(tracer.writing_position)
    escaped_name = re.escape(table_name)
    assignment_patterns = (rf"\b{escaped_name}\b.*[^=]=[^=]", rf"^\S*{escaped_name}\[")
    line = line or _find_matching_line(lines, assignment_patterns)
    line = line or _find_matching_line(_list_choosing_lines(subject), (rf"^\S*\b{escaped_name}\[.*\]\s*[-+]?=[^=]",))
    return line or find_assignment_line(subject, table_name)


def find_assignment_line(subject: Subject, name: str) -> SourceLine | None:
    """Return the first line that binds `name` as a whole: in the class's files, or else in its constructor."""
    pattern = rf"(?<![\w\[]){re.escape(name)}\b(?!\[)[\w\s,.:]*=(?!=)"
    description = subject.description
    if description is None:
        return None
    positions: list[_Position] = []
    for method in (description.initialize, description.constructor):
        function = None if method is None else getattr(description.user_class, method.name)
        if inspect.isfunction(function):
            positions += _list_positions(function.__code__)
    # A class variable or a global variable precedes the constructor.
    file_name = description.choose.file_name
    positions += [(file_name, number) for number in range(1, description.choose.line_number)]
    return _find_matching_line(list(map(_read_line, dict.fromkeys(positions))), (pattern,))


def get_method_line(subject: Subject, method_name: str) -> SourceLine | None:
    """Return the first line of a method of the class."""
    user_class = subject.spec.algorithm if subject.description is None else subject.description.user_class
    function = inspect.unwrap(getattr(user_class, method_name))
    if not inspect.isfunction(function) or function.__code__.co_filename not in get_guard(subject).file_names:
        return None
    return _read_line((function.__code__.co_filename, function.__code__.co_firstlineno))


def _list_choosing_lines(subject: Subject) -> list[SourceLine]:
    """Return the lines of the choosing method, for a loop that is suspended at each pull and so is not traced."""
    description = subject.description
    function = None if description is None else getattr(description.user_class, description.choose.name, None)
    if not inspect.isfunction(function):
        return []
    return [_read_line(position) for position in sorted(set(_list_positions(function.__code__)))]


def _list_positions(code: CodeType) -> list[_Position]:
    """Return the position of each instruction range of `code`, in bytecode order."""
    return [(code.co_filename, line_number) for _, _, line_number in code.co_lines() if line_number]


def _find_matching_line(lines: list[SourceLine], patterns: tuple[str, ...]) -> SourceLine | None:
    for pattern in patterns:
        for line in lines:
            if re.search(pattern, line.text.partition("#")[0]):
                return line
    return None


def _read_line(position: _Position) -> SourceLine:
    file_name, line_number = position
    if match := _CELL_NAME_PATTERN.fullmatch(file_name):
        text = _read_notebook_lines(Path(match["path"])).get(position, "")
    else:
        linecache.checkcache(file_name)
        text = linecache.getline(file_name, line_number)
    return SourceLine(file_name, line_number, text.strip()[:_MAX_TEXT_LENGTH])


def _read_notebook_lines(path: Path) -> dict[_Position, str]:
    return _unparse_notebook(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _unparse_notebook(path: Path, modification_time: int) -> dict[_Position, str]:
    """Return the first line of the innermost statement at each position. `modification_time` is a cache key."""
    lines = {}
    for statement in read_statements(path):
        for node in ast.walk(statement.node):
            if isinstance(node, ast.stmt):
                lines[statement.file_name, node.lineno] = ast.unparse(node).partition("\n")[0]
    return lines
