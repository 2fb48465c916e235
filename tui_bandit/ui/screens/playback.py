"""The base class of the live and race screens: playback, stepping, and changes to the selected agent."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...engine.agents import AGENT_GROUPS
from ...engine.errors import InputError
from ...engine.number_format import format_exact
from ...engine.parameters import parse_bounded_integer
from ...engine.problem import Problem
from ...engine.random_streams import generate_seed
from ...engine.spec import Spec
from ...rendering.styled_text import Line, TextStyle
from ...simulation.player import Player
from ...simulation.session import Session
from ...simulation.workspace import ViewState, Workspace
from .. import keymap
from ..context import AppContext, Command, is_agent_hidden
from ..panels.block import Block, Button
from ..panels.status_bar import StatusItem, create_agent_items, draw_status_line
from .base import BaseScreen
from .undo_controller import UndoController

if TYPE_CHECKING:
    from ...testbed.figures import Figure

_FRAME_INTERVAL_SECONDS = 1 / 20
_FAST_FRAME_INTERVAL_SECONDS = 1 / 15  # At a speed that is too high for each step to get a frame.
_PLOT_INTERVAL_SECONDS = 1 / 4
_DELETE_DIGIT_SEPARATORS = str.maketrans("", "", ",_ ")


class PlaybackScreen(BaseScreen):
    undo_controller: UndoController  # Set by the live screen, which owns it.

    def __init__(self, context: AppContext, session: Session, view_state: ViewState) -> None:
        super().__init__(context)
        self.player = Player(session, self.clock.now, view_state.speed)
        self.values_hidden = view_state.values_hidden
        self.view_name = view_state.view_name
        self.selected_arm = view_state.selected_arm
        self.enlarged_panel = view_state.enlarged_panel
        self._plots_show_future = False
        self._next_frame_time = 0.0
        self._next_plot_time = 0.0
        self.set_session(session, view_state)

    @property
    def session(self) -> Session:
        return self.player.session

    @property
    def view_state(self) -> ViewState:
        last_arm = self.session.timeline.problem.arms - 1
        return ViewState(
            speed=self.player.speed,
            is_playing=self.player.is_playing,
            values_hidden=self.values_hidden,
            view_name=self.view_name,
            selected_arm=min(self.selected_arm, last_arm),
            enlarged_panel=self.enlarged_panel,
        )

    @property
    def min_plot_step_count(self) -> int:
        """The steps that a time axis must cover. After a click on a plot, the mouse can reach every recorded step."""
        return self.session.recorded_step_count if self._plots_show_future else 0

    def set_session(self, session: Session, view_state: ViewState) -> None:
        """Display `session` with the settings in `view_state`."""
        session.set_limits(self.context.role.limits)
        if view_state.values_hidden != self.values_hidden:
            self.plot_cache.clear()
        self.values_hidden = view_state.values_hidden
        self._plots_show_future = False
        self.player.session = session
        self.player.speed = view_state.speed
        if view_state.is_playing:
            self.player.play()
        else:
            self.player.pause()
        self.view_name = view_state.view_name
        self.selected_arm = view_state.selected_arm
        self.enlarged_panel = view_state.enlarged_panel

    # Playback

    def run_background_slice(self) -> float | None:
        if not self.player.is_playing:
            return super().run_background_slice()
        try:
            step_delay_seconds = self.player.run_slice()
        except InputError:
            self.player.pause()
            raise

        slice_end_time = self.clock.now()
        if not self.player.is_playing:
            self.session.timeline.check_step_limit(self.session.t)
            self._draw_playback_frame(slice_end_time, force_plots=True)
            return None
        if slice_end_time >= self._next_frame_time:
            self._draw_playback_frame(slice_end_time, force_plots=step_delay_seconds > _FRAME_INTERVAL_SECONDS)
        if step_delay_seconds <= 0:
            return 0
        # Steps that become due between two frames are taken in one slice.
        next_step_time = slice_end_time + step_delay_seconds
        return max(next_step_time, self._next_frame_time) - self.clock.now()

    def _draw_playback_frame(self, frame_time: float, *, force_plots: bool) -> None:
        self.clear_expired_message()
        skips_steps = self.player.speed > 1 / _FRAME_INTERVAL_SECONDS
        self._next_frame_time = frame_time + (_FAST_FRAME_INTERVAL_SECONDS if skips_steps else _FRAME_INTERVAL_SECONDS)
        if force_plots or frame_time >= self._next_plot_time:
            self._next_plot_time = frame_time + _PLOT_INTERVAL_SECONDS
            self.draw_with_plots()
        else:
            self.draw_frame()

    def run_command(self, command: Command) -> None:
        """Run `command`, with an undo level for whatever it discards."""
        super().run_command(lambda: self.undo_controller.run_undoable(command))

    def pause_and_run(self, command: Command) -> None:
        self.player.pause()
        self.run_command(command)

    # Status line and footer

    def draw_status(self, width: int) -> Block:
        agent_items = create_agent_items(self.session.spec)
        if is_agent_hidden(self.context.overlay):
            agent_items = [StatusItem(TextStyle.BADGE(" you "))]
        items = [
            *agent_items,
            StatusItem(self._format_playback_state(), button=Button(key="space", wheel_keys=("minus", "plus"))),
            StatusItem(self._format_step_counter(), button=Button(key="g", wheel_keys=("left", "right"))),
            *self.get_score_items(),
        ]
        return draw_status_line(items, self.session.timeline.seed, width)

    def _format_playback_state(self) -> Line:
        player = self.player
        state = TextStyle.REWARD("playing") if player.is_playing else TextStyle.TEXT("paused")
        if player.target_step is not None:
            state += TextStyle.MUTED(f" to {player.target_step}")
        elif player.speed == math.inf:
            state += TextStyle.MUTED(" max")
        else:
            state += TextStyle.MUTED(f" {format_exact(player.speed)}/s")
        if self.context.role.is_following:
            return TextStyle.ACCENT("following ") + state
        return state

    def _format_step_counter(self) -> Line:
        timeline = self.session.timeline
        counter = TextStyle.MUTED("step ") + TextStyle.STRONG(str(timeline.t))
        if timeline.t < len(timeline):
            counter += TextStyle.MUTED(f" of {len(timeline)}")
        return counter

    def get_score_items(self) -> list[StatusItem]:
        """Return the status items that follow the step counter."""
        return []

    def get_playback_hints(self) -> list[Line]:
        if self.player.is_playing:
            return [keymap.format_action_hint("toggle_playback", "pause"), keymap.format_hint("-/+", "speed")]
        return [keymap.format_action_hint(action) for action in ("toggle_playback", "step_forward", "step_back")]

    # Actions

    def action_toggle_playback(self) -> None:
        if self.player.is_playing:
            self.run_command(self.player.pause)
        else:
            self.run_command(self.player.play)

    def action_step_forward(self) -> None:
        self.pause_and_run(self.session.step_forward)

    def action_step_back(self) -> None:
        self.pause_and_run(self.session.step_back)

    def action_change_speed(self, increase: bool) -> None:
        self.run_command(lambda: self.player.change_speed(increase))

    async def action_go_to_step(self, t: int | None = None) -> None:
        """Pause at the recorded step that is nearest to `t`. If `t` is None, ask for any step."""
        if t is None:
            await self._prompt_for_step()
        else:
            self.pause_and_run(lambda: self._seek_recorded_step(t))

    def _seek_recorded_step(self, t: int) -> None:
        self._plots_show_future = True
        t = min(max(t, 0), self.session.recorded_step_count)
        if t != self.session.t:
            self.session.seek(t)

    def _play_to_step(self, t: int) -> None:
        self._plots_show_future = False
        self.player.play_to_step(t)

    async def _prompt_for_step(self) -> None:
        from ..dialogs.prompt import PromptDialog

        recorded_step_count = self.session.recorded_step_count
        instructions = f"Steps 0 to {recorded_step_count} are on record. Later ones are played at full speed."
        await self.open_dialog(PromptDialog("Go to step", instructions, self._parse_step_number), self._play_to_step)

    def _parse_step_number(self, text: str) -> int:
        digits = text.translate(_DELETE_DIGIT_SEPARATORS)
        return parse_bounded_integer("The step", digits, low=0, high=self.session.timeline.max_step)

    async def action_undo(self) -> None:
        await self.undo_controller.undo_last_change()

    def action_restart(self) -> None:
        self.run_command(self._restart_with_same_seed)

    def _restart_with_same_seed(self) -> str:
        self._restart_session()
        return "Restarted with the same problem and the same luck."

    def action_generate_problem(self) -> None:
        self.run_command(self._restart_with_new_seed)

    def _restart_with_new_seed(self) -> str:
        self._restart_session(seed=generate_seed())
        if self.session.timeline.problem.means:
            return "New luck on the given means. s changes them."
        return "A new problem."

    def _restart_session(
        self, problem: Problem | None = None, seed: int | None = None, spec: Spec | None = None
    ) -> None:
        if self.player.target_step is not None:
            self.player.pause()
        self.session.restart(problem, seed, spec)

    def action_adjust_parameter(self, key: str, increase: bool) -> None:
        self.run_command(lambda: self.session.adjust_parameter(key, increase))

    def action_cycle_algorithm(self, offset: int) -> None:
        self.run_command(lambda: self.session.cycle_algorithm(offset))

    async def action_pick_algorithm(self) -> None:
        await self.open_algorithm_menu("Algorithm", self.session.change_spec)

    async def open_algorithm_menu(self, title: str, on_select: Callable[[Spec], str]) -> None:
        from ..dialogs.menu import MenuDialog, MenuItem

        custom_algorithms = tuple(algorithm for algorithm in self.session.list_algorithms() if algorithm.is_custom)
        items = []
        for group, algorithms in (AGENT_GROUPS | {"Your own": custom_algorithms}).items():
            for algorithm in algorithms:
                spec = self.session.get_remembered_spec(algorithm)
                items.append(MenuItem(algorithm.title, algorithm.about, spec, group))
        await self.open_dialog(MenuDialog(title, items, self.session.spec), on_select)

    async def action_open_settings(self, focused_name: str = "") -> None:
        from ..dialogs.settings import SettingsDialog, SettingsValues

        timeline = self.session.timeline
        old_values = SettingsValues(self.session.spec, timeline.problem, timeline.seed)

        def apply_settings(new_values: SettingsValues) -> str:
            if new_values.problem == old_values.problem and new_values.seed == old_values.seed:
                return self.session.change_spec(new_values.spec)
            self._restart_session(new_values.problem, new_values.seed, new_values.spec)
            return f"Started again, on {new_values.problem.format_description()}."

        await self.open_dialog(SettingsDialog(old_values, self.values_hidden, focused_name), apply_settings)

    async def action_open_testbed(self) -> None:
        await self.open_testbed()

    async def open_testbed(self, figure: "Figure | None" = None) -> BaseScreen:
        """Open and return a testbed screen for `figure`, or by default for this session's agents and problem."""
        from ...testbed.figures import create_custom_figure
        from .testbed import TestbedScreen

        self.player.pause()
        timeline = self.session.timeline
        custom_figure = create_custom_figure(self.session.specs, timeline.problem)
        screen = TestbedScreen(
            self.context,
            initial_figure=figure or custom_figure,
            custom_figure=custom_figure,
            custom_problem=timeline.problem,
            seed=timeline.seed,
        )
        await self.app.push_screen(screen)
        return screen

    async def action_export_file(self) -> None:
        from ..dialogs.export import FileExporter

        exporter = FileExporter(self, Workspace([self.session], self.view_state))
        await exporter.prompt_for_path(default_stem=f"run-{self.session.timeline.seed}-{self.session.t}")

    async def action_show_data_summary(self) -> None:
        from ..dialogs.data_summary import DataSummaryDialog

        problem = self.session.timeline.problem
        if problem.data:
            await self.open_dialog(DataSummaryDialog(problem, self.values_hidden))
        else:
            self.show_error("This problem has no data file. Start with --data FILE.")

    def action_toggle_true_values(self) -> None:
        self.values_hidden = not self.values_hidden
        self.plot_cache.clear()  # A stale plot would reveal the true values for one frame.
        if self.values_hidden:
            self.redraw_with_message("The true values are hidden. Which arm is best? h shows them.")
        else:
            self.redraw_with_message("")
