"""The plot and the table of a horizon study. Each function takes the results of each horizon, in ascending order."""

from collections.abc import Sequence

import numpy as np

from ..engine.number_format import format_count
from ..rendering.axes import Axis
from ..rendering.charts import Plot
from ..rendering.styled_text import Line, TextStyle, format_table
from ..testbed.horizons import get_horizons, stack_scores
from ..testbed.results import Results
from .experiment import ERROR_FOOTNOTE, format_agent_cell, format_score_cell, list_table_entries
from .metrics import METRICS, qualify_optimal
from .plots import CurveEntry, create_metric_chart, select_entries


def format_horizon_caption(results_list: Sequence[Results]) -> str:
    experiment = results_list[0].experiment
    size = f"{format_count(experiment.run_count, 'run')} at each of {len(results_list)} horizons"
    return f"{experiment.problem.format_description()}; {size}; seed {experiment.seed}"


def create_horizon_plot(results_list: Sequence[Results], metric_name: str, is_log_x: bool) -> Plot:
    """Plot a metric's score against the horizon, for the agents that `select_entries` takes at the longest one."""
    metric = METRICS[metric_name]
    horizons = get_horizons(results_list)
    score = stack_scores(results_list, metric.score_name)
    margins = results_list[-1].margin(score)  # Every horizon has the same number of runs.
    entries = select_entries(results_list[-1])
    specs = [entry.spec for entry in entries]
    series_list = []
    for entry in entries:
        index = entry.agent_index
        series_list.append(entry.create_series(np.array(horizons), score.mean[index], margins[index], specs))

    x_axis = Axis(0, horizons[-1], "steps")
    if is_log_x:
        x_axis = x_axis.to_logarithmic(first_step=horizons[0])
    problem = results_list[-1].experiment.problem
    chart = create_metric_chart(metric_name, series_list, x_axis, problem, horizons[-1])
    x_label = "horizon, on a log scale" if is_log_x else "horizon"
    return Plot(qualify_optimal(metric.score_title, problem), x_label, chart)


def format_horizon_rows(
    results_list: Sequence[Results], metric_name: str, plotted_entries: Sequence[CurveEntry] = ()
) -> list[list[Line]]:
    """Return a row of headings, then a row for each agent with a column for each horizon."""
    metric = METRICS[metric_name]
    title = qualify_optimal(metric.score_title, results_list[-1].experiment.problem)
    headings = [title, *(format_count(horizon, "step") for horizon in get_horizons(results_list))]
    rows = [[TextStyle.MUTED(heading) for heading in headings]]
    specs = results_list[-1].experiment.agents
    for entry in list_table_entries(results_list[-1], plotted_entries):
        cells = [format_score_cell(entry._replace(results=results), metric.score_name) for results in results_list]
        rows.append([format_agent_cell(entry, specs), *cells])
    return rows


def format_horizon_footnote(results_list: Sequence[Results]) -> str:
    footnote = "Each horizon is a separate experiment."
    if results_list[-1].completed_run_count > 1:
        return f"{ERROR_FOOTNOTE} {footnote}"
    return footnote


def format_horizon_tables(
    results_list: Sequence[Results], metric_names: Sequence[str], plotted_entries: Sequence[CurveEntry] = ()
) -> list[Line]:
    """Return a table for each metric, and the footnote. Only `plotted_entries` get a legend key."""
    lines: list[Line] = []
    for metric_name in metric_names:
        if lines:
            lines.append(Line())
        lines.extend(format_table(format_horizon_rows(results_list, metric_name, plotted_entries)))
    return [*lines, TextStyle.MUTED(format_horizon_footnote(results_list))]
