"""Each shape of agent class runs unmodified, and whatever is unclear is asked for with the SPEC to type."""

import pytest
from pytest import approx

from tests.support.cli import invoke_cli
from tests.support.program_shapes import CHOOSE_AND_UPDATE, EPSILON_GREEDY, SHAPES, play_run, write_program
from tui_bandit.api import InputError, agent
from tui_bandit.engine.spec import parse_sweep
from tui_bandit.plugins.loader import load_agent_class

REFERENCE_SPEC = "greedy:ties=first"
TWO_CHOOSE_METHODS = CHOOSE_AND_UPDATE + "    def select_last(self):\n        return len(self.Q) - 1\n"


@pytest.mark.parametrize("shape", SHAPES)
class TestShapes:
    def test_choices_equal_the_built_in_agent(self, tmp_path, shape):
        run = play_run(write_program(tmp_path, SHAPES[shape]), offset=-2)

        assert run.arms.tolist() == play_run(REFERENCE_SPEC, offset=-2).arms.tolist()

    def test_tables_are_found(self, tmp_path, shape):
        description = load_agent_class(write_program(tmp_path, SHAPES[shape])).description

        assert description.tables == {"estimates": "Q", "counts": "N"}

    def test_manual_pull_updates_the_pulled_arm(self, tmp_path, shape):
        run = play_run(write_program(tmp_path, SHAPES[shape]), 0)

        run.step(7, 2.5)

        assert run.estimates.tolist() == [0] * 7 + [2.5, 0, 0]


def test_command_line_says_what_was_recognized(tmp_path):
    result = invoke_cli("trace --steps 1 --agent", [write_program(tmp_path, CHOOSE_AND_UPDATE)])

    assert "chooses with choose_action(); learns with update(action, reward); estimates in Q" in result.stderr


@pytest.mark.parametrize(
    ("source", "suffix", "message"),
    [
        (TWO_CHOOSE_METHODS, "", r"student.py:Student:choose=choose_action\n.*student.py:Student:choose=select_last"),
        (CHOOSE_AND_UPDATE + "class Other(Student): pass", "", r"student.py:Student\n.*student.py:Other"),
        (EPSILON_GREEDY.replace("=0.1", ""), "", "student.py:Student:epsilon=0.1"),
        (CHOOSE_AND_UPDATE, ":learn=updat,choose=act", "no agent class"),
        (CHOOSE_AND_UPDATE, ":Student:learn=updat", "Did you mean update"),
        (CHOOSE_AND_UPDATE, ":Student:estimates=q", "Choose from: Q, N"),
        (EPSILON_GREEDY, ":epsilon=high", "epsilon .* must be"),
        ("def play(): pass", "", r'print\("arm,reward", file=log\)'),
    ],
    ids=["methods", "classes", "required", "no match", "method", "table", "value", "no class"],
)
def test_error_says_what_to_type(tmp_path, source, suffix, message):
    with pytest.raises(InputError, match=message):
        agent(write_program(tmp_path, source) + suffix)


def test_override_selects_a_method(tmp_path):
    run = play_run(write_program(tmp_path, TWO_CHOOSE_METHODS) + ":Student:choose=select_last", 2)

    assert run.arms.tolist() == [9, 9]


def test_full_spec_keeps_arguments_and_overrides(tmp_path):
    spec = agent(write_program(tmp_path, EPSILON_GREEDY) + ":epsilon=1/4,estimates=Q")

    assert str(spec) == "student.py:Student:epsilon=0.25,estimates=Q"


def test_required_argument_can_be_swept(tmp_path):
    path = write_program(tmp_path, EPSILON_GREEDY.replace("=0.1", ""))

    specs = parse_sweep(f"{path}:epsilon=1/4..1", load_agent_class)

    assert [spec.values for spec in specs] == [(0.25,), (0.5,), (1,)]


def test_argument_can_be_an_instance_of_another_class(tmp_path):
    write_program(tmp_path, "class Fixed:\n    def __init__(self, a, b):\n        self.arm = a + b", "rules.py")
    source = CHOOSE_AND_UPDATE.replace("k):", "k, policy):\n        self.policy = policy")
    path = write_program(tmp_path, source.replace("int(np.argmax(self.Q))", "self.policy.arm"))

    assert play_run(f"{path}:policy=rules.Fixed(1, b=2)", 1).arms.tolist() == [3]


def test_class_without_an_arm_count_rejects_another_count(tmp_path):
    with pytest.raises(InputError, match="Give --arms 10"):
        play_run(write_program(tmp_path, SHAPES["class variables"]), arms=4)


def test_class_from_python_takes_arguments_and_overrides():
    class Student:
        def __init__(self, k, rate):
            self.rate = rate
            self.table = [0.0] * k

        def first(self):
            return 0

        def second(self, arm, reward):
            self.table[arm] += self.rate * reward

    run = play_run(agent(Student, rate=0.5, choose="first", learn="second"), 1)

    assert run.estimates[0] == approx(run.rewards[0] / 2)
