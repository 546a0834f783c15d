"""What every way of playing a game has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from evo.core.arrays import Ints
from evo.problem.table import Games, Request

OUTPUT_HEADING = "\nThe end of its output:\n"


class BadGame(Exception):
    """A game broke its side of the contract. The message says all; no traceback is wanted."""


class Player(ABC):
    """Something that plays chunks, one at a time. A chunk is a request with one game to a row."""

    @abstractmethod
    def play(self, chunk: Request) -> Games:
        """What became of the chunk. A game that is neither done nor failed is still to play."""

    def close(self) -> None:  # noqa: B027
        """End any processes. It may be called from another thread, in the middle of a chunk."""

    def play_in_parts(self, chunk: Request, parts: Iterable[Ints] | None = None) -> Games:
        """Play the chunk part by part, up to the first failure.

        By default each game is a part, which shows the one that is to blame.
        """
        played = Games(chunk)
        for positions in np.arange(len(played)).reshape(-1, 1) if parts is None else parts:
            played.fill(positions, self.play(chunk.take(positions)))
            if played.failed:
                break
        return played
