"""Edits the syntax tree of a program, so that it runs on today's NumPy and in a worker process."""

import ast
from collections.abc import Callable

from .slicing import list_written_names
from .source import copy_locations

ImportNode = ast.Import | ast.ImportFrom

# The names that NumPy 1.24 and 2.0 removed. Each was an alias of its replacement, or converts to the same dtype.
_NUMPY_REPLACEMENTS = {
    "float": "float",
    "int": "int",
    "object": "object",
    "str": "str",
    "bool8": "{numpy}.bool_",
    "float_": "{numpy}.float64",
    "Inf": "{numpy}.inf",
    "Infinity": "{numpy}.inf",
    "infty": "{numpy}.inf",
    "PINF": "{numpy}.inf",
    "NINF": "-{numpy}.inf",
    "NaN": "{numpy}.nan",
}


class ProgramRewriter(ast.NodeTransformer):
    """Replaces removed NumPy aliases, and lets a function's import of a sibling file read a global variable.

    A function that is sent to a worker takes its globals along, but not the program's `__import__`.

    Args:
        is_sibling_import: Tells whether a statement imports a file of the program.

    Attributes:
        deferred_imports: Each such import in a function, with the global variable for each name that it binds.
    """

    def __init__(self, is_sibling_import: Callable[[ImportNode], bool]) -> None:
        self.deferred_imports: list[tuple[ImportNode, dict[str, str]]] = []
        self._is_sibling_import = is_sibling_import
        self._function_depth = 0

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_numpy = isinstance(node.value, ast.Name) and node.value.id in ("np", "numpy")
        if not (is_numpy and isinstance(node.ctx, ast.Load) and node.attr in _NUMPY_REPLACEMENTS):
            return self.generic_visit(node)
        source = _NUMPY_REPLACEMENTS[node.attr].format(numpy=ast.unparse(node.value))
        return copy_locations(ast.parse(source, mode="eval").body, node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self._function_depth += 1
        self.generic_visit(node)
        self._function_depth -= 1
        return node

    def visit_Import(self, node: ImportNode) -> ast.AST:
        if self._function_depth == 0 or not self._is_sibling_import(node):
            return node
        prefix = f"_import_{len(self.deferred_imports)}"
        variables = {name: f"{prefix}_{name}" for name in list_written_names(node) - {"*"}}
        if not variables:
            return node
        self.deferred_imports.append((node, variables))
        assignments = "; ".join(f"{name} = {variable}" for name, variable in variables.items())
        source = f"try: {assignments}\nexcept NameError: {ast.unparse(node)}"
        return copy_locations(ast.parse(source).body[0], node)

    visit_ImportFrom = visit_Import  # noqa: N815
