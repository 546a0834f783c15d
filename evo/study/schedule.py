"""Handing out a table's games and taking in their results: all that workers see of a study."""

import math
import time
from collections import defaultdict
from collections.abc import Generator, Iterable
from typing import Any, NamedTuple, get_args

import numpy as np

from evo.core.arrays import Ints
from evo.problem.seeds import Phase
from evo.problem.table import DONE, STARTED, WAITING, Games, Table

Steps = Generator[None, None, Any]
"""Work that adds blocks to a table, and yields whenever it must wait for their games."""

CALLS = 16  # to a block, for a `play_batch` that seeds once for each call
SMALLEST_CALL, LARGEST_CALL = 25, 4096


class Chunk(NamedTuple):
    """Some games of one block."""

    block: Games
    positions: Ints


class Schedule:
    """A table, and the steps that add to it.

    Attributes:
        result: what the steps returned, once they and all their games are over.
        expected: how many games the table will have in the end, where that is known.
        seconds: the time that went to each phase's games, and to the schedule's `own` steps.
        is_paused: whether no further game may be started for now.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.result: Any = None
        self.expected: int | None = None
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.is_paused, self._told = False, 0
        self.done, self._steps = False, self._to_the_end()

    def steps(self) -> Steps:
        """What to play, and what to make of it. By default, just the table as it is."""
        yield from ()

    def advance(self) -> None:
        """Take the steps that the games told so far allow."""
        began = time.perf_counter()
        next(self._steps, None)
        self.seconds["own"] += time.perf_counter() - began

    def ask(self, most: int, fixed_calls: bool = False) -> Chunk | None:
        """Start up to `most` waiting games, the oldest first; None if there are none.

        With `fixed_calls`, the size depends on the block alone, and not on `most`.
        """
        for block in [] if self.is_paused else self.table.open:
            if block.status[first := _next_game(block)] == WAITING:
                if fixed_calls:
                    most = call_size(block)
                    first -= first % most
                positions = first + np.flatnonzero(block.status[first : first + most] == WAITING)
                block.status[positions] = STARTED
                return Chunk(block, positions)
        return None

    @property
    def game_seconds(self) -> float:
        """How long a game has taken, on average."""
        return sum(self.seconds[phase] for phase in get_args(Phase)) / max(self._told, 1)

    def tell(self, chunk: Chunk, played: Games) -> None:
        """Enter what became of a chunk. Its games that are not done will be asked for again."""
        chunk.block.status[chunk.positions[played.status != DONE]] = WAITING
        chunk.block.fill(chunk.positions, played)
        self.seconds[chunk.block.request.phase] += played.seconds
        self._told += int(np.count_nonzero(played.status == DONE))

    def _to_the_end(self) -> Steps:
        result = yield from self.steps()
        while self.table.open:
            yield
        self.result, self.done = result, True


def call_size(block: Games) -> int:
    """How many of a block's games go into one call of a user's `play_batch`."""
    return min(max(math.ceil(len(block) / CALLS), SMALLEST_CALL), LARGEST_CALL)


def _next_game(block: Games) -> int:
    """The settings of a race or a test take turns, so that all get equally far in the same time."""
    if block.request.phase == "search":
        return int(block.status.argmin())
    rows, games = block.request.seeds.shape
    game, row = divmod(int(block.status.reshape(rows, games).T.argmin()), rows)
    return row * games + game


def wait_for(blocks: Iterable[Games]) -> Steps:
    for block in blocks:
        while block.is_open:
            yield
