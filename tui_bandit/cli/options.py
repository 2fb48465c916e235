"""The options and the error handling that all commands share."""

import io
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..engine.errors import InputError
from ..rendering import glyphs
from ..rendering.capabilities import TerminalCapabilities, use_capabilities
from ..rendering.styled_text import TextStyle

if TYPE_CHECKING:
    from ..engine.agents.base import Agent
    from ..engine.spec import Spec

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

DEFAULT_AGENTS = ("egreedy",)

_INVALID_INPUT_EXIT_CODE = 2
_INTERRUPTED_EXIT_CODE = 130  # The shell's convention: 128 + SIGINT.


class _InvalidInputError(click.ClickException):
    """An `InputError` that click prints without a traceback or a usage line."""

    exit_code = _INVALID_INPUT_EXIT_CODE


class Command(click.Command):
    """A command that applies `--ascii`, and converts `InputError` and Ctrl+C to exit codes."""

    def invoke(self, ctx: click.Context) -> Any:
        is_ascii_only = ctx.params.pop("ascii", False) or ctx.meta.get("ascii", False)  # Subcommands share `meta`.
        ctx.meta["ascii"] = is_ascii_only
        capabilities = TerminalCapabilities.from_stream(sys.stdout, is_ascii_only)
        ctx.with_resource(use_capabilities(capabilities))

        # CSV and JSON are always UTF-8. Other text is transliterated for the original encoding, which
        # `capabilities` has recorded.
        is_subcommand = ctx.parent is not None
        if is_subcommand and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")

        try:
            result = super().invoke(ctx)
            sys.stdout.flush()  # Flush inside click's handler, which exits silently on a closed pipe.
            return result
        except InputError as error:
            # Styling a line escapes its control characters, and transliterates it.
            printable_lines = [str(TextStyle.TEXT(line)) for line in str(error).split("\n")]
            raise _InvalidInputError("\n".join(printable_lines)) from None
        except KeyboardInterrupt:
            raise click.exceptions.Exit(_INTERRUPTED_EXIT_CODE) from None


class Group(Command, click.Group):
    """A command group with the behavior of `Command`."""


def combine_options(*options: Decorator) -> Decorator:
    """Return one decorator that adds `options`, which the help lists in the same order."""

    def add_options(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return add_options


def create_format_option(*format_names: str) -> Decorator:
    """Return the `--format` option. The first of `format_names` is its default."""
    format_choice = click.Choice(format_names, case_sensitive=False)
    return click.option("--format", "output_format", type=format_choice, default=format_names[0], show_default=True)


def create_agent_option(help_prefix: str) -> Decorator:
    """Return the repeatable `--agent` option, which is passed to the command as `agents`."""
    examples = "such as ucb:c=2, egreedy:epsilon=1/16 or FILE.py:Class. 'tui-bandit list' has them all."
    return click.option("--agent", "agents", metavar="SPEC", multiple=True, help=f"{help_prefix}, {examples}")


ascii_option = click.option("--ascii", is_flag=True, help="Write ASCII only. Chosen anyway where it is needed.")
seed_option = click.option("--seed", metavar="N", help="Fixes all luck. Without it, one is picked and shown.")
problem_options = combine_options(
    click.option("--bandit", metavar="gaussian|bernoulli", help="How rewards are drawn.  [default: gaussian]"),
    click.option("--arms", metavar="K", help="How many arms.  [default: 10]"),
    click.option("--means", metavar="-1,0.5,2", multiple=True, help="The true values; repeat it for each situation."),
    click.option("--means-from", metavar="normal:0,1", help="Or draw them: normal:MEAN,SD uniform:LOW,HIGH beta:A,B."),
    click.option("--noise", metavar="SD", help="Standard deviation of a reward, or one for each arm.  [default: 1]"),
    click.option("--offset", metavar="X", help="Added to every true value."),
    click.option("--drift", metavar="SD", help="Each true value takes a random step of this size every step."),
    click.option("--switch-every", metavar="N", help="The true values change suddenly after every N steps."),
    click.option("--situations", metavar="N", help="Sets of true values, of which each step draws one."),
    click.option("--cue", metavar="shown|hidden", help="Whether the agent is told the situation.  [default: shown]"),
    click.option(
        "--data", metavar="FILE", type=click.Path(path_type=Path), help="Make the arms from a CSV or .xlsx file."
    ),
    click.option("--sheet", metavar="NAME", help="In a spreadsheet with several sheets: the one to read."),
    click.option("--in-order", is_flag=True, help="Replay a wide table row by row, not at random."),
    click.option("--layout", metavar="long|wide", help="A row for each pull, or a column for each arm."),
    click.option("--arm-columns", metavar="A,B", help="In a table with a column for each arm: those columns."),
    click.option("--arm-column", metavar="NAME", help="In a table with a row for each pull: the arm's column."),
    click.option("--reward-column", metavar="NAME", help="And the reward's."),
    click.option("--count-column", metavar="NAME", help="In a table of totals: the number of pulls, such as visitors."),
)


def parse_agent_options(spec_texts: Sequence[str]) -> list["Spec"]:
    """Parse the values of `--agent`. This is the only function of the command line that loads a user's code."""
    from ..engine.spec import parse_sweeps

    specs = parse_sweeps(spec_texts, _load_agent_class)
    for algorithm in dict.fromkeys(spec.algorithm for spec in specs):
        for line in algorithm.recognition_report:
            click.echo(glyphs.transliterate_text(line), err=True)
    return specs


def _load_agent_class(file_name: str, class_name: str, assignments: Mapping[str, str]) -> type["Agent"]:
    from ..plugins.loader import load_agent_class

    return load_agent_class(file_name, class_name, assignments)


def build_problem_arguments(
    means: tuple[str, ...],
    data: Path | None,
    in_order: bool,
    arm_column: str | None,
    reward_column: str | None,
    layout: str | None,
    arm_columns: str | None,
    count_column: str | None,
    sheet: str | None,
    **other_options: Any,
) -> dict[str, Any]:
    """Convert the values of `problem_options` to keyword arguments for `Problem`.

    Raises:
        InputError: The `--data` file is invalid, or an option that requires `--data` is used without it.
    """
    arguments = other_options | {"means": None}
    if means:
        arguments["means"] = ";".join(means)  # One row for each situation.
    if data:
        from ..fileio.dataset_reader import read_data

        arguments["data"] = read_data(
            data,
            in_order,
            arm_column,
            reward_column,
            layout=layout,
            arm_columns=arm_columns,
            count_column=count_column,
            sheet=sheet,
        )
    elif in_order or arm_column or reward_column or layout or arm_columns or count_column or sheet:
        raise InputError("--in-order, --layout, --sheet and the column options go with --data FILE.")
    return arguments
