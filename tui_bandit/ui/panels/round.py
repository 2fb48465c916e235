"""The panels of a round: the leaderboard, a player's own arms, and the true values and curves at the end."""

import numpy as np

from ...classroom.polls import DIGIT_KEYS
from ...classroom.rounds import PullHistory, RoundOutcome, RoundView, Standing
from ...rendering.axes import Axis
from ...rendering.charts import Chart, Plot, Series
from ...rendering.styled_text import Line, TextStyle, create_blank, format_table, get_series_style
from ...reports.metrics import METRICS
from ...reports.plots import fit_percent_axis
from .arm_markers import BEST_MARKER, draw_row_marker
from .border import BORDER_SIZE, draw_bar, draw_box, format_caption
from .views import fit_y_axis

_CURVE_NOTES = {"reward": "of all pulls so far", "optimal": "of all pulls so far", "regret": "in total"}
_LEADERBOARD_NUMBERS_WIDTH = 21  # The marker, the rank, the pulls, the total and their gaps.
_MAX_NAME_WIDTH = 26
_MIN_BAR_WIDTH = 4


def draw_leaderboard(view: RoundView, viewer_id: int | None, width: int, height: int) -> list[Line]:
    """Draw the leaders. The agents and the visitor `viewer_id` are always included, at their ranks."""
    inner_width = width - BORDER_SIZE
    standings = _select_standings(view.standings, viewer_id, height - BORDER_SIZE - 1)
    max_name_width = min(max(inner_width - _LEADERBOARD_NUMBERS_WIDTH, 1), _MAX_NAME_WIDTH)
    table = [[TextStyle.MUTED(heading) for heading in ("", "", "pulls", "total")]]
    for standing in standings:
        name = _get_standing_style(standing, viewer_id)(standing.name)
        table.append(
            [
                draw_row_marker(_is_viewer(standing, viewer_id)) + TextStyle.MUTED(f"{standing.rank:>3}"),
                name.limit_width(max_name_width),
                TextStyle.MUTED(str(standing.pull_count)),
                TextStyle.STRONG(view.problem.formatter(standing.total_reward)),
            ]
        )
    rows = format_table(table, left_aligned_count=2)
    bars = [(standing.total_reward, _get_standing_style(standing, viewer_id)) for standing in standings]
    omitted_count = len(view.standings) - len(standings)
    caption = format_caption(TextStyle.MUTED(f"and {omitted_count} more")) if omitted_count else None
    has_incomplete_rows = any(standing.pull_count < view.pull_count for standing in view.standings)
    note = TextStyle.MUTED("finishers first" if view.outcome and has_incomplete_rows else "by total reward")
    return draw_box("Board", _append_bars(rows, bars, inner_width), width, height, top=note, bottom=caption)


def _is_viewer(standing: Standing, viewer_id: int | None) -> bool:
    return viewer_id is not None and standing.visitor_id == viewer_id


def _get_standing_style(standing: Standing, viewer_id: int | None) -> TextStyle:
    if standing.visitor_id is None:
        return TextStyle.ESTIMATE
    return TextStyle.ACCENT if _is_viewer(standing, viewer_id) else TextStyle.TEXT


def _select_standings(standings: list[Standing], viewer_id: int | None, row_count: int) -> list[Standing]:
    indices = sorted(range(len(standings)), key=lambda index: standings[index].visitor_id not in (None, viewer_id))
    return [standings[index] for index in sorted(indices[: max(row_count, 0)])]


def _append_bars(rows: list[Line], bars: list[tuple[float, TextStyle]], inner_width: int) -> list[Line]:
    """Append a bar to each row after the heading, if there is space. A negative bar extends to the left of 0."""
    heading, *body = rows
    bar_width = inner_width - len(heading) - 2
    values = [0, *(value for value, _ in bars)]
    low = min(values)
    value_range = max(values) - low
    if bar_width < _MIN_BAR_WIDTH or value_range == 0:
        return rows
    lines = [heading]
    zero_column = round(-low / value_range * bar_width)
    for row, (value, style) in zip(body, bars, strict=True):
        if value < 0:
            bar = style("█" * round(-value / value_range * bar_width)).align_right(zero_column)
        else:
            bar = create_blank(zero_column) + draw_bar(value / value_range, bar_width, style)
        lines.append(row + create_blank(1) + bar.fit_width(bar_width))
    return lines


def draw_own_arms(view: RoundView, history: PullHistory, width: int, height: int) -> list[Line]:
    """Draw a player's count and average reward for each arm, and their last reward."""
    formatter = view.problem.formatter
    rewards_by_arm: list[list[float]] = [[] for _ in range(view.problem.arms)]
    for arm, reward in zip(history.arms, history.rewards, strict=True):
        rewards_by_arm[arm].append(reward)

    table = [[TextStyle.MUTED(heading) for heading in (" key", "pulls", "average", "paid")]]
    for arm, rewards in enumerate(rewards_by_arm):
        is_last_arm = history.arms[-1:] == [arm]
        table.append(
            [
                draw_row_marker(is_last_arm) + TextStyle.BADGE(f" {DIGIT_KEYS[arm]} "),
                TextStyle.COUNT(str(len(rewards))),
                TextStyle.ESTIMATE(formatter(sum(rewards) / len(rewards))) if rewards else TextStyle.FAINT("?"),
                TextStyle.REWARD(formatter(rewards[-1]) if is_last_arm else ""),
            ]
        )
    bars = [(float(len(rewards)), TextStyle.COUNT) for rewards in rewards_by_arm]
    rows = _append_bars(format_table(table), bars, width - BORDER_SIZE)
    note = TextStyle.STRONG(f"{view.pull_count - len(history.arms)} of {view.pull_count} pulls left")
    return draw_box("Your arms", rows, width, height, top=note)


def draw_true_values(view: RoundView, outcome: RoundOutcome, width: int, height: int) -> list[Line]:
    """Draw each arm's true value, and its share of the class's pulls."""
    best_value = max(outcome.true_values)
    total_count = max(sum(outcome.class_pull_counts), 1)
    table = [[TextStyle.MUTED(heading) for heading in (" arm", "q*", "class")]]
    for arm, true_value in enumerate(outcome.true_values):
        table.append(
            [
                TextStyle.TRUE(BEST_MARKER if true_value == best_value else " ") + TextStyle.TEXT(f"{arm + 1:>3}"),
                TextStyle.TRUE(view.problem.formatter(true_value)),
                TextStyle.COUNT(f"{outcome.class_pull_counts[arm] / total_count:.0%}"),
            ]
        )
    bars = [(float(pull_count), TextStyle.COUNT) for pull_count in outcome.class_pull_counts]
    return draw_box("True values", _append_bars(format_table(table), bars, width - BORDER_SIZE), width, height)


def create_round_plot(curve_name: str, outcome: RoundOutcome, pull_count: int) -> Plot:
    """Plot the class's average against each agent. `curve_name` is "reward", "optimal" or "regret"."""
    series = []
    for index, (name, values) in enumerate(outcome.curves[curve_name].items()):
        steps = np.arange(1, len(values) + 1)
        series.append(Series(steps, values, get_series_style(index), name, short_label=name.split()[-1][:5]))
    y_axis = fit_percent_axis(series) if curve_name == "optimal" else fit_y_axis(series, (), 0)
    chart = Chart(Axis(0, pull_count, "steps"), y_axis, tuple(series))
    return Plot(METRICS[curve_name].curve_title, _CURVE_NOTES[curve_name], chart)
