"""The search in a two-player game: settings about a centre play each other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.base import BaseSearch
from evo.tuners.auto.failures import Failures
from evo.tuners.auto.parabolas import Parabolas
from evo.tuners.auto.preferences import Preferences
from evo.tuners.base import Batch, Scores


class SelfPlay(BaseSearch):
    """The two sides of a pairing differ in every number, as in SPSA.

    Their middle lies a little off the centre, at random. That shows each number's curvature at no
    cost, and so how far to step.
    """

    def _begin(self, known: Sequence[Scores]) -> None:
        space, budget, numbers = self._space, self._budget, self._numbers
        if known and not budget.earlier:  # scores from self-play do not show the best of them
            latest = np.concatenate([scores.points for scores in known])[-c.MOST_PAIRS :]
            self._start[numbers] = latest[:, numbers].mean(axis=0)
        self._centre, self._widths = self._start[numbers], np.full(len(numbers), c.MATCH_WIDTH)
        self._model, self._preferences = Parabolas(len(numbers)), Preferences(space, self._start)
        self._rivals: dict[int, Floats] = {}  # by the first seed of each pairing
        self._pairs, self._noise, self._failures = 0, 0.0, Failures(len(numbers))

    def ask(self, pending: Floats) -> Batch:
        budget, rng, widths = self._budget, self._rng, self._widths
        pairs = min(max(c.MATCH_GROWTH * budget.games, budget.parallel), c.LARGEST_BATCH)
        size = c.GROUP // 2
        shape = (size * int(np.clip(pairs / size, 1, c.MOST_KEPT_ROWS / size)), len(widths))
        offsets, shifts = rng.choice([-1, 1], (2, *shape)) * widths
        dither = self._grain * rng.uniform(-0.5, 0.5, shape)
        middles = self._middle(widths) + c.MATCH_SHIFT * shifts + dither
        sides = np.tile(self._start, (2, shape[0], 1))
        moves = middles - self._start[self._numbers] + np.array([offsets, -offsets])
        sides[..., self._numbers] += [self._failures.fenced(each, rng) for each in moves]
        if len(axes := self._preferences.axes):
            sides[..., axes] = self._preferences.sides(shape[0], 1.0, False, rng)
        points, rivals = map(self._space.snap, sides)
        batch = budget.batch(points, np.arange(len(points)), max(int(pairs / len(points)), 1))
        self._rivals.update(zip(batch.seeds[:, 0].tolist(), rivals, strict=True))
        return replace(batch, rivals=rivals)

    def tell(self, told: Sequence[Scores]) -> None:
        for scores in told:
            rivals = [self._rivals.pop(seed, None) for seed in scores.seeds[:, 0].tolist()]
            if any(rival is None for rival in rivals):
                continue  # another tuner asked for these
            sides = np.array([scores.points, rivals])
            for moves in (sides - self._start)[..., self._numbers]:  # either may be to blame
                finished = self._failures.taken_from(replace(scores, points=moves))
            if len(finished.games):
                kept = np.isin(scores.seeds[:, 0], finished.seeds[:, 0])
                self._learn(sides[:, kept], self._aim.unscaled(finished.games)[..., 0] - 0.5)
        if self._pairs:
            self._move()

    def recommend(self) -> Floats:
        point = self._start.copy()
        point[self._numbers] = self._centre
        if len(axes := self._preferences.axes):
            point[axes] = self._preferences.best()
        return point[np.newaxis]

    def _learn(self, sides: Floats, leads: Floats) -> None:
        """From both sides' points (2, n, dimensions) and the first one's leads (n, pairs)."""
        active = (self._space.active(sides[0]) & self._space.active(sides[1]))[:, self._numbers]
        first, second = (sides - self._start)[..., self._numbers] * active
        surprises = leads.mean(axis=1) - self._model.leads(first, second).clip(-0.5, 0.5)
        kept = (self._pairs / (self._pairs + leads.size)) ** c.MATCH_MEMORY
        self._pairs += leads.size
        weight = min(leads.size / (c.NOISE_MEMORY * self._pairs + c.LEAST_MEMORY), 1)
        self._noise += weight * (leads.shape[1] * (surprises**2).mean() - self._noise)
        noise = (self._noise + 0.5**2 * min(c.LEAST_MEMORY / self._pairs, 0.5)) / leads.shape[1]
        self._model.learn(first, second, surprises, noise, kept)
        if len(self._preferences.axes):
            self._preferences.learn(sides, leads.mean(axis=1) / np.sqrt(noise), kept)

    def _middle(self, widths: Floats) -> Floats:
        """The centre, kept so far from the bounds that the pairs have room."""
        return np.clip(self._centre, widths, 1 - widths)

    def _move(self) -> None:
        model, widths = self._model, self._widths
        model.forget(self._middle(widths) - self._start[self._numbers], widths)
        model.fit()
        tops = self._start[self._numbers] + np.clip(model.tops, *self._failures.fences)
        step = np.clip(tops, 0, 1) - self._centre
        self._centre = self._centre + np.clip(step, -c.MATCH_REACH * widths, c.MATCH_REACH * widths)
        widths = np.minimum(np.sqrt(c.WIDTH_FOR_DOUBT * model.doubts), c.MATCH_WIDTH)
        off = self._start[self._numbers] + model.tops - self._middle(widths)
        slopes = model.curvatures * np.sqrt(
            off**2 + model.doubts**2 + (c.MATCH_SHIFT * widths) ** 2
        )
        widths *= min(1, np.sqrt(c.MOST_LEAD / (np.linalg.norm(2 * slopes * widths) + c.TINY)))
        self._widths = np.maximum(widths, self._grain / 2)
