"""Reports the result of `check`: as text for a student, and as a JSON document for a grader."""

import math
from collections.abc import Iterable
from typing import Any

from ..checker.choice_sampling import MAX_SAMPLED_ROW_COUNT
from ..checker.choice_tests import Evidence
from ..checker.hypothesis import Convention
from ..checker.mismatches import Mismatch
from ..checker.mistakes import NAN_REWARD, STALE_BEST_ARM, Cause, find_equivalent_setting
from ..checker.problem_checks import has_shared_problem
from ..checker.result import CheckResult, Estimate, Verdict
from ..checker.student_log import PROBLEM_QUANTITIES, LoggedTable, format_arm_name
from ..engine.number_format import format_count
from ..engine.parameters import format_value
from ..engine.spec import Spec
from ..rendering.styled_text import Line, TextStyle, create_blank, wrap_lines

UNTESTED_UPDATES_NOTE = (
    "Only the choices were tested, not the updates. A wrong step size, initial value or update goes undetected "
    "unless it changes enough choices."
)

_INDENT_WIDTH = 2
_MAX_DISPLAYED_CAUSE_COUNT = 3
_MAX_DISPLAYED_LOG_E_VALUE = math.log(1e9)
_SINGULAR_BY_QUANTITY = {
    "estimates": "estimate",
    "preferences": "preference",
    "probabilities": "probability",
    "bonuses": "bonus",
    "counts": "count",
}


def format_check_lines(result: CheckResult, width: int) -> list[Line]:
    """Return the text report, wrapped to `width` cells."""
    lines = [TextStyle.MUTED(note) for note in _list_input_notes(result)]
    lines.append(Line())
    if result.verdict == Verdict.DISAGREES:
        lines += format_disagreement(result)
    lines += _format_conclusion(result)
    lines += [TextStyle.TEXT(note) for note in _list_untested_notes(result)]
    lines += format_conventions(result.conventions)
    if result.estimates:
        lines.append(TextStyle.TEXT(f"From the log: {'; '.join(map(_format_estimate, result.estimates))}."))
    lines += [TextStyle.MUTED(note) for note in _list_closing_notes(result)]
    return wrap_lines(lines, width, _INDENT_WIDTH)


def format_conventions(conventions: Iterable[Convention]) -> list[Line]:
    return [TextStyle.TEXT(f"Accepted convention: {convention.description}.") for convention in conventions]


def format_inconclusive(reason: str) -> Line:
    return TextStyle.STRONG("Inconclusive. ") + TextStyle.TEXT(reason)


def format_causes(causes: list[Cause]) -> list[Line]:
    """Return a line for each of the most likely `causes`."""
    # A mistake outside the agent is an addition to the agent's mistakes, and not an alternative.
    problem_causes = [cause for cause in causes if cause in (NAN_REWARD, STALE_BEST_ARM)]
    agent_causes = [cause for cause in causes if cause not in problem_causes]
    lines = []
    for index, cause in enumerate(agent_causes[:_MAX_DISPLAYED_CAUSE_COUNT] + problem_causes):
        label = "Also: " if cause in problem_causes else "Or, just as likely: "
        lines.append(TextStyle.STRONG(label if index else "Likely cause: ") + TextStyle.TEXT(f"{cause.advice}."))
    return lines


def format_disagreement(result: CheckResult) -> list[Line]:
    """Return the failed tests of the choices, and the first wrong step with its calculation."""
    lines = []
    for evidence in result.significant_evidence:
        lines += _format_evidence(evidence)
    if result.mismatch is not None:
        lines += _format_mismatch(result, result.mismatch)
    return lines


def create_check_document(result: CheckResult) -> dict[str, Any]:
    """Return the JSON report. Its keys are a documented format."""
    return {
        "verdict": result.verdict.value,
        "agrees": result.verdict == Verdict.AGREES,
        "agent": str(result.spec),
        "estimated_agent": None if result.estimated_spec is None else str(result.estimated_spec),
        "estimates": create_estimate_records(result.estimates),
        "alternative_values": {parameter.name: values for parameter, values in result.alternative_values.items()},
        "conventions": create_convention_records(result.conventions),
        "steps": result.log.row_count,
        "runs": result.log.run_count,
        "arms": result.replay_input.problem.arms,
        "first_arm": result.replay_input.first_arm,
        "disagreement": _create_mismatch_record(result),
        "findings": [_create_evidence_record(evidence) for evidence in result.significant_evidence],
        "causes": create_cause_records(result.causes),
        "inconclusive_reason": result.inconclusive_reason or None,
        "notes": [
            *_list_input_notes(result),
            *filter(None, [result.inconclusive_reason]),
            *_list_untested_notes(result),
            *_list_closing_notes(result),
        ],
    }


def create_estimate_records(estimates: Iterable[Estimate]) -> dict[str, dict[str, Any]]:
    return {parameter.name: {"value": value, "interval": interval} for parameter, value, interval in estimates}


def create_convention_records(conventions: Iterable[Convention]) -> list[dict[str, str]]:
    return [{"name": convention.name, "description": convention.description} for convention in conventions]


def create_cause_records(causes: Iterable[Cause]) -> list[dict[str, str]]:
    return [{"name": cause.name, "advice": cause.advice} for cause in causes]


def _format_estimate(estimate: Estimate) -> str:
    symbol = estimate.parameter.symbol
    if estimate.interval is None:
        return f"{symbol} is {format_value(estimate.value)}"
    low, high = estimate.interval
    if estimate.parameter.name == "epsilon":
        return f"{symbol} is about {estimate.value:.2g} (95% interval {low:.2g} to {high:.2g})"
    return f"{symbol} is about {estimate.value:.4g} (the choices allow {low:.5g} to {high:.5g})"


def format_short_spec(spec: Spec) -> str:
    """Return the SPEC without its default values."""
    changed = [(parameter, value) for parameter, value in spec.settings.items() if value != parameter.default]
    assignments = ",".join(f"{parameter.name}={format_value(value)}" for parameter, value in changed)
    return f"{spec.algorithm.name}:{assignments}".rstrip(":")


def _create_mismatch_record(result: CheckResult) -> dict[str, Any] | None:
    mismatch = result.mismatch
    if mismatch is None:
        return None
    run_number, step_number = result.log.locate_row(mismatch.row)
    return {
        "row": result.log.line_numbers.item(mismatch.row),
        "fact": mismatch.quantity,
        "arm": mismatch.arm + 1,
        "yours": mismatch.logged_value,
        "right": mismatch.expected_value,
        "column": mismatch.column_name,
        "worked": mismatch.explanation,
        "run": run_number,
        "step": step_number,
        "message": _summarize_mismatch(result, mismatch),
    }


def _create_evidence_record(evidence: Evidence) -> dict[str, Any]:
    return {
        "kind": evidence.kind.value,
        "message": evidence.description,
        "chance_at_most": math.exp(-evidence.log_e_value),
    }


def _format_mismatch(result: CheckResult, mismatch: Mismatch) -> list[Line]:
    details = []
    if mismatch.column_name:
        source = mismatch.column_name if result.log.is_recorded else f"column {mismatch.column_name}"
        details.append(f"yours  {_format_value(mismatch.logged_value)}, in {source}")
        details.append(f"right  {_format_value(mismatch.expected_value)}")
    details += mismatch.explanation

    lines = [TextStyle.WARNING(_summarize_mismatch(result, mismatch))]
    lines += [create_blank(_INDENT_WIDTH) + TextStyle.TEXT(detail) for detail in details]
    return lines


def _format_value(value: float) -> str:
    if math.isfinite(value):
        return f"{value:.7g}"
    return "not finite"


def _summarize_mismatch(result: CheckResult, mismatch: Mismatch) -> str:
    run_number, step_number = result.log.locate_row(mismatch.row)
    location = f"Step {step_number}"
    if not result.log.is_recorded:
        if result.log.run_count > 1:
            location += f" of run {run_number}"
        location += f" (row {result.log.line_numbers[mismatch.row]} of the file)"

    arm_name = format_arm_name(mismatch.arm, result.replay_input.first_arm)
    if mismatch.quantity == "arm":
        return f"{location}: {result.spec.algorithm.title} could not have chosen {arm_name}."
    if mismatch.quantity == "reward":
        return f"{location}: the reward is not a finite number."
    if mismatch.quantity == "optimal":
        return f"{location}: the step is scored against an arm that is no longer the best."
    return f"{location}: the {_SINGULAR_BY_QUANTITY[mismatch.quantity]} of {arm_name} disagrees."


def _format_evidence(evidence: Evidence) -> list[Line]:
    if evidence.log_e_value < _MAX_DISPLAYED_LOG_E_VALUE:
        p_value_bound = f"1 in {math.exp(evidence.log_e_value):,.0f}"
    else:
        p_value_bound = "1 in a billion"
    return [
        TextStyle.WARNING(f"{evidence.description}."),
        TextStyle.TEXT(f"  A right program strays so far with a chance of at most {p_value_bound}."),
    ]


def _format_conclusion(result: CheckResult) -> list[Line]:
    agent_label = result.spec.format_label()
    if result.verdict == Verdict.INCONCLUSIVE:
        return [format_inconclusive(result.inconclusive_reason)]
    if result.verdict == Verdict.AGREES:
        return [TextStyle.REWARD(f"It agrees with {agent_label}.")]
    if not result.causes:
        question = f"Is your program meant to be {agent_label}? Leave out --agent to have it identified."
        return [Line(), TextStyle.TEXT(f"No known mistake fits. {question}")]
    return [Line(), *format_causes(result.causes)]


def _list_input_notes(result: CheckResult) -> list[str]:
    """Describe how the log was interpreted."""
    log = result.log
    first_arm = result.replay_input.first_arm
    log_size = format_count(log.row_count, "step")
    if log.run_count > 1:
        log_size += f" in {log.run_count:,} runs"

    notes = [f"Read {log_size}, with {result.replay_input.problem.arms} arms numbered from {first_arm}."]
    if result.is_first_arm_ambiguous:
        other_first_arm = 1 - first_arm
        notes.append(f"They could be numbered from {other_first_arm}. If so, give --first-arm {other_first_arm}.")
    notes += log.notes
    notes += [_describe_table(result, table) for table in log.tables if table.quantity not in PROBLEM_QUANTITIES]
    if result.is_spec_identified and result.verdict != Verdict.INCONCLUSIVE:
        notes.append(f"The closest built-in agent is {format_short_spec(result.spec)}.")
    return notes


def _describe_table(result: CheckResult, table: LoggedTable) -> str:
    column_range = table.column_names[0]
    if len(table.column_names) > 1:
        column_range += f" to {table.column_names[-1]}"

    if table.quantity not in result.interpretations:
        return f"{column_range}: not checked, since {result.spec.algorithm.title} shows no {table.quantity}."
    interpretation = result.interpretations[table.quantity][0]
    timing = "after" if interpretation.is_after_update else "before"
    return f"{column_range}: {interpretation.quantity}, from {timing} each step."


def _list_untested_notes(result: CheckResult) -> list[str]:
    """Describe what the verdict `agrees` does not cover, if no logged value was compared."""
    if result.verdict != Verdict.AGREES or result.compared_row_count:
        return []
    notes = [UNTESTED_UPDATES_NOTE]
    for parameter, values in result.alternative_values.items():
        formatted_values = ", ".join(map(format_value, values))
        notes.append(
            f"The log does not determine {parameter.symbol}: it also fits {parameter.symbol}={formatted_values}."
        )
    return notes


def _list_closing_notes(result: CheckResult) -> list[str]:
    """Describe the limits of the check, and what the student can do next."""
    notes = []
    for evidence in result.evidence:
        if evidence.is_suggestive:
            notes.append(f"{evidence.description}. That may be chance; a longer log, or more runs, would tell.")
    if result.causes:
        equivalent_setting = find_equivalent_setting(result.causes[0].name)
        if equivalent_setting is not None:
            notes.append(f"If that is meant, put {equivalent_setting} in the SPEC.")
        elif result.estimated_spec is not None:
            notes.append(f"If that is meant, give --agent {format_short_spec(result.estimated_spec)}.")
    if has_shared_problem(result.log):
        notes.append("Every run seems to have the same true values. For the testbed, draw new ones for each run.")
    if result.diverged_step_count and result.is_consistent:
        notes.append(
            f"{result.diverged_step_count:,} steps went untested, since rounding errors grew too large. "
            "Log more digits."
        )
    if not result.spec.algorithm.has_exact_probabilities and result.log.row_count > MAX_SAMPLED_ROW_COUNT:
        notes.append(f"Only the first {MAX_SAMPLED_ROW_COUNT:,} choices were tested.")
    if not result.interpretations:
        notes.append("Log your estimates too, as columns q0, q1 and so on, and each update is checked.")
    return notes
