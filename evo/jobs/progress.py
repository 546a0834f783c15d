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

    def announce(self, games: int | None, checks: int, time_limit: float | None) -> None:
        """So many `games` are to come, if that is known, and so many more for the spot checks."""

    def update(self, phase: str, done: int, total: int | None) -> None:
        """So many games are `done`. Those of the first call are from before this process."""


class _Lines(Progress):
    """A plain line now and then, for log files and notebooks."""

    def __init__(self) -> None:
        self._before: int | None = None
        self._began = self._shown = time.monotonic()

    def announce(self, games: int | None, checks: int, time_limit: float | None) -> None:
        if time_limit:
            most = f", and at most {games + checks:,}" if games else ""
            words = f"as many games as fit in {timedelta(seconds=round(time_limit))}{most}"
        elif games:
            words = f"{games:,} games in all" + f", and up to {checks} spot checks" * bool(checks)
        else:
            words = "games until the tuner or the test ends" if games is None else ""
        if words:
            print(f"This will play {words}.", file=sys.stderr, flush=True)

    def update(self, phase: str, done: int, total: int | None) -> None:
        status = self._status(done, total)
        if time.monotonic() - self._shown > LINE_EVERY:
            self._shown = time.monotonic()
            print(f"{phase}: {status}", file=sys.stderr, flush=True)

    def _status(self, done: int, total: int | None) -> str:
        self._before = done if self._before is None else self._before
        if total is None:
            return f"{done:,} games"
        status = f"{done:,} of {total:,} games"
        if not (played := done - self._before):
            return status
        left = max(total - done, 0) * (time.monotonic() - self._began) / played
        return f"{status}, {timedelta(seconds=round(left))} left"


class _Bar(_Lines):
    def __init__(self) -> None:
        from rich import console, progress

        super().__init__()
        columns: list[Any] = ["{task.description}", progress.BarColumn(), "{task.fields[status]}"]
        stderr = console.Console(stderr=True)
        self.bar = progress.Progress(*columns, console=stderr, transient=True)
        self._task = self.bar.add_task("starting", total=None, status="")

    def update(self, phase: str, done: int, total: int | None) -> None:
        status = self._status(done, total)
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
