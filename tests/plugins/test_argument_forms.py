"""Programs that take tables, dictionaries or arm objects give the same estimates as the built-in agent."""

import pytest

from tests.support.program_shapes import CHOOSE_AND_UPDATE, play_run, write_program
from tui_bandit.api import InputError

ARM_OBJECTS_WITHOUT_PULL = """
class Arm:
    def __init__(self, label):
        self.rewards = []
    @property
    def estimate(self):
        return self.rewards[-1] if self.rewards else 0.0
class Student:
    def __init__(self, arms):
        self.arms = arms
    def choose_arm(self):
        return max(self.arms, key=lambda arm: arm.estimate)
    def update(self, arm, reward):
        arm.rewards.append(reward)
"""
# The step size is 1, so that the sample averages, which replace missing estimates, fail the comparison.
LAST_REWARD = CHOOSE_AND_UPDATE.replace(" / self.N[action]", "")
HISTORY_ONLY = """
class Student:
    def recommend_arm(self, bandit, history):
        self.Q = np.zeros(bandit.get_num_arms())
        for arm, reward in history:
            self.Q[arm] = reward
        return np.argmax(self.Q)
"""
ARM_COUNT_IN_OBSERVATION = """
class Student:
    def observe(self, environment):
        return environment.n_arms, environment.last_reward
    def learn(self, observation):
        n_arms, last_reward = observation
        if last_reward is None:
            self.Q = np.zeros(n_arms)
        else:
            self.Q[self.last_arm] = last_reward
    def plan(self):
        self.last_arm = np.argmax(self.Q)
        return self.last_arm
"""
VECTORIZED = """
class Student:
    def __init__(self, k, num_envs=1):
        self.Q = np.zeros((num_envs, k))
    def predict(self):
        return np.argmax(self.Q, axis=1)
    def update(self, action, reward):
        np.put_along_axis(self.Q, action[:, None], reward[:, None], axis=1)
"""
TRAINING_LOOP = """
    def train(self, env, num_interactions):
        for _ in range(num_interactions):
            action = self.choose_action()
            self.store(action, env.pull(action))
"""


def create_packed_update(statement):
    return LAST_REWARD.replace("action, reward):", f"result):\n        {statement}")


SOURCE_BY_FORM = {
    "tuple": create_packed_update("action, reward = result"),
    "tuple with the reward first": create_packed_update("reward, action = result"),
    "tuple with unused items": create_packed_update("_, action, reward, _, done = result"),
    "indexed tuple": create_packed_update("reward = result[2]; action = result[1]"),
    "record": create_packed_update("reward = result.reward; action = result.arm"),
    "arm count in the observation": ARM_COUNT_IN_OBSERVATION,
    "vectorized": VECTORIZED,
    "namespace of settings": LAST_REWARD.replace("k):", "args):\n        k = args.n_arms"),
    "choice in an attribute": LAST_REWARD.replace("return int", "self.action = int"),
    "unknown names throughout": LAST_REWARD.replace("k):", "brazos):\n        k = brazos")
    .replace("choose_action", "elegir")
    .replace("update(self, action, reward):", "anotar(self, cual, premio):\n        action = cual; reward = premio"),
    "getter that is named like a choice": LAST_REWARD + "    def select_values(self):\n        return self.Q\n",
    "RandomState": LAST_REWARD.replace("k):", "k, rng):\n        rng.randint(3)"),
    "getter for the list of arms": LAST_REWARD.replace("k):", "env):\n        k = max(env.get_actions()) + 1"),
    "separate counting method": LAST_REWARD.replace("self.N[action] += 1; ", "assert self.N[action]; ")
    + "    def increment_count(self, action):\n        self.N[action] += 1\n",
    "second method that takes the reward": LAST_REWARD
    + "    def update_log(self, action, reward):\n        self.last_pull = (action, reward)\n",
    "unused argument of the learning method": LAST_REWARD.replace("action, reward)", "action, reward, extra)"),
    "number of problems beside the arm count": LAST_REWARD.replace("k):", "k, n_bandits=1):"),
    "private methods": LAST_REWARD.replace("def choose_action", "def __act").replace("def update", "def __update"),
    "arms numbered from 1": LAST_REWARD.replace("(self.Q))", "(self.Q)) + 1").replace("[action]", "[action - 1]"),
    "arm count with an unlisted name": LAST_REWARD.replace("k)", "A)"),
    "step number named count": LAST_REWARD.replace("choose_action(self)", "choose_action(self, count)"),
    "training loop beside the learning method": LAST_REWARD.replace("update", "store") + TRAINING_LOOP,
    "arm objects without a pull method": ARM_OBJECTS_WITHOUT_PULL,
    "arm count as a method": LAST_REWARD.replace("k):", "env):\n        k = env.n_arms()"),
    "initializer with an unlisted name": LAST_REWARD.replace("__init__(self, k)", "prepare_tables(self, k)"),
    "dictionary of arm and reward": LAST_REWARD.replace(
        "action, reward):", "step):\n        reward = step['observed']; action = step['arm_id']"
    ),
    "default in the constructor only": LAST_REWARD.replace("k):", "k, q0=0.0):")
    + "    def reset(self, q0):\n        self.Q = self.Q * 0 + q0\n",
}


@pytest.mark.parametrize("source", SOURCE_BY_FORM.values(), ids=SOURCE_BY_FORM)
def test_estimates_match_the_built_in_agent(tmp_path, source):
    expected_estimates = play_run("greedy:ties=first,alpha=1", offset=-2).estimates

    estimates = play_run(write_program(tmp_path, source), offset=-2).estimates

    assert estimates == pytest.approx(expected_estimates)


def test_unknown_argument_that_sizes_no_table_is_required(tmp_path):
    source = LAST_REWARD.replace("k):", "boost):\n        k = 10; self.bonus = boost * 2")

    with pytest.raises(InputError, match="no default for boost"):
        play_run(write_program(tmp_path, source))


def test_arm_count_in_the_spec_is_refused(tmp_path):
    with pytest.raises(InputError, match="give --arms"):
        play_run(write_program(tmp_path, LAST_REWARD) + ":k=4")


def test_history_gives_the_choices_of_the_built_in_agent(tmp_path):
    expected_counts = play_run("greedy:ties=first,alpha=1", offset=-2).counts

    counts = play_run(write_program(tmp_path, HISTORY_ONLY), offset=-2).counts

    assert counts == pytest.approx(expected_counts)


def test_assigned_n_beside_an_environment_is_a_setting(tmp_path):
    source = LAST_REWARD.replace("k):", "env, N):\n        k = env.k").replace("Q = np.zeros(k)", "Q = np.zeros(k) + N")
    expected_estimates = play_run("greedy:ties=first,alpha=1,q1=5", 3).estimates

    estimates = play_run(write_program(tmp_path, source) + ":N=5", 3).estimates

    assert estimates == pytest.approx(expected_estimates)


def test_required_number_is_broadcast_if_a_scalar_fails(tmp_path):
    source = LAST_REWARD.replace("k):", "initial_values):\n        k = len(initial_values)")
    source = source.replace("self.Q = np.zeros(k)", "self.Q = initial_values")
    expected_estimates = play_run("greedy:ties=first,alpha=1,q1=5", 3, arms=4).estimates

    estimates = play_run(write_program(tmp_path, source) + ":initial_values=5", 3, arms=4).estimates

    assert estimates == pytest.approx(expected_estimates)
