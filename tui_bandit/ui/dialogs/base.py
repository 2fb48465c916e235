"""The base class of the dialogs: a box of lines over a dimmed screen, with scrolling, an editor and the mouse."""

import re
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple, cast

from textual import events
from textual.geometry import Region

from ...rendering.styled_text import Line, TextStyle, create_blank
from ..context import AppContext
from ..keymap import LEFT_BUTTON
from ..panels.border import BORDER_SIZE, draw_box
from ..terminal.line_screen import LineScreen, ResultT
from .line_editor import LineEditor
from .viewport import Viewport

_MARGIN_WIDTH = 2  # At each side: the border, and a cell of padding. The right padding holds the scroll bar.
_WHEEL_ROW_COUNT = 2
_KEY_HINT_PATTERN = re.compile(r"\b(enter|escape) \w+")


class DialogContent(NamedTuple):
    """The lines inside a dialog's border. Only `rows` scroll."""

    rows: Sequence[Line]
    header: Sequence[Line] = ()
    footer: Sequence[Line] = ()
    max_visible_row_count: int | None = None


class EditorField(NamedTuple):
    """An editor and its position in the content. The header's lines have negative row indices."""

    editor: LineEditor
    row_index: int
    column: int = 0


class Dialog(LineScreen[ResultT | None]):
    """A modal box that is dismissed with its result, or with None if it is canceled.

    The app passes it each event directly, so a burst of keys is applied in order, even before the first frame.
    """

    MAX_WIDTH: ClassVar[int] = 66
    KEY_HINTS: ClassVar[str] = ""  # For the bottom border.

    def __init__(self, title: str) -> None:
        super().__init__()
        self.viewport = Viewport()
        self._box_title = title
        self._box_area = Region()
        self._rows_top = 0  # The screen row of the viewport's top.
        self._row_index_to_reveal: int | None = None
        self._handle_drag: Callable[[int, int], None] | None = None

    @property
    def is_modal(self) -> bool:
        return True

    def draw_content(self, width: int) -> DialogContent:
        raise NotImplementedError

    def get_focused_field(self) -> EditorField | None:
        """Return the editor that receives text, if there is one."""
        return None

    def handle_text_change(self) -> None:
        """React to a change of the focused editor's text."""

    def submit_result(self) -> None:
        """React to the enter key."""
        self.dismiss()

    def click_row(self, row_index: int) -> None:
        """React to a click on one of the content's rows."""

    def hover_row(self, row_index: int | None) -> None:
        """React to the pointer's motion to one of the content's rows, or with None, to any other cell."""

    def reveal_row(self, row_index: int) -> None:
        """Scroll to `row_index` in the next frame."""
        self._row_index_to_reveal = row_index

    # Input

    def handle_input(self, event: events.Event) -> bool:
        """Apply a key, a paste or a mouse event, and return whether the dialog consumed it."""
        field = self.get_focused_field()
        old_text = field.editor.text if field else ""
        is_consumed = True
        if isinstance(event, events.Key):
            is_consumed = self.apply_key(event)
        elif isinstance(event, events.MouseEvent):
            self._handle_mouse(event)
        elif isinstance(event, events.Paste) and field:
            field.editor.paste_text(event.text)
        if field and field.editor.text != old_text:
            self.handle_text_change()
        self.request_redraw()
        return is_consumed

    def apply_key(self, event: events.Key) -> bool:
        """Apply `event`, and return whether the dialog consumed it."""
        field = self.get_focused_field()
        if event.key == "escape":
            self.dismiss()
        elif event.key == "enter":
            self.submit_result()
        elif field is None or not field.editor.apply_key(event, self.app):
            return self.viewport.apply_key(event.key)
        return True

    def _handle_mouse(self, event: events.MouseEvent) -> None:
        x, y = event.screen_offset
        if isinstance(event, events.MouseScrollDown):
            self.viewport.scroll_by(_WHEEL_ROW_COUNT)
        elif isinstance(event, events.MouseScrollUp):
            self.viewport.scroll_by(-_WHEEL_ROW_COUNT)
        elif isinstance(event, events.MouseUp):
            self._handle_drag = None
        elif isinstance(event, events.MouseMove) and self._handle_drag and event.button == LEFT_BUTTON:
            self._handle_drag(x, y)
        elif isinstance(event, events.MouseDown) and event.button == LEFT_BUTTON and self._box_area:
            self._handle_drag = None
            self._click_cell(x, y)
        self.hover_row(self._find_row_index(x, y))

    def _find_row_index(self, x: int, y: int) -> int | None:
        if self._box_area.contains(x, y) and 0 <= y - self._rows_top < self.viewport.height:
            return self.viewport.first_row_index + y - self._rows_top
        return None

    def _click_cell(self, x: int, y: int) -> None:
        area = self._box_area
        row_index = self._find_row_index(x, y)
        if not area.contains(x, y):
            self.dismiss()
        elif y == area.bottom - 1:
            for hint in _KEY_HINT_PATTERN.finditer(self.lines[y].cells, area.x, area.right):
                if hint.start() <= x < hint.end():
                    self.apply_key(events.Key(hint[1], None))
        elif row_index is None:
            if area.y < y < self._rows_top:
                self._click_editor(x, y - self._rows_top)
        elif x >= area.right - _MARGIN_WIDTH and self.viewport.is_scrollable:
            self._handle_drag = lambda _, pointer_y: self.viewport.drag_scroll_bar(pointer_y - self._rows_top)
            self._handle_drag(x, y)
        else:
            self.click_row(row_index)
            self._click_editor(x, row_index)

    def _click_editor(self, x: int, row_index: int) -> None:
        """If the click is on the focused editor, move its cursor there, and let a drag select text."""
        field = self.get_focused_field()
        if field is None or field.row_index != row_index:
            return
        editor = field.editor
        left = self._box_area.x + _MARGIN_WIDTH + field.column
        if left <= x < left + editor.width:
            editor.move_to_column(x - left, extends_selection=False)
            self._handle_drag = lambda pointer_x, _: editor.move_to_column(pointer_x - left, extends_selection=True)

    # Drawing

    def handle_redraw_request(self) -> None:
        if self.is_active:
            self.lines = self.compose_lines()
            cast(AppContext, self.app).display_frame(self.lines)

    def compose_lines(self) -> list[Line]:
        window_width, window_height = self.app.size
        width = min(self.MAX_WIDTH, window_width)
        content_width = max(width - 2 * _MARGIN_WIDTH, 1)
        content = self.draw_content(content_width)
        rows = self._draw_inner_rows(content, content_width, window_height - BORDER_SIZE)
        height = min(len(rows) + BORDER_SIZE, window_height)
        area = Region((window_width - width) // 2, (window_height - height) // 2, width, height)
        self._box_area = area
        self._rows_top = area.y + 1 + len(content.header)

        lines = self._draw_backdrop()
        for y, line in enumerate(self._draw_border(rows, width, height), area.y):
            lines[y] = lines[y].overwrite_at(area.x, line)
        return lines

    def _draw_inner_rows(self, content: DialogContent, width: int, max_height: int) -> list[Line]:
        """Return the header, the visible rows and the footer, with their padding and the scroll bar."""
        viewport = self.viewport
        available_height = max(max_height - len(content.header) - len(content.footer), 1)
        row_count = len(content.rows)
        viewport.set_size(row_count, min(row_count, available_height, content.max_visible_row_count or row_count))
        if self._row_index_to_reveal is not None:
            viewport.reveal_row(self._row_index_to_reveal)
            self._row_index_to_reveal = None

        padding = create_blank(1)
        visible_rows = content.rows[viewport.first_row_index :]
        lines = [padding + line.fit_with_ellipsis(width) for line in content.header]
        for row, scroll_bar_cell in zip(visible_rows, viewport.draw_scroll_bar(), strict=False):
            lines.append(padding + row.fit_with_ellipsis(width) + scroll_bar_cell)
        return lines + [padding + line.fit_with_ellipsis(width) for line in content.footer]

    def _draw_border(self, rows: list[Line], width: int, height: int) -> list[Line]:
        hints = TextStyle.MUTED(f" {self.KEY_HINTS} ") + TextStyle.FAINT("─")
        bottom_edge = TextStyle.FAINT("─") * (width - BORDER_SIZE - len(hints)) + hints
        lines = []
        for y, line in enumerate(draw_box(self._box_title, rows, width, height, bottom=bottom_edge)):
            styles = line.styles.replace(TextStyle.FAINT, TextStyle.ACCENT)
            if y == 0:
                styles = styles.replace(TextStyle.STRONG, TextStyle.ACCENT)
            lines.append(Line(line.cells, styles))
        return lines

    def _draw_backdrop(self) -> list[Line]:
        screens = self.app.screen_stack
        covered_screen = cast(LineScreen[Any], screens[screens.index(self) - 1])
        return [Line(line.cells, TextStyle.BACKDROP * len(line)) for line in covered_screen.get_current_lines()]
