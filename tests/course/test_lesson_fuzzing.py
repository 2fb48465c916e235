"""Any lesson file either loads or raises an error that names the file."""

from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import BYTE_TOKENS, allow_shared_fixtures, edit_text
from tests.support.toml_strategies import PLAUSIBLE_STRINGS, create_table_strategy, format_toml_value
from tui_bandit.course.lesson import load_lesson
from tui_bandit.engine.errors import InputError

OPTIONAL_PAGE_KEYS = [
    "agent", "answer", "arm", "choices", "cover", "expect", "figure", "hidden", "own", "point", "problem", "pulls",
    "remember", "reply", "restart", "seed", "speed", "step", "then", "third", "view", "zoom",
]  # fmt: skip
PLAUSIBLE_LINES = [
    'agent = ["ucb", "gradient"]',
    'agent = "exp3"',
    'agent = "thompson"',
    'figure = "own"',
    'figure = "2.1"',
    'figure = "2.6"',
    "step = 3",
    "third = 2",
    'pulls = "1:2,2"',
    "arm = 9",
    "then = {step = 1}",
    "own = true",
    'problem = {means = [[0, 1], [1, 0]], bandit = "bernoulli"}',
    'choices = [1, "{t}"]\nanswer = "t"',
    'remember = {t = "score(1)", x = "\'a\'"}',
    'expect = "H(1)"',
    "zoom = true",
    'view = "weights"',
]


def format_page(text, body):
    return f"[[page]]\nsay = {format_toml_value(text)}\n{body}\n"


ARBITRARY_BODIES = create_table_strategy(OPTIONAL_PAGE_KEYS, max_key_count=2)
PLAUSIBLE_BODIES = st.lists(st.sampled_from(PLAUSIBLE_LINES), max_size=3).map("\n".join)
PAGES = st.builds(format_page, st.sampled_from(PLAUSIBLE_STRINGS), ARBITRARY_BODIES | PLAUSIBLE_BODIES)


VALID_CONTENT = format_page("Q is {Q(1):2}, **ε** is `{epsilon}`.", "step = 3\nchoices = [1, 2]\nanswer = 1").encode()


def assert_loads_or_names_its_file(directory, content):
    path = directory / "generated.toml"
    path.write_bytes(content)

    try:
        lesson = load_lesson(str(path))
    except InputError as error:
        assert str(error).startswith(f"Lesson {path}: ")
    else:
        assert len(lesson.page_states) == len(lesson.pages)


@allow_shared_fixtures
@given(content=edit_text([VALID_CONTENT], BYTE_TOKENS))
def test_any_edited_lesson_loads_or_raises_an_error_that_names_its_file(tmp_path, content):
    assert_loads_or_names_its_file(tmp_path, content)


@allow_shared_fixtures
@given(pages=st.lists(PAGES, min_size=1, max_size=3))
def test_any_lesson_loads_or_raises_an_error_that_names_its_file(tmp_path, pages):
    assert_loads_or_names_its_file(tmp_path, "".join(pages).encode())
