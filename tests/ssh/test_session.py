"""What a visitor's session does and rejects. The tests share one server on loopback."""

import asyncio
import os
import re
import shutil
import signal
import sys

import pytest

from tests.support.cli import COMMAND
from tests.support.processes import wait_for_processes_to_exit
from tests.support.ssh import (
    connect_to_server,
    list_process_tree,
    open_openssh_client,
    open_visitor_session,
    start_server,
)

asyncssh = pytest.importorskip("asyncssh")

EXTENDED_COLOR_PREFIX = b"38;"
TRUECOLOR_PREFIX = b"38;2;"
INDEXED_COLOR_PREFIX = b"38;5;"

# A visitor's process has no HOME or XDG_STATE_HOME, so its state directory comes from the password database.
HOME_OVERRIDE_SOURCE = """
import os, pwd
entry = list(pwd.getpwuid(os.getuid()))
entry[5] = os.environ["XDG_STATE_HOME"]  # The home directory.
pwd.getpwuid = lambda uid: pwd.struct_passwd(entry)
"""


@pytest.fixture(scope="module")
def state_home(tmp_path_factory):
    return tmp_path_factory.mktemp("server_state")


@pytest.fixture(scope="module")
def server(state_home, tmp_path_factory):
    site_directory = tmp_path_factory.mktemp("site")
    (site_directory / "sitecustomize.py").write_text(HOME_OVERRIDE_SOURCE)
    environment = {
        "PYTHONPATH": os.pathsep.join([str(site_directory), *sys.path]),
        "XDG_STATE_HOME": str(state_home),
        "XDG_CONFIG_HOME": str(tmp_path_factory.mktemp("server_config")),
        # Visitors must not inherit these. NO_COLOR would fail the tests of color.
        "HOST_SECRET": "hunter2",
        "NO_COLOR": "1",
    }
    with start_server(COMMAND, "--seed", "11", env=environment) as terminal:
        yield terminal


def get_server_pids(server):
    return set(list_process_tree(server.process.pid))


async def test_visitor_completes_lesson_in_ascii_without_storing_progress(server, state_home):
    async with open_visitor_session(server.port, username="ascii") as visitor:
        await visitor.wait_for_text("q quit")

        visitor.press_keys("l")
        await visitor.wait_for_text("trial and error")
        visitor.press_keys("down", "enter")
        await visitor.wait_for_text("The parts of a learner.*1 of")
        visitor.press_keys("right", "1", "enter", "enter", "enter", "h", "enter", "3", "enter")
        await visitor.wait_for_text(r"(?s)Another lesson.*\+ +2 parts")

        assert visitor.raw_output.isascii()
    assert list(state_home.rglob("lessons")) == []


async def test_each_visitor_has_separate_app_and_terminal_capabilities(server):
    async with (
        open_visitor_session(server.port, (100, 30), env={"COLORTERM": "truecolor"}) as truecolor_visitor,
        open_visitor_session(server.port, term="vt100") as vt100_visitor,
        open_visitor_session(server.port, username="ascii") as ascii_visitor,
    ):
        truecolor_visitor.press_keys("right", "right")

        await truecolor_visitor.wait_for_text("(?s)ε=0.1.*step 2.*q quit")
        await vt100_visitor.wait_for_text("(?s)eps=0.1.*step 0.*q quit")
        await ascii_visitor.wait_for_text("(?s)eps=0.1.*step 0.*q quit")
        assert TRUECOLOR_PREFIX in truecolor_visitor.raw_output
        assert EXTENDED_COLOR_PREFIX not in vt100_visitor.raw_output
        assert INDEXED_COLOR_PREFIX in ascii_visitor.raw_output
        assert vt100_visitor.raw_output.isascii()
        assert ascii_visitor.raw_output.isascii()


async def test_terminal_resize_reaches_app(server):
    async with open_visitor_session(server.port, (100, 30)) as visitor:
        visitor.press_keys("right", "right")
        await visitor.wait_for_text("(?s)step 2.*q quit")

        visitor.screen.resize(lines=40, columns=120)
        visitor.channel.change_terminal_size(120, 40)

        await visitor.wait_for_text(r"seed 11 \n.{120}\n.{119}│")


async def test_quit_exits_successfully_without_autosave(server, state_home):
    async with open_visitor_session(server.port) as visitor:
        visitor.press_keys("right", "right")
        await visitor.wait_for_text("step 2")

        visitor.press_keys("q")
        await visitor.channel.wait_closed()

        assert visitor.channel.get_exit_status() == 0
    assert list(state_home.rglob("runs")) == []


async def test_crashed_app_and_stalled_connection_do_not_affect_other_visitors(server):
    initial_pids = get_server_pids(server)
    async with open_visitor_session(server.port) as crashing_visitor:
        await crashing_visitor.wait_for_text("step 0")
        (crashing_pid,) = get_server_pids(server) - initial_pids
        async with (
            open_visitor_session(server.port) as stalled_visitor,
            open_visitor_session(server.port) as other_visitor,
        ):
            await stalled_visitor.wait_for_text("step 0")

            stalled_visitor.channel.pause_reading()
            stalled_visitor.press_keys("space", "t" * 200)  # Each theme change redraws the whole screen.
            os.kill(crashing_pid, signal.SIGABRT)

            await crashing_visitor.wait_for_text("The app stopped")
            other_visitor.press_keys("right")
            await other_visitor.wait_for_text("step 1 ")
    assert wait_for_processes_to_exit(get_server_pids(server) - initial_pids) == []


async def test_disconnect_during_startup_leaves_no_process(server):
    initial_pids = get_server_pids(server)

    for delay_seconds in (0, 0, 0.002, 0.01, 0.03, 0.1, 0.3):
        async with open_visitor_session(server.port) as visitor:
            await asyncio.sleep(delay_seconds)
            visitor.channel.get_connection().abort()

    async with open_visitor_session(server.port) as visitor:
        await visitor.wait_for_text("q quit")
    assert wait_for_processes_to_exit(get_server_pids(server) - initial_pids) == []


async def test_command_is_rejected(server):
    async with connect_to_server(server.port) as connection:
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.run("echo hello")


async def test_sftp_is_rejected(server):
    async with connect_to_server(server.port) as connection:
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.start_sftp_client()


async def test_tcp_forwarding_is_rejected(server):
    async with connect_to_server(server.port) as connection:
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_connection("127.0.0.1", server.port)
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_port("127.0.0.1", 0, "127.0.0.1", server.port)


async def test_unix_socket_forwarding_is_rejected(server, tmp_path):
    async with connect_to_server(server.port) as connection:
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_unix_connection(str(tmp_path / "socket"))
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_path(str(tmp_path / "listen"), str(tmp_path / "destination"))

    assert list(tmp_path.iterdir()) == []


async def test_session_without_terminal_is_closed_with_message(server):
    async with connect_to_server(server.port) as connection:
        result = await connection.run()

    assert "needs a terminal" in result.stdout


async def test_visitor_cannot_write_files_or_suspend_app(server, tmp_path):
    environment = {"TEXTUAL_LOG": str(tmp_path / "log")}
    oversized_resize_report = "\x1b[48;60000;60000;0;0t"
    async with open_visitor_session(server.port, (100, 40), env=environment) as visitor:
        await visitor.wait_for_text("step 0")

        visitor.press_keys("w", "ctrl+z", oversized_resize_report, "?")

        await visitor.wait_for_text("command palette")
        assert not re.search("[wW]rite", visitor.get_text())
        visitor.press_keys("?")
        await visitor.wait_for_text("Start here")
    assert list(tmp_path.iterdir()) == []


async def test_visitor_step_count_is_limited(server):
    async with open_visitor_session(server.port, (100, 40)) as visitor:
        await visitor.wait_for_text("step 0")

        visitor.press_keys("g", "2000000", "enter")

        await visitor.wait_for_text(r"to\W+1,000,000")


async def test_visitor_experiment_size_is_limited(server):
    async with open_visitor_session(server.port) as visitor:
        visitor.press_keys("b")
        await visitor.wait_for_text("testbed")

        visitor.press_keys("b", "ex2.11", "enter")

        await visitor.wait_for_text("too big for a shared server")


async def test_invalid_terminal_type_size_and_username_are_sanitized(server):
    username = "[bold]\\x1b" + "a" * 500

    async with open_visitor_session(server.port, (0, 70_000), term="x\x1b[2J;$(id)", username=username) as visitor:
        visitor.screen.resize(lines=200, columns=80)
        await visitor.wait_for_text("(?s)eps=0.1.*q quit")

    server.wait_for_text(r"'\[bold\]\\\\x1ba+\.\.\.' from 127.0.0.1 joined")


@pytest.mark.skipif(not shutil.which("ssh"), reason="needs the OpenSSH client")
def test_openssh_client_can_use_app(server):
    with open_openssh_client(server.port) as client:
        client.wait_for_text("step 0", timeout=30)

        client.resize(120, 40)
        client.press_key("right")
        client.wait_for_text(r"step 1 .*\n.{120}\n.{119}│")
        client.press_key("q")

        assert client.process.wait(timeout=10) == 0
