"""Reports the check of a program: as text for a student, and as a JSON document for a grader."""

import shlex
from typing import Any

from ..checker.hypothesis import Convention
from ..checker.mistakes import find_equivalent_setting
from ..checker.result import Estimate, Verdict
from ..rendering.styled_text import Line, TextStyle, create_blank, wrap_lines
from ..reports import check as log_report
from .comparison import has_disagreement
from .outcome import Failure, ProgramResult

_INDENT_WIDTH = 2
_MAX_DISPLAYED_PULL_COUNT = 10
_PROBE_DESCRIPTIONS = {
    "new-instance": "a second instance",
    "ordinary": "ordinary rewards",
    "negative": "negative rewards",
    "exploration": "exploration",
    "reset": "a run after a reset",
    "ties": "ties",
    "overflow": "large rewards",
}


def format_program_lines(result: ProgramResult, width: int) -> list[Line]:
    """Return the text report, wrapped to `width` cells. Commands are not wrapped, so that they can be copied."""
    lines = wrap_lines([TextStyle.MUTED(note) for note in _list_notes(result)], width, _INDENT_WIDTH)
    for failure in result.failures:
        lines += wrap_lines([Line(), *_format_failure(failure)], width, _INDENT_WIDTH)
        command = format_app_command(failure)
        if command is not None:
            lines += [TextStyle.MUTED(_describe_command(failure)), TextStyle.ACCENT(f"  {command}")]

    closing_lines = []
    if result.verdict == Verdict.INCONCLUSIVE:
        closing_lines.append(log_report.format_inconclusive(result.inconclusive_reason))
    elif result.verdict == Verdict.AGREES and result.spec is not None:
        closing_lines.append(TextStyle.REWARD(f"It agrees with {result.spec.format_label()}."))
    closing_lines += log_report.format_conventions(_list_conventions(result))
    if closing_lines:
        lines += wrap_lines([Line(), *closing_lines], width, _INDENT_WIDTH)
    return lines


def create_program_document(result: ProgramResult) -> dict[str, Any]:
    """Return the JSON report. It has the keys of a log's report, and `program`, `probes` and `failures`."""
    failures = list(map(_create_failure_record, result.failures))
    log_documents = [log_report.create_check_document(item.result) for item in result.failures if item.result]
    estimated_spec = result.spec if result.verdict == Verdict.AGREES else result.estimated_spec
    return {
        "verdict": result.verdict.value,
        "agrees": result.verdict == Verdict.AGREES,
        "agent": None if result.spec is None else str(result.spec),
        "estimated_agent": None if estimated_spec is None else str(estimated_spec),
        "estimates": log_report.create_estimate_records(_list_estimates(result)),
        "alternative_values": {},
        "conventions": log_report.create_convention_records(_list_conventions(result)),
        "steps": sum(item.log.row_count for item in result.log_results),
        "runs": sum(item.log.run_count for item in result.log_results),
        "arms": result.arm_count,
        "first_arm": 0,
        "disagreement": log_documents[0]["disagreement"] if log_documents else None,
        "findings": log_documents[0]["findings"] if log_documents else [],
        "causes": [cause for failure in failures for cause in failure["causes"]],
        "notes": [*_list_notes(result), *filter(None, [result.inconclusive_reason])],
        "inconclusive_reason": result.inconclusive_reason if result.verdict == Verdict.INCONCLUSIVE else None,
        "program": result.subject.format_spec(),
        "probes": result.probe_names,
        "failures": failures,
    }


def format_app_command(failure: Failure) -> str | None:
    """Return the shell command that opens the failing step in the live app, if there is one."""
    trial = failure.recording.trial
    if not failure.is_reproducible or trial.subject.path is None:
        return None
    problem = trial.problem
    arguments = ["tui-bandit", "--agent", trial.subject.format_spec()]
    if problem.is_bernoulli:
        arguments += ["--bandit", "bernoulli"]
    arguments.append(f"--means={problem.to_options()['means']}")
    if not problem.is_bernoulli and problem.noise != 1:
        arguments += ["--noise", problem.to_options()["noise"]]
    arguments += ["--seed", str(trial.seed), "--step", str(_count_completed_steps(failure))]
    return shlex.join(arguments)


def _count_completed_steps(failure: Failure) -> int:
    completed_step_count = len(failure.recording.arms)
    return min(failure.step_number or completed_step_count, completed_step_count)


def _describe_command(failure: Failure) -> str:
    if failure.step_number is None:
        return "No single step is wrong. To see one of these runs:"
    if failure.step_number > _count_completed_steps(failure):
        return "To see it, open the step before and press →:"
    return "To see that step:"


def _list_pulls(failure: Failure) -> list[tuple[int, float]]:
    if failure.step_number is None:
        return []
    pulls = zip(failure.recording.arms, failure.recording.rewards, strict=True)
    return list(pulls)[: failure.step_number]


def _format_failure(failure: Failure) -> list[Line]:
    if failure.result is None:
        lines = [TextStyle.WARNING(_format_message(failure))]
    else:
        lines = log_report.format_disagreement(failure.result)
    pulls = _list_pulls(failure)
    if pulls and failure.is_reproducible:
        items = [f"{arm + 1}:{reward:.4g}" for arm, reward in pulls[-_MAX_DISPLAYED_PULL_COUNT:]]
        omission = "… " if len(pulls) > len(items) else ""
        lines.append(TextStyle.TEXT(f"Shortest failing sequence (arm:reward): {omission}{', '.join(items)}"))

    lines += log_report.format_causes(failure.causes)
    if not failure.causes:
        lines.append(TextStyle.TEXT("No known mistake fits. Leave out --agent to have the program identified."))
    if failure.source_line is not None:
        lines.append(TextStyle.STRONG("Look at ") + TextStyle.TEXT(f"{failure.source_line.location}:"))
        lines.append(create_blank(_INDENT_WIDTH) + TextStyle.ESTIMATE(failure.source_line.text))
    if setting := find_equivalent_setting(failure.cause_name):
        lines.append(TextStyle.MUTED(f"If that is meant, put {setting} in --agent."))
    return lines


def _format_message(failure: Failure) -> str:
    if failure.result is not None:
        return str(log_report.format_disagreement(failure.result)[0])
    if failure.probe_name in ("ties", "new-instance"):
        return failure.message
    return f"Step {failure.step_number}: {failure.message}"


def _create_failure_record(failure: Failure) -> dict[str, Any]:
    line = failure.source_line
    return {
        "probe": failure.probe_name,
        "message": _format_message(failure),
        "causes": log_report.create_cause_records(failure.causes),
        "step": failure.step_number,
        "sequence": [{"arm": arm + 1, "reward": reward} for arm, reward in _list_pulls(failure)],
        "file": None if line is None else line.file_name,
        "line": None if line is None else line.line_number,
        "source": None if line is None else line.text,
        "command": format_app_command(failure),
    }


def _list_notes(result: ProgramResult) -> list[str]:
    subject = result.subject
    notes = list(subject.spec.algorithm.recognition_report)
    probes = ", ".join(_PROBE_DESCRIPTIONS[name] for name in result.probe_names)
    notes.append(f"Tested {subject.format_spec()} on {result.arm_count} arms: {probes}.")
    notes += result.notes
    if result.is_spec_identified and result.spec is not None:
        notes.append(f"The closest built-in agent is {log_report.format_short_spec(result.spec)}.")
    return notes


def _list_conventions(result: ProgramResult) -> list[Convention]:
    """Return the conventions of every consistent probe. Initial order counts only if all probes show it."""
    conventions: dict[str, Convention] = {}
    for log_result in result.log_results:
        if not has_disagreement(log_result):
            conventions |= {convention.name: convention for convention in log_result.conventions}
    for log_result in result.log_results:
        if all(convention.name != "untried-in-order" for convention in log_result.conventions):
            conventions.pop("untried-in-order", None)
    return list(conventions.values())


def _list_estimates(result: ProgramResult) -> list[Estimate]:
    return result.log_results[0].estimates if result.log_results else []
