"""Lessons, played in the app with key presses."""

import re
from dataclasses import replace

import pytest

from tests.support.app import open_lesson_app, open_live_app
from tests.support.toml_files import write_lesson_page
from tui_bandit.course.lesson import get_correct_choice, list_builtin_lessons, load_lesson
from tui_bandit.course.progress import list_completed_lessons
from tui_bandit.persistence import run_store
from tui_bandit.rendering import glyphs
from tui_bandit.ui.screens import testbed

TERMINAL_WIDTH = 80
OVERLAY_HEIGHT = 7  # Five rows of text, and the border.


def finish_figure(screen):
    """Complete the runs of the open figure, if there is one, and redraw the screen."""
    if isinstance(screen, testbed.TestbedScreen) and screen.model:
        while screen.model.is_busy:
            screen.model.run_increment()
    screen.draw_with_plots()


def assert_overlay_is_valid(driver):
    """Assert that the text fits, has no error, false claim or unrendered markup, and has an ASCII form."""
    finish_figure(driver.app.screen)
    content = driver.app.overlay.get_content(driver.app.screen)
    assert content.measure_height(TERMINAL_WIDTH) == OVERLAY_HEIGHT
    assert not re.search("This page|…|[{}`]|nan", driver.overlay_text)
    ascii_text = glyphs.to_search_text(driver.overlay_text.replace("?", ""))
    assert b"?" not in ascii_text.encode("ascii", "replace")


def assert_answer_is_not_displayed(driver, page, transition):
    """Assert that no mark reveals a masked choice, and that no panel displays a numeric answer."""
    screen_lines = driver.screen_text.splitlines()
    panel_text = "\n".join(screen_lines[: -OVERLAY_HEIGHT - 1])
    if page.masks_outlook:
        assert "◀" not in panel_text
    correct_choice = page.choices[get_correct_choice(page, transition.after.create_context()) - 1]
    answer = transition.before.create_context().render_template(correct_choice)
    if re.fullmatch(r"[\d.]+", answer):
        assert not re.search(rf"(?<![\d.]){float(answer):.2f}", panel_text)


@pytest.mark.parametrize("name", list_builtin_lessons())
async def test_builtin_lesson_plays_to_its_end_with_true_claims(name):
    lesson = load_lesson(name)

    async with open_lesson_app(lesson) as driver:
        for page_index, page in enumerate(lesson.pages):
            assert_overlay_is_valid(driver)
            assert f"{page_index + 1} of {len(lesson.pages)}" in driver.screen_text
            if page.choices:
                assert_answer_is_not_displayed(driver, page, lesson.page_states[page_index])
                context = lesson.page_states[page_index].after.create_context()
                await driver.press_keys(str(get_correct_choice(page, context)))
                assert_overlay_is_valid(driver)
                assert driver.overlay_text.startswith("✓ Right.")
            elif page.reply:
                await driver.press_keys("enter")
                assert_overlay_is_valid(driver)
            await driver.press_keys("enter")

        assert re.search(rf"✓ +\d+ {name}", await driver.read_dialog())
    assert list_completed_lessons() == {name}


async def test_every_page_continues_from_the_learners_own_pulls():
    async with open_lesson_app(load_lesson("trial")) as driver:
        await driver.press_keys("1 " * 19)
        assert "20 pulls" in driver.overlay_text

        await driver.press_keys("3")
        snapshot = driver.timeline.current_snapshot
        total_reward_text = driver.timeline.problem.formatter(snapshot.totals.reward)
        assert list(snapshot.agent.N) == [19, 0, 1]
        assert f"You earned {total_reward_text}." in driver.overlay_text

        await driver.press_keys("enter 1")
        assert driver.overlay_text.startswith("✗ No.")

        await driver.press_keys("enter enter h")
        assert "you pulled it 0 times in 20" in driver.overlay_text

        await driver.press_keys("enter space")
        await driver.advance_time(5)
        assert "paused" in driver.status_line
        assert f"and you earned {total_reward_text}." in driver.overlay_text


async def test_enter_does_not_skip_a_question():
    async with open_lesson_app(load_lesson("greedy")) as driver:
        await driver.press_keys("enter")

        assert "Make a guess first" in driver.screen_text


async def test_backspace_restores_the_earlier_page():
    async with open_lesson_app(load_lesson("greedy")) as driver:
        initial_screen_text = driver.screen_text

        await driver.press_keys("1 enter right tab backspace backspace")

        assert driver.screen_text == initial_screen_text


async def test_escape_leaves_the_lesson_incomplete_and_keeps_its_run():
    async with open_lesson_app(load_lesson("greedy")) as driver:
        await driver.press_keys("1 escape right")

        assert "step 101" in driver.status_line
        assert "1 of 5" not in driver.screen_text
    assert list_completed_lessons() == set()


async def test_lesson_from_the_menu_autosaves_the_run_that_it_replaces():
    async with open_live_app() as driver:
        await driver.press_keys("right right right l")
        assert "Learning by trial and error" in await driver.read_dialog()

        await driver.press_keys("enter")
        assert "Three levers" in await driver.read_dialog()
        driver.app.role.write_autosave(driver.app.get_workspace())  # Waits for the pending write.

    autosaved_workspace = run_store.read_run(run_store.find_latest_autosave())
    assert autosaved_workspace.active_session.t == 3


async def test_markup_and_escape_sequences_in_a_lesson_are_displayed_literally(tmp_path):
    path = write_lesson_page(tmp_path, 'step = 5\nsay = "[red]a[/] \\u001b[2J {t}"')

    async with open_lesson_app(load_lesson(path)) as driver:
        assert re.fullmatch(r"\[red]a\[/] .*\[2J 5", driver.overlay_text)
        assert "\x1b" not in driver.screen_text


async def test_false_claim_is_displayed(tmp_path):
    path = write_lesson_page(tmp_path, 'step = 5\nsay = "Step {t}."\nexpect = "t == 6"')

    async with open_lesson_app(load_lesson(path)) as driver:
        assert driver.overlay_text == "Step 5. This page expects t == 6, which is false here."


def select_page(lesson, page_index):
    """Return a lesson that has only one page of `lesson`."""
    page_slice = slice(page_index, page_index + 1)
    return replace(lesson, pages=lesson.pages[page_slice], page_states=lesson.page_states[page_slice])


@pytest.mark.parametrize(("name", "keys"), [("greedy", "E E E E"), ("change", "A A A A"), ("ucb", "c c c")])
async def test_parameter_task_is_completed_with_the_key_that_it_names(name, keys):
    lesson = load_lesson(name)
    page_index = next(index for index, page in enumerate(lesson.pages) if page.task.agents)
    assert f"Press `{keys[0]}`" in lesson.pages[page_index].text

    async with open_lesson_app(select_page(lesson, page_index)) as driver:
        await driver.press_keys(keys)

        assert "enter finish" in driver.screen_text


async def test_first_lesson_displays_no_algorithm_while_the_learner_pulls():
    async with open_lesson_app(load_lesson("trial")) as driver:
        await driver.press_keys("1 2")

        assert not re.search("UCB|greedy|ε|α|bonus|chance", driver.screen_text)


async def test_lesson_omits_the_suggested_keys_that_it_overrides():
    async with open_lesson_app(load_lesson("value")) as driver:
        assert "take it in thirds" not in driver.screen_text
