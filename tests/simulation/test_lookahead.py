import random

import pytest

from tests.support.custom_agents import EXAMPLE_PATH
from tests.support.timelines import TimelineCommand
from tui_bandit import api
from tui_bandit.engine.errors import InputError
from tui_bandit.simulation.lookahead import LookaheadStepper
from tui_bandit.simulation.timeline import Timeline


def create_drifting_timeline(agent="egreedy"):
    return Timeline(api.Problem(drift=0.01), api.agent(agent), seed=1)


def list_commands(t):
    commands = [TimelineCommand("pull_arm", (2,)), TimelineCommand("seek", (t - 15,))]
    for name in ("ucb", "gradient", "egreedy"):
        commands.append(TimelineCommand("change_spec", (api.agent(name),)))
    return commands


def test_lookahead_does_not_change_a_run_with_manual_pulls_rewinds_and_spec_changes():
    rng = random.Random(1)
    reference = create_drifting_timeline()
    stepper = LookaheadStepper(create_drifting_timeline())

    for _ in range(40):
        for _ in range(rng.randrange(40)):
            reference.seek(reference.t + 1)
            assert stepper.take_step() == (reference.arms[reference.t - 1], reference.rewards[reference.t - 1])
        command = rng.choice(list_commands(reference.t))
        command.apply_to(reference)
        command.apply_to(stepper.sync_timeline())

    assert stepper.sync_timeline().current_snapshot.totals == reference.current_snapshot.totals


def test_lookahead_stops_at_the_step_limit():
    timeline = create_drifting_timeline()
    timeline.limits = timeline.limits._replace(max_step_count=11)
    stepper = LookaheadStepper(timeline)
    for _ in range(11):
        stepper.take_step()

    with pytest.raises(InputError, match="at most 11 steps"):
        stepper.take_step()


def test_custom_agent_is_not_played_ahead():
    timeline = create_drifting_timeline(f"{EXAMPLE_PATH}:WinStay")
    stepper = LookaheadStepper(timeline)

    for _ in range(11):
        stepper.take_step()

    assert len(timeline) == 11
