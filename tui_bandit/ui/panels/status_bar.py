"""The status line at the top of a screen, and the footer at the bottom."""

from typing import NamedTuple

from textual.geometry import Region

from ...engine.spec import Spec
from ...rendering.drawing_cache import cache_drawing
from ...rendering.styled_text import Line, TextStyle, add_left_margin, create_blank
from .. import keymap
from .block import Block, Button, HitRegion

_HINT_GAP = 2
_KEEP_ALL = 9  # Above every `drop_priority`.
# Pairs of (gap between items, highest `drop_priority` displayed), from the widest line to the narrowest.
_STATUS_FORMATS = ((3, _KEEP_ALL), (2, _KEEP_ALL), (2, 3), (2, 2), (2, 1), (1, 1), (1, 0))


class StatusItem(NamedTuple):
    """A part of the status line.

    Attributes:
        line: The text.
        drop_priority: In a narrow terminal, items with the highest value are dropped first. 0 is never dropped.
        button: What the mouse does over the text, if anything.
    """

    line: Line
    drop_priority: int = 0
    button: Button | None = None


@cache_drawing
def create_agent_items(spec: Spec) -> list[StatusItem]:
    """Return items for the algorithm's title and its parameters. A parameter with no key may be dropped."""
    items = [StatusItem(TextStyle.BADGE(f" {spec.title} "), button=Button(action="pick_algorithm"))]
    for parameter, value in spec.get_displayed_settings():
        assignment = TextStyle.STRONG(parameter.format_assignment(value))
        wheel_keys = (parameter.key, parameter.key.upper()) if parameter.key else None
        button = Button(action=f"open_settings({parameter.name!r})", wheel_keys=wheel_keys)
        items.append(StatusItem(assignment, drop_priority=0 if parameter.key else 1, button=button))
    return items


def draw_status_line(items: list[StatusItem], seed: int | None, width: int) -> Block:
    """Draw as many of `items` as fit in `width` cells, with any `seed` at the right."""
    seed_label = Line() if seed is None else TextStyle.MUTED(f" seed {seed} ")
    for gap, max_drop_priority in _STATUS_FORMATS:
        kept_items = [item for item in items if item.drop_priority <= max_drop_priority]
        items_width = sum(len(item.line) + gap for item in kept_items) - gap
        if items_width + len(seed_label) <= width:
            break
    block = _join_items(kept_items, gap)
    (line,) = block.lines
    if len(line) <= width:
        return block._replace(lines=[line.fit_width(max(width - len(seed_label), len(line))) + seed_label])
    # Clip at the left, because the last remaining item is the step number, which is the most important.
    return Block([line.slice_cells(len(line) - width, len(line))], block.translate_regions(width - len(line), 0))


def _join_items(items: list[StatusItem], gap: int) -> Block:
    regions = []
    left = 0
    for item in items:
        item_width = len(item.line)
        if item.button is not None:
            regions.append(HitRegion(Region(left, 0, item_width, 1), item.button))
        left += item_width + gap
    return Block([create_blank(gap).join(item.line for item in items)], tuple(regions))


@cache_drawing
def create_parameter_hints(spec: Spec, verb: str = "adjust") -> list[Line]:
    """Return a footer hint, such as "e/E adjust ε", for each displayed parameter that has a key."""
    hints = []
    for parameter, _ in spec.get_displayed_settings():
        if parameter.key:
            key_labels = f"{parameter.key}/{parameter.key.upper()}"
            hints.append(keymap.format_hint(key_labels, f"{verb} {parameter.symbol}"))
    return hints


def draw_footer(message: Line, hints: list[Line], pinned_hints: list[Line], width: int) -> list[Line]:
    """Draw `message`, or the `hints` that fit if it is empty, with `pinned_hints` at the right.

    Returns:
        One line, or several if `message` wraps.
    """
    suffix = create_blank(_HINT_GAP).join(pinned_hints) + create_blank(1)
    if message:
        return _draw_message(message, suffix, width)
    return [_draw_hints(tuple(hints), width - len(suffix)) + suffix]


def _draw_message(message: Line, suffix: Line, width: int) -> list[Line]:
    lines = add_left_margin(message.wrap_words(width - 2))
    if len(lines[-1]) + _HINT_GAP + len(suffix) <= width:
        lines[-1] = lines[-1].fit_width(width - len(suffix)) + suffix
    return lines


@cache_drawing
def _draw_hints(hints: tuple[Line, ...], width: int) -> Line:
    line = create_blank(1)
    for hint in hints:
        if not hint:
            continue
        if len(line) + len(hint) + _HINT_GAP > width:
            break
        line += hint + create_blank(_HINT_GAP)
    return line.fit_with_ellipsis(width)
