"""A user's agent works with undo, experiments, the app and saved runs, and its errors name their line."""

import pytest
from pytest import approx

from tests.support.app import open_app
from tests.support.cli import invoke_cli
from tests.support.custom_agents import EXAMPLE_PATH, create_custom_session, write_faulty_agent
from tui_bandit.api import Problem, Run, agent, experiment
from tui_bandit.engine.errors import InputError
from tui_bandit.persistence.run_format import deserialize_workspace, serialize_workspace
from tui_bandit.simulation.workspace import Workspace


@pytest.mark.parametrize("spec", [f"{EXAMPLE_PATH}:WinStay", f"{EXAMPLE_PATH}:Curious"], ids=["plain", "batch"])
@pytest.mark.parametrize("problem", [Problem(), Problem(situations=2)], ids=["one situation", "two situations"])
class TestExampleAgents:
    def test_undo_reproduces_the_same_steps(self, spec, problem):
        reference_run = Run(spec, problem, seed=1)
        reference_run.go_to(1200)
        run = Run(spec, problem, seed=1)
        run.go_to(900)

        run.go_to(700)
        run.step(int(reference_run.arms[700]))  # A manual pull discards the later steps.
        run.go_to(1200)

        assert run.arms.tolist() == reference_run.arms.tolist()

    def test_experiment_is_independent_of_the_job_count(self, spec, problem):
        serial = experiment([spec, "ucb"], problem, runs=20, steps=200, seed=1, jobs=1)
        parallel = experiment([spec, "ucb"], problem, runs=20, steps=200, seed=1, jobs=2)

        assert serial.reward.mean.tolist() == parallel.reward.mean.tolist()
        assert serial.score().mean[0] > 0.4

    def test_first_run_of_an_experiment_is_the_live_run(self, spec, problem):
        run = Run(spec, problem, seed=1)
        run.go_to(50)

        assert experiment(spec, problem, runs=1, steps=50, seed=1).reward.mean[0] == approx(run.rewards)


def test_class_defined_in_python_plays_an_experiment():
    class LastArm:
        def __init__(self, arms, rng):
            self.arms = arms

        def choose(self):
            return self.arms - 1

        def learn(self, arm, reward):
            pass

    results = experiment(agent(LastArm), Problem(means=[0, 1]), runs=3, steps=5)

    assert results.optimal.mean.tolist() == [[1, 1, 1, 1, 1]]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("1 / 0", "line 6: ZeroDivisionError"),
        ("10", "line 5: choose gave 10, not an arm from 0 to 9"),
        ("-1", "choose gave -1"),
        ("1.5", "choose gave 1.5"),
        ("None", "choose gave None"),
        ("[0, 1]", "not an arm"),
        ("exit()", "line 6: SystemExit"),
        ("(", "line 6: SyntaxError"),
    ],
)
@pytest.mark.parametrize("command", ["trace --steps 9", "run --runs 3 --steps 9"])
def test_error_names_the_file_and_line(tmp_path, command, expression, message):
    result = invoke_cli(command, "--agent", [write_faulty_agent(tmp_path, expression)])

    assert result.exit_code == 2
    assert "mine.py" in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize("keys", ["right " * 5, "space", "right right right enter", "x space", "b"])
async def test_app_survives_an_exception(tmp_path, keys):
    session = create_custom_session(write_faulty_agent(tmp_path, "1 / 0"))
    async with open_app(Workspace([session])) as driver:
        await driver.press_keys(keys)
        await driver.advance_time(1)
        assert "ZeroDivisionError" in driver.screen_text

        await driver.press_keys("escape tab right")
        assert driver.app.is_running


def reload_session(session, custom_specs=()):
    content = serialize_workspace(Workspace([session]))
    return deserialize_workspace(content, None, custom_specs).active_session


class TestSavedRun:
    @pytest.fixture
    def session(self, tmp_path):
        """A session whose agent file has since been replaced by one that must not be executed."""
        path = tmp_path / "mine.py"
        path.write_text(EXAMPLE_PATH.read_text())
        session = create_custom_session(f"{path}:WinStay")
        session.seek(700)
        path.write_text("raise SystemExit('this must not run')")
        return session

    def test_history_opens_without_the_code(self, session):
        loaded_session = reload_session(session)

        assert (
            loaded_session.timeline.current_snapshot.agent.Q.tolist()
            == session.timeline.current_snapshot.agent.Q.tolist()
        )

    def test_new_step_requires_the_agent_option(self, session):
        loaded_session = reload_session(session)

        with pytest.raises(InputError, match=r"--agent mine\.py:WinStay"):
            loaded_session.step_forward()

    def test_run_continues_with_the_loaded_class(self, session):
        loaded_session = reload_session(session, session.specs)

        session.seek(800)
        loaded_session.seek(800)

        assert loaded_session.timeline.arms == session.timeline.arms
