"""How fast the score falls to both sides along each number, from the means of mirrored pairs."""

import numpy as np

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.pairs import flat


class Curvature:
    """One overall level by least squares, and each number's share by an extended Kalman filter.

    A pair at offsets x is expected to lose `sum(values * x**2) / 2` against its middle.

    Attributes:
        values: (numbers,), all above zero.
    """

    def __init__(self, numbers: int) -> None:
        self.values = self._shares = np.ones(numbers)
        self._doubts = np.full(numbers, c.CURVATURE_SD**2)  # of the shares' logarithms
        self._products = self._squares = self._noisiest = 0.0

    def learn(
        self, means: Floats, offsets: Floats, variance: float, kept: float, drift: float
    ) -> None:
        """Take in some pairs.

        Args:
            means: (groups, pairs), each less the mean of its group.
            offsets: (groups, pairs, numbers).
            variance: of such means.
            kept: the weight that earlier pairs keep.
            drift: the share of the centre that has been renewed since the last call.
        """
        if variance > self._noisiest:  # or a quiet start would outweigh all that follows
            kept, self._noisiest = kept * self._noisiest / variance, variance
        halves = offsets**2 / 2
        usual = halves.mean(axis=(0, 1)) + c.TINY
        halves = flat(halves - halves.mean(axis=1, keepdims=True))
        limit = c.CLIP * np.sqrt(variance)
        losses, sizes = -np.clip(means.ravel(), -limit, limit), halves @ self._shares
        self._products = kept * self._products + float(sizes @ losses) / variance
        self._squares = kept * self._squares + float(sizes @ sizes) / variance + c.TINY
        # The most probable level on a log scale: never below zero, and near its error if unknown.
        fitted = self._products / self._squares
        level = (fitted + np.sqrt(fitted**2 + 2 / self._squares)) / 2
        level = max(level, c.NUDGE / np.sqrt(self._squares))
        slopes = halves * (level * self._shares)
        self._doubts = 1 / (1 / self._doubts + (slopes**2).sum(axis=0) / variance)
        changes = self._doubts * ((losses - level * sizes) @ slopes) / variance
        shares = self._shares * np.exp(np.clip(changes, -c.MOST_CHANGE, c.MOST_CHANGE))
        self._shares = shares * (self._shares @ usual) / (shares @ usual)
        self._doubts = np.minimum(self._doubts + c.CURVATURE_DRIFT * drift, c.CURVATURE_SD**2)
        self.values = level * self._shares
