"""Keeping the workers supplied with chunks of games, and dealing with games that fail."""

import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import Any

import numpy as np

from evo.adapters.digests import check_unchanged
from evo.adapters.game import Game
from evo.adapters.player import OUTPUT_HEADING
from evo.adapters.players import play_chunk
from evo.core.errors import RunError
from evo.execution.chunk_size import ChunkSizer
from evo.execution.pool import Pool
from evo.problem.table import DONE, Games, Request, Table
from evo.study.schedule import Chunk, Schedule
from evo.study.text import value_text


class GameFailure(RunError):
    """One game failed, and the config neither allows another try nor lets the run go on."""

    def __init__(self, game: Request, reason: str, schedule: Schedule) -> None:
        self.values, self.seed, self.schedule = game.describe(), game.seeds.item(), schedule
        self.opponent = None if game.seats is None else game.opponents()[0]
        shown = _shown(self.values)
        shown += "" if self.opponent is None else f" against {_shown(self.opponent)},"
        super().__init__(f"a game failed, with {shown} and seed {self.seed}:\n{reason}")

    def __reduce__(self) -> Any:
        return RunError, self.args  # without the schedule, which cannot be pickled


def _shown(values: dict[str, Any]) -> str:
    texts = (f"{n}={value_text(v) if isinstance(v, list) else repr(v)}" for n, v in values.items())
    return ", ".join(texts) or "the fixed values"


class Dispatcher:
    """Plays the games of any number of schedules on a pool. How it cuts them changes no result.

    Attributes:
        hosts: how many games each host has played.
        fixed_calls: whether the game is a user's `play_batch`. That may seed one generator per
            call, so its chunks must not depend on the workers or the clock.
        heard_at: when a chunk last came back.
        watched: digests of the files that each game reads anew. No game counts once one changes.
    """

    def __init__(self, game: Game, pool: Pool) -> None:
        self.pool, self.fixed_calls = pool, game.seeds_by_call
        self.hosts: Counter[str] = Counter()
        self._failures, self._sizer = game.config.failures, ChunkSizer(pool.workers)
        self.watched: dict[str, str] = {}
        self.heard_at = time.monotonic()
        self._folder = game.config.folder
        self._running: dict[Future[tuple[Games, str]], tuple[Schedule, Chunk, float]] = {}

    @property
    def idle(self) -> int:
        """How many workers have nothing to do."""
        return self.pool.workers - len(self._running)

    def play(self, request: Request) -> Games:
        """Play one request to its end, outside any study."""
        schedule = Schedule(Table([Games(request)]))
        while schedule.table.open:
            self.submit([schedule])
            self.collect()
        return schedule.table.blocks[0]

    def submit(self, schedules: Sequence[Schedule]) -> None:
        """Give each idle worker a chunk, from the first schedule that has one."""
        left = sum(schedule.table.waiting for schedule in schedules) if self.idle else 0
        for schedule in schedules:
            while left and self.idle:
                size = self._sizer.chunk_size(left, self.idle)
                if not (chunk := schedule.ask(size, self.fixed_calls)):
                    break
                left -= len(chunk.positions)
                request = chunk.block.request.take(chunk.positions)
                future = self.pool.submit(partial(play_chunk, self.pool.spec, request))
                self._running[future] = (schedule, chunk, time.monotonic())

    def collect(self) -> None:
        """Wait up to half a second for chunks to come back, and tell their schedules."""
        errors: list[Exception] = []
        back = wait(self._running, timeout=0.5, return_when=FIRST_COMPLETED).done
        check_unchanged(self._folder, self.watched)
        for future in back:
            try:
                played, host = future.result()
                self._enter(played, host, *self._running.pop(future))
            except Exception as error:  # the other chunks that are back must not be lost
                errors.append(error)
        for first in errors[:1]:
            raise first

    def cancel(self) -> None:
        for future in self._running:
            future.cancel()

    def _enter(
        self, played: Games, host: str, schedule: Schedule, chunk: Chunk, sent_at: float
    ) -> None:
        finished = int(np.count_nonzero(played.status == DONE))
        self.heard_at = time.monotonic()
        waited = self.heard_at - sent_at
        self._sizer.record(finished + len(played.failed), played.seconds, waited)
        reasons, played.failed, fatal = played.failed, {}, None
        for game, reason in reasons.items():
            tries = chunk.block.retries.get(int(chunk.positions[game]), 0)
            if tries < self._failures.retries:
                played.retries[game] = tries + 1
            elif not self._failures.are_allowed:
                one = chunk.block.request.take(chunk.positions[[game]])
                fatal = fatal or GameFailure(one, reason, schedule)
            else:
                scores = self._failures.scores(self.pool.spec.needed)
                played.enter(np.array([game]), scores)
                played.failed[game] = _headline(reason)
        self.hosts[host] += finished + len(played.failed)
        schedule.tell(chunk, played)
        if fatal:
            raise fatal


def _headline(reason: str) -> str:
    """The line of a reason that names the cause: a traceback's last, without the game's output."""
    lines = reason.partition(OUTPUT_HEADING)[0].splitlines()
    return lines[-1 if reason.startswith("Traceback") else 0][:200]
