"""The private names of Textual that `tui_bandit.ui.terminal` depends on. Any Textual release may remove one."""

import ast
import inspect
import pkgutil
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import tui_bandit
from tui_bandit.ui.terminal.line_screen import LineScreen

PACKAGE_DIRECTORY = Path(tui_bandit.__file__).parent
TERMINAL_DIRECTORY = PACKAGE_DIRECTORY / "ui" / "terminal"

# Each class, as "module:Class", with the members that the terminal package uses or overrides.
PRIVATE_MEMBERS = {
    "textual._xterm_parser:XTermParser": ("feed", "tick"),
    "textual.app:App": ("_driver", "_exit", "_sync_available"),
    "textual.drivers.linux_driver:LinuxDriver": (
        "_file",
        "_key_thread",
        "_must_signal_resume",
        "_sigtstp_application",
        "disable_input",
        "fileno",
        "process_message",
        "run_input_thread",
    ),
    "textual.screen:Screen": ("_compositor_refresh", "_extend_compose", "_refresh_layout"),
}


def list_private_members():
    members = []
    for class_path, member_names in PRIVATE_MEMBERS.items():
        members += [(class_path, member_name) for member_name in member_names]
    return members


def format_removal_message(name):
    return f"Textual {version('textual')} no longer has {name}, which tui_bandit/ui/terminal depends on."


def resolve_class(class_path):
    if "linux_driver" in class_path and sys.platform == "win32":
        pytest.skip("LinuxDriver requires termios")
    try:
        return pkgutil.resolve_name(class_path)
    except (ImportError, AttributeError):
        pytest.fail(format_removal_message(class_path), pytrace=False)


def list_member_names(textual_class):
    """Return the class attributes and the instance attributes, without creating an instance."""
    names = set(dir(textual_class))
    for base_class in textual_class.__mro__:
        constructor = vars(base_class).get("__init__")
        if inspect.isfunction(constructor):
            names.update(constructor.__code__.co_names)
    return names


def iter_syntax_nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def list_private_textual_imports(path):
    """Return the dotted name of each import in `path` that is from Textual and has a private component."""
    imported_names = []
    for node in iter_syntax_nodes(path):
        if isinstance(node, ast.Import):
            imported_names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            imported_names += [f"{node.module}.{alias.name}" for alias in node.names]

    private_names = []
    for imported_name in imported_names:
        package_name, *components = imported_name.split(".")
        if package_name == "textual" and any(map(is_private, components)):
            private_names.append(imported_name)
    return private_names


def list_private_attributes(path):
    """Return the private attributes that `path` accesses, and the private functions that it defines."""
    names = set()
    for node in iter_syntax_nodes(path):
        if isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            names.add(node.name)
    return set(filter(is_private, names))


@pytest.mark.parametrize(("class_path", "member_name"), list_private_members())
def test_textual_has_private_member(class_path, member_name):
    textual_class = resolve_class(class_path)

    if member_name not in list_member_names(textual_class):
        pytest.fail(format_removal_message(f"{class_path}.{member_name}"), pytrace=False)


@pytest.mark.parametrize("method_name", PRIVATE_MEMBERS["textual.screen:Screen"])
def test_overridden_screen_method_has_the_same_parameters(method_name):
    textual_method = getattr(resolve_class("textual.screen:Screen"), method_name)

    parameter_names = list(inspect.signature(getattr(LineScreen, method_name)).parameters)

    assert parameter_names == list(inspect.signature(textual_method).parameters)


@pytest.mark.parametrize(
    ("file_name", "class_path"),
    [
        ("base_app.py", "textual.app:App"),
        ("line_screen.py", "textual.screen:Screen"),
        ("driver.py", "textual.drivers.linux_driver:LinuxDriver"),
    ],
)
def test_every_inherited_private_member_in_use_is_listed(file_name, class_path):
    member_names = list_member_names(resolve_class(class_path))

    used_names = list_private_attributes(TERMINAL_DIRECTORY / file_name) & member_names

    assert used_names == set(filter(is_private, PRIVATE_MEMBERS[class_path]))


def test_every_private_import_is_listed():
    listed_names = {class_path.replace(":", ".") for class_path in PRIVATE_MEMBERS}

    imported_names = set()
    for path in TERMINAL_DIRECTORY.rglob("*.py"):
        imported_names.update(list_private_textual_imports(path))

    assert imported_names <= listed_names


def test_only_the_terminal_package_imports_private_textual_modules():
    violations = []
    for path in sorted(PACKAGE_DIRECTORY.rglob("*.py")):
        if not path.is_relative_to(TERMINAL_DIRECTORY):
            relative_path = path.relative_to(PACKAGE_DIRECTORY)
            violations += [f"{relative_path} imports {name}" for name in list_private_textual_imports(path)]

    assert violations == [], "Only tui_bandit/ui/terminal may import Textual's private names."
