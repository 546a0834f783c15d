"""How a gradient search moves its centre and sets its widths when it has targets."""

from dataclasses import replace

import numpy as np

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.aim import Aim
from evo.tuners.auto.ascent import LevelAscent
from evo.tuners.auto.pairs import Pairs, Slopes


class Calibration(LevelAscent):
    """Climbs towards the targets while the games show a miss, and then narrows its pairs.

    Narrow pairs show the means at the centre without bias, but no slopes. So what is left of the
    miss is closed by Gauss and Newton's shortest step, on the slopes that the wide pairs showed.
    """

    def __init__(self, aim: Aim, widths: Floats) -> None:
        super().__init__(widths)
        self._aim = aim
        self._slopes = Slopes(aim.metrics, len(widths))  # of the misses
        self._miss, self._doubt = np.zeros(aim.metrics), 0.0  # lately, and that mean's variance
        self._spread, self._narrowing = 0.0, 1.0

    def rounded(self, numbers: Floats, grain: Floats) -> Floats:
        return self._slopes.rounded(numbers, grain)

    def edge(self, grain: Floats) -> Floats:
        """The centre must stay in the middle of what is played."""
        return np.minimum(grain * (0.5 + c.LEAST_STEPS), 0.5)

    def take(self, pairs: Pairs, noise: float, planned: float, under_way: int) -> Floats:
        pairs = replace(pairs, scores=self._aim.misses(pairs.scores))
        count, widths = len(pairs.odd), self.widths
        miss, doubts = pairs.at_the_centre(self._narrowing)
        self._slopes.learn(pairs, 1 - self.weight(count, c.CURVATURE_MEMORY) * self._narrowing**2)
        weight = self.weight(count, c.NOISE_MEMORY)
        self._miss += weight * (miss - self._miss)
        self._doubt = (1 - weight) ** 2 * self._doubt + weight**2 * doubts.sum()
        size = np.linalg.norm(self._miss) + c.TINY
        near = min(1.0, c.NEAR * np.sqrt(self._doubt) / size)  # the share that may be chance

        heights = -pairs.scores @ (self._miss / size)[:, np.newaxis]
        towards = replace(pairs, scores=heights)
        self._spread += weight * ((towards.odd**2).mean() - self._spread)
        climb = super().take(towards, np.sqrt(self._spread) + c.TINY, planned, under_way)

        self._narrowing *= c.TARGET_WIDTH ** (2 * (2 * near - 1) * count / planned)
        self._narrowing = float(np.clip(self._narrowing, c.TARGET_WIDTH, 1))
        self.widths = np.minimum(self.widths, c.WIDEST * self._narrowing**2)
        gain = min(c.TARGET_GAIN / (self.pairs + len(widths)), 1 / (2 * (count + under_way)))
        step = np.linalg.lstsq(self._slopes.values, -miss, rcond=c.TARGET_RANK)[0]
        return (1 - near) * climb + np.clip(near**2 * gain * count * step, -widths, widths)
