"""Timelines and workspaces in a known state, and Hypothesis strategies for the commands that modify them."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from tui_bandit.engine.problem import Problem
from tui_bandit.engine.spec import parse_spec, parse_sweeps
from tui_bandit.simulation.session import Session
from tui_bandit.simulation.timeline import Timeline
from tui_bandit.simulation.workspace import Workspace

COMMAND_ARM_COUNT = 4  # A timeline needs this many arms to accept every command in `timeline_commands`.


class TimelineCommand(NamedTuple):
    method_name: str
    arguments: tuple

    def apply_to(self, timeline):
        return getattr(timeline, self.method_name)(*self.arguments)


def _build_commands(method_name, *argument_strategies):
    return st.builds(TimelineCommand, st.just(method_name), st.tuples(*argument_strategies))


agent_specs = st.sampled_from(
    ["ucb", "gradient", "etc:m=2", "egreedy:alpha=0.3,unbiased=true", "optimistic", "thompson", "swucb:window=9"]
).map(parse_spec)
problem_variants = st.sampled_from([{}, {"drift": 0.05, "switch_every": 90}, {"situations": 3}])
timeline_commands = st.one_of(
    _build_commands("seek", st.integers(0, 1200)),
    _build_commands("pull_arm", st.integers(0, COMMAND_ARM_COUNT - 1), st.sampled_from([None, 1.0])),
    _build_commands("change_spec", agent_specs),
)


def create_timeline(spec="egreedy", step_count=0, *, seed=0, **problem_options):
    timeline = Timeline(Problem(**problem_options), parse_spec(spec), seed)
    timeline.seek(step_count)
    return timeline


def create_workspace(step_count=0, agents=("egreedy",), *, seed=5, **problem_options):
    session = Session.create(Problem(**problem_options), parse_sweeps(agents), seed)
    session.seek(step_count)
    return Workspace([session])


def capture_state(timeline):
    """Return everything that the screen displays of a timeline's current step, as comparable values."""
    snapshot = timeline.current_snapshot
    tables = snapshot.agent.get_learned_tables() | snapshot.agent.get_selection_tables()
    curves = timeline.plot_samples.get_curves(snapshot, max(snapshot.t, 1))
    state = {
        "t": snapshot.t,
        "spec": snapshot.spec,
        "totals": snapshot.totals,
        "true_values": snapshot.bandit.q_star.tolist(),
        "tables": {name: table.tolist() for name, table in tables.items()},
        "curves": np.array(curves).tolist(),
    }
    last_step = timeline.get_last_step()
    if last_step is not None:
        state["last_step"] = last_step.explain_phases()
    return state
