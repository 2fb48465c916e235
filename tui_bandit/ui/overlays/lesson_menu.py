"""The menu from which a lesson is started."""

from typing import TYPE_CHECKING

from ...course.lesson_catalog import read_lesson_titles
from ..context import HostScreen
from ..dialogs.menu import MenuDialog, MenuItem

if TYPE_CHECKING:
    from ...course.lesson import Lesson


async def open_lesson_menu(screen: HostScreen, title: str) -> None:
    """Open the menu over `screen`, with the first uncompleted lesson highlighted."""
    context = screen.context
    completed_names = context.role.list_completed_lessons()
    lesson_titles = read_lesson_titles()

    items = []
    custom_lesson = context.startup_lesson
    if custom_lesson is not None and not custom_lesson.is_builtin:
        items.append(MenuItem(f"     {custom_lesson.name}", custom_lesson.title, custom_lesson))
    for number, (name, lesson_title) in enumerate(lesson_titles.items(), start=1):
        checkmark = "✓" if name in completed_names else " "
        items.append(MenuItem(f"{checkmark} {number:2} {name}", lesson_title, name))

    def start_lesson(selection: "str | Lesson") -> None:
        from ...course.lesson import load_lesson  # Not needed to open the menu.

        if isinstance(selection, str):
            selection = load_lesson(selection)
        context.start_lesson(selection)

    uncompleted_names = (name for name in lesson_titles if name not in completed_names)
    highlighted_name = next(uncompleted_names, None)
    await screen.open_dialog(MenuDialog(title, items, highlighted_name), start_lesson)
