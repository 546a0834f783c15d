"""Cutting a batch into chunks that keep the workers busy, and dealing with games that fail."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from functools import partial
from typing import Any

import numpy as np

from evo.adapters.chunk import OUTPUT_HEADING, Chunk, Played
from evo.adapters.game import Game
from evo.adapters.players import play_chunk
from evo.config import Failures
from evo.core.arrays import Ints
from evo.core.errors import RunError
from evo.execution.chunk_size import ChunkSizer
from evo.execution.pool import Pool
from evo.execution.sheet import Sheet

BLOCKS = 16
SMALLEST_BLOCK, LARGEST_BLOCK = 25, 4096


class GameFailure(RunError):
    """One game failed, and the config allows neither another try nor a score for it."""

    def __init__(self, values: dict[str, Any], seed: int, reason: str) -> None:
        super().__init__(values, seed, reason)
        self.values, self.seed, self.reason = values, seed, reason

    def __str__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in self.values.items())
        shown = shown or "the fixed values"
        return f"a game failed, with {shown} and seed {self.seed}:\n{self.reason}"


class Dispatcher:
    """Plays batches on a pool. How they are cut never changes a result.

    Attributes:
        hosts: how many games each host has played.
    """

    def __init__(self, pool: Pool, failures: Failures, in_blocks: bool) -> None:
        self.pool = pool
        self.hosts: Counter[str] = Counter()
        self._failures, self.in_blocks = failures, in_blocks
        self._sizer = ChunkSizer(pool.workers)

    @classmethod
    def of(cls, game: Game, pool: Pool) -> "Dispatcher":
        """A user's `play_batch` may seed one generator per call, so its calls are cut in blocks
        that depend on the batch alone, and not on the workers or the clock."""
        return cls(pool, game.config.failures, in_blocks=game.batched and not game.threadsafe)

    def play(
        self,
        batch: Chunk,
        sheet: Sheet,
        finished: Callable[[Ints], None] = lambda games: None,
        deadline: float = math.inf,
    ) -> None:
        """Fill in `sheet`, starting nothing after `deadline` on the monotonic clock.

        `finished` is told of games as they are filled in, and of none twice a second or so.
        """
        waiting = self._cut(np.flatnonzero(~sheet.done), len(sheet.done))
        running: dict[Future[Played], tuple[Ints, float]] = {}
        try:
            while True:
                while waiting and len(running) < self.pool.workers and time.monotonic() < deadline:
                    games = self._next_chunk(waiting, self.pool.workers - len(running))
                    task = partial(play_chunk, self.pool.spec, batch.take(games))
                    running[self.pool.submit(task)] = (games, time.monotonic())
                if not running:
                    return
                done = self.pool.wait(running, timeout=0.5)
                for future in done:
                    played, (games, sent_at) = future.result(), running.pop(future)
                    self._sizer.record(
                        len(played.games), played.seconds, time.monotonic() - sent_at
                    )
                    self._enter(played, games, batch, sheet, waiting, finished)
                if not done:
                    finished(np.empty(0, dtype=np.int64))
        except BrokenExecutor as error:
            raise RunError(f"the executor lost a worker: {error}") from error
        finally:
            for future in running:
                future.cancel()

    def _cut(self, games: Ints, size: int) -> deque[Ints]:
        if not self.in_blocks or not len(games):
            return deque([games] if len(games) else [])
        block = min(max(math.ceil(size / BLOCKS), SMALLEST_BLOCK), LARGEST_BLOCK)
        return deque(np.split(games, np.flatnonzero(np.diff(games // block)) + 1))

    def _next_chunk(self, waiting: deque[Ints], idle: int) -> Ints:
        games = waiting.popleft()
        size = len(games) if self.in_blocks else self._sizer.chunk_size(len(games), idle)
        if self.pool.spec.timeout and (self.in_blocks or self.pool.spec.threadsafe):
            size = 1  # a timeout is for one game, and a play_batch cannot be watched inside
        if size < len(games):
            waiting.appendleft(games[size:])
        return games[:size]

    def _enter(
        self,
        played: Played,
        sent: Ints,
        batch: Chunk,
        sheet: Sheet,
        waiting: deque[Ints],
        finished: Callable[[Ints], None],
    ) -> None:
        self.hosts[played.host] += len(played.games)
        sheet.fill(sent[played.games], played.metrics)
        finished(sent[played.games])
        for position, reason in played.failures.items():
            game = sent[position : position + 1]
            if sheet.retries[int(game[0])] < self._failures.retries:
                sheet.retries[int(game[0])] += 1
            elif self._failures.score is None:
                failed = batch.take(game)
                raise GameFailure(failed.values()[0], int(failed.seeds[0]), reason)
            else:
                scores = self._failures.scores(self.pool.spec.needed)
                sheet.fill(game, {name: np.array([score]) for name, score in scores.items()})
                sheet.failed[int(game[0])] = _headline(reason)
                self.hosts[played.host] += 1
                finished(game)
        if len(played.games) < len(sent) and len(left := sent[~sheet.done[sent]]):
            waiting.appendleft(left)


def _headline(reason: str) -> str:
    """The line of a reason that names the cause: a traceback's last, without the game's output."""
    lines = reason.partition(OUTPUT_HEADING)[0].splitlines()
    return lines[-1 if reason.startswith("Traceback") else 0][:200]
