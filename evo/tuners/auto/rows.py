"""The games so far, reduced to a row for each point of each batch."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from evo.core.arrays import Bools, Floats, Ints
from evo.tuners.auto.aim import Aim
from evo.tuners.base import Scores


@dataclass(frozen=True)
class Rows:
    """Each array has one entry to a row, or (rows, metrics) if it is about scores.

    Attributes:
        groups: rows with the same number played the same seeds.
        has_mates: whether it was told with others of its group.
        squares: the sum of squared deviations from the row's mean.
        own_squares: the part of that sum which those others do not share.
        at_lowest, at_highest: how many games had the row's `lowest` and `highest` score.
    """

    points: Floats
    games: Ints
    groups: Ints
    has_mates: Bools
    means: Floats
    squares: Floats
    own_squares: Floats
    lowest: Floats
    highest: Floats
    at_lowest: Ints
    at_highest: Ints

    @classmethod
    def of(cls, told: Scores) -> "Rows":
        scores, groups = told.games, told.seeds[:, 0].copy()
        means, lowest, highest = scores.mean(axis=1), scores.min(axis=1), scores.max(axis=1)
        deviations = scores - means[:, np.newaxis]
        _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        totals = np.zeros((len(sizes), *scores.shape[1:]))
        np.add.at(totals, group, deviations)
        mates = sizes[group] - 1
        others = (totals[group] - deviations) / np.maximum(mates, 1).reshape(-1, 1, 1)
        return cls(
            points=told.points,
            games=np.full(len(scores), scores.shape[1]),
            groups=groups,
            has_mates=mates > 0,
            means=means,
            squares=(deviations**2).sum(axis=1),
            own_squares=(deviations * (deviations - others)).sum(axis=1),
            lowest=lowest,
            highest=highest,
            at_lowest=(scores == lowest[:, np.newaxis]).sum(axis=1),
            at_highest=(scores == highest[:, np.newaxis]).sum(axis=1),
        )

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: Ints | Bools) -> "Rows":
        return Rows(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def softened(self, aim: Aim) -> "Rows":
        """With each row's scores as `Aim.softened` gives them."""
        scores = np.array([self.means, self.lowest, self.highest])
        (means, lowest, highest), slopes = aim.softened(scores, self.means, self.highest.max())
        squares, own = self.squares * slopes[0] ** 2, self.own_squares * slopes[0] ** 2
        return replace(
            self, means=means, lowest=lowest, highest=highest, squares=squares, own_squares=own
        )

    def fullest(self, count: int) -> "Rows":
        """The `count` rows with the most games, and of equals the latest."""
        return self[np.sort(np.argsort(self.games, kind="stable")[-count:])]


def pooled(told: Scores) -> list[Scores]:
    """With one long row in place of those that repeat a point on seeds of their own."""
    _, group, sizes = np.unique(told.seeds[:, 0], return_inverse=True, return_counts=True)
    alone, parts = np.flatnonzero(sizes[group] == 1), []
    rest = np.ones(len(group), dtype=bool)
    for point in np.unique(told.points[alone], axis=0):
        if len(rows := alone[(told.points[alone] == point).all(axis=1)]) > 1:
            seeds, games = told.seeds[rows].reshape(1, -1), np.concatenate(told.games[rows])
            parts.append(
                Scores(point[np.newaxis], seeds, games[np.newaxis], told.fitnesses[rows[:1]])
            )
            rest[rows] = False
    others = Scores(told.points[rest], told.seeds[rest], told.games[rest], told.fitnesses[rest])
    return [others, *parts] if rest.any() else parts
