"""The role of a lecturer: a local user whose screen is broadcast, and who runs the class's polls and rounds."""

import socket
from typing import NamedTuple

from textual.app import App

from ...classroom import permissions
from ...classroom.broadcast import Disconnect, Recall, Update, UpdateEncoder
from ...classroom.lecture import Lecture
from ...classroom.lecture_csv import format_lecture_csv
from ...classroom.messages import Status
from ...classroom.rounds import PULL_COUNT, Round
from ...engine.errors import InputError
from ...rendering.styled_text import Line, TextStyle
from .. import keymap
from ..context import HostScreen, PollQuestion, is_agent_hidden
from ..dialogs.export import TableExporter
from ..dialogs.prompt import PromptDialog
from ..overlays.poll import PollOverlay, create_next_arm_question
from ..screens.base import BaseScreen
from ..screens.roster import RosterScreen
from ..screens.round import RoundScreen
from .local import LocalRole
from .scene import capture_scene
from .server_link import ServerLink


class Invitation(NamedTuple):
    """How students connect. `password` is None if the lecturer chose it, and it is then never displayed."""

    ssh_command: str
    password: str | None

    def format_lines(self) -> list[Line]:
        password_line = TextStyle.TEXT("Ask the lecturer for the password.")
        if self.password is not None:
            password_line = TextStyle.TEXT("The password is ") + TextStyle.ACCENT(self.password)
        return [TextStyle.TEXT("To join: ") + TextStyle.ACCENT(self.ssh_command), password_line]


class PresenterRole(LocalRole):
    def __init__(self, server_socket: socket.socket, invitation: Invitation) -> None:
        """Create the role. `server_socket` is connected to the server's process."""
        super().__init__()
        self.lecture = Lecture()
        self._server_socket = server_socket
        self._invitation = invitation
        self._shows_invitation = True
        self._encoder = UpdateEncoder()
        self._link = ServerLink(self.lecture, self.build_update, self._redraw_top_screen)

    async def start(self, app: App[None]) -> None:
        await super().start(app)
        self._app = app
        await self._link.connect(self._server_socket)
        app.run_worker(self._link.send_updates())
        app.run_worker(self._link.receive_messages())
        self._link.request_update()

    def notify_frame_drawn(self) -> None:
        super().notify_frame_drawn()
        self._link.request_update()

    def notify_key_pressed(self) -> None:
        self._shows_invitation = False

    def allows_action(self, action: str) -> bool:
        if self.lecture.open_poll and not isinstance(self._app.screen, RosterScreen):
            return action in permissions.OPEN_POLL_ACTIONS
        return action in permissions.PRESENTER_ACTIONS

    def get_notice(self) -> Line:
        if not self._shows_invitation:
            return Line()
        counts = TextStyle.MUTED(f"{self.lecture.roster.format_counts()}.")
        return TextStyle.TEXT("  ").join([counts, *self._invitation.format_lines()])

    def get_hints(self, screen_hints: list[Line]) -> list[Line]:
        if self._is_started and isinstance(self._app.screen, RosterScreen):
            return screen_hints
        follower_count = self.lecture.roster.count_status(Status.FOLLOWING)
        class_hints = [keymap.format_action_hint("follow", f"{follower_count} following")]
        if self._is_started and self._is_poll_offered():
            class_hints.append(keymap.format_action_hint("start_poll"))
        return [*screen_hints[:2], *class_hints, *screen_hints[2:]]

    def _is_poll_offered(self) -> bool:
        """Return whether the current screen has a run or an overlay to ask about, and no poll yet."""
        overlay = self._live_screen.context.overlay
        if isinstance(self._app.screen, RoundScreen) or isinstance(overlay, PollOverlay):
            return False
        return overlay is not None or self._app.screen is self._live_screen.get_active_screen()

    async def run_class_action(self, action: str, screen: HostScreen) -> None:
        match action:
            case "follow":
                await self._toggle_roster(screen)
            case "recall_class":
                self._link.send_message(Recall())
                screen.redraw_with_message("Everyone follows you again. Their own branches are kept.")
            case "start_poll":
                screen.run_command(lambda: self._start_poll(screen))
            case "start_round":
                await self._prompt_for_round(screen)
            case "export_lecture":
                await self._export_lecture(screen)

    def build_update(self) -> Update:
        session = self._live_screen.get_active_screen().session
        return self._encoder.encode_update(session, capture_scene(self._app, self.lecture))

    def _pause_playback(self) -> None:
        self._live_screen.get_active_screen().player.pause()

    def _redraw_top_screen(self) -> None:
        screen = self._app.screen
        if isinstance(screen, BaseScreen):
            screen.request_redraw()

    async def _toggle_roster(self, screen: HostScreen) -> None:
        if isinstance(screen, RosterScreen):
            await self._app.pop_screen()
            return
        self._pause_playback()
        invitation = self._invitation.format_lines()
        await self._app.push_screen(
            RosterScreen(screen.context, self.lecture.roster, invitation, self._disconnect_visitor)
        )

    def _disconnect_visitor(self, visitor_id: int) -> None:
        self._link.send_message(Disconnect(visitor_id, "The lecturer has disconnected you."))

    def _start_poll(self, screen: HostScreen) -> None:
        context = screen.context
        if isinstance(screen, (RosterScreen, RoundScreen)):
            raise InputError("A poll is about a run, a lesson or the quiz. escape goes back.")
        self._pause_playback()
        context.overlay = PollOverlay(context, self.lecture, self._create_poll_question(screen))

    def _create_poll_question(self, screen: HostScreen) -> PollQuestion:
        overlay = screen.context.overlay
        question = overlay.create_poll_question() if overlay else None
        if question is not None:
            return question
        playback_screen = self._live_screen.get_active_screen()
        if screen is not playback_screen:
            raise InputError("There is no question here, and no next arm to ask about.")
        return create_next_arm_question(playback_screen.session, hides_agent=is_agent_hidden(overlay))

    async def _prompt_for_round(self, screen: HostScreen) -> None:
        if self.lecture.open_round or self.lecture.open_poll:
            screen.show_error("Finish the open poll or round first.")
            return
        self._pause_playback()
        instructions = "How many pulls does each player get? Everyone plays the same new, hidden problem."
        dialog = PromptDialog("Start a round", instructions, PULL_COUNT.parse_integer, str(PULL_COUNT.default))
        await screen.open_dialog(dialog, self._schedule_round)

    def _schedule_round(self, pull_count: int) -> None:
        self._app.call_later(self._start_round, pull_count)

    async def _start_round(self, pull_count: int) -> None:
        while isinstance(self._app.screen, (RosterScreen, RoundScreen)):
            await self._app.pop_screen()
        problem = self._live_screen.get_active_screen().session.timeline.problem
        game_round = Round(len(self.lecture.rounds) + 1, problem, pull_count)
        self.lecture.rounds.append(game_round)

        def end_round() -> None:
            game_round.is_open = False

        await self._app.push_screen(RoundScreen(self._live_screen.context, self.lecture.create_round_view, end_round))

    async def _export_lecture(self, screen: HostScreen) -> None:
        if self.lecture.open_round:
            screen.show_error("End the round first: its table has the regret of every pull.")
        elif self.lecture.polls or self.lecture.rounds:
            instructions = "A table of every answer to a poll and every pull in a round, with the visitors' names."
            exporter = TableExporter(screen, lambda: format_lecture_csv(self.lecture), instructions)
            await exporter.prompt_for_path("class")
        else:
            screen.show_error("There is nothing to write yet. P starts a poll, and R a round.")
