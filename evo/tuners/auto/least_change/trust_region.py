"""How far from the centre the linear models are measured, and how far they are trusted."""

import numpy as np

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.least_change.levers import Levers


class TrustRegion:
    """Attributes:
    widths: (levers,) the largest perturbation of each.
    """

    def __init__(self, levers: Levers) -> None:
        self._steps, self.widths = levers.steps, np.full(len(levers), c.LEVER_WIDTH)
        self._trust, self._widest = 1.0, c.LEVER_WIDTH

    @property
    def reach(self) -> Floats:
        """(levers,): the longest step."""
        return np.maximum(c.REACH * self._trust * self.widths, self._steps)

    @property
    def spans_the_ranges(self) -> bool:
        return self._widest > 0.5

    def accepts(self, step: Floats, misses: Floats, earlier: Floats, allowed: float) -> bool:
        """Whether a step stands. If it did harm or went much too far, the next one is shorter.

        Args:
            misses, earlier: (metrics,) the signed misses after and before it, in margins.
            allowed: the length of a miss that does no harm, even if it is new.
        """
        was = float(np.linalg.norm(earlier))
        did_harm = np.linalg.norm(misses) > max(was, allowed) + 1
        if did_harm or np.linalg.norm(misses * (misses * earlier < 0)) > was / 3 + 1:
            taken = (np.abs(step) / self.widths).max(initial=0) / c.REACH
            self._trust = max(min(self._trust, taken) / 2, c.LEAST_STEP_TRUST)
        else:
            self._trust = min(self._trust * c.TRUST_GROWTH, 1.0)
        return not did_harm

    def resize(self, slopes: Floats, effects: Floats, is_flat: bool) -> None:
        """So that no lever moves a metric by more than `effects`. On a flat, it grows."""
        growth = c.LEVER_WIDENING ** (1 if is_flat else -1)
        self._widest = float(np.clip(self._widest * growth, c.LEVER_WIDTH, 1))
        rates = (np.abs(slopes) / effects).max(axis=1)
        wanted = np.minimum(1 / (rates + c.TINY), self._widest) * np.sqrt(self._trust)
        self.widths = np.clip(wanted, self.widths / 4, self.widths * 2)

    def pairs(self, count: int, rng: np.random.Generator) -> Floats:
        """(2 × count, levers) mirrored offsets. A lever with wide steps moves in only some."""
        shape, steps = (count, len(self.widths)), np.maximum(self._steps, c.TINY)
        sizes = self.widths * rng.uniform(0.5, 1, shape)
        offsets = np.where(sizes < steps, steps * (rng.random(shape) < (sizes / steps) ** 2), sizes)
        offsets *= rng.choice([-1, 1], shape)
        return np.stack([offsets, -offsets], axis=1).reshape(2 * count, len(steps))
