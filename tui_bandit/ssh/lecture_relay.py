"""The server's end of the socket to the lecturer's app: it applies the broadcast, and forwards visitors' messages."""

import asyncio
import pickle

from ..classroom import messages
from ..classroom.broadcast import Disconnect, HostMessage, Recall, Update
from ..classroom.messages import VisitorMessage
from ..rendering.themes import ThemeRegistry
from ..ui.following.mirror import Mirror
from .attendees import AttendeeRegistry
from .config import LectureConfig
from .event_log import logger
from .frame_scheduler import FrameScheduler, FrameTarget


class LectureRelay:
    """The state that a lecture's sessions share.

    Attributes:
        followers: The sessions that display the mirror, by visitor ID.
    """

    def __init__(self, config: LectureConfig, theme_registry: ThemeRegistry) -> None:
        self.mirror = Mirror(theme_registry)
        self.scheduler = FrameScheduler()
        self.registry = AttendeeRegistry(config.branches_directory, self.send_message)
        self.followers: dict[int, FrameTarget] = {}
        self._socket = config.lecturer_socket
        self._pull_counts: dict[int, int] = {}

    async def connect(self) -> None:
        self._reader, self._writer = await asyncio.open_unix_connection(sock=self._socket)

    async def relay_broadcast(self) -> None:
        """Update the followers until the lecturer's app closes the socket."""
        frame_task = asyncio.create_task(self.scheduler.send_frames())
        try:
            async for packet in messages.read_packets(self._reader):
                self._apply_message(pickle.loads(packet))
        except Exception:  # Nothing awaits this task, so the failure would otherwise leave no trace.
            logger.exception("the broadcast failed")
        finally:
            frame_task.cancel()

    def send_message(self, visitor_id: int, message: VisitorMessage) -> None:
        messages.write_packet(self._writer, messages.encode_envelope(visitor_id, message))

    def _apply_message(self, message: HostMessage) -> None:
        match message:
            case Update():
                self._apply_update(message)
            case Recall():
                self._recall_attendees()
            case Disconnect(visitor_id, reason) if visitor_id in self.registry.attendees:
                attendee = self.registry.attendees[visitor_id]
                self.registry.remove_attendee(attendee)
                if attendee.session is not None:
                    attendee.session.close_session(reason)

    def _apply_update(self, update: Update) -> None:
        if not self.mirror.apply_update(update):
            return
        scene = self.mirror.scene
        if scene.is_awaiting_input:
            self._recall_attendees()

        histories = scene.round_view.histories if scene.round_view else {}
        pull_counts = {visitor_id: len(history.arms) for visitor_id, history in histories.items()}
        for visitor_id, follower in self.followers.items():
            has_new_reward = pull_counts.get(visitor_id, 0) > self._pull_counts.get(visitor_id, 0)
            self.scheduler.request_frame(follower, is_urgent=has_new_reward)
        self._pull_counts = pull_counts

    def _recall_attendees(self) -> None:
        for attendee in list(self.registry.attendees.values()):
            if attendee.session is not None:
                attendee.session.recall()
