"""The options, start-up and autosave of the app, shared by `tui-bandit` and `tui-bandit serve`.

Imports are inside the functions, so that `--help` and the other commands do not load NumPy or Textual for them.
"""

import contextlib
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..engine.errors import InputError
from ..rendering import glyphs
from . import options

if TYPE_CHECKING:
    from ..course.lesson import Lesson
    from ..engine.spec import Spec
    from ..simulation.workspace import Workspace
    from ..ui.context import Role


app_options = options.combine_options(
    options.problem_options,
    options.create_agent_option("The algorithm, or up to six to race"),
    options.seed_option,
    click.option("--step", metavar="N", help="Open at this step."),
    click.option("--play", is_flag=True, help="Start playing at once."),
    click.option("--speed", metavar="N|max", help="Steps a second.  [default: 10]"),
    click.option("--theme", metavar="NAME", help="dark, light, projector, colorblind, terminal, or your own."),
    options.ascii_option,
    click.option("--open", "file", metavar="FILE", type=click.Path(path_type=Path), help="Open a run written with w."),
    click.option("--resume", is_flag=True, help="Go on with the run that was left last."),
    click.option("--lesson", metavar="NAME", help="Start a lesson, by its name, its number or its file."),
)


def load_lesson_option(name: str | None, workspace_options: dict[str, Any]) -> "Lesson | None":
    """Load the lesson that --lesson names, if any.

    Args:
        name: The value of --lesson: a lesson's name, number or path.
        workspace_options: The values of the options that `build_workspace` takes.

    Raises:
        InputError: If the lesson is invalid, or any of `workspace_options` is also given.
    """
    if name is None:
        return None
    if any(workspace_options.values()):
        raise InputError("A lesson sets up its own run, so --lesson goes with no option but --theme and --ascii.")
    from ..course.lesson import load_lesson

    return load_lesson(name)


def build_workspace(
    agents: tuple[str, ...],
    seed: str | None,
    step: str | None,
    play: bool,
    speed: str | None,
    file: Path | None,
    resume: bool,
    **problem_options: Any,
) -> "Workspace":
    """Create the app's initial workspace, or load it from a saved run.

    Args:
        agents: The values of --agent.
        seed: The value of --seed.
        step: The value of --step.
        play: Whether to start playing immediately.
        speed: The value of --speed, which overrides a saved run's speed.
        file: The value of --open.
        resume: Whether to load the latest autosave.
        **problem_options: The values of the options that define the problem.

    Raises:
        InputError: If a value is invalid, the options conflict, or the saved run cannot be read.
    """
    from dataclasses import replace

    from ..engine.parameters import parse_bounded_integer
    from ..simulation.workspace import parse_speed

    if file and resume:
        raise InputError("Give --open or --resume, not both.")
    if file or resume:
        workspace = _load_workspace(file, agents, seed, problem_options)
    else:
        workspace = _create_workspace(agents, seed, problem_options)
    if step is not None:
        session = workspace.active_session
        session.seek(parse_bounded_integer("step", step, low=0, high=session.timeline.max_step))

    view_state = replace(workspace.view_state, is_playing=play)
    if speed is not None:
        view_state = replace(view_state, speed=parse_speed(speed))
    return replace(workspace, view_state=view_state)


def _create_workspace(agents: tuple[str, ...], seed: str | None, problem_options: dict[str, Any]) -> "Workspace":
    from ..engine.problem import Problem
    from ..engine.random_streams import resolve_seed
    from ..simulation.session import Session
    from ..simulation.workspace import Workspace

    specs = options.parse_agent_options(agents or options.DEFAULT_AGENTS)
    problem = Problem(**options.build_problem_arguments(**problem_options))
    return Workspace([Session.create(problem, specs, resolve_seed(seed))])


def _load_workspace(
    path: Path | None, agents: tuple[str, ...], seed: str | None, problem_options: dict[str, Any]
) -> "Workspace":
    """Load the run at `path`, or the latest autosave. `agents` may only supply the run's custom agent classes."""
    from ..persistence import run_store

    specs = options.parse_agent_options(agents)
    has_builtin_agent = any(not spec.algorithm.is_custom for spec in specs)
    if has_builtin_agent or seed is not None or any(problem_options.values()):
        raise InputError("A saved run brings its own problem, agents and seed. Change them in the app, with s.")
    workspace = run_store.read_run(path, specs) if path else run_store.resume_latest_autosave(specs)
    _require_algorithms_used(specs, workspace)
    return workspace


def _require_algorithms_used(specs: "Sequence[Spec]", workspace: "Workspace") -> None:
    used_algorithms: set[type] = set()
    for session in workspace.sessions:
        for timeline in session.timelines:
            used_algorithms.update(spec.algorithm for spec in timeline.specs.values())
    for spec in specs:
        if spec.algorithm not in used_algorithms:
            raise InputError(f"The saved run does not use the agent {spec.algorithm.name}.")


def run_app(workspace: "Workspace", theme_name: str | None, lesson: "Lesson | None", role: "Role | None" = None) -> int:
    """Run the app, autosave its workspace however it exits, and return its exit status.

    Raises:
        InputError: If `theme_name` cannot be loaded, or there is no terminal.
    """
    with _exclude_from_garbage_collection():
        from ..ui.app import BanditApp

    app = BanditApp(workspace, lesson, theme_name=theme_name, role=role)
    require_terminal()
    app.run_with_cleanup(lambda: _autosave_and_report(app.role, app.get_workspace()))
    return app.return_code or 0


@contextlib.contextmanager
def _exclude_from_garbage_collection() -> Iterator[None]:
    """Run imports without the cycle collector, then freeze their objects, so that no later collection delays a key."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _autosave_and_report(role: "Role", workspace: "Workspace") -> None:
    try:
        is_saved = role.write_autosave(workspace)
    except InputError as error:
        _write_to_stderr(f"The run was not kept. {error}")
        return
    if is_saved:
        _write_to_stderr(f"tui-bandit --resume goes on from step {workspace.active_session.t}.")


def _write_to_stderr(message: str) -> None:
    line = f"{glyphs.transliterate_text(message)}\n"
    with contextlib.suppress(OSError):  # The terminal may have been closed.
        os.write(sys.stderr.fileno(), line.encode(errors="replace"))


def require_terminal() -> None:
    """Raise InputError unless all three standard streams are a terminal that can run the app."""
    streams = (sys.stdin, sys.stdout, sys.stderr)
    is_interactive = all(stream is not None and stream.isatty() for stream in streams)
    if not is_interactive or os.environ.get("TERM") == "dumb":
        raise InputError("The live app needs a terminal. Without one, use 'tui-bandit trace' or 'tui-bandit run'.")
