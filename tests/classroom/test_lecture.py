"""The lecture's state, and the rules of the visitors' messages."""

import csv
import io

import msgspec
import pytest

from tui_bandit.classroom.lecture import Lecture
from tui_bandit.classroom.lecture_csv import format_lecture_csv
from tui_bandit.classroom.messages import Answer, Envelope, Presence, Pull, Status
from tui_bandit.classroom.polls import Ballot, Poll
from tui_bandit.classroom.rounds import PullHistory, Round
from tui_bandit.engine.errors import InputError
from tui_bandit.engine.problem import Problem


@pytest.fixture
def lecture():
    """Two visitors with the same user name, an open poll with two choices, and an open round of four pulls."""
    lecture = Lecture()
    for visitor_id in (1, 2):
        lecture.apply_message(visitor_id, Presence("@ada", Status.FOLLOWING))
    lecture.polls.append(Poll(Ballot(1, 2), "Which?", ("this", "that"), lambda answer: answer == "2"))
    lecture.rounds.append(Round(1, Problem(arms=3), pull_count=4, seed=5))
    return lecture


@pytest.mark.parametrize(
    "content",
    [
        {"type": "Shell", "command": "ls"},
        {"type": "Pull", "round_number": 1, "arm": -1},
        {"type": "Pull", "round_number": 1, "arm": 0, "reward": 9},
        {"type": "Answer", "poll_number": 1, "text": "1" * 25},
        {"type": "Presence", "name": "a" * 1000, "status": "following"},
        [],
    ],
)
def test_message_outside_the_schema_is_rejected(content):
    with pytest.raises(InputError):
        Envelope(1, msgspec.msgpack.encode(content)).decode_message()


@pytest.mark.parametrize("message", [Answer(1, "3"), Answer(1, "x"), Pull(1, 3)])
def test_value_out_of_range_is_rejected(lecture, message):
    with pytest.raises(InputError):
        lecture.apply_message(1, message)


def test_messages_after_the_close_are_ignored(lecture):
    lecture.polls[0].is_open = False
    lecture.rounds[0].is_open = False

    lecture.apply_message(1, Answer(1, "1"))
    lecture.apply_message(1, Pull(1, 0))

    assert lecture.polls[0].answers == {}
    assert lecture.rounds[0].histories == {}


def test_roster_numbers_equal_names_and_counts_by_status(lecture):
    lecture.apply_message(1, Presence("@ada", Status.AWAY))

    assert [entry.name for entry in lecture.roster.list_members()] == ["@ada", "@ada (2)"]
    assert lecture.roster.format_counts() == "1 following, 1 away"


def test_player_who_copies_an_agent_gets_its_rewards_and_rank(lecture):
    agent_history = lecture.rounds[0].agent_histories["UCB"]

    for arm in [*agent_history.arms, 0]:  # The last pull exceeds the limit.
        lecture.apply_message(1, Pull(1, arm))

    ranks = {standing.name: standing.rank for standing in lecture.create_round_view().standings}
    assert lecture.rounds[0].histories[1] == agent_history
    assert ranks["@ada"] == ranks["UCB"]


def test_class_curve_averages_each_step_over_those_who_reached_it(lecture):
    for visitor_id, arm in [(1, 0), (1, 1), (2, 2)]:
        lecture.apply_message(visitor_id, Pull(1, arm))
    lecture.rounds[0].is_open = False

    outcome = lecture.create_round_view().outcome

    regrets = [max(outcome.true_values) - value for value in outcome.true_values]
    first_step_regret = (regrets[0] + regrets[2]) / 2
    assert outcome.curves["regret"]["the class"] == pytest.approx([first_step_regret, first_step_regret + regrets[1]])


def test_csv_has_each_visitors_last_answer_and_no_open_round(lecture):
    lecture.apply_message(1, Answer(1, "1"))
    lecture.apply_message(1, Answer(1, "2"))
    lecture.polls[0].is_revealed = True

    rows = csv.DictReader(io.StringIO(format_lecture_csv(lecture).decode()))

    assert [(row["name"], row["answer"], row["correct"]) for row in rows] == [("'@ada", "that", "1")]


def test_player_who_stops_early_ranks_below_all_finishers_when_rewards_are_negative(lecture):
    game_round = lecture.rounds[0]
    game_round.histories[1] = PullHistory([0], [-1.0])
    game_round.histories[2] = PullHistory([0] * 4, [-100.0] * 4)
    game_round.is_open = False

    standings = lecture.create_round_view().standings

    assert [standing.visitor_id for standing in standings[-2:]] == [2, 1]
