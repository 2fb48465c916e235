"""An unexpected error in background work is not lost."""

import pytest

from tests.support.app import open_live_app
from tui_bandit.simulation.player import Player


def raise_unexpected_error(player):
    raise ZeroDivisionError


async def fail_during_playback(monkeypatch):
    async with open_live_app(speed=1) as driver:
        await driver.press_keys("space")
        monkeypatch.setattr(Player, "run_slice", raise_unexpected_error)
        await driver.advance_time(2)


async def test_error_in_a_slice_after_an_idle_period_ends_the_app(monkeypatch):
    with pytest.raises(ZeroDivisionError):
        await fail_during_playback(monkeypatch)
