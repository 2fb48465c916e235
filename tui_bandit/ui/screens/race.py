"""The race screen, on which several agents step together through one problem with the same random streams."""

from ...engine.errors import InputError
from ...engine.spec import Spec
from ...rendering.charts import Plot
from ...rendering.styled_text import Line
from .. import keymap
from ..panels.block import PLOT_PANEL_NAMES, Block, create_panel, stack_blocks
from ..panels.plot import arrange_plots
from ..panels.race import create_race_plot, draw_scoreboard
from ..panels.race_enlarged import draw_enlarged_counts, draw_enlarged_standings
from ..panels.status_bar import create_parameter_hints
from .playback import PlaybackScreen

# Regret is the default because, with shared random streams, it separates the agents most clearly.
_VIEW_NAMES = ("regret", "reward", "optimal")
_VIEW_NAMES_WITHOUT_TRUE_VALUES = ("reward",)


class RaceScreen(PlaybackScreen):
    @property
    def selected_row_index(self) -> int:
        return self.session.selected_index

    def get_hints(self) -> list[Line]:
        play_hint, *other_playback_hints = self.get_playback_hints()
        return [
            play_hint,
            keymap.format_hint("↑/↓", "select"),
            keymap.format_action_hint("open_race", "add"),
            keymap.format_action_hint("drop_agent"),
            keymap.format_action_hint("cycle_view"),
            keymap.format_action_hint("leave"),
            keymap.format_action_hint("toggle_enlarged"),
            *create_parameter_hints(self.session.spec),
            *other_playback_hints,
            keymap.format_action_hint("open_testbed"),
        ]

    def list_panel_names(self) -> list[str]:
        return ["standings", "counts", *PLOT_PANEL_NAMES[: len(self._list_visible_view_names())]]

    def draw_body(self, width: int, height: int) -> Block:
        if self.enlarged_panel == "standings":
            return draw_enlarged_standings(self.session, self.values_hidden, width, height)
        if self.enlarged_panel == "counts":
            return draw_enlarged_counts(self.session, self.values_hidden, width, height)
        if self.is_enlarged:
            return self._draw_plot(self.enlarged_panel, width, height)
        scoreboard = draw_scoreboard(self.session, self.values_hidden, width)
        plot_count = len(self._list_visible_view_names())
        plots = arrange_plots(self._draw_plot, plot_count, width, height - len(scoreboard.lines))
        return stack_blocks(scoreboard, plots)

    def _draw_plot(self, panel_name: str, width: int, height: int) -> Block:
        session = self.session
        view_name = self._list_visible_view_names()[PLOT_PANEL_NAMES.index(panel_name)]
        snapshots = [timeline.current_snapshot for timeline in session.timelines]
        plot_inputs = (session.selected_index, self.min_plot_step_count, *snapshots)

        def create_plot() -> Plot:
            return create_race_plot(view_name, session, self.values_hidden, self.min_plot_step_count)

        lines = self.plot_cache.get_panel(view_name, width, height, plot_inputs, create_plot)
        return create_panel(panel_name, lines).with_time_plot(view_name)

    def _list_visible_view_names(self) -> tuple[str, ...]:
        return _VIEW_NAMES_WITHOUT_TRUE_VALUES if self.values_hidden else self._list_view_names()

    def _list_view_names(self) -> tuple[str, ...]:
        """Return the view names, rotated so that the selected view is first."""
        if self.view_name not in _VIEW_NAMES:
            return _VIEW_NAMES
        index = _VIEW_NAMES.index(self.view_name)
        return _VIEW_NAMES[index:] + _VIEW_NAMES[:index]

    def action_move_selection(self, offset: int) -> None:
        self.run_command(lambda: self.session.move_selection(offset))

    def action_cycle_view(self) -> None:
        self.view_name = self._list_view_names()[1]
        self.reveal_plot()
        if self.values_hidden:
            self.redraw_with_message("The other plots would give the true values away.")
        else:
            self.redraw_with_message("")

    async def action_open_race(self) -> None:
        try:
            self.session.check_race_capacity()
        except InputError as error:
            self.show_error(str(error))
        else:
            await self.open_algorithm_menu("Add to the race", self._add_agent)

    def _add_agent(self, spec: Spec) -> str:
        current_step = self.session.t
        was_playing = self.player.is_playing
        self.session.add_agent(spec)
        # The new agent plays from step 0 to `current_step`.
        self.player.play_to_step(current_step, then_play=was_playing)
        return f"{spec.format_label()} joins, from the first step."

    def action_drop_agent(self) -> None:
        self.run_command(self.session.drop_agent)

    def action_leave(self) -> None:
        """Stop playing toward a target step, or else shrink the enlarged panel, or else close the screen."""
        if self.player.target_step is not None:
            self.run_command(self.player.pause)
        elif self.is_enlarged:
            self.action_toggle_enlarged()
        else:
            self.dismiss()
