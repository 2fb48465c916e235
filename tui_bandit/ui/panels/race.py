"""The race panels: the standings, each agent's pull counts, and one chart of all the agents' curves."""

import numpy as np

from ...engine.array_types import FloatArray
from ...rendering.charts import Chart, Guide, Plot, Series
from ...rendering.styled_text import Line, TextStyle, create_blank, format_table, get_series_style
from ...reports.legend import draw_legend_key, format_curve_name
from ...reports.metrics import qualify_optimal
from ...reports.plots import fit_percent_axis
from ...simulation.plot_samples import SampledCurves
from ...simulation.session import Session
from .arm_markers import draw_row_marker, get_best_marker
from .block import Block, create_panel, join_blocks
from .border import BORDER_SIZE, VERTICAL_BLOCKS, draw_box
from .views import REGRET_NOTE, PlotSource, fit_y_axis

FIRST_ROW_TOP = 2  # Below the top border and the header.

_RANK_LABELS = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_MIN_STANDINGS_FRACTION = 0.45
_MIN_COUNTS_WIDTH = 14
_MIN_MEAN_WIDTH = 5
_MIN_COLUMN_WIDTH = 2
_MAX_COLUMN_WIDTH = 10
_MAX_ARMS_WITH_SHORT_LABELS = 10  # Up to this many arms, the last digit of its number identifies an arm.
_BAR_SCALE = 7.99  # Just below `EIGHTHS_PER_CELL`, so that a fraction of 1 maps to the last block.


def draw_scoreboard(session: Session, values_hidden: bool, width: int) -> Block:
    """Draw the Standings panel, and the Counts panel beside it if `width` allows."""
    rows = create_standings_rows(session, values_hidden)
    height = len(rows) + BORDER_SIZE

    name_width = max(len(row[0]) for row in rows)
    scores_width = len(format_table(rows)[0]) - name_width
    fixed_width = scores_width + BORDER_SIZE + 1
    standings_width = max(name_width + fixed_width, round(width * _MIN_STANDINGS_FRACTION))
    if width - standings_width < _MIN_COUNTS_WIDTH:
        standings_width = width
    for row in rows:
        row[0] = row[0].fit_with_ellipsis(standings_width - fixed_width)
    panels = [create_panel("standings", draw_box("Standings", format_table(rows), standings_width, height))]

    counts_width = width - standings_width
    if counts_width > 0:
        counts = _draw_counts(session, values_hidden, counts_width - BORDER_SIZE)
        panels.append(create_panel("counts", draw_box("Counts", counts, counts_width, height)))
    return join_blocks(panels).with_rows(range(len(session.timelines)), FIRST_ROW_TOP)


def create_standings_rows(session: Session, values_hidden: bool) -> list[list[Line]]:
    """Return the cells of the header, and then those of each agent."""
    agent_rows = [_create_standings_row(session, index, values_hidden) for index in range(len(session.timelines))]
    return [_create_standings_header(session, values_hidden), *agent_rows]


def _create_standings_header(session: Session, values_hidden: bool) -> list[Line]:
    labels = [" agent", "", "mean"]
    if not values_hidden:
        labels += [qualify_optimal("optimal", session.timeline.problem), "regret"]
    return [TextStyle.MUTED(label) for label in labels]


def _create_standings_row(session: Session, agent_index: int, values_hidden: bool) -> list[Line]:
    snapshot = session.timelines[agent_index].current_snapshot
    totals = snapshot.totals
    formatter = session.timeline.problem.formatter

    label = snapshot.spec.format_label(session.specs)
    is_selected = agent_index == session.selected_index
    label_style = TextStyle.STRONG if is_selected else TextStyle.TEXT
    name = draw_row_marker(is_selected) + draw_legend_key(agent_index + 1) + label_style(label)

    rank = sum(timeline.current_snapshot.totals.reward > totals.reward for timeline in session.timelines)
    rank_style = TextStyle.ACCENT if rank == 0 else TextStyle.MUTED
    rank_label = _RANK_LABELS[rank] if snapshot.t > 0 else "   "
    mean_reward = formatter(snapshot.average_per_step(totals.reward))
    cells = [name, rank_style(rank_label), TextStyle.TEXT(mean_reward.rjust(_MIN_MEAN_WIDTH))]
    if not values_hidden:
        cells.append(TextStyle.TEXT(f"{snapshot.average_per_step(totals.optimal):.0%}"))
        cells.append(TextStyle.TEXT(f"{totals.regret:.{formatter.decimals - 1}f}"))
    return cells


def _draw_counts(session: Session, values_hidden: bool, width: int) -> list[Line]:
    """Draw a table of pull counts with a row per agent: numbers if they fit, otherwise bars.

    If `width` is too small for a column per arm, the table has the most pulled arms.
    """
    pull_counts = collect_pull_counts(session)
    arm_count = pull_counts.shape[1]
    min_column_width = _MIN_COLUMN_WIDTH
    if arm_count > _MAX_ARMS_WITH_SHORT_LABELS:
        min_column_width += len(str(arm_count))
    max_column_width = _MAX_COLUMN_WIDTH
    dataset = session.timeline.problem.data
    if dataset:
        name_width = max(map(len, dataset.arm_labels)) + 2  # A gap and a marker precede a name.
        min_column_width = min(name_width, _MAX_COLUMN_WIDTH)
        max_column_width = max(name_width, _MAX_COLUMN_WIDTH)
    table_width = width - 1
    arms = select_most_pulled_arms(pull_counts, table_width // min_column_width)
    column_width = min(table_width // len(arms), max_column_width)
    numbers_fit = len(f"{pull_counts.max():.0f}") < column_width

    rows = [format_arm_labels(session, arms, values_hidden, column_width)]
    for agent_index, counts in enumerate(pull_counts[:, arms].tolist()):
        style = get_series_style(agent_index)
        if numbers_fit:
            rows.append(_format_counts(counts, style))
        else:
            rows.append([_draw_count_bar(count, session.t, column_width - 1, style) for count in counts])

    lines = []
    for row in rows:
        lines.append(Line().join(cell.align_right(column_width) for cell in row))
    return lines


def collect_pull_counts(session: Session) -> FloatArray:
    """Return N as agents × arms."""
    return np.array([timeline.current_snapshot.agent.N for timeline in session.timelines])


def select_most_pulled_arms(pull_counts: FloatArray, max_arm_count: int) -> list[int]:
    """Return the indices of the `max_arm_count` arms with the most pulls over all agents, in ascending order."""
    arms_by_pull_count = np.argsort(-pull_counts.sum(axis=0), kind="stable")
    return sorted(arms_by_pull_count[:max_arm_count].tolist())


def format_arm_labels(session: Session, arms: list[int], values_hidden: bool, column_width: int) -> list[Line]:
    q_star = session.timeline.current_snapshot.bandit.q_star
    problem = session.timeline.problem
    best_value = q_star.max()
    labels = []
    for arm in arms:
        name = problem.format_arm(arm)
        if column_width <= _MIN_COLUMN_WIDTH and not problem.data:
            name = name[-1]
        marker = "" if values_hidden else get_best_marker(problem, arm, q_star[arm] == best_value)
        label = TextStyle.TRUE(marker + name) if marker else TextStyle.MUTED(name)
        if problem.data:
            label = label.limit_width(column_width - 1)
        labels.append(label)
    return labels


def _format_counts(counts: list[float], highlight_style: TextStyle) -> list[Line]:
    """Format one agent's pull counts, with the largest in `highlight_style`."""
    max_count = max(counts)
    cells = []
    for count in counts:
        is_largest = count > 0 and count == max_count
        style = highlight_style if is_largest else TextStyle.TEXT
        cells.append(style(f"{count:.0f}"))
    return cells


def _draw_count_bar(count: float, step_count: int, width: int, style: TextStyle) -> Line:
    if count == 0:
        return create_blank(1)
    block = VERTICAL_BLOCKS[1 + int(_BAR_SCALE * count / step_count)]
    return style(block * width)


def create_race_plot(view_name: str, session: Session, values_hidden: bool, min_step_count: int = 0) -> Plot:
    """Plot one curve per agent. `view_name` is "reward", "regret" or "optimal"."""
    sources = [
        PlotSource(timeline, selected_arm=0, values_hidden=values_hidden, min_step_count=min_step_count)
        for timeline in session.timelines
    ]
    selected_source = sources[session.selected_index]
    series = [_create_agent_series(view_name, source.curves, session, index) for index, source in enumerate(sources)]

    horizontal_guides: tuple[Guide, ...] = ()
    if view_name == "reward":
        title = "Reward"
        note = "mean of all steps so far"
        best_series, horizontal_guides = selected_source.create_best_value_markers()
        series = best_series + series
        y_axis = fit_y_axis(series, horizontal_guides, selected_source.timeline.problem.reward_baseline)
    elif view_name == "regret":
        title = "Regret"
        note = REGRET_NOTE
        max_regret = max(source.curves.regret[-1] for source in sources)
        y_axis, bound_series = selected_source.create_regret_axis(max_regret)
        series = bound_series + series
    else:
        title = qualify_optimal("% optimal", session.timeline.problem)
        note = "of all steps so far"
        y_axis = fit_percent_axis(series)

    chart = Chart(
        x_axis=selected_source.time_axis,
        y_axis=y_axis,
        series=tuple(series),
        horizontal_guides=horizontal_guides,
        vertical_guides=_create_change_guides(session),
    )
    return Plot(title, note, chart)


def _create_agent_series(view_name: str, curves: SampledCurves, session: Session, agent_index: int) -> Series:
    if view_name == "reward":
        values = curves.compute_overall_means(curves.reward)
    elif view_name == "regret":
        values = curves.regret[1:]
    else:
        values = curves.compute_overall_means(curves.optimal)
    return Series(
        curves.t[1:],
        values,
        get_series_style(agent_index),
        format_curve_name(session.specs[agent_index], session.specs),
        short_label=str(agent_index + 1),
        is_selected=agent_index == session.selected_index,
    )


def _create_change_guides(session: Session) -> tuple[Guide, ...]:
    """Return a vertical guide for each change of each agent."""
    guides = []
    for agent_index, timeline in enumerate(session.timelines):
        for t, label in timeline.iter_change_labels():
            guides.append(Guide(t, f"{agent_index + 1}: {label}", get_series_style(agent_index)))
    return tuple(guides)
