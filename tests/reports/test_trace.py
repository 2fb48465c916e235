import csv
import io
import math

import pytest

from tui_bandit import api
from tui_bandit.reports.trace import WRITERS, write_csv
from tui_bandit.simulation.timeline import Timeline
from tui_bandit.simulation.tracing import iter_step_blocks


def read_csv_rows(timeline, step_count):
    stream = io.StringIO()
    write_csv(iter_step_blocks(timeline, step_count), stream)
    return list(csv.DictReader(io.StringIO(stream.getvalue())))


@pytest.mark.parametrize("reward", [0.0, 1 / 3, 1e-4, -9.9e-5, 1.5e-5, 1e-7, 5e-324, 10.00001, 1e12])
def test_csv_number_has_the_notation_of_repr(reward):
    timeline = Timeline(api.Problem(), api.agent("egreedy"), seed=1)
    timeline.pull_arm(0, reward)

    [row] = read_csv_rows(timeline, 1)

    assert row["reward"] == repr(reward)
    assert row["q1"] == repr(reward)
    assert row["by_hand"] == "1"


def test_csv_cell_of_an_infinite_bonus_is_empty():
    rows = read_csv_rows(Timeline(api.Problem(arms=2), api.agent("ucb"), seed=1), 2)

    assert sorted([rows[1]["bonus1"], rows[1]["bonus2"]]) == ["", repr(2 * math.sqrt(math.log(2)))]


@pytest.mark.parametrize("output_format", WRITERS)
@pytest.mark.parametrize("spec", ["egreedy", "ucb", "gradient:alpha=40"])
def test_output_is_independent_of_the_block_size(output_format, spec):
    [steps] = iter_step_blocks(Timeline(api.Problem(arms=3), api.agent(spec), seed=1), 30)
    block_stream = io.StringIO()
    step_stream = io.StringIO()

    WRITERS[output_format]([steps], block_stream)
    WRITERS[output_format]([[step] for step in steps], step_stream)

    assert block_stream.getvalue() == step_stream.getvalue()
