"""Any text for a number or for a problem's option gives a usable value or an `InputError`."""

from contextlib import suppress

import numpy as np
from hypothesis import given

from tests.support.fuzzing import NUMBER_TOKENS, edit_text
from tests.support.timelines import create_timeline
from tui_bandit.engine.errors import InputError
from tui_bandit.engine.number_format import format_exact, parse_number

TOKENS = (*NUMBER_TOKENS, "", "sqrt(", "√", "(", ")", ",", ":")


def assert_finite_run_or_input_error(**problem_options):
    with suppress(InputError):
        timeline = create_timeline(step_count=5, **problem_options)

        assert np.isfinite(timeline.rewards).all()


@given(text=edit_text(["sqrt(2)", "-√3/2", "1/sqrt(1/8)", "√(0.5)"], TOKENS))
def test_any_square_root_round_trips_or_raises_an_input_error(text):
    try:
        number = parse_number(text, "c")
    except InputError:
        return

    assert parse_number(format_exact(number), "c") == number


@given(text=edit_text(["normal:0,1", "uniform:-1,1", "beta(2, 5)", "beta:0.5,sqrt(2)"], TOKENS))
def test_any_means_from_gives_finite_rewards_or_an_input_error(text):
    assert_finite_run_or_input_error(means_from=text)


@given(text=edit_text(["1,2,5", "[0.5, sqrt(2)]", "0"], TOKENS))
def test_any_noise_list_gives_finite_rewards_or_an_input_error(text):
    assert_finite_run_or_input_error(noise=text)


@given(text=edit_text(["1,2,5", "(0, sqrt(3))", "10,20;90,80"], (*TOKENS, ";")))
def test_any_means_list_gives_finite_rewards_or_an_input_error(text):
    assert_finite_run_or_input_error(means=text)
