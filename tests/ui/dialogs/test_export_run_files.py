"""Writing a run, its steps or the screen with `w`, and opening a saved run in the app."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.app import open_app, open_live_app
from tui_bandit.engine.spec import parse_spec
from tui_bandit.persistence.run_format import deserialize_workspace, serialize_workspace
from tui_bandit.persistence.run_store import read_run
from tui_bandit.simulation.workspace import ViewState


@pytest.fixture(autouse=True)
def use_temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def export_file(driver, file_name):
    await driver.submit_text("w", file_name)
    await driver.wait_for_export()


async def test_saved_run_opens_with_an_identical_screen():
    async with open_live_app() as driver:
        driver.timeline.seek(700)
        await driver.press_keys("E 3 tab tab right right left v v v h down enter")
        expected_screen_text = driver.screen_text

        await export_file(driver, "a")

        assert "Wrote a.bandit" in driver.screen_text
    async with open_app(read_run(Path("a.bandit"))) as driver:
        assert driver.screen_text == expected_screen_text


async def test_missing_output_directory_is_reported():
    async with open_live_app() as driver:
        await export_file(driver, "no/a")

        assert "no directory" in await driver.read_dialog()


async def test_existing_file_is_overwritten_only_after_confirmation():
    path = Path("a.bandit")
    path.write_text("original")
    async with open_live_app() as driver:
        await export_file(driver, "a")
        assert "a.bandit exists" in await driver.read_dialog()

        await driver.press_keys("enter")
        assert path.read_text() == "original"

        await export_file(driver, "a")
        await driver.press_keys("down enter")
        await driver.wait_for_export()
        assert read_run(path).view_state == ViewState()


async def test_csv_suffix_exports_one_row_per_step():
    async with open_live_app() as driver:
        await driver.press_keys("right tab tab 2")

        await export_file(driver, "a.CSV")

        rows = list(csv.DictReader(Path("a.CSV").read_text().splitlines()))
        assert [float(row["reward"]) for row in rows] == driver.timeline.rewards.tolist()
        assert [row["agent"].partition(":")[0] for row in rows] == ["egreedy", "ucb"]
        assert [row["by_hand"] for row in rows] == ["0", "1"]


async def test_svg_suffix_exports_the_screen():
    async with open_live_app() as driver:
        await export_file(driver, "a.svg")

    svg_text = "".join(ElementTree.parse("a.svg").getroot().itertext())
    assert "Counts" in svg_text


async def test_exported_svg_refers_to_nothing_on_the_network():
    async with open_live_app() as driver:
        await export_file(driver, "a.svg")

    # The namespace is a name, and is never fetched.
    svg_source = ElementTree.tostring(ElementTree.parse("a.svg").getroot(), encoding="unicode")
    assert "//" not in svg_source.replace("http://www.w3.org/2000/svg", "")


async def test_race_is_saved_with_the_single_run_that_it_started_from():
    async with open_live_app() as driver:
        await driver.press_keys("right x right right down")
        content = serialize_workspace(driver.app.screen_stack[0].get_workspace())

    async with open_app(deserialize_workspace(content)) as driver:
        assert driver.timeline.t == 2
        assert driver.timeline.current_snapshot.spec == parse_spec("ucb")

        await driver.press_keys("escape")
        assert driver.timeline.t == 1
