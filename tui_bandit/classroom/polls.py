"""A question to the class, and its answers."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..engine.number_format import parse_number
from ..engine.parameters import parse_bounded_integer

DIGIT_KEYS = "1234567890"  # In keyboard order, so that 0 selects the tenth option.
ANSWER_CHARACTERS = frozenset("0123456789.-−/%")


class Ballot(NamedTuple):
    """The part of an open poll that followers receive.

    Attributes:
        poll_number: Counts the lecture's polls from 1.
        option_count: The number of choices or arms, or 0 if the answer is any number.
    """

    poll_number: int
    option_count: int

    @property
    def is_single_key(self) -> bool:
        return 0 < self.option_count <= len(DIGIT_KEYS)

    def normalize_answer(self, text: str) -> str:
        """Return the form of `text` under which equal answers are counted together.

        Raises:
            InputError: If `text` is not a number, or not the number of an option.
        """
        if self.option_count:
            return str(parse_bounded_integer("The answer", text, low=1, high=self.option_count))
        value = parse_number(text.removesuffix("%"), "The answer")
        unit = "%" if text.endswith("%") else ""
        return f"{value:.12g}{unit}"


class TallyRow(NamedTuple):
    label: str
    vote_count: int
    is_correct: bool | None  # None while the correct answer is still being computed.


@dataclass
class Poll:
    """A poll, on the lecturer's side.

    Attributes:
        ballot: How to answer.
        prompt: The question as plain text.
        option_labels: The text of each choice or arm. It is empty if the answer is any number.
        grade_answer: Returns whether a normalized answer is correct, or None if that is not known yet.
        answers: Each visitor's latest normalized answer, by visitor ID.
        is_open: Whether answers are accepted.
        is_revealed: Whether the tally has been shown. A canceled poll is neither open nor revealed.
    """

    ballot: Ballot
    prompt: str
    option_labels: tuple[str, ...]
    grade_answer: Callable[[str], bool | None]
    answers: dict[int, str] = field(default_factory=dict)
    is_open: bool = True
    is_revealed: bool = False

    def record_answer(self, visitor_id: int, text: str) -> None:
        """Record or replace a visitor's answer. Raises InputError if the ballot does not allow `text`."""
        self.answers[visitor_id] = self.ballot.normalize_answer(text)

    def find_most_common_answer(self) -> str | None:
        vote_counts = Counter(self.answers.values())
        return max(vote_counts, key=vote_counts.__getitem__, default=None)

    def format_answer(self, answer: str) -> str:
        if self.option_labels:
            return self.option_labels[int(answer) - 1]
        return answer

    def compute_tally(self) -> list[TallyRow]:
        """Return a row for each option in order, or for each number that was given, the most common first."""
        vote_counts = Counter(self.answers.values())
        answers = [str(number) for number in range(1, len(self.option_labels) + 1)]
        if not answers:
            answers = [answer for answer, _ in vote_counts.most_common()]
        rows = []
        for answer in answers:
            rows.append(TallyRow(self.format_answer(answer), vote_counts[answer], self.grade_answer(answer)))
        return rows
