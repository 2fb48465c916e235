"""The titles in the menu of lessons."""

from tui_bandit.course.lesson_catalog import list_builtin_lessons, read_lesson_titles
from tui_bandit.course.lesson_format import read_lesson_file


def test_titles_equal_those_of_the_fully_parsed_files():
    expected_titles = {name: read_lesson_file(path).title for name, path in list_builtin_lessons().items()}

    assert read_lesson_titles() == expected_titles
