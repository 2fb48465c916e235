"""The base class of the quiz's questions. The engine computes both the correct answers and the mistaken ones."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ..engine.agents.base import Agent
from ..engine.agents.state import restore_state, serialize_state
from ..engine.number_format import round_to_digits
from ..engine.spec import Spec
from ..simulation.snapshot import Step

if TYPE_CHECKING:
    from ..checker.mistakes import Mistake

_ACCEPTED_SIGNIFICANT_DIGITS = range(2, 8)


@dataclass(frozen=True)
class Question(ABC):
    """A question about one arm at one step.

    Attributes:
        spec: The agent that takes the step.
        step: The step, which the student has not seen yet.
        arm: The index of the arm that the question is about.
        choices: The options of a multiple-choice question, which is answered with an option's number, from 1.
        is_about_update: Whether the question is asked once the step's arm and reward are displayed.
        reveals_arm: Whether `arm` can be highlighted without disclosing the answer.
    """

    spec: Spec
    step: Step
    arm: int

    choices: ClassVar[tuple[str, ...]] = ()
    is_about_update: ClassVar[bool] = False
    reveals_arm: ClassVar[bool] = True

    @property
    def hint(self) -> str:
        """The expected form of a typed answer."""
        return "a decimal or a fraction"

    @abstractmethod
    def format_prompt(self) -> str:
        """Return the text of the question."""

    @abstractmethod
    def explain_answer(self) -> tuple[str, ...]:
        """Return the lines that derive the correct answer."""

    @abstractmethod
    def matches_answer(self, answer: str, agent: Agent) -> bool:
        """Return whether `agent`, in its state before the step, gives `answer`.

        Raises:
            InputError: `answer` cannot be parsed.
        """

    def is_correct(self, answer: str) -> bool:
        return self.matches_answer(answer, self.step.agent_before)

    def find_mistake(self, answer: str) -> "Mistake | None":
        """Return the first known mistake that gives `answer` from the correct agent's state, or None."""
        from ..checker.mistakes import list_mistakes  # Not needed to open the quiz.

        if self.spec.algorithm.is_custom:  # The known mistakes are variants of the built-in algorithms.
            return None
        correct_agent = self.step.agent_before
        state = serialize_state(correct_agent)
        for mistake in list_mistakes(self.spec):
            initial_agent = mistake.spec.build_agent(correct_agent.runs, correct_agent.problem)
            mistaken_agent = restore_state(initial_agent, state)
            mistaken_agent.switch_cue(self.step.cue or 0)
            with np.errstate(all="ignore"):
                if self.matches_answer(answer, mistaken_agent):
                    return mistake
        return None

    @property
    def _display_tolerance(self) -> float:
        """One unit in the last displayed digit: the error of an answer that is computed from displayed values."""
        return 1.001 * 10.0**-self.step.formatter.decimals

    def _format_reward(self) -> str:
        return f"Arm {self.step.arm_label} pays {self.step.formatter(self.step.reward)}."

    def _explain_update(self) -> tuple[str, ...]:
        step = self.step
        return step.agent_before.explain_update(step.arm, step.reward, step.agent_after, step.formatter)

    @property
    def arm_label(self) -> str:
        return self.step.agent_before.problem.format_arm(self.arm)

    def _apply_step(self, agent: Agent) -> Agent:
        """Return a copy of `agent` that is updated with the step's arm and reward."""
        updated_agent = agent.copy()
        updated_agent.update(self.step.arm, self.step.reward)
        return updated_agent


def is_close(value: float, expected: float, tolerance: float) -> bool:
    """Return whether `value` is within `tolerance` of `expected`, or equals it rounded to two or more digits."""
    if abs(value - expected) <= tolerance:
        return True
    return any(value == round_to_digits(expected, digit_count) for digit_count in _ACCEPTED_SIGNIFICANT_DIGITS)
