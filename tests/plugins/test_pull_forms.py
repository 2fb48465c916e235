"""Other forms of a pull, a history and a table give the choices of the built-in greedy agent."""

import pytest

from tests.support.program_shapes import CHOOSE_AND_UPDATE, play_run, write_program
from tui_bandit.api import InputError
from tui_bandit.plugins.loader import load_agent_class

LOOP = """
class Student:
    def __init__(self, k):
        self.Q = np.zeros(k); self.N = np.zeros(k)
    def run(self, {argument}, steps):
        for t in range(steps):
            arm = int(np.argmax(self.Q))
            {pull}
            self.N[arm] += 1; self.Q[arm] += (reward - self.Q[arm]) / self.N[arm]
"""
HISTORY = """
class Student:
    def strategy(self, history, config):
        Q = np.zeros(config["num_machines"]); N = Q.copy()
        for arm, reward in zip(history["selection"], history["reward"]):
            N[arm] += 1; Q[arm] += (reward - Q[arm]) / N[arm]
        return int(np.argmax(Q))
"""
COLUMNS = """
class Student:
    def __init__(self, k):
        self.rows = [[0, 0] for _ in range(k)]
    def choose_action(self):
        return int(np.argmax([row[1] for row in self.rows]))
    def update(self, action, reward):
        row = self.rows[action]
        row[0] += 1; row[1] += (reward - row[1]) / row[0]
"""
DRIVING_LOOP = """
    def run(self, bandit, iterations=10):
        for t in range(iterations):
            action = self.choose_action()
            reward = bandit(action)
            self.update(action, reward)
"""
GLOBAL_READER = CHOOSE_AND_UPDATE.replace("self.Q = np.zeros(k)", "self.Q = np.zeros(k) + bias")
GLOBAL_READER += "if __name__ == '__main__':\n"
LOOP_VARIABLE = GLOBAL_READER + "    for bias in [0, 5]: Student(3)\n"
SOURCES = {
    "function with step": LOOP.format(argument="reward_fn", pull="reward = reward_fn(arm, t)"),
    "keywords": LOOP.format(argument="env", pull="reward = env.pull(t=t, arm=arm)"),
    "dictionary": LOOP.format(argument="env", pull="result = env.pull(arm); reward = result['reward']"),
    "two calls": LOOP.format(argument="env", pull="env.pull(arm); reward = env.get_reward()"),
    "property": CHOOSE_AND_UPDATE.replace("def choose_action", "@property\n    def next_arm"),
    "driving loop": CHOOSE_AND_UPDATE.replace("k)", "width + 0)").replace("width + 0):", "width):") + DRIVING_LOOP,
    "history": HISTORY,
    "loop variable": LOOP_VARIABLE,
    "with variable": "import contextlib\n" + GLOBAL_READER + "    with contextlib.nullcontext(0) as bias: Student(3)\n",
}


@pytest.mark.parametrize("form", SOURCES)
def test_choices_equal_the_built_in_agent(tmp_path, form):
    run = play_run(write_program(tmp_path, SOURCES[form]) + ":Student", offset=-2)

    assert run.arms.tolist() == play_run("greedy:ties=first", offset=-2).arms.tolist()


def test_columns_are_found(tmp_path):
    description = load_agent_class(write_program(tmp_path, COLUMNS)).description

    assert description.tables == {"estimates": "rows.1", "counts": "rows.0"}


def test_loop_variable_is_reported(tmp_path):
    description = load_agent_class(write_program(tmp_path, LOOP_VARIABLE)).description

    assert "The global variable bias is 0, the first value of its loop." in description.notes


def test_step_counter_is_not_made_constant(tmp_path):
    with pytest.raises(InputError, match="NameError"):
        play_run(write_program(tmp_path, LOOP_VARIABLE.replace("[0, 5]", "range(9)")))


def test_error_names_the_bug_if_the_arm_count_has_an_unknown_name(tmp_path):
    source = CHOOSE_AND_UPDATE.replace("k):", "width):").replace("np.zeros(k)", "[0] * width")

    with pytest.raises(InputError, match=r"^\S+, line 7: TypeError"):
        play_run(write_program(tmp_path, source.replace("argmax(self.Q)", "argmax(self.Q())")))
