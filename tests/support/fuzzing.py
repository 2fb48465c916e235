"""Hypothesis strategies and settings for the tests that give a reader arbitrary input."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

# Each example overwrites its file, so all can share one `tmp_path`.
_SUPPRESSED_CHECKS = [HealthCheck.function_scoped_fixture]
allow_shared_fixtures = settings(suppress_health_check=_SUPPRESSED_CHECKS)

NUMBER_TOKENS = ("0", "1", "2", "0.5", "-", "+", "/", ".", "e", "1e12", "1e308", "1e-320", "nan", "inf", "²", "٣", " ")
BYTE_TOKENS = (b"", *(bytes([value]) for value in range(256)))


def scale_example_count(factor):
    """Return settings with `factor` times the example count of the active profile."""
    return settings(max_examples=round(factor * settings().max_examples), suppress_health_check=_SUPPRESSED_CHECKS)


def join_tokens(*tokens, max_size=8):
    """Return a strategy for concatenations of `tokens`."""
    return st.lists(st.sampled_from(tokens), max_size=max_size).map("".join)


@st.composite
def edit_text(draw, originals, tokens):
    """Return one of `originals` with up to three short spans replaced by `tokens`. Both may be bytes."""
    text = draw(st.sampled_from(originals))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.sampled_from(range(len(text) + 1)))
        stop = start + draw(st.integers(0, 3))
        text = text[:start] + draw(st.sampled_from(tokens)) + text[stop:]
    return text
