"""The class answers and plays, through the lecturer's and the followers' keys."""

import csv
import re
import struct

from tests.support.lecture import open_lecture
from tests.support.timelines import create_workspace
from tui_bandit.course.lesson import load_lesson

LESSON_SOURCE = """
version = 1
title = "Test"
[[page]]
say = "Which?"
choices = ["this", "that"]
answer = 2
reply = "The solution."
"""


async def test_next_arm_is_revealed_with_an_anonymous_tally():
    expected_arm = create_workspace(31).active_session.timeline.arms[-1] + 1
    async with open_lecture(create_workspace(30)) as lecture:
        followers = [lecture.add_follower("ada") for _ in range(3)]
        await lecture.lecturer.press_keys("P right")
        followers[0].press_keys(f"{expected_arm % 9 + 1} {expected_arm % 10} f")
        followers[1].press_keys(str(expected_arm % 9 + 1))
        assert "2 of 3 answered" in followers[2].read_screen()
        assert len(lecture.mirror.session.timeline) == 30
        assert not followers[0].has_branched

        await lecture.lecturer.press_keys("enter")

        assert re.search(rf"✓ arm {expected_arm} .* 1 +50%", followers[2].read_screen())
        assert "step 31" in followers[2].read_screen()
        assert b"ada" not in lecture.broadcast_content


async def test_lesson_reply_is_not_sent_before_the_reveal(tmp_path):
    path = tmp_path / "lesson.toml"
    path.write_text(LESSON_SOURCE)
    async with open_lecture(create_workspace(), lesson=load_lesson(str(path))) as lecture:
        follower = lecture.add_follower()
        await lecture.lecturer.press_keys("P")
        follower.press_keys("3")
        assert "Press one of 1 2." in follower.read_screen()
        follower.press_keys("2")
        assert "You answered 2." in follower.read_screen()
        follower.press_keys("enter")
        assert "You answered 2." in follower.read_screen()
        assert b"solution" not in lecture.broadcast_content

        await lecture.lecturer.press_keys("enter")
        assert re.search("✓ that .* 1 +100%", follower.read_screen())
        await lecture.lecturer.press_keys("enter")
        assert "Right. The solution." in follower.read_screen()


async def test_quiz_poll_counts_equal_numbers_together():
    async with open_lecture(create_workspace(30)) as lecture:
        await lecture.lecturer.press_keys("u P")
        while lecture.state.open_poll.ballot.option_count:
            await lecture.lecturer.press_keys("enter enter enter P")
        lecture.add_follower().press_keys("7 / 2 enter")
        lecture.add_follower().press_keys("3 . 5 0 enter")
        lecture.add_follower().press_keys("- - enter")

        await lecture.lecturer.press_keys("enter")

        assert re.search(r"3\.5 .* 2 +100%", lecture.lecturer.screen_text)


async def test_round_is_secret_until_it_ends_and_is_written_to_csv(tmp_path):
    async with open_lecture(create_workspace()) as lecture:
        player = lecture.add_follower("=ada")
        await lecture.lecturer.submit_text("R", "3")
        game_round = lecture.state.open_round

        player.press_keys("1 U r left h f 2 2 2 2")
        assert "0 of 3 pulls left" in player.read_screen()
        assert game_round.histories[player.visitor_id].arms == [0, 1, 1]
        assert not player.has_branched
        assert struct.pack("<I", game_round.seed) not in lecture.broadcast_content
        secret_content = lecture.broadcast_content

        await lecture.lecturer.press_keys("enter")
        assert re.search("(?s)True values.*=ada.*the class", lecture.add_follower(size=(100, 30)).read_screen())
        packed_value = struct.pack(">d", lecture.mirror.scene.round_view.outcome.true_values[0])
        assert packed_value in lecture.broadcast_content
        assert packed_value not in secret_content

        await lecture.lecturer.submit_text("W", str(tmp_path / "class.csv"))
        await lecture.lecturer.wait_for_export()

    with (tmp_path / "class.csv").open(encoding="utf-8") as file:
        names = [row["name"] for row in csv.DictReader(file)]
    assert names[::3] == ["'=ada", "ε-greedy", "UCB", "Thompson"]


async def test_poll_on_an_anonymous_page_omits_the_name_of_the_agent():
    async with open_lecture(create_workspace(), lesson=load_lesson("trial")) as lecture:
        await lecture.lecturer.press_keys("P")

        assert "Which arm will the agent pull" in lecture.add_follower().read_screen()


async def test_footer_offers_no_poll_on_a_testbed_without_a_question():
    async with open_lecture(create_workspace(), size=(120, 30)) as lecture:
        await lecture.lecturer.press_keys("right")
        assert "P poll" in lecture.lecturer.screen_text

        await lecture.lecturer.press_keys("b")
        assert "0 following" in lecture.lecturer.screen_text
        assert "P poll" not in lecture.lecturer.screen_text
