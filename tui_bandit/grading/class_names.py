"""Infers from a class's name which agent it is meant to be."""

import re
from collections.abc import Sequence
from enum import IntEnum

from ..engine.agents import AGENTS
from ..engine.agents.base import Agent
from ..engine.agents.egreedy import EpsilonGreedy
from ..engine.spec import Spec

# The built-in agent that a class name suggests, in any letter case unless stated. The first match counts.
_CLASS_NAME_PATTERNS = {
    "klucb": r"kl_?ucb",
    "ucb": r"ucb|upper_?conf",
    "gradient": r"gradient",
    "thompson": r"thompson",
    "softmax": r"softmax|boltzmann",
    "exp3": r"exp3",
    "etc": r"explore_?(then_?)?(commit|first)|(?-i:ETC)|^etc",
    "egreedy": r"greedy|epsilon|optimistic",
    "random": r"^random_?(agent|policy|solver|bandit|player|strategy)?$",
}
_EXPLORATION_PATTERN = r"eps|^e_?greedy"
_OPTIMISM_PATTERN = r"optimis"
_CONSTANT_STEP_PATTERN = r"const|non_?stat|weighted"
_DECAY_PATTERN = r"decay|decreas|anneal"


class NameMatch(IntEnum):
    """How well a class name fits the expected agent, from worst to best."""

    OTHER_AGENT = 0
    NEUTRAL = 1
    SAME_AGENT = 2


def suggest_algorithm(class_name: str) -> type[Agent] | None:
    for agent_name, pattern in _CLASS_NAME_PATTERNS.items():
        if re.search(pattern, class_name, re.IGNORECASE):
            return AGENTS[agent_name]
    return None


def match_class_name(class_name: str, expected: Spec | None) -> NameMatch:
    algorithm = suggest_algorithm(class_name)
    if expected is None or algorithm is None:
        return NameMatch.NEUTRAL
    if issubclass(expected.algorithm, algorithm) and not _names_other_variant(class_name, expected):
        return NameMatch.SAME_AGENT
    return NameMatch.OTHER_AGENT


def select_class_names(class_names: Sequence[str], expected: Spec | None) -> list[str]:
    """Return those of `class_names` that fit `expected` best, which is all of them if it is None."""

    def rank_name(class_name: str) -> tuple[NameMatch, bool]:
        algorithm = suggest_algorithm(class_name)
        is_related = expected is not None and algorithm is not None and issubclass(expected.algorithm, algorithm)
        return match_class_name(class_name, expected), is_related

    best_rank = max(map(rank_name, class_names))
    names = [name for name in class_names if rank_name(name) == best_rank]
    if expected is None or not expected.values_by_name.get("q1"):
        return names
    return [name for name in names if re.search(_OPTIMISM_PATTERN, name, re.IGNORECASE)] or names


def _names_other_variant(class_name: str, expected: Spec) -> bool:
    """Return whether a name such as `GreedyAgent` or `DecayingEpsilonGreedy` contradicts an ε-greedy `expected`."""
    if not issubclass(expected.algorithm, EpsilonGreedy):
        return False

    def has_pattern(pattern: str) -> bool:
        return re.search(pattern, class_name, re.IGNORECASE) is not None

    values = expected.values_by_name
    if has_pattern(_OPTIMISM_PATTERN):
        return not values["q1"]
    if has_pattern(_DECAY_PATTERN):
        return not values["decay"]
    if has_pattern(_CONSTANT_STEP_PATTERN) and not isinstance(values["alpha"], float):
        return True
    return has_pattern(_EXPLORATION_PATTERN) != bool(values["epsilon"])
