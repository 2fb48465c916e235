"""An error suggests only SPECs that run, and a trial resolves an ambiguity only with a report."""

import re
import warnings

import pytest

from tests.support.program_shapes import CHOOSE_AND_UPDATE, play_run, write_program
from tui_bandit.api import InputError, agent

GREEDY_ARM = "int(np.argmax(self.Q))"
STEP_SIZE_UPDATE = """
    def update_constant(self, action, reward, alpha):
        self.Q[action] += alpha * (reward - self.Q[action])
"""


def create_program(argument, expression):
    source = CHOOSE_AND_UPDATE.replace("k):", f"k, {argument}):\n        self.value = {argument.partition('=')[0]}")
    return source.replace(GREEDY_ARM, expression.format(GREEDY_ARM))


def get_error_message(spec):
    with pytest.raises(InputError) as error:
        play_run(spec)
    return str(error.value)


def get_report(spec):
    return " ".join(agent(spec).algorithm.recognition_report)


@pytest.mark.parametrize(
    ("argument", "expression", "expected_assignments"),
    [
        ("epsilon=None", "0 if np.random.rand() < self.value else {}", ["epsilon=0.1"]),
        ("boost", "{} if self.value > 0 else 0", ["boost=1"]),
        ("reserve", "{} + ([0] * int(self.value))[30]", ["reserve=1000"]),
        ("rule", "{} if self.value == 'greedy' else int(self.value == 'fixed')", ["rule=greedy", "rule=fixed"]),
        ("rule", "{} if self.value == 'greedy' else 1 / int(self.value != 'broken')", ["rule=greedy"]),
        ("mode", "{} if self.value is Mode.GREEDY else 0", ["mode=Mode.GREEDY"]),
    ],
)
def test_suggested_specs_run(tmp_path, argument, expression, expected_assignments):
    enumeration = "import enum\nclass Mode(enum.Enum):\n    GREEDY = 1\n"
    spec = write_program(tmp_path, enumeration + create_program(argument, expression)) + ":Student"

    assignments = re.findall(r":Student:(\S+)", get_error_message(spec))

    assert assignments == expected_assignments
    for assignment in assignments:
        assert len(play_run(f"{spec}:{assignment}").arms) == 30


def test_argument_that_is_no_number_gets_no_spec(tmp_path):
    spec = write_program(tmp_path, create_program("oracle", "self.value.rank({}, 2)[3].arm")) + ":Student"

    message = get_error_message(spec)

    assert "uses oracle as an object with rank" in message
    assert ":Student:" not in message


def test_method_without_further_arguments_is_selected_and_reported(tmp_path):
    report = get_report(write_program(tmp_path, CHOOSE_AND_UPDATE + STEP_SIZE_UPDATE))

    assert "learns with update(action, reward)" in report
    assert "more than one possible method that learns" in report


def test_unset_hyperparameter_that_disables_learning_is_reported(tmp_path):
    path = write_program(tmp_path, create_program("epsilon=None", "{} if self.value else 0"))

    assert ":Student:epsilon=0.1" in get_report(path)


def test_uncalled_schedule_is_reported(tmp_path):
    path = write_program(tmp_path, CHOOSE_AND_UPDATE + "    def decay_epsilon(self):\n        self.epsilon /= 2\n")

    assert "decay_epsilon is never called" in get_report(path)


def test_error_of_an_agent_for_binary_rewards_suggests_bernoulli(tmp_path):
    source = CHOOSE_AND_UPDATE.replace(GREEDY_ARM, "np.argmax(np.random.beta(self.Q + 0.1, 1.1 - self.Q))")

    assert "--bandit bernoulli" in get_error_message(write_program(tmp_path, source))


def test_malformed_value_gives_no_python_warning(tmp_path):
    path = write_program(tmp_path, create_program("epsilon=0.1", "{}"))

    with warnings.catch_warnings(record=True, action="always") as records:
        get_error_message(f"{path}:Student:epsilon=1or")

    assert records == []


@pytest.mark.parametrize("assignment", ["offset=0", 'param_dict={"offset":0}'])
def test_dictionary_of_settings_is_given_by_key_or_whole(tmp_path, assignment):
    source = create_program("param_dict", "{}").replace("= param_dict", "= param_dict['offset']")

    assert len(play_run(f"{write_program(tmp_path, source)}:Student:{assignment}").arms) == 30
