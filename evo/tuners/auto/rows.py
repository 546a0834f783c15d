"""The games so far, reduced to a row for each point of each batch."""

from dataclasses import dataclass, fields

import numpy as np

from evo.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Rows:
    """Each array has one entry to a row, or (rows, metrics) if it is about scores.

    Attributes:
        groups: rows with the same number played the same seeds.
        squares: the sum of squared deviations from the row's mean.
        products: the sum of each deviation times the mean of the group's others on that seed.
        at_lowest: how many games had the row's `lowest` score.
    """

    points: Floats
    games: Ints
    groups: Ints
    means: Floats
    squares: Floats
    products: Floats
    lowest: Floats
    highest: Floats
    at_lowest: Ints

    @classmethod
    def of(cls, points: Floats, seeds: Ints, scores: Floats) -> "Rows":
        """From a batch and its scores (rows, games, metrics)."""
        means, lowest = scores.mean(axis=1), scores.min(axis=1)
        deviations = scores - means[:, np.newaxis]
        mates = (seeds[:, :1] == seeds[:, 0]) - np.eye(len(points))
        others = np.tensordot(mates / np.maximum(mates.sum(axis=1), 1), deviations, axes=1)
        return cls(
            points=points,
            games=np.full(len(points), seeds.shape[1]),
            groups=seeds[:, 0].copy(),
            means=means,
            squares=(deviations**2).sum(axis=1),
            products=(deviations * others).sum(axis=1),
            lowest=lowest,
            highest=scores.max(axis=1),
            at_lowest=(scores == lowest[:, np.newaxis]).sum(axis=1),
        )

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: Ints | Bools) -> "Rows":
        return Rows(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def __add__(self, other: "Rows") -> "Rows":
        names = [field.name for field in fields(self)]
        return Rows(*(np.concatenate([getattr(self, n), getattr(other, n)]) for n in names))
