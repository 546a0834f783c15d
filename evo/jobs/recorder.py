"""Getting a request's games: from the log if they were played before, or else from the workers."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from evo.adapters.chunk import Chunk
from evo.core.arrays import Ints
from evo.core.errors import InputError
from evo.execution.dispatcher import Dispatcher
from evo.execution.sheet import Sheet
from evo.jobs.progress import Progress
from evo.storage import Record, Request
from evo.storage.journal import Journal
from evo.storage.records import read_records
from evo.storage.run import LOG, PENDING

SAVE_EVERY = 0.5  # seconds that a finished game of an unfinished batch may go unsaved


class LogMismatch(InputError):
    """The folder's games are not those of this config. Nothing has been written."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            f"this run cannot be resumed: {problem}\n"
            "Nothing in its folder was changed. Undo the change, or start a new run."
        )


class Recorder:
    """Plays requests. With a journal it also logs them, and never plays a logged game again.

    Attributes:
        games: how many games each phase has had, played or replayed.
    """

    def __init__(
        self,
        dispatcher: Dispatcher,
        journal: Journal | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.games: Counter[str] = Counter()
        self._reasons: Counter[str] = Counter()
        self._retried = 0
        self.progress = progress or Progress()
        self._dispatcher, self._journal = dispatcher, journal
        self._log: Iterator[Record] = iter(())
        self._pending: list[Record] = []
        self._other_phases: dict[tuple[str, int], list[Record]] = {}
        if journal:
            self._log = read_records(journal.folder / LOG)
            self._pending = list(read_records(journal.folder / PENDING))
        self._next_search = self._read_on()

    @property
    def failures(self) -> dict[str, Any]:
        """How many games were `scored` as failed or `retried`, and the commonest `reasons`."""
        reasons = dict(self._reasons.most_common(5))
        return {"scored": self._reasons.total(), "retried": self._retried, "reasons": reasons}

    @property
    def replaying(self) -> bool:
        """Whether the log holds search games that have not been asked for yet."""
        return self._next_search is not None

    def play(self, request: Request, deadline: float = math.inf) -> Record | None:
        """The request's outcome. A search's may cover only its first rows, for the log or the
        `deadline` (on the monotonic clock) can end in the middle of a batch; None if no row."""
        if record := self._logged(request):
            self.progress.advance(request.phase, record.request.seeds.size, replayed=True)
        elif (record := self._play(request, deadline)) and self._journal:
            self._journal.append(record)
        if record:
            self.games[request.phase] += record.request.seeds.size
            self._reasons.update(record.failed.values())
            self._retried += len(record.retries)
        return record

    def play_all(self, request: Request) -> Record:
        """The outcome of a whole request of the race or the test."""
        record = self.play(request)
        assert record
        return record

    def _read_on(self) -> Record | None:
        for record in self._log:
            if record.request.phase == "search":
                return record
            key = (record.request.phase, record.request.batch)
            self._other_phases.setdefault(key, []).append(record)
        return None

    def _logged(self, request: Request) -> Record | None:
        if request.phase != "search":
            earlier = self._other_phases.get((request.phase, request.batch), [])
            return next((each for each in earlier if not request.difference(each.request)), None)
        if record := self._next_search:
            asked = request.rows(slice(len(record.request.seeds)))
            if difference := asked.difference(record.request):
                raise LogMismatch(f"in batch {request.batch} the tuner now asks for {difference}.")
            self._next_search = self._read_on()
        return record

    def _play(self, request: Request, deadline: float) -> Record | None:
        single = request.game_by_game()
        sheet = Sheet(len(single.seeds))
        self._restore(single, sheet)
        unsaved: list[Ints] = []
        saved_at = time.monotonic()

        def save() -> None:
            nonlocal saved_at
            if self._journal and any(map(len, unsaved)):
                games = np.concatenate(unsaved)
                part = self._record(single.rows(games), sheet, games)
                self._journal.append_pending(replace(part, places=games.tolist()))
            unsaved.clear()
            saved_at = time.monotonic()

        def finished(games: Ints) -> None:
            unsaved.append(games)
            self.progress.advance(request.phase, len(games))
            if time.monotonic() - saved_at > SAVE_EVERY:
                save()

        chunk = Chunk(single.values, single.seeds.ravel(), single.fixed)
        try:
            self._dispatcher.play(chunk, sheet, finished, deadline)
        except BaseException:
            with suppress(OSError):  # the first error is the one to tell
                save()
            raise
        if not sheet.done[first_unplayed := int(sheet.done.argmin())]:
            request = request.rows(slice(first_unplayed // request.seeds.shape[1]))
        games = request.seeds.size
        return self._record(request, sheet, np.arange(games)) if games else None

    def _restore(self, single: Request, sheet: Sheet) -> None:
        """Enter the games of this request that were finished before the last process stopped."""
        for part in self._pending:
            games = np.array(part.places)
            if games.max() < len(sheet.done) and not single.rows(games).difference(part.request):
                sheet.fill(games, {name: values.ravel() for name, values in part.metrics.items()})
                sheet.failed |= {part.places[game]: why for game, why in part.failed.items()}
                sheet.retries.update({part.places[game]: n for game, n in part.retries.items()})
                self.progress.advance(single.phase, len(games), replayed=True)
        self._pending = []

    def _record(self, request: Request, sheet: Sheet, games: Ints) -> Record:
        metrics = sheet.metrics(games, first=self._dispatcher.pool.spec.needed)
        order = list(enumerate(games.tolist())) if sheet.failed or sheet.retries else []
        return Record(
            request,
            {name: values.reshape(request.seeds.shape) for name, values in metrics.items()},
            {number: sheet.failed[game] for number, game in order if game in sheet.failed},
            {number: sheet.retries[game] for number, game in order if sheet.retries[game]},
        )
