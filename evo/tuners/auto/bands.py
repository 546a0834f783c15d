"""The requirements as a search aims at them: each band, less a margin that suits the noise."""

from typing import NamedTuple

import numpy as np

from evo.core.arrays import Floats
from evo.stats.intervals import Z
from evo.tuners.auto import constants as c
from evo.tuners.auto.aim import Aim


class Bands(NamedTuple):
    """All three are (metrics,), in the aim's units. An open end is infinite."""

    low: Floats
    high: Floats
    margins: Floats

    @classmethod
    def of(cls, aim: Aim, noise: Floats, doubt: Floats, horizon: int) -> "Bands":
        """Narrow enough that the true means lie inside, and that the test is likely to show it.

        Args:
            noise: the SD of a game.
            doubt: the SD of what the search believes the mean to be.
        """
        tested = min(c.TEST_SHARE * horizon, c.MOST_TESTED / aim.round)
        margins = np.maximum(Z * noise / np.sqrt(tested) + doubt, c.SAFE * doubt)
        low, high = aim.limits
        margins = np.minimum(
            margins + c.LEAST_MARGIN * aim.spreads, c.MOST_MARGIN * (high - low) / 2
        )
        return cls(low + margins, high - margins, margins)

    def misses(self, means: Floats) -> Floats:
        """(..., metrics): by how many margins the means lie above their bands, or below."""
        return (means - np.clip(means, self.low, self.high)) / self.margins
