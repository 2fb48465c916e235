import numpy as np
import pytest
from pytest import approx

from tests.support.agents import create_trained_agent, measure_choice_frequencies
from tui_bandit.engine.errors import InputError
from tui_bandit.engine.problem import Problem
from tui_bandit.engine.spec import parse_spec, parse_sweeps
from tui_bandit.simulation.session import Session


@pytest.mark.parametrize(
    ("text", "expected_spec", "expected_label"),
    [("thompson:a=1,sd=flat", "thompson", "Thompson"), ("thompson:b=3", "thompson:b=3", "Thompson b=3")],
)
def test_default_prior_is_not_written(text, expected_spec, expected_label):
    assert str(parse_spec(text)) == expected_spec
    assert parse_spec(text).format_label() == expected_label


def test_beta_prior_adds_to_the_wins_and_losses():
    agent = create_trained_agent("thompson:a=0.5,b=3", 2, "1:1 1:1 1:0", bandit="bernoulli")

    assert np.transpose(agent.compute_beta_posterior()).tolist() == [[2.5, 4], [0.5, 3]]


def test_normal_posterior_is_conjugate_with_each_arms_noise():
    agent = create_trained_agent("thompson:mean=1,sd=2", 3, "1:6 2:6", noise=[1, 2, 0])

    means, standard_deviations = agent.compute_normal_posterior()

    assert means == approx([5, 3.5, 1])
    assert standard_deviations**2 == approx([0.8, 2, 4])


def test_normal_prior_does_not_put_untried_arms_first():
    frequencies = measure_choice_frequencies("thompson:sd=1", 2, "1:2")

    assert frequencies[0] == approx(0.7929, abs=0.01)  # Φ(1 / √1.5)


@pytest.mark.parametrize(
    ("spec", "bandit"), [("thompson:a=2", "gaussian"), ("thompson:sd=1", "bernoulli"), ("thompson:mean=1", "gaussian")]
)
def test_prior_that_would_be_ignored_is_rejected(spec, bandit):
    with pytest.raises(InputError, match="prior"):
        create_trained_agent(spec, 2, bandit=bandit)


def test_remembered_prior_of_another_kind_of_problem_does_not_block_the_algorithm():
    session = Session.create(Problem("bernoulli"), parse_sweeps(["thompson:a=2"]), seed=1)
    session.cycle_algorithm(-1)
    session.restart(Problem())

    session.cycle_algorithm(1)

    assert str(session.spec) == "thompson"
