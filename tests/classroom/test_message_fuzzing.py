"""Any payload from a visitor is applied to the lecture or raises an `InputError`."""

from contextlib import suppress

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import BYTE_TOKENS, NUMBER_TOKENS, edit_text, join_tokens
from tui_bandit.classroom.lecture import Lecture
from tui_bandit.classroom.lecture_csv import format_lecture_csv
from tui_bandit.classroom.messages import Answer, Envelope, Presence, Pull, Status
from tui_bandit.classroom.polls import Ballot, Poll
from tui_bandit.classroom.rounds import Round
from tui_bandit.engine.errors import InputError
from tui_bandit.engine.problem import Problem

VISITOR_ID = 1
PRESENCE = Presence("visitor", Status.FOLLOWING)
VALID_PAYLOADS = [msgspec.msgpack.encode(message) for message in (PRESENCE, Answer(1, "2"), Pull(1, 2))]

answers = st.builds(Answer, st.just(1), join_tokens(*NUMBER_TOKENS, "%", max_size=3))
pulls = st.builds(Pull, st.just(1), st.integers(-1, 4))
edited_payloads = edit_text(VALID_PAYLOADS, BYTE_TOKENS)


def create_lecture(option_labels):
    lecture = Lecture()
    lecture.apply_message(VISITOR_ID, PRESENCE)
    lecture.polls.append(Poll(Ballot(1, len(option_labels)), "Which?", option_labels, lambda answer: True))
    lecture.rounds.append(Round(1, Problem(arms=3), pull_count=2, seed=0))
    return lecture


@given(
    option_labels=st.sampled_from([(), ("up", "down")]),
    payloads=st.lists((answers | pulls).map(msgspec.msgpack.encode) | edited_payloads, max_size=5),
)
def test_any_payload_keeps_the_lecture_reportable(option_labels, payloads):
    lecture = create_lecture(option_labels)

    for payload in payloads:
        with suppress(InputError):
            lecture.apply_message(VISITOR_ID, Envelope(VISITOR_ID, payload).decode_message())
    lecture.rounds[0].is_open = False

    assert sum(row.vote_count for row in lecture.polls[0].compute_tally()) <= 1
    assert lecture.create_round_view().outcome is not None
    assert format_lecture_csv(lecture)
