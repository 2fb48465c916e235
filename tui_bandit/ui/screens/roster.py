"""The lecturer's screen with the invitation and the list of visitors. Followers never see it."""

from collections.abc import Callable

from ...classroom.messages import Status
from ...classroom.roster import Roster, RosterEntry
from ...engine.errors import InputError
from ...rendering.styled_text import Line, TextStyle, add_left_margin, create_blank, wrap_lines
from .. import keymap
from ..context import AppContext
from ..panels.arm_markers import draw_row_marker
from ..panels.block import Block
from ..panels.border import BORDER_SIZE, draw_box
from ..panels.status_bar import StatusItem, draw_status_line
from .base import BaseScreen

_NAME_WIDTH = 23
_COLUMN_WIDTH = 38
_STATUS_STYLES = {Status.FOLLOWING: TextStyle.REWARD, Status.BRANCHED: TextStyle.EXPLORE, Status.AWAY: TextStyle.MUTED}


class RosterScreen(BaseScreen):
    IS_CLASS_SCREEN = True

    def __init__(
        self, context: AppContext, roster: Roster, invitation: list[Line], disconnect_visitor: Callable[[int], None]
    ) -> None:
        super().__init__(context)
        self._roster = roster
        self._invitation = invitation
        self._disconnect_visitor = disconnect_visitor
        self._selected_id: int | None = None  # An ID, so that the selection stays on its visitor as others leave.

    def draw_status(self, width: int) -> Block:
        items = [StatusItem(TextStyle.BADGE(" class ")), StatusItem(TextStyle.STRONG(self._roster.format_counts()))]
        return draw_status_line(items, None, width)

    def get_hints(self) -> list[Line]:
        return [
            keymap.format_action_hint("leave"),
            keymap.format_hint("↑/↓", "select"),
            keymap.format_action_hint("drop_agent", "disconnect"),
            keymap.format_action_hint("recall_class"),
            keymap.format_action_hint("export_lecture"),
        ]

    def draw_body(self, width: int, height: int) -> Block:
        inner_width = width - BORDER_SIZE
        invitation_rows = add_left_margin(wrap_lines(self._invitation, inner_width - 2))
        lines = draw_box("Invitation", invitation_rows, width, len(invitation_rows) + BORDER_SIZE)
        roster_height = max(height - len(lines), 0)
        rows = self._draw_entries(inner_width, max(roster_height - BORDER_SIZE, 1))
        return Block(lines + draw_box("Roster", rows, width, roster_height))

    def _draw_entries(self, width: int, row_count: int) -> list[Line]:
        """Draw the page of visitors that has the selected one, in columns."""
        entries = self._roster.list_members()
        if not entries:
            return [TextStyle.MUTED(" Nobody has joined yet.")]
        page_size = row_count * max(width // _COLUMN_WIDTH, 1)
        page_start = (self._find_selected_index() or 0) // page_size * page_size
        cells = [self._format_entry(entry) for entry in entries[page_start : page_start + page_size]]
        return [Line().join(cells[row_index::row_count]) for row_index in range(row_count)]

    def _format_entry(self, entry: RosterEntry) -> Line:
        marker = draw_row_marker(entry.visitor_id == self._selected_id)
        name = TextStyle.TEXT(entry.name).fit_with_ellipsis(_NAME_WIDTH)
        return (marker + name + create_blank(1) + _STATUS_STYLES[entry.status](entry.status)).fit_width(_COLUMN_WIDTH)

    def _find_selected_index(self) -> int | None:
        visitor_ids = [entry.visitor_id for entry in self._roster.list_members()]
        return visitor_ids.index(self._selected_id) if self._selected_id in visitor_ids else None

    def action_move_selection(self, offset: int) -> None:
        entries = self._roster.list_members()
        selected_index = self._find_selected_index()
        if entries:
            index = 0 if selected_index is None else selected_index + offset
            self._selected_id = entries[min(max(index, 0), len(entries) - 1)].visitor_id
        self.redraw_with_message("")

    def action_drop_agent(self) -> None:
        self.run_command(self._disconnect_selected_visitor)

    def _disconnect_selected_visitor(self) -> str:
        if self._selected_id is None or self._find_selected_index() is None:
            raise InputError("Select a visitor first, with ↑ or ↓.")
        self._disconnect_visitor(self._selected_id)
        return f"Disconnected {self._roster.entries[self._selected_id].name}."

    def action_leave(self) -> None:
        self.dismiss()
