"""The best point within the requirements, by the models' means."""

from functools import lru_cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr

from evo.core.arrays import Floats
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
        care: what the risk costs. It favours settings near those that have been played.
    """

    def __init__(
        self, surface: Surface, aim: Aim, bands: Bands, spread: Floats, care: float
    ) -> None:
        self._surface, self._aim, self._bands, self._spread = surface, aim, bands, spread
        self._care = care

    def merit(self, points: Floats) -> Floats:
        """(n,): the goal, less the cost of the misses and of the risk."""
        means, doubts = self._surface.doubts(points)
        costs = c.MISS_COST * (self._bands.misses(means) ** 2).sum(axis=1) / 2
        return np.asarray(self._aim.goal(means) - costs - self._care * self._risk(means, doubts))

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
        edge = np.where(space.levels > 0, 0.5 / np.maximum(space.levels, 1), 0.0)
        reach = c.CLIMB_REACH * self._spread * np.array([[-1], [1]])
        bounds = ((np.clip(start + reach, edge, 1 - edge) - start) / self._spread).T[free]
        bands, basis, first = self._bands, np.diag(self._spread)[free], np.zeros(free.sum())
        ends = np.concatenate([bands.high, -bands.low])
        is_bound, units = np.isfinite(ends), np.tile(bands.margins, 2)
        probes = np.vstack([np.zeros(len(start)), c.NUDGE * basis])
        # Each end of a band has a variable for its miss. SLSQP needs a first cost of about 1.
        scale = 1 + c.MISS_COST * (bands.misses(self._surface.means(start[np.newaxis])) ** 2).sum()
        slack = np.eye(is_bound.sum()) * np.sqrt(scale / c.MISS_COST)

        @lru_cache(1)
        def table(*variables: float) -> tuple[Floats, Floats]:
            """The values and the slopes of the cost, and then of the room at each end."""
            moves, slacks = np.split(np.array(variables), [len(first)])
            means = self._surface.means(start + moves @ basis + probes)
            room = (ends - np.hstack([means, -means]))[:, is_bound] / units[is_bound]
            rows = np.column_stack([-self._aim.goal(means) / scale, room])
            slopes = np.hstack([(rows[1:] - rows[0]).T / c.NUDGE, np.vstack([slacks, slack])])
            return rows[0] + [slacks @ slacks / 2, *slack @ slacks], slopes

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
            constraints=[rooms, *for_slsqp(space, start, padded)],
            options={"maxiter": steps, "ftol": c.NUDGE**2 / scale},
        )
        move = np.nan_to_num(found.x[: len(first)] @ basis)
        return np.asarray(start + move * (np.abs(move) > c.NUDGE**2))
