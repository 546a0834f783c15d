"""The scale on which a metric's mean is modelled."""

import numpy as np
from scipy.special import expit, logit

from evo.core.arrays import Floats, Ints
from evo.tuners.auto import constants as c
from evo.tuners.auto.rows import Rows


class Link:
    """Log odds between two bounds, standardised over the rows. A mean's place between the bounds
    is its share.

    A score on which games pile up is a bound, so a game that is won or lost gets its log odds.
    Other bounds leave room, and then the scale is nearly linear among the best rows.

    Attributes:
        range: from one bound to the other.
        shares: (rows,) those of the rows' means.
        eased: the same, drawn towards the usual share as if by one more game.
        usual, variance: the mean and the variance of all games' shares.
    """

    def __init__(self, rows: Rows, metric: int) -> None:
        lowest, highest, games = rows.lowest[:, metric], rows.highest[:, metric], rows.games
        low, high = lowest.min(), highest.max()

        def room(counts: Ints, wanted: float) -> float:
            is_piled = counts.sum() > max(2, c.PILED * games.sum())
            return 0.0 if is_piled and low < high else wanted

        below = room(rows.at_lowest[lowest == low, metric], c.ROOM_BELOW)
        above = room(rows.at_highest[highest == high, metric], c.ROOM_ABOVE)
        span = high - low or 1.0
        self._low, self.range = low - below * span, (1 + below + above) * span
        self.shares = self.share(rows.means[:, metric])
        self.usual = float(np.average(self.shares, weights=games))
        between = games @ (self.shares - self.usual) ** 2
        within = rows.squares[:, metric].sum() / self.range**2
        self.variance = (between + within) / games.sum() + c.TINY
        self.eased = self.shares + (self.usual - self.shares) / (games + 1)
        odds = logit(self.inside(self.shares if below and above else self.eased))
        self._middle, self._unit = np.median(odds), odds.std() + c.JITTER

    def share(self, means: Floats) -> Floats:
        return (means - self._low) / self.range

    def inside(self, shares: Floats) -> Floats:
        """These shares, kept off the bounds."""
        return np.clip(shares, c.LEAST_SHARE * self.usual, 1 - c.LEAST_SHARE * (1 - self.usual))

    def latent(self, shares: Floats) -> Floats:
        """The model's values for these shares."""
        return (logit(self.inside(shares)) - self._middle) / self._unit

    def slope(self, shares: Floats) -> Floats:
        """How fast a share changes with the model's value."""
        return shares * (1 - shares) * self._unit

    def rate(self, latent: Floats) -> Floats:
        """How fast the metric's mean changes with the model's value."""
        return self.range * self.slope(self.share_at(latent))

    def share_at(self, latent: Floats) -> Floats:
        return np.asarray(expit(self._middle + self._unit * latent))

    def mean_at(self, latent: Floats) -> Floats:
        """The metric's mean where the model has these values."""
        return self._low + self.range * self.share_at(latent)
