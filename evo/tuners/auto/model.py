"""A Gaussian process for the true means of some rows."""

import copy

import numpy as np
from scipy.linalg.lapack import dtrtri

from evo.core.arrays import Bools, Floats
from evo.tuners.auto import kernel
from evo.tuners.auto.geometry import Frame, Geometry
from evo.tuners.auto.hyperparameters import Hyperparameters
from evo.tuners.auto.rows import Rows
from evo.tuners.auto.scales import Scale

MOST_ROWS = 400  # a fit's time grows with the cube of this
JITTER = 1e-10


class Model:
    """A row may miss the model by its own noise, by its seeds' luck, and by a part of its gap
    to the best row: poor points need only be fitted roughly.

    Attributes:
        fitted: (rows, metrics) the posterior mean at each row, on `scale`.
        best: (metrics,) the best of those.
        errors: (rows,) the standard error of each row's mean.
    """

    def __init__(
        self, rows: Rows, scale: Scale, geometry: Geometry, hyper: Hyperparameters
    ) -> None:
        self.rows, self.scale, self._geometry, self._hyper = rows, scale, geometry, hyper
        self.frame = Frame(geometry, rows.points)
        self._mates = (rows.groups[:, np.newaxis] == rows.groups) / np.maximum.outer(
            rows.games, rows.games
        )
        self._ignored = np.zeros(len(rows), dtype=bool)
        self.fitted = scale.values
        self._place()
        self._solve()
        self._solve()  # the noise depends on the fit

    def learn(self, steps: int) -> None:
        """Move the hyperparameters, in place, towards those that best explain the rows."""
        metrics = self._weights.shape[1]
        for _ in range(steps):
            slope = self._weights @ self._weights.T - metrics * (self._root.T @ self._root)
            slope /= 2
            named, by_column = kernel.gradient(self._hyper, self._places, slope)
            named["own"] = slope.diagonal() @ self._own
            named["shared"] = float(np.vdot(slope, self._shared))
            named["misfit"] = slope.diagonal() @ self._misfit
            self._hyper.learn(named, np.bincount(self._geometry.owners, by_column).astype(float))
            self._place()
            self._solve()

    def roughened(self, variance: float) -> "Model":
        """A copy that allows for narrow peaks of this variance, which no row has shown yet."""
        model = copy.copy(self)
        model._hyper = self._hyper.roughened(variance)
        model._place()
        model._solve()
        return model

    def ignoring(self, ignored: Bools) -> "Model":
        """A copy that is fitted to the other rows alone."""
        model = copy.copy(self)
        model._ignored = ignored
        model._solve()
        return model

    def places(self, points: Floats) -> Floats:
        """(n, columns): coordinates in which distance tells how much the mean may differ."""
        return self.frame(points) * self._stretch

    def mean(self, points: Floats) -> Floats:
        """(n, metrics)."""
        return kernel.covariance(self._hyper, self.places(points), self._places) @ self._weights

    def posterior(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean (n, metrics), and the covariance (n, n) that every metric has."""
        places = self.places(points)
        across = kernel.covariance(self._hyper, places, self._places)
        prior = kernel.covariance(self._hyper, places, places)
        explained = across @ self._root.T
        covariance = prior - explained @ explained.T + np.diag(JITTER * prior.diagonal())
        return across @ self._weights, covariance

    def noise(self, means: Floats) -> Floats:
        """(n,): a game's variance where the means are these, less what its group shares."""
        return self._hyper["own"] * (1 - self.scale.correlation) * self.scale.variance(means)

    def misfit(self, means: Floats) -> Floats:
        """(n,): the variance that is allowed on top of the noise, for lying below the best."""
        return self._hyper["misfit"] * self.scale.gaps(means, self.best) ** 2

    def _place(self) -> None:
        geometry = self._geometry
        self._stretch = self._hyper.relevance[geometry.owners] / np.sqrt(geometry.varied)
        self._places = self.places(self.rows.points)
        self._prior = kernel.covariance(self._hyper, self._places, self._places)

    def _solve(self) -> None:
        hyper, scale = self._hyper, self.scale
        guess = np.where(self._ignored[:, np.newaxis], scale.values, self.fitted)
        values, own, shared = scale.read(guess)
        self._own = hyper["own"] * own / self.rows.games
        self._shared = np.outer(hyper["shared"] * shared, shared) * self._mates
        self.errors = np.sqrt(self._own + self._shared.diagonal())
        # Where games are precise they overrule the fit, or a bad fit could dismiss the best rows.
        leeway = 4 * self.errors[:, np.newaxis]
        guess = np.clip(guess, values - leeway, values + leeway)
        self.best = guess[np.argmax(scale.fitness(guess))]
        self._misfit = self.misfit(guess)
        total = self._prior + self._shared
        diagonal = self._own + self._misfit + JITTER * total.diagonal() + 1e12 * self._ignored
        total.flat[:: len(total) + 1] += diagonal
        self._root = dtrtri(np.linalg.cholesky(total), lower=True)[0]  # its inverse
        self._weights = self._root.T @ (self._root @ values)
        self.fitted = self._prior @ self._weights


def sds(variances: Floats) -> Floats:
    """(n, 1) from variances (n,), which rounding can leave just below zero."""
    return np.sqrt(np.abs(variances))[:, np.newaxis]
