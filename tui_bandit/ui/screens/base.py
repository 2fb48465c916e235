"""The base class of the screens, which draws a frame as one list of lines: status line, body, overlay and footer."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.screen import Screen

from ...engine.errors import InputError
from ...rendering.capabilities import get_capabilities
from ...rendering.styled_text import Line, TextStyle, create_blank
from ...rendering.themes import Theme, ThemeRegistry
from .. import keymap
from ..context import AppContext, Command
from ..panels.block import PLOT_PANEL_NAMES, Block, stack_blocks
from ..panels.frame import FOOTER_HEIGHT, STATUS_HEIGHT, Frame, compose_frame
from ..panels.plot import PlotCache
from ..panels.status_bar import draw_footer
from ..terminal.line_screen import LineScreen
from .background_scheduler import BackgroundScheduler

_ENLARGE_ACTIONS = ("toggle_enlarged", "cycle_enlarged")
_MESSAGE_DURATION_SECONDS = 5
# Lets the output thread send a key's frame before background work takes the GIL.
_OUTPUT_DELAY_SECONDS = 0.002


class BaseScreen(LineScreen[None]):
    """A screen whose actions change state and request a redraw.

    Subclasses implement the methods that raise NotImplementedError. A key in the keymap is active on each screen
    that has its `action_*` method. Dialogs are imported on first use, so that they do not delay the first frame.
    """

    BINDINGS: ClassVar[list[BindingType]] = keymap.create_textual_bindings()
    IS_CLASS_SCREEN: ClassVar[bool] = False  # The roster or a round, on which any lesson or quiz is suspended.

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context
        self.clock = context.clock
        self.frame = Frame()  # The most recent frame, with its hit regions.
        self.body_height = 0
        self.enlarged_panel = ""
        self.plot_cache = PlotCache()
        self._last_enlarged_panel = "plot"
        self._message = Line()
        self._message_expiry_time = 0.0
        self._background_scheduler = BackgroundScheduler(context, self.call_later, self._run_slice_if_active)

    @property
    def selected_row_index(self) -> int:
        """The index of the row that `action_move_selection` moves from."""
        return 0

    @property
    def is_enlarged(self) -> bool:
        return self.enlarged_panel in self.list_panel_names()

    def list_panel_names(self) -> list[str]:
        """Return the panels that can be enlarged, in the order of the `]` key."""
        return []

    def draw_status(self, width: int) -> Block:
        raise NotImplementedError

    def draw_body(self, width: int, height: int) -> Block:
        raise NotImplementedError

    def get_hints(self) -> list[Line]:
        """Return the footer's key hints for the current state, the most useful first."""
        raise NotImplementedError

    def run_background_slice(self) -> float | None:
        """Do a few milliseconds of background work.

        Returns:
            The delay in seconds before the next slice, or None if no work remains.
        """
        if self.plot_cache.is_stale:
            self.draw_with_plots()
        return None

    # Commands and messages

    def run_command(self, command: Command) -> None:
        """Run `command`, and show its message or its InputError in the footer."""
        try:
            message = command()
        except InputError as error:
            self.show_error(str(error))
        else:
            self.redraw_with_message(message or "")

    def show_message(self, message: str, style: TextStyle = TextStyle.STRONG) -> None:
        """Set the footer's message. It lasts until the next command, or until it expires during playback."""
        self._message = style(message)
        self._message_expiry_time = self.clock.now() + _MESSAGE_DURATION_SECONDS

    def redraw_with_message(self, message: str) -> None:
        self.show_message(message)
        self.request_redraw()

    def show_error(self, message: str) -> None:
        self.show_message(message, TextStyle.WARNING)
        self.request_redraw()

    def clear_expired_message(self) -> None:
        if self.clock.now() > self._message_expiry_time:
            self.show_message("")

    async def open_dialog(self, dialog: Screen[Any], on_result: Callable[[Any], str | None] | None = None) -> None:
        """Open `dialog`, and wait until it can receive keys, so that type-ahead is not lost.

        Args:
            dialog: The dialog to open.
            on_result: Run as a command with the dialog's result, unless the dialog is canceled.
        """

        def handle_dismissal(result: object) -> None:
            if result is not None and on_result is not None:
                self.run_command(lambda: on_result(result))

        self.show_message("")
        self.draw_frame()
        await self.app.push_screen(dialog, handle_dismissal)

    # Scheduling

    def on_unmount(self) -> None:
        self._background_scheduler.cancel_slice()

    def handle_redraw_request(self) -> None:
        self.draw_frame()
        self._background_scheduler.schedule_slice(_OUTPUT_DELAY_SECONDS)

    def _run_slice_if_active(self) -> float | None:
        try:
            return self.run_background_slice() if self.is_active else None
        except InputError as error:  # A custom agent failed, or the run reached its step limit.
            self.show_error(str(error))
            return None

    # Drawing

    def draw_frame(self) -> None:
        """Draw a frame with cached plots. Plots cost more than all the rest, so a key's frame does not redraw them."""
        self.lines = self.compose_lines()
        if self.is_active:
            self.context.display_frame(self.lines)
        self.context.role.notify_frame_drawn()

    def draw_with_plots(self) -> None:
        """Draw a frame, and redraw any stale plot."""
        with self.plot_cache.allow_redraw():
            self.draw_frame()

    def compose_lines(self) -> list[Line]:
        width, height = self.context.size
        self.plot_cache.is_thick = self.context.active_theme.has_thick_curves
        overlay = None if self.IS_CLASS_SCREEN else self.context.overlay
        overlay_box = overlay.get_content(self) if overlay else None
        overlay_height = overlay_box.measure_height(width) if overlay_box else 0
        self.body_height = max(height - STATUS_HEIGHT - overlay_height - FOOTER_HEIGHT, 0)

        upper_part = self.draw_status(width)
        if self.body_height > 0:
            upper_part = stack_blocks(upper_part, self._draw_body_or_error(width))
        hints = self.get_hints()
        overlay_lines = []
        if overlay and overlay_box:
            overlay_lines = overlay_box.draw_box(width, height - len(upper_part.lines) - FOOTER_HEIGHT)
            hints = overlay.get_hints(hints)
        self.frame = compose_frame(upper_part, overlay_lines, self._draw_footer(hints, width), width, height)
        return self.frame.content.lines

    def _draw_body_or_error(self, width: int) -> Block:
        try:
            return self.draw_body(width, self.body_height)
        except InputError as error:  # A custom agent failed to explain itself. The keys still work.
            lines = TextStyle.WARNING(f" {error}").wrap_words(width, indent=1)
            lines += TextStyle.TEXT(" The run is kept. tab selects another algorithm.").wrap_words(width, indent=1)
            return Block([Line(), *lines][: self.body_height])

    def _draw_footer(self, hints: list[Line], width: int) -> list[Line]:
        pinned_hints = [keymap.format_action_hint("show_help"), keymap.format_action_hint("quit")]
        hints = self.context.role.get_hints(hints)
        if self.is_enlarged:
            shrink_hint = keymap.format_action_hint("toggle_enlarged", "shrink")
            other_hints = [hint for hint in hints if hint != keymap.format_action_hint("toggle_enlarged")]
            hints = [shrink_hint, keymap.format_hint("[/]", "panel"), *other_hints]
        message = create_blank(2).join(part for part in (self.context.role.get_notice(), self._message) if part)
        return draw_footer(message, hints, pinned_hints, width)

    # Actions

    def supports_key(self, binding: keymap.KeyBinding) -> bool:
        action_name, _, _ = binding.action.partition("(")
        return self.supports_action(action_name)

    def supports_action(self, action: str) -> bool:
        if action in _ENLARGE_ACTIONS and not self.list_panel_names():
            return False
        if action == "open_lessons" and self.IS_CLASS_SCREEN:
            return False
        return hasattr(self, f"action_{action}") and self.context.role.allows_action(action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.supports_action(action)

    def action_toggle_enlarged(self, panel_name: str = "") -> None:
        """Shrink the enlarged panel. If there is none, enlarge `panel_name`, a lesson's panel or the last one."""
        names = self.list_panel_names()
        if self.is_enlarged:
            self._last_enlarged_panel = self.enlarged_panel
            self.enlarged_panel = ""
        else:
            highlighted_panel = self.context.overlay.highlighted_panel if self.context.overlay else ""
            candidates = (panel_name, highlighted_panel, self._last_enlarged_panel, "plot", *names)
            self.enlarged_panel = next(name for name in candidates if name in names)
        self.redraw_with_message("")

    def action_cycle_enlarged(self, offset: int) -> None:
        names = self.list_panel_names()
        if self.is_enlarged:
            self.enlarged_panel = names[(names.index(self.enlarged_panel) + offset) % len(names)]
        else:
            self.enlarged_panel = names[0 if offset > 0 else -1]
        self.redraw_with_message("")

    def reveal_plot(self) -> None:
        """If a panel other than a plot is enlarged, enlarge the plot instead."""
        if self.is_enlarged and self.enlarged_panel not in PLOT_PANEL_NAMES:
            self.enlarged_panel = "plot"

    async def action_follow(self) -> None:
        await self.context.role.run_class_action("follow", self)

    async def action_recall_class(self) -> None:
        await self.context.role.run_class_action("recall_class", self)

    async def action_start_poll(self) -> None:
        await self.context.role.run_class_action("start_poll", self)

    async def action_start_round(self) -> None:
        await self.context.role.run_class_action("start_round", self)

    async def action_export_lecture(self) -> None:
        await self.context.role.run_class_action("export_lecture", self)

    def action_cycle_theme(self) -> None:
        self.run_command(self._use_next_theme)

    def _use_next_theme(self) -> str:
        registry = self.context.theme_registry
        theme = select_next_theme(registry, self.context.active_theme)
        self.context.use_theme(theme)
        return " ".join([f"Theme: {theme.name}.", *registry.load_errors.values()])

    async def action_show_help(self) -> None:
        from ..dialogs.help import HelpDialog

        await self.open_dialog(HelpDialog(self.supports_key))

    async def action_open_palette(self) -> None:
        from ..dialogs.palette import create_palette

        def schedule_action(action: str) -> None:
            self.app.call_later(self.app.run_action, action, self)

        await self.open_dialog(create_palette(self.supports_key), schedule_action)

    async def action_open_lessons(self) -> None:
        await self.context.open_lesson_menu(self)

    def action_quit(self) -> None:
        self.app.exit()


def select_next_theme(registry: ThemeRegistry, theme: Theme) -> Theme:
    """Return the theme after `theme`, or raise InputError if the terminal has no color."""
    if not get_capabilities().has_color:
        raise InputError("Colour is off: NO_COLOR is set, or this terminal has none.")
    return registry.get_next_theme(theme)
