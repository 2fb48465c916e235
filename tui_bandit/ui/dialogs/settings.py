"""The settings dialog: exact values for the agent's and the problem's parameters, validated as they are typed."""

from typing import NamedTuple

from textual.events import Key

from ...engine.errors import InputError
from ...engine.parameters import Parameter, format_value
from ...engine.problem import Problem
from ...engine.problem_parameters import ARMS, MEANS, MEANS_FROM, NOISE, PROBLEM_PARAMETERS, SITUATIONS
from ...engine.random_streams import SEED
from ...engine.single_run import SingleRun
from ...engine.spec import Spec
from ...rendering.styled_text import Line, TextStyle
from .base import Dialog, DialogContent, EditorField
from .line_editor import LineEditor

_FOCUS_OFFSETS_BY_KEY = {"down": 1, "tab": 1, "up": -1, "shift+tab": -1}
_NAME_WIDTH = 14
_EDITOR_WIDTH = 16
_MESSAGE_HEIGHT = 2


class SettingsValues(NamedTuple):
    spec: Spec
    problem: Problem
    seed: int


class SettingsDialog(Dialog[SettingsValues]):
    """A form with one input per parameter.

    Args:
        initial_values: The current settings.
        values_hidden: Whether the true values are hidden. If so, neither an input nor an error reveals the means.
        focused_name: The name of the parameter whose input has the focus at first. By default it is the first.
    """

    MAX_WIDTH = 80
    KEY_HINTS = "arrows move, enter applies, escape cancels"

    def __init__(self, initial_values: SettingsValues, values_hidden: bool, focused_name: str = "") -> None:
        super().__init__("Settings")
        self._initial_values = initial_values
        self._means_hidden = values_hidden and "means" in initial_values.problem.to_options()
        self._last_valid_problem = initial_values.problem  # The placeholders describe it.
        self._error_text = ""
        self._needs_validation = False  # A burst of keys is validated once.
        self._rows: list[Line | Parameter] = []  # The headings and the inputs.
        self._editors: dict[Parameter, LineEditor] = {}

        spec = initial_values.spec
        agent_texts = {parameter: format_value(value) for parameter, value in spec.settings.items()}
        agent_note = "takes effect from the next step" if agent_texts else "has no parameters"
        self._add_section(spec.title, agent_note, agent_texts)
        problem_texts = self._format_problem_options() | {SEED: str(initial_values.seed)}
        self._add_section("Problem", "a change starts a new run", problem_texts)

        named_parameters = [parameter for parameter in self._editors if parameter.name == focused_name]
        self._focus_input([*named_parameters, *self._editors][0])

    def get_focused_field(self) -> EditorField:
        parameter = self._focused_parameter
        return EditorField(self._editors[parameter], self._rows.index(parameter), _NAME_WIDTH)

    def apply_key(self, event: Key) -> bool:
        if event.key not in _FOCUS_OFFSETS_BY_KEY:
            return super().apply_key(event)
        parameters = list(self._editors)
        index = parameters.index(self._focused_parameter) + _FOCUS_OFFSETS_BY_KEY[event.key]
        self._focus_input(parameters[index % len(parameters)])
        return True

    def handle_text_change(self) -> None:
        self._needs_validation = True
        self.reveal_row(self._rows.index(self._focused_parameter))

    def submit_result(self) -> None:
        values = self._validate_inputs()
        if values is not None:
            self.dismiss(values)

    def click_row(self, row_index: int) -> None:
        row = self._rows[row_index]
        if isinstance(row, Parameter) and row is not self._focused_parameter:
            self._focus_input(row)

    def draw_content(self, width: int) -> DialogContent:
        if self._needs_validation:
            self._validate_inputs()
        rows = [self._draw_input_row(row) if isinstance(row, Parameter) else row for row in self._rows]
        message = TextStyle.MUTED(f"{self._focused_parameter.symbol}: {self._focused_parameter.allowed_text}")
        if self._error_text:
            message = TextStyle.WARNING(self._error_text)
        return DialogContent(rows, footer=[*message.wrap_words(width), Line()][:_MESSAGE_HEIGHT])

    def _add_section(self, title: str, note: str, texts: dict[Parameter, str]) -> None:
        self._rows.append(TextStyle.STRONG(title) + TextStyle.MUTED(f"  {note}"))
        for parameter, text in texts.items():
            self._rows.append(parameter)
            self._editors[parameter] = LineEditor(text, _EDITOR_WIDTH)

    def _focus_input(self, parameter: Parameter) -> None:
        self._focused_parameter = parameter
        self._editors[parameter].select_all()
        self.reveal_row(self._rows.index(self._focused_parameter))

    def _draw_input_row(self, parameter: Parameter) -> Line:
        placeholder = self._format_placeholder(parameter, self._last_valid_problem)
        name = TextStyle.TEXT(parameter.symbol).fit_with_ellipsis(_NAME_WIDTH)
        value = self._editors[parameter].draw_line(placeholder, is_focused=parameter is self._focused_parameter)
        return name + value + TextStyle.MUTED(f" {parameter.about}")

    def _format_problem_options(self) -> dict[Parameter, str]:
        """Return the initial text of each problem input. A problem with a dataset has no editable parameters."""
        problem = self._initial_values.problem
        if problem.data:
            return {}
        options = problem.to_options()
        texts = {}
        for parameter in PROBLEM_PARAMETERS:
            text = options.get(parameter.field_name, "")
            # An input at its default is left empty, so that it cannot conflict with another input.
            if text == format_value(parameter.default) or self._is_hidden(parameter):
                text = ""
            texts[parameter] = text
        return texts

    def _is_hidden(self, parameter: Parameter) -> bool:
        return self._means_hidden and parameter is MEANS

    def _format_placeholder(self, parameter: Parameter, problem: Problem) -> str:
        """Return the value that `parameter` has in `problem` if its input is empty."""
        if self._is_hidden(parameter):
            return "hidden"
        if parameter is MEANS_FROM:
            return "not used" if problem.means else str(problem.value_distribution)
        if parameter in (ARMS, SITUATIONS):
            return str(getattr(problem, parameter.field_name))
        if problem.is_bernoulli and parameter is NOISE:
            return "not used"
        return format_value(parameter.default)

    def _validate_inputs(self) -> SettingsValues | None:
        """Return the parsed inputs. If one is invalid, set the error text and return None."""
        self._needs_validation = False
        try:
            values = self._parse_inputs()
        except InputError as error:
            self._error_text = str(error)
            return None
        self._error_text = ""
        self._last_valid_problem = values.problem
        return values

    def _parse_inputs(self) -> SettingsValues:
        texts = {parameter: editor.text.strip() for parameter, editor in self._editors.items()}
        spec = self._initial_values.spec
        for parameter in spec.algorithm.parameters:
            spec = spec.with_value(parameter, texts[parameter] or parameter.default)
        problem = self._parse_problem(texts)
        spec.build_agent(SingleRun(problem.arms), problem)  # Raises InputError if the agent rejects the problem.
        seed = SEED.parse_integer(texts[SEED] or SEED.default)
        return SettingsValues(spec, problem, seed)

    def _parse_problem(self, texts: dict[Parameter, str]) -> Problem:
        initial_problem = self._initial_values.problem
        options = {parameter.field_name: texts[parameter] for parameter in PROBLEM_PARAMETERS if texts.get(parameter)}
        protects_means = self._means_hidden and "means" not in options
        if protects_means and options.keys().isdisjoint(("arms", "means_from")):
            options["means"] = initial_problem.to_options()["means"]
        try:
            return Problem(**options, data=initial_problem.data)
        except InputError as error:
            if protects_means and "means" in error.field_names:  # The message may quote a mean.
                raise InputError("The hidden means don't fit this problem.", error.field_names) from None
            raise
