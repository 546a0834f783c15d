"""Variation and selection operators, for DEAP toolboxes. They draw from the global generators.

DEAP's own are used where they are right for any fitness, and imported only when chosen:
`deap.tools` takes longer to load than the paper's GA takes to breed all of its generations.
"""

import random
from collections.abc import Sequence

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.tuners.population import Genes, Individual, fitness_of, merit


def roulette(individuals: Sequence[Individual], k: int) -> list[Individual]:
    """Draw in proportion to fitness: raw, or above the worst if any is negative."""
    fitness = fitness_of(individuals)
    floor, top = min(fitness.min(), 0.0), fitness.max()
    if top == floor:
        return _spin(individuals, np.ones(len(fitness)), k)
    scale = max(top, -floor)  # so that no sum overflows
    return _spin(individuals, fitness / scale - floor / scale, k)


def by_rank(individuals: Sequence[Individual], k: int) -> list[Individual]:
    """Draw in proportion to rank, from 1 for the worst. Equals share their mean rank."""
    _, group, sizes = np.unique(fitness_of(individuals), return_inverse=True, return_counts=True)
    ranks = sizes.cumsum() - (sizes - 1) / 2
    return _spin(individuals, ranks[group], k)


def tournament(individuals: Sequence[Individual], k: int, size: int) -> list[Individual]:
    """The fittest of `size` drawn at random, `k` times over."""
    return [max(random.choices(individuals, k=size), key=merit) for _ in range(k)]


def one_point(mother: Genes, father: Genes) -> tuple[Genes, Genes]:
    """Two children, who swap the genes after a random cut. One gene cannot be cut."""
    cut = 1 + int(random.random() * (len(mother) - 1))
    return mother[:cut] + father[cut:], father[:cut] + mother[cut:]


def two_point(mother: Genes, father: Genes) -> tuple[Genes, Genes]:
    """Two children, who swap the genes between two random cuts."""
    from deap.tools import cxTwoPoint

    return cxTwoPoint(mother[:], father[:]) if len(mother) > 1 else (mother[:], father[:])


def uniform(mother: Genes, father: Genes) -> tuple[Genes, Genes]:
    """Two children, who swap each gene on the toss of a coin."""
    from deap.tools import cxUniform

    return cxUniform(mother[:], father[:], indpb=0.5)


def redraw(genes: Genes) -> Genes:
    """A copy with one gene drawn anew."""
    mutant = genes[:]
    mutant[random.randrange(len(genes))] = random.random()
    return mutant


def gaussian(genes: Genes, sigma: float, categorical: Bools) -> Genes:
    """A copy with one gene moved by a normal step. A choice has no order, so it is drawn anew."""
    mutant, at = genes[:], random.randrange(len(genes))
    moved = random.random() if categorical[at] else random.gauss(genes[at], sigma)
    mutant[at] = min(max(moved, 0.0), 1.0)
    return mutant


def reflect(points: Floats) -> Floats:
    """The points, with whatever lies outside the unit cube mirrored back in at its faces."""
    outside = (points < 0) | (points > 1)
    return np.where(outside, 1 - np.abs(points % 2 - 1), points)


def _spin(individuals: Sequence[Individual], slices: Floats, k: int) -> list[Individual]:
    edges = slices.cumsum()
    stops = edges[:-1].searchsorted(np.random.random(k) * edges[-1], side="right")
    return [individuals[stop] for stop in stops.tolist()]
