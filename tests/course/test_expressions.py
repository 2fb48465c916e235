"""The expressions in the text of a lesson."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_bandit.course.lesson import load_lesson
from tui_bandit.engine.errors import InputError

NAME_TOKENS = ["t", "k", "A", "R"]
CALL_TOKENS = ["Q(", "N(", "at(", "agent(", "score(", "curve(", "min(", "ln(", "sqrt(", ")", ")", ","]
LITERAL_TOKENS = ["0", "1", "2", "-1", "1e308", "0.5", "'a'", "True"]
OPERATOR_TOKENS = ["+", "-", "*", "/", "**", "<", " if ", " else ", " not "]
TOKENS = NAME_TOKENS + CALL_TOKENS + LITERAL_TOKENS + OPERATOR_TOKENS


@pytest.fixture(scope="module")
def context():
    return load_lesson("parts").page_states[0].before.create_context()


@pytest.mark.parametrize(
    ("template", "expected_text"),
    [
        ("{1000 + 234}", "1,234"),
        ("{1 / 4:%}", "25%"),
        ("{2.50:g}", "2.5"),
        ("{-0.01:1}", "0.0"),
        ("{'a' if 1 < 2 < 3 else 'b'}", "a"),
        ("{'a' if 1 < 3 < 2 else 'b'}", "b"),
        ("{at(0, t)}", "0"),
    ],
)
def test_template_renders_its_expression(context, template, expected_text):
    assert context.render_template(template) == expected_text


@given(
    tokens=st.lists(st.sampled_from(TOKENS), max_size=7),
    format_suffix=st.sampled_from(["", ":%", ":g", ":3"]),
)
def test_any_expression_renders_or_raises_an_input_error(context, tokens, format_suffix):
    template = "{" + "".join(tokens) + format_suffix + "}"

    try:
        text = context.render_template(template)
    except InputError as error:
        assert str(error).startswith("in ")
    else:
        assert "{" not in text


@pytest.mark.parametrize("expression", ["0x" + "f" * 280, "max(1, 0x" + "f" * 280 + ")"], ids=["bare", "argument"])
def test_overflowing_literal_raises_input_error(context, expression):

    with pytest.raises(InputError, match="too large"):
        context.render_template("{" + expression + "}")
