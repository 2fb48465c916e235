"""A class that pulls by itself is suspended at each pull, and behaves as any other agent."""

from copy import deepcopy

import pytest
from pytest import approx

from tests.support.custom_agents import EXAMPLE_PATH
from tests.support.loop_programs import LOCAL_TABLES, LOOP_PROGRAMS, TESTBED, create_loop
from tests.support.program_shapes import CHOOSE_AND_UPDATE, play_run, write_program
from tui_bandit.api import InputError, agent, experiment
from tui_bandit.plugins.loader import load_agent_class
from tui_bandit.plugins.running.loop_driver import create_driver

REFERENCE_SPEC = "greedy:ties=first,alpha=0.5"
INLINE_DRAW = LOOP_PROGRAMS["inline draw"]
EXPLORING_LOOP = """
    def run(self, env, steps, epsilon=1):
        for _ in range(steps):
            action = np.random.randint(10) if np.random.rand() < epsilon else self.choose_action()
            self.update(action, env.pull(action))
"""


def create_loop_driver(directory, source, **settings):
    return create_driver(load_agent_class(write_program(directory, source)).description, 10, settings)


@pytest.mark.parametrize("source", LOOP_PROGRAMS.values(), ids=LOOP_PROGRAMS)
def test_estimates_equal_the_built_in_agent(tmp_path, source):
    estimates = play_run(write_program(tmp_path, source), offset=-2).estimates

    assert estimates == approx(play_run(REFERENCE_SPEC, offset=-2).estimates)


def test_count_excludes_the_suspended_pull(tmp_path):
    driver = create_loop_driver(tmp_path, LOOP_PROGRAMS["count before the pull"])

    driver.learn_reward(0, -1.0)

    assert driver.read_table("counts").tolist() == [1] + [0] * 9


def test_copies_continue_independently(tmp_path):
    driver = create_loop_driver(tmp_path, LOCAL_TABLES)
    driver.learn_reward(0, 4.0)
    duplicate = deepcopy(driver)

    driver.learn_reward(0, 6.0)
    duplicate.learn_reward(0, 0.0)

    assert [driver.read_table("estimates")[0], duplicate.read_table("estimates")[0]] == [4, 1]


def test_ordinary_steps_and_undo_construct_one_instance(tmp_path):
    spec = agent(write_program(tmp_path, INLINE_DRAW.replace("self.q =", "calls.append(1); self.q =") + "calls = []"))
    calls = spec.algorithm.description.user_class.run.__globals__["calls"]
    calls.clear()
    run = play_run(spec, 0)

    for step in (1, 2, 3, 40, 10, 41):
        run.go_to(step)

    assert len(calls) == 1


def test_manual_pull_replaces_the_selected_arm(tmp_path):
    run = play_run(write_program(tmp_path, INLINE_DRAW), 3)

    run.step(7, 50)

    assert run.estimates[7] == 25


def test_example_is_reproducible_and_takes_a_manual_pull():
    runs = [play_run(str(EXAMPLE_PATH.with_name("homework_loop.py")), 10) for _ in range(2)]

    for run in runs:
        run.step(7, -50)
        run.go_to(60)

    assert runs[0].arms.tolist() == runs[1].arms.tolist()


def test_manual_pull_is_refused_without_a_choosing_method(tmp_path):
    run = play_run(write_program(tmp_path, LOCAL_TABLES), 0)

    with pytest.raises(InputError, match="only from its own choices"):
        run.step(7, 50)


def test_short_loop_is_extended(tmp_path):
    run = play_run(write_program(tmp_path, LOCAL_TABLES) + ":steps=5", 70)

    assert run.arms.tolist() == play_run(REFERENCE_SPEC, 70).arms.tolist()


def test_loop_that_depends_on_its_length_ends(tmp_path):
    source = create_loop("a = (a + steps) % 7; reward = env.pull(a)", "self.env = env; k = env.k", "env")
    path = write_program(tmp_path, source.replace("= env.pull", "= self.env.pull"))

    with pytest.raises(InputError, match=r"returned after 30 pulls.*larger steps"):
        play_run(f"{path}:steps=30", 31)


def test_changed_setting_survives_a_replay(tmp_path):
    source = INLINE_DRAW.replace("self, k):", "self, k, alpha=0.5):\n        self.alpha = alpha")
    driver = create_loop_driver(tmp_path, source.replace("/ 2", "* self.alpha"), alpha=0.5)
    driver.learn_reward(0, 4.0)
    driver.change_settings({"alpha": 1.0}, [])
    deepcopy(driver).learn_reward(0, 100.0)

    driver.learn_reward(0, 7.0)

    assert driver.read_table("estimates")[0] == 7


def test_argument_of_the_running_method_changes_only_at_step_zero(tmp_path):
    driver = create_loop_driver(tmp_path, CHOOSE_AND_UPDATE + EXPLORING_LOOP, epsilon=0.5)
    driver.change_settings({"epsilon": 1.0}, [])
    driver.learn_reward(driver.choose_arm(), 0.0)

    with pytest.raises(InputError, match="only at step 0"):
        driver.change_settings({"epsilon": 0.0}, [])


def test_batch_equals_the_built_in_agent(tmp_path):
    rewards = experiment([write_program(tmp_path, INLINE_DRAW), REFERENCE_SPEC], runs=3, steps=20, seed=1).reward.mean

    assert rewards[0] == approx(rewards[1])


def test_loop_that_explores_takes_precedence_over_its_helpers(tmp_path):
    description = load_agent_class(write_program(tmp_path, CHOOSE_AND_UPDATE + EXPLORING_LOOP)).description

    assert description.choose.name == "run"


def test_seed_in_the_loop_does_not_fix_the_run(tmp_path):
    source = CHOOSE_AND_UPDATE + EXPLORING_LOOP.replace("        for", "        np.random.seed(0)\n        for")
    path = write_program(tmp_path, source)

    assert play_run(path, seed=1).arms.tolist() != play_run(path, seed=2).arms.tolist()


def test_posterior_sample_is_not_taken_as_the_reward(tmp_path):
    sampling = "for i in range(10): theta[i] = np.random.normal(self.Q[i])\n            a = np.argmax(theta)"
    source = INLINE_DRAW.replace("a = self.select_arm()", f"theta = np.zeros(10)\n            {sampling}")

    assert load_agent_class(write_program(tmp_path, source)).description.reward_site.label.startswith(
        "np.random.normal(self.q[a], 1)"
    )


def test_state_in_a_global_variable_is_refused(tmp_path):
    source = INLINE_DRAW.replace("self.Q = np.zeros(k)", "Q.fill(0)").replace("self.Q", "Q") + "Q = np.zeros(10)"

    with pytest.raises(InputError, match="global variables"):
        agent(write_program(tmp_path, source) + ":Student")


def test_call_that_is_mistaken_for_a_second_pull_is_refused(tmp_path):
    source = LOCAL_TABLES.replace("reward = ", "self.bandit.log_action(a); reward = ")

    with pytest.raises(InputError, match="twice in a step"):
        agent(write_program(tmp_path, source) + ":Student")


def test_several_loops_are_listed(tmp_path):
    source = LOCAL_TABLES + LOCAL_TABLES[LOCAL_TABLES.index("    def solve") :].replace("solve", "play").replace(
        "max", "min"
    )

    with pytest.raises(InputError, match=r"choose=solve\n.*choose=play"):
        agent(write_program(tmp_path, source) + ":Student")


def test_unimported_environment_is_executed_only_if_the_spec_names_it(tmp_path):
    casino, _, student = LOOP_PROGRAMS["statistics in the environment"].partition("class Student")
    write_program(tmp_path, casino + TESTBED, "world.py")
    path = write_program(tmp_path, f"class Student{student}")
    with pytest.raises(InputError):
        play_run(f"{path}:Student")

    estimates = play_run(f"{path}:Student:environment=Casino()", offset=-2).estimates

    assert estimates == approx(play_run(REFERENCE_SPEC, offset=-2).estimates)
