"""The names and titles of the built-in lessons. It imports no simulation code, so that the menu opens quickly."""

import tomllib
from pathlib import Path

_BUILTIN_LESSON_DIRECTORY = Path(__file__).parent / "lessons"


def list_builtin_lessons() -> dict[str, Path]:
    """Return the built-in lesson files by name, in course order. The file 08-ucb.toml has the name "ucb"."""
    paths_by_name = {}
    for path in sorted(_BUILTIN_LESSON_DIRECTORY.glob("*.toml")):
        _, _, name = path.stem.partition("-")
        paths_by_name[name] = path
    return paths_by_name


def read_lesson_titles() -> dict[str, str]:
    """Return the title of each built-in lesson, by name. Only the keys before the first page are parsed."""
    titles = {}
    for name, path in list_builtin_lessons().items():
        header, _, _ = path.read_text("utf-8").partition("\n[[page]]")
        titles[name] = tomllib.loads(header)["title"]
    return titles
