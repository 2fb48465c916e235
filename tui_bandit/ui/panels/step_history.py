"""The table of earlier steps in the enlarged Step panel."""

from ...rendering.styled_text import Line, TextStyle, add_left_margin, format_table
from ...simulation.snapshot import Step
from ...simulation.timeline import Timeline

_MAX_ROW_COUNT = 24  # Each row replays and explains one step in every frame.
_HEADER_HEIGHT = 2  # A blank line, and the column labels.
_COLUMN_LABELS = ("step", "choose", "reward", "update")
_GAP_WIDTH = 3


def draw_step_history(timeline: Timeline, end_step: int, width: int, height: int, hides_agent: bool) -> list[Line]:
    """Draw one row for each step up to `end_step`, newest first, or nothing if no row fits.

    Args:
        timeline: The run.
        end_step: The latest step to list. It must be recorded.
        width: The maximum width of a line.
        height: The maximum number of lines.
        hides_agent: Whether to omit the label of each choice that the agent made.
    """
    row_count = min(height - _HEADER_HEIGHT, end_step, _MAX_ROW_COUNT)
    if row_count < 1:
        return []
    steps = list(timeline.iter_steps(end_step - row_count, end_step))
    steps.reverse()
    table = _format_steps(steps, hides_agent, shows_equations=True)
    if len(table[0]) > width:
        table = _format_steps(steps, hides_agent, shows_equations=False)
    return [Line(), *(line.fit_with_ellipsis(width) for line in table)]


def format_choice(step: Step, heading: str, hides_agent: bool) -> Line:
    """Style `heading`, the first line of the choose phase. If `hides_agent`, omit the label of an agent's choice."""
    subject = heading.removesuffix(f": {step.choice_label}")
    if hides_agent and not step.is_manual:
        return TextStyle.STRONG(subject)
    return TextStyle.STRONG(f"{subject}: ") + _get_choice_style(step)(step.choice_label)


def _get_choice_style(step: Step) -> TextStyle:
    if step.is_manual:
        return TextStyle.ACCENT
    if step.choice.explored and not step.choice.is_sampled:
        return TextStyle.EXPLORE
    return TextStyle.ESTIMATE


def _format_steps(steps: list[Step], hides_agent: bool, shows_equations: bool) -> list[Line]:
    rows = [[TextStyle.MUTED(label) for label in _COLUMN_LABELS]]
    rows += [_format_row(step, hides_agent, shows_equations) for step in steps]
    table = format_table(rows, left_aligned_count=len(_COLUMN_LABELS), gap_width=_GAP_WIDTH)
    return add_left_margin(table)


def _format_row(step: Step, hides_agent: bool, shows_equations: bool) -> list[Line]:
    phases = step.explain_phases()
    *equations, result = phases["update"]
    update = TextStyle.ESTIMATE(result)
    if equations and shows_equations:
        update = TextStyle.TEXT(f"{equations[-1]} ") + update
    return [
        TextStyle.MUTED(str(step.t)),
        format_choice(step, phases["choose"][0], hides_agent),
        TextStyle.REWARD(phases["reward"][0]),
        update,
    ]
