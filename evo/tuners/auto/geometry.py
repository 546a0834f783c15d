"""Distances between points, in a space of numbers and choices."""

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.problem.space import Space

MOST_COLUMNS = 32


class Geometry:
    """Gives a point coordinates: one for a number or a switch, and several for a choice.

    Attributes:
        varied: how many parameters have more than one value, or 1 if none has.
        grain: (dimensions,) the least spread that reaches a parameter's neighbouring values.
        owners: (columns,) the parameter that each coordinate belongs to.
    """

    def __init__(self, space: Space, rng: np.random.Generator) -> None:
        self.space = space
        self.varied = max(1, int(np.count_nonzero(space.levels != 1)))
        steps = np.where(space.levels > 0, 0.7 / np.maximum(space.levels, 1), 1e-12)
        self.grain = np.where(space.categorical, 0.35, steps)
        coded = space.categorical & (space.levels > 2)
        self._plain = np.flatnonzero(~coded)
        self._codes = {axis: _codes(space.levels[axis], rng) for axis in np.flatnonzero(coded)}
        owners = [np.full(codes.shape[1], axis) for axis, codes in self._codes.items()]
        self.owners = np.concatenate([self._plain, *owners])

    def coordinates(self, points: Floats) -> Floats:
        """(n, columns) for points (n, dimensions)."""
        coded = [
            codes[np.minimum((points[:, axis] * len(codes)).astype(int), len(codes) - 1)]
            for axis, codes in self._codes.items()
        ]
        return np.hstack([points[:, self._plain], *coded])

    def spread(self, deviations: Floats) -> Floats:
        """(columns,): the root mean square of differences (n, columns) between coordinates."""
        return np.maximum(np.sqrt((deviations**2).mean(axis=0)), self.grain[self.owners])


class Frame:
    """Coordinates in which some points have unit spread, even across a thin, oblique valley."""

    def __init__(self, geometry: Geometry, points: Floats) -> None:
        self._geometry = geometry
        coordinates = geometry.coordinates(points)
        self._centre = coordinates.mean(axis=0)
        spread = geometry.spread(coordinates - self._centre)
        fine = geometry.grain[geometry.owners] < 1e-3
        widening = _widening((coordinates - self._centre) / spread, fine)
        self._transform = widening / spread[:, np.newaxis]

    def __call__(self, points: Floats) -> Floats:
        return (self._geometry.coordinates(points) - self._centre) @ self._transform


def squared_distances(left: Floats, right: Floats, inner: Floats) -> Floats:
    """(n, m) between the rows of (n, columns) and (m, columns), given their inner products."""
    squares = (left**2).sum(axis=1)[:, np.newaxis] - 2 * inner
    squares += (right**2).sum(axis=1)
    return np.abs(squares, out=squares)


def _widening(coordinates: Floats, chosen: Bools) -> Floats:
    """Stretches those directions among the `chosen` columns that are thinner than by chance."""
    widening, part = np.eye(len(chosen)), coordinates[:, chosen]
    count, columns = part.shape
    if count > 3 * columns > 3:
        variances, axes = np.linalg.eigh(part.T @ part / count)
        by_chance = 0.6 * (1 - np.sqrt(columns / count)) ** 2  # below Marchenko-Pastur's edge
        widths = np.sqrt(np.clip(variances / by_chance, 1e-6, 1))
        widening[np.ix_(chosen, chosen)] = axes / widths @ axes.T
    return widening


def _codes(levels: int, rng: np.random.Generator) -> Floats:
    """(levels, columns): all equally far apart, or nearly so if there are very many."""
    if levels <= MOST_COLUMNS:
        return 0.5 * np.eye(levels)
    return 0.5 * rng.choice([-1.0, 1.0], (levels, MOST_COLUMNS)) / np.sqrt(MOST_COLUMNS)
