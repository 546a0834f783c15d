"""A Gaussian process for the true mean of one metric."""

from functools import cached_property

import numpy as np
from scipy.linalg import cho_solve, cholesky
from scipy.linalg.lapack import dpotri, dtrtri

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.aim import Aim
from evo.tuners.auto.geometry import Frame
from evo.tuners.auto.hyperparameters import NOISES, Hyperparameters
from evo.tuners.auto.kernel import Kernel, curves
from evo.tuners.auto.link import Link
from evo.tuners.auto.rows import Rows


class Model:
    """A row may miss the model by its own noise, by its seeds' luck, and by a part of its gap
    to the best row: as in Coulom's CLOP, poor points need only be fitted roughly.

    Args:
        guess: (rows, metrics) what an earlier model makes of the rows' means, if there is one.

    Attributes:
        fitted: (rows,) the posterior mean at each row, on the link's scale.
        overruled: (rows,) about the same, but never far from what the row's own games show.
        best: that of the best row.
    """

    def __init__(
        self,
        rows: Rows,
        metric: int,
        aim: Aim,
        frame: Frame,
        hyper: Hyperparameters,
        guess: Floats | None,
    ) -> None:
        self._rows, self._metric, self._frame, self.hyper = rows, metric, frame, hyper
        self.link = link = Link(rows, metric)
        self._terms = curves(frame(rows.points))
        self._mates = rows.groups[:, np.newaxis] == rows.groups
        self._squares = rows.squares[:, metric] / link.range**2
        self._guess = link.eased if guess is None else link.share(guess[:, metric])
        self._has_levels = aim.has_levels
        fitness = aim.fitness(rows.means if guess is None else guess)
        self._leader = int(np.argmax(fitness))
        self._best_share = self._guess[self._leader]
        self._measure_shared_luck()
        self._solve()

    def learn(self, steps: int) -> None:
        """Move the hyperparameters, in place, towards those that best explain the rows."""
        for _ in range(steps):
            self.hyper.learn(*self.gradient())
            self._solve()

    def mean(self, points: Floats) -> Floats:
        """(n,), on the link's scale."""
        places = self._kernel.places(curves(self._frame(points)))
        return places.means + self._kernel.covariance(places, self._places) @ self._weights

    def posterior(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean (n,) and the covariance (n, n), on the link's scale."""
        places = self._kernel.places(curves(self._frame(points)))
        across = self._kernel.covariance(places, self._places)
        prior, explained = self._kernel.covariance(places, places), across @ self._inverse_root.T
        covariance = prior - explained @ explained.T + np.diag(c.JITTER * prior.diagonal())
        return places.means + across @ self._weights, covariance

    def noise(self, latent: Floats) -> Floats:
        """(n,): a game's variance where the model has these values, less what its group shares."""
        shares = self.link.inside(self.link.share_at(latent))
        return (1 - self._correlation) * self._noises(shares).sum(0) / self.link.slope(shares) ** 2

    def game_sd(self, latent: Floats) -> Floats:
        """(n,): the SD of a game's score where the model has these values."""
        shares = self.link.inside(self.link.share_at(latent))
        return np.asarray(self.link.range * np.sqrt(self._noises(shares).sum(axis=0)))

    def misfit(self, latent: Floats) -> Floats:
        """(n,): the variance that is allowed on top of the noise, for lying off the best."""
        return self.hyper["misfit"] * (latent - self.best) ** 2

    def gradient(self) -> tuple[dict[str, float], Floats]:
        """The log likelihood's derivatives, as `Hyperparameters.learn` takes them."""
        inverse = dpotri(self._root, lower=True)[0]
        slope = np.outer(self._weights, self._weights) - inverse - np.tril(inverse, -1).T
        slope /= 2
        named, by_column = self._kernel.gradient(self._places, slope, self._weights)
        rho, variances = self._correlation, self._parts.sum(axis=0)
        shared, own = (slope * self._luck).sum(axis=1), slope.diagonal() * self._luck.diagonal()
        within = (self._squares / variances - (self._rows.games - 1)) / 2
        by_noise = self._parts @ ((rho * shared + (1 - rho) * own + within) / variances)
        named |= dict(zip(NOISES, by_noise, strict=True))
        named["shared_luck"] = rho * (1 - rho) * (shared.sum() - own.sum())
        named["misfit"] = slope.diagonal() @ self._misfit
        owners, dimensions = self._frame.geometry.owners, self._rows.points.shape[1]
        return named, np.bincount(owners, by_column, dimensions).astype(float)

    @cached_property
    def _inverse_root(self) -> Floats:
        """Not to be read before the learning is over."""
        return np.asarray(dtrtri(self._root, lower=True)[0])

    @property
    def _correlation(self) -> float:
        """Between two rows' games on one seed."""
        return 1 - 1 / (1 + self.hyper["shared_luck"])

    def _noises(self, shares: Floats) -> Floats:
        """(3, n): the parts of a game's variance at these means, all as shares."""
        link = self.link
        binomial = shares * (1 - shares) / (link.usual * (1 - link.usual))
        even, gap = np.full(len(shares), link.variance), (shares - self._best_share) ** 2
        shapes = np.array([even, link.variance * binomial, gap])
        return np.array([[self.hyper[name]] for name in NOISES]) * shapes + c.TINY

    def _measure_shared_luck(self) -> None:
        rows = self._rows
        squares, own = rows.squares[:, self._metric], rows.own_squares[:, self._metric]
        weights = rows.has_mates / self._noises(self.link.inside(self._guess)).sum(axis=0)
        if (total := weights @ squares) > 0 and (
            rows.games - 1
        ) @ rows.has_mates > c.MEASURED_AFTER:
            own = np.clip(own, -squares, 3 * squares)  # a far noisier mate must not swamp a row
            least = c.LEAST_OWN_LUCK if self._has_levels else c.JITTER
            share = np.clip(weights @ own / total, least, 1 - c.LEAST_SHARE)
            self.hyper.expect("shared_luck", 1 / share - 1)

    def _solve(self) -> None:
        """Fit the rows, with a step of iteratively reweighted least squares from the last fit."""
        link, games = self.link, self._rows.games
        self._kernel = Kernel(
            self.hyper, self._frame.geometry, 0.0 if self._has_levels else c.EXPECTED_BOWL
        )
        self._places = self._kernel.places(self._terms)
        prior = self._kernel.covariance(self._places, self._places)
        # Where games are precise they overrule the fit, or a bad fit could dismiss the best rows.
        either = [
            self._noises(link.inside(each)).sum(axis=0) for each in (self._guess, link.shares)
        ]
        leeway = c.OVERRULE * np.sqrt(np.maximum(*either) / games)
        guess = link.inside(np.clip(self._guess, link.shares - leeway, link.shares + leeway))
        self._best_share = guess[self._leader] if self._has_levels else guess.max()
        self.best = float(link.latent(self._best_share))
        latent, slopes = link.latent(guess), link.slope(guess)
        # A row is excused only if the fit also takes it for poor. One over a cliff's edge is not.
        self._misfit = np.minimum(self.misfit(latent), self.misfit(link.latent(self._guess)))
        self._parts, self.overruled = self._noises(guess), latent
        errors = np.sqrt(self._parts.sum(axis=0) / games) / slopes
        self._luck = np.outer(errors, errors) * self._mates
        total = prior + self._correlation * self._luck
        own = (1 - self._correlation) * errors**2 + self._misfit + c.JITTER * total.diagonal()
        total.flat[:: len(total) + 1] += own
        self._root = cholesky(total, lower=True, overwrite_a=True, check_finite=False)
        values = latent + (link.shares - guess) / slopes - self._places.means
        self._weights = cho_solve((self._root, True), values, check_finite=False)
        self.fitted = self._places.means + prior @ self._weights
        self._guess = link.share_at(self.fitted)
