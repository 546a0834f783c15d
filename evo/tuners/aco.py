"""Ant colony optimisation in a continuous space, by one colony or by several.

The variants are those that Courtney (2010) reviews. They differ in how a colony turns the ants
that came home into a pheromone: the density from which its next ants are drawn.
"""

import copy
import math
from typing import Annotated, Literal

import numpy as np
from deap import tools
from pydantic import Field

from evo.core.arrays import Floats
from evo.core.section import Count, Integer, Real
from evo.tuners.base import Search
from evo.tuners.operators import reflect
from evo.tuners.population import Individual, PopulationTuner, ReplayOptions, fitness_of

FIRST_SIGMA = 3.0  # ranges: so wide that the first ants are spread evenly
MACACO_SHARE = 0.7


class ACOOptions(ReplayOptions):
    """`population` is the number of ants in each colony."""

    variant: Literal["aco_r", "cacs", "macaco"] = "aco_r"
    archive: Annotated[Count, Field(ge=2, le=10_000)] = 50
    """ACO-R's k: how many solutions a colony keeps."""
    locality: Annotated[Real, Field(ge=1e-9)] = 0.1
    """ACO-R's q: the smaller, the more the ants follow the very best solutions."""
    evaporation: Annotated[Real, Field(gt=0, le=10)] = 0.85
    """ACO-R's xi: the larger, the wider the ants stray and the slower they converge."""
    colonies: Annotated[Integer, Field(ge=1, le=1000)] = 1
    migration_gap: Annotated[Real, Field(ge=0)] = 0.1
    """How far, relative to their size, the worst colony's fitness may lag the best's."""

    @property
    def memory(self) -> int:
        """How many solutions each colony remembers."""
        return self.archive if self.variant == "aco_r" else 1

    @property
    def newcomers(self) -> int:
        return self.colonies * self.population

    @property
    def veterans(self) -> int:
        return self.colonies * min(self.memory, self.population) if self.replay else 0


class Colony:
    """A pheromone trail.

    Attributes:
        trail: the best solutions so far, the best first.
    """

    def __init__(self, tuner: PopulationTuner[ACOOptions]) -> None:
        self.options, self.rng, self.initial_points = tuner.options, tuner.rng, tuner.initial_points
        self.shape = (self.options.population, tuner.space.dimensions)
        self.trail: list[Individual] = []

    def remember(self, solutions: list[Individual]) -> None:
        self.trail = tools.selBest([*solutions, *self.trail], self.options.memory)

    def lay(self, ants: list[Individual]) -> None:
        """Shape the pheromone from the latest ants, after the trail has taken them in."""

    def send(self) -> Floats:
        """(ants, dimensions): draws from the pheromone, which may lie outside the unit cube."""
        raise NotImplementedError


class ArchiveColony(Colony):
    """ACO-R (Socha and Dorigo, 2008): a Gaussian kernel on each solution of an archive."""

    def send(self) -> Floats:
        size, options = len(self.trail), self.options
        if size < options.archive:
            return self.initial_points(options.population)
        archive: Floats = np.array(self.trail)
        weights = np.exp(-0.5 * (np.arange(size) / (options.locality * size)) ** 2)
        guides = self.rng.choice(size, options.population, p=weights / weights.sum())
        chosen, which = np.unique(guides, return_inverse=True)
        distances = np.array([np.abs(archive - archive[one]).sum(axis=0) for one in chosen])
        return self.rng.normal(archive[guides], options.evaporation * distances[which] / (size - 1))


class GaussianColony(Colony):
    """CACS (Pourtakdoust and Nobahari, 2004): one Gaussian for each parameter, on the best."""

    sigma: Floats | float = FIRST_SIGMA

    def lay(self, ants: list[Individual]) -> None:
        """The ants' variance about the best, each weighted by 1 / how far its fitness lags."""
        lags = fitness_of(self.trail[:1]) - fitness_of(ants)
        behind = lags > 0
        if behind.any():
            squares: Floats = (np.array(ants)[behind] - self.trail[0]) ** 2
            weights = lags[behind].min() / lags[behind]
            self.sigma = np.sqrt(np.average(squares, axis=0, weights=weights))

    def send(self) -> Floats:
        return self.rng.normal(self.trail[0], self.sigma, self.shape)


class MultivariateColony(Colony):
    """MACACO (França, Coelho, Von Zuben and Attux, 2008): one ellipsoid, centred on the best."""

    def lay(self, ants: list[Individual]) -> None:
        offsets = np.array(tools.selBest(ants, math.ceil(MACACO_SHARE * len(ants)))) - self.trail[0]
        eigenvalues, eigenvectors = np.linalg.eigh(offsets.T @ offsets / len(offsets))
        self._stretch = eigenvectors * np.sqrt(np.maximum(eigenvalues, 0.0))

    def send(self) -> Floats:
        return self.rng.standard_normal(self.shape) @ self._stretch.T + self.trail[0]


COLONIES = {"aco_r": ArchiveColony, "cacs": GaussianColony, "macaco": MultivariateColony}


class AntColonies(PopulationTuner[ACOOptions]):
    options_type = ACOOptions

    def search(self) -> Search:
        options, size = self.options, self.options.population
        colonies = [COLONIES[options.variant](self) for _ in range(options.colonies)]
        paths = self.initial_points(options.newcomers)
        for _ in self.generations():
            veterans = [one for colony in colonies for one in colony.trail[:size]]
            ants = yield from self.evaluate(paths, veterans)
            swarms = [ants[first : first + size] for first in range(0, len(ants), size)]
            for colony, swarm in zip(colonies, swarms, strict=True):
                colony.remember(swarm)
            migrate(colonies, options.migration_gap)
            for colony, swarm in zip(colonies, swarms, strict=True):
                colony.lay(swarm)
            self.population = [one for colony in colonies for one in colony.trail]
            paths = reflect(np.concatenate([colony.send() for colony in colonies]))


def migrate(colonies: list[Colony], gap: float) -> None:
    """Trail migration (Melo, 2009): a colony that lags too far takes in the best one's solution."""
    ranked = sorted(colonies, key=lambda colony: colony.trail[0].fitness)
    worst, best = ranked[0], ranked[-1]
    (low,), (high,) = worst.trail[0].fitness.values, best.trail[0].fitness.values
    if high - low > gap * max(abs(high), abs(low)):
        worst.remember([copy.deepcopy(best.trail[0])])
