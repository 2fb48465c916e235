"""The panels of the live screen, drawn from a session and a view state. It needs no running app."""

from dataclasses import dataclass
from functools import lru_cache

from ...rendering.drawing_cache import cache_step_drawing
from ...simulation.session import Session
from ...simulation.snapshot import RunSnapshot, Step
from ...simulation.timeline import Timeline
from ...simulation.workspace import ViewState
from ..context import Overlay, is_agent_hidden
from . import views
from .arms import draw_arm_panels
from .block import PLOT_PANEL_NAMES, Block, create_panel, join_blocks, stack_blocks
from .border import highlight_border
from .layout import ARM_PANEL_NAMES, Layout, compute_enlarged_layout, compute_layout
from .plot import PlotCache
from .rows import ArmRows
from .step import draw_step_panel


def list_live_panel_names(overlay: Overlay | None) -> list[str]:
    """Return the panels that can be enlarged, including those for which the window has no space."""
    names = [*ARM_PANEL_NAMES, "step", *PLOT_PANEL_NAMES]
    if is_agent_hidden(overlay):
        names.remove("outlook")
    return names


@lru_cache(maxsize=1)
def _get_last_step(timeline: Timeline, snapshot: RunSnapshot) -> Step | None:
    """Replay the last step once for all frames of it. `snapshot`, the current one, is only a cache key."""
    return timeline.get_last_step()


_get_shared_rows = cache_step_drawing(ArmRows)  # Frames of one step share its cached properties and its cache keys.


@dataclass
class LiveBody:
    """The inputs of one frame of the live screen's body.

    Attributes:
        session: The run.
        view_state: The display settings.
        plot_cache: Supplies the plots.
        overlay: The open lesson or quiz, if any.
        min_plot_step_count: The number of steps that a time axis covers even if the displayed step is earlier.
        first_visible_arm: The scroll position. `draw_panels` updates it to keep the selected arm visible.
        is_following: Whether the frame is for a follower, whose keys cannot change the run.
    """

    session: Session
    view_state: ViewState
    plot_cache: PlotCache
    overlay: Overlay | None = None
    min_plot_step_count: int = 0
    first_visible_arm: int = 0
    is_following: bool = False

    def draw_panels(self, width: int, height: int) -> Block:
        """Draw the enlarged panel, or else every panel that fits in `width` × `height` cells."""
        if self.view_state.enlarged_panel in list_live_panel_names(self.overlay):
            body = self._draw_enlarged_panel(self.view_state.enlarged_panel, width, height)
        else:
            body = self._draw_all_panels(width, height)
        area = body.find_panel_area(self.overlay.highlighted_panel) if self.overlay else None
        if area is None:
            return body
        return body._replace(lines=highlight_border(body.lines, area.column_range, area.line_range))

    def _draw_enlarged_panel(self, name: str, width: int, height: int) -> Block:
        if name in PLOT_PANEL_NAMES:
            return self._draw_plot(name, width, height)
        step = self._get_displayed_step()
        if name == "step":
            return self._draw_step_panel(step, width, height, lists_history=True)
        layout = compute_enlarged_layout(name, width, height, self.session.timeline.problem.arms)
        return self._draw_arm_panels(layout, step)

    def _draw_all_panels(self, width: int, height: int) -> Block:
        layout = compute_layout(width, height, self.session.timeline.problem.arms, fill=self.overlay is None)
        if is_agent_hidden(self.overlay):
            values_width, outlook_width, counts_width = layout.arm_panel_widths
            layout = layout._replace(arm_panel_widths=(values_width + outlook_width, 0, counts_width))
        step = self._get_displayed_step()
        arm_panels = self._draw_arm_panels(layout, step)
        if layout.lower_height == 0:
            return arm_panels
        return stack_blocks(arm_panels, self._draw_lower_panels(layout, step, width))

    def _get_displayed_step(self) -> Step | None:
        """Return the step that is in progress, or else the last completed step."""
        if self.session.step_phase:
            return self.session.timeline.preview_next_step()
        return _get_last_step(self.session.timeline, self.session.timeline.current_snapshot)

    def _draw_arm_panels(self, layout: Layout, step: Step | None) -> Block:
        rows = _get_shared_rows(
            snapshot=self.session.timeline.current_snapshot,
            step=step,
            visible_arms=self._scroll_to_selected_arm(layout.visible_arm_count),
            selected_arm=self.view_state.selected_arm,
            values_hidden=self.view_state.values_hidden,
            outlook_masked=self.overlay is not None and self.overlay.masks_outlook,
            step_phase=self.session.step_phase,
            marks_update=not self.view_state.is_playing,
        )
        return draw_arm_panels(rows, layout)

    def _scroll_to_selected_arm(self, visible_arm_count: int) -> range:
        """Scroll as little as possible to make the selected arm visible, and return the visible arms."""
        selected_arm = self.view_state.selected_arm
        min_first_arm = selected_arm - visible_arm_count + 1
        max_first_arm = min(selected_arm, self.session.timeline.problem.arms - visible_arm_count)
        self.first_visible_arm = min(max(self.first_visible_arm, min_first_arm), max_first_arm)
        return range(self.first_visible_arm, self.first_visible_arm + visible_arm_count)

    def _draw_lower_panels(self, layout: Layout, step: Step | None, width: int) -> Block:
        """Draw the step panel, with a plot beside it and a plot below it where there is space."""
        right_width = width - layout.step_width
        left_column = self._draw_step_panel(step, layout.step_width, layout.step_height)
        spare_height = layout.lower_height - layout.step_height
        if spare_height > 0:
            name = "second_plot" if right_width > 0 else "plot"
            left_column = stack_blocks(left_column, self._draw_plot(name, layout.step_width, spare_height))
        if right_width == 0:
            return left_column
        return join_blocks([left_column, self._draw_plot("plot", right_width, layout.lower_height)])

    def _draw_step_panel(self, step: Step | None, width: int, height: int, lists_history: bool = False) -> Block:
        lines = draw_step_panel(
            self.session.timeline,
            step,
            self.session.step_phase,
            self.view_state.values_hidden,
            width,
            height,
            suggests_keys=self.overlay is None and not self.is_following,
            hides_agent=is_agent_hidden(self.overlay),
            lists_history=lists_history,
        )
        return create_panel("step", lines)

    def _draw_plot(self, panel_name: str, width: int, height: int) -> Block:
        values_hidden = self.view_state.values_hidden
        view_name = views.resolve_view_name(self.view_state.view_name, values_hidden)
        if panel_name == "second_plot":
            view_name = views.get_next_view_name(view_name, values_hidden)
        timeline = self.session.timeline
        source = views.PlotSource(timeline, self.view_state.selected_arm, values_hidden, self.min_plot_step_count)
        plot_inputs = (timeline.current_snapshot, source.selected_arm, source.min_step_count)
        build_plot = views.PLOT_BUILDERS[view_name]
        lines = self.plot_cache.get_panel(view_name, width, height, plot_inputs, lambda: build_plot(source))
        panel = create_panel(panel_name, lines)
        if view_name in views.TIME_VIEW_NAMES:
            return panel.with_time_plot(view_name)
        return panel
