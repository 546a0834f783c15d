"""Whether the games show that any parameter changes a score.

A tuner picks its settings by earlier scores, so only two kinds of comparison are fair: among the
settings of one batch, and between the search and the answer's fresh games.
"""

import math
from collections.abc import Sequence

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.problem.space import Space
from evo.problem.table import Games
from evo.stats.intervals import paired_difference

MOST_CELLS = 2_000_000  # games times features; the first games are the widest spread
MOST_LEVELS = 32  # of a choice
PEAKS = (0.25, 0.5, 0.75)  # in the unit interval
FIRST_SEEDS = 8
TREND_SHARE = 0.8  # of the chance of a false effect; the rest is for the answer against the search


class Trend:
    """A score test for each parameter: of a slope, of some hills, and of each of its choices."""

    def __init__(self, space: Space) -> None:
        self._space, self._cells = space, 0
        each = np.where(space.categorical, np.minimum(space.levels, MOST_LEVELS), 1 + len(PEAKS))
        self._width = int(each.sum())  # how many features there are
        self._sums: Floats = np.zeros((3, 1))  # the score, and two estimates of its variance

    def add(self, points: Floats, seeds: Ints, scores: Floats) -> None:
        """Take in a batch: points (n, dimensions), and (n, games) seeds and scores, or NaN."""
        if self._cells >= MOST_CELLS or len(points) < 2:
            return
        order = np.argsort(seeds, axis=None, kind="stable")
        order = order[np.isfinite(scores.ravel()[order])][: MOST_CELLS // self._width]
        used, row = np.unique(order // seeds.shape[1], return_inverse=True)
        games = np.column_stack([self._features(points[used])[row], scores.ravel()[order]])
        self._cells += games.size
        sharers = np.unique(seeds.ravel()[order], return_counts=True)[1]
        is_shared = np.repeat(sharers > 1, sharers)
        if is_shared.any():  # games on one seed share their luck, so each seed counts once
            self._sums = self._sums + _sums(games[is_shared], sharers[sharers > 1], together=True)
        if (alone := np.count_nonzero(~is_shared)) > 1:
            self._sums = self._sums + _sums(games[~is_shared], np.array([alone]), together=False)

    @property
    def p(self) -> float:
        """For no effect of any parameter. The features' p-values are combined by Simes's rule."""
        from scipy.special import ndtr

        score, errors = self._sums[0], np.sqrt(self._sums[1:].max(axis=0))
        each = np.sort(2 * ndtr(-np.abs(score[errors > 0] / errors[errors > 0])))
        return float((each * len(each) / np.arange(1, len(each) + 1)).min(initial=1.0))

    def _features(self, points: Floats) -> Floats:
        space, points = self._space, self._space.snap(points)
        numbers = points[:, ~space.categorical]
        choices = [
            (points[:, [axis]] * levels).astype(int) == np.arange(min(levels, MOST_LEVELS))
            for axis, levels in enumerate(space.levels.tolist())
            if space.categorical[axis]
        ]
        return np.column_stack([numbers, *((numbers - peak) ** 2 for peak in PEAKS), *choices])


def _sums(games: Floats, sizes: Ints, together: bool) -> Floats:
    """(3, features) from games (n, features + 1) that lie in groups of these sizes."""
    starts, counts = np.cumsum(sizes) - sizes, sizes[:, np.newaxis]
    games = games - np.repeat(games[starts], sizes, axis=0)  # so that equal values give exactly 0
    games -= np.repeat(np.add.reduceat(games, starts) / counts, sizes, axis=0)
    terms, squares = games[:, :-1] * games[:, -1:], np.add.reduceat(games**2, starts)
    if together:
        observed = (np.add.reduceat(terms, starts) ** 2).sum(axis=0)
    else:
        observed = (terms**2).sum(axis=0) * len(terms) / (len(terms) - 1)
    if_shuffled = (squares[:, :-1] * squares[:, -1:] / (counts - 1)).sum(axis=0)
    return np.array([terms.sum(axis=0), observed, if_shuffled])


def effect_p(search: Sequence[Games], answer: Floats, space: Space, metric: str) -> float:
    """The p-value for no effect on `metric`, from the search and the answer's test scores."""
    trend, seen = Trend(space), set[int]()
    means: list[float] = []  # of the search's games on each of its first seeds
    for block in search:
        seeds, scores = block.request.seeds, block.measured(metric)
        trend.add(space.encode(block.request.values), seeds, scores)
        if len(means) < len(answer):
            seeds, scores = seeds[np.isfinite(scores)], scores[np.isfinite(scores)]
            distinct, group = np.unique(seeds, return_inverse=True)
            by_seed = zip(distinct, np.bincount(group, scores) / np.bincount(group), strict=True)
            means += [mean for seed, mean in by_seed if seed not in seen]
            seen.update(distinct.tolist())
    level = 1.0
    if (pairs := min(len(means), len(answer))) > 1:
        ours = answer[: len(answer) // pairs * pairs].reshape(pairs, -1).mean(axis=1)
        level = paired_difference(ours, np.array(means[:pairs]))["p"]
        first = np.array(means[:FIRST_SEEDS])
        if first.max() < answer.min() or first.min() > answer.max():  # as with little noise
            level = min(level, 2 / math.comb(len(answer) + len(first), len(first)))
    return min(trend.p / TREND_SHARE, level / (1 - TREND_SHARE), 1.0)


def independent_games(test: Games, row: int, metric: str) -> Floats:
    """A tested setting's scores, one for each seed. Each is in a scenario drawn at random."""
    scores, scenarios = test.measured(metric)[row], test.request.scenarios
    if test.request.seats is not None:
        scores, scenarios = scores.reshape(-1, 2).mean(axis=1), None
    rounds = scores.reshape(-1, 1 if scenarios is None else len(set(scenarios[row])))
    scores = rounds[
        np.arange(len(rounds)), np.random.default_rng(0).integers(rounds.shape[1], size=len(rounds))
    ]
    return np.asarray(scores[np.isfinite(scores)])
