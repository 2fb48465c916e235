"""`tui-bandit run` and `tui-bandit figure`: experiments over many runs."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..engine.errors import InputError
from ..reports.metrics import METRICS
from . import options

if TYPE_CHECKING:
    from ..testbed.figures import Figure


def _create_experiment_options(agent_help: str) -> options.Decorator:
    return options.combine_options(
        options.problem_options,
        options.create_agent_option(agent_help),
        options.seed_option,
        click.option(
            "--runs",
            "raw_run_count",
            metavar="N",
            default="2000",
            show_default=True,
            help="Independent runs to average.",
        ),
        click.option(
            "--steps",
            "raw_step_count",
            metavar="N[,N...]",
            help="Steps in each run. Several give the final regret at each horizon.  [default: 1000, or the figure's]",
        ),
        click.option(
            "--jobs",
            "raw_job_count",
            metavar="N",
            help="The most worker processes to use.  [default: the cores, where that pays]",
        ),
        click.option(
            "--scheduler",
            "scheduler_address",
            metavar="ADDRESS",
            help="Run on the Dask cluster with this scheduler.",
        ),
        click.option(
            "--metric",
            "metric_names",
            type=click.Choice(METRICS, case_sensitive=False),
            multiple=True,
            help="What to plot; repeat it for several plots.  [default: reward and optimal, or the figure's]",
        ),
        click.option("--log-x", "is_log_x", is_flag=True, help="Plot the steps on a logarithmic scale."),
        options.create_format_option("table", "csv", "json"),
        click.option(
            "--plot",
            "plot_path",
            metavar="FILE",
            type=click.Path(path_type=Path),
            help="Also write a PNG, SVG or PDF.",
        ),
        options.ascii_option,
    )


@click.command("run", cls=options.Command)
@_create_experiment_options("An agent to compare; repeat it, or sweep with epsilon=0,0.1 or c=1/16..4. Each is a SPEC")
def compare_agents(agents: tuple[str, ...], **other_options: Any) -> None:
    """Compare agents over many runs, on the same luck."""
    from ..testbed.figures import Figure

    specs = options.parse_agent_options(agents or options.DEFAULT_AGENTS)
    figure = Figure(name="", title="", agents=tuple(specs))
    _run_figure(figure, extra_agents=(), **other_options)


@click.command("figure", cls=options.Command)
@click.argument("name")
@_create_experiment_options("An agent to add to the figure's")
def draw_figure(name: str, agents: tuple[str, ...], **other_options: Any) -> None:
    """Redraw a figure of the chapter, such as 2.2 or ex2.5. 'list' names them."""
    from ..testbed.figures import find_figure

    _run_figure(find_figure(name), extra_agents=agents, **other_options)


def _run_figure(
    figure: "Figure",
    *,
    extra_agents: tuple[str, ...],
    seed: str | None,
    raw_run_count: str,
    raw_step_count: str | None,
    raw_job_count: str | None,
    scheduler_address: str | None,
    metric_names: tuple[str, ...],
    is_log_x: bool,
    output_format: str,
    plot_path: Path | None,
    **problem_options: Any,
) -> None:
    """Run the experiment of `figure` at each horizon, if it has one, then write the plot file and print the report."""
    from ..engine.random_streams import resolve_seed
    from ..reports import figure_plots, progress
    from ..testbed import horizons, runner
    from ..testbed.results import Results
    from . import figure_report, output

    problem = figure.create_problem(options.build_problem_arguments(**problem_options))
    output.print_data_summary(problem)
    resolved_seed = resolve_seed(seed)
    if output_format == "csv" and seed is None:  # The other formats include the seed.
        click.echo(f"seed {resolved_seed}", err=True)

    if not figure.agents:
        if extra_agents or metric_names or is_log_x:
            raise InputError(
                f"Figure {figure.name} shows only the problem, so it takes no --agent, --metric or --log-x."
            )
        with figure_report.open_plot_file(plot_path) as write_plots:
            report = figure_report.create_problem_report(figure, problem, resolved_seed)
            write_plots(report)
        figure_report.print_report(report, output_format)
        return

    extra_specs = options.parse_agent_options(extra_agents)
    create_experiment = partial(figure.create_experiment, problem, resolved_seed, extra_specs, raw_run_count)
    if raw_step_count is not None and "," in raw_step_count:
        experiments = [create_experiment(horizon) for horizon in horizons.parse_horizons(raw_step_count)]
    else:
        experiments = [create_experiment(raw_step_count)]
        figure_plots.validate_log_x(figure, experiments[0].agents, is_log_x)
    job_count = None if raw_job_count is None else runner.JOBS.parse_integer(raw_job_count)
    distinct_metric_names = list(dict.fromkeys(metric_names))

    with figure_report.open_plot_file(plot_path) as write_plots:
        results_list = [Results(experiment) for experiment in experiments]
        with progress.open_progress_bar() as report_progress:
            horizons.complete_all_results(results_list, job_count, scheduler_address, report_progress)
        if len(results_list) > 1:
            report = figure_report.create_horizon_report(figure, results_list, distinct_metric_names, is_log_x)
        else:
            report = figure_report.create_results_report(figure, results_list[0], distinct_metric_names, is_log_x)
        write_plots(report)
    figure_report.print_report(report, output_format)
