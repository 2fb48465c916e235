"""Applies the catalog of mistakes to an agent, and names the mistakes that need no replay."""

from collections.abc import Iterator
from typing import NamedTuple

from ..engine.parameters import format_value
from ..engine.spec import Spec
from .catalog_entries import WrongSetting
from .mistake_catalog import CATALOG, FIRST_TIE_ADVICE, INITIAL_COUNTS_ADVICE


class Cause(NamedTuple):
    """A mistake as reported: a stable `name` for graders, and `advice` for the student."""

    name: str
    advice: str


class Mistake(NamedTuple):
    """A known mistake, applied to one agent.

    Attributes:
        name: The identifier in the JSON report.
        advice: What is wrong and how to correct it.
        spec: The agent that makes the mistake.
        carried_fields: The attributes that this agent fails to reset between runs.
    """

    name: str
    advice: str
    spec: Spec
    carried_fields: tuple[str, ...] = ()

    @property
    def cause(self) -> Cause:
        return Cause(self.name, self.advice)


# The quiz asks for the engine's own number, but for `check` these are conventions.
QUIZ_ONLY_NAMES = frozenset({"t-from-0"})

# The mistakes that follow from counts that start at 1.
COUNT_OFFSET_NAMES = frozenset({"step-size-1/(n+1)", "n-plus-1", "counts-from-1"})

# The mistakes whose choices are those of another ε.
EXPLORATION_RATE_NAMES = frozenset({"never-greedy-arm", "normal-coin", "epsilon-reversed"})

# `check_log` reports these directly, without a replay.
FIRST_TIE = Cause("first-tie", FIRST_TIE_ADVICE)
INITIAL_COUNTS = Cause("counts-from-1", INITIAL_COUNTS_ADVICE)
NAN_REWARD = Cause("nan-reward", "a NaN reward was accepted, and spoils every estimate that it touches; refuse it")
STALE_BEST_ARM = Cause("stale-best-arm", "the best arm is found once, but the true values move; find it at each step")

# The ways of failing to reset an agent between runs. Each field is in the `state_fields` of a built-in agent.
_COUNT_FIELDS = ("N", "inverse_sqrt_counts")
_CARRIED_FIELDS_BY_DESCRIPTION = {
    "t goes on": ("t",),
    "the counts go on": _COUNT_FIELDS,
    "t and the counts go on": ("t", *_COUNT_FIELDS),
    "what was learnt goes on": ("Q", "H", "pi"),
    "the estimates and counts go on": ("Q", *_COUNT_FIELDS),
    "everything goes on": ("t", *_COUNT_FIELDS, "Q", "o_bar", "H", "pi", "mean_reward"),
}


def list_mistakes(spec: Spec) -> Iterator[Mistake]:
    """Yield the mistakes of `CATALOG` that apply to the agent `spec`."""
    settings = spec.values_by_name
    for entry in CATALOG:
        if entry.is_applicable(spec.algorithm, settings):
            yield Mistake(entry.name, entry.advice, entry.create_mistaken_spec(spec))


def list_reset_mistakes(spec: Spec) -> Iterator[Mistake]:
    """Yield the mistakes in which the agent `spec` carries state from one run into the next."""
    for description, carried_fields in _CARRIED_FIELDS_BY_DESCRIPTION.items():
        advice = f"{description} from the run before; start each run afresh"
        yield Mistake("not-reset", advice, spec, carried_fields)


def find_equivalent_setting(mistake_name: str) -> str | None:
    """Return the SPEC assignment under which the named mistake is correct, such as "ties=first", or None."""
    if mistake_name == "baseline-from-zero":  # A convention of that baseline.
        return "baseline=exclude"
    for entry in CATALOG:
        if isinstance(entry, WrongSetting) and entry.name == mistake_name:
            return f"{entry.parameter_name}={format_value(entry.value)}"
    return None
