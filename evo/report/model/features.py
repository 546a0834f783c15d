"""The shapes that the model adds up: curves, local curves, products for pairs, and bumps.

A local curve counts only where the other parameters are near the held point. An answer often sits
on a narrow peak, and games from far away would otherwise vouch for a flatness that is not there.
"""

import itertools

import numpy as np
from scipy.linalg import khatri_rao
from scipy.spatial.distance import cdist

from evo.core.arrays import Floats
from evo.problem.space import Space

MOST_CHOICES = 24
PAIRED_PARAMETERS = 5
LOCAL_PARAMETERS = 6
BUMPS = 60

_MOST_CURVE_SHAPES = 300  # of all parameters together
_NEAR, _NEAR_SHARE = 0.12, 0.15  # near: within this distance, or among this share of the points
_PAIR_SHAPES = 5  # of each of the two


class Features:
    """Blocks of features. Each has about unit variance in all, and gets one weight in the prior.

    Attributes:
        tried: for each axis, its positions in the points where it is active.
        local: the axes that have a local curve.
        choices: for each categorical axis, the positions of the values that are modelled.
    """

    def __init__(self, space: Space, points: Floats) -> None:
        self.space = space
        self.tried = [unit[on] for unit, on in zip(points.T, space.active(points).T, strict=True)]
        self.choices = {
            int(axis): _commonest(self.tried[axis], space.levels[axis])
            for axis in np.flatnonzero(space.categorical)
        }
        self._waves = int(np.clip(_MOST_CURVE_SHAPES // space.dimensions - 2, 1, 12))
        self._pairs: list[tuple[int, int]] = []
        self._centres = np.empty((0, 0))
        self.local: list[int] = []

    def add_interactions(self, points: Floats, importance: Floats, held: Floats) -> None:
        """Let the leading parameters act in pairs, differently near `held`, and all in bumps."""
        if self.space.dimensions == 1 or not importance.any():
            return
        leading = np.argsort(-importance, kind="stable").tolist()
        self._pairs = list(itertools.combinations(leading[:PAIRED_PARAMETERS], 2))
        self._held, self._importance = held, importance / importance.max()
        self.local = leading[:LOCAL_PARAMETERS]
        self._reach = np.quantile(self._off_line(points), _NEAR_SHARE, axis=0).clip(_NEAR**2)
        chosen = np.random.default_rng(0).permutation(len(points))[:BUMPS]
        centres = np.unique(self._placed(points[chosen]), axis=0)
        if len(centres) > 4:
            self._centres = centres
            self._widths = np.sort(cdist(centres, centres, "sqeuclidean"))[:, len(centres) // 4]

    def design(self, points: Floats) -> Floats:
        """(n, features): a constant, then every block."""
        return np.column_stack([np.ones(len(points)), *self.blocks(points)])

    def blocks(self, points: Floats) -> list[Floats]:
        """(n, shapes) for each curve, local curve and pair; then the bumps."""
        active = self.space.active(points)
        curves = [
            self._curve(axis, points[:, axis]) * active[:, [axis]]
            for axis in range(self.space.dimensions)
        ]
        if not self.local:
            return curves
        nearness = np.exp(-self._off_line(points) / self._reach) * active
        local = [self._peaked(a, points, curves[a]) * nearness[:, [a]] for a in self.local]
        factors = [curve[:, :_PAIR_SHAPES].T for curve in curves]
        products = [khatri_rao(factors[a], factors[b]).T for a, b in self._pairs]
        blocks = [*curves, *local, *products]
        if len(self._centres):
            distances = cdist(self._placed(points), self._centres, "sqeuclidean")
            blocks.append(np.exp(-distances / (self._widths + 1e-9)) / 3)
        return blocks

    def covers(self, axis: int) -> bool:
        """Whether the games reach all over this parameter: each choice, or each quarter's width."""
        tried, levels = np.unique(self.tried[axis]), self.space.levels[axis]
        if axis in self.choices or 0 < levels <= 4:
            return len(tried) == levels <= MOST_CHOICES
        return np.diff(tried, prepend=-0.125, append=1.125).max() <= 0.26

    def _curve(self, axis: int, unit: Floats) -> Floats:
        if axis in self.choices:
            is_it = np.isclose(unit[:, np.newaxis], self.choices[axis], rtol=0)
            return is_it - 1 / self.space.levels[axis]
        centred = 2 * unit - 1
        waves = np.arange(1, self._waves + 1)
        cosines = np.cos(np.pi * unit[:, np.newaxis] * waves) * waves**-1.25
        return np.column_stack([centred, centred**2 - 1 / 3, cosines])

    def _peaked(self, axis: int, points: Floats, curve: Floats) -> Floats:
        """The curve's shapes, and two that come to a point at the held value."""
        if axis in self.choices:
            return curve
        gap = np.abs(points[:, [axis]] - self._held[axis])
        return np.column_stack([curve, 1.5 * (1 - np.exp(-gap / np.array([0.05, 0.15])))])

    def _off_line(self, points: Floats) -> Floats:
        """(n, dimensions): squared distances from each axis's line through the held point."""
        gaps = np.where(self.space.categorical, (points != self._held) / 2, points - self._held)
        squares = (gaps * self._importance) ** 2
        return squares.sum(axis=1, keepdims=True) - squares

    def _placed(self, points: Floats) -> Floats:
        """Coordinates in which distance counts each parameter by its importance."""
        columns = []
        for axis, unit in enumerate(points.T):
            place = self._curve(axis, unit) / 2 if axis in self.choices else unit
            columns.append(place * self._importance[axis] ** 2)
        return np.column_stack(columns)


def _commonest(unit: Floats, levels: int) -> Floats:
    counts = np.bincount((unit * levels).astype(int), minlength=levels)
    return (np.sort(np.argsort(-counts, kind="stable")[:MOST_CHOICES]) + 0.5) / levels
