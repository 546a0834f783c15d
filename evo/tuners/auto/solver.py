"""The best point within the requirements, by the models' means."""

from functools import lru_cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr

from evo.core.arrays import Bools, Floats
from evo.problem.space import Space
from evo.tuners.auto import constants as c
from evo.tuners.auto.aim import Aim
from evo.tuners.auto.bands import Bands
from evo.tuners.auto.moves import for_slsqp
from evo.tuners.auto.surface import Surface


class Solver:
    """A miss costs its square, so requirements that conflict share the miss between them.

    Args:
        spread: (dimensions,) that of the models' rows, outside which they say little.
        loyalty: changing one more value costs this share more than changing one that has changed.
        care: what the risk costs. It favours settings near those that have been played.
    """

    def __init__(
        self, surface: Surface, aim: Aim, bands: Bands, spread: Floats, loyalty: float, care: float
    ) -> None:
        self._surface, self._aim, self._bands, self._spread = surface, aim, bands, spread
        self._loyalty, self._care = loyalty, care

    def merit(self, points: Floats) -> Floats:
        """(n,): the goal, less the cost of the misses and of the risk."""
        means, doubts = self._surface.doubts(points)
        costs = c.MISS_COST * (self._bands.misses(means) ** 2).sum(axis=1) / 2
        return np.asarray(
            self._aim.goal(means, points) - costs - self._care * self._risk(means, doubts)
        )

    def is_as_safe(self, point: Floats, other: Floats) -> bool:
        """Whether `other` seems to keep to the requirements about as well as `point`."""
        means, doubts = self._surface.doubts(np.array([point, other]))
        risks, misses = self._risk(means, doubts), np.linalg.norm(self._bands.misses(means), axis=1)
        return bool(
            risks[1] < risks[0] + c.SAME_RISK and misses[1] < (1 + c.SAME_MISS) * misses[0] + 1
        )

    def _risk(self, means: Floats, doubts: Floats) -> Floats:
        """(n,): how many true means are expected to lie outside their whole bands."""
        low, high = self._aim.limits
        return np.asarray(
            ndtr(np.array([low - means, means - high]) / (doubts + c.TINY)).sum(axis=(0, 2))
        )

    def prices(self, point: Floats) -> Floats:
        """(metrics,): Lagrange's multipliers at a solution, which are what a higher mean costs."""
        misses = self._bands.misses(self._surface.means(point[np.newaxis])[0])
        return c.MISS_COST * misses / self._bands.margins

    def relaxed(self, space: Space, start: Floats, steps: int) -> Floats:
        """The solution near `start` if numbers had no steps and choices were fixed, by SLSQP."""
        free = (space.levels != 1) & ~space.categorical & space.active(start[np.newaxis])[0]
        if not free.any():
            return start
        origin, basis, first, bounds, costs = self._variables(space, start, free)
        bands, count = self._bands, len(first)
        ends = np.concatenate([bands.high, -bands.low])
        is_bound, units = np.isfinite(ends), np.tile(bands.margins, 2)
        probes = np.vstack([np.zeros(len(start)), c.NUDGE * np.diag(self._spread)[free]])
        to_moves = (basis[:, free] / self._spread[free]).T / c.NUDGE
        # Each end of a band has a variable for its miss. SLSQP needs a first cost of about 1.
        scale = 1 + c.MISS_COST * (bands.misses(self._surface.means(start[np.newaxis])) ** 2).sum()
        slack, costs = np.eye(is_bound.sum()) * np.sqrt(scale / c.MISS_COST), costs / scale

        @lru_cache(1)
        def table(*variables: float) -> tuple[Floats, Floats]:
            """The values and the slopes of the cost, and then of the room at each end."""
            moves, slacks = np.split(np.array(variables), [count])
            means = self._surface.means(origin + moves @ basis + probes)
            room = (ends - np.hstack([means, -means]))[:, is_bound] / units[is_bound]
            rows = np.column_stack([-self._aim.goal(means) / scale, room])
            slopes = np.hstack([(rows[1:] - rows[0]).T @ to_moves, np.vstack([slacks, slack])])
            slopes[0, :count] += costs
            return rows[0] + [costs @ moves + slacks @ slacks / 2, *slack @ slacks], slopes

        misses = np.maximum(-table(*first, *np.zeros(len(slack)))[0][1:], 0)
        rooms = {
            "type": "ineq",
            "fun": lambda v: table(*v)[0][1:],
            "jac": lambda v: table(*v)[1][1:],
        }
        padded = np.vstack([basis, np.zeros((len(slack), len(start)))])
        found = minimize(
            lambda v: (table(*v)[0][0], table(*v)[1][0].copy()),
            np.concatenate([first, misses / slack.diagonal()]),
            method="SLSQP",
            jac=True,
            bounds=[*bounds, *[(0, None)] * len(slack)],
            constraints=[rooms, *for_slsqp(space, start, origin, padded)],
            options={"maxiter": steps, "ftol": c.NUDGE**2 / scale},
        )
        move = np.nan_to_num(found.x[:count] @ basis)
        return np.asarray(origin + move * (np.abs(move) > c.NUDGE**2))

    def _variables(
        self, space: Space, start: Floats, free: Bools
    ) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        """An origin and a basis that give points, and the variables' start, bounds and costs.

        For the least change, each number has one variable for a rise and one for a fall.
        """
        spread, change = self._spread[free], self._aim.change
        edge = np.where(space.levels > 0, 0.5 / np.maximum(space.levels, 1), 0.0)
        origin = np.where(free, change.origin, start) if change else start
        reach = c.CLIMB_REACH * self._spread * np.array([[0], [-1], [1]])
        first, low, high = (np.clip(start + reach, edge, 1 - edge) - origin)[:, free] / spread
        basis = np.diag(self._spread)[free]
        if not change:
            return origin, basis, first, np.column_stack([low, high]), np.zeros(len(first))
        first, low, high = np.maximum(np.hstack([[first, low, high], [-first, -high, -low]]), 0)
        weights = change.weights * (1 + self._loyalty * (start == origin))
        costs = np.tile(weights[free] * spread, 2) / self._aim.goal_unit
        return origin, np.vstack([basis, -basis]), first, np.column_stack([low, high]), costs
