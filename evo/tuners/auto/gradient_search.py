"""The search for many parameters: mirrored pairs about a centre, with no model of their own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.ascent import Ascent
from evo.tuners.auto.base import BaseSearch
from evo.tuners.auto.calibration import Calibration
from evo.tuners.auto.compliance import Compliance
from evo.tuners.auto.pairs import Pairs, Waiting
from evo.tuners.auto.preferences import Preferences
from evo.tuners.base import Batch, Scores


class GradientSearch(BaseSearch):
    """Each pair moves nearly all numbers at once, as in SPSA, and tries other choices.

    It recommends the average of its last centres, drawn back to the start as far as noise could
    have moved it.
    """

    def _begin(self, known: Sequence[Scores]) -> None:
        space, aim, budget, numbers = self._space, self._aim, self._budget, self._numbers
        self._centre = self._start[numbers]
        widths = np.full(len(numbers), c.DEFAULTS_WIDTH if len(self._starts) else c.FIRST_WIDTH)
        if known:
            self._centre, widths = self._taken_over(known, widths)
        self._first = self._average = self._lagging = self._centre
        self._steps = Ascent(widths)
        if aim.has_levels:
            self._steps = (
                Compliance(aim, widths, budget) if aim.has_bands else Calibration(aim, widths)
            )
        self._steps.pairs = budget.known // 2 if known else 0
        self._preferences, self._waiting = Preferences(space, self._start), Waiting()
        self._variance, self._level = 0.0, np.zeros(aim.metrics)
        self._planned, self._under_way = 0.0, 0  # both in pairs

    def ask(self, pending: Floats) -> Batch:
        budget, size = self._budget, c.GROUP // 2
        games = min(max(budget.games / c.STEPS_PER_E_FOLD, budget.parallel), c.LARGEST_BATCH)
        groups = int(np.clip(games / c.GROUP, 2, c.MOST_PAIRS / size))
        self._under_way = len(pending) // 2
        pairs = self._pairs(groups, size)
        points = pairs.points.reshape(-1, self._space.dimensions)
        each = max(1, int(games / len(points)))
        batch = budget.batch(points, np.arange(groups).repeat(2 * size), each)
        self._waiting.add(pairs, batch.seeds[:: 2 * size, 0])
        self._planned = budget.horizon / (2 * each)
        return batch

    def tell(self, told: Sequence[Scores]) -> None:
        if not (pairs := self._waiting.finished(told)):
            return
        pairs = replace(
            pairs, scores=self._aim.softened(pairs.scores, pairs.scores, pairs.scores.max())[0]
        )
        steps, odd = self._steps, pairs.odd
        count, is_first = len(odd), not self._variance
        steps.pairs += count
        weight = 1.0 if is_first else steps.weight(count, c.NOISE_MEMORY)
        self._level += weight * (pairs.scores.mean(axis=(0, 1, 2)) - self._level)
        leads = (self._aim.fitness(self._level + odd) - self._aim.fitness(self._level - odd)) / 2
        self._variance += weight * ((leads**2).mean() - self._variance)
        if self._variance < c.TINY:  # all games score the same, so look further
            steps.widths = np.minimum(steps.widths * (1 + c.WIDENING), c.WIDEST)
            return
        noise = np.sqrt(self._variance)
        if len(self._preferences.axes):
            sides = np.concatenate(list(pairs.points), axis=1)
            kept = 1 - steps.weight(count, 1.0)
            self._preferences.learn(sides, np.clip(leads / noise, -c.CLIP, c.CLIP), kept)
        if pairs.offsets.any():  # there may be no numbers, or none that is active
            move = steps.take(pairs, noise, max(self._planned, steps.pairs), self._under_way)
            edge = steps.edge(self._grain)
            self._centre = np.clip(self._centre + move, edge, 1 - edge)
            self._lagging = self._lagging + steps.weight(count, c.PATH_MEMORY) * (
                self._centre - self._lagging
            )
            self._average = self._average + steps.weight(count, c.TAIL) * (
                self._centre - self._average
            )

    def recommend(self) -> Floats:
        points, moved = np.tile(self._start, (2, 1)), self._average - self._first
        points[:, self._numbers] = self._first + self._steps.trust(moved) * moved, self._centre
        if len(self._preferences.axes):
            points[:, self._preferences.axes] = self._preferences.best()
        points[0, self._numbers] = self._steps.rounded(points[0, self._numbers], self._grain)
        return np.clip(points, 0, 1)

    def _pairs(self, groups: int, size: int) -> Pairs:
        rng, grain, steps, centre = self._rng, self._grain, self._steps, self._centre
        # Near a bound the pair narrows, as a side that was cut off would bend the slope.
        room = np.minimum(centre, 1 - centre) - grain / 2
        widths = np.clip(room, c.AT_BOUND * steps.widths, steps.widths)
        widths = np.minimum(np.maximum(widths, c.LEAST_STEPS * grain), (1 - grain) / 2)
        shape = (groups, size, len(centre))
        offsets = rng.choice([-1.0, 1.0], shape) * (rng.random(shape) >= c.RESTING) * widths
        offsets[rng.random(groups) < steps.narrow_share(), 0] *= c.NARROW
        middles = np.clip(centre, widths + grain / 2, 1 - widths - grain / 2)
        if grain.any():  # rounding at random makes whole numbers as good as continuous
            middles = middles + grain * rng.uniform(-0.5, 0.5, shape)
        points = np.tile(self._start, (groups, 2, size, 1))
        points[..., self._numbers] = np.stack([middles + offsets, middles - offsets], axis=1)
        if len(axes := self._preferences.axes):
            late = steps.pairs / max(self._planned, 1)
            breadth, is_early = steps.breadth(late), late < c.BRANCH_SHARE
            sides = self._preferences.sides(groups * size, breadth, is_early, rng)
            points[..., axes] = sides.reshape(2, groups, size, -1).swapaxes(0, 1)
        active = self._space.active(points.reshape(-1, points.shape[-1])).reshape(points.shape)
        offsets *= (active[:, 0] | active[:, 1])[..., self._numbers]
        paths = np.tile(centre - self._lagging, (groups, 1))
        return Pairs(points, offsets, paths, np.full((groups, 2, size, self._aim.metrics), np.nan))

    def _taken_over(self, known: Sequence[Scores], widest: Floats) -> tuple[Floats, Floats]:
        """A centre and widths from the better half of the latest known rows."""
        points = np.concatenate([scores.points[:, self._numbers] for scores in known])
        fitness = np.concatenate([scores.fitness for scores in known])
        latest = slice(-1 - int(c.LATEST_KNOWN * len(points)), None)
        better = points[latest][fitness[latest] >= np.median(fitness[latest])]
        return better.mean(axis=0), np.clip(better.std(axis=0), c.NARROW * widest, widest)
