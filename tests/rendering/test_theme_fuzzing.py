"""Any theme file either loads or is reported with its name."""

from hypothesis import given

from tests.support.fuzzing import BYTE_TOKENS, edit_text
from tests.support.toml_files import install_theme
from tests.support.toml_strategies import create_table_strategy
from tui_bandit.rendering.themes import ThemeRegistry

VALID_CONTENT = b'dark = false\n[colors]\ntext = "#102030"\nseries = ["rgb(1,2,3)", "color(9)", "red"]\n'


def assert_loads_or_names_its_file(content):
    install_theme("generated", content)

    registry = ThemeRegistry()

    if "generated" in registry.themes:
        assert registry.get_theme("generated").build_styles()
    else:
        assert "generated.toml" in registry.load_errors["generated"]


@given(
    top_level_lines=create_table_strategy(["version", "dark"], max_key_count=1),
    color_lines=create_table_strategy(["background", "text", "true", "series", "colors"], max_key_count=2),
)
def test_any_theme_loads_or_has_an_error_that_names_its_file(top_level_lines, color_lines):
    assert_loads_or_names_its_file(f"{top_level_lines}[colors]\n{color_lines}")


@given(content=edit_text([VALID_CONTENT], BYTE_TOKENS))
def test_any_edited_theme_loads_or_has_an_error_that_names_its_file(content):
    assert_loads_or_names_its_file(content)
