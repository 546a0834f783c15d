"""The N-Tuple Bandit Evolutionary Algorithm (Lucas, Liu and Perez-Liebana, 2018).

A setting is a tuple of level numbers. Each single parameter, each pair and the whole setting is
a bandit, whose arms are the levels seen there. The search moves to the neighbour whose arms have
the highest mean upper confidence bound.
"""

import itertools
import math
from typing import Annotated

import numpy as np
from pydantic import Field

from evo.core.arrays import Floats, Ints
from evo.core.section import Count, Integer, Real
from evo.tuners.base import Options, Search, Tuner
from evo.tuners.grid import axes

EPSILON = 0.5  # added to each count, so that an untried arm's bound is finite
MAX_PAIR_ARMS = 1_000_000
RECOMMENDED = 16
MAX_KNOWN = 10_000  # evaluations that the bandits take over from an earlier search


class NTBEAOptions(Options):
    points: Annotated[Integer, Field(ge=2, le=1000)] = 9
    """Evenly spaced values for each number."""
    games: Count = 10
    """Games for each evaluation."""
    neighbours: Annotated[Integer, Field(ge=1, le=1000)] = 50
    exploration: Annotated[Real, Field(ge=0)] = 1.0
    """k, in standard deviations of the fitnesses seen so far."""


class Landscape:
    """The count and the total fitness of every arm of every bandit."""

    def __init__(self, sizes: Ints) -> None:
        first, second = np.triu_indices(len(sizes))  # a parameter paired with itself is a 1-tuple
        if (sizes[first] * sizes[second])[first != second].sum() > MAX_PAIR_ARMS:
            first = second = np.arange(len(sizes))
        self._first, self._second = first, second
        self._strides = np.where(first == second, 0, sizes[second])
        arms = np.where(first == second, 1, sizes[first]) * sizes[second]
        self._offsets = arms.cumsum() - arms
        self._arms = np.zeros((2, arms.sum()))
        self.settings: dict[tuple[int, ...], tuple[int, float]] = {}
        self.evaluations = 0
        self._mean = self._scatter = 0.0

    def add(self, setting: Ints, fitness: float) -> None:
        self._arms[:, self._pulled(setting[np.newaxis])[0]] += np.array([[1], [fitness]])
        count, total = self.settings.get(key := tuple(setting.tolist()), (0, 0.0))
        self.settings[key] = count + 1, total + fitness
        self.evaluations += 1
        surprise = fitness - self._mean
        self._mean += surprise / self.evaluations
        self._scatter += surprise * (fitness - self._mean)

    def bounds(self, settings: Ints, exploration: float) -> Floats:
        """(n,): each setting's mean over its tried arms, plus its arms' mean exploration term."""
        whole = np.array([self.settings.get(tuple(row), (0, 0.0)) for row in settings.tolist()])
        arms = self._arms[:, self._pulled(settings)]
        counts, totals = np.concatenate([arms, whole.T[:, :, np.newaxis]], axis=2)
        tried = np.count_nonzero(counts, axis=1)
        means = (totals / np.maximum(counts, 1)).sum(axis=1) / np.maximum(tried, 1)
        doubt = np.sqrt(math.log(self.evaluations + 1) / (counts + EPSILON)).mean(axis=1)
        scale = math.sqrt(self._scatter / self.evaluations) or 1.0
        return np.where(tried, means, self._mean) + exploration * scale * doubt

    def _pulled(self, settings: Ints) -> Ints:
        return self._offsets + settings[:, self._first] * self._strides + settings[:, self._second]


class NTBEA(Tuner[NTBEAOptions]):
    options_type = NTBEAOptions

    def search(self) -> Search:
        self._axes = axes(self.space, self.options.points)
        self._sizes = np.array([len(axis) for axis in self._axes])
        self._model = Landscape(self._sizes)
        self._learn_known()
        starts = self.problem.starts
        current = self._setting(starts[0]) if len(starts) else self.rng.integers(self._sizes)
        while True:
            scores = yield self.batch(self._point(current), self.options.games)
            self._model.add(current, float(scores.fitness[0]))
            neighbours = self._neighbours(current)
            current = neighbours[self._model.bounds(neighbours, self.options.exploration).argmax()]

    def recommend(self) -> Floats:
        """The settings played whose arms have the best means."""
        played = np.array(list(self._model.settings))
        parts = np.array_split(played, 1 + len(played) // 256)
        means = np.concatenate([self._model.bounds(part, 0.0) for part in parts])
        best = played[np.argsort(-means, kind="stable")[:RECOMMENDED]]
        return np.array([self._point(setting) for setting in best])

    def _learn_known(self) -> None:
        """Count the latest known rows as evaluations, each of the setting nearest to it."""
        latest = (
            row
            for scores in reversed(self.problem.known)
            for row in zip(scores.points[::-1], scores.fitness[::-1], strict=True)
        )
        for point, fitness in itertools.islice(latest, MAX_KNOWN):
            self._model.add(self._setting(point), float(fitness))

    def _neighbours(self, setting: Ints) -> Ints:
        """Mutants: each parameter takes another level with chance 1/n, and one does for certain."""
        count, dimensions = shape = self.options.neighbours, len(setting)
        changed = self.rng.random(shape) < 1 / dimensions
        changed[np.arange(count), self.rng.integers(dimensions, size=count)] = True
        shifts = self.rng.integers(1, np.maximum(self._sizes, 2), size=shape)
        return (setting + changed * shifts) % self._sizes

    def _setting(self, point: Floats) -> Ints:
        return np.array([abs(axis - x).argmin() for axis, x in zip(self._axes, point, strict=True)])

    def _point(self, setting: Ints) -> list[float]:
        return [axis[level] for axis, level in zip(self._axes, setting, strict=True)]
