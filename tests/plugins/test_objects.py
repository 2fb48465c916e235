"""An argument may be an object of the program, and one that is no hyperparameter needs no value."""

import pytest
from pytest import approx

from tests.support.program_shapes import CHOOSE_AND_UPDATE, play_run, write_program
from tui_bandit.api import InputError, agent
from tui_bandit.plugins.recognizing.objects import parse_value

ESTIMATORS = """
class Estimator:
    def add(self, arm, reward):
        raise NotImplementedError
class Rate:
    def __init__(self, value):
        self.value = value
class Recency(Estimator):
    def __init__(self, n_arms, alpha):
        self.q = np.zeros(n_arms); self.alpha = getattr(alpha, "value", alpha)
    def add(self, arm, reward):
        self.q[arm] += self.alpha * (reward - self.q[arm])
class Latest(Recency):
    def __init__(self, k):
        super().__init__(k, 1)
"""
STUDENT = """
class Student:
    def __init__(self, estimator):
        self.memory = estimator
    def act(self):
        return np.argmax(self.memory.q)
    def update(self, arm, reward):
        self.memory.add(arm, reward)
"""


@pytest.fixture
def student_path(tmp_path):
    write_program(tmp_path, ESTIMATORS, "estimators.py")
    return write_program(tmp_path, STUDENT)


@pytest.mark.parametrize(
    "value",
    ["Recency(4, 0.5)", "Recency(alpha=1/2)", "estimators.Recency(alpha=0.5)", "Recency(alpha=Rate(0.5), n_arms=4)"],
)
def test_object_is_found_in_a_sibling_file(student_path, value):
    estimates = play_run(f"{student_path}:estimator={value}", arms=4).estimates

    assert estimates == approx(play_run("greedy:ties=first,alpha=0.5", arms=4).estimates)


@pytest.mark.parametrize("parameter", ["estimator", "estimator=None"])
def test_missing_object_lists_the_candidates(tmp_path, student_path, parameter):
    write_program(tmp_path, STUDENT.replace("estimator):", f"{parameter}):"))

    with pytest.raises(InputError, match=r"these:\n.*=Recency\(alpha=0.1\)\n.*:Student:estimator=Latest\(\)$"):
        agent(student_path)


def test_name_in_two_files_is_refused(tmp_path, student_path):
    write_program(tmp_path, ESTIMATORS, "old.py")

    with pytest.raises(InputError, match=r"estimators.Latest or old.Latest"):
        agent(f"{student_path}:estimator=Latest()")


def test_object_names_its_missing_argument(student_path):
    with pytest.raises(InputError, match="its argument alpha"):
        agent(f"{student_path}:estimator=Recency()")


def test_argument_can_be_a_function(tmp_path):
    source = CHOOSE_AND_UPDATE.replace("k):", "k, rule):\n        self.rule = rule").replace("np.argmax", "self.rule")
    path = write_program(tmp_path, f"{source}def last_arm(values):\n    return len(values) - 1")

    assert play_run(f"{path}:rule=last_arm", 1).arms.tolist() == [9]


def test_square_root_is_a_number():
    assert parse_value("sqrt(4)", None) == 2


@pytest.mark.parametrize(
    ("name", "value"), [("name", "Student"), ("verbose", "False"), ("optimal_arm", "0"), ("homework", "0")]
)
def test_supplied_argument_is_reported(tmp_path, name, value):
    source = CHOOSE_AND_UPDATE.replace("k):", f"k, {name}):\n        self.stored = {name}")

    assert agent(write_program(tmp_path, source)).algorithm.recognition_report[1].endswith(f"gets {name}={value}.")


def test_argument_that_a_property_reads_is_required(tmp_path):
    source = CHOOSE_AND_UPDATE.replace("k):", "k, boost):\n        self.stored = boost")

    with pytest.raises(InputError, match="no default for boost"):
        agent(write_program(tmp_path, f"{source}    bonus = property(lambda self: self.stored)"))
