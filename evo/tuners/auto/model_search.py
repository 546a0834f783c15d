"""The search for few parameters or few games: Bayesian optimisation, beside a scout."""

import copy
import math
from collections.abc import Sequence

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.tuners.auto import constants as c
from evo.tuners.auto.acquisition import Belief, draws, most_informative
from evo.tuners.auto.base import BaseSearch
from evo.tuners.auto.geometry import Geometry
from evo.tuners.auto.moves import anywhere, around, climb, distinct, scattered
from evo.tuners.auto.rows import Rows
from evo.tuners.auto.scout import Scout
from evo.tuners.auto.surface import Surface
from evo.tuners.base import Batch, Scores

Posterior = tuple[Floats, Floats]


class ModelSearch(BaseSearch):
    """Keeps a centre, the point believed best, and plays what best tells it from its rivals."""

    _rows: Rows  # for the scout, which must not forget the poor ones

    def _begin(self, known: Sequence[Scores]) -> None:
        space, start, self._geometry = self._space, self._start, Geometry(self._space, self._rng)
        self._centre = space.snap(start[np.newaxis])[0]
        self._surface = Surface(self._geometry, self._aim, start)
        self._new: list[Rows] = []
        self._trail = np.empty((0, space.dimensions))
        self._noisiness = np.inf  # a game's variance, over the model's doubt about a new row
        if known:
            rows = Rows.joined(list(map(Rows.of, known))).fullest(c.MOST_KEPT_ROWS)
            for part in np.array_split(np.arange(len(rows)), 1 + len(rows) // c.MOST_ROWS):
                self._take([rows[part]])
                self._fit(settle=True)

    def tell(self, told: Sequence[Scores]) -> None:
        self._take(list(map(Rows.of, told)))

    def ask(self, pending: Floats) -> Batch:
        budget, scouting, pending = self._budget, self._scouting(), pending[-c.MOST_PENDING :]
        size = self._size()
        least_games = 2 if budget.horizon > 2 * c.MOST_ROWS else 1  # so that rows last longer
        count = min(size // least_games, int(c.BATCH_ROWS * (1 + scouting)))
        games = round(size / count)
        if not self._fit():
            return self._batch(self._opening(count), games)
        # Where noise is low, several small batches get further than one large one.
        enough = max(
            c.ENOUGH_GAMES * self._noisiness, c.LEAST_PART * games, budget.parallel / count
        )
        games = math.ceil(min(games, enough))
        scouted = int(count * c.SCOUT_SHARE * scouting + self._rng.random())
        points = (
            self._refine(count - scouted, games, pending) if scouted < count else self._trail[:0]
        )
        if scouted:
            points = np.vstack([points, self._scout().propose(scouted, games, pending)])
        return self._batch(points, games)

    def recommend(self) -> Floats:
        """The centre after a last, longer fit; then the best played point."""
        last = copy.deepcopy(self, {id(self._space): self._space})
        if not last._fit(settle=True, always=True):
            return np.empty((0, self._space.dimensions))
        return last._answers()

    def _answers(self) -> Floats:
        surface, options = self._surface, self._surface.ranked[: c.LEADERS]
        if not surface.has_cliff:  # only a game shows which side of the edge a point is on
            options = self._options(c.CLIMB_STEPS * c.SETTLING_STEPS)
        self._move(options, [model.posterior(options) for model in surface.models])
        return distinct(self._centre, surface.ranked)[:2]

    def _take(self, new: list[Rows]) -> None:
        earlier = [self._rows] if self._new or self._surface.models else []
        self._rows = Rows.joined(earlier + new).fullest(c.MOST_KEPT_ROWS)
        self._new += new

    def _fit(self, settle: bool = False, always: bool = False) -> bool:
        """Bring the models up to date; whether there are any. The first wants a few unlike rows."""
        if not self._surface.models:
            fewest = c.SMALLEST_BATCH + c.OPENING_ROWS * np.sqrt(self._geometry.varied)
            if not (self._new and (always or len(self._rows) >= fewest)):
                return False
            if not np.ptp(self._rows.means, axis=0).any():
                return False
        if self._new or always:
            self._surface.fit(self._new, settle)
            self._new = []
        return True

    def _size(self) -> int:
        """The games in a batch. It grows, so the models' work grows only with the log of games."""
        budget = self._budget
        planned = budget.horizon - budget.known
        size = min(
            max(c.GROWTH * budget.games, planned / c.MOST_BATCHES), planned / c.FEWEST_BATCHES
        )
        return int(min(max(size, c.SMALLEST_BATCH, budget.parallel / 2), c.LARGEST_BATCH))

    def _scouting(self) -> float:
        """From 1 to 0. Covering the space pays early, with many games, if few parameters matter."""
        if self._aim.has_levels:
            return 0.0
        budget, weights = self._budget, self._surface.relevance**2
        breadth = min(self._geometry.varied, weights.sum() ** 2 / (weights**2).sum())
        early = 2 - 2 * budget.games / (c.SCOUT_END * budget.horizon)
        factors = [early, (c.SCOUT_BREADTH / breadth) ** 2, budget.horizon / c.SCOUT_BUDGET]
        return float(np.clip(factors, 0, 1).prod())

    def _opening(self, count: int) -> Floats:
        """Points all over; with a start, that first, and the others at all distances from it."""
        space, is_first = self._space, self._budget.games == self._budget.known
        points = scattered(space, max(count, c.BATCH_ROWS * is_first), self._rng)
        if len(self._starts):
            pulls = self._rng.uniform(0, 1 - c.NEAREST_OPENING, (len(points), 1))
            points = space.snap(points + pulls * (self._centre - points) * ~space.categorical)
            starts = self._starts[: is_first * len(points) // 2]
            points[: len(starts)] = starts
        return points

    def _scout(self) -> Scout:
        surface = self._surface
        best = surface.means_at(np.array([surface.models[0].best]))[0]
        rows = self._rows.softened(self._aim)
        return Scout(self._geometry, rows, best, surface.relevance / self._spread, self._rng)

    @property
    def _spread(self) -> Floats:
        points = self._surface.rows.points
        return self._geometry.spread(points - points.mean(axis=0))

    def _options(self, steps: int) -> Floats:
        """Where the centre might go; first, where it is."""
        space, surface, centre = self._space, self._surface, self._centre
        starts = np.vstack([centre, surface.ranked[0]])
        start = starts[np.argmax(surface.height(starts))]
        top = climb(space, surface.height, start, self._spread, steps, self._rng)
        short = np.outer(np.linspace(0, 1, 4, endpoint=False), (centre - top) * ~space.categorical)
        return distinct(centre, space.snap(top + short), surface.ranked[: c.LEADERS])

    def _move(self, options: Floats, posteriors: list[Posterior]) -> int:
        """Make the best of the options the centre. They are the posteriors' first points."""
        surface, own = self._surface, slice(len(options))
        latent = np.column_stack([means[own] for means, _ in posteriors])
        variances = np.column_stack([covariance.diagonal()[own] for _, covariance in posteriors])
        if self._aim.has_levels:
            means = surface.means_at(latent)
            margins = surface.means_at(latent + np.sqrt(np.abs(variances))) - means
        else:  # only the lead over the present centre is in doubt
            with_centre = posteriors[0][1][own, :1]
            means, margins = latent, np.sqrt(np.abs(variances + variances[0] - 2 * with_centre))
        best = int(np.argmax(self._aim.fitness(means, c.CAUTION * margins)))
        self._centre = options[best]
        return best

    def _candidates(self) -> Floats:
        rng, ranked = self._rng, self._surface.ranked
        others = ranked[(len(ranked) ** rng.random(c.CANDIDATES)).astype(int) - 1]
        starts = np.where(rng.random((c.CANDIDATES, 1)) < c.ELSEWHERE_SHARE, others, self._centre)
        trail = np.vstack([ranked[: c.TRAIL - len(self._trail)], self._trail]) - self._centre
        far = int(c.ANYWHERE_SHARE * c.CANDIDATES)
        near = around(self._geometry, starts[far:], trail, rng)
        return np.vstack([near, anywhere(self._space, far, rng)])

    def _refine(self, count: int, games: int, pending: Floats) -> Floats:
        """Move the centre, and give the points that would best tell it from its rivals.

        These often lie far off, where slopes show. The centre and some rivals are played too,
        lest a narrow summit be smoothed away.
        """
        surface, options = self._surface, self._options(c.CLIMB_STEPS)
        candidates = distinct(options, self._candidates())
        points, own = np.vstack([candidates, pending]), slice(len(candidates))
        posteriors = [model.posterior(points) for model in surface.models]
        centre = self._move(options, posteriors)
        drawn = np.stack([draws(m[own], cov[own, own], self._rng) for m, cov in posteriors], -1)
        fitness = self._worth(drawn).copy()
        fitness[:, centre] = -np.inf
        rivals = fitness.argmax(axis=1)
        beliefs, noisiness = [], []
        questions = self._questions(drawn, rivals, centre, len(points))
        for model, (means, covariance), asked in zip(
            surface.models, posteriors, questions, strict=True
        ):
            noise, misfit = model.noise(means), model.misfit(means)
            beliefs.append(Belief(covariance, noise / games + misfit, asked))
            noisiness.append(noise / (misfit + np.abs(covariance.diagonal()) + c.TINY))
        chosen = self._direct(count, rivals, centre)
        given = np.concatenate([np.arange(len(candidates), len(points)), chosen]).astype(int)
        chosen += most_informative(beliefs, given, count - len(chosen), len(candidates))
        self._noisiness = float(np.median(np.array(noisiness)[:, chosen]))
        self._trail = np.vstack([self._trail, points[chosen]])[c.BATCH_ROWS - c.TRAIL :]
        return np.asarray(points[chosen])

    def _worth(self, latent: Floats) -> Floats:
        """(draws, n): what rivals are ranked by, from the models' values (draws, n, metrics)."""
        return self._surface.fitness(latent)

    def _slopes(self, means: Floats) -> Floats:
        """(..., metrics): how fast that rises with each of these means."""
        return self._aim.slopes(means)

    def _direct(self, count: int, rivals: Ints, centre: int) -> list[int]:
        """The candidates, of a batch of `count`, that are played for their own sake."""
        direct = int(count * min(c.DIRECT / self._geometry.varied, 1 / 2) + self._rng.random())
        return list(np.where(self._rng.integers(2, size=direct), rivals[:direct], centre))

    def _questions(self, drawn: Floats, rivals: Ints, centre: int, points: int) -> Floats:
        """(metrics, draws, points): each rival's lead over the centre, linear in each metric."""
        surface, each = self._surface, np.arange(len(rivals))
        questions = np.zeros((self._aim.metrics, len(rivals), points))
        usual = drawn[:, centre].mean(axis=0)
        links = (surface.means_at(usual + c.NUDGE) - surface.means_at(usual)) / c.NUDGE
        for sign, chosen in ((1, rivals), (-1, centre)):
            slopes = self._slopes(surface.means_at(drawn[each, chosen]))
            questions[:, each, chosen] += sign * (slopes * links).T
        return questions

    def _batch(self, points: Floats, games: int) -> Batch:
        points = self._rng.permutation(points)
        size = np.clip(self._budget.horizon // c.FEWEST_SEEDS, 1, c.GROUP)
        groups = seed_groups(points, size if self._aim.has_bands or not self._aim.has_levels else 1)
        return self._budget.batch(points, groups, games)


def seed_groups(points: Floats, size: int) -> Ints:
    """A number for each point, shared by up to `size`, but never by a point and its repeat."""
    groups: list[set[bytes]] = [set() for _ in points]
    numbers = []
    for point in points:
        key = point.tobytes()
        numbers.append(next(n for n, g in enumerate(groups) if len(g) < size and key not in g))
        groups[numbers[-1]].add(key)
    return np.array(numbers)
