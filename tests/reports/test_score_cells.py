"""The standard errors in the score table."""

from tui_bandit.engine.problem import Problem
from tui_bandit.engine.spec import parse_spec
from tui_bandit.reports.experiment import format_score_cell, list_table_entries
from tui_bandit.testbed.experiment import Experiment
from tui_bandit.testbed.results import Results
from tui_bandit.testbed.runner import complete_results


def test_positive_standard_error_is_not_displayed_as_zero():
    problem = Problem(bandit="bernoulli", means=[0.4, 0.6])
    results = Results(Experiment(problem, (parse_spec("ucb"),), run_count=400, step_count=1000, seed=0))
    complete_results(results, job_count=1)
    (entry,) = list_table_entries(results)

    assert str(format_score_cell(entry, "end_reward")).endswith(" ±<0.01")
