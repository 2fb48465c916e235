"""The overlay of a poll. It covers a lesson or the quiz, if one is open, and restores it afterwards."""

from textual.events import Key

from ...classroom.lecture import Lecture
from ...classroom.polls import Ballot, Poll
from ...engine.errors import InputError
from ...rendering.styled_text import Line, TextStyle
from ...simulation.session import Session
from .. import keymap
from ..context import AppContext, HostScreen, Overlay, PollQuestion, is_agent_hidden
from ..panels.overlay import OverlayContent, format_choices, list_arm_labels
from ..panels.tally import draw_tally

# Any other key could change the run, and so disclose the answer or outdate the question.
_PASSED_KEYS = frozenset({"f", "F", "W", "t", "v", "Z", "q", "question_mark", "ctrl+c", "ctrl+z"})


class PollOverlay(Overlay):
    def __init__(self, context: AppContext, lecture: Lecture, question: PollQuestion) -> None:
        """Add a poll on `question` to `lecture`."""
        self._context = context
        self._lecture = lecture
        self._question = question
        self._covered_overlay = context.overlay
        self._copy_covered_settings()
        if question.masks_outlook:
            self.masks_outlook = True

        ballot = Ballot(len(lecture.polls) + 1, len(question.option_labels))
        prompt = " ".join(map(str, question.paragraphs))
        self._poll = Poll(ballot, prompt, question.option_labels, question.grade_answer)
        lecture.polls.append(self._poll)

    def _copy_covered_settings(self) -> None:
        covered = self._covered_overlay
        self.masks_outlook = covered is not None and covered.masks_outlook
        self.hides_agent = is_agent_hidden(covered)
        self.highlighted_panel = covered.highlighted_panel if covered else ""

    def close(self) -> None:
        self._poll.is_open = False
        if self._covered_overlay:
            self._covered_overlay.close()

    def create_poll_question(self) -> PollQuestion:
        raise InputError("A poll is on screen already. enter goes on.")

    def get_content(self, screen: HostScreen) -> OverlayContent:
        paragraphs = list(self._question.paragraphs)
        if self._poll.is_revealed:
            paragraphs = [*paragraphs[-1:], *draw_tally(self._poll.compute_tally()), *self._question.explanation]
        elif self._question.lists_options:
            paragraphs.append(format_choices(self._question.option_labels))
        title = f"Poll {self._poll.ballot.poll_number}"
        return OverlayContent(title, self._lecture.format_answer_count(self._poll), paragraphs)

    def get_hints(self, screen_hints: list[Line]) -> list[Line]:
        if self._poll.is_revealed:
            return [keymap.format_hint("enter", "go on"), keymap.format_action_hint("export_lecture")]
        return [keymap.format_hint("enter", "reveal"), keymap.format_action_hint("leave", "cancel")]

    async def handle_key(self, event: Key, screen: HostScreen) -> bool:
        if event.key in _PASSED_KEYS:
            return False
        if self._poll.is_open and event.key == "enter":
            await self._reveal_answer()
        elif self._poll.is_open and event.key != "escape":
            screen.show_error("The poll is open. enter reveals the answer, and escape cancels.")
            return True
        else:
            self._poll.is_open = False
            self._context.overlay = self._covered_overlay
            if event.key not in ("enter", "escape"):  # After the tally, a key also has its usual effect.
                screen.redraw_with_message("")
                return self._covered_overlay is not None and await self._covered_overlay.handle_key(event, screen)
        screen.redraw_with_message("")
        return True

    async def _reveal_answer(self) -> None:
        self._poll.is_open = False
        self._context.overlay = self._covered_overlay  # A lesson makes itself the overlay when it changes page.
        await self._question.submit_answer(self._poll.find_most_common_answer())
        self._poll.is_revealed = True
        self._copy_covered_settings()
        self.masks_outlook = False
        self._context.overlay = self


def create_next_arm_question(session: Session, *, hides_agent: bool) -> PollQuestion:
    """Return the question of which arm the selected agent pulls next. Revealing the answer takes the step.

    If `hides_agent` is True, the question omits the agent's name.

    Raises:
        InputError: If there is no next step, or its arm is displayed already.
    """
    if session.step_phase:
        raise InputError("This step's arm is on screen. Finish the step with →, and ask about the next.")
    timeline = session.timeline
    timeline.check_step_limit(session.t)
    step = timeline.preview_next_step()

    async def take_step(_answer: str | None) -> None:
        session.seek(step.t)

    agent_name = "the agent" if hides_agent else session.spec.title
    return PollQuestion(
        paragraphs=[TextStyle.TEXT(f"Which arm will {agent_name} pull at step {step.t}?")],
        option_labels=list_arm_labels(timeline.problem),
        grade_answer=lambda answer: int(answer) == step.arm + 1,
        submit_answer=take_step,
        masks_outlook=True,
    )
