"""The search for the least change among many values: first, which few of them are levers."""

import copy
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.problem.space import Space
from evo.tuners.auto import constants as c
from evo.tuners.auto.aim import Aim
from evo.tuners.auto.budget import Budget
from evo.tuners.auto.requirement_search import RequirementSearch
from evo.tuners.base import Batch, Scores


class Screening:
    """Moves every number up or down at random, so that each game says something about all slopes.

    Then it holds all but the strongest at their defaults, and hands over to a model.
    """

    def __init__(
        self,
        space: Space,
        aim: Aim,
        budget: Budget,
        rng: np.random.Generator,
        starts: Floats,
        known: Sequence[Scores],
    ) -> None:
        assert aim.change
        self._space, self._aim, self._budget, self._rng = space, aim, budget, rng
        self._origin = aim.change.origin
        self._numbers = np.flatnonzero(~space.categorical & (space.levels != 1))
        self._told: list[Scores] = list(known)
        self._search: RequirementSearch | None = None

    def tell(self, told: Sequence[Scores]) -> None:
        if self._search:
            self._search.tell(self._snapped(told))
        else:
            self._told += told

    def ask(self, pending: Floats) -> Batch:
        budget, numbers = self._budget, self._numbers
        if not self._search and self._told and budget.progress >= c.SCREENING_SHARE:
            self._hand_over()
        if self._search:
            return self._search.ask(self._space.snap(pending))
        games = c.SCREENING_SHARE * budget.own / c.FEWEST_BATCHES
        games = min(max(games, budget.parallel, 2), c.LARGEST_BATCH)
        rows = max(c.SCREENING_ROWS, 4 * len(numbers))
        pairs = math.ceil(min(games, rows / c.FEWEST_BATCHES) / 2)
        levels = np.where(self._space.levels, self._space.levels, np.inf)[numbers]
        widths = c.SCREENING_WIDTH * self._rng.uniform(0.5, 1, (pairs, 2, len(numbers)))
        points = np.tile(self._origin, (pairs, 2, 1))
        points[..., numbers] += self._rng.choice([-1, 1], widths.shape) * np.maximum(
            widths, 1 / levels
        )
        points = self._space.snap(points.reshape(2 * pairs, -1))
        size = max(min(c.GROUP, pairs), 2)
        return budget.batch(
            points, np.arange(len(points)) // size, max(round(games / len(points)), 1)
        )

    def recommend(self) -> Floats:
        if not self._search and self._told:
            return copy.deepcopy(self)._hand_over().recommend()
        return self._search.recommend() if self._search else self._origin[np.newaxis]

    def _hand_over(self) -> RequirementSearch:
        idle = np.setdiff1d(self._numbers, self._levers())
        self._space = self._space.holding(idle, self._origin[idle])
        self._budget.known, known = self._budget.games, self._snapped(self._told)
        start = self._origin[np.newaxis]
        self._search = RequirementSearch(
            self._space, self._aim, self._budget, self._rng, start, known
        )
        return self._search

    def _snapped(self, told: Sequence[Scores]) -> list[Scores]:
        return [replace(scores, points=self._space.snap(scores.points)) for scores in told]

    def _levers(self) -> Ints:
        """By ridge regression, each metric in turn names the number that moves it the most."""
        points = np.concatenate([scores.points[:, self._numbers] for scores in self._told])
        means = np.concatenate([scores.games.mean(axis=1) for scores in self._told])
        seeds = np.concatenate([scores.seeds[:, 0] for scores in self._told])
        _, groups, sizes = np.unique(seeds, return_inverse=True, return_counts=True)
        groups = np.where(sizes[groups] > 1, groups, len(sizes))  # rows alone form one group
        both = np.hstack([points, means])
        totals = np.zeros((len(sizes) + 1, both.shape[1]))
        np.add.at(totals, groups, both)
        both -= totals[groups] / np.bincount(groups)[groups, np.newaxis]
        moves, leads = np.hsplit(both, [len(self._numbers)])
        ridge = c.SCREENING_RIDGE * (moves**2).sum(axis=0).mean() + c.TINY
        slopes = np.linalg.solve(moves.T @ moves + ridge * np.eye(moves.shape[1]), moves.T @ leads)
        ranks = np.argsort(-np.abs(slopes), axis=0, kind="stable")
        levers = list(dict.fromkeys(ranks.ravel().tolist()))[: self._aim.levers]
        levers += self._needed(slopes, means.mean(axis=0))
        return self._numbers[list(dict.fromkeys(levers))[: c.MOST_MODELLED_FOR_REQUIREMENTS]]

    def _needed(self, slopes: Floats, means: Floats) -> list[int]:
        """For each metric, the strongest numbers whose ranges would close twice its miss."""
        misses, start = np.clip(means, *self._aim.limits) - means, self._origin[self._numbers, None]
        gains = np.abs(slopes) * np.where(slopes * misses > 0, 1 - start, start)
        ranks = np.argsort(-gains, axis=0, kind="stable")
        gains = np.take_along_axis(gains, ranks, axis=0)
        return list(ranks[gains.cumsum(axis=0) - gains < 2 * np.abs(misses)].tolist())
