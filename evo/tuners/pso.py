"""Particle swarm optimisation (Kennedy and Eberhart, 1995).

The default weights are Clerc and Kennedy's (2002) constriction, written as an inertia.
"""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from deap import base
from pydantic import Field

from evo.core.arrays import Floats
from evo.core.section import Probability, Real
from evo.tuners.base import Search
from evo.tuners.population import Individual, PopulationTuner, ReplayOptions, merit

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
        toolbox = base.Toolbox()
        toolbox.register("leaders", _of_ring if self.options.topology == "ring" else _of_swarm)
        toolbox.register("update", self._fly)
        toolbox.register("select", max, key=merit)

        positions, aims = self.rng.random((2, self.options.population, self.space.dimensions))
        velocities = (aims - positions) / 2
        self.population = yield from self.evaluate(positions.tolist())
        for _ in self.generations(played=1):
            leaders = toolbox.leaders(self.population)
            positions, velocities = toolbox.update(positions, velocities, leaders)
            particles = yield from self.evaluate(positions.tolist(), veterans=self.population)
            self.population = list(map(toolbox.select, particles, self.population))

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
    return np.array([max(bests, key=merit)])


def _of_ring(bests: Sequence[Individual]) -> Floats:
    neighbourhoods = zip(bests, [bests[-1], *bests[:-1]], [*bests[1:], bests[0]], strict=True)
    return np.array([max(three, key=merit) for three in neighbourhoods])
