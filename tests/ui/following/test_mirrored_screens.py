"""Followers see the lecturer's screen, drawn for their own terminal, and nothing private."""

from unittest.mock import Mock

import numpy as np
import pytest

from tests.support.custom_agents import FIRST_ARM_SOURCE, create_custom_session
from tests.support.lecture import INVITATION, open_lecture
from tests.support.timelines import create_workspace
from tui_bandit.course.lesson import load_lesson
from tui_bandit.engine.dataset import Dataset
from tui_bandit.engine.problem import Problem
from tui_bandit.engine.spec import parse_spec
from tui_bandit.plugins.loader import load_agent_class
from tui_bandit.simulation.session import Session
from tui_bandit.simulation.workspace import Workspace


def get_body(screen_text):
    """Return the rows between the status line and the footer, which depend on the role."""
    return screen_text.splitlines()[1:-2]


async def test_follower_and_late_joiner_see_each_screen_of_the_lecturer():
    async with open_lecture(create_workspace(30)) as lecture:
        follower = lecture.add_follower()
        for keys in ("right v", "h", "h Z", "Z u", "escape x right", "b escape", "z v"):
            await lecture.lecturer.press_keys(keys)

            expected_body = get_body(lecture.lecturer.screen_text)
            assert get_body(follower.read_screen()) == expected_body, keys
            assert get_body(lecture.add_follower().read_screen()) == expected_body, keys


async def test_lesson_is_drawn_for_each_window_and_character_set():
    async with open_lecture(create_workspace(), lesson=load_lesson("greedy")) as lecture:
        await lecture.lecturer.press_keys("enter")

        same_text = lecture.add_follower().read_screen()
        wide_text = lecture.add_follower(size=(130, 40)).read_screen()
        ascii_text = lecture.add_follower(has_unicode=False).read_screen()

        assert get_body(same_text) == get_body(lecture.lecturer.screen_text)
        assert wide_text.splitlines()[-2] == "╰" + "─" * 128 + "╯"
        assert ascii_text.isascii()


async def test_own_plot_lasts_until_the_lecturer_changes_theirs():
    async with open_lecture(create_workspace(30), size=(120, 30)) as lecture:
        follower = lecture.add_follower(size=(120, 30))
        other_follower = lecture.add_follower(size=(120, 30))

        follower.press_keys("v v")
        await lecture.lecturer.press_keys("right")
        assert "Regret" in follower.read_screen()
        assert "Regret" not in other_follower.read_screen()

        await lecture.lecturer.press_keys("v")
        assert get_body(follower.read_screen()) == get_body(lecture.lecturer.screen_text)


@pytest.mark.parametrize(
    ("keys", "expected_text"),
    [("right", "Press f to branch off"), ("w R P", "f branch off"), ("question_mark", "kmn-pqr-stu"), ("t", "Theme: ")],
)
async def test_follower_key_changes_only_their_display(keys, expected_text):
    async with open_lecture(create_workspace(30)) as lecture:
        follower = lecture.add_follower()

        follower.press_keys(keys)

        assert expected_text in follower.read_screen()
        assert "step 30" in follower.read_screen()


@pytest.mark.parametrize(
    ("password", "expected_text"), [("abc-def-ghj", "The password is abc-def-ghj"), (None, "Ask the lecturer")]
)
async def test_invitation_is_shown_at_the_start_of_a_lesson(password, expected_text):
    invitation = INVITATION._replace(password=password)

    async with open_lecture(create_workspace(), lesson=load_lesson("1"), invitation=invitation) as lecture:
        assert INVITATION.ssh_command in lecture.lecturer.screen_text
        assert expected_text in lecture.lecturer.screen_text


async def test_file_names_and_password_are_never_broadcast(tmp_path):
    agent_path = tmp_path / "private_agent.py"
    agent_path.write_text(FIRST_ARM_SOURCE)
    # Replaying two rows in order keeps the testbed's experiment short.
    dataset = Dataset("private_data.csv", ("a", "b"), np.array([2, 2]), np.array([0.0, 1.0, 2.0, 3.0]), in_order=True)
    session = Session.create(Problem(data=dataset), [parse_spec(f"{agent_path}:Mine", load_agent_class)], 0)

    async with open_lecture(Workspace([session])) as lecture:
        follower = lecture.add_follower()
        for keys in ("escape right", "enter", "f", "escape b"):
            await lecture.lecturer.press_keys(keys)
            assert "Mine" in follower.read_screen()

        assert b"private" not in lecture.broadcast_content
        assert INVITATION.password.encode() not in lecture.broadcast_content


async def test_follower_selects_a_testbed_plot_in_a_window_that_is_too_small():
    dataset = Dataset("data.csv", ("a", "b"), np.array([2, 2]), np.array([0.0, 1.0, 2.0, 3.0]), in_order=True)
    session = Session.create(Problem(data=dataset), [parse_spec("ucb")], 0)

    async with open_lecture(Workspace([session])) as lecture:
        follower = lecture.add_follower(size=(10, 2))
        await lecture.lecturer.press_keys("escape b")
        screen_before = follower.read_screen()
        follower.press_keys("v")

        assert follower.read_screen() == screen_before


async def test_error_of_a_custom_agent_in_the_quiz_is_not_broadcast(tmp_path):
    agent_path = tmp_path / "private_agent.py"
    agent_path.write_text(FIRST_ARM_SOURCE.replace("self.t += 1", "self.t += 1; assert self.t < 400"))
    session = create_custom_session(f"{agent_path}:Mine")
    session.seek(399)

    async with open_lecture(Workspace([session])) as lecture:
        await lecture.lecturer.press_keys("u")
        lecture.update_mirror()

        assert "private_agent" in lecture.lecturer.overlay_text.replace(" ", "")  # The path may wrap anywhere.
        assert b"private" not in lecture.broadcast_content


async def test_untitled_lesson_does_not_show_its_file_name(tmp_path):
    path = tmp_path / "private.toml"
    path.write_text('version = 1\n[[page]]\nsay = "Hello"\n')
    workspace = create_workspace()

    async with open_lecture(workspace, lesson=load_lesson(str(path))) as lecture:
        assert "Hello" in lecture.add_follower().read_screen()
        assert b"private" not in lecture.broadcast_content


@pytest.mark.parametrize(
    ("clicked_text", "expected_text"),
    [("greedy", "Press f to branch off"), ("? help", "Your return code"), ("Counts", "╭□ Counts " + "─" * 40)],
)
async def test_follower_has_the_same_permissions_by_mouse(clicked_text, expected_text):
    async with open_lecture(create_workspace(30)) as lecture:
        follower = lecture.add_follower()

        follower.click_text(clicked_text)

        assert expected_text in follower.read_screen()


async def test_introduction_suggests_no_run_keys_to_a_follower():
    async with open_lecture(create_workspace()) as lecture:
        assert "let the agent play" in lecture.lecturer.screen_text
        assert "let the agent play" not in lecture.add_follower().read_screen()


async def test_outlook_is_computed_once_for_all_window_sizes(monkeypatch):
    async with open_lecture(create_workspace(30)) as lecture:
        followers = [lecture.add_follower(size=(width, 40)) for width in (90, 110, 130)]
        followers[0].read_screen()
        agent = lecture.mirror.session.timeline.current_snapshot.agent
        outlook_mock = Mock(wraps=agent.outlook)
        monkeypatch.setattr(type(agent), "outlook", outlook_mock)

        for follower in followers[1:]:
            follower.read_screen()

        outlook_mock.assert_not_called()
