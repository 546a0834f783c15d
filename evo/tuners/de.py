"""Differential evolution, DE/rand/1/bin and DE/best/1/bin (Storn and Price, 1997)."""

import random
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from evo.core.arrays import Floats
from evo.core.section import Count, Probability, Real
from evo.tuners.base import Search
from evo.tuners.operators import keep_better, reflect
from evo.tuners.population import Individual, PopulationTuner, ReplayOptions, by_fitness


class DEOptions(ReplayOptions):
    population: Annotated[Count, Field(ge=4)] = 20
    strategy: Literal["rand", "best"] = "rand"
    """Whether a mutant starts from a random individual or from the best."""
    weight: Annotated[Real, Field(gt=0, le=2)] = 0.5
    """F, the multiple of a difference between two individuals that is added."""
    crossover_rate: Probability = 0.9
    """CR, the chance that a trial takes a gene from the mutant."""


class DifferentialEvolution(PopulationTuner[DEOptions]):
    options_type = DEOptions

    def search(self) -> Search:
        points = self.initial_points(self.options.population)
        for _ in self.generations():
            trials = yield from self.evaluate(points, veterans=self.population)
            self.population = keep_better(trials, self.population)
            points = self._binomial(np.array(self.population), self._mutants(self.population))

    def _mutants(self, population: Sequence[Individual]) -> Floats:
        """Equation 2: a base plus a weighted difference, from three others than the target."""
        size = len(population)
        others = np.array([random.sample(range(1, size), 3) for _ in population])
        start, plus, minus = np.array(population)[(others.T + np.arange(size)) % size]
        if self.options.strategy == "best":
            start = np.array(max(population, key=by_fitness))
        return reflect(start + self.options.weight * (plus - minus))

    def _binomial(self, targets: Floats, mutants: Floats) -> Floats:
        """Equation 4: each gene from the mutant by chance, and one of them for certain."""
        size, dimensions = targets.shape
        taken = self.rng.random(targets.shape) < self.options.crossover_rate
        taken[np.arange(size), self.rng.integers(dimensions, size=size)] = True
        return np.where(taken, mutants, targets)
