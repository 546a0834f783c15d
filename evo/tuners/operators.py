"""Operators that DEAP lacks, or has in a form that is wrong for some fitnesses."""

import random
from collections.abc import Sequence

import numpy as np

from evo.core.arrays import Floats
from evo.tuners.population import Individual, by_fitness, fitness_of


def roulette(individuals: Sequence[Individual], k: int) -> list[Individual]:
    """Draw in proportion to fitness: raw, or above the worst if any is negative."""
    fitness = fitness_of(individuals)
    floor, top = min(fitness.min(), 0.0), fitness.max()
    if top == floor:
        return random.choices(individuals, k=k)
    scale = max(top, -floor)  # so that no sum overflows
    return random.choices(individuals, (fitness / scale - floor / scale).tolist(), k=k)


def by_rank(individuals: Sequence[Individual], k: int) -> list[Individual]:
    """Draw in proportion to rank, from 1 for the worst. Equals share their mean rank."""
    _, group, sizes = np.unique(fitness_of(individuals), return_inverse=True, return_counts=True)
    ranks = sizes.cumsum() - (sizes - 1) / 2
    return random.choices(individuals, ranks[group].tolist(), k=k)


def keep_better(new: Sequence[Individual], old: Sequence[Individual]) -> list[Individual]:
    """The fitter of the two in each place. The new one stays in a tie, or if there are no old."""
    return [max(pair, key=by_fitness) for pair in zip(new, old or new, strict=True)]


def reflect(points: Floats) -> Floats:
    """The points, with whatever lies outside the unit cube mirrored back in at its faces."""
    outside = (points < 0) | (points > 1)
    return np.where(outside, 1 - np.abs(points % 2 - 1), points)
