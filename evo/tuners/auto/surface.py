"""A model of each metric, on the rows that matter most, and the objective's view of them."""

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.aim import Aim
from evo.tuners.auto.geometry import Frame, Geometry
from evo.tuners.auto.hyperparameters import Hyperparameters
from evo.tuners.auto.model import Model
from evo.tuners.auto.rows import Rows


class Surface:
    """Its prior is centred on `start`, until it has closed in on rows that lie elsewhere.

    Attributes:
        models: one for each metric; none before the first fit.
        rows: those that the models hold.
        ranked: their points, the best first.
    """

    rows: Rows

    def __init__(self, geometry: Geometry, aim: Aim, start: Floats) -> None:
        self._geometry, self._aim, self._start, self._seen = geometry, aim, start, 0
        self._hypers = [Hyperparameters(len(start)) for _ in range(aim.metrics)]
        self.models: list[Model] = []
        self._falls: list[np.bool] = []

    def fit(self, new: list[Rows], settle: bool = False) -> None:
        """Take in new rows. To `settle` is to learn the hyperparameters for longer."""
        self._seen += sum(map(len, new))
        if self.models:
            rows = Rows.joined([self.rows, *new])
            latent = np.column_stack([model.mean(rows.points) for model in self.models])
            errors, fallen = self._review(rows, latent)
            self._falls = [*self._falls, fallen[len(self.rows) :].any()][-c.FALL_MEMORY :]
            # Were near ties decided by the gap, the rows that show the slopes would all be lost.
            errors *= np.random.default_rng(self._seen).lognormal(0, c.ROW_LOTTERY, len(errors))
            kept = np.sort(np.argsort(errors, kind="stable")[: c.MOST_ROWS])
            self.rows, guess = rows[kept], self.means_at(latent[kept])
        else:
            self.rows, guess, settle = Rows.joined(new).fullest(c.MOST_ROWS), None, True
        rows = self.rows.softened(self._aim)
        frame = Frame(self._geometry, rows.points, self._start, len(rows) / self._seen)
        steps = min(int(c.LEARNING_STEPS * (c.MOST_ROWS / len(rows)) ** 2), c.SETTLING_STEPS)
        self.models = [
            Model(rows, metric, self._aim, frame, hyper, guess)
            for metric, hyper in enumerate(self._hypers)
        ]
        for model in self.models:
            model.learn(steps + settle * c.SETTLING_STEPS)
        fitted = np.column_stack([model.overruled for model in self.models])
        self.ranked = rows.points[np.argsort(-self.fitness(fitted), kind="stable")]

    @property
    def has_cliff(self) -> bool:
        """Whether a point that the models took for good has lately turned out to be very poor."""
        return any(self._falls)

    @property
    def relevance(self) -> Floats:
        """(dimensions,), over all metrics."""
        return np.asarray(np.mean([hyper.relevance for hyper in self._hypers], axis=0))

    def means_at(self, latent: Floats) -> Floats:
        """The metrics' means where the models have these values (..., metrics)."""
        return np.stack([m.link.mean_at(latent[..., k]) for k, m in enumerate(self.models)], -1)

    def means(self, points: Floats) -> Floats:
        """(n, metrics): the metrics' means at these points."""
        return self.means_at(np.column_stack([model.mean(points) for model in self.models]))

    def doubts(self, points: Floats) -> Floats:
        """(2, n, metrics): the means at these points, and the SDs of the doubts about them."""
        found = []
        for model in self.models:
            latent, covariance = model.posterior(points)
            ends = model.link.mean_at(latent + np.sqrt(np.abs(covariance.diagonal())) * [[-1], [1]])
            found.append([model.link.mean_at(latent), (ends[1] - ends[0]) / 2])
        return np.stack(found, axis=-1)

    def errors(self, point: Floats) -> Floats:
        """(2, metrics): the SD of a game at this point, and that of the doubt about its mean."""
        noise = [model.game_sd(model.mean(point[np.newaxis]))[0] for model in self.models]
        return np.array([noise, self.doubts(point[np.newaxis])[1, 0]])

    def fitness(self, latent: Floats) -> Floats:
        """(..., n): a number that orders values (..., n, metrics) as the objective does."""
        if self._aim.has_bands:
            return self._aim.fitness(self.means_at(latent))
        if self._aim.has_levels:
            return np.asarray(-(self._aim.misses(self.means_at(latent)) ** 2).sum(axis=-1))
        return latent[..., 0]

    def height(self, points: Floats) -> Floats:
        """(n,): that number at these points."""
        return self.fitness(np.column_stack([model.mean(points) for model in self.models]))

    def _review(self, rows: Rows, latent: Floats) -> tuple[Floats, Bools]:
        """How little each row says about the best, and whether it fell far short of the model."""
        errors, fallen = np.zeros(len(rows)), np.zeros(len(rows), dtype=bool)
        for model, fitted, means in zip(self.models, latent.T, rows.means.T, strict=True):
            seen = model.link.latent(model.link.share(means))
            noise = model.noise(fitted)
            leeway = c.OVERRULE * np.sqrt(np.maximum(noise, model.noise(seen)) / rows.games)
            values = np.clip(fitted, seen - leeway, seen + leeway)
            best = model.best if self._aim.has_levels else values.max()
            gaps = np.minimum(np.abs(values - best), np.abs(fitted - best))
            errors += np.median(noise) / rows.games + (c.ROW_GAP * gaps) ** 2
            fallen |= np.abs(values - best) > 2 * np.abs(fitted - best) + c.FALL
        return errors, fallen
