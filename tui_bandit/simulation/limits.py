"""Resource limits for one user. A visitor on a shared server has lower limits than a local user."""

import math
from typing import NamedTuple

MAX_STEP_COUNT = 20_000_000


class Limits(NamedTuple):
    max_step_count: int = MAX_STEP_COUNT  # Applies to new steps; a longer recorded history stays readable.
    max_experiment_pull_count: float = math.inf


DEFAULT_LIMITS = Limits()
