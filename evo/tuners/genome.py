"""The GA's individuals, whose genes are the parameters' values rather than shares of ranges."""

import random
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial
from numbers import Real
from typing import Any

import numpy as np
from deap import base

from evo.core.arrays import Floats
from evo.core.boxed import Boxed, boxed
from evo.problem.parameters import Choice, Float, Parameter
from evo.problem.space import Space
from evo.tuners.population import Individual


class FitnessMin(base.Fitness):  # type: ignore[misc]
    weights = (-1.0,)


class Minimizer(Individual):
    fitness_type = FitnessMin


class Genome:
    """One gene for each parameter or vector's item, whether or not `when` switches it off.

    A choice that is a list, a mapping or null is a `Boxed` gene. An operator may set a plain one.

    Attributes:
        individual: the class of the individuals. Their `fitness.values` are in the objective's
            own units, and its sign is their weight.
    """

    def __init__(self, space: Space, sign: float) -> None:
        self.individual = Individual if sign > 0 else Minimizer
        self.names, self.parameters = space.labels, space.scalars
        self._spans = [(p, space.span(name)) for name, p in space.parameters.items()]
        self._choices = {v for p, _ in self._spans if isinstance(p, Choice) for v in p.listed}
        self._has_boxes = Boxed in map(type, self._choices)
        # Most genes pass from parent to child unchanged, so each is worked out only once.
        self._nearest: list[Callable[[Any], Any]] = []
        for parameter in space.parameters.values():
            size = parameter.size or 1
            self._nearest += [lru_cache(1024 + 64 * size)(partial(_nearest, parameter))] * size

    def decode(self, points: Floats) -> list[Individual]:
        genes = np.hstack([p.decode(points[:, span]).astype(object) for p, span in self._spans])
        return list(map(self.individual, genes.tolist()))

    def encode(self, population: Sequence[Individual]) -> Floats:
        genes = np.array(population, dtype=object)
        return np.hstack([parameter.encode(genes[:, span]) for parameter, span in self._spans])

    def bring_back(self, genes: Collection[Any]) -> list[Any]:
        """The nearest value to each gene, or a random one where words leave none nearest.

        Raises:
            ValueError: if a gene is missing or spare, or is no value that an operator could mean.
        """
        if len(genes) != len(self.names):
            raise ValueError(f"expected {len(self.names)} genes, one for each number to tune")
        values = []
        for axis, gene in enumerate(map(boxed, genes) if self._has_boxes else genes):
            value = self._nearest[axis](gene)
            values.append(self._stray(axis, gene) if value is None else value)
        return values

    def redraw(self, individual: Individual) -> tuple[Individual]:
        """The paper's mutation: one gene is drawn anew."""
        axis = random.randrange(len(individual))
        individual[axis] = _value(self.parameters[axis], random.random())
        return (individual,)

    def gaussian(self, individual: Individual, sigma: float) -> tuple[Individual]:
        """One gene takes a normal step. A choice has no order, so it is drawn anew."""
        axis = random.randrange(len(individual))
        parameter, position = self.parameters[axis], random.random()
        if isinstance(parameter, Float):
            # A step from the very middle of a wide level would hardly ever leave it.
            offset = (position - 0.5) / parameter.levels if parameter.levels else 0.0
            position = random.gauss(_position(parameter, individual[axis]) + offset, sigma)
        individual[axis] = _value(parameter, position)
        return (individual,)

    def _stray(self, axis: int, gene: Any) -> Any:
        """A random value, for a number among words, an unknown word or another gene's choice."""
        is_word = isinstance(gene, str) and isinstance(self.parameters[axis], Choice)
        if not (_is_number(gene) or is_word or gene in self._choices):
            raise ValueError(f"{gene!r} cannot be a value of {self.names[axis]}")
        return _value(self.parameters[axis], random.random())


def _nearest(parameter: Any, gene: Any) -> Any:
    if isinstance(parameter, Choice):
        if gene in parameter.listed:
            return parameter.listed[parameter.listed.index(gene)]
        numbers = [value for value in parameter.values if isinstance(value, int | float)]
        if not (numbers and _is_number(gene)):
            return None
        inside = float(min(max(gene, min(numbers)), max(numbers)))
        return min(numbers, key=lambda value: abs(value - inside))
    if not _is_number(gene):
        return None
    inside = float(min(max(gene, parameter.low), parameter.high))
    return _value(parameter, _position(parameter, inside)) if parameter.levels else inside


def _is_number(gene: Any) -> bool:
    return isinstance(gene, Real | np.bool_) and gene == gene  # NaN differs from itself


def _position(parameter: Parameter, value: float) -> float:
    return float(parameter.encode(np.array([value]))[0])


def _value(parameter: Parameter, position: float) -> Any:
    return parameter.decode(np.array([min(max(position, 0.0), 1.0)])).item()
