"""The command palette: a menu of the keymap's actions."""

from collections.abc import Callable

from .. import keymap
from .menu import MenuDialog, MenuItem


def create_palette(supports_key: Callable[[keymap.KeyBinding], bool]) -> MenuDialog:
    """Return a menu of the keys for which `supports_key` returns true. Its result is a Textual action string."""
    items = [
        MenuItem(binding.description, binding.label, binding.action)
        for binding in keymap.BINDINGS_BY_ACTION.values()
        if supports_key(binding) and binding.action != "open_palette"
    ]
    return MenuDialog("Commands", items)
