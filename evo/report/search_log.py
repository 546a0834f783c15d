"""One pass over a run's log, keeping what the figures need in bounded memory."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.problem.space import Space
from evo.problem.table import Games
from evo.storage import Run
from evo.storage.history import History, Step

MOST_NUMBERS = 1_000_000  # of the sample's points and scores together

# The first rows are cut up, so that even a small search shows its noise.
_FEW_ROWS, _PIECES = 40, 10


class Sample(NamedTuple):
    """Rows of the search's batches: a setting each, with its games.

    Attributes:
        points: (n, dimensions) in the unit cube.
        means: (n, metrics) for the objective's metrics.
        games: (n,) how many games each mean is of. Failed games are left out.
        seeds: (n,) the first seed; rows that have the same one share their luck.
        played: (n,) the search's games up to the end of the row's batch.
        rank: (n,) the lowest are kept when there are too many rows. They are drawn at random,
            but favour early rows, which explore the most.
    """

    points: Floats
    means: Floats
    games: Floats
    seeds: Ints
    played: Ints
    rank: Floats


@dataclass
class FailureCounts:
    """The games that failed: how many for each reason, and the first of each."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, tuple[dict[str, object], int]] = field(default_factory=dict)
    retried: int = 0

    def add(self, record: Games) -> None:
        self.retried += len(record.retries)
        for game, why in record.failed.items():
            reason = (why.strip().splitlines() or ["no reason given"])[-1][:300]
            self.counts[reason] += 1
            if reason not in self.examples and len(self.examples) < 1000:
                one = record.request.take(np.array([game]))
                self.examples[reason] = (one.settings()[0], one.seeds.item())


@dataclass
class SearchLog:
    """A run's log, in short.

    Attributes:
        steps: the search's history, for each goal.
        sample: None before the first batch.
        tests: each stage's test, after the number of search games that came before it.
        is_self_play: whether settings played each other, so that their scores have no one scale.
    """

    steps: list[list[Step]]
    sample: Sample | None
    tests: list[tuple[int, Games]]
    failures: FailureCounts
    is_self_play: bool

    @classmethod
    def read(cls, run: Run) -> "SearchLog":
        histories = [History(run.objective, goal) for goal in range(len(run.objective.goals))]
        failures = FailureCounts()
        sampler = _Sampler(run.space, len(run.objective.metrics))
        is_self_play, opponent = False, run.config.opponent
        tests, tallies = [], run.objective.tallies([])
        for record in run.records():
            failures.add(record)
            if record.request.phase == "test" and not record.request.batch:
                tests.append((sampler.played, record))
            elif record.request.phase == "search":
                is_self_play |= opponent is not None and record.request.opponents()[0] != opponent
                tallies = run.objective.tallies([record], earlier=tallies)
                scored = run.objective.scored(record, tallies=tallies)
                sampler.add(record, scored.stack(run.objective.metrics))
                for history in histories:
                    history.add(record)
        steps = [history.steps for history in histories]
        return cls(steps, sampler.sample(), tests, failures, is_self_play)


class _Sampler:
    def __init__(self, space: Space, metrics: int) -> None:
        self.played = 0
        self._space, self._rng = space, np.random.default_rng(0)
        self._most = MOST_NUMBERS // (space.dimensions + metrics + 4)
        self._parts: list[Sample] = []
        self._held = self._seen = 0

    def add(self, record: Games, games: Floats) -> None:
        count, each = games.shape[:2]
        self.played += len(record)
        self._seen += count
        points = self._space.encode(record.request.values)
        pieces = min(each, _PIECES) if self._seen <= _FEW_ROWS else 1
        for piece in range(pieces):
            some = games[:, piece::pieces]
            finished = np.isfinite(some[..., 0]).sum(axis=1).astype(float)
            part = Sample(
                points,
                np.nansum(some, axis=1) / np.maximum(finished, 1)[:, np.newaxis],
                finished,
                record.request.seeds[:, piece],
                np.full(count, self.played),
                self._rng.random(count) * np.sqrt(self._seen),
            )
            self._parts.append(Sample._make(column[finished > 0] for column in part))
            self._held += int(np.count_nonzero(finished))
        if self._held > 2 * self._most:
            self._parts, self._held = [self._joined()], self._most

    def sample(self) -> Sample | None:
        return self._joined() if self._held else None

    def _joined(self) -> Sample:
        whole = Sample(*map(np.concatenate, zip(*self._parts, strict=True)))
        kept = np.sort(np.argsort(whole.rank)[: self._most])
        return Sample._make(column[kept] for column in whole)
