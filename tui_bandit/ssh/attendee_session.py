"""A session on a server that has a lecturer. It follows without a process, and has an app only while branched off."""

import asyncio
from dataclasses import replace

import asyncssh

from ..classroom.messages import Answer, Status, VisitorMessage
from ..engine.errors import InputError
from ..persistence import run_format
from ..rendering.capabilities import TerminalCapabilities
from ..rendering.styled_text import TextStyle
from ..simulation.workspace import Workspace
from ..ui.following.display import FollowerDisplay
from ..ui.following.follower import Follower
from ..ui.roles.branch_store import BranchStore
from ..ui.roles.visitor import REJOIN_EXIT_CODE
from ..ui.terminal.rate_limit import RateLimiter
from ..ui.terminal.remote_terminal import InputEvent, detect_color_system, is_key_press
from .attendees import Attendee
from .config import BranchConfig, ServerConfig
from .event_log import logger
from .follower_terminal import FollowerTerminal
from .launcher import VisitorLauncher
from .lecture_relay import LectureRelay
from .session import (
    EXIT_SUCCESS,
    INPUT_RESET_SEQUENCE,
    SCREEN_RESET_SEQUENCE,
    START_FAILURE_MESSAGE,
    SessionRegistry,
    TerminalSession,
)

# A held key repeats about 30 times a second. Each key sends at most one message, so this limits messages too.
_MAX_KEYS_PER_SECOND = 60
_MAX_INPUT_BYTES_PER_SECOND = 4000  # Includes acknowledgments and the mouse.
_INPUT_BURST_SECONDS = 5  # A link that was stalled delivers its keys all at once.
_MAX_PENDING_INPUT_BYTES = 4096
_MAX_WRONG_CODE_COUNT = 5
_FLOOD_MESSAGE = "Disconnected for sending too much input."


class AttendeeSession(TerminalSession):
    """Implements `FollowerConnection`, `AttendeeConnection` and `FrameTarget`."""

    # These are valid once the session has begun.
    _attendee: Attendee
    _terminal: FollowerTerminal
    _follower: Follower

    def __init__(
        self, config: ServerConfig, registry: SessionRegistry, launcher: VisitorLauncher, relay: LectureRelay
    ) -> None:
        super().__init__(config, registry, launcher)
        self._relay = relay
        self._status: Status | None = None  # None before the session begins and after it closes.
        self._task: asyncio.Task[None] | None = None  # Starts the app, or closes the channel.
        self._pending_input = b""  # Typed while the app is starting.
        self._key_limiter = RateLimiter(_MAX_KEYS_PER_SECOND, _INPUT_BURST_SECONDS)
        self._byte_limiter = RateLimiter(_MAX_INPUT_BYTES_PER_SECOND, _INPUT_BURST_SECONDS)
        self._wrong_code_count = 0

    @property
    def visitor_id(self) -> int:
        return self._attendee.visitor_id

    @property
    def return_code(self) -> str:
        return self._attendee.return_code

    # Starting and closing

    def begin_session(self) -> None:
        config = self._visitor_config
        capabilities = TerminalCapabilities.from_environment(self._environment, config.ascii_only)
        color_system = detect_color_system(self._environment)
        display = FollowerDisplay(self._relay.mirror, capabilities, color_system, config.theme_name)
        self._follower = Follower(self._relay.mirror, display, self)
        self._terminal = FollowerTerminal(self._channel, self._handle_input, self._request_frame)
        self._attendee = self._relay.registry.add_attendee(self._channel.get_extra_info("username"), self)
        # This line stays in the visitor's scrollback.
        self._terminal.write_text(f"To come back, connect again, press B and type {self.return_code}\r\n")
        self._start_following("")

    def close_session(self, message: str) -> None:
        if self._status is not None:
            self._end_attendance()
            self._task = self._loop.create_task(self._restore_and_close(message))

    def connection_lost(self, exc: Exception | None) -> None:
        if self._status is not None:
            self._end_attendance()
        self._release_slot()

    def _end_attendance(self) -> None:
        self._detach_app()
        self._status = None
        self._relay.followers.pop(self.visitor_id, None)
        self._relay.registry.release_attendee(self._attendee)

    async def _restore_and_close(self, message: str) -> None:
        await self._terminal.wait_for_acks()
        self._terminal.write_text(INPUT_RESET_SEQUENCE + SCREEN_RESET_SEQUENCE)
        self._release_slot()
        self._close_channel(message, EXIT_SUCCESS)

    # Following

    def _start_following(self, message: str, style: TextStyle = TextStyle.STRONG) -> None:
        self._set_status(Status.FOLLOWING)
        self._relay.followers[self.visitor_id] = self
        self._terminal.enter_screen()
        self._follower.show_message(message, style)
        self._repaint_screen()

    def _set_status(self, status: Status) -> None:
        self._status = status
        self._relay.registry.report_status(self._attendee, status)

    def _repaint_screen(self) -> None:
        self._follower.display.size = self._size
        self._follower.display.invalidate()
        self._request_frame()

    def _request_frame(self) -> None:
        self._relay.scheduler.request_frame(self, is_urgent=True)

    def send_frame(self, *, redraws_plots: bool) -> bool:
        if self._status != Status.FOLLOWING or not self._relay.mirror.version or not self._terminal.poll_writable():
            return False
        try:
            self._terminal.send_frame(self._follower.render_output(redraws_plots=redraws_plots))
        except Exception:  # All followers share this process, and one's failure must not end the others.
            self._close_after_failure()
            return False
        return self._follower.display.has_stale_plots

    def _close_after_failure(self) -> None:
        logger.exception("%s lost their screen", self._client_description)
        self.close_session("Your screen could not be drawn. Connect again.")

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        super().terminal_size_changed(width, height, pixwidth, pixheight)
        if self._status == Status.FOLLOWING:
            self._repaint_screen()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._terminal.is_write_paused = True

    def resume_writing(self) -> None:
        super().resume_writing()
        self._terminal.is_write_paused = False
        self._request_frame()

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._last_activity_time = self._loop.time()  # Acknowledgments count, because a follower only watches.
        if self._slot_index is None:
            return
        if self._status != Status.BRANCHED and self._byte_limiter.exceeds_limit(len(data), self._last_activity_time):
            self.close_session(_FLOOD_MESSAGE)
            return
        for index, byte in enumerate(data):
            if self._status == Status.BRANCHED:
                self._forward_input(data[index:])
                return
            self._terminal.feed_byte(byte)

    def _handle_input(self, event: InputEvent) -> None:
        if self._status != Status.FOLLOWING or not self._relay.mirror.version:
            return
        if is_key_press(event) and self._key_limiter.exceeds_limit(1, self._last_activity_time):
            self.close_session(_FLOOD_MESSAGE)
            return
        try:
            self._follower.handle_input(event)
        except Exception:
            self._close_after_failure()
        self._request_frame()

    def get_answer(self, poll_number: int) -> str:
        return self._attendee.answers.get(poll_number, "")

    def send_message(self, message: VisitorMessage) -> None:
        self._attendee.has_history = True
        if isinstance(message, Answer):
            self._attendee.answers[message.poll_number] = message.text
        self._relay.send_message(self.visitor_id, message)

    def redeem_return_code(self, code: str) -> str:
        attendee = self._relay.registry.find_by_code(code)
        if attendee is None:
            self._wrong_code_count += 1
            if self._wrong_code_count >= _MAX_WRONG_CODE_COUNT:
                self.close_session("Disconnected after too many wrong return codes.")
            raise InputError("No visitor has that return code. B tries again.")
        if attendee is self._attendee:
            raise InputError("That is this connection's code. Type the code of the connection that you lost.")
        attendee.has_history = True
        if attendee.session is not None:  # The server may not have noticed yet that the connection dropped.
            attendee.session.close_session("You have come back on another connection.")
        self._end_attendance()
        self._attendee = attendee
        attendee.session = self
        self._start_following("")
        return f"Welcome back, {attendee.name}.{self._format_undo_hint()}"

    # Branching off

    def branch_off(self, *, is_resuming: bool) -> None:
        if is_resuming and not self._has_branch():
            raise InputError("You have no run of your own yet. f branches off.")
        mirror = self._relay.mirror
        view_state = replace(mirror.scene.view_state, is_playing=False)
        content = run_format.serialize_workspace(Workspace([mirror.session], view_state))
        self._attendee.has_history = True
        del self._relay.followers[self.visitor_id]
        self._set_status(Status.BRANCHED)
        self._pending_input = b""
        self._task = self._loop.create_task(self._run_branch(content, is_resuming))

    async def _run_branch(self, serialized_workspace: bytes, is_resuming: bool) -> None:
        attendee = self._attendee
        await attendee.app_lock.acquire()  # An earlier process may still be storing its branch.
        config = replace(
            self._visitor_config,
            serialized_workspace=serialized_workspace,
            lesson=None,
            theme_name=self._follower.display.theme.name if self._follower.display.capabilities.has_color else None,
            branch=BranchConfig(attendee.branch_directory, is_resuming, attendee.return_code),
        )

        def handle_exit(exit_code: int) -> None:
            attendee.app_lock.release()
            if self._app is app:
                self._handle_app_exit(exit_code)

        app = self._start_app(config, handle_exit)
        if app is None:
            attendee.app_lock.release()
            self._start_following(START_FAILURE_MESSAGE, TextStyle.WARNING)
        else:
            app.write_input(self._pending_input)

    def _forward_input(self, data: bytes) -> None:
        if self._app is not None:
            self._app.write_input(data)
        else:
            self._pending_input = (self._pending_input + data)[:_MAX_PENDING_INPUT_BYTES]

    def _handle_app_exit(self, exit_code: int) -> None:
        self._app = None
        if exit_code == REJOIN_EXIT_CODE:
            self._start_following(f"Following the lecturer.{self._format_undo_hint()}")
        elif exit_code == EXIT_SUCCESS:
            self._terminal.enter_screen()  # So that leaving it restores the cursor's present position.
            self.close_session("")
        else:
            logger.info("%s lost their app (%d)", self._client_description, exit_code)
            self._terminal.write_text(INPUT_RESET_SEQUENCE)
            self._start_following("Your app stopped, so you are following the lecturer.", TextStyle.WARNING)

    def recall(self) -> None:
        if self._status != Status.BRANCHED:
            return
        self._detach_app()
        scene = self._relay.mirror.scene
        needs_footer = scene.is_awaiting_input
        self._start_following("" if needs_footer else "The lecturer has called everyone back. U brings back your run.")

    def _detach_app(self) -> None:
        if self._task is not None:
            self._task.cancel()
        if self._app is not None:
            self._app.detach()
            self._app = None
            self._terminal.write_text(INPUT_RESET_SEQUENCE)

    def _has_branch(self) -> bool:
        return self._attendee.app_lock.locked() or not BranchStore(self._attendee.branch_directory).is_empty

    def _format_undo_hint(self) -> str:
        return " U brings back your own run." if self._has_branch() else ""
