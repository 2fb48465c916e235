"""Tests one hypothesis, by comparing the log's values and choices with a replay."""

from dataclasses import replace

import numpy as np

from ..engine.progress_callback import ProgressCallback, ignore_progress
from .choice_tests import ChoiceTests
from .hypothesis import Hypothesis
from .mismatches import Mismatch, compare_table, create_choice_mismatch, list_interpretations
from .replay import DIVERGED_TOLERANCE, ReplayBlock, replay_log
from .result import CheckResult


def check_hypothesis(
    hypothesis: Hypothesis,
    max_row_count: int | None = None,
    *,
    stop_early: bool = True,
    report_progress: ProgressCallback = ignore_progress,
) -> CheckResult:
    """Check the start of a log, up to the first mismatch or non-finite reward.

    Args:
        hypothesis: The log and the agent.
        max_row_count: How many rows to check at most, or None for all.
        stop_early: Whether to stop at an exploration error too.
        report_progress: Called with the fraction of the rows that has been replayed.

    Returns:
        A result without causes or estimates.
    """
    replay_input = hypothesis.replay_input
    row_count = replay_input.limit_row_count(max_row_count)
    result = _create_initial_result(hypothesis)
    choice_tests = ChoiceTests(replay_input.problem.arms, replay_input.first_arm)
    quantities: set[str] = set()
    for interpretations in result.interpretations.values():
        quantities.update(interpretation.quantity for interpretation in interpretations)

    for block in replay_log(replay_input, hypothesis.adapted_spec, row_count, quantities, hypothesis.carried_fields):
        result.diverged_step_count += int(np.sum(block.tolerances[1:] == DIVERGED_TOLERANCE))
        mismatch = _check_block(block, result, choice_tests)
        if mismatch is not None:
            result.mismatch = mismatch
            result.checked_row_count = mismatch.row + 1
            result.evidence = []  # After a mismatch, the replayed probabilities are not the program's.
            break

        if result.is_consistent:
            result.checked_row_count = block.rows.stop
        result.evidence = choice_tests.compute_evidence(is_complete=block.rows.stop == row_count)
        report_progress(block.rows.stop / row_count)
        if stop_early and result.has_exploration_error:
            break

    result.log_likelihood = choice_tests.log_likelihood
    result.tested_choice_count = choice_tests.tested_choice_count
    return result


def _create_initial_result(hypothesis: Hypothesis) -> CheckResult:
    agent = hypothesis.build_agent()
    result = CheckResult(hypothesis)
    for table in hypothesis.replay_input.log.tables:
        if interpretations := list_interpretations(table, agent):
            result.interpretations[table.quantity] = interpretations
    return result


def _check_block(block: ReplayBlock, result: CheckResult, choice_tests: ChoiceTests) -> Mismatch | None:
    """Return the first mismatch in `block`, narrowing `result.interpretations` and updating `choice_tests`."""
    mismatches = []
    is_compared = np.zeros(block.step_count, bool)
    for table in result.log.tables:
        if table.quantity not in result.interpretations:
            continue
        interpretations, mismatch = compare_table(block, table, result.interpretations[table.quantity])
        result.interpretations[table.quantity] = interpretations
        if mismatch is not None:
            mismatches.append(mismatch)
        if table.quantity != "counts":  # Correct counts are no evidence about the algorithm.
            is_compared |= ~np.isnan(table.values[block.rows]).all(axis=1)
    result.compared_row_count += int(np.sum(is_compared & (block.tolerances[1:] != DIVERGED_TOLERANCE)))

    if result.replay_input.score_tolerance:
        block = replace(block, tolerances=block.tolerances + result.replay_input.score_tolerance)
    impossible_step = choice_tests.add_block(block)
    if impossible_step is not None:
        # Within a row the choice precedes the update, and `min` returns the first of equal items.
        mismatches.insert(0, create_choice_mismatch(block, impossible_step))

    return min(mismatches, key=lambda mismatch: mismatch.row, default=None)
