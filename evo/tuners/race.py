"""Iterated racing (Birattari, Yuan, Balaprakash and Stützle, 2010; López-Ibáñez et al., 2016).

Each iteration samples candidates around the last race's elites, and races them all on fresh,
shared seeds. A candidate drops out once a paired t-test finds it worse than the leader.
"""

import itertools
import math
from collections.abc import Generator
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import ndtr, ndtri, stdtrit

from evo.core.arrays import Bools, Floats, Ints
from evo.core.section import Integer, Real
from evo.tuners.base import Batch, Options, Scores, Search, Tuner

DEFAULT_HORIZON = 10_000
MAX_CANDIDATES = 5_000
NARROWEST = 1e-4


class RaceOptions(Options):
    first_test: Annotated[Integer, Field(ge=2, le=1000)] = 5
    """Games that every candidate plays before any drops out."""
    confidence: Annotated[Real, Field(gt=0, lt=1)] = 0.95


class IteratedRace(Tuner[RaceOptions]):
    options_type = RaceOptions

    def search(self) -> Search:
        dimensions = self.space.dimensions
        iterations = self._survivors = int(2 + math.log2(dimensions))
        self._elites = self._leaders = np.empty((0, dimensions))
        known, batches = self.problem.known, self.problem.batches
        self._played = sum(scores.seeds.size for scores in known[-batches:]) if batches else 0
        choices = np.flatnonzero(self.space.categorical).tolist()
        odds = {axis: np.ones((1, self.space.levels[axis])) for axis in choices}
        sigma = 0.5
        for iteration in itertools.count(1):
            budget, size = self._plan(iteration, iterations)
            if iteration == 1:
                candidates = self.rng.random((size, dimensions))
                starts = self.problem.starts[: size // 2]  # the other half explores
                candidates[: len(starts)] = starts
                models = np.zeros(size, dtype=np.int64)
            else:
                new = size - len(self._elites)
                shrink = (1 / new) ** (1 / dimensions)
                sigma = sigma * shrink if sigma * shrink > NARROWEST else 0.5 * shrink  # restart
                odds = self._lean(odds, min((iteration - 1) / iterations, 1.0))
                candidates, models = self._sample(new, sigma, odds)
            candidates = self.space.snap(candidates)
            distinct = np.sort(np.unique(candidates, axis=0, return_index=True)[1])
            ranking = yield from self._race(candidates[distinct], budget)
            kept = distinct[ranking[: self._survivors]]
            self._elites = candidates[kept]
            odds = {axis: table[models[kept]] for axis, table in odds.items()}

    def recommend(self) -> Floats:
        """The last race's elites, and then the leaders of the race that is under way."""
        return np.concatenate([self._elites, self._leaders])

    def _plan(self, iteration: int, iterations: int) -> tuple[int, int]:
        """The next race's games and candidates. Past the horizon, races keep their usual size."""
        horizon = self.horizon or DEFAULT_HORIZON
        each, fewest = self.options.first_test + min(5, iteration), 2 * self._survivors
        budget = (horizon - self._played) // max(iterations - iteration + 1, 1)
        if budget < fewest * each:
            budget = max(horizon // iterations, fewest * each)
        return budget, min(budget // each, MAX_CANDIDATES)

    def _lean(self, odds: dict[int, Floats], weight: float) -> dict[int, Floats]:
        """Move each elite's odds for each choice towards its own value, but never all the way."""
        leant = {}
        for axis, table in odds.items():
            levels = table.shape[1]
            own = np.arange(levels) == (self._elites[:, [axis]] * levels).astype(int)
            chances = (1 - weight) * table / table.sum(axis=1, keepdims=True) + weight * own
            leant[axis] = np.clip(chances, 0.01 / levels, 0.2 ** (1 / self.space.dimensions))
        return leant

    def _sample(self, new: int, sigma: float, odds: dict[int, Floats]) -> tuple[Floats, Ints]:
        """The elites and `new` children of theirs, with the elite that each comes from."""
        elites = self._elites
        weights = np.arange(len(elites), 0, -1)
        parents = self.rng.choice(len(elites), new, p=weights / weights.sum())
        centres = elites[parents]
        quantiles = self.rng.uniform(ndtr(-centres / sigma), ndtr((1 - centres) / sigma))
        children = centres + sigma * ndtri(quantiles)  # a normal, truncated to the range
        unguided = ~self.space.active(centres)
        children[unguided] = self.rng.random(unguided.sum())
        for axis, table in odds.items():
            cumulative = table.cumsum(axis=1)[parents]
            drawn = (cumulative < self.rng.random((new, 1)) * cumulative[:, -1:]).sum(axis=1)
            children[:, axis] = (drawn + 0.5) / table.shape[1]
        return np.concatenate([elites, children]), np.concatenate([np.arange(len(elites)), parents])

    def _race(self, candidates: Floats, budget: int) -> Generator[Batch, Scores, Ints]:
        """Race until few are left or `budget` is spent. Returns the survivors, the best first."""
        alive = np.arange(len(candidates))
        games = np.empty((len(alive), 0, len(self.objective.metrics)))
        step = self.options.first_test
        while step:
            scores = yield self.batch(candidates[alive], step, shared=True)
            budget -= step * len(alive)
            self._played += step * len(alive)
            games = np.concatenate([games, scores.games], axis=1)
            order = np.argsort(-self.objective.fitness(games.mean(axis=1)), kind="stable")
            order = order[~self._beaten(games[order])]
            alive, games = alive[order], games[order]
            self._leaders = candidates[alive[: self._survivors]]
            if len(alive) <= self._survivors:
                break
            step = min(1 + games.shape[1] // 20, budget // len(alive))
        return alive

    def _beaten(self, games: Floats) -> Bools:
        """(n,): which rows of (n, games, metrics) are significantly worse than the first.

        The standard error is the jackknife's. For a mean that is the paired t-test exactly; it
        also serves for a target, whose fitness is no mean over games.
        """
        count = games.shape[1]
        fitness = self.objective.fitness(games.mean(axis=1))
        without = self.objective.fitness((games.sum(axis=1, keepdims=True) - games) / (count - 1))
        error = (without[0] - without).std(axis=1) * math.sqrt(count - 1)
        return fitness[0] - fitness > stdtrit(count - 1, (1 + self.options.confidence) / 2) * error
