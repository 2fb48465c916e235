"""Selects the top-level statements that given names depend on, so that a file's experiments and plots never run."""

import ast
import builtins
import dis
from collections.abc import Iterable, Iterator, Sequence
from types import CodeType

from ..vocabulary import ARM_CLASS, ARM_PULL_METHOD, CHOOSE_METHOD, LEARN_METHOD, STEP_METHOD, STEP_NUMBER, matches_name
from .source import Statement, copy_locations

_FUNCTION_NODES = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITION_NODES = (*_FUNCTION_NODES, ast.ClassDef)
_IMPORT_NODES = (ast.Import, ast.ImportFrom)
_MUTATING_METHOD_NAMES = ("append", "extend", "insert", "add", "update", "setdefault", "fill", "sort", "reverse")
_ALWAYS_REQUIRED_NAME = "*"


class ProgramSlicer:
    """The dependencies between the top-level statements of one file."""

    def __init__(self, statements: Sequence[Statement], codes: Sequence[CodeType]) -> None:
        self._nodes = [statement.node for statement in statements]
        self._read_names = [list_global_names(code, ("LOAD_GLOBAL", "LOAD_NAME")) for code in codes]
        self._written_names = [list_written_names(node) for node in self._nodes]
        self._add_writes_of_called_functions(codes)
        self._experiment_indices = self._find_experiments()

    def select_statements(self, names: Iterable[str]) -> list[int]:
        """Return the indices of the statements that define `names` and all that those use, in source order."""
        required_names = {*names, _ALWAYS_REQUIRED_NAME}
        selected_indices: set[int] = set()
        while True:
            previous_count = len(selected_indices)
            for index, written_names in enumerate(self._written_names):
                if index not in self._experiment_indices and written_names & required_names:
                    selected_indices.add(index)
                    required_names |= self._read_names[index]
            if len(selected_indices) == previous_count:
                return sorted(selected_indices)

    def _add_writes_of_called_functions(self, codes: Sequence[CodeType]) -> None:
        """Count a call such as `fill_table()` as writing the globals that the function writes."""
        writes_by_function = {}
        for index, node in enumerate(self._nodes):
            if isinstance(node, _FUNCTION_NODES):
                mutated_names = set().union(*map(list_written_names, node.body)) & self._read_names[index]
                writes_by_function[node.name] = mutated_names | list_global_names(codes[index], ("STORE_GLOBAL",))
        for index, node in enumerate(self._nodes):
            if isinstance(node, ast.Expr):
                for name in self._read_names[index]:
                    self._written_names[index] |= writes_by_function.get(name, set())

    def _find_experiments(self) -> set[int]:
        """Return the indices of the statements that call an agent class, directly or not, or use such a result."""
        agent_names = {node.name for node in self._nodes if isinstance(node, ast.ClassDef) and _is_agent_class(node)}
        for _ in range(2):  # A function can precede one that it calls.
            for node, read_names in zip(self._nodes, self._read_names, strict=True):
                if isinstance(node, _DEFINITION_NODES) and read_names & agent_names:
                    agent_names.add(node.name)

        indices = set()
        for index, node in enumerate(self._nodes):
            if _is_main_guard(node):
                continue
            if _list_names_in_calls(node) & agent_names:
                indices.add(index)
                if isinstance(node, ast.Assign):
                    agent_names |= self._written_names[index]
        return indices | {index for index, node in enumerate(self._nodes) if _is_main_guard(node)}


def list_guarded_assignments(statements: Sequence[Statement]) -> list[Statement]:
    """Return the first assignment under a `__main__` guard of each name that the rest of the file does not define."""
    guards = [statement for statement in statements if _is_main_guard(statement.node)]
    defined_names = set(vars(builtins))
    for statement in statements:
        if statement not in guards:
            defined_names |= list_written_names(statement.node)
    assignments = []
    for guard in guards:
        for assignment in _iter_bindings(guard):
            if not list_written_names(assignment.node) & defined_names:
                defined_names |= list_written_names(assignment.node)
                assignments.append(assignment)
    return assignments


def _iter_bindings(block: Statement) -> Iterator[Statement]:
    """Yield the assignments in `block`, and one for the variable of each `with` and of each loop over settings."""

    def create_assignment(target: ast.expr, value_source: str) -> Statement:
        assignment = ast.parse(f"{ast.unparse(target)} = {value_source}").body[0]
        return Statement(copy_locations(assignment, target), block.file_name)

    for node in ast.iter_child_nodes(block.node):
        if isinstance(node, ast.Assign) and not isinstance(block.node, ast.For):
            yield Statement(node, block.file_name)
        elif isinstance(node, ast.withitem) and node.optional_vars:
            context_source = ast.unparse(node.context_expr)
            if "open(" not in context_source:  # Opening a file may truncate it.
                yield create_assignment(node.optional_vars, f"({context_source}).__enter__()")
        elif isinstance(node, ast.For | ast.With):
            if isinstance(node, ast.For) and not _counts_steps(node):
                assignment = create_assignment(node.target, f"next(iter({ast.unparse(node.iter)}))")
                yield assignment._replace(is_loop_variable=True)
            yield from _iter_bindings(Statement(node, block.file_name))


def _counts_steps(loop: ast.For) -> bool:
    """Return whether the variable of `loop` may be the step number, for which a constant would give wrong results."""
    names = [node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)]
    return "range(" in ast.unparse(loop.iter) or any(matches_name(STEP_NUMBER, name) for name in names)


def list_global_names(code: CodeType, operation_names: Sequence[str]) -> set[str]:
    """Return the names on which `code`, or code nested in it, performs one of the bytecode operations."""
    names = set()
    for instruction in dis.get_instructions(code):
        if instruction.opname in operation_names:
            names.add(instruction.argval)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= list_global_names(constant, operation_names)
    return names


def list_written_names(statement: ast.stmt) -> set[str]:
    """Return the names that `statement` binds, or whose objects it changes."""
    names = set()
    for node in _walk_executed_nodes(statement):
        if isinstance(node, _DEFINITION_NODES):
            names.add(node.name)
        elif isinstance(node, _IMPORT_NODES):
            names.update(alias.asname or alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            names.add(_get_root_name(node))
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            names.add(_get_mutated_name(node.value))
    return names - {""}


def _get_mutated_name(call: ast.Call) -> str:
    if not isinstance(call.func, ast.Attribute):
        return ""
    if ast.unparse(call.func.value) == "sys.path":
        return _ALWAYS_REQUIRED_NAME
    if call.func.attr == "shuffle" and call.args:
        return _get_root_name(call.args[0])
    if call.func.attr in (*_MUTATING_METHOD_NAMES, "add_argument"):
        return _get_root_name(call.func)
    return ""


def _get_root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _walk_executed_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Yield `node` and its descendants, without the insides of definitions and the variables of comprehensions."""
    yield node
    if isinstance(node, ast.comprehension):
        yield from _walk_executed_nodes(node.iter)
    elif not isinstance(node, (*_DEFINITION_NODES, ast.Lambda)):
        for child in ast.iter_child_nodes(node):
            yield from _walk_executed_nodes(child)


def _list_names_in_calls(statement: ast.stmt) -> set[str]:
    names: set[str] = set()
    for node in _walk_executed_nodes(statement):
        if isinstance(node, ast.Call):
            names.update(child.id for child in ast.walk(node) if isinstance(child, ast.Name))
    return names


def _is_agent_class(node: ast.ClassDef) -> bool:
    method_names = [child.name for child in node.body if isinstance(child, _FUNCTION_NODES)]
    can_choose = any(matches_name(CHOOSE_METHOD, name) or matches_name(STEP_METHOD, name) for name in method_names)
    can_learn = any(matches_name(LEARN_METHOD, name) for name in method_names)
    return (can_choose and can_learn) or "agent_step" in method_names or "choose" in method_names


def is_arm_class(node: ast.ClassDef) -> bool:
    """Return whether a class has an arm's name or a method such as `pull()`, and no method that chooses an arm."""
    methods = [child for child in node.body if isinstance(child, _FUNCTION_NODES)]
    pulls = [method for method in methods if matches_name(ARM_PULL_METHOD, method.name) and len(method.args.args) == 1]
    has_arm_name = matches_name(ARM_CLASS, node.name)
    if has_arm_name:  # Then `pull_arm()` draws a reward.
        methods = [method for method in methods if method not in pulls]
    can_choose = any(matches_name(CHOOSE_METHOD, method.name) for method in methods)
    return (bool(pulls) or has_arm_name) and not can_choose


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"
