"""What is sent to a worker, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from evo.core.arrays import Columns, Ints, Metrics
from evo.problem.space import rows

OUTPUT_HEADING = "\nThe end of its output:\n"
LARGEST_SCORE = 1e100  # sums of squares and cubes of larger ones would overflow


def is_usable(score: Any) -> Any:
    """Whether a score, or each of an array of them, can be reckoned with. NaN cannot."""
    return abs(score) <= LARGEST_SCORE


@dataclass(frozen=True)
class Chunk:
    """Some games. `columns` has a value for each seed; `fixed` adds to the game's fixed values."""

    columns: Columns
    seeds: Ints
    fixed: Mapping[str, Any] = field(default_factory=dict)

    def take(self, games: Ints) -> "Chunk":
        columns = {name: column[games] for name, column in self.columns.items()}
        return Chunk(columns, self.seeds[games], self.fixed)

    def values(self) -> list[dict[str, Any]]:
        """Each game's own values, as plain Python objects."""
        tuned = rows(self.columns) if self.columns else [{}] * len(self.seeds)
        return [{**self.fixed, **values} for values in tuned] if self.fixed else tuned


@dataclass
class Played:
    """What became of a chunk. A game that neither finished nor failed is still to be played.

    Attributes:
        games: the positions in the chunk of the games that finished.
        metrics: their metrics, in that order.
        failures: the reason for each failed game, by position.
    """

    games: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    metrics: Metrics = field(default_factory=dict)
    failures: dict[int, str] = field(default_factory=dict)
    seconds: float = 0.0
    host: str = ""

    @classmethod
    def join(cls, parts: list[tuple[Ints, "Played"]]) -> "Played":
        """One result from several, each given with the positions of the games that it was sent."""
        names = dict.fromkeys(name for _, part in parts for name in part.metrics)
        return cls(
            np.concatenate([sent[part.games] for sent, part in parts]),
            {name: np.concatenate([part._metric(name) for _, part in parts]) for name in names},
            {int(sent[game]): why for sent, part in parts for game, why in part.failures.items()},
            sum(part.seconds for _, part in parts),
        )

    def _metric(self, name: str) -> Any:
        return self.metrics.get(name, np.full(len(self.games), np.nan))


class Player(Protocol):
    """Something that plays chunks, one at a time."""

    def play(self, chunk: Chunk) -> Played: ...

    def close(self) -> None:
        """End any processes. It may be called from another thread, in the middle of a chunk."""


def play_singly(player: Player, chunk: Chunk) -> Played:
    """Play one game at a time up to the first failure, to learn which game is to blame."""
    parts = []
    for game in np.arange(len(chunk.seeds)).reshape(-1, 1):
        parts.append((game, player.play(chunk.take(game))))
        if parts[-1][1].failures:
            break
    return Played.join(parts)
