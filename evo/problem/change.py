"""How far a setting lies from the defaults."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from evo.core.arrays import Columns, Floats
from evo.problem.space import Space


class Change:
    """The sum of each number's change as a share of its range. A changed choice counts as 1.

    Attributes:
        origin: (dimensions,) the defaults' point.
        weights: (dimensions,) the change for a move of 1 along each number.
    """

    def __init__(self, space: Space, defaults: Mapping[str, Any]) -> None:
        self._space, self.origin = space, space.point(defaults)
        self.weights = np.where(space.levels > 1, space.levels / np.maximum(space.levels - 1, 1), 1)

    def at(self, points: Floats) -> Floats:
        """(n,) for canonical points (n, dimensions)."""
        changes = np.abs(points - self.origin) * self.weights
        changes = np.where(self._space.categorical, changes > 0, changes)
        return np.asarray(changes.sum(axis=1, where=self._space.active(points)))

    def counted(self, values: Mapping[str, Any]) -> tuple[int, int]:
        """How many of a setting's numbers and choices are not the defaults, and how many it has."""
        point = self._space.point(values)
        (active,) = self._space.active(point[np.newaxis])
        return int((point != self.origin)[active].sum()), int(active.sum())

    def of(self, columns: Columns) -> Floats:
        return self.at(self._space.encode(columns))
