"""Small parts that both sides of the page use."""

from collections.abc import Callable

from nicegui import ui

from evo.core.errors import InputError

BOX = "outlined dense"


def heading(text: str) -> None:
    ui.label(text).classes("mt-2 font-semibold text-base")


def notice() -> ui.label:
    """A place for an error's message, hidden while there is none."""
    label = ui.label().props("role=alert")
    label.classes("w-full p-3 rounded bg-red-50 text-red-900 whitespace-pre-wrap break-words")
    show_text(label, "")
    return label


def show_text(label: ui.label, text: str) -> None:
    label.text, label.visible = text, bool(text)


def attempt(problem: ui.label, action: Callable[[], object]) -> bool:
    """Do `action`, showing its error if it has one; whether it went well."""
    try:
        action()
    except InputError as error:
        show_text(problem, str(error))
        return False
    show_text(problem, "")
    return True
