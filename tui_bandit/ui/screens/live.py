"""The main screen, which shows one run and every number that determines it."""

from typing import Any

from textual.app import App

from ...engine.errors import InputError
from ...rendering.styled_text import Line, TextStyle
from ...reports.metrics import qualify_optimal
from ...simulation.session import Session
from ...simulation.workspace import ViewState, Workspace
from .. import keymap
from ..context import AppContext
from ..panels import views
from ..panels.block import Block
from ..panels.live_body import LiveBody, list_live_panel_names
from ..panels.status_bar import StatusItem, create_parameter_hints
from .playback import PlaybackScreen
from .undo_controller import UndoController

_MIN_WIDTH_FOR_FULL_HINTS = 96  # In a narrower window, they would displace those of `_SCREEN_HINT_ACTIONS`.
_SCREEN_HINT_ACTIONS = ("open_race", "open_testbed", "open_lessons")
_SECONDARY_HINT_ACTIONS = (
    "start_quiz",
    "restart",
    "open_settings",
    "go_to_step",
    "generate_problem",
)


class LiveScreen(PlaybackScreen):
    """The bottom screen of the stack. It also holds the race session while the race screen is closed."""

    def __init__(self, context: AppContext, workspace: Workspace) -> None:
        super().__init__(context, _get_or_create_single_session(workspace), workspace.view_state)
        self.initial_workspace = workspace
        self.undo_controller = UndoController(self)
        self._race_session = _find_race_session(workspace)
        self._race_screen: PlaybackScreen | None = None
        self._first_visible_arm = 0
        self.show_message(" ".join(self.session.spec.algorithm.recognition_report), TextStyle.TEXT)
        if context.theme_registry.load_errors:
            self.show_message(" ".join(context.theme_registry.load_errors.values()), TextStyle.WARNING)

    @property
    def inspected_arm(self) -> int:
        """The selected arm, limited to the arms of the current problem."""
        return self.view_state.selected_arm

    @property
    def selected_row_index(self) -> int:
        return self.inspected_arm

    def on_mount(self) -> None:
        workspace = self.initial_workspace
        if self.context.startup_lesson is not None:
            self.undo_controller.mark_supplied(self.session)
            self.context.start_lesson(self.context.startup_lesson)
            return
        if workspace.active_session.is_race:
            self.app.call_later(self._open_race_screen, workspace.active_session, workspace.view_state)
        if workspace.active_session.timeline.problem.data:
            self.app.call_later(lambda: self.get_active_screen().action_show_data_summary())

    # The workspace and the race screen

    def get_active_screen(self) -> PlaybackScreen:
        """Return the race screen if it is open, and otherwise this screen."""
        return self._race_screen or self

    def get_workspace(self) -> Workspace:
        if self._race_screen is not None:
            return Workspace([self.session, self._race_screen.session], self._race_screen.view_state)
        if self._race_session is not None:
            return Workspace([self._race_session, self.session], self.view_state)
        return Workspace([self.session], self.view_state)

    async def return_to_active_screen(self) -> None:
        """Close any dialog or testbed screen that covers the run or the race."""
        while self.app.screen is not self.get_active_screen():
            await self.app.pop_screen()

    async def show_workspace(self, workspace: Workspace) -> bool:
        """Display a lesson's workspace, and return whether it has replaced the user's own steps."""
        session = workspace.active_session
        lesson_overlay = self.context.overlay
        if lesson_overlay is not None:
            session.run_id = lesson_overlay  # All pages of a lesson share one autosave.
        before = self.undo_controller.capture_workspace()
        await self._show_active_session(workspace)
        has_replaced_steps = False
        if lesson_overlay is not None:
            has_replaced_steps = self.undo_controller.record_replacement(before, session)
        self.undo_controller.mark_supplied(session)
        return has_replaced_steps

    async def restore_workspace(self, workspace: Workspace) -> None:
        """Replace both the run and the race with those of `workspace`."""
        self.set_session(_get_or_create_single_session(workspace), workspace.view_state)
        await self._show_active_session(workspace)
        self._race_session = _find_race_session(workspace)
        self.plot_cache.clear()
        self.get_active_screen().plot_cache.clear()

    async def _show_active_session(self, workspace: Workspace) -> None:
        session = workspace.active_session
        is_race_open = self._race_screen is not None
        if session.is_race != is_race_open:
            while self.app.screen is not self:
                await self.app.pop_screen()
            self._race_screen = None
            if session.is_race:
                await self._open_race_screen(session, workspace.view_state)
        self._race_session = session if session.is_race else None
        active_screen = self.get_active_screen()
        active_screen.set_session(session, workspace.view_state)
        active_screen.request_redraw()

    async def action_open_race(self) -> None:
        before = self.undo_controller.capture_workspace()
        if self._race_session is None or not _has_same_problem_and_seed(self._race_session, self.session):
            self._race_session = self.session.create_race()
        view_state = ViewState(speed=self.player.speed, values_hidden=self.values_hidden)
        is_replacement = self.undo_controller.record_change(before)
        await self._open_race_screen(self._race_session, view_state)
        if is_replacement:
            self.get_active_screen().redraw_with_message("A new race, on this problem. U brings back the earlier one.")

    async def _open_race_screen(self, session: Session, view_state: ViewState) -> None:
        from .race import RaceScreen

        def handle_dismissal(_result: None) -> None:
            self._race_screen = None

        self.player.pause()
        self._race_screen = RaceScreen(self.context, session, view_state)
        self._race_screen.undo_controller = self.undo_controller
        await self.app.push_screen(self._race_screen, handle_dismissal)

    # Drawing

    def get_score_items(self) -> list[StatusItem]:
        timeline = self.session.timeline
        snapshot = timeline.current_snapshot
        if snapshot.t == 0:
            return []
        formatter = timeline.problem.formatter
        mean_reward = snapshot.average_per_step(snapshot.totals.reward)
        items = [_create_score_item("mean", formatter(mean_reward), drop_priority=3)]
        if not self.values_hidden:
            label = qualify_optimal("optimal", timeline.problem)
            optimal_fraction = snapshot.average_per_step(snapshot.totals.optimal)
            items.append(_create_score_item(label, f"{optimal_fraction:.0%}", drop_priority=2))
            items.append(_create_score_item("regret", formatter(snapshot.totals.regret), drop_priority=4))
        return items

    def get_hints(self) -> list[Line]:
        if self.session.step_phase:
            return [
                keymap.format_action_hint("advance_phase"),
                keymap.format_action_hint("step_forward", "finish the step"),
                keymap.format_action_hint("step_back", "cancel"),
            ]
        first_parameter_hint, *other_parameter_hints = create_parameter_hints(self.session.spec) or [Line()]
        return [
            *self._get_leading_hints(),
            *map(keymap.format_action_hint, _SCREEN_HINT_ACTIONS),
            first_parameter_hint,
            keymap.format_action_hint("cycle_view"),
            keymap.format_action_hint("toggle_enlarged"),
            *other_parameter_hints,
            keymap.format_action_hint("toggle_true_values", "show" if self.values_hidden else "hide"),
            *map(keymap.format_action_hint, _SECONDARY_HINT_ACTIONS),
        ]

    def _get_leading_hints(self) -> list[Line]:
        playback_hints = self.get_playback_hints()
        if self.context.size.width >= _MIN_WIDTH_FOR_FULL_HINTS:
            return [*playback_hints, keymap.format_action_hint("cycle_algorithm(1)")]
        if self.player.is_playing:
            return playback_hints
        play_hint, step_hint, *_ = playback_hints
        return [play_hint, step_hint, keymap.format_action_hint("cycle_algorithm(1)", "agent")]

    def list_panel_names(self) -> list[str]:
        return list_live_panel_names(self.context.overlay)

    def draw_body(self, width: int, height: int) -> Block:
        body = LiveBody(
            self.session,
            self.view_state,
            self.plot_cache,
            self.context.overlay,
            self.min_plot_step_count,
            self._first_visible_arm,
            self.context.role.is_following,
        )
        panels = body.draw_panels(width, height)
        self._first_visible_arm = body.first_visible_arm
        return panels

    # Actions

    def action_start_quiz(self) -> None:
        self.pause_and_run(self.context.start_quiz)

    def action_advance_phase(self) -> None:
        self.pause_and_run(self.session.advance_phase)

    def action_pull_arm(self, arm_number: int) -> None:
        self.pause_and_run(lambda: self._pull_arm(arm_number - 1))

    def action_pull_selected(self) -> None:
        self.pause_and_run(lambda: self._pull_arm(self.inspected_arm))

    def _pull_arm(self, arm: int) -> str:
        arm_count = self.session.timeline.problem.arms
        if arm >= arm_count:
            raise InputError(f"There are only {arm_count} arms.")
        self.selected_arm = arm
        return self.session.pull_arm(arm)

    async def action_type_pull(self) -> None:
        from ...simulation.pull_parser import parse_typed_pulls
        from ..dialogs.prompt import PromptDialog

        self.player.pause()
        problem = self.session.timeline.problem
        instructions = "ARM REWARD, such as 2 1. Or several at once: 1:0, 2:1, 2:1"
        dialog = PromptDialog("Type a pull", instructions, lambda text: parse_typed_pulls(text, problem))
        await self.open_dialog(dialog, self._apply_typed_pulls)

    def _apply_typed_pulls(self, pulls: list[tuple[int, float | None]]) -> str:
        last_arm, _ = pulls[-1]
        self.selected_arm = last_arm
        messages = [self.session.pull_arm(arm, reward) for arm, reward in pulls]
        return "".join(messages)

    def action_move_selection(self, offset: int) -> None:
        self.selected_arm = max(self.inspected_arm + offset, 0)
        self.redraw_with_message("")

    def action_cycle_view(self) -> None:
        current_view_name = views.resolve_view_name(self.view_name, self.values_hidden)
        self.view_name = views.get_next_view_name(current_view_name, self.values_hidden)
        self.reveal_plot()
        if self.is_enlarged or self.frame.content.find_panel_area("plot") is not None:
            self.redraw_with_message("")
        else:
            self.redraw_with_message("The window is too small for a plot. Z shows it alone.")

    def action_leave(self) -> None:
        """Pause, and cancel the step that is in progress or else shrink the enlarged panel."""
        self.player.pause()
        if self.session.step_phase:
            self.run_command(self.session.step_back)
        elif self.is_enlarged:
            self.action_toggle_enlarged()
        else:
            self.redraw_with_message("")


def get_live_screen(app: App[Any]) -> LiveScreen:
    """Return the live screen of a running `app`."""
    screen = app.screen_stack[0]
    assert isinstance(screen, LiveScreen)
    return screen


def _find_race_session(workspace: Workspace) -> Session | None:
    return next((session for session in workspace.sessions if session.is_race), None)


def _get_or_create_single_session(workspace: Workspace) -> Session:
    """Return the single-agent session of `workspace`, or create one for the first agent of its race."""
    for session in workspace.sessions:
        if not session.is_race:
            return session
    race = workspace.active_session
    return Session.create(race.timeline.problem, race.specs[:1], race.timeline.seed)


def _has_same_problem_and_seed(first: Session, second: Session) -> bool:
    return first.timeline.problem == second.timeline.problem and first.timeline.seed == second.timeline.seed


def _create_score_item(label: str, value: str, drop_priority: int) -> StatusItem:
    return StatusItem(TextStyle.MUTED(f"{label} ") + TextStyle.TEXT(value), drop_priority=drop_priority)
