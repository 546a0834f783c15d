"""Where games have failed. A penalty in their place would pass for an effect on the metrics."""

from dataclasses import replace

import numpy as np

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.base import Scores


class Failures:
    """Settings are given as moves from the start, along each of so many `levers`."""

    def __init__(self, levers: int) -> None:
        self._finished = np.zeros((2, levers))  # the furthest moves that have been played out
        self._failed = np.empty((0, levers))
        self._counts: dict[bytes, Floats] = {}

    def taken_from(self, scores: Scores) -> Scores:
        """Note the failed games, and give the others. The scores' points are moves."""
        failed = np.zeros(scores.seeds.shape, bool) if scores.failed is None else scores.failed
        for moves, each in zip(scores.points, failed, strict=True):
            counts = self._counts.setdefault(_key(moves), np.zeros(2))
            counts += each.sum(), len(each)
        kept = ~failed.all(axis=1)
        reached = np.vstack([self._finished, scores.points[kept]])
        self._finished = np.array([reached.min(axis=0), reached.max(axis=0)])
        self._failed = np.unique(np.vstack([self._failed, scores.points[~kept]]), axis=0)
        games = np.where(failed[kept, :, np.newaxis], np.nan, scores.games[kept])
        games = np.where(np.isnan(games), np.nanmean(games, axis=1, keepdims=True), games)
        return replace(scores, points=scores.points[kept], seeds=scores.seeds[kept], games=games)

    @property
    def fences(self) -> Floats:
        """(2, levers): the moves past which all of several settings have failed, or infinities."""
        low, high = self._finished
        beyond = np.array([self._failed < low, self._failed > high]).sum(axis=1)
        return np.where(beyond >= c.FENCE_FAILURES, self._finished, [[-np.inf], [np.inf]])

    def fenced(self, moves: Floats, rng: np.random.Generator) -> Floats:
        """These moves (n, levers) within the fences, but for a few that try a way past them."""
        inside = np.clip(moves, *self.fences)
        shares = rng.random((len(moves), 1)) * (rng.random((len(moves), 1)) < c.PAST_FENCES)
        return np.asarray(inside + shares * (moves - inside))

    def strike(self, moves: Floats) -> bool:
        """Whether games fail clearly more often at these moves than at the defaults."""
        failed, games = np.array(
            [self._counts.get(_key(each), np.zeros(2)) for each in (moves, 0 * moves)]
        ).T
        here, at_first = failed / np.maximum(games, 1)
        return bool(here > at_first + c.MORE_FAILURES and failed[0] > 1)


def _key(moves: Floats) -> bytes:
    return (moves + 0.0).tobytes()  # minus zero becomes zero
