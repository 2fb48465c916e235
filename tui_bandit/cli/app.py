"""`tui-bandit` without a subcommand, which starts the live app."""

from typing import Any

import click

from ..engine.errors import InputError
from . import launch, options


class _RootGroup(options.Group):
    """Imports the subcommands only when one is named or listed, so that they do not delay the app's first frame."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self._add_subcommands()
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._add_subcommands()
        return super().list_commands(ctx)

    def _add_subcommands(self) -> None:
        from .check import check_submissions
        from .listing import list_names
        from .run import compare_agents, draw_figure
        from .serve import serve_class
        from .trace import print_trace

        for command in (print_trace, compare_agents, draw_figure, check_submissions, serve_class, list_names):
            self.add_command(command)


@click.group(
    "tui-bandit",
    cls=_RootGroup,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND]",
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": str.lower,
        "max_content_width": 100,
    },
)
@launch.app_options
@click.version_option(package_name="tui-bandit", message="%(prog)s %(version)s")
@click.pass_context
def root_command(context: click.Context, /, theme: str | None, lesson: str | None, **workspace_options: Any) -> None:
    """Watch a multi-armed bandit learn, step by step. Press ? in the app for its keys."""
    if context.invoked_subcommand:
        if any(context.params.values()):
            raise InputError(f"Put the options after the command: tui-bandit {context.invoked_subcommand} --…")
        return
    loaded_lesson = launch.load_lesson_option(lesson, workspace_options)
    workspace = launch.build_workspace(**workspace_options)
    exit_code = launch.run_app(workspace, theme, loaded_lesson)
    context.exit(exit_code)
