"""A follower's keys and footer. Their keys change only their own display, or become messages to the lecturer."""

from functools import partial
from typing import Protocol

from textual.events import InputEvent, Key, MouseDown, MouseEvent, MouseScrollUp

from ...classroom import permissions
from ...classroom.messages import MAX_ANSWER_LENGTH, Answer, Pull, VisitorMessage
from ...classroom.polls import ANSWER_CHARACTERS, DIGIT_KEYS, Ballot
from ...classroom.rounds import RoundView
from ...engine.errors import InputError
from ...rendering.capabilities import use_capabilities
from ...rendering.styled_text import Line, TextStyle
from .. import keymap
from ..panels.block import Button
from ..screens.base import select_next_theme
from ..screens.mouse import get_wheel_keys, resolve_click
from .display import FollowerDisplay
from .footer import draw_follower_footer
from .help import draw_help
from .mirror import Mirror


class FollowerConnection(Protocol):
    """A follower's session on the server. Its methods raise InputError with a message for the follower."""

    @property
    def visitor_id(self) -> int: ...

    @property
    def return_code(self) -> str: ...

    def get_answer(self, poll_number: int) -> str:
        """Return the visitor's answer to a poll, or "" if they have given none."""

    def send_message(self, message: VisitorMessage) -> None: ...

    def branch_off(self, *, is_resuming: bool) -> None:
        """Start the visitor's own app, on their latest branch or else on a copy of the lecturer's run."""

    def redeem_return_code(self, code: str) -> str:
        """Become the visitor who has `code`, and return a message."""

    def close_session(self, message: str) -> None: ...


class Follower:
    def __init__(self, mirror: Mirror, display: FollowerDisplay, connection: FollowerConnection) -> None:
        self.display = display
        self._mirror = mirror
        self._connection = connection
        self._message = Line()
        self._is_help_open = False
        self._typed_code: str | None = None  # None unless a return code is being typed.
        self._typed_answer = ""
        self._activity: tuple[object, ...] = ()  # The poll or round that the last frame showed.
        self._footer_inputs: tuple[object, ...] = ()
        self._footer: list[Line] = []

    def show_message(self, message: str, style: TextStyle = TextStyle.STRONG) -> None:
        """Set the footer's message. It lasts until the next key, poll or round."""
        self._track_activity()
        with use_capabilities(self.display.capabilities):
            self._message = style(message)

    def render_output(self, *, redraws_plots: bool) -> str:
        """Return the output that brings the follower's terminal up to date."""
        self._track_activity()
        connection = self._connection
        draw_dialog = partial(draw_help, return_code=connection.return_code) if self._is_help_open else None
        with use_capabilities(self.display.capabilities):
            footer = self._get_footer()
            return self.display.render_output(connection.visitor_id, footer, draw_dialog, redraws_plots=redraws_plots)

    def _track_activity(self) -> None:
        """Clear the message and any partial answer when a poll or a round opens or closes."""
        if not self._mirror.version:
            return
        scene = self._mirror.scene
        activity = (scene.ballot, scene.is_round_open)
        if activity != self._activity:
            self._activity = activity
            self._message = Line()
            self._typed_answer = ""

    # The footer

    def _get_footer(self) -> list[Line]:
        width, _ = self.display.size
        hints = self._list_hints()
        return_code = self._connection.return_code
        inputs = (width, self._message, hints, return_code)
        if inputs != self._footer_inputs:
            self._footer = draw_follower_footer(self._message, hints, return_code, width)
            self._footer_inputs = inputs
        return self._footer

    def _list_hints(self) -> list[Line]:
        scene = self._mirror.scene
        if self._typed_code is not None:
            return [_format_input("Return code", self._typed_code), keymap.format_hint("enter", "come back")]
        if scene.ballot is not None:
            return self._list_answer_hints(scene.ballot)
        if scene.round_view is not None and scene.is_round_open:
            if not self._has_pulls_left(scene.round_view):
                return [TextStyle.STRONG("You have made all your pulls.")]
            return [_format_digit_hint(scene.round_view.problem.arms, "pull an arm")]
        hints = [keymap.format_action_hint("follow", "branch off"), keymap.format_action_hint("cycle_view")]
        if scene.round_view is None:
            hints.append(keymap.format_hint("↑/↓", "select"))
        return [*hints, keymap.format_action_hint("cycle_theme")]

    def _list_answer_hints(self, ballot: Ballot) -> list[Line]:
        answer = self._connection.get_answer(ballot.poll_number)
        hints = [TextStyle.REWARD(f"You answered {answer}.")] if answer and not self._typed_answer else []
        if ballot.is_single_key:
            return [*hints, _format_digit_hint(ballot.option_count, "change it" if answer else "answer")]
        return [*hints, _format_input("Type a number", self._typed_answer), keymap.format_hint("enter", "send")]

    # Keys

    def handle_input(self, event: InputEvent) -> None:
        self.show_message("")
        with use_capabilities(self.display.capabilities):
            try:
                if isinstance(event, Key):
                    self._dispatch_key(event)
                elif isinstance(event, MouseEvent):
                    self._dispatch_mouse(event)
            except InputError as error:
                self.show_message(str(error), TextStyle.WARNING)

    def _dispatch_mouse(self, event: MouseEvent) -> None:
        x, y = event.screen_offset
        region = self.display.find_region(x, y)
        button = Button()
        if not isinstance(event, MouseDown):
            down_key, up_key = get_wheel_keys(region)
            button = Button(key=up_key if isinstance(event, MouseScrollUp) else down_key)
        elif self._is_help_open:
            self._is_help_open = False
        elif event.button == keymap.LEFT_BUTTON and region is not None:
            button = resolve_click(region, y, self.display.selected_row_index)
        if button.key:
            self._dispatch_key(Key(button.key, None))
        elif button.action:
            self._run_action(*keymap.parse_action(button.action))

    def _dispatch_key(self, event: Key) -> None:
        scene = self._mirror.scene
        character = event.character or ""
        is_answer_key = character in ANSWER_CHARACTERS or event.key in ("enter", "backspace")
        if event.key == "ctrl+c":
            self._connection.close_session("")
        elif self._is_help_open:
            self._is_help_open = False
        elif self._typed_code is not None:
            self._handle_code_key(event, self._typed_code)
        elif scene.ballot is not None and is_answer_key:
            self._handle_answer_key(event, scene.ballot)
        elif scene.round_view is not None and scene.is_round_open and character.isdecimal():
            self._pull_arm(character, scene.round_view)
        elif binding := keymap.find_binding(event.key):
            self._run_action(*keymap.parse_action(binding.action))

    def _handle_code_key(self, event: Key, typed_code: str) -> None:
        self._typed_code = None
        if event.key == "enter" and typed_code:
            self.show_message(self._connection.redeem_return_code(typed_code))
        elif event.key not in ("enter", "escape"):
            self._typed_code = _edit_text(typed_code, event)

    def _handle_answer_key(self, event: Key, ballot: Ballot) -> None:
        if ballot.is_single_key:
            if event.key == "enter" and self._connection.get_answer(ballot.poll_number):
                return  # The digit has been sent already, and an error would suggest otherwise.
            text = str(_parse_digit_key(event.character or "", ballot.option_count) + 1)
        elif event.key == "enter" and self._typed_answer:
            text = self._typed_answer
        else:
            self._typed_answer = _edit_text(self._typed_answer, event)
            return
        self._typed_answer = ""
        ballot.normalize_answer(text)  # A typing mistake is corrected here, and never reaches the lecturer.
        self._connection.send_message(Answer(ballot.poll_number, text))

    def _has_pulls_left(self, view: RoundView) -> bool:
        history = view.histories.get(self._connection.visitor_id)
        return history is None or len(history.arms) < view.pull_count

    def _pull_arm(self, character: str, view: RoundView) -> None:
        if self._has_pulls_left(view):
            self._connection.send_message(Pull(view.round_number, _parse_digit_key(character, view.problem.arms)))

    def _run_action(self, action: str, arguments: tuple[object, ...]) -> None:
        scene = self._mirror.scene
        is_run_action = action in permissions.BRANCH_ACTIONS - permissions.FOLLOWER_ACTIONS
        if is_run_action or action in ("follow", "undo"):
            if scene.is_awaiting_input:
                raise InputError("You can branch off once this poll or round has ended.")
            if is_run_action:
                raise InputError("You are following the lecturer. Press f to branch off and try your own.")
        if action not in permissions.FOLLOWER_ACTIONS:
            return
        match action:
            case "follow" | "undo":
                self._connection.branch_off(is_resuming=action == "undo")
            case "quit":
                self._connection.close_session("")
            case "show_help" | "open_palette":
                self._is_help_open = True
            case "enter_return_code":
                self._typed_code = ""
            case "cycle_theme":
                self.display.theme = select_next_theme(self._mirror.theme_registry, self.display.theme)
                self.show_message(f"Theme: {self.display.theme.name}.")
            case _:
                self._message = self.display.run_action(self._connection.visitor_id, action, *arguments)


def _parse_digit_key(character: str, option_count: int) -> int:
    """Return the index of the option that a digit key selects."""
    keys = list(DIGIT_KEYS[:option_count])
    if character not in keys:
        raise InputError(f"Press one of {' '.join(keys)}.")
    return keys.index(character)


def _edit_text(text: str, event: Key) -> str:
    if event.key == "backspace":
        return text[:-1]
    if event.is_printable and event.character:
        return (text + event.character)[:MAX_ANSWER_LENGTH]
    return text


def _format_digit_hint(option_count: int, text: str) -> Line:
    label = keymap.PULL_KEYS_LABEL if option_count == len(DIGIT_KEYS) else f"1-{option_count}"
    return keymap.format_hint(label, text)


def _format_input(label: str, text: str) -> Line:
    return TextStyle.ACCENT(f"{label}: ") + TextStyle.STRONG(text) + TextStyle.BADGE(" ")
