"""The settings dialog does not reveal explicit means while the true values are hidden."""

from tests.support.app import open_live_app
from tests.support.mouse import click_text

MEANS = "1.375,7.625"
HIDDEN_MEANS_ERROR = "The hidden means don't fit this problem."


async def test_means_input_is_empty():
    async with open_live_app(means=MEANS) as driver:
        await driver.press_keys("h s")

        screen_text = await driver.read_dialog()

        assert "Settings" in screen_text
        assert "1.375" not in screen_text


async def test_error_about_the_means_does_not_quote_them():
    async with open_live_app("gradient", means=MEANS) as driver:
        await driver.press_keys("h s")
        await click_text(driver, "(?<=│ )bandit ")

        await driver.send_key_burst(list("bernoulli"))
        screen_text = await driver.read_dialog()

        assert HIDDEN_MEANS_ERROR in screen_text
        assert "1.375" not in screen_text
