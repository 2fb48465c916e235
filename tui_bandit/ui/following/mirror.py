"""The mirror of the lecturer's state, and the frames of it that followers with the same kind of window share."""

import time
from itertools import count
from typing import NamedTuple
from weakref import WeakValueDictionary

from rich.color import ColorSystem

from ...classroom.broadcast import Update, UpdateDecoder
from ...rendering.capabilities import TerminalCapabilities
from ...rendering.styled_text import Line
from ...rendering.themes import Theme, ThemeRegistry
from ...simulation.session import Session
from ..panels.block import HitRegion
from ..roles.scene import Scene
from ..terminal.diff_renderer import DiffRenderer
from .screens import MirrorScreen, ViewChoice, create_drawing_context, select_screen_class

_MAX_PLOT_AGE_SECONDS = 1.0  # Bounds the delay of plots while updates arrive faster than frames are drawn.

_frame_ids = count()


class StyleEncoder:
    """Converts styles to escape sequences, for one theme on one kind of terminal."""

    def __init__(self, theme: Theme, color_system: ColorSystem) -> None:
        self.renderer = DiffRenderer(color_system)
        self._style_table = self.renderer.create_style_table(theme.build_styles())

    def convert_line(self, line: Line) -> Line:
        return Line(line.cells, line.styles.translate(self._style_table))


class SharedFrame:
    """Lines with encoded styles. Their difference from an earlier frame is computed once for all followers."""

    def __init__(self, lines: list[Line], style_encoder: StyleEncoder) -> None:
        self.source_lines = lines
        self.style_encoder = style_encoder
        self._lines = [style_encoder.convert_line(line) for line in lines]
        self._frame_id = next(_frame_ids)
        self._output_by_frame_id: dict[int | None, str] = {}

    def render_after(self, previous: "SharedFrame | None") -> str:
        """Return the output that replaces `previous`, or unknown content if it is None."""
        if previous is self:
            return ""
        if previous is not None and previous.style_encoder is not self.style_encoder:
            previous = None
        previous_id = previous._frame_id if previous else None
        if previous_id not in self._output_by_frame_id:
            previous_lines = previous._lines if previous else []
            self._output_by_frame_id[previous_id] = self.style_encoder.renderer.render_change(
                previous_lines, self._lines
            )
        return self._output_by_frame_id[previous_id]


class ViewKey(NamedTuple):
    """Everything besides the scene that determines a frame."""

    screen_class: type[MirrorScreen]
    choice: ViewChoice
    size: tuple[int, int]
    capabilities: TerminalCapabilities
    color_system: ColorSystem
    theme_name: str


class SharedView:
    """The latest frame for one `ViewKey`. Its methods must be called under the key's capabilities."""

    def __init__(self, mirror: "Mirror", key: ViewKey, theme: Theme) -> None:
        self.key = key
        self._mirror = mirror
        self._style_encoder = mirror.get_style_encoder(key, theme)
        context = create_drawing_context(key.size, theme, mirror.theme_registry)
        self._screen = key.screen_class.create(context, mirror.session, mirror.scene)
        self._frame = SharedFrame([], self._style_encoder)
        self._drawn_version = 0
        self._plot_time = 0.0

    @property
    def has_stale_plots(self) -> bool:
        return self._screen.plot_cache.is_stale

    def get_frame(self, *, redraws_plots: bool) -> SharedFrame:
        """Return the frame of the current scene, without its footer row."""
        now = time.monotonic()
        if not self.has_stale_plots:
            self._plot_time = now
        redraws_plots = redraws_plots or now - self._plot_time > _MAX_PLOT_AGE_SECONDS
        if self._drawn_version == self._mirror.version and not (redraws_plots and self.has_stale_plots):
            return self._frame
        self._drawn_version = self._mirror.version
        self._load_scene(self.key.choice)
        if redraws_plots:
            with self._screen.plot_cache.allow_redraw():
                lines = self._screen.compose_lines()
        else:
            lines = self._screen.compose_lines()
        self._frame = SharedFrame(lines[:-1], self._style_encoder)
        return self._frame

    def find_region(self, x: int, y: int) -> HitRegion | None:
        return self._screen.frame.find_region(x, y)

    def simulate_action(self, choice: ViewChoice, action: str, *arguments: object) -> tuple[ViewChoice, Line]:
        """Return the choice that a display action leads to from `choice`, and its message. Nothing is drawn."""
        self._load_scene(choice)
        self._screen.show_message("")
        if self._screen.supports_action(action):
            getattr(self._screen, f"action_{action}")(*arguments)
        choice = self._screen.get_choice()._replace(enlarged_panel=self._screen.enlarged_panel)
        return choice, self._screen.command_message

    def _load_scene(self, choice: ViewChoice) -> None:
        self._screen.load_scene(self._mirror.session, self._mirror.scene, choice)
        self._screen.enlarged_panel = choice.enlarged_panel


class Mirror:
    """The lecturer's run and scene.

    Attributes:
        version: The number of updates that have changed them. While it is 0, neither exists.
    """

    session: Session
    scene: Scene

    def __init__(self, theme_registry: ThemeRegistry) -> None:
        self.theme_registry = theme_registry
        self.version = 0
        self._decoder = UpdateDecoder()
        self._scene_content = b""
        self._views: WeakValueDictionary[ViewKey, SharedView] = WeakValueDictionary()  # Followers hold the references.
        self._style_encoders: dict[tuple[object, ...], StyleEncoder] = {}

    @property
    def screen_class(self) -> type[MirrorScreen]:
        return select_screen_class(self.session, self.scene)

    def apply_update(self, update: Update) -> bool:
        """Apply `update`, and return whether it changed anything."""
        if update.run_content is None and update.scene_content == self._scene_content:
            return False
        self._scene_content = update.scene_content
        self.session, self.scene = self._decoder.decode_update(update)
        self.version += 1
        return True

    def get_view(self, key: ViewKey, theme: Theme) -> SharedView:
        view = self._views.get(key)
        if view is None:
            view = SharedView(self, key, theme)
            self._views[key] = view
        return view

    def get_style_encoder(self, key: ViewKey, theme: Theme) -> StyleEncoder:
        encoder_key = (key.capabilities, key.color_system, key.theme_name)
        if encoder_key not in self._style_encoders:
            self._style_encoders[encoder_key] = StyleEncoder(theme, key.color_system)
        return self._style_encoders[encoder_key]
