"""Finds a program's other classes, functions and reward sites in its syntax trees, without executing any."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.errors import InputError, create_unknown_name_error
from ..syntax.reward_sites import RewardSite
from ..syntax.source import read_statements
from .program import Program, SourceFile

_MAX_NEARBY_FILE_COUNT = 200


class Definition(NamedTuple):
    """A top-level class or function."""

    path: Path
    node: ast.ClassDef | ast.FunctionDef


class Catalog:
    """The definitions of one program, and of the files near it."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def list_own_definitions(self) -> list[Definition]:
        """Return the definitions in the main file and in the files that it imports."""
        definitions: list[Definition] = []
        for file in self._list_own_files():
            definitions += _iter_definitions(file.path, [statement.node for statement in file.statements])
        return definitions

    def list_nearby_definitions(self) -> list[Definition]:
        """Return the definitions in the other files of its directory and of the directories in that."""
        own_paths = {file.path.resolve() for file in self._list_own_files()}
        definitions: list[Definition] = []
        for path in self._nearby_paths:
            if path.resolve() not in own_paths:
                with suppress(InputError):
                    definitions += _iter_definitions(path, [statement.node for statement in read_statements(path)])
        return definitions

    def find_definition(self, name: str) -> Definition:
        """Return the definition `Name` or `module.Name`. The program's own files take precedence.

        Raises:
            InputError: If there is none, or several.
        """
        module_name, _, own_name = name.rpartition(".")
        known_names = []
        for list_definitions in (self.list_own_definitions, self.list_nearby_definitions):
            definitions = list_definitions()
            known_names += [definition.node.name for definition in definitions]
            matches = {item.path: item for item in definitions if item.node.name == own_name}
            if module_name:
                matches = {path: item for path, item in matches.items() if self._get_module_name(path) == module_name}
            if self._program.path in matches:
                return matches[self._program.path]
            if len(matches) > 1:
                names = " or ".join(f"{self._get_module_name(path)}.{own_name}" for path in matches)
                raise InputError(f"{len(matches)} files define {own_name}. Write {names}.")
            if matches:
                return next(iter(matches.values()))
        raise create_unknown_name_error("class", name, known_names)

    def load_definition(self, definition: Definition) -> Any:
        return self._program.load_definition(definition.node.name, definition.path)

    def list_python_2_files(self) -> list[str]:
        files = self._program.list_files()
        return [file.path.name for file in files if any(statement.is_python_2 for statement in file.statements)]

    def get_loop_variables(self) -> dict[str, Any]:
        return self._program.get_file(self._program.path).get_loop_variables()

    def has_string(self, text: str) -> bool:
        """Return whether `text` is a string literal in the program."""
        nodes = (node for definition in self.list_own_definitions() for node in ast.walk(definition.node))
        return any(isinstance(node, ast.Constant) and node.value == text for node in nodes)

    def list_reward_sites(self, function_names: Iterable[str]) -> list[RewardSite]:
        """Return the sites that functions with these names may reach, best first."""
        reached_names = set(function_names)
        pending_names = list(reached_names)
        while pending_names:
            new_names = self._used_names_by_function.get(pending_names.pop(), set()) - reached_names
            reached_names |= new_names
            pending_names += new_names
        sites: dict[str, RewardSite] = {}
        for file in self._list_own_files():
            for site in file.reward_sites:
                if site.function_name in reached_names or site.function_name == "__call__":
                    sites.setdefault(site.key, site)
        return sorted(sites.values(), key=lambda site: site.kind)

    @cached_property
    def _used_names_by_function(self) -> dict[str, set[str]]:
        names: dict[str, set[str]] = {}
        for definition in self.list_own_definitions():
            for function in ast.walk(definition.node):
                if isinstance(function, ast.FunctionDef):
                    names.setdefault(function.name, set()).update(list_identifiers(function))
        return names

    @cached_property
    def _nearby_paths(self) -> list[Path]:
        directory = self._program.path.parent
        paths = [*sorted(directory.glob("*.py")), *sorted(directory.glob("[!.]*/*.py"))]
        return paths[:_MAX_NEARBY_FILE_COUNT]

    def _list_own_files(self) -> list[SourceFile]:
        """Return the files read so far, and those that only the main file's experiment imports."""
        main_file = self._program.get_file(self._program.path)
        for path in self._nearby_paths:
            if path.stem in main_file.imported_module_names:
                with suppress(InputError):
                    self._program.get_file(path)
        return self._program.list_files()

    def _get_module_name(self, path: Path) -> str:
        directory = self._program.path.parent.resolve()
        if not path.resolve().is_relative_to(directory):
            return path.stem
        return ".".join(path.resolve().relative_to(directory).with_suffix("").parts)


def list_identifiers(node: ast.AST) -> set[str]:
    """Return the names of the variables, attributes and functions in `node`."""
    names = set()
    for child in ast.walk(node):
        if isinstance(child, ast.Name):
            names.add(child.id)
        elif isinstance(child, ast.Attribute):
            names.add(child.attr)
        elif isinstance(child, ast.FunctionDef):
            names.add(child.name)
    return names


def _iter_definitions(path: Path, nodes: Iterable[ast.stmt]) -> Iterator[Definition]:
    return (Definition(path, node) for node in nodes if isinstance(node, ast.ClassDef | ast.FunctionDef))
