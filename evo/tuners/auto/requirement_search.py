"""The model-based search when there are requirements."""

from collections.abc import Sequence

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.problem.space import Space
from evo.tuners.auto import constants as c
from evo.tuners.auto.bands import Bands
from evo.tuners.auto.model_search import ModelSearch, Posterior
from evo.tuners.auto.moves import distinct, step_by_step
from evo.tuners.auto.rows import pooled
from evo.tuners.auto.solver import Solver
from evo.tuners.base import Scores


class RequirementSearch(ModelSearch):
    """Its centre is the solution of the models' own problem.

    A rival is a point that would be better if the metrics were charged at their prices there. The
    centre itself is played more and more, as every doubt about its means widens the margins.

    In good time it settles: from then on, it stays near what it has played unless that pays.
    """

    _has_settled = False

    def tell(self, told: Sequence[Scores]) -> None:
        super().tell([part for scores in told for part in pooled(scores)])

    def _options(self, steps: int) -> Floats:
        """The best of the solution, the way to it, and played points. It also sets the prices."""
        space, centre, ranked = self._space, self._centre, self._surface.ranked
        solver = self._solver(centre)
        starts = distinct(space.snap(np.vstack([centre, ranked[: not self._has_settled]])))
        relaxed = np.array([solver.relaxed(space, start, 2 * steps) for start in starts])
        best = relaxed[np.argmax(solver.merit(space.legal(relaxed)))]
        self._prices = solver.prices(best)
        fullest = self._surface.rows.fullest(c.LEADERS).points
        known = space.snap(
            np.vstack([centre, (centre + best) / 2 if self._has_settled else best, fullest])
        )
        found = [best, known[np.argmax(solver.merit(known))]]
        tops = np.array(
            [step_by_step(space, solver.merit, each, steps, self._rng) for each in found]
        )
        return np.asarray(tops[[np.argmax(solver.merit(tops))]])

    def _move(self, options: Floats, posteriors: list[Posterior]) -> int:
        self._centre = options[0]
        return 0

    def _worth(self, latent: Floats) -> Floats:
        means = self._surface.means_at(latent)
        worth = self._aim.goal(means) - means @ self._prices
        if not self._has_settled:  # prices hold only near the centre, and would hide other hills
            worth[::2] = self._aim.fitness(means[::2])
        return np.asarray(worth)

    def _slopes(self, means: Floats) -> Floats:
        return self._aim.slopes(means) - self._prices

    def _direct(self, count: int, rivals: Ints, centre: int) -> list[int]:
        share = c.CENTRE_SHARE * self._budget.progress
        return [centre] * int(count * share + self._rng.random())

    def _refine(self, count: int, games: int, pending: Floats) -> Floats:
        if not self._has_settled and self._budget.progress > c.COMMIT:
            self._centre, self._has_settled = self._solution(), True
        points = super()._refine(count, games, pending)
        noise, doubt = self._surface.errors(self._centre)  # shared luck does not cancel in a mean
        self._noisiness = max(self._noisiness, float((noise**2 / (doubt**2 + c.TINY)).max()))
        return points

    def _answers(self) -> Floats:
        self._has_settled = True
        return distinct(self._solution(), self._surface.ranked)[:2]

    def _solution(self) -> Floats:
        """The margins are measured again at the solution."""
        point = self._options(c.CLIMB_STEPS * c.SETTLING_STEPS)[0]
        return self._rounded(self._solver(point), self._space, point)

    def _solver(self, point: Floats) -> Solver:
        noise, doubt = self._surface.errors(point)
        bands = Bands.of(self._aim, noise, doubt, self._budget.own)
        care = c.RISK_COST * self._has_settled
        return Solver(self._surface, self._aim, bands, self._spread, care)

    def _rounded(self, solver: Solver, space: Space, start: Floats) -> Floats:
        """The solution, with the coarsest number rounded first, so that the others can make up."""
        steps, levels = c.CLIMB_STEPS * c.SETTLING_STEPS, space.levels
        point, held = solver.relaxed(space, start, steps), space
        stepped = np.flatnonzero(~space.categorical & (levels > 1))
        for axis in stepped[np.argsort(levels[stepped], kind="stable")]:
            place = point[axis] * levels[axis] - 0.5
            if abs(place - round(place)) < c.NUDGE:
                continue
            ways = []
            for whole in (np.floor(place), np.ceil(place)):
                fixed = held.holding(axis, (whole + 0.5) / levels[axis])
                (moved,) = fixed.legal(point[np.newaxis])
                ways.append((fixed, solver.relaxed(fixed, moved, steps)))
            merits = [solver.merit(fixed.legal(each[np.newaxis]))[0] for fixed, each in ways]
            held, point = ways[np.argmax(merits)]
        options = np.array(
            [step_by_step(space, solver.merit, p, steps, self._rng) for p in (point, start)]
        )
        return np.asarray(options[np.argmax(solver.merit(options))])
