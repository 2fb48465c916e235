"""The app's output on terminals that lack Unicode or colors."""

import re

import pytest

from tests.support.pty_app import run_tour, start_app
from tui_bandit.ui.terminal.base_app import TerminalApp

# Empty, reset, bold, dim, underline and reverse.
COLORLESS_SGR_CODES = {b"", b"0", b"1", b"2", b"4", b"7"}


def join_sgr_parameters(terminal):
    """Return the parameters of all the SGR (style) sequences in the output, separated by semicolons."""
    return b";".join(re.findall(rb"\x1b\[([\d;]*)m", terminal.raw_output))


def assert_output_stays_ascii_after_unicode_input(terminal):
    terminal.press_key("i")
    terminal.wait_for_text("Type a pull")
    terminal.press_key("é中xyz")
    terminal.wait_for_text("xyz")

    assert terminal.raw_output.isascii()
    assert b"\\u" not in terminal.raw_output


def test_ascii_option_applies_to_every_plot_and_dialog():
    with start_app("--ascii") as terminal:
        terminal.wait_for_text("eps=0.1")
        run_tour(terminal)
        assert_output_stays_ascii_after_unicode_input(terminal)


@pytest.mark.parametrize(
    "environment",
    [
        pytest.param({"PYTHONIOENCODING": "latin-1"}, id="latin-1"),
        pytest.param({"LC_ALL": "C"}, id="C locale"),
        pytest.param({"TERM": "vt100"}, id="vt100"),
        pytest.param({"TERM": "linux"}, id="Linux console"),
    ],
)
def test_output_is_ascii_when_the_terminal_requires_it(environment):
    with start_app(**environment) as terminal:
        terminal.wait_for_text("eps=0.1")
        assert_output_stays_ascii_after_unicode_input(terminal)


def test_no_color_variable_disables_color_codes():
    with start_app(NO_COLOR="1") as terminal:
        run_tour(terminal)
        terminal.press_key("t")
        terminal.wait_for_text("Colou?r is (off|disabled)")

        sgr_codes = set(join_sgr_parameters(terminal).split(b";"))
        assert sgr_codes <= COLORLESS_SGR_CODES


def test_empty_no_color_variable_keeps_widget_colors(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "")

    assert not TerminalApp().no_color


def test_sixteen_color_terminal_keeps_its_own_palette_and_background():
    with start_app(TERM="xterm", COLORTERM="") as terminal:
        run_tour(terminal)
        terminal.get_text()  # Parse the pending output.

        assert b"38;" not in join_sgr_parameters(terminal)
        assert terminal.screen.buffer[5][5].bg == "default"


def test_apple_terminal_gets_no_block_borders_or_true_color():
    with start_app(TERM_PROGRAM="Apple_Terminal", COLORTERM="") as terminal:
        run_tour(terminal)

        output = terminal.raw_output.decode()
        assert not re.search("[▔▁▀▕]", output)
        assert "38;2;" not in output
