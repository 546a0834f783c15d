"""A parabola for each number, learnt from the leads of some settings over others."""

import numpy as np
from scipy.special import logsumexp, softmax

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c


class Parabolas:
    """A setting's strength is the sum of h × (top × x - x² / 2) over its moves x from the start.

    Each top has a normal prior about 0, and each curvature h a log-normal one. The scale of either
    is learnt from all numbers together, so few games move the answer only a little.

    Attributes:
        tops: (numbers,) the moves with the best expected strength.
        doubts: (numbers,) the SD of each top.
        slopes, curvatures: (numbers,) the posterior means of h × top and of h.
    """

    def __init__(self, count: int) -> None:
        self._precisions, self._totals = np.zeros((2, 2, count)), np.zeros((2, count))
        logs = c.BOWL_GRID * np.arange(-16, 16)
        self._grid = c.USUAL_BOWL / max(count, 1) * np.exp(logs)[:, np.newaxis]
        self._near = softmax(-(((logs[:, np.newaxis] - logs) / c.BOWL_SPREAD) ** 2) / 2, axis=1)
        misses = np.arange(-3, 3)[:, np.newaxis]
        self._spreads = (c.USUAL_MISS * np.exp(c.MISS_SD * misses[..., np.newaxis])) ** 2
        self._priors = -(misses**2 + (logs / c.BOWL_SD) ** 2) / 2
        self.fit()

    def leads(self, first: Floats, second: Floats) -> Floats:
        """(n,): the expected leads of these moves (n, numbers) over those."""
        return (first - second) @ self.slopes + (second**2 - first**2) @ self.curvatures / 2

    def learn(
        self, first: Floats, second: Floats, surprises: Floats, noise: float, kept: float
    ) -> None:
        """Take in by how much each lead passed `leads`. `noise` is the variance of that."""
        features = np.array([first - second, (second**2 - first**2) / 2])
        precisions = np.einsum("anx,bnx->abx", features, features) / noise
        explained = (precisions * [self.slopes, self.curvatures]).sum(axis=1)
        self._precisions = kept * self._precisions + precisions
        self._totals = kept * self._totals + explained + surprises @ features / noise

    def forget(self, centre: Floats, widths: Floats) -> None:
        """Trust a number's games less if their mean lies over a width or two from `centre`."""
        (along, across), _ = self._precisions
        apart = np.abs(centre + across / (along + c.TINY)) / (c.MATCH_NEARBY * widths)
        kept = 1 / np.maximum(apart, 1) ** 2
        self._precisions, self._totals = kept * self._precisions, kept * self._totals

    def fit(self) -> None:
        """Each top is integrated out exactly, and the curvatures and the two scales on grids."""
        ((bb, bh), (_, hh)), (by_b, by_h), h = self._precisions, self._totals, self._grid
        pulls, variances = h * (by_b - bh * h), 1 / (h**2 * bb + 1 / self._spreads)
        tops = pulls * variances  # (spreads, curvatures, numbers)
        logs = h * (by_h - hh * h / 2) + (pulls * tops + np.log(variances / self._spreads)) / 2
        likely = softmax(logs, axis=1) + c.TINY
        evidence = self._near @ likely  # (spreads, usual curvatures, numbers)
        whole = np.log(evidence).sum(axis=2) + logsumexp(logs, axis=1).sum(axis=1, keepdims=True)
        weights = likely * (
            self._near.T @ (softmax(whole + self._priors)[..., np.newaxis] / evidence)
        )
        self.curvatures = (weights * h).sum(axis=(0, 1))
        self.slopes = (weights * h * tops).sum(axis=(0, 1))
        self.tops = self.slopes / self.curvatures
        squares = (weights * h * (variances + (tops - self.tops) ** 2)).sum(axis=(0, 1))
        self.doubts = np.sqrt(squares / self.curvatures)
