"""The environment of the tests that drive the app."""

import pytest


@pytest.fixture(autouse=True)
def shorten_testbed_slices(monkeypatch):
    """Limit each slice by its increment count, because the fake clock does not advance to the slice's deadline."""
    monkeypatch.setattr("tui_bandit.ui.screens.testbed._MAX_INCREMENTS_PER_SLICE", 1)
