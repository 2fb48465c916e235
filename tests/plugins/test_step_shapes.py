"""Programs with unusual steps make the same choices as the two-method agent, live and in a batch."""

import numpy as np
import pytest

from tests.support.program_shapes import CHOOSE_AND_UPDATE, SHAPES, play_run, write_program
from tui_bandit.api import InputError, Problem, agent, experiment

CONSTRUCTOR = """
class Student:
    def __init__(self, k):
        self.Q = np.zeros(k)
        self.N = np.zeros(k)
        self.arm = None
"""
UPDATE = "self.N[self.arm] += 1; self.Q[self.arm] += (reward - self.Q[self.arm]) / self.N[self.arm]"
REWARD_ONLY_STEP = f"""{CONSTRUCTOR}
    def play(self, reward):
        if self.arm is not None:
            {UPDATE}
        self.arm = np.argmax(self.Q)
        return self.arm
"""
DEFERRED_UPDATE = f"""{CONSTRUCTOR}
    def choose_action(self):
        self.arm = np.argmax(self.Q)
        return self.arm
    def set_reward(self, reward):
        self.reward = reward
    def update(self):
        reward = self.reward; {UPDATE}
"""
CONFIGURED_LOOP = f"""{CONSTRUCTOR}
        self.length = 0
    def set_length(self, steps):
        self.length = steps
    def train(self, env):
        for _ in range(self.length):
            self.arm = np.argmax(self.Q)
            is_optimal, reward = env.pull(self.arm) if env.m() else None
            {UPDATE}
"""
RANDOM_LOOP = """
class Student:
    def __init__(self, env):
        self.env = env
    def play(self, T):
        return [self.env.pull(arm) for arm in np.random.randint(self.env.m(), size=T)]
"""
CONSTANT_CHOICE = """
class Student:
    def __init__(self, k):
        self.total = 0
    def get_next_decision(self):
        return 3
    def process(self, k, result):
        self.total += result
"""
RULE_FACTORY = """
class Rules:
    def create_greedy(self, sign):
        return lambda values: np.argmax(sign * values)
"""
SOURCE_BY_SHAPE = {
    "reward-only step": REWARD_ONLY_STEP,
    "first reward must be a number": REWARD_ONLY_STEP.replace("if self.arm", "float(reward)\n        if self.arm"),
    "deferred update": DEFERRED_UPDATE,
    "three methods without arguments": DEFERRED_UPDATE.replace("k):", "k, env):\n        self.env = env").replace(
        "set_reward(self, reward):", "get_reward(self):\n        reward = self.env.pull(self.arm)"
    ),
    "configured loop": CONFIGURED_LOOP,
    "unknown names, reward first": CHOOSE_AND_UPDATE.replace(
        "update(self, action, reward):", "anotar(self, premio, brazo):\n        action = brazo; reward = premio"
    ),
    "flag before the arm": CHOOSE_AND_UPDATE.replace("return ", "return False, "),
    "Python 2": CHOOSE_AND_UPDATE + "for i in xrange(3): print 'run', i\n",
    "numba": "import numba\n@numba.njit(cache=True)\ndef argmax(Q):\n    return np.argmax(Q)\n"
    + CHOOSE_AND_UPDATE.replace("np.argmax", "argmax"),
    "annotation from a missing library": "import missing\n" + CHOOSE_AND_UPDATE.replace("k):", "k: missing.Size):"),
    "argparse": "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('-x', default=0)\n"
    + "options = parser.parse_args()\n"
    + CHOOSE_AND_UPDATE.replace("return ", "return options.x + "),
}
GREEDY_SPEC = "egreedy:epsilon=0"


@pytest.fixture
def expected_arms(tmp_path_factory):
    return play_run(write_program(tmp_path_factory.mktemp("reference"), CHOOSE_AND_UPDATE)).arms.tolist()


@pytest.mark.parametrize("shape", SOURCE_BY_SHAPE)
def test_shape_chooses_as_the_two_method_agent(tmp_path, expected_arms, shape):
    assert play_run(write_program(tmp_path, SOURCE_BY_SHAPE[shape])).arms.tolist() == expected_arms


def test_spec_value_may_be_a_method_call(tmp_path, expected_arms):
    source = CHOOSE_AND_UPDATE.replace("k):", "k, rule):\n        self.rule = rule").replace("np.argmax", "self.rule")
    path = write_program(tmp_path, RULE_FACTORY + source)

    assert play_run(f"{path}:Student:rule=Rules().create_greedy(1)").arms.tolist() == expected_arms


@pytest.mark.parametrize("source", [RANDOM_LOOP, CONSTANT_CHOICE], ids=["loop", "two methods"])
def test_agent_that_does_not_learn_runs_with_a_note(tmp_path, source):
    spec = agent(write_program(tmp_path, source) + ":Student")

    assert len(play_run(spec).arms) == 30
    assert "did not depend on its rewards" in spec.algorithm.recognition_report[-1]


def test_loop_that_reads_estimates_from_its_environment_is_refused(tmp_path):
    source = RANDOM_LOOP.replace("pull(arm)", "pull(np.argmax(self.env.values))")

    with pytest.raises(InputError, match="no recognized pair"):
        agent(write_program(tmp_path, source) + ":Student")


def test_loop_that_reads_every_reward_before_choosing_is_refused(tmp_path):
    source = RANDOM_LOOP.replace("pull(arm)", "pull(np.argmax([self.env.pull(other) for other in range(10)]))")

    with pytest.raises(InputError, match="reads the reward of every arm"):
        agent(write_program(tmp_path, source) + ":Student")


@pytest.mark.parametrize("shape", ["reward first", "step number", "give_pull"])
def test_batch_equals_its_separate_runs(tmp_path, shape):
    """A method that takes the history is called by each run's driver."""
    source = CHOOSE_AND_UPDATE.replace("choose_action(self)", "choose_action(self, history)")
    paths = []
    for name, text in (("batched", SHAPES[shape]), ("separate", source)):
        (tmp_path / name).mkdir()
        paths.append(write_program(tmp_path / name, text))

    rewards = [experiment(path, Problem(situations=2), runs=4, steps=30, seed=1).reward.mean for path in paths]

    assert rewards[0] == pytest.approx(rewards[1])


@pytest.mark.parametrize("source", [CHOOSE_AND_UPDATE, REWARD_ONLY_STEP], ids=["batch calls", "drivers"])
def test_shared_stream_is_independent_of_other_agents(tmp_path, source):
    source = source.replace("np.argmax(self.Q)", "np.argmax(self.Q + np.random.randn(10)) * (random.random() < 0.9)")
    path = write_program(tmp_path, "import random\n" + source)
    options = {"problem": Problem(situations=2), "runs": 5, "steps": 30, "seed": 1, "jobs": 1}

    alone = experiment(path, **options).reward.mean[0]
    together = experiment([GREEDY_SPEC, path], **options).reward.mean[1]

    assert np.array_equal(alone, together)
