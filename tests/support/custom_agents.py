"""Agent files as a user writes them."""

from tests.support.documentation import REPOSITORY_ROOT
from tui_bandit.engine.problem import Problem
from tui_bandit.engine.spec import parse_spec
from tui_bandit.plugins.loader import load_agent_class
from tui_bandit.simulation.session import Session

EXAMPLE_PATH = REPOSITORY_ROOT / "examples" / "own_agent.py"

FIRST_ARM_SOURCE = """\
class Mine:
    def __init__(self, k): self.t = 0
    def choose(self): return 0
    def learn(self, arm, reward): self.t += 1
"""

_FAULTY_SOURCE = """\
class Mine:
    def __init__(self, arms, rng):
        self.t = 0

    def choose(self):
        return 0 if self.t < 3 else {expression}

    def learn(self, arm, reward):
        self.t += 1
"""


def write_faulty_agent(directory, expression):
    """Write an agent whose `choose` evaluates `expression` from the fourth step on, and return its SPEC."""
    path = directory / "mine.py"
    path.write_text(_FAULTY_SOURCE.format(expression=expression))
    return f"{path}:Mine"


def create_custom_session(spec):
    return Session.create(Problem(), [parse_spec(spec, load_agent_class)], 1)
