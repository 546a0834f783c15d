"""The search space. Tuners see the unit cube; games see the values that its points stand for."""

import copy
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import accumulate
from typing import Any, NamedTuple, Self

import numpy as np

from evo.core.arrays import Bools, Columns, Floats, column_of, given, rows
from evo.core.vectors import labels
from evo.problem.parameters import Choice, Parameter, parse_parameter


class Limits(NamedTuple):
    """Constraints as smooth functions of a point, for an optimiser.

    Attributes:
        at: gives their excesses (limits,), which must not pass 0, and slopes (limits, dimensions).
        is_equality: (limits,) which must be 0.
    """

    at: Callable[[Floats], tuple[Floats, Floats]]
    is_equality: Bools


class Space:
    """Maps points, which are rows of shape (dimensions,) in [0, 1], to parameter values.

    A uniform point is a uniform draw of every parameter (log-uniform on a log scale).

    A vector takes a dimension for each of its numbers, and its column has the shape (n, size).

    Attributes:
        names: the parameters' names.
        axes: for each name, its dimension, or a vector's slice of dimensions.
        levels: (dimensions,) how many values each number has; 0 for a continuum.
        categorical: (dimensions,) true for choices and bools, whose order means nothing.
    """

    def __init__(self, parameters: Mapping[str, Parameter]) -> None:
        self.parameters = dict(parameters)
        self.names = list(parameters)
        sizes = [p.size or 1 for p in parameters.values()]
        self.dimensions, starts = sum(sizes), accumulate(sizes, initial=0)
        self.axes: dict[str, int | slice] = {
            name: slice(start, start + p.size) if p.size else start
            for (name, p), start in zip(parameters.items(), starts, strict=False)
        }
        self.levels = np.repeat([p.levels for p in parameters.values()], sizes).astype(np.int64)
        self.categorical = np.repeat([isinstance(p, Choice) for p in parameters.values()], sizes)
        self._held = np.full(self.dimensions, np.nan)
        graph = {name: p.when for name, p in parameters.items()}
        self._conditional = [n for n in TopologicalSorter(graph).static_order() if graph[n]]

    @cached_property
    def labels(self) -> list[str]:
        """A name for each dimension, such as `lives` or `weights[3]`."""
        return [label for name, p in self.parameters.items() for label in labels(name, p.size)]

    @cached_property
    def scalars(self) -> list[Parameter]:
        """For each dimension, a parameter of that one number."""
        return [each for parameter in self.parameters.values() for each in parameter.scalars()]

    def span(self, name: str) -> slice:
        """A parameter's dimensions as a slice, whether or not it is a vector."""
        axis = self.axes[name]
        return axis if isinstance(axis, slice) else slice(axis, axis + 1)

    @classmethod
    def of(cls, written: Mapping[str, Mapping[str, Any]]) -> "Space":
        """The space of a config's `parameters` section."""
        return cls({name: parse_parameter(entry) for name, entry in written.items()})

    def decode(self, points: Floats) -> Columns:
        """The values at `points` (n, dimensions), a column to each parameter."""
        return self.switch_off(self._all_values(points))

    def legal(self, points: Floats) -> Floats:
        """A copy of the points, each moved inside the cube and within any constraints."""
        return np.where(np.isnan(self._held), np.clip(points, 0.0, 1.0), self._held)

    def broken(self, columns: Columns) -> list[str | None]:
        """For each of these settings, a constraint that it breaks, or None."""
        return [None] * len(columns[self.names[0]])

    def check(self) -> None:
        """Refuse constraints that no setting seems to obey."""

    def limits(self, start: Floats) -> Limits:
        """The constraints near a legal point, if its choices stay as they are."""
        return Limits(lambda point: (np.empty(0), np.empty((0, len(point)))), np.empty(0, bool))

    def switch_off(self, columns: Columns) -> Columns:
        """A copy of `columns` with None wherever a parameter's `when` does not hold."""
        columns = dict(columns)
        for name in self._conditional:
            for other, wanted in self.parameters[name].conditions.items():
                holds = np.array([value in wanted for value in columns[other].tolist()], bool)
                if not holds.all():
                    columns[name] = columns[name].astype(object)
                    columns[name][~holds] = None
        return columns

    def values(self, point: Floats) -> dict[str, Any]:
        """The active parameters at one point, as plain Python values."""
        return rows(self.decode(point[np.newaxis]))[0]

    def encode(self, columns: Columns) -> Floats:
        """The points (n, dimensions) for these values. An inactive parameter sits at 0.5."""
        points = np.full((len(columns[self.names[0]]), self.dimensions), 0.5)
        for name, axis in self.axes.items():
            cells = given(columns[name])
            points[:, axis][cells] = self.parameters[name].encode(columns[name][cells])
        return points

    def columns(self, settings: Sequence[Mapping[str, Any]]) -> Columns:
        """Settings as columns; the inverse of `rows`."""
        columns = {}
        for name, parameter in self.parameters.items():
            off = [None] * parameter.size if parameter.size else None
            column = column_of([parameter.cells(s[name]) if name in s else off for s in settings])
            columns[name] = column.reshape(-1, parameter.size) if parameter.size else column
        return columns

    def point(self, values: Mapping[str, Any]) -> Floats:
        """The point for one setting; the inverse of `values`."""
        return np.asarray(self.encode(self.columns([values]))[0])

    def within(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """A setting with None in place of each number that lies outside its range."""

        def kept(parameter: Parameter, value: Any) -> Any:
            if parameter.size and isinstance(value, list):
                return [item if parameter.allows(item) else None for item in value]
            return value if parameter.allows(value) else None

        return {name: kept(self.parameters[name], value) for name, value in values.items()}

    def active(self, points: Floats) -> Bools:
        """(n, dimensions): which numbers the game is given at each point."""
        active = np.ones(points.shape, dtype=bool)
        for name in self._conditional:  # each comes after those that it depends on
            for other, wanted in self.parameters[name].conditions.items():
                axis = self.axes[other]
                values = self.parameters[other].decode(np.clip(points[:, axis], 0.0, 1.0))
                holds = np.array([value in wanted for value in values.tolist()], bool)
                active[:, self.span(name)] &= (holds & active[:, axis])[:, np.newaxis]
        return active

    def snap(self, points: Floats) -> Floats:
        """Canonical `legal` points: any two that give the game the same values become equal."""
        snapped = self.legal(points)
        for parameter, axis in zip(self.parameters.values(), self.axes.values(), strict=True):
            if parameter.levels:
                snapped[:, axis] = parameter.encode(parameter.decode(snapped[:, axis]))
        snapped[~self.active(snapped)] = 0.5
        return snapped

    def holding(self, axes: Any, positions: Any) -> Self:
        """This space with some dimensions held where they are, unless a constraint moves them."""
        narrowed = copy.copy(self)
        narrowed.levels, narrowed._held = self.levels.copy(), self._held.copy()
        narrowed.levels[axes], narrowed._held[axes] = 1, positions
        return narrowed

    def _all_values(self, points: Floats) -> Columns:
        inside = np.minimum(np.maximum(points, 0.0), 1.0)
        return {name: p.decode(inside[:, self.axes[name]]) for name, p in self.parameters.items()}
