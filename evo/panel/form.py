"""The left side of the page: a config's ranges and tuner values."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from evo.core.errors import InputError
from evo.panel.draft import Draft, Field, configs_in
from evo.panel.launcher import Launcher
from evo.panel.widgets import BOX, attempt, heading, notice, show_text
from evo.study.text import values_text

_NO_CONFIGS = "There is no YAML file here or in configs/. Make one with: python -m evo.init"


class Form:
    def __init__(self, launcher: Launcher, on_start: Callable[[], None]) -> None:
        self._launcher, self._on_start = launcher, on_start
        self._draft: Draft | None = None
        names = list(configs_in(launcher.folder))
        first = next((n for n in names if n.endswith("paper.yaml")), names[0] if names else None)
        self._picker = ui.select(names, label="Config", value=first).props(BOX).classes("w-full")
        self._picker.on_value_change(self._open)
        self._fields = ui.column().classes("w-full gap-2")
        with ui.column().classes("w-full gap-2 py-2 sticky bottom-0 z-10 bg-white"):
            self._problem = notice()
            with ui.row().classes("w-full items-center gap-2 no-wrap"):
                self._start = ui.button("Start", icon="play_arrow", on_click=self._begin)
                self._start.classes("shrink-0 sm:mr-12")
                self._name = ui.input("Save as").props(BOX).classes("flex-1 min-w-0")
                self._save = ui.button("Save", on_click=self._store).props("outline")
            self._saved = ui.label().classes("text-sm text-gray-600")
        self._open()

    def _open(self) -> None:
        self._draft = None
        self._fields.clear()
        if attempt(self._problem, self._load):
            self._check()
        else:
            self._fields.clear()
            self._start.enabled = self._save.enabled = False

    def _load(self) -> None:
        path = configs_in(self._launcher.folder).get(self._picker.value)
        if path is None:
            raise InputError(_NO_CONFIGS)
        draft = Draft(path, self._picker.value)
        self._name.value = f"{path.stem}-edited.yaml"
        fixed = f", with {values_text(draft.config.fixed)}" if draft.config.fixed else ""
        with self._fields:
            game = ui.label(f"Game: {draft.config.game_text}{fixed}")
            game.classes("text-sm text-gray-600 break-words w-full")
            heading("Ranges")
            for name, fields in draft.parameter_fields().items():
                with ui.row().classes("w-full items-center gap-x-2 gap-y-0"):
                    ui.label(name).classes("w-full sm:w-32 break-words")
                    for field in fields:
                        self._add(draft, field).classes("flex-1 min-w-0")
            heading("Tuner")
            tuner = ui.select(draft.tuners, label="tuner", value=draft.tuner)
            tuner.props(BOX).classes("w-full")
            options = ui.grid(columns=2).classes("w-full gap-2")
            tuner.on_value_change(lambda event: self._switch(draft, event.value, options))
            self._fill(draft, options, draft.tuner_fields())
            heading("Run")
            self._fill(draft, ui.grid(columns=2).classes("w-full gap-2"), draft.run_fields())
        self._draft = draft

    def _switch(self, draft: Draft, tuner: str, options: ui.element) -> None:
        draft.choose_tuner(tuner)
        options.clear()
        self._fill(draft, options, draft.tuner_fields())
        self._check()

    def _fill(self, draft: Draft, grid: ui.element, fields: list[Field]) -> None:
        with grid:
            for field in fields:
                self._add(draft, field)

    def _add(self, draft: Draft, field: Field) -> ui.element:
        label, edit = field.key[-1], partial(self._edit, draft, field)
        box: ui.element
        if field.text.lower() in field.choices:
            box = ui.select([*field.choices], label=label, value=field.text.lower(), on_change=edit)
        else:
            box = ui.input(label, value=field.text, placeholder=field.hint, on_change=edit)
        box.props["aria-label"] = ".".join(field.key)
        return box.props(BOX)

    def _edit(self, draft: Draft, field: Field, event: Any) -> None:
        draft.type(field, str(event.value or ""))
        self._check()

    def _check(self) -> None:
        assert self._draft
        self._start.enabled = self._save.enabled = attempt(self._problem, self._draft.written)
        show_text(self._saved, "")

    def _begin(self) -> None:
        if self._draft and attempt(self._problem, partial(self._launcher.start, self._draft)):
            self._on_start()

    def _store(self) -> None:
        def save() -> None:
            assert self._draft
            path = self._draft.save(self._name.value or "")
            show_text(self._saved, f"Saved {path.relative_to(self._launcher.folder).as_posix()}")
            self._picker.set_options(list(configs_in(self._launcher.folder)))

        attempt(self._problem, save)
