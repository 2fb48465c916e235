from tests.support.student_classes import ClassCase
from tui_bandit import api

WITHOUT_EPSILON_ARGUMENT = {", epsilon=0.1": "", "= epsilon": "= 0.1"}


def check_variant(directory, template, replacements, agent=None):
    return api.check_agent(ClassCase("variant", template, replacements).write_file(directory), agent)


def test_omitted_bonus_weight_is_not_called_a_root(tmp_path):
    report = check_variant(tmp_path, "ucb", {"self.c * ": ""}, "ucb:c=2")

    assert report.causes == ["wrong-c"]
    assert report.document["estimated_agent"].startswith("ucb:c=1,")


def test_wrong_exploration_rule_is_not_estimated_as_another_epsilon(tmp_path):
    replacements = {
        "/ self.N[action]": "* 0.1",
        "np.random.randint(self.k)": "(self.Q.argmax() + np.random.randint(1, self.k)) % self.k",
    }

    report = check_variant(tmp_path, "egreedy", replacements, "egreedy:epsilon=0.4")

    assert report.causes[0] == "constant-step"
    assert report.document["estimated_agent"] is None


def test_decaying_epsilon_is_not_accused_without_an_agent(tmp_path):
    replacements = WITHOUT_EPSILON_ARGUMENT | {"< self.epsilon": "< 50 / (50 + self.t)"}

    assert check_variant(tmp_path, "egreedy", replacements).verdict != "disagrees"


def test_optimistic_initial_value_is_identified(tmp_path):
    report = check_variant(tmp_path, "egreedy", {"self.Q = np.zeros(k)": "self.Q = np.full(k, 10.0)"})

    assert ",q1=10," in report.document["estimated_agent"]


def test_lagging_baseline_is_identified_as_a_setting(tmp_path):
    baseline_update = "        self.baseline += (reward - self.baseline) / self.t\n"
    replacements = {baseline_update: "", "        self.H -= ": f"{baseline_update}        self.H -= "}

    assert check_variant(tmp_path, "gradient", replacements).document["estimated_agent"].endswith("baseline=exclude")


def test_round_robin_is_not_identified_as_random(tmp_path):
    replacements = WITHOUT_EPSILON_ARGUMENT | {"< self.epsilon": "< 1", "np.random.randint(self.k)": "self.t % self.k"}

    assert check_variant(tmp_path, "egreedy", replacements).verdict == "inconclusive"


LOOP_SOURCE = """
import numpy as np

class Egreedy:
    def __init__(self, eps, mab):
        self.eps = eps
        self.mab = mab
        self.Q = np.zeros(mab.num_arms)
        self.N = np.zeros(mab.num_arms)

    def run(self, steps):
        total = 0
        for _ in range(steps):
            arm = np.argmax(self.mab.r_t)
            if np.random.rand() < self.eps:
                arm = np.random.randint(self.mab.num_arms)
            total += self.mab.pull(arm)
            self.N[arm] += 1
            self.Q[arm] += (total - self.Q[arm]) / self.N[arm]
"""

WIN_RATE_SOURCE = """
import random

class Player:
    def __init__(self, k):
        self.wins = [0] * k
        self.pulls = [0] * k

    def choose(self):
        if 0 in self.pulls:
            return self.pulls.index(0)
        if random.random() < 0.4:
            return random.randrange(len(self.pulls))
        rates = [wins / pulls for wins, pulls in zip(self.wins, self.pulls)]
        return rates.index(max(rates))

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.wins[arm] += reward > 0
"""


def check_source(directory, source, spec_suffix="", agent=None):
    path = directory / "program.py"
    path.write_text(source)
    return api.check_agent(f"{path}{spec_suffix}", agent)


def test_class_that_ignores_rewards_is_inconclusive(tmp_path):
    report = check_source(tmp_path, LOOP_SOURCE, ":Egreedy:eps=0.1")

    assert report.verdict == "inconclusive"
    assert "do not depend on its rewards" in report.document["inconclusive_reason"]
    assert any("chooses by the values in r_t" in note for note in report.document["notes"])


def test_wrong_estimate_of_suspended_loop_is_located_at_its_update(tmp_path):
    report = check_source(tmp_path, LOOP_SOURCE, agent="egreedy")

    assert report.document["failures"][0]["source"].startswith("self.Q[arm] +=")


def test_epsilon_greedy_disagrees_with_thompson_sampling(tmp_path):
    assert check_source(tmp_path, WIN_RATE_SOURCE, agent="thompson").verdict == "disagrees"
