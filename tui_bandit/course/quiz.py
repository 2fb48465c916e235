"""Selects the quiz's questions about the next step of a run."""

from collections.abc import Callable, Iterator

import numpy as np

from ..engine.agents.base import Agent
from ..engine.agents.egreedy import EpsilonGreedy
from ..engine.agents.elimination import SuccessiveElimination
from ..engine.agents.exp3 import EXP3
from ..engine.agents.gradient import Gradient
from ..engine.agents.swucb import SlidingWindowUCB
from ..engine.agents.thompson import Thompson
from ..engine.agents.ucb import BonusAgent
from ..engine.spec import Spec
from ..simulation.snapshot import Step
from .question import Question
from .selection_questions import BonusQuestion, ChosenArmQuestion, ProbabilityQuestion, RadiusQuestion
from .update_questions import (
    EstimateQuestion,
    LogWeightQuestion,
    PosteriorMeanQuestion,
    PreferenceDirectionQuestion,
    WindowAverageQuestion,
)

_MAX_COMPARED_ARM_COUNT = 10  # The most scores that a student is asked to compare without a calculator.
_UPDATE_RELATIVE_TOLERANCE = 1e-9


def generate_questions(spec: Spec, step: Step, draw_index: Callable[[int], int]) -> Iterator[Question]:
    """Generate the questions about one step.

    Args:
        spec: The agent that takes the step.
        step: The step.
        draw_index: Given n, returns a random integer from 0 to n − 1.

    Yields:
        A question about the selection, and then one about the update, each only if a student can compute its answer.
    """
    selection_questions = _list_selection_questions(spec, step, draw_index)
    if selection_questions:
        yield selection_questions[draw_index(len(selection_questions))]

    update_question = _create_update_question(spec, step, draw_index)
    if update_question:
        yield update_question


def _create_update_question(spec: Spec, step: Step, draw_index: Callable[[int], int]) -> Question | None:
    """Return a question about the table that the agent selects by, or None if its update rule is unknown."""
    agent = step.agent_before
    if agent.is_custom and not _uses_default_update(step):
        return None
    match agent:
        case Gradient():
            arm = _sample_arm(step.arm, agent.runs.arm_count, draw_index)
            return PreferenceDirectionQuestion(spec, step, arm)
        case Thompson():
            return PosteriorMeanQuestion(spec, step, step.arm)
        case SlidingWindowUCB():
            return WindowAverageQuestion(spec, step, step.arm)
        case EXP3():
            return LogWeightQuestion(spec, step, step.arm)
    return EstimateQuestion(spec, step, step.arm)


def _uses_default_update(step: Step) -> bool:
    """Return whether a custom agent's own update of Q at `step` equals the default update."""
    from ..plugins.plain_adapter import PlainClassAdapter  # Not needed for a built-in agent.

    # The adapter's Q may be for display only.
    if isinstance(step.agent_before, PlainClassAdapter):
        return False
    reference_agent = step.agent_before.copy()
    Agent.update(reference_agent, step.arm, step.reward)
    return bool(np.allclose(reference_agent.Q, step.agent_after.Q, rtol=_UPDATE_RELATIVE_TOLERANCE, atol=0))


def _list_selection_questions(spec: Spec, step: Step, draw_index: Callable[[int], int]) -> list[Question]:
    agent = step.agent_before
    arm_count = agent.runs.arm_count
    questions: list[Question] = []

    is_greedy = isinstance(agent, EpsilonGreedy) and not agent.current_epsilon
    has_bonuses = isinstance(agent, BonusAgent | SuccessiveElimination)
    if is_greedy or has_bonuses:
        # If every arm has a positive probability, all are tied and any answer is correct.
        if _can_ask_for_arm(agent) and not step.is_manual and not agent.compute_probabilities().all():
            questions.append(ChosenArmQuestion(spec, step, step.arm))
        tried_arms = np.flatnonzero(agent.N)
        if has_bonuses and len(tried_arms) > 0:
            arm = tried_arms.item(draw_index(len(tried_arms)))
            question_class = BonusQuestion if isinstance(agent, BonusAgent) else RadiusQuestion
            questions.append(question_class(spec, step, arm))
    elif agent.has_exact_probabilities and agent.compute_probabilities().all():
        likeliest_arm = int(agent.compute_probabilities().argmax())
        arm = _sample_arm(likeliest_arm, arm_count, draw_index)
        questions.append(ProbabilityQuestion(spec, step, arm))
    return questions


def _can_ask_for_arm(agent: Agent) -> bool:
    """Return whether the arms are few, and digits identify them: all by name, or all by position."""
    arm_count = agent.runs.arm_count
    if arm_count > _MAX_COMPARED_ARM_COUNT:
        return False
    return len({agent.problem.format_arm(arm).isdecimal() for arm in range(arm_count)}) == 1


def _sample_arm(preferred_arm: int, arm_count: int, draw_index: Callable[[int], int]) -> int:
    """Return `preferred_arm` or a uniformly random arm, with equal probability."""
    candidates = (preferred_arm, draw_index(arm_count))
    return candidates[draw_index(len(candidates))]
