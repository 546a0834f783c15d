"""Mirrored pairs of points, in groups that share a seed, from when they are asked until told."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.tuners.auto import constants as c
from evo.tuners.base import Scores


@dataclass(frozen=True)
class Pairs:
    """Each array has an entry for each group.

    Attributes:
        points: (groups, 2, pairs, dimensions) both sides of each pair.
        offsets: (groups, pairs, numbers) from a pair's middle to its first side.
        paths: (groups, numbers) the way that the centre had lately come, when they were asked.
        scores: (groups, 2, pairs, metrics); NaN until they are told.
    """

    points: Floats
    offsets: Floats
    paths: Floats
    scores: Floats

    @property
    def odd(self) -> Floats:
        """(n, metrics): half of each pair's difference, which shows the slope."""
        return flat(self.scores[:, 0] - self.scores[:, 1]) / 2

    @property
    def even(self) -> Floats:
        """(groups, pairs, metrics): each pair's mean, which shows the level and the curvature."""
        return np.asarray(self.scores.mean(axis=1))

    @property
    def flat_offsets(self) -> Floats:
        """(n, numbers)."""
        return flat(self.offsets)

    def at_the_centre(self, narrowing: float = 1.0) -> tuple[Floats, Floats]:
        """(metrics,): the means if there had been no offsets, and the variances of those.

        The first pair of each group must be narrow. `narrowing` is the share of the way to go.
        """
        means, count = self.scores.mean(axis=(0, 1, 2)), len(self.odd)
        wider = means - self.scores[:, :, 0].mean(axis=(0, 1))
        mean_square = 1 - (1 - c.NARROW**2) / self.scores.shape[2]
        reach = narrowing * mean_square / (mean_square - c.NARROW**2)
        return means - reach * wider, self.scores.var(axis=(0, 1, 2)) * (1 + reach**2) / count


class Slopes:
    """Each metric's slope along each number, by regression on the pairs."""

    def __init__(self, metrics: int, numbers: int) -> None:
        self._products, self._squares = np.zeros((metrics, numbers)), np.zeros(numbers)

    @property
    def values(self) -> Floats:
        """(metrics, numbers)."""
        return self._products / (self._squares + c.TINY)

    def learn(self, pairs: Pairs, kept: float) -> None:
        self._products = kept * self._products + pairs.odd.T @ pairs.flat_offsets
        self._squares = kept * self._squares + (pairs.flat_offsets**2).sum(axis=0)

    def rounded(self, numbers: Floats, grain: Floats) -> Floats:
        """Of some random roundings, the one that least disturbs the means."""
        shifts = grain * np.random.default_rng(0).uniform(-0.5, 0.5, (c.ROUNDINGS, len(grain)))
        cells = np.floor((numbers + shifts) / np.where(grain > 0, grain, 1))
        options = np.where(
            grain > 0, np.clip((cells + 0.5) * grain, grain / 2, 1 - grain / 2), numbers
        )
        errors = (options - np.clip(numbers, grain / 2, 1 - grain / 2)) @ self.values.T
        return np.asarray(options[np.argmin((errors**2).sum(axis=1))])


def flat(grouped: Floats) -> Floats:
    """(groups × pairs, n) from (groups, pairs, n)."""
    groups, pairs, size = grouped.shape
    return grouped.reshape(groups * pairs, size)


class Waiting:
    """The groups that have not been told in full."""

    def __init__(self) -> None:
        self._groups: dict[int, list[Floats]] = {}  # by their first seed

    def add(self, pairs: Pairs, seeds: Ints) -> None:
        for group, seed in enumerate(seeds.tolist()):
            self._groups[seed] = [getattr(pairs, field.name)[group] for field in fields(pairs)]

    def finished(self, told: Sequence[Scores]) -> Pairs | None:
        """Enter these rows, and give up the groups that they complete."""
        done = []
        for scores in told:
            seeds, means = scores.seeds[:, 0], scores.games.mean(axis=1)
            for seed in np.unique(seeds).tolist():
                if (group := self._groups.get(seed)) is None:
                    continue  # a row that the budget cut, or that another tuner asked for
                points, *_, entered = group
                matches = (points == scores.points[seeds == seed, None, None]).all(axis=-1)
                for match, mean in zip(matches, means[seeds == seed], strict=True):
                    entered[match] = mean
                if not np.isnan(entered).any():
                    done.append(self._groups.pop(seed))
        return Pairs(*map(np.array, zip(*done, strict=True))) if done else None
