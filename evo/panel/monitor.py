"""The right side of the page: a run as it goes, its result, its report and a replay."""

import asyncio
import base64
import time
from functools import partial
from pathlib import Path
from urllib.parse import quote

from nicegui import ui

from evo.core.errors import InputError
from evo.panel.launcher import Launcher
from evo.panel.widgets import BOX, attempt, notice, show_text
from evo.report.fitness_charts import fitness_chart
from evo.storage import Run
from evo.storage.history import History
from evo.storage.lines import LOG, LineReader
from evo.storage.run import CONFIG
from evo.study.conclusion import conclusion
from evo.study.summary import values_table

REFRESH_SECONDS = 0.3
MOST_SECONDS = 0.1  # of reading at one go, so that the page stays responsive


class Follower:
    """Follows a log while another process writes it, and reads each line once.

    Attributes:
        games: how many games of any phase it has seen.
    """

    def __init__(self, run: Run) -> None:
        self.run, self.history, self.games = run, History(run.objective), 0
        self._log = LineReader(run.folder / LOG)

    def advance(self) -> bool:
        """Read on; whether there was anything new."""
        before, deadline = self.games, time.monotonic() + MOST_SECONDS
        for block in self._log.read():
            self.games += int(block.done.sum())
            if block.request.phase == "search":
                self.history.add(block)
            if time.monotonic() > deadline:
                break
        return self.games > before


class Monitor:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._folder: Path | None = None
        self._follower: Follower | None = None
        self._state: tuple[bool, bool] | None = None
        self._picker = ui.select([], label="Run", on_change=self._pick).props(BOX).classes("w-full")
        with ui.row().classes("w-full items-center gap-2"):
            self._spinner = ui.spinner(size="sm")
            self._status = ui.label().props("role=status").classes("grow text-gray-600")
            self._stop = ui.button("Stop", icon="stop", on_click=launcher.stop).props("outline")
            self._resume = ui.button("Resume", icon="play_arrow", on_click=self._go_on)
        self._answer = ui.label().classes("w-full text-lg font-medium break-words")
        self._values = ui.table(rows=[], row_key="Parameter").props("flat dense")
        self._values.classes("w-full max-h-80")
        self._problem = notice()
        # Only matplotlib's SVG goes here. Its text is escaped, and sanitizing drops its markers.
        self._chart = ui.html(sanitize=False).classes("w-full *:w-full *:h-auto")
        with ui.row().classes("w-full items-center gap-2"):
            self._report = ui.button("Open report").props("target=_blank")
            ui.space()
            self._seed = ui.input("Replay seed").props(BOX).classes("w-28")
            self._watch = ui.button("Replay", on_click=self._replay).props("outline")
        self._gif = ui.element("img").props("alt=Replay").classes("max-w-full self-center")
        self.show_current()
        ui.timer(REFRESH_SECONDS, self._refresh)

    def show_current(self) -> None:
        self._show(self._launcher.current)

    def _pick(self) -> None:
        folder = self._launcher.runs().get(self._picker.value)
        if folder and folder != self._folder:
            self._show(folder)

    def _show(self, folder: Path | None) -> None:
        self._folder, self._follower, self._state = folder, None, None
        self._gif.visible = False
        names = dict.fromkeys([*self._launcher.runs(), *([folder.name] if folder else [])])
        self._picker.set_options(list(names), value=folder.name if folder else None)
        self._report.props["href"] = f"report/{quote(folder.name)}" if folder else ""
        self._refresh()

    def _refresh(self) -> None:
        try:
            self._update()
        except (ValueError, LookupError, OSError) as error:  # a damaged or deleted folder
            self._show(None)
            show_text(self._problem, f"That run cannot be read: {error}")

    def _update(self) -> None:
        is_ours = self._folder is not None and self._folder == self._launcher.current
        is_running = is_ours and self._launcher.is_busy
        run = Run(self._folder) if self._folder and (self._folder / CONFIG).exists() else None
        if run and run.kind == "run" and not self._follower:
            self._follower, self._state = Follower(run), None
        has_news = self._follower is not None and self._follower.advance()
        state = (is_running, bool(run and run.is_finished))
        if state != self._state:
            show_text(self._problem, self._launcher.error_output() if is_ours else "")
        if has_news or state != self._state:
            self._state = state
            self._display(run, is_running)

    def _display(self, run: Run | None, is_running: bool) -> None:
        follower, is_finished = self._follower, bool(run and run.is_finished)
        self._status.text = self._status_text(run, is_running)
        self._spinner.visible = self._stop.visible = is_running
        self._resume.visible = bool(follower) and not is_running and not is_finished
        self._report.visible = run is not None
        self._watch.visible = self._seed.visible = bool(follower) and is_finished
        self._chart.visible = follower is not None
        result = run.result if run and follower and is_finished else None
        show_text(self._answer, conclusion(result, run.objective) if run and result else "")
        self._values.visible = bool(result)
        if run and result:
            header, *rows = values_table(run)
            self._values.columns = [
                {"name": h, "label": h, "field": h, "align": "left"} for h in header
            ]
            self._values.rows = [dict(zip(header, row, strict=True)) for row in rows]
        if run and follower:
            chart = fitness_chart(run, 0, follower.history.steps)
            self._chart.content = chart.render("svg").decode()

    def _status_text(self, run: Run | None, is_running: bool) -> str:
        if run is None:
            return "Starting…" if is_running else "Press Start, or pick an earlier run."
        state = "Running" if is_running else "Finished" if run.is_finished else "Stopped"
        return f"{state}: {self._follower.games:,} games" if self._follower else state

    def _go_on(self) -> None:
        if self._folder and attempt(self._problem, partial(self._launcher.resume, self._folder)):
            self._refresh()

    async def _replay(self) -> None:
        folder, seed = self._folder, str(self._seed.value or "").strip()
        assert folder
        self._watch.props("loading")
        try:
            gif = await asyncio.to_thread(self._launcher.replay, folder, seed)
        except InputError as error:
            show_text(self._problem, str(error))
            return
        finally:
            self._watch.props(remove="loading")
        show_text(self._problem, "")
        self._gif.props["src"] = f"data:image/gif;base64,{base64.b64encode(gif).decode()}"
        self._gif.visible = folder == self._folder
