"""`Z`, `[` and `]`, and a click on a panel's top border."""

import re
from itertools import pairwise

import pytest

from tests.support.app import open_lesson_app, open_live_app
from tests.support.arm_panels import WINDOW_SIZES, DrawnPanel, create_rows
from tests.support.mouse import click_text
from tests.support.timelines import create_timeline
from tui_bandit.course.lesson import load_lesson
from tui_bandit.persistence import run_format
from tui_bandit.ui.panels.arms import draw_arm_panels
from tui_bandit.ui.panels.block import Rows
from tui_bandit.ui.panels.layout import ARM_PANEL_NAMES, compute_enlarged_layout


def list_titles(driver):
    return re.findall(r"╭[□▶] (\S+)", driver.screen_text)


@pytest.mark.parametrize(
    ("keys", "expected_titles"),
    [
        ("right", ["Values", "Next", "Counts", "Step", "Reward", "%"]),
        ("x right", ["Standings", "Counts", "Regret", "Reward"]),
    ],
)
async def test_bracket_enlarges_each_panel_in_turn(keys, expected_titles):
    async with open_live_app() as driver:
        await driver.press_keys(keys)
        for title in expected_titles:
            await driver.press_keys("right_square_bracket")

            assert list_titles(driver) == [title]
            assert re.fullmatch("╰.{78}╯", driver.screen_text.splitlines()[-2])


@pytest.mark.parametrize("keys", ["right", "x right", "b escape t"])
async def test_click_enlarges_each_panel_and_escape_restores_the_layout(keys):
    async with open_live_app(size=(160, 48)) as driver:
        await driver.press_keys(keys)
        titles = list_titles(driver)
        assert len(titles) > 2
        for title in titles:
            await click_text(driver, f"□ {re.escape(title)}")
            assert list_titles(driver) == [title]

            await driver.press_keys("escape")
            assert list_titles(driver) == titles


async def test_z_returns_to_the_panel_that_was_last_enlarged():
    async with open_live_app() as driver:
        await driver.press_keys("right_square_bracket Z Z")

        assert list_titles(driver) == ["Values"]


async def test_enlarged_outlook_stays_masked_above_the_quiz():
    async with open_live_app("ucb") as driver:
        await driver.submit_text("g", "12")
        await driver.press_keys("u right_square_bracket right_square_bracket")

        assert list_titles(driver) == ["Next"]
        assert "Quiz" in driver.screen_text
        assert "◀" not in driver.screen_text


async def test_z_enlarges_the_highlighted_panel_of_a_lesson_and_restores_the_layout():
    async with open_lesson_app(load_lesson("2")) as driver:
        initial_text = driver.screen_text
        overlay_text = driver.overlay_text

        await driver.press_keys("Z")
        assert list_titles(driver) == ["Step"]
        assert driver.overlay_text == overlay_text

        await driver.press_keys("Z")
        assert driver.screen_text == initial_text


async def test_outlook_of_a_hidden_agent_cannot_be_enlarged():
    async with open_lesson_app(load_lesson("1")) as driver:
        await driver.press_keys("right_square_bracket right_square_bracket")

        assert list_titles(driver) == ["Counts"]


async def test_header_names_a_panel_only_while_it_is_enlarged():
    async with open_live_app() as driver:
        await driver.press_keys("Z")
        enlarged_bytes = run_format.serialize_workspace(driver.app.get_workspace())
        await driver.press_keys("Z")

        assert run_format.deserialize_workspace(enlarged_bytes).view_state.enlarged_panel == "plot"
        assert b"enlarged" not in run_format.serialize_workspace(driver.app.get_workspace())


@pytest.mark.parametrize("size", WINDOW_SIZES)
@pytest.mark.parametrize("name", ARM_PANEL_NAMES)
@pytest.mark.parametrize("arm_count", [2, 7, 10])
def test_labelled_arms_fill_an_enlarged_panel_and_match_its_hit_region(arm_count, name, size):
    width, height = size
    rows = create_rows(create_timeline("ucb", step_count=30, arms=arm_count))

    panel = draw_arm_panels(rows, compute_enlarged_layout(name, width, height - 2, arm_count))

    area, target = next(region for region in panel.regions if isinstance(region.target, Rows))
    labels = [re.match(r"│[ ▶] ?(\d+)[ ★]", panel.lines[y].cells) for y in area.line_range]
    indices_by_label = {int(label[1]): y // target.row_height for y, label in enumerate(labels) if label}
    assert indices_by_label == {arm + 1: arm for arm in range(arm_count)}
    assert area.height > height - 5 - arm_count


@pytest.mark.parametrize("width", range(72, 240, 13))
def test_values_ruler_has_evenly_spaced_ticks(width):
    layout = compute_enlarged_layout("values", width, 22, arm_count=10)
    block = draw_arm_panels(create_rows(create_timeline("egreedy", seed=width, step_count=9)), layout)

    columns = list(DrawnPanel(block.lines, layout).read_ticks())

    assert len({right - left for left, right in pairwise(columns)}) == 1


def test_reward_off_the_axis_is_not_drawn_as_the_favored_arm_marker():
    timeline = create_timeline("gradient", step_count=500)
    timeline.pull_arm(0, -50)
    layout = compute_enlarged_layout("values", 80, 12, arm_count=10)

    block = draw_arm_panels(create_rows(timeline, marks_update=True), layout)

    assert "«" in str(block.lines[1])
