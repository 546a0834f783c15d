"""Scores for the games that leave a required metric out, so that a plain mean is the right one.

If a share p of the games reports a metric, and its usual value is m, then a game counts as
m + (y - m) / p where it reports y, and as m where it does not. The mean of these is the mean of the
reported values, and their spread gives its error. This is augmented inverse probability weighting.
"""

import math
from typing import NamedTuple

import numpy as np

from evo.core.arrays import Bools, Floats

MEMORY = 200  # about so many of the latest reports give the usual value, as a search moves on
OWN_REPORTS = 10  # a setting whose games should bring so many has a usual value of its own


class Tally(NamedTuple):
    """Of so many finished `games`, `reports` had one metric, and their values sum to `total`."""

    games: float = 0.0
    reports: float = 0.0
    total: float = 0.0

    def seeing(self, scores: Floats, finished: Bools) -> "Tally":
        """With these games too. A score is NaN where there is none."""
        values = scores[np.isfinite(scores)]
        games = self.games + int(np.count_nonzero(finished))
        return Tally(games, self.reports + len(values), self.total + float(values.sum()))

    def recent(self) -> "Tally":
        return Tally(*(each * MEMORY / max(self.reports, MEMORY) for each in self))

    def imputed(self, scores: Floats, finished: Bools, band: tuple[float, float]) -> Floats:
        """The scores (n, games), with one for every finished game.

        Until some game has reported the metric, it counts as lying well inside its `band`.
        """
        if not self.reports:
            return np.where(finished, _inside(*band), np.nan)
        is_reported = np.isfinite(scores)
        games, counts = (each.sum(axis=1, keepdims=True) for each in (finished, is_reported))
        usual, share = self.total / self.reports, self.reports / self.games
        is_own = (games * share >= OWN_REPORTS) & (counts > 0)
        totals = scores.sum(axis=1, keepdims=True, where=is_reported)
        means = np.where(is_own, totals / np.maximum(counts, 1), usual)
        shares = np.where(is_own, counts / np.maximum(games, 1), share)
        leads = np.where(is_reported, scores - means, 0.0)
        return np.where(finished, means + leads / shares, np.nan)


def _inside(low: float, high: float) -> float:
    if math.isinf(low):
        return high - (abs(high) / 2 or 1.0)
    return low + (abs(low) / 2 or 1.0) if math.isinf(high) else (low + high) / 2
