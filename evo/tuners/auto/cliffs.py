"""Cliffs: where the score drops at once, a smooth model would give up the ground near the edge."""

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.tuners.auto.model import Model
from evo.tuners.auto.scales import Graded, chance

FEWEST_FALLEN = 6


class Terrain:
    """A model, and the straight edge of a cliff if the rows show one.

    Attributes:
        model: fitted only to the rows that are on top.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self._edge: Floats | None = None
        if not isinstance(model.scale, Graded):
            return
        values = model.scale.values
        gaps = model.scale.gaps(values, model.best)
        low = gaps > np.maximum(3 * model.errors, 0.6 * np.quantile(gaps, 0.95))
        if low.sum() < FEWEST_FALLEN or (~low).sum() < 20:
            return
        unforeseen = low & ((model.ignoring(low).fitted - values)[:, 0] > gaps / 2)
        features = self._features(model.rows.points)
        self._edge = _edge(features, unforeseen, ~low)
        if self._edge is not None:
            fallen = low & (features @ self._edge > 0)
            self._drop = gaps[fallen].mean()
            self.model = model.ignoring(fallen)

    def mean(self, points: Floats) -> Floats:
        """As the model's, allowing for the risk of a fall."""
        return self._lowered(self.model.mean(points), self._risk(points))

    def posterior(self, points: Floats) -> tuple[Floats, Floats]:
        """As the model's, allowing for the risk of a fall."""
        (means, covariance), risk = self.model.posterior(points), self._risk(points)
        return self._lowered(means, risk), covariance * np.outer(1 - risk, 1 - risk)

    def _risk(self, points: Floats) -> Floats:
        if self._edge is None:
            return np.zeros(len(points))
        return chance(1.5 * self._features(points) @ self._edge)  # undoes the fit's shrinkage

    def _lowered(self, means: Floats, risk: Floats) -> Floats:
        if self._edge is None:
            return means
        return means + risk[:, np.newaxis] * np.minimum(self.model.best - self._drop - means, 0)

    def _features(self, points: Floats) -> Floats:
        return np.column_stack([self.model.frame(points), np.ones(len(points))])


def _edge(features: Floats, fallen: Bools, standing: Bools) -> Floats | None:
    """The log odds of a fall, if one plane parts enough fallen rows from all that stand."""
    for least_risk in (0.1, 0.25, 0.4, 0.5):  # rows that are low for another reason drop out
        if fallen.sum() < max(FEWEST_FALLEN, 4 + features.shape[1]):
            return None
        used = fallen | standing
        outcomes = fallen[used].astype(float)
        edge = _logistic_regression(features[used], outcomes)
        risks = chance(features @ edge)
        fallen = fallen & (risks > least_risk)
    parted = ((outcomes - risks[used]) ** 2).mean() < 0.3 * outcomes.var()
    return edge if parted and fallen.sum() >= 4 + features.shape[1] else None


def _logistic_regression(features: Floats, outcomes: Floats) -> Floats:
    weights, ridge = np.zeros(features.shape[1]), 0.02 * np.eye(features.shape[1])
    for _ in range(9):
        chances = chance(features @ weights)
        curvature = (features.T * (chances * (1 - chances))) @ features + ridge
        weights += np.linalg.solve(curvature, features.T @ (outcomes - chances) - ridge @ weights)
    return weights
