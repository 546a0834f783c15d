"""Settings as moves away from the defaults."""

import numpy as np

from evo.core.arrays import Floats
from evo.problem.change import Change
from evo.problem.space import Space


class Levers:
    """Each number is a lever. So is each value of a choice but its default, which is 0 or 1.

    Attributes:
        axes: (levers,) the dimension that each belongs to.
        low, high: (levers,) the furthest moves.
        steps: (levers,) the least move, or 0 if there are no even steps.
        costs: (levers,) the change for a move of 1.
    """

    def __init__(self, space: Space, change: Change) -> None:
        self._space, (origin,) = space, space.snap(change.origin[np.newaxis])
        numbers = np.flatnonzero(~space.categorical & (space.levels != 1))
        others = [
            (axis, place)
            for axis in np.flatnonzero(space.categorical)
            for place in (np.arange(space.levels[axis]) + 0.5) / space.levels[axis]
            if place != origin[axis]
        ]
        self.axes = np.array([*numbers, *(axis for axis, _ in others)], dtype=int)
        self._origin, self._places = origin, np.array([*origin[numbers], *(p for _, p in others)])
        self.is_choice = is_choice = space.categorical[self.axes]
        is_even = np.array([not getattr(space.scalars[a], "log", False) for a in self.axes], bool)
        levels = np.where(is_even, space.levels[self.axes], 0)
        self.steps = np.where(is_choice, 1, (levels > 0) / np.maximum(levels, 1))
        self.low = np.where(is_choice, 0, self.steps / 2 - self._places)
        self.high = np.where(is_choice, 1, 1 - self.steps / 2 - self._places)
        self.costs = np.where(is_choice, 1, change.weights[self.axes])

    def __len__(self) -> int:
        return len(self.axes)

    def moves(self, points: Floats) -> Floats:
        """(n, levers) for points (n, dimensions)."""
        moves = self._space.snap(points)[:, self.axes] - self._places
        return (
            np.where(self.is_choice, moves == 0, moves) * self._space.active(points)[:, self.axes]
        )

    def points(self, moves: Floats) -> Floats:
        """The legal points that come nearest to these moves."""
        points, numbers = np.tile(self._origin, (len(moves), 1)), ~self.is_choice
        points[:, self.axes[numbers]] += moves[:, numbers]
        rows, chosen = np.nonzero((moves > 0.5) & self.is_choice)
        points[rows, self.axes[chosen]] = self._places[chosen]
        return self._space.snap(points)

    def nearest(self, moves: Floats) -> Floats:
        """The legal moves that come nearest to these."""
        return self.moves(self.points(moves))

    def limits(self, moves: Floats) -> tuple[Floats, Floats, Floats]:
        """The constraints near these moves, as a matrix whose product with moves has two bounds."""
        (point,) = self.points(moves[np.newaxis])
        limits = self._space.limits(point)
        excesses, slopes = limits.at(point)
        matrix = slopes[:, self.axes]
        most = matrix @ moves + np.where(limits.is_equality, 0, np.maximum(-excesses, 0))
        return matrix, np.where(limits.is_equality, most, -np.inf), most
