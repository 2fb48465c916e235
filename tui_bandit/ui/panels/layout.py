"""The position and size of each panel of the main screen, for any terminal size. All sizes are in cells."""

from typing import NamedTuple

from ...rendering.styled_text import Line, create_blank
from .border import BORDER_SIZE

ARM_PANEL_NAMES = ("values", "outlook", "counts")  # From left to right.

_MIN_WIDE_WIDTH = 72  # From this width, Counts is displayed and a plot is beside the Step panel.
_MIN_WIDTH_FOR_OUTLOOK = 56
_MIN_WIDTH_FOR_HEADER = 100
_MIN_HEIGHT_FOR_HEADER = 26

# Fractions of the total width.
_COUNTS_FRACTION = 0.19
_WIDE_OUTLOOK_FRACTION = 0.355
_NARROW_OUTLOOK_FRACTION = 0.45
_STEP_FRACTION = 0.39

# Fractions of the total height.
_MAX_UPPER_FRACTION = 0.62

_MAX_ROW_HEIGHT = 4
_MIN_VISIBLE_ARM_COUNT = 4  # The Step panel gets its full height only if this many arms fit above it.
_PREFERRED_VISIBLE_ARM_COUNT = 10  # This many arms may exceed `_MAX_UPPER_FRACTION`.

_MIN_STEP_WIDTH = 43
_MAX_STEP_WIDTH = 70
MIN_STEP_HEIGHT = 7  # Below this, the Step panel takes the full width, and has one line per phase.
_MIN_COMPACT_STEP_HEIGHT = 3
_STEP_HEIGHT = 10
_WIDE_STEP_HEIGHT = 12
_MIN_PLOT_HEIGHT = 8


class Layout(NamedTuple):
    """Panel sizes, including borders. A panel with a width or a height of 0 is omitted.

    Attributes:
        arm_panel_widths: The widths of the arm panels: Values, Outlook and Counts.
        upper_height: The height of the arm panels.
        visible_arm_count: The number of arms that fit without scrolling.
        row_height: The number of lines per arm.
        has_header_row: Whether the column labels have their own row.
        lower_height: The height of the area below the arm panels.
        step_width: The width of the Step panel.
        step_height: The height of the Step panel. A plot fills the remaining height below it.
        is_enlarged: Whether one arm panel fills the area.
    """

    arm_panel_widths: tuple[int, int, int]
    upper_height: int
    visible_arm_count: int
    row_height: int
    has_header_row: bool
    lower_height: int
    step_width: int
    step_height: int
    is_enlarged: bool = False

    @property
    def top_padding(self) -> int:
        """The number of blank lines above the first arm, which center the arms in an enlarged panel."""
        if not self.is_enlarged:
            return 0
        used_height = BORDER_SIZE + self.has_header_row + self.visible_arm_count * self.row_height
        return max(self.upper_height - used_height, 0) // 2

    @property
    def first_row_top(self) -> int:
        """The index, among a panel's lines, of the first arm's first line."""
        return 1 + self.has_header_row + self.top_padding

    @property
    def text_line_index(self) -> int:
        """The index, among an arm's lines, of the line that has its numbers."""
        return self.row_height // 2

    def pad_row(self, line: Line, spacer: Line) -> list[Line]:
        """Return an arm's lines: `line` at `text_line_index`, and `spacer` elsewhere."""
        lines = [spacer] * self.row_height
        lines[self.text_line_index] = line
        return lines

    def thicken_bar(self, bar: Line) -> list[Line]:
        """Return an arm's lines, all of which are `bar` except a blank one that separates it from the arm above."""
        if self.row_height == 1:
            return [bar]
        return [create_blank(len(bar))] + [bar] * (self.row_height - 1)

    def join_row(self, prefix: Line, tracks: list[Line], suffix: Line) -> list[Line]:
        """Indent an arm's `tracks` by the width of `prefix`, and add `prefix` and `suffix` at `text_line_index`."""
        index = self.text_line_index
        track = tracks[index]
        text_line = Line(prefix.cells + track.cells + suffix.cells, prefix.styles + track.styles + suffix.styles)
        if self.row_height == 1:
            return [text_line]
        indent = create_blank(len(prefix))
        lines = [indent + track for track in tracks]
        lines[index] = text_line
        return lines


def compute_layout(width: int, height: int, arm_count: int, fill: bool = True) -> Layout:
    """Divide an area among the panels.

    Args:
        width: The width of the area.
        height: The height of the area.
        arm_count: The number of arms in the problem.
        fill: Whether the arm panels take the whole height if the Step panel does not fit at its full height. If
            False, they leave at least a compact Step panel, unless too few arms would remain.
    """
    has_header_row = height >= _MIN_HEIGHT_FOR_HEADER and width >= _MIN_WIDTH_FOR_HEADER
    overhead = BORDER_SIZE + int(has_header_row)  # Lines of an arm panel that display no arm.
    row_capacity = height - _STEP_HEIGHT - overhead
    compact_row_capacity = height - _MIN_COMPACT_STEP_HEIGHT - overhead
    min_visible_arm_count = min(arm_count, _MIN_VISIBLE_ARM_COUNT)
    row_height = 1
    if row_capacity >= min_visible_arm_count:
        max_row_count = max(_PREFERRED_VISIBLE_ARM_COUNT, round(height * _MAX_UPPER_FRACTION) - overhead)
        visible_arm_count = min(arm_count, row_capacity, max_row_count)
        spare_height = min(int(height * _MAX_UPPER_FRACTION), height - _WIDE_STEP_HEIGHT) - overhead
        row_height = min(max(spare_height // arm_count, 1), _MAX_ROW_HEIGHT)
        upper_height = overhead + visible_arm_count * row_height
        lower_height = height - upper_height
    elif not fill and compact_row_capacity >= min_visible_arm_count:
        visible_arm_count = min(arm_count, compact_row_capacity)
        upper_height = overhead + visible_arm_count
        lower_height = height - upper_height
    else:
        visible_arm_count = min(arm_count, max(height - overhead, 1))
        upper_height = height if fill else min(visible_arm_count + overhead, height)
        lower_height = 0

    step_width, step_height = _compute_step_panel_size(width, lower_height)
    return Layout(
        arm_panel_widths=_compute_arm_panel_widths(width),
        upper_height=upper_height,
        visible_arm_count=visible_arm_count,
        row_height=row_height,
        has_header_row=has_header_row,
        lower_height=lower_height,
        step_width=step_width,
        step_height=step_height,
    )


def compute_enlarged_layout(panel_name: str, width: int, height: int, arm_count: int) -> Layout:
    """Give a whole area to one of `ARM_PANEL_NAMES`, with as many lines for each arm as fit."""
    has_header_row = height >= _MIN_HEIGHT_FOR_HEADER and width >= _MIN_WIDE_WIDTH
    line_count = max(height - BORDER_SIZE - has_header_row, 1)
    values_width, outlook_width, counts_width = (width if name == panel_name else 0 for name in ARM_PANEL_NAMES)
    return Layout(
        arm_panel_widths=(values_width, outlook_width, counts_width),
        upper_height=height,
        visible_arm_count=min(arm_count, line_count),
        row_height=max(line_count // arm_count, 1),
        has_header_row=has_header_row,
        lower_height=0,
        step_width=0,
        step_height=0,
        is_enlarged=True,
    )


def _compute_arm_panel_widths(width: int) -> tuple[int, int, int]:
    outlook_width = 0
    counts_width = 0
    if width >= _MIN_WIDE_WIDTH:
        outlook_width = round(width * _WIDE_OUTLOOK_FRACTION)
        counts_width = round(width * _COUNTS_FRACTION)
    elif width >= _MIN_WIDTH_FOR_OUTLOOK:
        outlook_width = round(width * _NARROW_OUTLOOK_FRACTION)
    return width - outlook_width - counts_width, outlook_width, counts_width


def _compute_step_panel_size(width: int, lower_height: int) -> tuple[int, int]:
    """Return the Step panel's width and height. It takes all of `lower_height` if no plot fits below it."""
    step_width = width
    step_height = _STEP_HEIGHT
    if width >= _MIN_WIDE_WIDTH and lower_height >= MIN_STEP_HEIGHT:
        step_width = max(_MIN_STEP_WIDTH, min(round(width * _STEP_FRACTION), _MAX_STEP_WIDTH))
        step_height = _WIDE_STEP_HEIGHT
    if lower_height < step_height + _MIN_PLOT_HEIGHT:
        step_height = lower_height
    return step_width, step_height
