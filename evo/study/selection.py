"""Choosing the answer: pool every game of each point, name finalists, race them on fresh seeds."""

import math
from collections.abc import Callable

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.problem.objective import Objective
from evo.problem.space import Space

FINALISTS = 8
FRONT_SIZE = 24

Contest = Callable[[Floats, int], Floats]
"""Plays points (n, dimensions) on so many fresh, shared seeds; gives (n, games, metrics)."""


class Archive:
    """The search's games, reduced to each row's count, mean and sum of squared deviations."""

    def __init__(self, space: Space, objective: Objective) -> None:
        self._space, self._objective = space, objective
        self._batches: list[tuple[Floats, Floats, Floats, Floats]] = []

    def add(self, points: Floats, games: Floats) -> None:
        """Record games (n, games, metrics) at points (n, dimensions)."""
        means = games.sum(axis=1) / games.shape[1]
        squares = ((games - means[:, np.newaxis]) ** 2).sum(axis=1)
        self._batches.append((points, np.full(len(points), float(games.shape[1])), means, squares))

    def leaders(self, most: int) -> Floats:
        """The points whose pooled games are best after allowing for luck, the best first."""
        points, counts, means, squares = map(np.concatenate, zip(*self._batches, strict=True))
        points = self._space.snap(points)
        keys = np.ascontiguousarray(points).view(f"V{points.itemsize * points.shape[1]}").ravel()
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)

        def total(values: Floats) -> Floats:
            return np.column_stack([np.bincount(group, column) for column in values.T])

        counts = counts[:, np.newaxis]
        games = total(counts)
        pooled = total(counts * means) / games
        scatter = (squares + counts * (means - pooled[group]) ** 2).sum(axis=0)
        variance = scatter / max(games.sum() - len(games), 1)
        luck = math.sqrt(2 * math.log(len(games)))  # how many SDs the luckiest of these is ahead
        fitness = self._objective.fitness(pooled, doubt=luck * np.sqrt(variance / games))
        return np.asarray(points[first[np.argsort(-fitness, kind="stable")[:most]]])


def finalists(space: Space, recommended: Floats, leaders: Floats) -> Floats:
    """The tuner's choices and the archive's in turn, without repeats, the tuner's best first."""
    points = space.snap(np.concatenate([recommended, leaders]))
    ranks = np.concatenate([np.arange(len(recommended)), np.arange(len(leaders))])
    in_turn = points[np.argsort(ranks, kind="stable")]
    return np.asarray(in_turn[np.sort(np.unique(in_turn, axis=0, return_index=True)[1])])


def race(points: Floats, budget: int, objective: Objective, contest: Contest) -> Floats:
    """The winner, by successive halving within `budget` games. Ties go to the earlier point."""
    points = points[: min(FINALISTS, max(1, budget // 12))]
    totals = np.zeros((len(points), len(objective.metrics)))
    played = 0
    for rounds_left in range(math.ceil(math.log2(len(points))), 0, -1):
        games = budget // rounds_left // len(points)
        totals += contest(points, games).sum(axis=1)
        played += games
        budget -= games * len(points)
        order = np.argsort(-objective.fitness(totals / played), kind="stable")
        kept = np.sort(order[: math.ceil(len(points) / 2)])
        points, totals = points[kept], totals[kept]
    return np.asarray(points[0])


def sift_front(points: Floats, budget: int, objective: Objective, contest: Contest) -> Floats:
    """The points that stay undominated on fresh seeds; first, the one nearest the ideal."""
    points = points[: min(FRONT_SIZE, max(1, budget))]
    if len(points) == 1:
        return points
    fitnesses = objective.fitnesses(contest(points, budget // len(points)).mean(axis=1))
    distinct = np.sort(np.unique(fitnesses, axis=0, return_index=True)[1])
    kept = distinct[undominated(fitnesses[distinct])]
    points, fitnesses = points[kept], fitnesses[kept]
    spread = np.ptp(fitnesses, axis=0)
    shortfall = (fitnesses.max(axis=0) - fitnesses) / np.where(spread > 0, spread, 1.0)
    return points[np.argsort((shortfall**2).sum(axis=1), kind="stable")]


def undominated(fitnesses: Floats) -> Bools:
    """(n,): the rows of (n, goals) that no other row matches on every goal and beats on one."""
    lead = fitnesses[:, np.newaxis] - fitnesses[np.newaxis]
    return np.asarray(~((lead >= 0).all(axis=2) & (lead > 0).any(axis=2)).any(axis=0))
