"""The server's limits, its shutdown, and presenting."""

import asyncio
import re
import signal

import pytest

from tests.support.cli import COMMAND
from tests.support.processes import list_session_processes, wait_for_processes_to_exit
from tests.support.ssh import list_process_tree, open_visitor_session, start_server


@pytest.mark.parametrize(
    ("command", "options"),
    [
        pytest.param(COMMAND, ["--visitors", "1"], id="visitor-limit"),
        pytest.param(["prlimit", "--nofile=53:53", *COMMAND], [], id="descriptor-limit"),
    ],
)
async def test_visitor_is_rejected_until_a_slot_is_released(command, options):
    with start_server(command, *options) as server:
        async with open_visitor_session(server.port) as first_visitor:
            await first_visitor.wait_for_text("step 0")

            async with open_visitor_session(server.port) as rejected_visitor:
                await rejected_visitor.wait_for_text("The room is full, at 1 ")
            first_visitor.press_keys("q")
            await first_visitor.channel.wait_closed()

        async with open_visitor_session(server.port) as later_visitor:
            await later_visitor.wait_for_text("step 0")


async def test_idle_timeout_ends_a_playing_app_and_releases_its_slot():
    with start_server(COMMAND, "--visitors", "1", "--idle", "0.02") as server:
        async with open_visitor_session(server.port) as idle_visitor:
            idle_visitor.press_keys("space")
            await idle_visitor.wait_for_text("without a key")

        async with open_visitor_session(server.port) as later_visitor:
            await later_visitor.wait_for_text("step 0|without a key")  # The timeout may precede the first frame.


async def test_ctrl_c_notifies_visitors_and_ends_all_processes():
    with start_server(COMMAND) as server:
        async with open_visitor_session(server.port) as visitor:
            await visitor.wait_for_text("step 0")
            pids = list_process_tree(server.process.pid)

            server.press_key("ctrl+c")

            await visitor.wait_for_text("The class is over")
            assert await asyncio.to_thread(wait_for_processes_to_exit, pids) == []
        assert "Traceback" not in server.get_text()


async def test_sigkill_of_server_ends_all_processes():
    with start_server(COMMAND) as server:
        async with open_visitor_session(server.port) as visitor:
            await visitor.wait_for_text("step 0")
            pids = list_process_tree(server.process.pid)

            server.process.send_signal(signal.SIGKILL)

            assert await asyncio.to_thread(wait_for_processes_to_exit, pids) == []
        assert "Traceback" not in server.get_text()


async def test_visitor_follows_branches_and_rejoins_until_presenter_quits():
    """Each stage starts from the state that the previous stage leaves."""
    with start_server(COMMAND, "--present", "--seed", "11") as presenter:
        presenter.type_keys("g 0.3s 1200 enter")
        presenter.wait_for_text("paused.*step 1200")
        async with open_visitor_session(presenter.port, (160, 40)) as visitor:
            await visitor.wait_for_text("following paused.*step 1200")
            await assert_follower_mirrors_presenter(presenter, visitor)
            await assert_follower_cannot_change_run(presenter, visitor)
            await assert_branch_is_independent(presenter, visitor)
            await assert_rejoined_visitor_follows_race(presenter, visitor)
            pids = list_process_tree(presenter.process.pid)

            presenter.press_key("q")

            await visitor.wait_for_text("The class is over")
        assert presenter.process.wait(timeout=20) == 0
        assert wait_for_processes_to_exit(pids) == []
        assert list_session_processes(presenter.process.pid) == []
        assert "Traceback" not in presenter.raw_output.decode()


async def assert_follower_mirrors_presenter(presenter, visitor):
    presenter.type_keys("left*3 E 4 v")

    presenter.wait_for_text("(?s)step 1198.*% optimal")
    await visitor.wait_for_text("(?s)ε=0.2.*step 1198.*% optimal")
    await asyncio.sleep(0.5)
    # The status bar and the key hints, on the first and last rows, depend on the role.
    assert visitor.get_text().splitlines()[1:-1] == presenter.get_text().splitlines()[1:-1]


async def assert_follower_cannot_change_run(presenter, visitor):
    presenter.press_key("h")
    await visitor.wait_for_text(r" \? ")

    visitor.press_keys("h", "E", "right")

    await visitor.wait_for_text(r"(?s)ε=0.2.*step 1198.* \? .*Press f to branch off")


async def assert_branch_is_independent(presenter, visitor):
    visitor.press_keys("f", "E", "right")

    await visitor.wait_for_text("ε=0.3.*step 1199")
    assert re.search("ε=0.2.*step 1198", presenter.get_text())


async def assert_rejoined_visitor_follows_race(presenter, visitor):
    presenter.type_keys("x space")

    visitor.press_keys("f")

    await visitor.wait_for_text(r"(?s)following playing.*step \d\d .*Standings")
    presenter.type_keys("escape")
    await visitor.wait_for_text("(?s)step 1198.*Values")
