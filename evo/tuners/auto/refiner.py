"""The local search: a model of the best point's neighbourhood, and the games that sharpen it."""

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.tuners.auto.acquisition import draws, given_pending, most_informative
from evo.tuners.auto.cliffs import Terrain
from evo.tuners.auto.dataset import Dataset
from evo.tuners.auto.hyperparameters import Hyperparameters, near_a_peak
from evo.tuners.auto.model import MOST_ROWS, sds
from evo.tuners.auto.moves import climb, distinct
from evo.tuners.auto.scales import Odds
from evo.tuners.auto.trust_region import TrustRegion

CANDIDATES = 300
DRAWS = 48
KNEE = 10.0  # see `Graded`; far down, so that a quadratic stays one
TRUST = 1.5  # how far the centre may move to an unplayed point, in spreads of the rows
CAUTION = 0.3  # by how many SDs a point must be ahead to become the centre
AHEAD = np.geomspace(0.3, 1.5, 4)  # multiples of the centre's drift, to try when noise is low


class Refiner:
    """Starts at `centre`, in a neighbourhood that takes in the points of `trail`.

    Attributes:
        value: the centre's fitness, in units that all models share.
        floor: what that fitness is at least, in all likelihood.
        finalists: the point to recommend, then one that may well be as good.
        on_target: whether the centre meets the targets as nearly as can be told.
        noisiness: the games at which a new row's noise equals what the model may miss it by.
    """

    def __init__(
        self, data: Dataset, rng: np.random.Generator, centre: Floats, trail: Floats
    ) -> None:
        self._data, self._rng, self._space = data, rng, data.geometry.space
        self._hyper = Hyperparameters(near_a_peak(data.geometry.varied), self._space.dimensions)
        self._region = TrustRegion(data.geometry, centre, trail)
        self.noisiness = np.inf
        self.study(steps=8)

    @property
    def centre(self) -> Floats:
        """The point believed best."""
        return self._region.centre

    def study(self, steps: int = 2) -> None:
        """Fit the model to the rows nearby, and move the centre."""
        rows = self._data.rows
        rows = rows[self._region.within(rows.points)[-MOST_ROWS:]]
        self._terrain = Terrain(self._data.model(rows, self._hyper, KNEE))
        model = self._terrain.model
        model.learn(steps)
        self._region.trace_contours(lambda points: model.scale.fitness(model.mean(points)))
        self._move(self._options())

    def propose(self, count: int, games: int, pending: Floats) -> Floats:
        """Mostly the points that would best tell the centre from those that might beat it.

        These often lie far off, where slopes show. A few of the likely winners are played too,
        lest a narrow summit be smoothed away.
        """
        model, precise = self._terrain.model, self.noisiness < 1
        candidates = distinct(self.centre, self._leaders, self._sample(CANDIDATES))
        means, covariance = self._terrain.posterior(np.vstack([pending, candidates]))
        noise, misfit, own = model.noise(means), model.misfit(means), slice(len(pending), None)
        expected = given_pending(covariance, noise / games + misfit, len(pending))
        means, covariance, noise, misfit = means[own], covariance[own, own], noise[own], misfit[own]
        winners = self._winners(means, covariance * (0.4 if precise else 1.0))
        direct = int(count * min(0.4, 1.3 / self._data.geometry.varied))
        questions = self._questions(winners, *means.shape)
        informative = most_informative(expected, noise / games + misfit, questions, count - direct)
        points = candidates[np.concatenate([informative, winners[:direct]])]
        if precise:  # a curved valley is followed faster than a local model dares
            ahead = slice(len(informative) - len(AHEAD), len(informative))
            beside = np.where(self._space.categorical, 0.0, points[ahead] - self.centre) / 2
            onward = np.outer(AHEAD, self._region.drift)
            points[ahead] = self._space.snap(self.centre + beside + onward)
        unsure = misfit + np.abs(covariance.diagonal())
        self.noisiness = float(np.median(noise[informative] / unsure[informative]))
        self._region.follow(points)
        return points

    def _sample(self, count: int) -> Floats:
        return self._region.sample(count, self._hyper.relevance, self._rng)

    def _options(self) -> Floats:
        """Where the centre might go; first, where it is."""
        terrain, space = self._terrain, self._space

        def height(points: Floats) -> Floats:
            return terrain.model.scale.fitness(terrain.mean(points))

        path = climb(space, height, self.centre, 2.5 * self._region.spread, self._rng)
        stride = np.where(space.categorical, 0.0, path[-1] - self.centre)
        part_way = space.snap(self.centre + np.outer([0.1, 0.25, 0.5, 0.75], stride))
        unplayed = distinct(path, part_way, self._sample(60))
        places = terrain.model.frame(unplayed)
        trusted = ((places - places[0]) ** 2).mean(axis=1) <= TRUST**2
        played = terrain.model.rows.points
        played = played[np.argsort(-height(played), kind="stable")[:8]]
        self._leaders = np.vstack([path[-1], played])
        return distinct(unplayed[trusted], played)

    def _move(self, options: Floats) -> None:
        scale = self._terrain.model.scale
        means, covariance = self._terrain.posterior(options)
        best = int(np.argmax(scale.fitness(means, CAUTION * self._margins(covariance, 0))))
        self._region.centre = options[best]
        self.value = float(scale.plain(means[best]))
        self.floor = float(scale.plain(means[best], 2 * sds(covariance.diagonal())[best]))
        self.on_target = self._data.has_targets and self.value > self.floor / 2
        bounds = scale.ucb(means, CAUTION * self._margins(covariance, best))
        close = bounds >= scale.fitness(means[best])
        close[0] = True  # the last centre, in case this move was a mistake
        others = options[np.argsort(-scale.fitness(means), kind="stable")]
        self.finalists = distinct(self._proven(), self.centre, options[close], others)[:2]

    def _proven(self) -> Floats:
        """The best point played, if there is next to no noise: it is surer than any model."""
        model = self._terrain.model
        rows, fitness = model.rows, model.scale.fitness
        top = rows[np.lexsort([fitness(model.fitted), fitness(model.scale.values)])[::-1][:20]]
        negligible = 1e-6 * rows.means.var(axis=0) * (top.games - 1).sum()
        exact = not isinstance(model.scale, Odds) and (top.squares.sum(axis=0) < negligible).all()
        return top.points[: int(exact)]

    def _margins(self, covariance: Floats, reference: int) -> Floats:
        """(n, 1): the SD of each mean, or of its lead over `reference` if only that matters."""
        variances = covariance.diagonal()
        if self._data.has_targets:
            return sds(variances)
        return sds(variances + variances[reference] - 2 * covariance[reference])

    def _winners(self, means: Floats, covariance: Floats) -> Ints:
        """The best candidate in each of several Thompson draws. The first is the centre."""
        fitness = self._terrain.model.scale.fitness(draws(means, covariance, DRAWS, self._rng))
        if not self._data.has_targets:
            fitness[:, 0] = -np.inf
        return fitness.argmax(axis=1)

    def _questions(self, winners: Ints, candidates: int, metrics: int) -> Floats:
        """Each winner's lead over the centre; for targets, its mean."""
        questions = np.eye(candidates)[winners]
        if not self._data.has_targets:
            questions[:, 0] -= 1
        elif metrics > 1:  # to meet several targets at once, the slopes are needed too
            questions[::2, 0] -= 1
        return questions
