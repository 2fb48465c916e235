"""The documented programs work, both as the docs show them and as release 0.1.0 showed them."""

import doctest

import pytest

from tests.support.cli import invoke_cli_json
from tests.support.custom_agents import EXAMPLE_PATH
from tests.support.documentation import REPOSITORY_ROOT, read_code_blocks, read_first_code_block
from tests.support.toml_files import install_theme, write_lesson
from tui_bandit.course.lesson import find_false_claims, load_lesson
from tui_bandit.rendering.themes import ThemeRegistry

RELEASED_PROGRAM_DIRECTORY = REPOSITORY_ROOT / "tests/data/format-1/programs"

# The mean rewards that release 0.1.0 reports for the command in `run_agent`.
RELEASED_MEAN_REWARDS = {"Mine": 1.266253561, "WinStay": 0.567930174, "Curious": 1.236697477}


def run_doctest(source):
    test = doctest.DocTestParser().get_doctest(source, globs={}, name="python.md", filename=None, lineno=0)
    return doctest.DocTestRunner().run(test)


def run_agent(path, class_name):
    """Run a custom agent on the testbed, and return its scores."""
    report = invoke_cli_json("run --runs 50 --steps 100 --seed 1 --agent", [f"{path}:{class_name}"])
    [scores] = report["agents"]
    return scores


def test_python_page_prints_its_documented_output():
    source = "\n".join(read_code_blocks("python.md", "python"))

    results = run_doctest(source)

    assert results.failed == 0
    assert results.attempted > 10


def test_released_python_page_prints_its_documented_output():
    source = (RELEASED_PROGRAM_DIRECTORY / "python_page.txt").read_text("utf-8")

    results = run_doctest(source)

    assert results.failed == 0
    assert results.attempted > 10


def test_documented_plain_agent_learns(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(read_first_code_block("own.md", "python"), "utf-8")

    scores = run_agent(path, "Mine")

    assert scores["end_reward"] > 0.8


@pytest.mark.parametrize("class_name", ["WinStay", "Curious"], ids=["plain", "batch"])
def test_example_agent_matches_its_released_score(class_name):
    scores = run_agent(EXAMPLE_PATH, class_name)

    assert scores["mean_reward"] == pytest.approx(RELEASED_MEAN_REWARDS[class_name])


@pytest.mark.parametrize(
    ("file_name", "class_name"),
    [("plain_agent.py", "Mine"), ("own_agent.py", "WinStay"), ("own_agent.py", "Curious")],
)
def test_released_agent_matches_its_released_score(file_name, class_name):
    scores = run_agent(RELEASED_PROGRAM_DIRECTORY / file_name, class_name)

    assert scores["mean_reward"] == pytest.approx(RELEASED_MEAN_REWARDS[class_name])


def test_documented_lesson_has_no_false_claim(tmp_path):
    path = write_lesson(tmp_path, read_first_code_block("lecturers.md", "toml"))

    lesson = load_lesson(path)

    context = lesson.page_states[0].after.create_context()
    assert find_false_claims(lesson.pages[0], context) == []


def test_documented_theme_loads():
    install_theme("mine", read_first_code_block("files.md", "toml"))

    theme = ThemeRegistry().get_theme("mine")

    assert len(theme.series) == 3
