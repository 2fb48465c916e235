import json

import pytest

from tests.support.cli import invoke_cli
from tests.support.student_classes import EPSILON_GREEDY, UCB
from tui_bandit.engine.spec import parse_spec
from tui_bandit.grading.class_names import select_class_names

HELPER = "def plot_rewards(rewards):\n    print(rewards)\n"
CLASS_NAMES = ["Agent", "GreedyAgent", "EpsilonGreedy", "OptimisticGreedy", "UCBAgent", "RandomAgent"]


def rename_class(source, class_name):
    return source.replace("class Agent", f"class {class_name}")


@pytest.fixture
def check_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_and_check(sources_by_path, arguments=". --agent ucb --format json"):
        for path, source in sources_by_path.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(source)
        return invoke_cli(f"check {arguments} --jobs 1")

    return write_and_check


def get_verdicts(result):
    return {row["file"]: row["verdict"] for row in json.loads(result.stdout)}


def test_other_files_of_a_student_are_skipped(check_files):
    sources = {
        "s1/src/agent.py": UCB,
        "s1/greedy.py": rename_class(EPSILON_GREEDY, "EpsilonGreedy"),
        "s1/notes.txt": "Run it with Python.",
        "s1/plots.py": HELPER,
    }

    result = check_files(sources)

    assert get_verdicts(result) == dict.fromkeys(sources, "skipped") | {"s1/src/agent.py": "agrees"}
    assert {row["student"] for row in json.loads(result.stdout)} == {"s1"}
    assert result.exit_code == 0


def test_imported_module_that_fails_alone_is_skipped(check_files):
    sources = {
        "s1/agent.py": f"from base import Agent as Base\n{UCB}",
        "s1/base.py": UCB.replace("self.k = k", "raise NotImplementedError"),
    }

    assert get_verdicts(check_files(sources))["s1/base.py"] == "skipped"


def test_only_work_of_a_student_is_not_skipped(check_files):
    result = check_files({"s1/script.py": HELPER, "s2.py": HELPER})

    assert get_verdicts(result) == {"s1/script.py": "error", "s2.py": "error"}


def test_imported_module_is_listed_as_skipped(check_files):
    result = check_files({"plots.py": HELPER, "s1.py": f"from plots import plot_rewards\n{UCB}"}, ". --agent ucb")

    assert "Skipped as helper files or other agents: plots.py." in result.stdout
    assert "Of 1: agrees 1" in result.stdout


def test_files_without_an_agent_that_import_each_other_are_not_skipped(check_files):
    result = check_files({"s1.py": f"import s2\n{HELPER}", "s2.py": f"import s1\n{HELPER}"})

    assert get_verdicts(result) == {"s1.py": "error", "s2.py": "error"}


def test_named_file_is_not_skipped(check_files):
    result = check_files({"plots.py": HELPER, "s1.py": f"import plots\n{UCB}"}, "plots.py s1.py --format json")

    assert get_verdicts(result)["plots.py"] == "error"


def test_each_class_that_fits_gets_a_row(check_files):
    source = rename_class(UCB, "UCBOne") + rename_class(EPSILON_GREEDY, "Greedy") + rename_class(UCB, "UCBTwo")

    assert list(get_verdicts(check_files({"s1.py": source}))) == ["s1.py:UCBOne", "s1.py:UCBTwo"]


@pytest.mark.parametrize(
    ("spec_text", "expected"),
    [
        ("egreedy", "EpsilonGreedy"),
        ("greedy", "GreedyAgent"),
        ("ucb", "UCBAgent"),
        ("random", "RandomAgent"),
        ("gradient", "Agent"),
        ("optimistic", "OptimisticGreedy"),
    ],
)
def test_class_is_selected_by_its_name(spec_text, expected):
    assert select_class_names(CLASS_NAMES, parse_spec(spec_text)) == [expected]
