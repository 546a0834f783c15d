"""Distances between points, in a space of numbers and choices."""

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.problem.space import Space
from evo.tuners.auto import constants as c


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
        steps = c.CHOICE_DISTANCE / np.where(space.categorical, 2, np.maximum(space.levels, 1))
        self.grain = np.where(space.levels > 0, steps, c.JITTER)
        coded = space.categorical & (space.levels > 2)
        self._plain = np.flatnonzero(~coded & ((space.levels != 1) | (space.levels == 1).all()))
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
        """(dimensions,): the root mean square of differences between points, or else the grain."""
        return np.maximum(np.sqrt((deviations**2).mean(axis=0)), self.grain)


class Frame:
    """Coordinates in which some points have unit spread, even across a thin, oblique valley.

    Their origin is the points' mean, with its numbers moved a share `pull` of the way to `start`,
    but by no more than their spread.
    """

    def __init__(self, geometry: Geometry, points: Floats, start: Floats, pull: float) -> None:
        self.geometry, owners = geometry, geometry.owners
        coordinates = geometry.coordinates(points)
        mean, space = coordinates.mean(axis=0), geometry.space
        spread = np.maximum(coordinates.std(axis=0), geometry.grain[owners])
        widening = _widening((coordinates - mean) / spread, space.levels[owners] == 0)
        self._transform = widening / spread[:, np.newaxis]
        shift = (
            pull * (geometry.coordinates(start[np.newaxis])[0] - mean) * ~space.categorical[owners]
        )
        self._origin = mean + shift / max(1, np.sqrt(np.mean((shift @ self._transform) ** 2)))

    def __call__(self, points: Floats) -> Floats:
        return (self.geometry.coordinates(points) - self._origin) @ self._transform


def squared_distances(left: Floats, right: Floats, inner: Floats | None = None) -> Floats:
    """(n, m) between the rows of (n, columns) and (m, columns), whose inner products are these."""
    squares = (left**2).sum(axis=1)[:, np.newaxis] - 2 * (
        left @ right.T if inner is None else inner
    )
    squares += (right**2).sum(axis=1)
    return np.abs(squares, out=squares)


def _widening(coordinates: Floats, chosen: Bools) -> Floats:
    """Stretches those directions among the `chosen` columns that are thinner than by chance."""
    widening, part = np.eye(len(chosen)), coordinates[:, chosen]
    count, columns = part.shape
    if count > columns > 1:
        variances, axes = np.linalg.eigh(part.T @ part / count)
        by_chance = (1 - np.sqrt(columns / count)) ** 2  # Marchenko and Pastur's lower edge
        widths = np.clip(np.sqrt(np.abs(variances) / (c.THIN * by_chance)), c.NUDGE, 1)
        widening[np.ix_(chosen, chosen)] = axes / widths @ axes.T
    return widening


def _codes(levels: int, rng: np.random.Generator) -> Floats:
    """(levels, columns): all equally far apart, or nearly so if there are very many."""
    length = c.CHOICE_DISTANCE / np.sqrt(2)
    if levels <= c.MOST_COLUMNS:
        return length * np.eye(levels)
    return length * rng.choice([-1.0, 1.0], (levels, c.MOST_COLUMNS)) / np.sqrt(c.MOST_COLUMNS)
