"""Which questions the quiz asks of each algorithm, and how it grades them."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.custom_agents import EXAMPLE_PATH, create_custom_session
from tests.support.fuzzing import NUMBER_TOKENS, join_tokens
from tests.support.timelines import create_workspace
from tui_bandit.course.quiz import generate_questions
from tui_bandit.course.update_questions import EstimateQuestion
from tui_bandit.engine.agents import AGENTS
from tui_bandit.engine.errors import InputError
from tui_bandit.engine.problem import Problem
from tui_bandit.engine.spec import parse_sweeps
from tui_bandit.simulation.pull_parser import parse_pulls
from tui_bandit.simulation.session import Session

CUSTOM_UPDATE_SOURCE = """\
from tui_bandit.api import Agent

class Mine(Agent):
    def choose(self, exploration_sample, selection_sample):
        return self.argmax(self.Q, selection_sample)

    def update(self, A, R):
        self.N[A] += 1
        self.Q[A] += 0.3 * (R - self.Q[A])
"""


def list_questions(session):
    return list(generate_questions(session.spec, session.timeline.preview_next_step(), Random(session.t).randrange))


def create_last_update_question(agent, bandit, pulls):
    """Return the question about the update of the last of `pulls`."""
    problem = Problem(bandit=bandit, arms=2)
    session = Session.create(problem, parse_sweeps([agent]), 1)
    for arm, reward in parse_pulls(pulls, problem):
        session.pull_arm(arm, reward)
    session.step_back()
    return list_questions(session)[-1]


@pytest.mark.parametrize(
    ("agent", "bandit", "pulls", "correct_answer", "wrong_answer"),
    [
        ("thompson", "bernoulli", "1:1,1:1", "3/4", "1"),
        ("thompson", "gaussian", "1:2,1:5", "3.5", "5"),
        ("swucb:window=2", "gaussian", "1:9,1:2,1:4", "3", "5"),
        ("exp3:gamma=0.2", "bernoulli", "1:1", "0.2", "1"),
    ],
)
def test_update_question_is_about_the_table_that_the_agent_uses(agent, bandit, pulls, correct_answer, wrong_answer):
    question = create_last_update_question(agent, bandit, pulls)

    assert question.is_correct(correct_answer)
    assert not question.is_correct(wrong_answer)


@pytest.mark.parametrize("name", AGENTS)
def test_every_builtin_agent_has_questions_that_explain_a_wrong_answer(name):
    session = Session.create(Problem(bandit="bernoulli", arms=3), parse_sweeps([name]), 1)

    for _ in range(8):
        questions = list_questions(session)
        assert questions[-1].is_about_update
        for question in questions:
            assert question.format_prompt()
            assert all(question.explain_answer())
            if not question.is_correct("3"):
                question.find_mistake("3")  # It must not raise.
        session.step_forward()


def test_plain_class_gets_no_question_about_the_adapters_estimates():
    assert list_questions(create_custom_session(f"{EXAMPLE_PATH}:WinStay")) == []


def test_subclass_with_its_own_update_gets_no_question_about_the_default_update(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(CUSTOM_UPDATE_SOURCE)

    assert list_questions(create_custom_session(f"{path}:Mine")) == []


def test_subclass_with_the_default_update_gets_an_estimate_question():
    (question,) = list_questions(create_custom_session(f"{EXAMPLE_PATH}:Curious"))

    assert isinstance(question, EstimateQuestion)
    assert question.find_mistake("9") is None


def test_preference_question_says_that_the_agent_has_no_baseline():
    question = create_last_update_question("gradient:baseline=none", "gaussian", "1:4,2:3")

    assert "no baseline" in question.format_prompt()


@given(name=st.sampled_from(list(AGENTS)), answer=join_tokens(*NUMBER_TOKENS, "%", "sqrt(", ")", max_size=3))
def test_any_answer_is_graded_or_raises_an_input_error(name, answer):
    session = create_workspace(5, [name], bandit="bernoulli", arms=3).active_session

    for question in list_questions(session):
        try:
            is_correct = question.is_correct(answer)
        except InputError:
            continue
        if not is_correct:
            mistake = question.find_mistake(answer)
            assert mistake is None or mistake.name
