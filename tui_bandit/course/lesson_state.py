"""The state that a lesson displays, and how a page's setup changes it."""

from dataclasses import dataclass, replace
from typing import Any, Self

from ..engine.errors import InputError, create_unknown_name_error
from ..engine.parameters import parse_bounded_integer
from ..engine.problem import Problem
from ..engine.problem_parameters import PROBLEM_PARAMETERS
from ..engine.random_streams import SEED
from ..engine.spec import Spec, parse_sweeps
from ..fileio import toml_reader
from ..persistence import run_format
from ..simulation.pull_parser import parse_pulls
from ..simulation.session import LAST_STEP_PHASE, Session
from ..simulation.workspace import VIEW_NAMES, ViewState, Workspace, parse_speed
from ..testbed.figures import Figure, create_custom_figure, find_figure
from .lesson_format import Setup

MAX_LESSON_STEP = 100_000
MAX_SIMULATION_COST = 5_000_000  # Steps × agents × arms, summed over the pages. It bounds a lesson's load time.

_INITIAL_AGENT = "egreedy"
_INITIAL_SEED = 0
_CUSTOM_FIGURE_NAME = "own"
_RUN_CHANGING_KEYS = frozenset({"problem", "seed", "restart", "agent", "pulls", "step", "third"})


@dataclass(frozen=True)
class LessonState:
    """What a lesson displays at one point.

    Attributes:
        serialized_run: The workspace as a saved run, so that the learner's actions cannot modify it.
        figure: The testbed figure that is open, if any.
        is_zoomed: Whether the figure shows only its first steps.
    """

    serialized_run: bytes
    figure: Figure | None = None
    is_zoomed: bool = False

    @classmethod
    def create_initial(cls) -> Self:
        """Return the state before a lesson's first page."""
        session = Session.create(Problem(), parse_sweeps([_INITIAL_AGENT]), _INITIAL_SEED)
        return cls(run_format.serialize_workspace(Workspace([session])))

    def load_workspace(self) -> Workspace:
        """Return a new copy of the workspace."""
        return run_format.deserialize_workspace(self.serialized_run)

    def apply_setup(self, setup: Setup) -> "LessonState":
        """Return the state after `setup`.

        Raises:
            InputError: A value of `setup` is invalid for this run.
        """
        if not setup:
            return self
        workspace = self.load_workspace()
        session = _configure_session(workspace.active_session, setup)
        _advance_session(session, setup)
        figure = self._select_figure(session, setup)
        view_state = _update_view_state(workspace.view_state, setup, session.timeline.problem)

        is_zoomed = setup.is_zoomed
        if is_zoomed is None:
            is_zoomed = self.is_zoomed and figure == self.figure
        serialized_run = run_format.serialize_workspace(Workspace([session], view_state))
        return LessonState(serialized_run, figure, is_zoomed)

    def _select_figure(self, session: Session, setup: Setup) -> Figure | None:
        """Return the figure that `setup` names. Otherwise the current figure stays open until the run changes."""
        if setup.figure_name == _CUSTOM_FIGURE_NAME:
            return create_custom_figure(session.specs, session.timeline.problem)
        if setup.figure_name:
            return find_figure(setup.figure_name)
        if setup.present_keys & _RUN_CHANGING_KEYS:
            return None
        return self.figure


def validate_simulation_cost(cost: int) -> None:
    """Raise `InputError` if `cost`, in steps × agents × arms, exceeds `MAX_SIMULATION_COST`."""
    if cost > MAX_SIMULATION_COST:
        raise InputError(
            f"steps × agents × arms, summed over the pages, must be at most {MAX_SIMULATION_COST:,}, not {cost:,}."
        )


def is_task_complete(task: Setup, goal: Workspace, current: Workspace) -> bool:
    """Return whether the learner has done everything that `task` asks.

    Args:
        task: The page's `then` table.
        goal: The workspace after the scripted task.
        current: The learner's workspace.

    Returns:
        False always if `task` has a key whose completion is not detected, such as `figure`.
    """
    session = current.active_session
    goal_session = goal.active_session
    is_complete_by_key = {
        "step": session.t >= goal_session.t,
        "restart": session.t == goal_session.t,
        "third": (session.t, session.step_phase) >= (goal_session.t, goal_session.step_phase),
        "agent": session.specs == goal_session.specs,
        "pulls": _has_matching_pulls(task, goal_session, session),
        "hidden": current.view_state.values_hidden == goal.view_state.values_hidden,
        "view": current.view_state.view_name == goal.view_state.view_name,
        "arm": current.view_state.selected_arm == goal.view_state.selected_arm,
    }
    return all(is_complete_by_key.get(key, False) for key in task.present_keys)


def _has_matching_pulls(task: Setup, goal_session: Session, session: Session) -> bool:
    if task.pulls is None or session.t != goal_session.t:
        return False
    pull_count = task.pulls.count(",") + 1
    task_steps = slice(goal_session.t - pull_count, goal_session.t)
    return session.timeline.arms[task_steps] == goal_session.timeline.arms[task_steps]


def _configure_session(session: Session, setup: Setup) -> Session:
    """Apply the keys `problem`, `seed`, `restart` and `agent`. Return a new session if they restart the run."""
    needs_restart = bool(setup.restarts_run)

    specs = session.specs
    if setup.agents is not None:
        specs = _parse_agents(setup.agents)
        # Only a single agent can take over a single run.
        if len(specs) > 1 or len(session.specs) > 1:
            needs_restart = True

    seed = session.timeline.seed
    if setup.seed is not None:
        seed = SEED.parse_integer(setup.seed)
        needs_restart = True

    problem = session.timeline.problem
    if setup.problem_options is not None:
        problem = _parse_problem(setup.problem_options)
        needs_restart = True

    if needs_restart:
        return Session.create(problem, specs, seed)
    if setup.agents:
        session.change_spec(specs[0])
    return session


def _parse_agents(agents: str | list[Any]) -> list[Spec]:
    if isinstance(agents, str):
        agents = [agents]
    if not agents:
        raise InputError("agent must not be an empty list.")
    return parse_sweeps(map(str, agents))


def _parse_problem(problem_table: dict[str, Any]) -> Problem:
    allowed_keys = [parameter.field_name for parameter in PROBLEM_PARAMETERS]
    table = {key.replace("-", "_"): value for key, value in problem_table.items()}
    table = toml_reader.normalize_keys(table, "problem key", allowed_keys)
    options: dict[str, Any] = {key: _format_option_value(value) for key, value in table.items()}
    return Problem(**options)


def _format_option_value(value: object) -> str:
    """Format a TOML value in command-line syntax: [[1, 2], [3, 4]] becomes "1,2;3,4"."""
    if not isinstance(value, list):
        return str(value)
    is_nested = any(isinstance(item, list) for item in value)
    separator = ";" if is_nested else ","
    return separator.join(map(_format_option_value, value))


def _advance_session(session: Session, setup: Setup) -> None:
    """Apply the keys `pulls`, `step` and `third`, in that order."""
    problem = session.timeline.problem
    if setup.pulls is not None:
        if session.is_race:
            raise InputError(f"pulls needs a single agent, not a race of {len(session.specs)}.")
        for arm, reward in parse_pulls(setup.pulls, problem):
            session.pull_arm(arm, reward)
    if setup.step is not None:
        step = parse_bounded_integer("step", setup.step, low=0, high=MAX_LESSON_STEP)
        validate_simulation_cost(step * len(session.specs) * problem.arms)
        session.seek(step)
    if setup.step_phase is not None:
        session.step_phase = parse_bounded_integer("third", setup.step_phase, low=0, high=LAST_STEP_PHASE)


def _update_view_state(view_state: ViewState, setup: Setup, problem: Problem) -> ViewState:
    """Return `view_state` after the keys `view`, `hidden`, `arm` and `speed`."""
    if setup.view_name is not None:
        view_name = setup.view_name.lower()
        if view_name not in VIEW_NAMES:
            raise create_unknown_name_error("view", view_name, VIEW_NAMES)
        view_state = replace(view_state, view_name=view_name)
    if setup.values_hidden is not None:
        view_state = replace(view_state, values_hidden=setup.values_hidden)

    arm_number = setup.arm_number
    if arm_number is None:
        arm_number = min(view_state.selected_arm + 1, problem.arms)  # A new problem may have fewer arms.
    view_state = replace(view_state, selected_arm=problem.parse_arm(arm_number))

    if setup.speed is not None:
        view_state = replace(view_state, speed=parse_speed(setup.speed))
    return view_state
