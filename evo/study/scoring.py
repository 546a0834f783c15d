"""From the table's games to the scores that a tuner is told."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.core.arrays import Bools, Floats, Ints
from evo.problem.table import Games
from evo.study.penalty import SearchPenalty
from evo.study.plan import Plan
from evo.tuners.base import Scores

MEMORY = 200  # about so many of a scenario's latest games give its usual score


class Scoring:
    """It learns from the games as they are told, so it belongs to one tuner.

    Attributes:
        objective: the tuner's own copy.
    """

    def __init__(self, plan: Plan) -> None:
        self.objective = copy.copy(plan.objective)
        self._penalty = SearchPenalty(plan.penalty, plan.space)
        self._levelling = Levelling(list(plan.config.scenarios), len(plan.objective.metrics))
        self._tallies = self.objective.tallies([])

    def scored(self, block: Games, rows: Bools) -> Games:
        """As `Objective.scored`. It learns from these rows alone, as others may end at any time."""
        self._tallies = self.objective.tallies([block], rows, self._tallies)
        return self.objective.scored(block, tallies=self._tallies)

    def scores(
        self, points: Floats, seeds: Ints, games: Floats, scenarios: NDArray[Any] | None
    ) -> Scores:
        """`games` (n, games, metrics) are NaN where they failed."""
        if scenarios is not None:
            games = self._levelling.levelled(games, scenarios)
        failed = np.isnan(games[..., 0])
        games = self._penalty.filled(points, seeds, games)
        self.objective.learn_spreads(games)
        fitnesses = self.objective.fitnesses(games.mean(axis=1))
        return Scores(points, seeds, games, fitnesses, failed if failed.any() else None)


class Levelling:
    """Takes off each game what its scenario usually scores above the others.

    That is a control variate: it leaves the mean over all scenarios as it is, and a setting no
    longer looks good for having met the easy ones.
    """

    def __init__(self, labels: list[str], metrics: int) -> None:
        self._numbers = {label: number for number, label in enumerate(labels)}
        self._counts = np.zeros((len(labels), 1))
        self._means, self._variances = np.zeros((2, len(labels), metrics))

    def levelled(self, games: Floats, scenarios: NDArray[Any]) -> Floats:
        numbers = np.array([self._numbers[label] for label in scenarios.flat]).reshape(
            games.shape[:2]
        )
        finished = np.isfinite(games[..., 0])
        self._learn(games[finished], numbers[finished])
        seen = self._counts[:, 0] > 0
        freedom = self._counts[seen] - 1
        if seen.sum() < 2 or not freedom.any():
            return games
        leads = (self._means - self._means[seen].mean(axis=0)) * seen[:, np.newaxis]
        noise = (self._counts * self._variances).sum(axis=0) / freedom.sum()
        by_chance = noise * (1 / self._counts[seen]).mean()
        spread = leads[seen].var(axis=0, ddof=1)
        # Scenarios that hardly differ are left alone, so that a win stays a win.
        shares = np.where(spread > 2 * by_chance + noise / 10, 1 - by_chance / (spread + 1e-300), 0)
        return np.asarray(games - shares * leads[numbers])

    def _learn(self, games: Floats, numbers: Ints) -> None:
        kept = np.minimum(self._counts, MEMORY)
        self._counts = kept + np.bincount(numbers, minlength=len(kept))[:, np.newaxis]
        sums, squares = np.zeros((2, *self._means.shape))
        np.add.at(sums, numbers, games - self._means[numbers])
        shift = sums / np.maximum(self._counts, 1)
        self._means = self._means + shift
        np.add.at(squares, numbers, (games - self._means[numbers]) ** 2)
        squares += kept * (self._variances + shift**2)
        self._variances = squares / np.maximum(self._counts, 1)
