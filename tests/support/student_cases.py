"""Correct and mistaken students' programs, for the checker's tests and for `benchmarks.checker`."""

import math
import random
from typing import NamedTuple

from tests.support.student_programs import MINIMAL_COLUMNS, format_csv, shift_to_next_action, simulate_program
from tui_bandit.checker.log_reader import read_log
from tui_bandit.checker.verification import check_log
from tui_bandit.engine.spec import parse_spec

FLOAT_FORMATS = ["", ".2f", ".4f", ".3g"]


class Case(NamedTuple):
    """A program. `name` is the convention that it follows or the mistake that it makes, if any."""

    name: str
    spec_text: str
    algorithm: str
    options: dict

    @property
    def label(self):
        bandit_suffix = " (Bernoulli)" if self.options.get("is_bernoulli") else ""
        return f"{self.spec_text}{bandit_suffix} {self.name}".strip()


BERNOULLI = {"is_bernoulli": True, "arm_count": 4}
OPTIMISTIC = {"epsilon": 0, "alpha": 0.1, "q1": 5.0}
GRADIENT = {"alpha": 0.1}

PLAIN_CASES = [
    Case("", "egreedy", "egreedy", {}),
    Case("", "egreedy", "egreedy", BERNOULLI),
    Case("", "egreedy:epsilon=0.5,alpha=0.2", "egreedy", {"epsilon": 0.5, "alpha": 0.2}),
    Case("", "greedy", "egreedy", {"epsilon": 0, "is_bernoulli": True}),
    Case("", "optimistic", "egreedy", OPTIMISTIC),
    Case("", "ucb", "ucb", {}),
    Case("", "ucb:ties=first", "ucb", BERNOULLI | {"mistake": "first-tie"}),
    Case("", "gradient", "gradient", GRADIENT),
    Case(
        "", "gradient:alpha=0.4,baseline=none", "gradient", {"alpha": 0.4, "value_offset": -2, "mistake": "no-baseline"}
    ),
    Case("", "softmax:temperature=0.02,alpha=0.1", "softmax", {"alpha": 0.1}),
    Case("", "thompson", "thompson", BERNOULLI),
    Case("", "thompson", "thompson", {}),
    Case("", "klucb", "klucb", BERNOULLI),
]
CONVENTION_CASES = [
    Case("next-action", "egreedy", "egreedy", {}),
    Case("next-action", "ucb", "ucb", {}),
    Case("untried-in-order", "ucb", "ucb", {"tries_arms_in_order": True}),
    Case("untried-in-order", "egreedy", "egreedy", {"tries_arms_in_order": True}),
    Case("untried-in-order", "optimistic", "egreedy", OPTIMISTIC | {"tries_arms_in_order": True}),
    Case("t-pulls-so-far", "ucb", "ucb", {"t_offset": -1}),
    Case("t-pulls-so-far", "klucb", "klucb", BERNOULLI | {"t_offset": -1}),
    Case("rounded-parameter", "ucb:c=1.41", "ucb", {"c": math.sqrt(2), "t_offset": -1, "tries_arms_in_order": True}),
    Case("rounded-parameter", "ucb:c=1.41421356", "ucb", {"c": 1.4}),
    Case("equal-preferences", "gradient", "gradient", GRADIENT | {"initial_preference": 1 / 3}),
    Case("baseline-from-zero", "gradient:baseline=exclude", "gradient", GRADIENT | {"baseline": "from-zero"}),
    Case("normal-prior", "thompson", "thompson", {"has_normal_prior": True}),
    Case("known-noise", "thompson", "thompson", {"noise": 3}),
    Case("approximate-bound", "klucb", "klucb", BERNOULLI | {"bisection_count": 7}),
]
CORRECT_CASES = PLAIN_CASES + CONVENTION_CASES

_MISTAKE_NAMES_BY_PROGRAM = [
    ("egreedy", "egreedy", {}, "step-size-1/t step-size-1/(n+1) integer-estimates sums first-tie nan-reward"),
    ("egreedy", "egreedy", {}, "never-last-arm never-greedy-arm rounded-uniform normal-coin epsilon-reversed"),
    ("egreedy", "egreedy", {"value_offset": -4}, "maximum-from-zero"),
    ("egreedy", "egreedy", {"alpha": 0.1}, "constant-step"),
    ("egreedy", "egreedy", {"alpha": 0.3}, "wrong-alpha"),
    ("egreedy", "egreedy", {"q1": 2.0}, "wrong-q1"),
    ("egreedy", "egreedy", {"epsilon": 0.3}, "wrong-epsilon"),
    ("optimistic", "egreedy", OPTIMISTIC, "sample-average"),
    ("optimistic", "egreedy", OPTIMISTIC | {"q1": 0.0}, "no-q1"),
    ("ucb", "ucb", {}, "t-and-n-swapped c-as-a-root c-under-the-root log10 no-log no-root n-plus-1 zero-over-zero"),
    ("ucb", "ucb", {}, "ucb-with-epsilon not-reset"),
    ("ucb", "ucb", {"c": 0}, "no-bonus"),
    ("ucb", "ucb", {"c": 0.5}, "wrong-c"),
    ("gradient", "gradient", GRADIENT, "argmax-of-pi others-not-updated others-from-pulled others-same-way"),
    ("gradient", "gradient", GRADIENT | {"value_offset": 4}, "no-baseline"),
    ("gradient", "gradient", GRADIENT | {"baseline": "from-zero"}, "baseline-from-zero"),
    ("gradient:baseline=exclude", "gradient", GRADIENT, "baseline-includes"),
    ("gradient:alpha=5000", "gradient", {"alpha": 5000}, "softmax-overflow"),
    ("thompson", "thompson", BERNOULLI, "lowest-draw posterior-mean"),
]
MISTAKE_CASES = [
    Case(name, spec_text, algorithm, options | {"mistake": name})
    for spec_text, algorithm, options, names in _MISTAKE_NAMES_BY_PROGRAM
    for name in names.split()
]


def check_case(log_path, case, seed, step_count, run_count=1, float_format="", has_values=True, arm_count=10):
    """Write the log of `case` to `log_path`, and return its `CheckResult`."""
    options = {"arm_count": arm_count} | case.options
    rows = simulate_program(case.algorithm, step_count, seed, run_count, **options)
    if case.name == "next-action":
        rows = shift_to_next_action(rows)
    log_path.write_text(format_csv(rows, float_format, None if has_values else MINIMAL_COLUMNS))
    return check_log(read_log(log_path), parse_spec(case.spec_text), options["arm_count"])


def check_random_log(log_path, case, seed, shapes):
    """Check `case` with a random precision, set of columns, arm count and one of the (steps, runs) in `shapes`."""
    rng = random.Random(f"layout {seed}")
    step_count, run_count = rng.choice(shapes)
    float_format = rng.choice(FLOAT_FORMATS)
    has_values = rng.random() < 0.6
    return check_case(log_path, case, seed, step_count, run_count, float_format, has_values, rng.choice([2, 4, 10]))
