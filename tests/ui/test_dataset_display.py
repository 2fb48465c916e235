"""The live screen with arms from a user's table."""

from tests.support.app import open_live_app
from tests.support.csv_tables import write_csv
from tui_bandit.api import read_data


async def test_arm_name_is_not_interpreted_as_markup_or_a_control_sequence(tmp_path):
    path = write_csv(tmp_path, 'arm,reward\n"[red]\x1b[2J",1\n=1+1,0\n')

    async with open_live_app(size=(160, 40), data=read_data(path)) as driver:
        assert "[red]?[2J" in await driver.read_dialog()
        await driver.press_keys("escape")
        assert "[red]?[2J" in driver.screen_text


async def test_small_means_are_displayed_with_enough_decimals(tmp_path):
    path = write_csv(tmp_path, "A,B\n1,1\n1,0\n" + "0,0\n" * 398)

    async with open_live_app(data=read_data(path)) as driver:
        await driver.press_keys("escape")
        assert "0.0050" in driver.screen_text
        assert "0.0025" in driver.screen_text


async def test_summary_opens_at_start_and_again_on_request(tmp_path):
    path = write_csv(tmp_path, "item,click\n7,1\n7,0\n19,0\n19,0\n")

    async with open_live_app(data=read_data(path)) as driver:
        assert "can't tell 7 from 19" in await driver.read_dialog()
        await driver.press_keys("2")
        screen_text = await driver.read_dialog()
        assert "arm 19: forced pull" in screen_text
        assert "Q(19)" in screen_text
        assert "7☆" in screen_text
        assert "true" not in screen_text
        await driver.press_keys("h D")
        screen_text = await driver.read_dialog()
        assert "Used 4 rows" in screen_text
        assert "can't tell" not in screen_text


async def test_testbed_headings_say_that_optimal_refers_to_the_sample(tmp_path):
    path = write_csv(tmp_path, "A,B\n1,0\n0,0\n")

    async with open_live_app(size=(140, 40), data=read_data(path)) as driver:
        await driver.press_keys("escape b")

        assert "% sample-optimal" in driver.screen_text
        assert "end sample-optimal" in driver.screen_text


async def test_race_headings_say_that_optimal_refers_to_the_sample(tmp_path):
    path = write_csv(tmp_path, "A,B\n1,0\n0,0\n")

    async with open_live_app(size=(140, 40), data=read_data(path)) as driver:
        await driver.press_keys("escape x right v v")

        assert driver.screen_text.count("sample-optimal") == 2
