from itertools import chain
from operator import attrgetter

import numpy as np
import pytest

from tui_bandit.engine.agents import AGENTS
from tui_bandit.engine.problem import Problem
from tui_bandit.engine.spec import parse_spec
from tui_bandit.simulation.timeline import Timeline
from tui_bandit.simulation.tracing import collect_learned_tables, collect_tables, iter_step_blocks

SPECS = [*AGENTS, "egreedy:alpha=0.2,unbiased=true,decay=0.1", "etc:m=2", "swucb:window=5", "elimination:c=0.1"]


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize("situation_count", [1, 2])
def test_tables_of_a_block_equal_those_of_each_step(spec, situation_count):
    timeline = Timeline(Problem("bernoulli", arms=3, situations=situation_count), parse_spec(spec), seed=1)
    [steps] = iter_step_blocks(timeline, 40)

    tables = collect_tables(steps)
    learned_tables = collect_learned_tables(steps)

    for index, step in enumerate(steps):
        expected_learned_tables = step.agent_after.get_learned_tables()
        expected_tables = step.agent_before.get_selection_tables() | expected_learned_tables
        np.testing.assert_equal({name: table[index] for name, table in tables.items()}, expected_tables)
        np.testing.assert_equal({name: table[index] for name, table in learned_tables.items()}, expected_learned_tables)


@pytest.mark.parametrize("spec", ["egreedy", "thompson"])
def test_played_blocks_equal_the_recorded_steps(spec):
    timeline = Timeline(Problem(drift=0.1, situations=2), parse_spec(spec), seed=1)
    get_fields = attrgetter("t", "cue", "arm", "reward", "regret", "choice")

    steps = list(chain.from_iterable(iter_step_blocks(timeline, 600)))

    timeline.seek(600)
    assert list(map(get_fields, steps)) == list(map(get_fields, timeline.iter_steps(0, 600)))


def test_large_agent_state_shortens_the_blocks():
    timeline = Timeline(Problem(arms=2000), parse_spec("egreedy"), seed=1)

    assert len(next(iter_step_blocks(timeline, 1000))) <= 50
