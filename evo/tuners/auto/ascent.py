"""How a gradient search moves its centre uphill, and sets its widths."""

import numpy as np

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.curvature import Curvature
from evo.tuners.auto.pairs import Pairs


class Ascent:
    """Stochastic approximation with Newton's step along each number.

    Its gain falls as one over the pairs, which is best near a peak. A boost raises the gain while
    the slope keeps to the way that the centre has come, and lowers it while the slope turns back.

    Attributes:
        widths: (numbers,) of the perturbations.
        pairs: how many it has been told.
        memory: the pairs in which the centre is renewed, or about that.
    """

    def __init__(self, widths: Floats) -> None:
        self.widths, self.pairs, self.memory = widths, 0, np.inf
        self._curvature = Curvature(len(widths))
        self._unlearnt, self._wander = np.ones(len(widths)), np.zeros(len(widths))
        self._variance = self._agreement = self._log_boost = 0.0

    def take(self, pairs: Pairs, noise: float, planned: float, under_way: int) -> Floats:
        """(numbers,): the centre's move after these pairs, which `self.pairs` already counts.

        Args:
            noise: the root mean square of half a pair's difference in fitness.
            planned: the pairs in the horizon.
        """
        leads = np.clip(pairs.odd[:, 0] / noise, -c.CLIP, c.CLIP)
        count, widths = len(leads), self.widths
        used = np.abs(pairs.flat_offsets).max(axis=0)  # less than the width, next to a bound
        scales = np.where(used > 0, used, widths)
        slopes = leads @ pairs.flat_offsets / scales
        curvatures = self._curvatures(pairs, noise)
        gain = self._gain(
            slopes / np.sqrt(count), pairs.paths.mean(axis=0) / widths, count, planned
        )
        gain = self._capped(gain, count + under_way)
        damping = np.sqrt(planned) / (c.MOST_WALK * widths * np.exp(self._log_boost))
        self._resize(curvatures, count, planned)
        rates = 1 / (curvatures * widths / gain + damping)
        squares = (pairs.flat_offsets**2).sum(axis=0) / scales
        left = np.exp(-rates * curvatures * squares)  # of each number's distance to its optimum
        self._unlearnt *= left
        self._wander = np.minimum(
            left**2 * self._wander + rates**2 * squares / scales, c.MOST_WANDER
        )
        return np.clip(rates * slopes, -widths, widths)

    def trust(self, moved: Floats) -> float:
        """The share of this move from the first centre that is worth making.

        It is James and Stein's shrinkage, less that which the steps have applied already.
        """
        weights = self._curvature.values
        signal = 1 - weights @ self._wander / (weights @ moved**2 + c.TINY)
        learnt = 1 - weights @ self._unlearnt / (weights.sum() + c.TINY)
        return float(np.clip(signal / (learnt + c.TINY), c.LEAST_TRUST, 1))

    def rounded(self, numbers: Floats, grain: Floats) -> Floats:
        """The numbers to recommend, given the step between each one's values, or 0."""
        return numbers

    def edge(self, grain: Floats) -> Floats:
        """(numbers,): how near to a bound the centre may come. Below zero, it may pass."""
        return grain / 2 - c.OVERSHOOT * self.widths

    def narrow_share(self) -> float:
        """The share of groups that are to have a narrow pair."""
        return c.NARROW_PAIRS / max(self.pairs, 1)

    def breadth(self, progress: float) -> float:
        """How freely other choices are tried, at this share of the horizon."""
        return 1.0

    def weight(self, count: int, share: float) -> float:
        """That of `count` new pairs, in an average over a `share` of all or else the memory."""
        remembered = min(share * self.pairs, self.memory / c.PATH_MEMORY * share * c.GAIN)
        return min(1.0, count / min(self.pairs, c.LEAST_MEMORY + remembered))

    def _curvatures(self, pairs: Pairs, noise: float) -> Floats:
        """(numbers,), in units of the noise."""
        means = pairs.even[..., 0]
        count, size = means.size, means.shape[1]
        means = means - means.mean(axis=1, keepdims=True)
        variance = (means**2).mean() * size / (size - 1)
        self._variance += self.weight(count, c.NOISE_MEMORY) * (variance - self._variance)
        variance = self._variance + c.EVEN_FLOOR * noise**2
        kept = 1 - self.weight(count, c.CURVATURE_MEMORY)
        self._curvature.learn(means, pairs.offsets, variance, kept, count / self.memory)
        return self._curvature.values / noise

    def _gain(self, slopes: Floats, path: Floats, count: int, planned: float) -> float:
        """The share of a Newton step for each pair. By chance, `slopes` have unit variance."""
        weight = min(self.weight(count, c.PATH_MEMORY), c.MOST_CHANGE)
        along = slopes @ path / (np.linalg.norm(path) + c.TINY)
        self._agreement = (1 - weight) * self._agreement + np.sqrt(weight * (2 - weight)) * along
        beyond_chance = self._agreement - np.clip(self._agreement, -c.PATH_MARGIN, c.PATH_MARGIN)
        change = np.clip(c.BOOST_RATE * beyond_chance / np.sqrt(len(path)), -1, 1)
        self._log_boost = max(self._log_boost + weight * change, np.log(c.LEAST_BOOST))
        return float(np.exp(self._log_boost) * c.GAIN / (self.pairs + c.HEAD_START * planned))

    def _capped(self, gain: float, unseen: int) -> float:
        """A larger gain would overshoot, for the slope is rough and pairs are still under way."""
        capped = min(gain, c.MOST_GAIN / (len(self.widths) + unseen))
        self._log_boost += np.log(capped / gain)
        self.memory = 1 / capped
        return capped

    def _resize(self, curvatures: Floats, count: int, planned: float) -> None:
        """Every number's perturbation is to cost the same, in step with what is still unknown."""
        noise = np.sqrt(2) * np.exp(c.BOOST_WIDENS * max(self._log_boost, 0))  # of a single game
        cost = c.WIDTH * noise / np.sqrt(2 * planned)
        wanted = np.minimum(np.sqrt(2 * cost / curvatures), c.WIDEST)
        wanted *= min(1, np.sqrt(c.MOST_COST * noise / (curvatures @ wanted**2 / 2)))
        weight = min(self.weight(count, c.WIDTH_MEMORY), c.MOST_CHANGE)
        self.widths = np.maximum(self.widths * (wanted / self.widths) ** weight, c.JITTER)


class LevelAscent(Ascent):
    """An ascent for which the means at the centre matter, as with targets or requirements."""

    def trust(self, moved: Floats) -> float:
        return 1.0

    def narrow_share(self) -> float:
        return 1.0

    def breadth(self, progress: float) -> float:
        """It measures the means of what is played, so that must come to be the answer."""
        return float(c.TARGET_WIDTH ** (2 * min(progress, 1)))
