"""Executes the definitions of a user's file, and of the files beside it that it imports.

Its modules never enter `sys.modules`. So two programs can each have their own `agent.py`, and a worker process
receives their classes by value.
"""

import __future__

import ast
import builtins
import sys
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

from ...engine.errors import InputError
from ..isolation.guard import Guard
from ..isolation.null_objects import MODULE_FACTORIES
from ..isolation.random_state import RandomStream, is_generator
from ..running.environment import PROGRAM_MODULE_NAME, is_instance
from ..syntax.reward_sites import SITE_FUNCTIONS, RewardSite, instrument_sites
from ..syntax.rewriting import ImportNode, ProgramRewriter
from ..syntax.slicing import (
    ProgramSlicer,
    is_arm_class,
    list_global_names,
    list_guarded_assignments,
    list_written_names,
)
from ..syntax.source import Statement, read_statements

_OWN_PACKAGES = ("numpy", "tui_bandit")
_MAX_PARENT_COUNT = 3  # How far above a file the root of its project may be.
_LOAD_TIMEOUT_FACTOR = 6  # Importing a large library takes seconds.


class UnavailableName:
    """Replaces an import or a class that failed. The failure is reported only if the agent uses it."""

    def __init__(self, error: InputError) -> None:
        self._error = error

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self.raise_error()

    def raise_error(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise self._error

    __call__ = __getitem__ = __mro_entries__ = raise_error


class Program:
    """A `.py` or `.ipynb` file. Creating it parses the file and executes nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file_names = {str(path): None}  # An ordered set.
        self.guard = Guard(self._file_names, uses_random_module=False)
        self._files: dict[Path, SourceFile] = {}
        self._packages: dict[Path, ModuleType] = {}
        self._main_file = self.get_file(path)

    def list_class_names(self) -> list[str]:
        """Return the names of the classes that the file defines at its top level."""
        names = []
        for statement in self._main_file.statements:
            for node in ast.walk(statement.node):
                if isinstance(node, ast.ClassDef) and node.name in list_written_names(statement.node):
                    names.append(node.name)
        return list(dict.fromkeys(names))

    def load_class(self, name: str) -> type:
        """Execute the statements that a class of the main file depends on, and return it.

        Raises:
            InputError: If one of them fails.
        """
        return self._load_class(name, self._main_file)

    def load_definition(self, name: str, path: Path) -> Any:
        """Return a class or a function of the file `path`, as `load_class` does."""
        file = self.get_file(path)
        search_path = sys.path.copy()
        command_line = sys.argv
        try:
            sys.argv = [str(path)]  # A program that parses its options gets their defaults.
            # Which generators the program uses is known only once its siblings are imported.
            load_guard = Guard(self._file_names)
            value = load_guard.call(self._execute_definition, name, file, timeout_factor=_LOAD_TIMEOUT_FACTOR)
        finally:
            sys.path[:] = search_path
            sys.argv = command_line
        if isinstance(value, UnavailableName):
            value.raise_error()
        if value is None:
            raise InputError(f"{file.path} does not define {name} when it is imported.")
        return value

    def _load_class(self, name: str, file: "SourceFile") -> type:
        value = self.load_definition(name, file.path)
        if not isinstance(value, type):
            raise InputError(f"{file.path} does not define the class {name} when it is imported.")
        return value

    def list_files(self) -> list["SourceFile"]:
        """Return the main file, and the other files that were read so far."""
        return list(self._files.values())

    def load_arm_classes(self) -> list[type]:
        """Return the classes that may represent one arm, from the file and the siblings that it has imported."""
        classes = []
        for file in list(self._files.values()):
            for node, *_ in file.statements:
                if isinstance(node, ast.ClassDef) and is_arm_class(node):
                    with suppress(InputError):
                        classes.append(self._load_class(node.name, file))
        return classes

    def list_generators(self) -> list[Any]:
        """Return the random generators that are global variables of the program."""
        generators: list[Any] = []
        for file in self._files.values():
            generators += filter(is_generator, vars(file.module).values())
        return generators

    def _execute_definition(self, name: str, file: "SourceFile") -> object:
        RandomStream([0]).install(uses_random_module=True)
        file.execute_definitions([name], self.guard)
        # They come last, because an import in a function often avoids a cycle.
        while pending_files := [other for other in self._files.values() if other.pending_imports]:
            pending_files[0].execute_pending_import()
        return vars(file.module).get(name)

    def get_file(self, path: Path) -> "SourceFile":
        key = path.resolve()
        if key not in self._files:
            file = SourceFile(path, self._import_module, is_main=path == self.path)
            self._files[key] = file
            self._file_names.update(dict.fromkeys(statement.file_name for statement in file.statements))
            self.guard.uses_random_module |= "random" in file.imported_packages
            self.guard.uses_random_numbers |= file.may_draw_random_numbers()
        return self._files[key]

    def _import_module(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] | None = (), level: int = 0
    ) -> ModuleType:
        """The program's `__import__`."""
        importer = self._files.get(Path((globals or {}).get("__file__", "")).resolve())
        parts = name.split(".") if name else []
        root = None if importer is None else _find_import_root(importer.path, parts, level)
        if root is None and parts and parts[0] in MODULE_FACTORIES:
            return MODULE_FACTORIES[parts[0]]()
        if importer is None or root is None:
            return builtins.__import__(name, globals, locals, fromlist or (), level)

        modules = [self._load_module(root, importer)] if not parts else []
        for index, part in enumerate(parts):
            modules.append(self._load_module(root.joinpath(*parts[: index + 1]), importer))
            if index > 0:
                setattr(modules[-2], part, modules[-1])
        for member_name in fromlist or ():
            member_path = root.joinpath(*parts, member_name)
            if not hasattr(modules[-1], member_name) and _is_module(member_path):
                setattr(modules[-1], member_name, self._load_module(member_path, importer))
        return modules[-1] if fromlist else modules[0]

    def _load_module(self, stem: Path, importer: "SourceFile") -> ModuleType:
        for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
            if path.is_file():
                file = self.get_file(path)
                file.requested_names |= importer.identifiers | importer.requested_names
                file.execute_definitions(file.requested_names, self.guard)
                return file.module
        return self._packages.setdefault(stem, ModuleType(PROGRAM_MODULE_NAME))


class SourceFile:
    """One file of a program, and the module that holds those of its definitions that were executed."""

    def __init__(self, path: Path, import_function: Any, is_main: bool) -> None:
        self.path = path
        self.statements = read_statements(path)
        if is_main:
            self.statements += list_guarded_assignments(self.statements)
        self.module = ModuleType(PROGRAM_MODULE_NAME)
        own_builtins = {"__import__": import_function, "xrange": range}
        vars(self.module).update(__file__=str(path), __builtins__=vars(builtins) | own_builtins)
        vars(self.module).update(SITE_FUNCTIONS, isinstance=is_instance)
        self.requested_names: set[str] = set()
        self.identifiers: set[str] = set()
        self.imported_packages: set[str] = set()
        self.imported_module_names: set[str] = set()
        for statement in self.statements:
            for node in ast.walk(statement.node):
                self._record_node(node)
        self._rewriter = ProgramRewriter(self._is_sibling_import)
        self.reward_sites: list[RewardSite] = []
        for statement in self.statements:
            self._rewriter.visit(statement.node)
            self.reward_sites += instrument_sites(statement)
        self.pending_imports: list[tuple[ImportNode, dict[str, str]]] = []
        self._codes = [self._compile_statement(statement) for statement in self.statements]
        self._slicer = ProgramSlicer(self.statements, self._codes)
        self._executed_indices: set[int] = set()

    def may_draw_random_numbers(self) -> bool:
        """Return False only if it names no `random` and imports no further library. That saves time at every call."""
        libraries = self.imported_packages - sys.stdlib_module_names - set(_OWN_PACKAGES)
        return "random" in self.identifiers or bool(libraries)

    def execute_definitions(self, names: Iterable[str], guard: Guard) -> None:
        for index in self._slicer.select_statements(names):
            if index not in self._executed_indices:
                self._executed_indices.add(index)
                self._execute_statement(index, guard)
                read_names = list_global_names(self._codes[index], ("LOAD_GLOBAL",))
                for node, variables in self._rewriter.deferred_imports:
                    if read_names.intersection(variables.values()):
                        self.pending_imports.append((node, variables))

    def get_loop_variables(self) -> dict[str, Any]:
        """Return the global variables that were given the first value of a loop under the `__main__` guard."""
        nodes = [
            self.statements[index].node for index in self._executed_indices if self.statements[index].is_loop_variable
        ]
        names = set().union(*map(list_written_names, nodes))
        return {name: value for name, value in vars(self.module).items() if name in names}

    def execute_pending_import(self) -> None:
        """Store the results of a function's import in global variables. If it fails, the function repeats it."""
        node, variables = self.pending_imports.pop()
        namespace = vars(self.module).copy()
        with suppress(Exception):
            exec(self._compile_statement(Statement(node, str(self.path))), namespace)
            vars(self.module).update({variable: namespace[name] for name, variable in variables.items()})

    def _is_sibling_import(self, node: ImportNode) -> bool:
        if isinstance(node, ast.ImportFrom):
            return _find_import_root(self.path, (node.module or "").split("."), node.level) is not None
        return any(_find_import_root(self.path, alias.name.split("."), 0) for alias in node.names)

    def _execute_statement(self, index: int, guard: Guard) -> None:
        node = self.statements[index].node
        namespace = vars(self.module)
        is_registered = PROGRAM_MODULE_NAME in sys.modules
        sys.modules[PROGRAM_MODULE_NAME] = self.module  # `dataclass` looks up the module of its class.
        try:
            exec(self._codes[index], namespace)
        except Exception as error:
            if not isinstance(node, ast.Import | ast.ImportFrom | ast.ClassDef):
                raise
            located_error = error if isinstance(error, InputError) else guard.convert_error(error)
            for name in list_written_names(node):
                if isinstance(node, ast.ClassDef) or name not in namespace:
                    namespace[name] = UnavailableName(located_error)
        finally:
            if not is_registered:
                del sys.modules[PROGRAM_MODULE_NAME]

    def _record_node(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name):
            self.identifiers.add(node.id)
        elif isinstance(node, ast.Attribute):
            self.identifiers.add(node.attr)
        elif isinstance(node, ast.Import):
            self.imported_packages.update(alias.name.partition(".")[0] for alias in node.names)
            self.imported_module_names.update(alias.name.rpartition(".")[2] for alias in node.names)
            self.identifiers.update(alias.name.rpartition(".")[2] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = {alias.name for alias in node.names}
            self.imported_module_names |= {*names, *(node.module or "").split(".")}
            self.identifiers |= {*names, *(node.module or "").split(".")}
            self.imported_packages.add((node.module or "").partition(".")[0])

    def _compile_statement(self, statement: Statement) -> CodeType:
        module = ast.Module([statement.node], type_ignores=[])
        # Annotations are not evaluated, so a library that only they name need not be installed.
        flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        try:
            with warnings.catch_warnings(action="ignore"):
                code: CodeType = compile(module, statement.file_name, "exec", flags, dont_inherit=True)
        except (SyntaxError, RecursionError) as error:
            raise Guard([statement.file_name]).convert_error(error) from None
        return code


def _find_import_root(importer_path: Path, parts: Sequence[str], level: int) -> Path | None:
    """Return the directory of the program from which the module `parts` is imported, or None for a library."""
    directories = importer_path.resolve().parents
    if level > 0:
        return directories[level - 1]
    if parts[0] in sys.stdlib_module_names or parts[0] in _OWN_PACKAGES:
        return None
    for directory in directories[: _MAX_PARENT_COUNT + 1]:
        if directory != directories[0] and parts[0] in sys.modules:
            return None
        if _is_module(directory.joinpath(*parts)):
            return directory
    return None


def _is_module(stem: Path) -> bool:
    return stem.with_name(f"{stem.name}.py").is_file() or any(stem.glob("*.py"))
