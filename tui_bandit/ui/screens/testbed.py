"""The testbed screen, which averages curves over thousands of runs in the background while it handles keys."""

from typing import NamedTuple

from ...engine.errors import InputError
from ...engine.problem import Problem
from ...engine.random_streams import generate_seed
from ...rendering.charts import Plot
from ...rendering.styled_text import Line, TextStyle
from ...reports import plots
from ...testbed.accumulator import CURVE_NAMES
from ...testbed.figures import FIGURES, Figure
from .. import keymap
from ..context import AppContext, Command
from ..dialogs.menu import MenuDialog, MenuItem
from ..panels.block import PLOT_PANEL_NAMES, Block, Button, create_panel, stack_blocks
from ..panels.plot import arrange_plots, can_fit_two_plots
from ..panels.status_bar import StatusItem, create_parameter_hints, draw_status_line
from .base import BaseScreen
from .testbed_history import TestbedHistory, TestbedState
from .testbed_legend import draw_compact_legend, draw_score_legend
from .testbed_model import TestbedModel, create_limited_experiment
from .testbed_status import create_progress_items

_SLICE_SECONDS = 0.004
_MAX_INCREMENTS_PER_SLICE = 50
_PLOT_INTERVAL_SECONDS = 0.12

_MIN_PLOT_HEIGHT = 12  # A compact legend replaces the scores if they would leave fewer rows than this.
_ZOOMED_STEP_COUNT = 50


class TestbedDisplay(NamedTuple):
    """All that a testbed screen draws, as a lecturer's broadcast carries it."""

    figure: Figure
    problem: Problem
    seed: int
    model: TestbedModel | None
    is_zoomed: bool
    view_names: list[str]
    single_view_index: int | None
    start_time: float


class TestbedScreen(BaseScreen):
    _can_fit_two_plots = False  # Set by `draw_body`, which a window that is too small never calls.

    def __init__(
        self, context: AppContext, *, initial_figure: Figure, custom_figure: Figure, custom_problem: Problem, seed: int
    ) -> None:
        """Create the screen and start its experiment.

        Args:
            context: The app.
            initial_figure: The figure to display first.
            custom_figure: The unnamed figure for the agents of the run or race that opened this screen.
            custom_problem: The problem for any unnamed figure. A named figure defines its own.
            seed: The experiment's random seed.
        """
        super().__init__(context)
        self._custom_figure = custom_figure
        self._custom_problem = custom_problem
        self._seed = seed
        self._next_plot_time = 0.0
        self._history = TestbedHistory()
        try:
            self._load_figure(initial_figure)
        except InputError as error:  # A lesson's figure may exceed a visitor's limits.
            self._load_figure(custom_figure)
            self.show_message(str(error), TextStyle.WARNING)

    @property
    def _has_agent_curves(self) -> bool:
        return self.model is not None and not self.figure.is_study

    @property
    def _is_running_experiment(self) -> bool:
        return self.model is not None and self.model.is_busy

    @property
    def selected_row_index(self) -> int:
        return self.model.selected_index if self.model else 0

    def _load_figure(self, figure: Figure, seed: int | None = None) -> None:
        """Display `figure`, with the current seed by default. If this raises InputError, nothing has changed."""
        if seed is None:
            seed = self._seed
        problem = figure.create_problem({}) if figure.name else self._custom_problem
        model = None  # A figure without agents only plots the reward distributions.
        if figure.agents:
            max_pull_count = self.context.role.limits.max_experiment_pull_count
            model = TestbedModel(create_limited_experiment(figure, problem, seed, max_pull_count))
        self._show_state(TestbedState(figure, problem, seed, model))

    def _capture_state(self) -> TestbedState:
        return TestbedState(self.figure, self._problem, self._seed, self.model and self.model.copy())

    def _show_state(self, state: TestbedState) -> None:
        self._seed = state.seed
        self.figure = state.figure
        self.model = state.model
        self.is_zoomed = False
        self._problem = state.problem
        self._view_names = list(dict.fromkeys(state.figure.plot_names + CURVE_NAMES))
        self._single_view_index: int | None = None  # None shows as many plots as fit.
        self._start_time = self.clock.now()
        self.plot_cache.clear()

    def capture_display(self) -> TestbedDisplay:
        return TestbedDisplay(
            figure=self.figure,
            problem=self._problem,
            seed=self._seed,
            model=self.model.copy_for_display() if self.model else None,
            is_zoomed=self.is_zoomed,
            view_names=self._view_names,
            single_view_index=self._single_view_index,
            start_time=self._start_time,
        )

    def restore_display(self, display: TestbedDisplay) -> None:
        self.figure = display.figure
        self._problem = display.problem
        self._seed = display.seed
        self.model = display.model.copy_for_display() if display.model else None
        self.is_zoomed = display.is_zoomed
        self._view_names = display.view_names
        self._single_view_index = display.single_view_index
        self._start_time = display.start_time

    def run_background_slice(self) -> float | None:
        model = self.model
        if model is None or not model.is_busy:
            return super().run_background_slice()

        deadline = self.clock.now() + _SLICE_SECONDS
        for _ in range(_MAX_INCREMENTS_PER_SLICE):
            if not model.is_busy or self.clock.now() >= deadline:
                break
            model.run_increment()

        if not model.is_busy or self.clock.now() >= self._next_plot_time:
            self.draw_with_plots()
            self._next_plot_time = self.clock.now() + _PLOT_INTERVAL_SECONDS
        if model.is_busy:
            return 0
        return None

    # Drawing

    def draw_status(self, width: int) -> Block:
        figures_button = Button(action="open_testbed")
        items = [StatusItem(TextStyle.BADGE(" testbed "), button=figures_button)]
        if self.figure.name:
            figure_label, _, _ = self.figure.heading.partition(":")
            items.append(StatusItem(TextStyle.STRONG(figure_label), button=figures_button))
        if self.model is not None:
            items += create_progress_items(self.model, self.clock.now() - self._start_time)
        items.append(StatusItem(TextStyle.MUTED(self._problem.format_description()), drop_priority=4))
        return draw_status_line(items, self._seed, width)

    def get_hints(self) -> list[Line]:
        hints = [
            keymap.format_action_hint("leave", "cancel" if self._is_running_experiment else "back"),
            keymap.format_action_hint("open_testbed", "figures"),
        ]
        if not self._has_agent_curves:
            return [*hints, keymap.format_action_hint("generate_problem", "new seed")]
        selected_spec = self._require_agent_curves().selected_entry.spec
        first_parameter_hint, *other_parameter_hints = create_parameter_hints(selected_spec, "try") or [Line()]
        return [
            *hints,
            first_parameter_hint,
            keymap.format_hint("↑/↓", "select"),
            keymap.format_action_hint("cycle_view"),
            keymap.format_action_hint("toggle_zoom"),
            keymap.format_action_hint("toggle_enlarged"),
            keymap.format_action_hint("drop_agent"),
            *other_parameter_hints,
        ]

    def list_panel_names(self) -> list[str]:
        if self.model is None:
            return ["plot"]
        if self.figure.is_study:
            return ["plot", "scores"]
        return [*PLOT_PANEL_NAMES, "scores"]

    def draw_body(self, width: int, height: int) -> Block:
        if self.is_enlarged:
            self._can_fit_two_plots = False
            if self.model is not None and self.enlarged_panel == "scores":
                return draw_score_legend(self.model, self.figure.title, width, height, is_study=self.figure.is_study)
            return self._draw_plot(self.enlarged_panel, width, height)
        legend = self._draw_legend(width, height)
        plot_height = height - len(legend.lines)
        self._can_fit_two_plots = can_fit_two_plots(width, plot_height)
        plot_count = 1
        if self._single_view_index is None and self._has_agent_curves:
            plot_count = len(self._view_names)
        return stack_blocks(arrange_plots(self._draw_plot, plot_count, width, plot_height), legend)

    def _draw_legend(self, width: int, body_height: int) -> Block:
        if self.model is None:
            return Block([])
        legend = draw_score_legend(self.model, self.figure.title, width, is_study=self.figure.is_study)
        if body_height - len(legend.lines) < _MIN_PLOT_HEIGHT:
            return draw_compact_legend(self.model, width, is_study=self.figure.is_study)
        return legend

    def _draw_plot(self, panel_name: str, width: int, height: int) -> Block:
        view_index = (self._single_view_index or 0) + PLOT_PANEL_NAMES.index(panel_name)
        view_name = self._view_names[view_index % len(self._view_names)]
        plot_inputs: list[object] = [self.is_zoomed, self._seed, self.figure.name]
        if self.model is not None:
            plot_inputs.append(self.model.selected_index)
            for entry in self.model.entries:
                plot_inputs.append((entry, entry.results.completed_pull_count, entry.results.completed_run_count))
        lines = self.plot_cache.get_panel(
            view_name, width, height, tuple(plot_inputs), lambda: self._create_plot(view_name)
        )
        return create_panel(panel_name, lines)

    def _create_plot(self, view_name: str) -> Plot:
        model = self.model
        if model is None:
            return plots.create_distribution_plot(self._problem, self._seed)
        if view_name == "study":
            return plots.create_study_plot(model.initial_results)
        step_count = _ZOOMED_STEP_COUNT if self.is_zoomed else model.experiment.step_count
        return plots.create_curve_plot(view_name, model.entries, step_count, model.selected_entry)

    # Actions

    def run_command(self, command: Command) -> None:
        """Run `command`, with an undo level for the curves that it discards."""
        super().run_command(lambda: self._run_undoable(command))

    def _run_undoable(self, command: Command) -> str | None:
        before = self._capture_state()
        message = command()
        if self._history.record_change(before, self._capture_state()):
            return f"{message or 'The curves have changed.'} U undoes it."
        return message

    def action_undo(self) -> None:
        if not self._history:
            self.show_error("No curve has been replaced or dropped. escape goes back to the run.")
            return
        self._show_state(self._history.undo_change(self._capture_state()))
        self.redraw_with_message("Brought back the earlier curves.")

    def _require_agent_curves(self) -> TestbedModel:
        """Return the model, or raise InputError if the figure does not have one curve for each agent."""
        if self.model is None or self.figure.is_study:
            raise InputError("This figure has no curve for each agent. b opens another.")
        return self.model

    def action_move_selection(self, offset: int) -> None:
        self.run_command(lambda: self._require_agent_curves().move_selection(offset))

    def action_adjust_parameter(self, key: str, increase: bool) -> None:
        self._start_time = self.clock.now()
        self.run_command(lambda: self._require_agent_curves().select_variant(key, increase))

    def action_drop_agent(self) -> None:
        self.run_command(lambda: self._require_agent_curves().remove_selected_entry())

    def action_cycle_view(self) -> None:
        self.run_command(self._select_next_view)

    def _select_next_view(self) -> None:
        """Show each plot alone in turn, and then the first two together if they fit."""
        self._require_agent_curves()
        self.reveal_plot()
        if self._single_view_index is None:
            self._single_view_index = 0 if self._can_fit_two_plots else 1
        elif self._single_view_index + 1 < len(self._view_names):
            self._single_view_index += 1
        else:
            self._single_view_index = None

    def action_toggle_zoom(self) -> None:
        self.run_command(self._toggle_zoom)

    def _toggle_zoom(self) -> None:
        self._require_agent_curves()
        self.is_zoomed = not self.is_zoomed

    def action_generate_problem(self) -> None:
        self.run_command(lambda: self._load_figure(self.figure, generate_seed()))

    async def action_open_testbed(self) -> None:
        items = [MenuItem("yours", "the agents and the problem that you came with", self._custom_figure)]
        items += [MenuItem(name, figure.title, figure) for name, figure in FIGURES.items()]
        await self.open_dialog(MenuDialog("Figures", items, self.figure), self._load_figure)

    async def action_export_file(self) -> None:
        from ..dialogs.export import FileExporter

        # A dot in a figure's name, such as "2.2", would start a file suffix.
        default_stem = f"testbed-{self.figure.name or self._seed}".replace(".", "-")
        await FileExporter(self, workspace=None).prompt_for_path(default_stem)

    def action_leave(self) -> None:
        """Cancel the running experiments, or else shrink the enlarged panel, or else close the screen."""
        if self.model is not None and self.model.is_busy:
            self.model.cancel_jobs()
            self.redraw_with_message("Cancelled. The curves keep the runs so far. escape again goes back.")
        elif self.is_enlarged:
            self.action_toggle_enlarged()
        else:
            self.dismiss()
