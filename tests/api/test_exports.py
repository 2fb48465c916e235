"""`tui_bandit.api` exports everything that a custom agent needs."""

import pytest

from tui_bandit import api
from tui_bandit.simulation.timeline import Timeline


class ExplainedAgent(api.Agent):
    def choose(self, exploration_sample, selection_sample):
        return self.argmax(self.merit(), selection_sample)

    def outlook(self, exploration_sample):
        column = api.Column("Q", self.Q)
        return api.Outlook("Custom outlook", (column,), (column,), self.Q.max() == self.Q, "the highest Q")

    def explain_choice(self, A, exploration_sample, formatter):
        return api.Choice(False, ("custom reason",))


@pytest.fixture
def timeline():
    return Timeline(api.Problem(), api.agent(ExplainedAgent), 0)


def test_custom_agent_builds_an_outlook_from_exported_types(timeline):
    outlook = timeline.current_snapshot.agent.outlook(0.5)

    assert outlook.title == "Custom outlook"


def test_custom_agent_explains_its_choice_with_exported_types(timeline):
    phases = timeline.preview_next_step().explain_phases()

    assert "custom reason" in str(phases)
