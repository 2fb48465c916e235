"""Rules that every page of the built-in lessons obeys."""

import functools
import re

import pytest

from tui_bandit.course.lesson import list_builtin_lessons, load_lesson

load_cached_lesson = functools.cache(load_lesson)
for_each_lesson = pytest.mark.parametrize("name", list_builtin_lessons())

NEXT_CHOICE_PATTERN = re.compile(r"\bnext\?|next step\?|comes at step|pulls will go|believe to be best|widest")


def collapse_whitespace(text):
    return " ".join(text.split())


@for_each_lesson
def test_question_about_the_next_choice_masks_the_outlook(name):
    for page in load_cached_lesson(name).pages:
        if page.choices and NEXT_CHOICE_PATTERN.search(collapse_whitespace(page.text)):
            assert page.masks_outlook, page.text


@for_each_lesson
def test_masked_outlook_was_not_displayed_on_the_previous_page(name):
    lesson = load_cached_lesson(name)

    for index, page in enumerate(lesson.pages[1:], start=1):
        changes_run = page.setup.present_keys & {"problem", "agent", "step", "pulls"}
        if page.choices and page.masks_outlook and not changes_run:
            previous_page = lesson.pages[index - 1]
            assert previous_page.masks_outlook, page.text
            assert not previous_page.reply, page.text  # A reply removes the mask.


@for_each_lesson
def test_choices_are_distinct(name):
    lesson = load_cached_lesson(name)

    for page, transition in zip(lesson.pages, lesson.page_states, strict=True):
        context = transition.before.create_context()
        assert len({context.render_template(choice) for choice in page.choices}) == len(page.choices)


@for_each_lesson
def test_page_that_reports_a_simulated_result_has_a_claim(name):
    for page in load_cached_lesson(name).pages:
        reports_figure = re.search(r"\{(score|curve|peak)\(", page.text)
        reports_task = page.task and "{" in page.reply and not page.continues_learner_run
        if reports_figure or reports_task:
            assert page.claims, page.text


@pytest.mark.parametrize(
    "term",
    [
        "arms", "reward", "explore", "exploit", "agent", "greedy", "policy", "regret", "step size", "target", "ε",
        "optimal", "α", "bonus", "preference", "softmax", "baseline", "cue", "posterior",
    ],
)  # fmt: skip
def test_term_is_defined_where_the_course_first_uses_it(term):
    texts = []
    for name in list_builtin_lessons():
        for page in load_cached_lesson(name).pages:
            texts += [page.text, page.reply]
    prose_texts = [collapse_whitespace(re.sub(r"\{.*?\}", "", text)) for text in texts]

    first_text = next(text for text in prose_texts if re.search(rf"\b{term}\b", text))

    assert f"**{term}**" in first_text


@pytest.mark.parametrize(
    ("name", "phase", "expected_line"),
    [
        ("ucb", "choose", "arm 2: forced pull"),
        ("ucb", "reward", "R = 1.60 (given)"),
        ("thompson", "choose", "arm 2: forced pull"),
    ],
)
def test_scripted_pull_is_not_attributed_to_the_learner(name, phase, expected_line):
    first_page_state = load_cached_lesson(name).page_states[0].before
    session = first_page_state.lesson_state.load_workspace().active_session

    step = session.timeline.get_last_step()

    assert step.explain_phases()[phase][0] == expected_line
