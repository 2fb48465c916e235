"""Finds the expressions in a program that may draw a reward, and makes each one replaceable by a pull of our bandit.

`reward = normal(q[a], 1)` becomes `reward = _request_reward(a) if _is_active_site(KEY) else normal(q[a], 1)`. The code
around it runs as written, be it a global function, the program's environment or the agent's own loop. A site is
inactive until a description names it, and `probing` finds the one from which the agent learns.
"""

import ast
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from .. import vocabulary
from ..isolation.suspension import is_active_site, request_reward
from ..vocabulary import matches_name
from .source import Statement, copy_locations

SITE_FUNCTIONS = {"_is_active_site": is_active_site, "_request_reward": request_reward}
_MAX_TEXT_LENGTH = 60


class SiteKind(IntEnum):
    """What is replaced. An earlier kind leaves more of the program's code in effect."""

    DRAW = 0  # An expression that draws a random number.
    FUNCTION = 1  # The body of a function such as `pull(arm)`.
    CALL = 2  # The value in `reward = function(arm)`.


class RewardSite(NamedTuple):
    """A replaceable expression. Sites that read the same true values with the same index share their `key`."""

    kind: SiteKind
    key: str
    function_name: str
    class_name: str
    label: str


def instrument_sites(statement: Statement) -> list[RewardSite]:
    """Edit the functions in `statement`, and return their sites."""
    sites = []
    class_name = statement.node.name if isinstance(statement.node, ast.ClassDef) else ""
    for node in list(ast.walk(statement.node)):
        if isinstance(node, ast.FunctionDef):
            sites += _FunctionEditor(node, class_name, statement.file_name).instrument_function()
    return sites


class _FunctionEditor:
    def __init__(self, function: ast.FunctionDef, class_name: str, file_name: str) -> None:
        self._function = function
        self._class_name = class_name
        self._file_name = file_name
        self._statements = list(_iter_statements(function))
        self._returned_values = [node.value for node in self._statements if isinstance(node, ast.Return) and node.value]
        self._noise_names: set[str] = set()  # Variables that hold a draw which is only a part of the reward.
        self._sites: list[RewardSite] = []

    def instrument_function(self) -> list[RewardSite]:
        for node in self._statements:
            if isinstance(node, ast.If):
                self._instrument_branch(node)
            elif isinstance(node, ast.Return) and node.value is not None:
                node.value = self._instrument_result(node.value)
            elif isinstance(node, ast.Assign):
                node.value = self._instrument_assignment(node.targets[0], node.value)
            elif isinstance(node, ast.AnnAssign) and node.value is not None:
                node.value = self._instrument_assignment(node.target, node.value)
        if all(site.kind is not SiteKind.DRAW for site in self._sites):
            self._instrument_body()
        return self._sites

    def _instrument_result(self, value: ast.expr) -> ast.expr:
        if isinstance(value, ast.Tuple):
            value.elts = list(map(self._instrument_result, value.elts))
            return value
        if isinstance(value, ast.Dict):
            value.values = list(map(self._instrument_result, value.values))
            return value
        if not self._draws_number(value):
            return value
        return self._wrap_value(SiteKind.DRAW, value, _find_index(value) or self._get_arm_parameter())

    def _instrument_assignment(self, target: ast.expr, value: ast.expr) -> ast.expr:
        name = _get_last_name(target)
        is_reward = matches_name(vocabulary.REWARD_VARIABLE, name)
        if not self._draws_number(value):
            if is_reward and isinstance(value, ast.Call | ast.Subscript):
                return self._wrap_value(SiteKind.CALL, value, _find_index(value) or _find_argument(value))
            return value
        index = _find_index(value)
        if index and not matches_name(vocabulary.NOISE, name):
            # Another use of the same table, such as its random walk, must not be replaced with the reward.
            is_result = is_reward or self._is_returned(target)
            return self._wrap_value(SiteKind.DRAW, value, index, "" if is_result else name)
        if self._is_returned(target) or (is_reward and name != "r"):  # `r` is also a uniform draw.
            return self._wrap_value(SiteKind.DRAW, value, self._get_arm_parameter())
        if isinstance(target, ast.Name) and "choice" not in ast.unparse(value):
            self._noise_names.add(name)
        return value

    def _instrument_branch(self, node: ast.If) -> None:
        """Handle `if random() < p[arm]: return 1`, and the same with an assignment."""
        outcome = node.body[0]
        if len(node.body) > 1 or not isinstance(outcome, ast.Return | ast.Assign) or not self._draws_number(node.test):
            return
        arm = _find_index(node.test) or self._get_arm_parameter()
        if arm and isinstance(outcome.value, ast.Constant | ast.UnaryOp):
            condition = self._add_site(SiteKind.DRAW, node.test)
            node.test = _parse_expression(f"{condition} or ({ast.unparse(node.test)})", node.test)
            source = f"_request_reward({arm}) if {condition} else {ast.unparse(outcome.value)}"
            outcome.value = _parse_expression(source, outcome)

    def _instrument_body(self) -> None:
        """Make a function such as `pull(arm)` replaceable, unless that would drop an update or a part of its result."""
        function = self._function
        arm = self._get_arm_parameter()
        if not arm or not self._returned_values or not matches_name(vocabulary.PULL_FUNCTION, function.name):
            return
        stores = [node for node in ast.walk(function) if isinstance(getattr(node, "ctx", None), ast.Store)]
        returns_tuple = any(isinstance(value, ast.Tuple) for value in self._returned_values)
        if returns_tuple or not all(isinstance(node, ast.Name) for node in stores):
            return
        condition = self._add_site(SiteKind.FUNCTION, _parse_expression(f"{function.name}()", function))
        statement = ast.parse(f"if {condition}: return _request_reward({arm})").body[0]
        function.body.insert(ast.get_docstring(function) is not None, copy_locations(statement, function.body[0]))

    def _wrap_value(self, kind: SiteKind, value: ast.expr, arm: str, key_suffix: str = "") -> ast.expr:
        if not arm:
            return value
        condition = _parse_expression(self._add_site(kind, value, key_suffix), value)
        request = _parse_expression(f"_request_reward({arm})", value)
        return ast.copy_location(ast.IfExp(condition, request, value), value)

    def _add_site(self, kind: SiteKind, value: ast.expr, key_suffix: str = "") -> str:
        """Record a site, and return the source of the condition that it is active."""
        source = self._function.name
        if kind is SiteKind.CALL:
            source = ast.unparse(value.func if isinstance(value, ast.Call) else value).partition("[")[0]
        elif subscript := _find_subscript(value):
            source = ast.unparse(subscript.value)
        key = f"{kind.name}:{self._class_name}:{source}:{key_suffix}"
        label = f"{ast.unparse(value)[:_MAX_TEXT_LENGTH]} ({Path(self._file_name).name}, line {value.lineno})"
        self._sites.append(RewardSite(kind, key, self._function.name, self._class_name, label))
        return f"_is_active_site({key!r})"

    def _get_arm_parameter(self) -> str:
        """Return the parameter that may be the arm. For a method of an arm object, that is `self`."""
        names = [argument.arg for argument in self._function.args.args]
        required_names = names[: len(names) - len(self._function.args.defaults)]
        named_arms = [name for name in names if matches_name(vocabulary.ARM, name)]
        if named_arms:
            return named_arms[0]
        other_names = [name for name in required_names if not matches_name(vocabulary.STEP_NUMBER, name)]
        return next(iter([name for name in other_names if name != "self"] or other_names), "")

    def _is_returned(self, target: ast.expr) -> bool:
        for value in self._returned_values:
            items = value.elts if isinstance(value, ast.Tuple) else [value]
            if ast.unparse(target) in map(ast.unparse, items):
                return True
        return False

    def _draws_number(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Call) and matches_name(vocabulary.RANDOM_DRAW, _get_last_name(node.func)):
            return True
        if isinstance(node, ast.Name):
            return node.id in self._noise_names
        if isinstance(node, ast.ListComp | ast.DictComp | ast.GeneratorExp | ast.Lambda):
            return False
        children = [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node)
        return any(map(self._draws_number, children))


def _iter_statements(node: ast.AST) -> Iterator[ast.stmt]:
    """Yield the statements in `node` in source order, without those of nested definitions."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, ast.expr | ast.FunctionDef | ast.ClassDef):
            yield from _iter_statements(child)


def _find_subscript(value: ast.expr) -> ast.Subscript | None:
    for node in ast.walk(value):
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Constant | ast.Slice | ast.UnaryOp):
            return node
    return None


def _find_index(value: ast.expr) -> str:
    """Return the source of the index with which `value` reads a table. Of several, one with an arm's name is taken."""
    subscript = _find_subscript(value)
    indices: list[ast.expr] = []
    while isinstance(subscript, ast.Subscript):
        indices += reversed(subscript.slice.elts) if isinstance(subscript.slice, ast.Tuple) else [subscript.slice]
        subscript = subscript.value if isinstance(subscript.value, ast.Subscript) else None
    return _select_arm([index for index in indices if not isinstance(index, ast.Constant | ast.Slice | ast.Starred)])


def _find_argument(value: ast.expr) -> str:
    if not isinstance(value, ast.Call):
        return ""
    arguments = [*value.args, *(keyword.value for keyword in value.keywords)]
    return _select_arm([argument for argument in arguments if isinstance(argument, ast.Name | ast.Attribute)])


def _select_arm(nodes: list[ast.expr]) -> str:
    named_nodes = [node for node in nodes if matches_name(vocabulary.ARM, _get_last_name(node))]
    named_nodes.sort(key=lambda node: _get_last_name(node) in ("i", "j", "k"))  # These also count runs and steps.
    return next((f"({ast.unparse(node)})" for node in named_nodes or nodes), "")


def _get_last_name(node: ast.expr) -> str:
    if isinstance(node, ast.Subscript):
        return _get_last_name(node.value)
    return str(getattr(node, "attr", getattr(node, "id", "")))


def _parse_expression(source: str, original: ast.AST) -> ast.expr:
    return copy_locations(ast.parse(source, mode="eval").body, original)
