"""How a gradient search moves its centre when it has requirements."""

from dataclasses import replace

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.aim import Aim
from evo.tuners.auto.ascent import LevelAscent
from evo.tuners.auto.bands import Bands
from evo.tuners.auto.budget import Budget
from evo.tuners.auto.pairs import Pairs, Slopes


class Compliance(LevelAscent):
    """Climbs an augmented Lagrangian: a metric's price rises for as long as it misses its band.

    What is left of a miss in the end is closed by the shortest step, on each metric's slopes.
    """

    def __init__(self, aim: Aim, widths: Floats, budget: Budget) -> None:
        super().__init__(widths)
        self._aim, self._budget, self._slopes = aim, budget, Slopes(aim.metrics, len(widths))
        self._prices, self._recent, self._level, self._noise = np.zeros((4, aim.metrics))
        self._doubt, self._spread = np.zeros(aim.metrics), 0.0

    def rounded(self, numbers: Floats, grain: Floats) -> Floats:
        bands, numbers = self._bands, np.clip(numbers, 0, 1)
        is_held = (self._prices != 0) | (bands.misses(self._level) != 0)
        ends = np.where(self._prices + bands.misses(self._level) > 0, bands.high, bands.low)
        scales = self.widths * (numbers > 0) * (numbers < 1)
        step = self._shortest_step(ends - self._level, is_held, scales)
        return self._slopes.rounded(numbers + step, grain)

    def take(self, pairs: Pairs, noise: float, planned: float, under_way: int) -> Floats:
        count, (level, doubt) = len(pairs.odd), pairs.at_the_centre()
        self._slopes.learn(pairs, kept=1 - self.weight(count, 1.0))
        recent, tail = self.weight(count, c.NOISE_MEMORY), self.weight(count, c.TAIL)
        self._recent = self._recent + recent * (level - self._recent)
        self._level = self._level + tail * (level - self._level)  # that of the averaged centre
        self._doubt = (1 - tail) ** 2 * self._doubt + tail**2 * doubt
        self._noise = self._noise + recent * (pairs.scores.var(axis=(0, 1, 2)) - self._noise)

        # A price of `stiffness` moves its metric's mean by 1, once the centre has settled.
        curvatures = self._curvature.values if self._spread else self.widths**-2
        stiffness = 1 / ((self._slopes.values**2 / curvatures).sum(axis=1) + c.TINY)
        stiffness = np.minimum(stiffness, c.MISS_COST / self._bands.margins**2)
        shifted = self._recent + self._prices / stiffness
        prices = stiffness * self._bands.misses(shifted) * self._bands.margins
        self._prices = self._prices + min(count / self.memory, recent) * (prices - self._prices)

        rates = self._aim.slopes(self._recent) - prices
        towards = replace(pairs, scores=pairs.scores @ rates[:, np.newaxis])
        self._spread += recent * ((towards.odd**2).mean() - self._spread)
        move = super().take(towards, np.sqrt(self._spread) + c.TINY, planned, under_way)
        misses = self._bands.misses(self._recent) * self._bands.margins
        return move + c.RESTORING * recent * self._shortest_step(-misses, misses != 0, self.widths)

    def _shortest_step(self, wanted: Floats, chosen: Bools, scales: Floats) -> Floats:
        """The one that changes the `chosen` metrics as `wanted`, but by no more than `scales`."""
        slopes = self._slopes.values[chosen] * scales
        sizes = np.linalg.norm(slopes, axis=1) + c.TINY
        step = np.linalg.lstsq(slopes / sizes[:, None], wanted[chosen] / sizes, c.TARGET_RANK)[0]
        return scales * np.clip(step, -1, 1)

    @property
    def _bands(self) -> Bands:
        return Bands.of(self._aim, np.sqrt(self._noise), np.sqrt(self._doubt), self._budget.own)
