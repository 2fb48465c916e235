"""`tui-bandit list`, which prints every name that the options accept.

Imports are inside the functions, so that the other commands start without them.
"""

import click

from ..rendering.styled_text import TextStyle, create_blank, format_table
from . import options

_Row = tuple[str, str]  # A name and its description.
_INDENT_WIDTH = 2


@click.command("list", cls=options.Command)
@options.ascii_option
def list_names() -> None:
    """Show the agents with their parameters, the figures, the lessons, the themes and the kept runs."""
    from ..persistence.run_store import MIN_AUTOSAVE_COUNT, list_autosaves
    from ..rendering.themes import ThemeRegistry, get_user_theme_directory

    _print_section("Agents, as --agent NAME:key=value,... with their defaults", _build_agent_rows())
    _print_section("Figures, as tui-bandit figure NAME", _build_figure_rows())
    _print_section("Lessons, as --lesson NAME", _build_lesson_rows())

    theme_registry = ThemeRegistry()
    theme_rows = [(name, "") for name in theme_registry.themes]
    _print_section(f"Themes (yours go in {get_user_theme_directory()})", theme_rows)

    autosave_paths = list_autosaves()
    autosave_rows = [(str(path), "") for path in autosave_paths[:MIN_AUTOSAVE_COUNT]]
    if len(autosave_paths) > MIN_AUTOSAVE_COUNT:
        autosave_rows.append((f"and {len(autosave_paths) - MIN_AUTOSAVE_COUNT} older in the same directory", ""))
    if autosave_rows:
        _print_section("Kept runs, newest first: --resume opens the first, --open FILE any", autosave_rows)

    for message in theme_registry.load_errors.values():
        click.echo(TextStyle.TEXT(message), err=True)


def _build_agent_rows() -> list[_Row]:
    from ..engine.agents import AGENTS
    from ..engine.parameters import format_value

    rows = []
    for name, agent_class in AGENTS.items():
        rows.append((name, agent_class.about))
        for parameter in agent_class.parameters:
            assignment = f"  {parameter.name}={format_value(parameter.default)}"
            description = f"  {parameter.about}: {parameter.allowed_text}"
            rows.append((assignment, description))
    return rows


def _build_figure_rows() -> list[_Row]:
    from ..testbed.figures import FIGURES

    return [(name, figure.title) for name, figure in FIGURES.items()]


def _build_lesson_rows() -> list[_Row]:
    from ..course.lesson_catalog import read_lesson_titles
    from ..course.progress import list_completed_lessons

    completed_names = list_completed_lessons()
    rows = []
    for name, title in read_lesson_titles().items():
        if name in completed_names:
            title += " (finished)"
        rows.append((name, title))
    return rows


def _print_section(heading: str, rows: list[_Row]) -> None:
    click.echo(TextStyle.TEXT(heading))
    cells = [[TextStyle.TEXT(name), TextStyle.TEXT(description)] for name, description in rows]
    for line in format_table(cells, left_aligned_count=2):
        indented_line = create_blank(_INDENT_WIDTH) + line
        click.echo(str(indented_line).rstrip())
    click.echo()
