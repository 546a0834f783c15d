"""One metric's mean as a function of all parameters at once: a Bayesian linear regression.

A search moves its parameters together, so the plain mean at each value of one parameter mostly
shows when that value was tried. A joint fit does not have that fault.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.problem.space import Space
from evo.report.model.features import Features
from evo.report.model.observations import Observations

MOST_CREDIT = 1000  # games to an observation: however many there are, the model's own error remains

_PRIOR_ROUNDS = 6
_NOISE_BANDS = 5
_FOLDS = 16


@dataclass(frozen=True)
class Surface:
    """The fitted model.

    Attributes:
        noise: the standard deviation of one game about its setting's mean.
        freedom: the degrees of freedom with which the noise is known.
    """

    features: Features
    weights: Floats
    covariance: Floats
    noise: float
    freedom: float

    @classmethod
    def fit(cls, space: Space, seen: Observations, metric: int, held: Floats | None) -> "Surface":
        """Fit the curves alone, to learn which parameters lead; then, given `held`, everything."""
        features = Features(space, seen.points)
        fit = _Fit(seen, metric)
        importance = fit.run(features, seen.points)
        if held is not None:
            features.add_interactions(seen.points, importance, held)
            fit.run(features, seen.points)
        weights = fit.weights * fit.scale
        weights[0] += fit.centre
        covariance = fit.covariance * fit.scale**2
        return cls(features, weights, covariance, fit.noise * fit.scale, fit.freedom)

    def moves(self, held: Floats, axes: list[int], places: Floats) -> Floats:
        """(n, features): how the design changes as `axes` move from `held` to each of `places`."""
        points = np.tile(held, (len(places) + 1, 1))
        points[1:, axes] = places
        design = self.features.design(points)
        return design[1:] - design[0]

    def predict(self, design: Floats) -> tuple[Floats, Floats]:
        """The mean and its standard error, for rows of the design or for `moves`."""
        variance = ((design @ self.covariance) * design).sum(axis=1)
        return design @ self.weights, np.sqrt(np.maximum(variance, 0.0))


class _Fit:
    """Estimates the weights, their prior and the noise in turn, on standardised scores."""

    def __init__(self, seen: Observations, metric: int) -> None:
        means = seen.means[:, metric]
        self.centre, self.scale = float(means.mean()), float(means.std())
        self._scores = (means - self.centre) / (self.scale or 1.0)
        self._games = 1 / (1 / seen.games + 1 / MOST_CREDIT)
        self._groups = seen.groups
        self._shares_seeds = len(means) - seen.groups[-1] - 1 >= max(len(means) / 4, 2)
        self._learn_noise(self._scores, np.zeros(len(means)), used=1.0)

    def run(self, features: Features, points: Floats) -> Floats:
        """Fit; and give (dimensions,), how much each parameter's curve varies over the points."""
        widths = [1, *(block.shape[1] for block in features.blocks(points[:1]))]
        design, block = features.design(points), np.repeat(np.arange(len(widths)), widths)
        prior, curves = np.full(len(widths), 0.3), features.space.dimensions
        for _ in range(2):
            floors = self._floors(features, len(widths))
            folds = self._products(design)
            prior, used = self._learn_prior(folds.sum(axis=0), block, prior, floors)
            if self._shares_seeds and len(folds) > 2:
                prior, used = self._allow_for_seeds(folds, block, prior, floors)
            fitted = design @ self.weights
            self._learn_noise(self._scores - fitted, fitted, used)
        own = (block == axis + 1 for axis in range(curves))
        return np.array([(design[:, part] @ self.weights[part]).std() for part in own])

    def _floors(self, features: Features, blocks: int) -> Floats:
        """The least prior variances. Without them, too few games would pass for no effect."""
        curve = max(self.noise / 14, 0.02) ** 2
        floors = [100.0, *[curve] * features.space.dimensions, *[curve / 5] * len(features.local)]
        return np.array(floors + [curve / 25] * (blocks - len(floors)))

    def _learn_prior(
        self, products: Floats, block: Ints, prior: Floats, floors: Floats
    ) -> tuple[Floats, float]:
        """MacKay's (1992) updates of each block's variance; also the degrees of freedom used."""
        gram, moments = products[:-1, :-1], products[:-1, -1]
        for _ in range(_PRIOR_ROUNDS):
            variances = np.maximum(prior, floors)[block]
            self.covariance = np.linalg.inv(gram + np.diag(1 / variances))
            self.weights = self.covariance @ moments
            used = np.bincount(block, 1 - np.diag(self.covariance) / variances)
            prior = np.minimum(np.bincount(block, self.weights**2) / np.maximum(used, 1e-9), 1e3)
        return prior, float(used.sum())

    def _allow_for_seeds(
        self, folds: Floats, block: Ints, prior: Floats, floors: Floats
    ) -> tuple[Floats, float]:
        """A seed can favour some settings over others, and then its games count for less.

        A jackknife over the seeds shows how many times more the fit varies than it should.
        """
        products = folds.sum(axis=0)
        ridge = np.diag(1 / np.maximum(prior, floors)[block])
        rests = (products - fold for fold in folds)
        without = np.array([np.linalg.solve(r[:-1, :-1] + ridge, r[:-1, -1]) for r in rests])
        seen = np.cov(without.T) * (len(folds) - 1) ** 2 / len(folds)
        gram = products[:-1, :-1]
        hat = self.covariance @ gram
        excess = max((gram * seen).sum() / (hat * hat.T).sum(), 1.0)
        learnt = self._learn_prior(products / excess, block, prior, floors)
        self.covariance = self.covariance + seen * (1 - 1 / excess) / excess
        return learnt

    def _learn_noise(self, residuals: Floats, fitted: Floats, used: float) -> None:
        """Split the residuals into the luck of shared seeds, and noise that may be uneven."""
        count, groups = len(residuals), self._groups
        scaled = residuals * np.sqrt(self._games)
        members = np.bincount(groups)
        self.freedom = max(count - used, count / 10)
        total = max((scaled**2).sum() / self.freedom, 1e-8)
        self.noise = float(np.sqrt(total))
        share, own = 0.0, scaled**2
        if self._shares_seeds:
            freedom = count - len(members)
            within = scaled - (np.bincount(groups, scaled) / members)[groups]
            variance = (within**2).sum() / max(freedom - used, freedom / 10)
            share = float(np.clip(1 - variance / total, 0.0, 1 - 1e-4))
            own = np.where(members[groups] > 1, within**2, own * (1 - share))
        self._variances = total * (1 - share) * _unevenness(own, fitted) / self._games
        self._luck = total * share * members / np.bincount(groups, self._games)

    def _products(self, design: Floats) -> Floats:
        """The sums of products of the design's columns and the scores, in folds of whole groups."""
        firsts = self._groups[:: math.ceil(len(design) / _FOLDS)]
        cuts = np.unique(np.searchsorted(self._groups, firsts)).tolist()
        products = np.empty((len(cuts), design.shape[1] + 1, design.shape[1] + 1))
        for fold, ends in enumerate(itertools.pairwise([*cuts, len(design)])):
            rows = slice(*ends)
            white = self._whitened(np.column_stack([design[rows], self._scores[rows]]), rows)
            products[fold] = white.T @ white
        return products

    def _whitened(self, columns: Floats, rows: slice) -> Floats:
        """Rows turned into ones with independent errors of variance 1 (random effects, by GLS)."""
        precision = 1 / self._variances[rows, np.newaxis]
        if self._luck.any():
            which, starts, group = np.unique(
                self._groups[rows], return_index=True, return_inverse=True
            )
            totals = np.add.reduceat(precision, starts)
            pull = (1 - 1 / np.sqrt(1 + self._luck[which, np.newaxis] * totals)) / totals
            columns -= (np.add.reduceat(columns * precision, starts) * pull)[group]
        columns *= np.sqrt(precision)
        return columns


def _unevenness(squares: Floats, fitted: Floats) -> Floats:
    """(n,) each observation's variance over the average, from others of about its fitted mean."""
    if len(squares) < 40 * _NOISE_BANDS or not squares.any() or not fitted.any():
        return np.ones(len(squares))
    band = np.argsort(np.argsort(fitted, kind="stable")) * _NOISE_BANDS // len(fitted)
    ratios = np.bincount(band, squares) / np.bincount(band) / squares.mean()
    return np.maximum(ratios, min(0.25, max(np.median(ratios), 1e-3)))[band]
