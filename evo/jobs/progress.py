"""Telling the user how far a run has come, on stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

LINE_EVERY = 10.0  # seconds


class Progress:
    """Is told how far the work has come, and shows nothing."""

    def update(self, phase: str, done: int, total: int | None) -> None:
        """So many games are `done`. Those of the first call are from before this process."""


class _Lines(Progress):
    """A plain line now and then, for log files and notebooks."""

    def __init__(self) -> None:
        self._total: int | None = None
        self._before: int | None = None
        self._done = self._played = 0
        self._began = self._shown = time.monotonic()

    def update(self, phase: str, done: int, total: int | None) -> None:
        self._before = done if self._before is None else self._before
        self._done, self._played, self._total = done, done - self._before, total
        self._show(phase)

    def _status(self) -> str:
        if self._total is None:
            return f"{self._done:,} games"
        status = f"{self._done:,} of {self._total:,} games"
        if not self._played:
            return status
        left = max(self._total - self._done, 0) * (time.monotonic() - self._began) / self._played
        return f"{status}, {timedelta(seconds=round(left))} left"

    def _show(self, phase: str) -> None:
        if time.monotonic() - self._shown > LINE_EVERY:
            self._shown = time.monotonic()
            print(f"{phase}: {self._status()}", file=sys.stderr, flush=True)


class _Bar(_Lines):
    def __init__(self) -> None:
        from rich import console, progress

        super().__init__()
        columns: list[Any] = ["{task.description}", progress.BarColumn(), "{task.fields[status]}"]
        stderr = console.Console(stderr=True)
        self.bar = progress.Progress(*columns, console=stderr, transient=True)
        self._task = self.bar.add_task("starting", total=None, status="")

    def _show(self, phase: str) -> None:
        done, total, status = self._done, self._total, self._status()
        self.bar.update(self._task, description=phase, completed=done, total=total, status=status)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar with the time left on a terminal; elsewhere, a line every ten seconds."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    shown = _Bar()
    with shown.bar:
        yield shown
