"""The result of a pull, for a class that reads `result["reward"]` or `result.reward`."""

from typing import Any

from .. import vocabulary
from ..vocabulary import matches_name


class PullRecord:
    """Has the reward under any of its usual names. An observation or a true value reads as 0."""

    def __init__(self, reward: float) -> None:
        self._reward = reward

    def __getitem__(self, key: object) -> float:
        name = str(key)
        zero_patterns = (vocabulary.OBSERVATION, vocabulary.BEST_ARM, vocabulary.TRUE_VALUE_GETTER)
        if matches_name(vocabulary.REWARD_FIELD, name):
            return self._reward
        if any(matches_name(pattern, name) for pattern in zero_patterns):
            return 0
        raise KeyError(key)

    def __getattr__(self, name: str) -> float:
        if name.startswith("_") or self.get(name) is None:
            raise AttributeError(f"the result of a pull has no attribute {name!r}")
        return self[name]

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default
