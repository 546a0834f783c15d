"""The games so far, reduced to a row for each point of each batch."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from evo.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Rows:
    """Each array has one entry to a row, or (rows, metrics) if it is about scores.

    Attributes:
        groups: rows with the same number played the same seeds.
        has_mates: whether it was told with others of its group, so that it has `products`.
        squares: the sum of squared deviations from the row's mean.
        products: the sum of each deviation times the mean of the group's others on that seed.
        at_lowest: how many games had the row's `lowest` score.
    """

    points: Floats
    games: Ints
    groups: Ints
    has_mates: Bools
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
        _, group, sizes = np.unique(seeds[:, 0], return_inverse=True, return_counts=True)
        totals = np.zeros((len(sizes), *scores.shape[1:]))
        np.add.at(totals, group, deviations)
        mates = sizes[group] - 1
        others = (totals[group] - deviations) / np.maximum(mates, 1).reshape(-1, 1, 1)
        return cls(
            points=points,
            games=np.full(len(points), seeds.shape[1]),
            groups=seeds[:, 0].copy(),
            has_mates=mates > 0,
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

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))
