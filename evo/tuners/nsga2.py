"""NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002), from DEAP's operators."""

import random
from typing import Annotated, Any

import numpy as np
from deap import base, tools
from pydantic import Field

from evo.core.arrays import Floats
from evo.core.section import Count, Probability, Real
from evo.tuners.base import Search
from evo.tuners.population import PopulationTuner, ReplayOptions

Eta = Annotated[Real, Field(ge=0, le=1000)]


class NSGA2Options(ReplayOptions):
    population: Annotated[Count, Field(ge=2)] = 40
    crossover_rate: Probability = 0.9
    crossover_eta: Eta = 20.0
    """The larger, the closer children lie to their parents."""
    mutation_eta: Eta = 20.0


class NSGA2(PopulationTuner[NSGA2Options]):
    options_type = NSGA2Options
    finds_front = True
    pooled_finalists = False

    def search(self) -> Search:
        self._tools = toolbox = self._toolbox()
        points = self.initial_points(self.options.population)
        for _ in self.generations():
            children = yield from self.evaluate(points, veterans=self.population)
            self.population = toolbox.select([*children, *self.population])
            points = np.array([self._mutate(child) for child in self._breed()])

    def recommend(self) -> Floats:
        """The undominated individuals, in an order that leaves every prefix well spread."""
        front = self._tools.sort(self.population, 1)[0]
        return np.array(front)[spread_order(np.array([one.fitness.values for one in front]))]

    def _breed(self) -> list[list[float]]:
        size = self.options.population
        # DEAP's crowded tournament works in fours.
        parents = self._tools.tournament([*self.population] * 4, size + -size % 4)
        children = [parent[:] for parent in parents]
        for couple in zip(children[::2], children[1::2], strict=True):
            if random.random() < self.options.crossover_rate:
                self._tools.mate(*couple)
        return children[:size]

    def _mutate(self, genes: list[float]) -> list[float]:
        """Change each gene with chance 1/n. A choice has no near values, so it is drawn anew."""
        self._tools.mutate(genes)
        for axis in np.flatnonzero(self.space.categorical):
            if random.random() < 1 / len(genes):
                genes[axis] = random.random()
        return genes

    def _toolbox(self) -> Any:
        options, cube = self.options, {"low": 0.0, "up": 1.0}
        several = len(self.objective.goals) > 1  # the n log n sort needs two goals or more
        rate = 1 / self.space.dimensions
        toolbox = base.Toolbox()
        toolbox.register("sort", tools.sortLogNondominated if several else tools.sortNondominated)
        toolbox.register(
            "select", tools.selNSGA2, k=options.population, nd="log" if several else "standard"
        )
        toolbox.register("tournament", tools.selTournamentDCD)
        toolbox.register("mate", tools.cxSimulatedBinaryBounded, eta=options.crossover_eta, **cube)
        toolbox.register(
            "mutate", tools.mutPolynomialBounded, eta=options.mutation_eta, indpb=rate, **cube
        )
        return toolbox


def spread_order(fitnesses: Floats) -> list[int]:
    """Rows of (n, goals): each goal's best, and then always the farthest from those taken."""
    spans = np.ptp(fitnesses, axis=0)
    scaled = fitnesses / np.where(spans > 0, spans, 1.0)
    order: list[int] = list(dict.fromkeys(fitnesses.argmax(axis=0).tolist()))
    nearest = np.full(len(scaled), np.inf)
    for taken in range(len(scaled)):
        if taken == len(order):
            order.append(int(nearest.argmax()))
        nearest = np.minimum(nearest, np.linalg.norm(scaled - scaled[order[taken]], axis=1))
        nearest[order[taken]] = -1.0
    return order
