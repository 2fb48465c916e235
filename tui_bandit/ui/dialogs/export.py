"""The dialogs of the `w` key, which writes a run, its steps as CSV, or the screen as SVG."""

import asyncio
import io
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from ...engine.errors import InputError
from ...fileio.atomic_write import open_atomic
from ...persistence import run_format, run_store
from ...reports.step_csv import write_steps_csv
from ...simulation.workspace import Workspace
from ..context import HostScreen
from .menu import MenuDialog, MenuItem
from .prompt import PromptDialog

_CSV_SUFFIX = ".csv"
_SVG_SUFFIX = ".svg"
_NORMAL_ANSI_COLORS = range(8)
_BRIGHT_ANSI_COLORS = range(8, 16)

# Rich's default template loads a font from the network.
_SVG_TEMPLATE = """\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">
<style>
.{unique_id}-matrix {{ font: {char_height}px/{line_height}px "DejaVu Sans Mono", Menlo, Consolas, monospace }}
.{unique_id}-title {{ font: bold 18px sans-serif }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">
{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
"""

_ContentWriter = Callable[[BinaryIO], object]


class FileExporter:
    """Prompts for a path, confirms an overwrite, and writes the format that the path's suffix selects."""

    def __init__(self, screen: HostScreen, workspace: Workspace | None) -> None:
        """Create an exporter.

        Args:
            screen: The screen that displays the dialogs, and that an SVG file depicts.
            workspace: The run to write, or None if SVG is the only available format.
        """
        self._screen = screen
        self._workspace = workspace
        if workspace is None:
            self._default_suffix = _SVG_SUFFIX
            self._instructions = "A picture of the screen."
        else:
            self._default_suffix = run_store.RUN_FILE_SUFFIX
            self._instructions = (
                "End the name in .csv for a table of the steps, or in .svg for a picture of the screen."
            )

    async def prompt_for_path(self, default_stem: str) -> None:
        default_name = default_stem + self._default_suffix
        dialog = PromptDialog("Write to a file", self._instructions, self._parse_path, default_name)
        await self._screen.open_dialog(dialog, self._write_or_confirm)

    def _parse_path(self, text: str) -> Path:
        try:
            path = Path(text.strip()).expanduser()
            if not path.suffix:
                path = path.with_suffix(self._default_suffix)
            parent_exists = path.parent.is_dir()
            is_directory = path.is_dir()
        except (ValueError, RuntimeError, OSError):
            raise InputError("That is not a valid file name.") from None
        if is_directory:
            raise InputError(f"{path} is a directory.")
        if not parent_exists:
            raise InputError(f"There is no directory {path.parent}.")
        self._validate_suffix(path.suffix.lower())
        return path

    def _validate_suffix(self, suffix: str) -> None:
        if self._workspace is None and suffix != _SVG_SUFFIX:
            raise InputError("This screen can only be written as an image, so the file name must end in .svg.")

    def _write_or_confirm(self, path: Path) -> str | None:
        if not path.exists():
            return self._start_writing(path, overwrite=False)

        def handle_confirmation(is_confirmed: bool) -> str | None:
            if not is_confirmed:
                return None
            return self._start_writing(path, overwrite=True)

        choices = [MenuItem("keep it", "write nothing", False), MenuItem("replace it", "the old file is lost", True)]
        dialog = MenuDialog(f"{path.name} exists", choices)
        self._screen.app.call_later(self._screen.open_dialog, dialog, handle_confirmation)
        return None

    def _start_writing(self, path: Path, *, overwrite: bool) -> str:
        write_content = self._capture_content(path.suffix.lower())
        self._screen.app.run_worker(self._write_in_thread(path, write_content, overwrite), exit_on_error=True)
        return f"Writing {path}…"

    def _capture_content(self, suffix: str) -> _ContentWriter:
        """Copy the content immediately, because the run may continue while the file is written."""
        if self._workspace is None or suffix == _SVG_SUFFIX:
            svg_bytes = _render_svg(self._screen).encode()
            return lambda file: file.write(svg_bytes)
        run_bytes = run_format.serialize_workspace(self._workspace)
        if suffix == _CSV_SUFFIX:
            return lambda file: write_steps_csv(run_format.deserialize_workspace(run_bytes).active_session, file)
        return lambda file: file.write(run_bytes)

    async def _write_in_thread(self, path: Path, write_content: _ContentWriter, overwrite: bool) -> None:
        try:
            await asyncio.to_thread(_write_file, path, write_content, overwrite)
        except InputError as error:
            self._screen.show_error(str(error))
            return
        message = f"Wrote {path}."
        if path.suffix.lower() not in (_CSV_SUFFIX, _SVG_SUFFIX):
            message += " --open brings it back."
        self._screen.redraw_with_message(message)


class TableExporter(FileExporter):
    """Writes the CSV table that `format_table` returns."""

    def __init__(self, screen: HostScreen, format_table: Callable[[], bytes], instructions: str) -> None:
        super().__init__(screen, workspace=None)
        self._format_table = format_table
        self._default_suffix = _CSV_SUFFIX
        self._instructions = instructions

    def _validate_suffix(self, suffix: str) -> None:
        if suffix != _CSV_SUFFIX:
            raise InputError("The file name must end in .csv.")

    def _capture_content(self, suffix: str) -> _ContentWriter:
        content = self._format_table()
        return lambda file: file.write(content)


def _write_file(path: Path, write_content: _ContentWriter, overwrite: bool) -> None:
    with open_atomic(path, overwrite) as file:
        write_content(file)


def _render_svg(screen: HostScreen) -> str:
    console = Console(file=io.StringIO(), record=True, width=len(screen.lines[0]), color_system="truecolor")
    styles = screen.context.rich_styles
    for line in screen.lines:
        spans = [(text, styles[style_code]) for text, style_code in line.iter_spans()]
        console.print(Text.assemble(*spans), no_wrap=True)
    colors = screen.context.active_theme.colors
    palette = screen.app.ansi_theme_dark
    terminal_theme = TerminalTheme(
        background=colors["background"].get_truecolor(palette, foreground=False),
        foreground=colors["text"].get_truecolor(palette),
        normal=[palette.ansi_colors[index] for index in _NORMAL_ANSI_COLORS],
        bright=[palette.ansi_colors[index] for index in _BRIGHT_ANSI_COLORS],
    )
    return console.export_svg(title="tui-bandit", theme=terminal_theme, code_format=_SVG_TEMPLATE)
