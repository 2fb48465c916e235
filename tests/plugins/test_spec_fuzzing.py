"""Any text after a program's file name in a SPEC gives an agent that steps, or an `InputError`."""

from contextlib import suppress

import pytest
from hypothesis import given

from tests.support.fuzzing import NUMBER_TOKENS, allow_shared_fixtures, edit_text
from tests.support.program_shapes import EPSILON_GREEDY, play_run, write_program
from tui_bandit.api import InputError

SUFFIXES = [":Student", ":epsilon=1/4", ":Student:epsilon=0.2,estimates=Q", ":choose=choose_action,learn=update"]
TOKENS = (*NUMBER_TOKENS, *":=,()[]'\0", "", "..", "None", "Student(", "first_step=")


@pytest.fixture
def program_path(tmp_path):
    return write_program(tmp_path, EPSILON_GREEDY)


@allow_shared_fixtures
@given(suffix=edit_text(SUFFIXES, TOKENS))
def test_any_suffix_steps_or_raises_an_input_error(program_path, suffix):
    with suppress(InputError):
        assert len(play_run(program_path + suffix, step_count=3).arms) == 3
