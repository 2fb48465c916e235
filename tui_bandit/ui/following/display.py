"""One follower's window: their theme, their own choice of plot and row, and what their terminal displays."""

from collections.abc import Callable

from rich.color import ColorSystem
from textual.geometry import Region

from ...rendering.capabilities import TerminalCapabilities
from ...rendering.styled_text import Line
from ..panels.block import HitRegion
from ..panels.key_regions import iter_hint_regions
from .mirror import Mirror, SharedFrame, SharedView, ViewKey
from .screens import MirrorScreen, ViewChoice

# Returns the rows of a frame with a dialog drawn over them, given the window's width.
DialogDrawer = Callable[[list[Line], int], list[Line]]


class FollowerDisplay:
    """Its methods must be called under `capabilities`, and only once the mirror has a scene."""

    def __init__(
        self, mirror: Mirror, capabilities: TerminalCapabilities, color_system: ColorSystem, theme_name: str | None
    ) -> None:
        self.capabilities = capabilities
        self.size = (0, 0)
        self.theme = mirror.theme_registry.select_initial_theme(theme_name, color_system, capabilities.has_color)
        self._mirror = mirror
        self._color_system = color_system
        self._view: SharedView | None = None
        self._screen_class: type[MirrorScreen] | None = None
        self._choice = ViewChoice(None, 0)
        self._lecturer_choice = self._choice
        self._displayed_body: SharedFrame | None = None
        self._displayed_footer: SharedFrame | None = None

    @property
    def has_stale_plots(self) -> bool:
        return self._view is not None and self._view.has_stale_plots

    def invalidate(self) -> None:
        """Treat the terminal's content as unknown, so that the next frame is rendered in full."""
        self._displayed_body = None
        self._displayed_footer = None

    @property
    def selected_row_index(self) -> int:
        return self._choice.row_index

    def find_region(self, x: int, y: int) -> HitRegion | None:
        """Return what the last frame has at column `x` and row `y`."""
        if self._view is None or self._displayed_footer is None:
            return None
        width, height = self.size
        if y < height - 1:
            return self._view.find_region(x, y)
        regions = iter_hint_regions(self._displayed_footer.source_lines, Region(0, height - 1, width, 1))
        return next((region for region in regions if region.area.contains(x, y)), None)

    def run_action(self, visitor_id: int, action: str, *arguments: object) -> Line:
        """Run a screen's display action for this follower alone, and return its message."""
        self._adopt_lecturer_changes()
        view = self._view  # An action may depend on the layout, which the last view has computed already.
        if view is None or view.key.screen_class is not self._screen_class:
            view = self._get_view(visitor_id)
            view.get_frame(redraws_plots=False)
        self._choice, message = view.simulate_action(self._choice, action, *arguments)
        return message

    def render_output(
        self, visitor_id: int, footer: list[Line], draw_dialog: DialogDrawer | None, *, redraws_plots: bool
    ) -> str:
        """Return the output that brings the terminal up to date, and record that frame as displayed."""
        width, height = self.size
        body = self._get_view(visitor_id).get_frame(redraws_plots=redraws_plots)
        *upper_footer, last_row = [line.fit_width(width) for line in footer[:height]]
        if draw_dialog is not None:
            body = SharedFrame(draw_dialog(body.source_lines, width), body.style_encoder)
        if upper_footer:
            body = SharedFrame(body.source_lines[: -len(upper_footer)] + upper_footer, body.style_encoder)
        output = body.render_after(self._displayed_body)
        self._displayed_body = body

        footer_frame = self._displayed_footer
        if (
            footer_frame is None
            or footer_frame.style_encoder is not body.style_encoder
            or footer_frame.source_lines[-1] != last_row
        ):
            footer_frame = SharedFrame([Line()] * (height - 1) + [last_row], body.style_encoder)
            output += footer_frame.render_after(self._displayed_footer)
            self._displayed_footer = footer_frame
        return output

    def _get_view(self, visitor_id: int) -> SharedView:
        mirror = self._mirror
        self._adopt_lecturer_changes()
        choice = self._choice
        if mirror.scene.round_view is not None:
            choice = choice._replace(row_index=visitor_id)
        key = ViewKey(mirror.screen_class, choice, self.size, self.capabilities, self._color_system, self.theme.name)
        self._view = mirror.get_view(key, self.theme)
        return self._view

    def _adopt_lecturer_changes(self) -> None:
        """Keep each of the follower's own settings only until the lecturer changes theirs, or changes screen."""
        mirror = self._mirror
        lecturer_choice = mirror.screen_class.get_lecturer_choice(mirror.session, mirror.scene)
        lecturer_choice = lecturer_choice._replace(enlarged_panel=mirror.scene.enlarged_panel)
        if mirror.screen_class is not self._screen_class:
            self._choice = lecturer_choice
        for name, value in lecturer_choice._asdict().items():
            if value != getattr(self._lecturer_choice, name):
                self._choice = self._choice._replace(**{name: value})
        self._screen_class = mirror.screen_class
        self._lecturer_choice = lecturer_choice
