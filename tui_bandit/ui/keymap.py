"""The key table, from which the Textual bindings, the footer hints, the help and the command palette are built.

A key is active on every screen that has the `action_*` method for its action.
"""

import ast
from typing import NamedTuple

from textual.binding import Binding, BindingType

from ..engine.agents import SYMBOLS_BY_KEY
from ..rendering.drawing_cache import cache_drawing
from ..rendering.styled_text import Line, TextStyle, create_blank

LEFT_BUTTON = 1  # Textual's number for it.
PULL_KEYS_LABEL = "1-9 0"
_DIGIT_KEYS = "1234567890"  # In keyboard order, so that 0 pulls arm 10.


class KeyBinding(NamedTuple):
    """An action and the keys that trigger it.

    Attributes:
        keys: Textual's key names, separated by commas.
        action: A Textual action string, such as "move_selection(-1)".
        label: The key's name as displayed to the user.
        description: The text in the command palette.
        hint: The short text in the footer.
    """

    keys: str
    action: str
    label: str
    description: str
    hint: str = ""


class HelpRow(NamedTuple):
    """The bindings that share one line of the help dialog."""

    label: str
    description: str
    bindings: tuple[KeyBinding, ...]


def _create_row(keys: str, action: str, label: str, description: str, hint: str = "") -> HelpRow:
    """Create a row with a single binding."""
    binding = KeyBinding(keys, action, label, description, hint)
    return HelpRow(label, description, (binding,))


def _create_pull_row() -> HelpRow:
    bindings = []
    for arm_number, key in enumerate(_DIGIT_KEYS, start=1):
        bindings.append(KeyBinding(key, f"pull_arm({arm_number})", key, f"pull arm {arm_number}"))
    return HelpRow(PULL_KEYS_LABEL, "pull arm 1 to 10", tuple(bindings))


def _create_parameter_rows() -> list[HelpRow]:
    """Create a row for each parameter key: lowercase decreases the parameter, and uppercase increases it."""
    rows = []
    for key, symbols in SYMBOLS_BY_KEY.items():
        parameter_label = symbols[0] if len(symbols) == 1 else "its own knob"
        shifted_key = key.upper()
        decrease = KeyBinding(key, f"adjust_parameter('{key}', False)", key, f"lower {parameter_label}")
        increase = KeyBinding(shifted_key, f"adjust_parameter('{key}', True)", shifted_key, f"raise {parameter_label}")
        rows.append(HelpRow(f"{key} {shifted_key}", f"lower, raise {parameter_label}", (decrease, increase)))
    return rows


KEY_GROUPS: dict[str, tuple[HelpRow, ...]] = {
    "Run": (
        _create_row("space", "toggle_playback", "space", "play or pause", "play"),
        _create_row("right", "step_forward", "→", "one step forward", "step"),
        _create_row("left", "step_back", "←", "one step back", "back"),
        _create_row("enter", "advance_phase", "enter", "next third of a step", "next third"),
        _create_row("g", "go_to_step", "g", "go to a step", "go to"),
        HelpRow("- +", "slower, faster", (
            KeyBinding("minus", "change_speed(False)", "-", "slower", "slower"),
            KeyBinding("plus,equals_sign", "change_speed(True)", "+", "faster", "faster"),
        )),
        _create_row("r", "restart", "r", "restart, same luck", "restart"),
        _create_row("n", "generate_problem", "n", "new problem", "new problem"),
        _create_row("U", "undo", "U", "undo what replaced a run", "undo"),
    ),
    "By hand": (
        _create_pull_row(),
        HelpRow("↑ ↓", "select; pgup, pgdn: by ten", (
            KeyBinding("up", "move_selection(-1)", "↑", "select the row above"),
            KeyBinding("down", "move_selection(1)", "↓", "select the row below"),
            KeyBinding("pageup", "move_selection(-10)", "pgup", "select ten rows up"),
            KeyBinding("pagedown", "move_selection(10)", "pgdn", "select ten rows down"),
        )),
        _create_row("p", "pull_selected", "p", "pull the selected arm", "pull"),
        _create_row("i", "type_pull", "i", "type an arm and a reward"),
    ),
    "View": (
        _create_row("v", "cycle_view", "v", "next plot", "plot"),
        HelpRow("Z [ ]", "enlarge a panel; another", (
            KeyBinding("Z", "toggle_enlarged", "Z", "enlarge a panel, or shrink it", "enlarge"),
            KeyBinding("left_square_bracket", "cycle_enlarged(-1)", "[", "enlarge the previous panel"),
            KeyBinding("right_square_bracket", "cycle_enlarged(1)", "]", "enlarge the next panel"),
        )),
        _create_row("z", "toggle_zoom", "z", "zoom to the first 50 steps", "zoom"),
        _create_row("h", "toggle_true_values", "h", "hide or show true values", "hide"),
        _create_row("D", "show_data_summary", "D", "how --data was read", "data"),
        _create_row("t", "cycle_theme", "t", "next theme", "theme"),
    ),
    "Agent": (
        HelpRow("tab", "next algorithm; shift: back", (
            KeyBinding("tab", "cycle_algorithm(1)", "tab", "next algorithm", "algorithm"),
            KeyBinding("shift+tab", "cycle_algorithm(-1)", "shift+tab", "previous algorithm"),
        )),
        _create_row("m", "pick_algorithm", "m", "pick an algorithm"),
        *_create_parameter_rows(),
        _create_row("s", "open_settings", "s", "settings: exact values", "settings"),
    ),
    "Compare": (
        _create_row("x", "open_race", "x", "race; add an agent to it", "race"),
        _create_row("b", "open_testbed", "b", "testbed; its figures", "testbed"),
        _create_row("d", "drop_agent", "d", "drop the selected agent", "drop"),
    ),
    "Learn": (
        _create_row("l", "open_lessons", "l", "lessons", "lessons"),
        _create_row("u", "start_quiz", "u", "quiz me on the next step", "quiz"),
    ),
    "Class": (
        _create_row("f", "follow", "f", "roster; branch off, rejoin"),
        _create_row("F", "recall_class", "F", "call everyone back", "call back"),
        _create_row("P", "start_poll", "P", "poll the class", "poll"),
        _create_row("R", "start_round", "R", "the class plays a round", "round"),
        _create_row("W", "export_lecture", "W", "write polls and rounds", "write CSV"),
        _create_row("B", "enter_return_code", "B", "come back with a code"),
    ),
    "App": (
        _create_row("w", "export_file", "w", "write run, CSV or SVG", "write"),
        _create_row("question_mark", "show_help", "?", "help", "help"),
        _create_row("ctrl+p", "open_palette", "ctrl+p", "command palette"),
        _create_row("escape", "leave", "escape", "close, stop or go back", "back"),
        _create_row("q", "quit", "q", "quit (ctrl+c too)", "quit"),
    ),
}  # fmt: skip


def _index_bindings_by_action() -> dict[str, KeyBinding]:
    bindings_by_action = {}
    for rows in KEY_GROUPS.values():
        for row in rows:
            for binding in row.bindings:
                bindings_by_action[binding.action] = binding
    return bindings_by_action


BINDINGS_BY_ACTION = _index_bindings_by_action()
# The key that a click on each displayed label presses. Backspace has no binding: only the overlays use it.
KEYS_BY_LABEL = {binding.label: binding.keys.partition(",")[0] for binding in BINDINGS_BY_ACTION.values()}
KEYS_BY_LABEL["backspace"] = "backspace"


def parse_action(action: str) -> tuple[str, tuple[object, ...]]:
    """Return the name and the arguments of a Textual action string."""
    name, _, arguments = action.removesuffix(")").partition("(")
    return name, tuple(ast.literal_eval(f"[{arguments}]"))


def find_binding(key: str) -> KeyBinding | None:
    """Return the binding of the key that Textual calls `key`, if it has one."""
    return next((binding for binding in BINDINGS_BY_ACTION.values() if key in binding.keys.split(",")), None)


def create_textual_bindings() -> list[BindingType]:
    # A priority binding is handled as soon as its key arrives, without first passing through the widgets.
    return [
        Binding(binding.keys, binding.action, binding.description, show=False, priority=True)
        for binding in BINDINGS_BY_ACTION.values()
    ]


@cache_drawing
def format_action_hint(action: str, text: str = "") -> Line:
    """Format the footer hint of `action`. A nonempty `text` replaces the binding's own hint."""
    binding = BINDINGS_BY_ACTION[action]
    return format_hint(binding.label, text or binding.hint)


@cache_drawing
def format_hint(key_label: str, text: str) -> Line:
    return TextStyle.ACCENT(key_label) + create_blank(1) + TextStyle.MUTED(text)
