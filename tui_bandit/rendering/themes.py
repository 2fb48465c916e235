"""Themes, which map each text style to a color. docs/files.md describes their files."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple, Self

from platformdirs import user_config_path
from rich.color import Color, ColorParseError, ColorSystem, blend_rgb
from rich.style import Style

from ..engine.errors import InputError, create_unknown_name_error, quote_text
from .styled_text import DIMMED_STYLES, SERIES_STYLES, SHADED_STYLES, TextStyle

_TEXT_STYLES_BY_KEY = {
    "text": TextStyle.TEXT,
    "muted": TextStyle.MUTED,
    "faint": TextStyle.FAINT,
    "accent": TextStyle.ACCENT,
    "warning": TextStyle.WARNING,
    "true": TextStyle.TRUE,
    "estimate": TextStyle.ESTIMATE,
    "explore": TextStyle.EXPLORE,
    "count": TextStyle.COUNT,
    "reward": TextStyle.REWARD,
}
_BOLD_STYLES = (TextStyle.STRONG, TextStyle.ACCENT, TextStyle.BADGE, TextStyle.WARNING)
_BAND_OPACITY = 0.12
_DIMMED_OPACITY = 0.6


class Theme(NamedTuple):
    """A complete set of colors.

    Attributes:
        name: The file's stem, in lower case.
        colors: The color for each key of the [colors] table, except `series`.
        series: The colors of a chart's series, which repeat if there are too few.
        has_thick_curves: Whether charts draw series in solid blocks instead of braille dots.
    """

    name: str
    colors: dict[str, Color]
    series: tuple[Color, ...]
    has_thick_curves: bool = False

    def build_styles(self) -> dict[str, Style]:
        """Return the Rich style for each `TextStyle`."""
        styles: dict[str, Style] = {}
        for text_style, color in self._compute_foreground_colors().items():
            style = Style(color=color, bgcolor=self.colors["background"])
            if text_style in _BOLD_STYLES:
                style += Style(bold=True)
            if text_style == TextStyle.BADGE:
                style += Style(reverse=True)
            if text_style in DIMMED_STYLES.values() and self.colors["background"].is_default:
                style += Style(dim=True)
            styles[text_style] = style

        # A band is a solid tint if the background is known, and otherwise a pattern in the faint color.
        tint = self._blend_with_background(self.colors["text"], _BAND_OPACITY)
        styles[TextStyle.BAND] = styles[TextStyle.FAINT] + Style(color=tint, bgcolor=tint)
        for text_style, shaded_style in SHADED_STYLES.items():
            styles[shaded_style] = styles[text_style] + Style(bgcolor=tint)

        # A dialog's input has the same tint, or else an underline.
        input_style = Style(bgcolor=tint, underline=tint is None)
        styles[TextStyle.INPUT] = styles[TextStyle.TEXT] + input_style
        styles[TextStyle.PLACEHOLDER] = styles[TextStyle.MUTED] + input_style + Style(dim=tint is None)
        styles[TextStyle.BACKDROP] = styles[TextStyle.FAINT] + Style(dim=self.colors["faint"].is_default)
        return styles

    def _compute_foreground_colors(self) -> dict[TextStyle, Color]:
        colors = {text_style: self.colors[key] for key, text_style in _TEXT_STYLES_BY_KEY.items()}
        for index, series_style in enumerate(SERIES_STYLES):
            colors[series_style] = self.series[index % len(self.series)]
        for series_style in SERIES_STYLES:
            color = colors[series_style]
            colors[DIMMED_STYLES[series_style]] = self._blend_with_background(color, _DIMMED_OPACITY) or color
        colors[TextStyle.STRONG] = colors[TextStyle.TEXT]
        colors[TextStyle.BADGE] = colors[TextStyle.ACCENT]
        return colors

    def _blend_with_background(self, color: Color, opacity: float) -> Color | None:
        """Return the blend, or None on the terminal's own background, whose RGB value is unknown."""
        background = self.colors["background"]
        if background.is_default:
            return None
        return Color.from_triplet(blend_rgb(background.get_truecolor(), color.get_truecolor(), opacity))


NO_COLOR_THEME = Theme(
    name="no colour",
    colors=dict.fromkeys(("background", *_TEXT_STYLES_BY_KEY), Color.default()),
    series=(Color.default(),),
)


class ThemeRegistry:
    """The built-in themes and the user's themes. A user's theme replaces a built-in theme of the same name.

    Attributes:
        themes: The valid themes, by name.
        load_errors: The error message for each invalid theme file, by name.
    """

    def __init__(self) -> None:
        self.themes: dict[str, Theme] = {}
        self.load_errors: dict[str, str] = {}
        for path in _list_builtin_theme_paths():  # The tests validate these against the schema.
            self._add_theme(path.stem, tomllib.loads(path.read_text("utf-8")))
        for path in sorted(get_user_theme_directory().glob("*.toml")):
            from .theme_file import read_theme_table

            name = path.stem.lower()
            try:
                self._add_theme(name, read_theme_table(path))
            except InputError as error:
                self.load_errors[name] = f"Theme {path}: {error}"

    def get_theme(self, name: str) -> Theme:
        """Return the theme called `name`, ignoring case and a ".toml" suffix.

        Raises:
            InputError: No theme has that name, or its file is invalid.
        """
        name = name.lower().removesuffix(".toml")
        if name in self.load_errors:
            raise InputError(self.load_errors[name])
        if name not in self.themes:
            raise create_unknown_name_error("theme", name, self.themes)
        return self.themes[name]

    def select_initial_theme(self, name: str | None, color_system: ColorSystem, has_color: bool) -> Theme:
        """Return the theme called `name`, or else the default for the terminal. An unknown name is always an error."""
        default_name = "terminal" if color_system == ColorSystem.STANDARD else "dark"
        theme = self.get_theme(name) if name else self.themes[default_name]
        return theme if has_color else NO_COLOR_THEME

    def prepare_for_visitors(self, selected_name: str | None) -> Self:
        """Validate `selected_name`, then discard `load_errors`, which would show visitors the host's file paths."""
        if selected_name:
            self.get_theme(selected_name)
        self.load_errors = {}
        return self

    def get_next_theme(self, theme: Theme) -> Theme:
        """Return the theme after `theme`, wrapping around at the end."""
        names = list(self.themes)
        next_index = (names.index(theme.name) + 1) % len(names)
        return self.themes[names[next_index]]

    def _add_theme(self, name: str, table: dict[str, Any]) -> None:
        """Add the theme of a valid theme file's `table`, or raise InputError if a color cannot be parsed."""
        base_theme = self._get_base_theme(is_dark=table.get("dark", True))
        colors = dict(base_theme.colors)
        series = base_theme.series
        for key, value in table["colors"].items():
            if key == "series":
                series = tuple(_parse_color(key, text) for text in value)
            else:
                colors[key] = _parse_color(key, value)
        self.themes[name] = Theme(name, colors, series, table.get("thick_curves", False))

    def _get_base_theme(self, is_dark: bool) -> Theme:
        """Return the theme that supplies the colors that a file omits."""
        base_name = "dark" if is_dark else "light"
        return self.themes.get(base_name, NO_COLOR_THEME)


def get_user_theme_directory() -> Path:
    return user_config_path("tui-bandit", appauthor=False) / "themes"


def _list_builtin_theme_paths() -> list[Path]:
    """Return the built-in theme files, starting with dark and light because the others inherit from them."""
    package_directory = Path(__file__).parent.parent
    theme_directory = package_directory / "themes"
    if not theme_directory.is_dir():
        # A wheel has the directory inside the package, and a checkout has it beside the package.
        theme_directory = package_directory.parent / "themes"
    return sorted(theme_directory.glob("*.toml"), key=lambda path: (path.stem != "dark", path.stem != "light", path))


def _parse_color(key: str, text: str) -> Color:
    try:
        return Color.parse(text)
    except (ColorParseError, ValueError):  # Rich raises ValueError for an empty component, as in rgb(,,).
        from .theme_file import COLOR_DESCRIPTION

        raise InputError(f"{key} must be {COLOR_DESCRIPTION}, not {quote_text(text)}.") from None
