"""Serves a run's short step blocks from a longer one. Generating a block takes about as long for 1 step as for 100."""

from dataclasses import replace

from ..engine.bandit import Bandit, StepBlock

_BUFFER_STEP_COUNT = 128


class BlockBuffer:
    """Returns the same blocks as `Bandit.generate_block`, for the bandits of one run."""

    def __init__(self) -> None:
        self._buffer: tuple[Bandit, StepBlock] | None = None  # A bandit, and its next `_BUFFER_STEP_COUNT` steps.
        self._last_single_block: tuple[Bandit, StepBlock] | None = None

    def get_block(self, bandit: Bandit, step_count: int) -> StepBlock:
        """Return the next steps of `bandit`. A single step is cached, because it is replayed to be displayed."""
        if step_count != 1:
            return self._create_block(bandit, step_count)
        if self._last_single_block is None or self._last_single_block[0] is not bandit:
            self._last_single_block = (bandit, self._create_block(bandit, 1))
        return self._last_single_block[1]

    def _create_block(self, bandit: Bandit, step_count: int) -> StepBlock:
        if not bandit.problem.has_constant_values or step_count >= _BUFFER_STEP_COUNT:
            return bandit.generate_block(step_count)
        if self._buffer is None or not _contains_steps(self._buffer[0], bandit, step_count):
            self._buffer = (bandit, bandit.generate_block(_BUFFER_STEP_COUNT))

        first_bandit, block = self._buffer
        start_index = bandit.t - first_bandit.t
        steps = slice(start_index, start_index + step_count)
        return StepBlock(
            q_star=block.q_star[steps],
            best_values=block.best_values[steps],
            cues=block.cues[steps],
            noise=block.noise[steps],
            exploration_samples=block.exploration_samples[steps],
            selection_samples=block.selection_samples[steps],
            compute_reward=block.compute_reward,
            next_bandit=replace(bandit, t=bandit.t + step_count),
        )


def _contains_steps(first_bandit: Bandit, bandit: Bandit, step_count: int) -> bool:
    """Return whether a buffer that starts at `first_bandit` holds the next `step_count` steps of `bandit`."""
    start_index = bandit.t - first_bandit.t
    return bandit.raw_values is first_bandit.raw_values and 0 <= start_index <= _BUFFER_STEP_COUNT - step_count
