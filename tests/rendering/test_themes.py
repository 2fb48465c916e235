"""Loading built-in and user themes."""

import tomllib
from pathlib import Path

import pytest
from rich.color import Color

from tests.support.toml_files import install_theme
from tui_bandit.engine.errors import InputError
from tui_bandit.rendering.themes import ThemeRegistry

RELEASED_THEME_DIRECTORY = Path(__file__).parents[1] / "data/format-1/themes"


def linearize_srgb(channel):
    if channel <= 0.04045:
        return channel / 12.92
    return ((channel + 0.055) / 1.055) ** 2.4


def compute_relative_luminance(color):
    red, green, blue = map(linearize_srgb, color.get_truecolor().normalized)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def compute_contrast_ratio(foreground, background):
    """Return the WCAG contrast ratio."""
    darker, lighter = sorted(map(compute_relative_luminance, (foreground, background)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize(
    ("name", "minimum_ratio"),
    [("dark", 4.5), ("light", 4), ("colorblind", 4.5), ("projector", 6)],
)
def test_builtin_theme_has_sufficient_contrast(name, minimum_ratio):
    theme = ThemeRegistry().get_theme(name)
    text_colors = [color for key, color in theme.colors.items() if key not in ("background", "faint")]

    for color in [*text_colors, *theme.series]:
        assert compute_contrast_ratio(color, theme.colors["background"]) >= minimum_ratio


@pytest.mark.parametrize("name", ["docs-example", "every-key"])
def test_released_theme_loads_with_every_value(name):
    content = (RELEASED_THEME_DIRECTORY / f"{name}.toml").read_text("utf-8")
    expected = tomllib.loads(content)
    expected_series = expected["colors"].pop("series")
    install_theme(name, content)

    theme = ThemeRegistry().get_theme(name)

    assert theme.series == tuple(map(Color.parse, expected_series))
    for key, color_text in expected["colors"].items():
        assert theme.colors[key] == Color.parse(color_text)


def test_user_theme_replaces_the_builtin_theme_of_the_same_name_in_any_case():
    install_theme("Projector", '[colors]\ntrue = "#FF0000"')

    theme = ThemeRegistry().get_theme("PROJECTOR")

    assert theme.colors["true"].triplet == (255, 0, 0)


def test_theme_accepts_a_byte_order_mark_crlf_and_capitalized_keys():
    install_theme("mine", '\ufeffdark = false\r\n[Colors]\r\nTrue = "#FF0000"\r\n')

    theme = ThemeRegistry().get_theme("mine")

    assert theme.colors["true"].triplet == (255, 0, 0)


@pytest.mark.parametrize(("content", "base_name"), [("", "dark"), ("dark = false", "light")])
def test_omitted_colors_come_from_the_base_theme(content, base_name):
    install_theme("mine", content)

    registry = ThemeRegistry()

    assert registry.get_theme("mine").colors == registry.get_theme(base_name).colors


@pytest.mark.parametrize(
    ("content", "expected_reason"),
    [
        pytest.param("[colors\n", "line 1", id="syntax"),
        pytest.param('[colors]\ntext = "blurple"', "text must be a colour", id="unknown color"),
        pytest.param('[colors]\ntext = "rgb(,,)"', "text must be a colour", id="empty RGB components"),
        pytest.param('[colors]\ntext = "rgb(1,2 3,4)"', "text must be a colour", id="space in an RGB component"),
        pytest.param("[colors]\ntrue = 3", "true must be a colour", id="numeric color"),
        pytest.param('[colors]\nestimat = "red"', "Did you mean estimate?", id="misspelled key"),
        pytest.param("[colors]\nseries = []", "series must be a list", id="empty series"),
        pytest.param("colors = 3", "[colors]", id="colors is not a table"),
        pytest.param('dark = "no"', "dark must be true or false", id="dark is not a boolean"),
        pytest.param("version = 2", "version 1", id="unsupported version"),
        pytest.param(b"\xff\xfe", "UTF-8", id="encoding"),
        pytest.param("#" * 200_000, "at most", id="file size"),
    ],
)
def test_invalid_theme_is_reported_with_its_path_and_reason(content, expected_reason):
    path = install_theme("mine", content)
    registry = ThemeRegistry()

    with pytest.raises(InputError) as raised:
        registry.get_theme("mine")

    assert str(path) in str(raised.value)
    assert expected_reason in str(raised.value)
