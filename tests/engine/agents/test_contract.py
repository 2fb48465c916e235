"""Properties that every built-in agent must have."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.support.agents import create_trained_agent, measure_choice_frequencies, play_agent
from tests.support.fuzzing import scale_example_count
from tui_bandit.engine.agents import AGENTS
from tui_bandit.engine.agents.state import get_learned_state, restore_state, serialize_state, split_by_cue
from tui_bandit.engine.bandit import Bandit
from tui_bandit.engine.number_format import NumberFormatter
from tui_bandit.engine.problem import Problem
from tui_bandit.engine.single_run import SingleRun
from tui_bandit.engine.spec import parse_spec
from tui_bandit.engine.step_loop import play_block
from tui_bandit.simulation.timeline import Timeline

SPECS = [
    *AGENTS,
    "egreedy:alpha=0.2,unbiased=true,q1=2",
    "ucb:ties=first,c=0",
    "gradient:baseline=exclude",
    "etc:m=1",
    "egreedy:epsilon=1,decay=0.1",
    "swucb:window=5,c=0.2",
    "klucb:c=3",
    "elimination:c=0.1,ties=random",
]
SPECS_WITH_PROBABILITIES = [spec for spec in SPECS if parse_spec(spec).algorithm.has_exact_probabilities]
# Thompson sampling consumes a variable number of random bits, so its runs depend on their batch.
BATCH_INDEPENDENT_SPECS = [spec for spec in SPECS if spec != "thompson"]

PULLS = "1:1 2:0 3:1 4:0 3:1 2:1"
PROBLEM_OPTIONS = [{}, {"drift": 0.1}, {"arms": 300}, {"switch_every": 7}, {"situations": 3, "arms": 3}]


def create_bernoulli_agent(spec, pulls=PULLS):
    return create_trained_agent(spec, 4, pulls, bandit="bernoulli")


@pytest.mark.parametrize("spec", SPECS_WITH_PROBABILITIES)
@pytest.mark.parametrize("pulls", ["", PULLS])
def test_choice_frequencies_match_the_displayed_probabilities(spec, pulls):
    expected = create_bernoulli_agent(spec, pulls).compute_probabilities()

    assert measure_choice_frequencies(spec, 4, pulls, bandit="bernoulli") == approx(expected, abs=0.012)


@pytest.mark.parametrize("spec", SPECS)
def test_choosing_and_explaining_leave_the_agent_unchanged(spec):
    agent = create_bernoulli_agent(spec)
    original = agent.copy()
    formatter = NumberFormatter()

    arm = agent.choose(0.3, 0.6)
    updated = agent.copy()
    updated.update(arm, 1.0)

    assert agent.explain_choice(arm, 0.3, formatter).explored is not None
    assert agent.explain_update(arm, 1.0, updated, formatter)
    assert agent.explain_arm(arm, formatter)
    assert agent.outlook(0.3).favored.any()
    cleared_flags = dict.fromkeys(agent.cache_flags, False)
    np.testing.assert_equal(vars(agent) | cleared_flags, vars(original) | cleared_flags)


@pytest.mark.parametrize("spec", SPECS)
def test_is_exploratory_agrees_with_the_explanation(spec):
    timeline = Timeline(Problem(bandit="bernoulli", arms=4), parse_spec(spec), seed=1)
    timeline.seek(40)

    for step in timeline.iter_steps(0, 40):
        assert step.explored is step.choice.explored


@pytest.mark.parametrize("spec", SPECS)
def test_outlook_has_a_value_for_each_arm(spec):
    outlook = create_bernoulli_agent(spec).outlook(0.3)

    assert {len(column.values) for column in outlook.bars + outlook.columns} == {4}


@pytest.mark.parametrize("spec", SPECS)
def test_take_over_inherits_counts_and_estimates_from_every_algorithm(spec):
    for previous_name in AGENTS:
        previous = create_bernoulli_agent(previous_name)
        agent = create_bernoulli_agent(spec, pulls="")

        agent.take_over(previous, np.array([1.0, 1, 2, 0]))

        assert agent.t == 6
        assert agent.N.tolist() == [1, 2, 2, 1]
        assert agent.Q.tolist() == previous.Q.tolist()
        assert agent.compute_probabilities().sum() == approx(1)


@pytest.mark.parametrize("spec", SPECS)
def test_state_fields_list_every_learned_attribute(spec, monkeypatch):
    agent = create_bernoulli_agent(spec)
    declared_names = set(get_learned_state(agent))

    monkeypatch.setattr(type(agent), "state_fields", None)  # Makes `get_learned_state` discover the attributes.

    assert declared_names == set(get_learned_state(agent))


@pytest.mark.parametrize("spec", SPECS)
def test_restored_state_plays_the_same_steps(spec):
    agent, block, _ = play_agent(spec, steps=30, runs=1, bandit="bernoulli", arms=3, situations=2)
    template = parse_spec(spec).build_agent(agent.runs, agent.problem)
    next_block = block.next_bandit.generate_block(60)

    restored = restore_state(template, serialize_state(agent))

    assert play_block(restored, next_block) == play_block(agent, next_block)


@pytest.mark.parametrize("spec", BATCH_INDEPENDENT_SPECS)
@scale_example_count(0.4)
@given(
    seed=st.integers(0, 2**32 - 1),
    run_index=st.integers(0, 4),
    problem_options=st.sampled_from(PROBLEM_OPTIONS),
    bandit=st.sampled_from(["gaussian", "bernoulli"]),
)
def test_single_run_equals_the_same_run_in_a_batch(spec, seed, run_index, problem_options, bandit):
    if spec == "exp3":
        bandit = "bernoulli"
    batch_agent, _, batch_steps = play_agent(spec, 40, 5, seed, bandit=bandit, **problem_options)
    problem = batch_agent.problem
    single_run = SingleRun(problem.arms, run_index, seed)
    agent = parse_spec(spec).build_agent(single_run, problem)

    steps = play_block(agent, Bandit.create(problem, single_run).generate_block(40))

    assert steps.arms == np.array(batch_steps.arms)[:, run_index].tolist()
    assert steps.rewards == np.array(batch_steps.rewards)[:, run_index].tolist()
    assert sum(cue_agent.N.sum() for cue_agent in split_by_cue(agent)) == 40


@pytest.mark.parametrize("spec", [spec for spec in SPECS if spec != "random"])
def test_agent_outperforms_uniform_choice(spec):
    _, _, played = play_agent(spec, steps=400, runs=200, bandit="bernoulli", means=[0.1, 0.2, 0.9])

    assert np.mean(played.true_values[-50:]) > 0.55  # Uniform choice earns 0.4.
