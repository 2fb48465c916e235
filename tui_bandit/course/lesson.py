"""Loads lessons. Loading simulates every page, which precomputes its states and finds the file's errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..engine.errors import InputError, create_unknown_name_error
from ..simulation.session import Session
from ..testbed.figures import Figure
from ..testbed.results import Results
from .expressions import ExpressionContext, ExpressionValue
from .lesson_catalog import list_builtin_lessons
from .lesson_format import Page, parse_pages, prefix_errors, read_lesson_file
from .lesson_state import LessonState, validate_simulation_cost

_MAX_FILE_NAME_LENGTH = 200  # `Path.is_file` raises OSError for a name that exceeds the file system's limit.


class PageState(NamedTuple):
    """The run and the remembered variables at one point of a lesson."""

    lesson_state: LessonState
    variables: dict[str, ExpressionValue]

    def create_context(self) -> ExpressionContext:
        """Return a context for evaluating expressions. If a figure is open, its results have no runs yet."""
        session = self.lesson_state.load_workspace().active_session
        figure_results = _create_empty_results(self.lesson_state.figure, session)
        return ExpressionContext(session, self.variables, figure_results)


class PageTransition(NamedTuple):
    """A page's state before its task, while it displays its text, and after it, while it displays its reply."""

    before: PageState
    after: PageState


PageStates = list[PageTransition]


@dataclass(frozen=True)
class Lesson:
    """A validated lesson. `page_states[i]` holds the scripted states of `pages[i]`."""

    name: str
    title: str
    pages: list[Page]
    page_states: PageStates
    is_builtin: bool

    def recompute_states_from(self, page_index: int, learner_state: LessonState, page_states: PageStates) -> PageStates:
        """Continue the lesson from the learner's own result.

        Args:
            page_index: The page whose task the learner completed.
            learner_state: The learner's run, which replaces the scripted result of that task.
            page_states: The current states, which are kept up to that task.

        Returns:
            New states for all the pages.

        Raises:
            InputError: A later page cannot be applied to the learner's run.
        """
        before = page_states[page_index].before
        after = _evaluate_variables(self.pages[page_index], PageState(learner_state, before.variables))
        later_states = _simulate_pages(self.pages, first_index=page_index + 1, state=after)
        return [*page_states[:page_index], PageTransition(before, after), *later_states]


def find_false_claims(page: Page, context: ExpressionContext) -> list[str]:
    """Return the expressions under the page's `expect` key that are false in `context`."""
    claims = page.claims
    if isinstance(claims, str):
        claims = [claims]
    return [claim for claim in claims if not context.evaluate_expression(claim)]


def get_correct_choice(page: Page, context: ExpressionContext) -> int:
    """Return the number of the page's correct choice, from 1.

    Raises:
        InputError: The page's `answer` does not evaluate to the number of a choice.
    """
    answer = context.evaluate_expression(str(page.answer))
    choice_count = len(page.choices)
    if answer not in range(1, choice_count + 1):
        raise InputError(f"answer must be the number of a choice, from 1 to {choice_count}, not {answer}.")
    return int(answer)


def load_lesson(identifier: str) -> Lesson:
    """Read, simulate and validate a lesson.

    Args:
        identifier: The name or number of a built-in lesson, or the path of a lesson file.

    Raises:
        InputError: There is no such lesson, or its file is invalid.
    """
    builtin_paths = list_builtin_lessons()
    normalized_identifier = identifier.strip().lower()
    for number, (name, path) in enumerate(builtin_paths.items(), start=1):
        if normalized_identifier in (name, str(number)):
            return _load_lesson_file(path, name, is_builtin=True)

    has_path_syntax = normalized_identifier.endswith(".toml") or "/" in identifier
    if not has_path_syntax and not Path(identifier[:_MAX_FILE_NAME_LENGTH]).is_file():
        raise create_unknown_name_error("lesson", identifier, builtin_paths)
    path = Path(identifier)
    return _load_lesson_file(path, path.stem, is_builtin=False)


def _load_lesson_file(path: Path, name: str, is_builtin: bool) -> Lesson:
    with prefix_errors(f"Lesson {path}"):
        lesson_file = read_lesson_file(path)
        pages = parse_pages(lesson_file.page_tables)
        page_states = _simulate_and_validate_pages(pages)
    title = path.stem if lesson_file.title is None else str(lesson_file.title)
    return Lesson(name, title, pages, page_states, is_builtin)


def _simulate_and_validate_pages(pages: list[Page]) -> PageStates:
    initial_state = PageState(LessonState.create_initial(), variables={})
    # The generator is lazy, so a lesson that is too costly fails before its later pages are simulated.
    transitions = _simulate_pages(pages, first_index=0, state=initial_state)
    page_states = []
    total_cost = 0
    for page_index, transition in enumerate(transitions):
        page = pages[page_index]
        with prefix_errors(f"page {page_index + 1}"):
            context_before = transition.before.create_context()
            context_after = transition.after.create_context() if page.is_interactive else context_before
            _validate_expressions(page, context_before, context_after)
            total_cost += _compute_simulation_cost(context_after.session)
            validate_simulation_cost(total_cost)
        page_states.append(transition)
    return page_states


def _simulate_pages(pages: list[Page], first_index: int, state: PageState) -> Iterator[PageTransition]:
    """Yield the states of each page from `first_index` on, starting from `state`."""
    for page_number, page in enumerate(pages[first_index:], start=first_index + 1):
        with prefix_errors(f"page {page_number}"):
            before = PageState(state.lesson_state.apply_setup(page.setup), state.variables)
            task_result = PageState(before.lesson_state.apply_setup(page.task), state.variables)
            state = _evaluate_variables(page, task_result)
        yield PageTransition(before, after=state)


def _evaluate_variables(page: Page, state: PageState) -> PageState:
    """Return `state` with the values of the page's `remember` table added."""
    if not page.variables:
        return state
    context = state.create_context()
    new_variables = {name: context.evaluate_expression(expression) for name, expression in page.variables.items()}
    return PageState(state.lesson_state, state.variables | new_variables)


def _validate_expressions(page: Page, context_before: ExpressionContext, context_after: ExpressionContext) -> None:
    """Evaluate the page's expressions, so that an invalid one raises `InputError`. A false claim is not an error."""
    for template in (page.text, *page.choices):
        context_before.render_template(template)
    context_after.render_template(page.reply)
    find_false_claims(page, context_after)
    # An answer may depend on a figure's results, which have no runs yet.
    if page.choices and context_after.figure_results is None:
        get_correct_choice(page, context_after)


def _compute_simulation_cost(session: Session) -> int:
    """Return steps × agents × arms."""
    return sum(len(timeline) * timeline.problem.arms for timeline in session.timelines)


def _create_empty_results(figure: Figure | None, session: Session) -> Results | None:
    if figure is None or not figure.agents:
        return None
    problem = session.timeline.problem
    if figure.name:  # A named figure defines its own problem.
        problem = figure.create_problem({})
    return Results(figure.create_experiment(problem, session.timeline.seed))
