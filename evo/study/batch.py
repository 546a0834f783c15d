"""A tuner's batch, as it is played and told. The budget or the clock may cut it into blocks."""

from dataclasses import dataclass, field

import numpy as np

from evo.core.arrays import Bools, Floats, Ints
from evo.problem.space import Space
from evo.problem.table import Games, Request
from evo.study.scoring import Scoring
from evo.tuners.base import Scores


@dataclass
class AskedBatch:
    """What a tuner asked for, and the blocks of the table that hold as much as is to be played.

    Attributes:
        seeds: (n, games) the numbers of its games, which are equal where they share a seed.
        start: how many search games come before it.
        untold: (n,) the rows that the tuner has not been told.
    """

    request: Request
    points: Floats
    seeds: Ints
    start: int = 0
    blocks: list[Games] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.untold = np.ones(len(self.points), dtype=bool)

    @classmethod
    def of(cls, block: Games, space: Space, start: int = 0) -> "AskedBatch":
        """A block that another tuner asked for. Its seeds are negative, to equal none of ours."""
        request = block.request
        return cls(request, space.encode(request.values), ~request.seeds, start, [block])

    @property
    def issued(self) -> int:
        """How many of its games are in the table."""
        return sum(map(len, self.blocks))

    @property
    def ends(self) -> Ints:
        """(n,): how many search games there are up to the end of each row."""
        return self.start + self.seeds.shape[1] * np.arange(1, len(self.seeds) + 1)

    @property
    def games(self) -> Games:
        """The whole batch as one block, with the outcomes so far."""
        if self.blocks and len(self.blocks[0]) == self.seeds.size:
            return self.blocks[0]
        whole, start = Games(self.request), 0
        for block in self.blocks:
            whole.fill(start + np.arange(len(block)), block)
            start += len(block)
        return whole

    def scores(self, rows: Bools, scoring: Scoring) -> list[Scores]:
        """The played rounds of these rows, as a rectangle for each number of them."""
        objective, told = scoring.objective, []
        games, size = scoring.scored(self.games, rows), objective.round
        counts, scores = games.done.sum(axis=1) * rows, games.stack(objective.metrics)
        numbers, scenarios = self.seeds[:, ::size][:, : scores.shape[1]], games.request.scenarios
        for count in np.unique(counts[counts > 0]).tolist():
            cells = games.done & (counts == count)[:, np.newaxis]
            seeds = numbers[cells].reshape(-1, count) // size
            some = scores[cells].reshape(*seeds.shape, -1)
            labels = None if scenarios is None else scenarios[cells]
            told.append(scoring.scores(self.points[counts == count], seeds, some, labels))
        return told
