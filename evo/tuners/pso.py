"""Particle swarm optimisation (Kennedy and Eberhart, 1995).

The default weights are Clerc and Kennedy's (2002) constriction, written as an inertia.
"""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from evo.core.arrays import Floats
from evo.core.section import Probability, Real
from evo.tuners.base import Search
from evo.tuners.operators import keep_better
from evo.tuners.population import Individual, PopulationTuner, ReplayOptions, by_fitness

Pull = Annotated[Real, Field(ge=0, le=4)]


class PSOOptions(ReplayOptions):
    inertia: Probability = 0.7298
    cognitive: Pull = 1.49618
    """The pull of a particle's own best position."""
    social: Pull = 1.49618
    """The pull of its neighbourhood's best position."""
    topology: Literal["global", "ring"] = "global"


class ParticleSwarm(PopulationTuner[PSOOptions]):
    """`population` holds each particle's best position so far."""

    options_type = PSOOptions

    def search(self) -> Search:
        leaders = _of_ring if self.options.topology == "ring" else _of_swarm
        positions = self.initial_points(self.options.population)
        velocities = (self.rng.random(positions.shape) - positions) / 2
        for _ in self.generations():
            particles = yield from self.evaluate(positions, veterans=self.population)
            self.population = keep_better(particles, self.population)
            positions, velocities = self._fly(positions, velocities, leaders(self.population))

    def _fly(self, positions: Floats, velocities: Floats, leaders: Floats) -> tuple[Floats, Floats]:
        """The next positions and velocities. A particle that meets a bound stops along it."""
        own, others = self.rng.random((2, *positions.shape))
        velocities = (
            self.options.inertia * velocities
            + self.options.cognitive * own * (np.array(self.population) - positions)
            + self.options.social * others * (leaders - positions)
        )
        moved = positions + velocities
        inside = np.clip(moved, 0.0, 1.0)
        return inside, np.where(inside == moved, velocities, 0.0)


def _of_swarm(bests: Sequence[Individual]) -> Floats:
    return np.array([max(bests, key=by_fitness)])


def _of_ring(bests: Sequence[Individual]) -> Floats:
    neighbourhoods = zip(bests, [bests[-1], *bests[:-1]], [*bests[1:], bests[0]], strict=True)
    return np.array([max(three, key=by_fitness) for three in neighbourhoods])
