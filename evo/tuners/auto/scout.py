"""The global search: a model of the whole space, which looks for a better hill."""

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.tuners.auto.acquisition import PosteriorVariance, given_pending
from evo.tuners.auto.dataset import Dataset
from evo.tuners.auto.geometry import squared_distances
from evo.tuners.auto.hyperparameters import WHOLE_SPACE, Hyperparameters
from evo.tuners.auto.model import MOST_ROWS, sds
from evo.tuners.auto.moves import distinct, moved, scattered
from evo.tuners.auto.rows import Rows

KNEE = 2.0  # see `Graded`
UCB_SDS = (1.0, 16.0)  # the SDs of optimism for a batch's first point and for its last
LEFT_TO_REFINER = 0.45  # a distance from the centre; two random points are about 1.4 apart
MOST_KNOWN_ROWS = 3000  # to choose the first model's rows from
ELSEWHERE = 0.2  # the least distance of a rival from the centre


class Scout:
    """Plans with an optimistic model, which allows for a narrow peak wherever few have played.

    Attributes:
        ranked: the points of its rows, the best first.
    """

    def __init__(self, data: Dataset, rng: np.random.Generator) -> None:
        self._data, self._rng, self._space = data, rng, data.geometry.space
        self._hyper = Hyperparameters(WHOLE_SPACE, self._space.dimensions)
        rows = data.rows[_best_first(data.rows.games.astype(float))[:MOST_KNOWN_ROWS]]
        self._fit(rows[np.arange(0, len(rows), 1 + len(rows) // MOST_ROWS)])
        if len(rows) >= MOST_ROWS:
            self._fit(self._thinned(rows))

    def study(self) -> None:
        """Take in the rows that are new."""
        rows = self._data.rows
        new = rows[np.arange(self._seen, len(rows))]
        self._fit(self._thinned(Rows.joined([self._model.rows, new])))

    @property
    def share(self) -> float:
        """How many games it should have for each of the refiner's.

        Covering the space pays only if few parameters matter, and takes longer in heavy noise.
        """
        weights = self._hyper.relevance**2
        breadth = min(self._data.geometry.varied, weights.sum() ** 2 / (weights**2).sum())
        patience = 500 + 2500 / (0.1 + self._clarity)
        return max(0.12, min(3.0, (5 / breadth) ** 2) / (1 + self._data.games / patience))

    def propose(self, count: int, games: int, centre: Floats | None, pending: Floats) -> Floats:
        """Points by upper confidence bound, away from the refiner's `centre`."""
        model, candidates = self._optimistic, self._candidates(centre)
        means, covariance = model.posterior(np.vstack([pending, candidates]))
        noise, own = model.noise(means) / games + model.misfit(means), slice(len(pending), None)
        means = means[own]
        variance = PosteriorVariance(given_pending(covariance, noise, len(pending)), noise[own])
        bonus = self._bonus(candidates, centre)
        free = np.ones(len(candidates), dtype=bool)
        if centre is not None:
            free = self.distances(candidates, centre) >= LEFT_TO_REFINER
        at_bound = ((np.abs(candidates - 0.5) >= 0.47) & ~self._space.categorical).any(axis=1)
        chosen = []
        for turn, optimism in enumerate(np.geomspace(*UCB_SDS, count)):
            bounds = model.scale.ucb(means, optimism * sds(variance.variances))
            if 2 * turn < count:
                bounds += bonus
            elif turn % 2:  # variance is greatest at the edges, which would take every bold turn
                bounds[at_bound] = -np.inf
            bounds[~free] = -np.inf
            chosen.append(int(np.lexsort([variance.variances, bounds])[-1]))
            variance.choose(chosen[-1])
        return candidates[chosen]

    def rival(self, centre: Floats, value: float) -> Floats | None:
        """A point away from `centre` whose games and model both put it above `value`."""
        model = self._optimistic
        leaders = _best_first(model.scale.fitness(model.fitted))[:100]
        points = model.rows.points[leaders]
        means, covariance = model.posterior(points)
        floors = model.scale.plain(means, 1.5 * sds(covariance.diagonal()))
        ahead = np.minimum(floors, model.scale.plain(model.scale.values[leaders])) > value
        ahead &= self.distances(points, centre) > ELSEWHERE
        return points[ahead][np.argmax(floors[ahead])] if ahead.any() else None

    def distances(self, points: Floats, centre: Floats) -> Floats:
        places = self._optimistic.places(np.vstack([centre, points]))
        return np.linalg.norm(places[1:] - places[0], axis=1)

    def _fit(self, rows: Rows) -> None:
        self._seen = len(self._data.rows)
        self._model = model = self._data.model(rows, self._hyper, KNEE)
        model.learn(3)
        self.ranked = rows.points[_best_first(model.scale.fitness(model.fitted))]
        anywhere = model.mean(scattered(self._space, 64, self._rng))
        relief = float(model.scale.gaps(anywhere, model.best).mean())
        noise = float(model.scale.variance(model.best[np.newaxis])[0])
        self._clarity = relief**2 / noise
        self._optimistic = model.roughened((0.6 * relief) ** 2 + 0.3**2 * noise)

    def _thinned(self, rows: Rows) -> Rows:
        """Without the rows that add least: those of few games, beside one of more."""
        rows = rows[_best_first(rows.games.astype(float))]
        places = self._optimistic.places(rows.points)
        apart = squared_distances(places, places, places @ places.T)
        apart[np.triu_indices(len(rows))] = np.inf
        worth = rows.games * (np.sqrt(apart.min(axis=1)) + 0.02) ** 2
        return rows[_best_first(worth)[:MOST_ROWS]]

    def _candidates(self, centre: Floats | None) -> Floats:
        """Some near the promising rows; others anywhere, and often at a bound."""
        model, rng, space = self._optimistic, self._rng, self._space
        promise = model.scale.fitness(model.fitted) + self._bonus(model.rows.points, centre)
        played = model.rows.points[_best_first(promise)]
        starts = played[(len(played) * rng.random(150) ** 5).astype(int)]
        steps = rng.normal(size=starts.shape) * 0.3 * np.exp(-2.5 * rng.random((len(starts), 1)))
        steps /= np.clip(self._hyper.relevance, 0.3, 3.0)
        offsets = rng.uniform(-0.5, 0.5, (250, space.dimensions))
        anywhere = space.snap(0.5 + offsets * rng.choice([1.0, 1.4], (len(offsets), 1)))
        return distinct(played[:8], moved(space, starts, steps, rng), anywhere)

    def _bonus(self, points: Floats, centre: Floats | None) -> Floats:
        """Favours a point with a valley between it and `centre` over one on the centre's slope."""
        if centre is None:
            return np.zeros(len(points))
        halfway = np.where(self._space.categorical, centre, (points + centre) / 2)
        fitness = self._model.scale.fitness
        return 1.5 * (fitness(self._optimistic.mean(points)) - fitness(self._model.mean(halfway)))


def _best_first(values: Floats) -> Ints:
    return np.argsort(-values, kind="stable")
