"""`tui-bandit trace`: prints every step of one run."""

import sys
from typing import TYPE_CHECKING, Any

import click

from ..engine.errors import InputError
from ..rendering.styled_text import TextStyle
from . import options

if TYPE_CHECKING:
    from ..simulation.timeline import Timeline


@click.command("trace", cls=options.Command)
@options.problem_options
@options.create_agent_option("The algorithm")
@options.seed_option
@click.option("--steps", "raw_step_count", metavar="N", help="Let the agent take this many steps.")
@click.option(
    "--pulls",
    "raw_pulls",
    metavar="1:-1,2:1,3",
    help="Or force the arms, and the rewards where they are given.",
)
@options.create_format_option("text", "csv", "json")
@options.ascii_option
def print_trace(
    agents: tuple[str, ...],
    seed: str | None,
    raw_step_count: str | None,
    raw_pulls: str | None,
    output_format: str,
    **problem_options: Any,
) -> None:
    """Print one run's steps, each worked out."""
    from ..engine.parameters import parse_bounded_integer
    from ..engine.problem import Problem
    from ..engine.random_streams import resolve_seed
    from ..reports.trace import WRITERS
    from ..simulation.timeline import Timeline
    from ..simulation.tracing import iter_step_blocks
    from . import output

    specs = options.parse_agent_options(agents or options.DEFAULT_AGENTS)
    if len(specs) > 1:
        raise InputError(f"trace takes one agent, but --agent gives {len(specs)}.")
    spec = specs[0]
    problem = Problem(**options.build_problem_arguments(**problem_options))
    output.print_data_summary(problem)
    timeline = Timeline(problem, spec, resolve_seed(seed))

    if raw_pulls is not None and raw_step_count is None:
        _apply_pulls(timeline, raw_pulls)
        step_count = timeline.t
    elif raw_step_count is not None and raw_pulls is None:
        step_count = parse_bounded_integer("steps", raw_step_count, low=1, high=timeline.max_step)
    else:
        raise InputError("Give either --steps N or --pulls 1:-1,2:1,3.")

    if output_format == "text":
        click.echo(TextStyle.TEXT(f"{spec} on {timeline.problem.format_description()}, seed {timeline.seed}"))
    elif seed is None:  # CSV and JSON have no field for the generated seed.
        click.echo(f"seed {timeline.seed}", err=True)
    write_steps = WRITERS[output_format]
    write_steps(iter_step_blocks(timeline, step_count), sys.stdout)


def _apply_pulls(timeline: "Timeline", raw_pulls: str) -> None:
    from ..simulation.pull_parser import parse_pulls

    for arm, reward in parse_pulls(raw_pulls, timeline.problem):
        timeline.pull_arm(arm, reward)
