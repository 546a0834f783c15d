"""The parameters that constraints name, as one row of numbers for each setting."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from evo.core.arrays import Bools, Columns, Floats, given
from evo.problem.parameters import Choice, Float, Parameter
from evo.problem.space import Space


class Numbers:
    """A switch counts as 0 or 1. Each value of a choice that is not all numbers has a code.

    Attributes:
        axes: (numbers,) their dimensions in the space.
        spans: where each parameter lies in a row.
        codes: the number that stands for each such value.
        low, high: (numbers,) the least and the greatest value of each.
        is_discrete: (numbers,) false for a continuum.
    """

    def __init__(self, space: Space, names: Iterable[str]) -> None:
        self._parameters = {name: space.parameters[name] for name in names}
        self.spans: dict[str, slice] = {}
        self.codes: dict[Hashable, float] = {}
        self._values: dict[str, dict[Any, float]] = {}  # of choices, in the order of their numbers
        axes: list[int] = []
        for name, parameter in self._parameters.items():
            self.spans[name] = slice(len(axes), len(axes) + (parameter.size or 1))
            axes += range(space.dimensions)[space.span(name)]
            if isinstance(parameter, Choice):
                number = self.code if has_codes(parameter) else float
                self._values[name] = {v: number(v) for v in sorted(parameter.listed, key=number)}
        self.axes = np.array(axes, dtype=np.int64)
        self.is_discrete = space.levels[self.axes] > 0
        self.low, self.high = np.empty((2, len(axes)))
        for name, parameter in self._parameters.items():
            extremes = list(self._values.get(name) or parameter.extremes())
            ends = self._read(name, np.array(extremes, dtype=object))
            self.low[self.spans[name]], self.high[self.spans[name]] = ends.min(), ends.max()

    def code(self, value: Hashable) -> float:
        return self.codes.setdefault(value, float(len(self.codes)))

    def read(self, columns: Columns) -> tuple[Floats, Bools]:
        """(n, numbers): those of these settings, and which of them are switched on."""
        count = len(next(iter(columns.values())))
        numbers = np.tile(self.low, (count, 1))
        active = np.ones(numbers.shape, dtype=bool)
        for name, span in self.spans.items():
            column = columns[name].reshape(count, span.stop - span.start)
            active[:, span] = cells = given(column)
            numbers[:, span][cells] = self._read(name, column[cells])
        return numbers, active

    def positions(self, numbers: Floats) -> Floats:
        """(n, numbers): where the values that are nearest to these lie in the unit interval."""
        positions = np.empty(numbers.shape)
        for name, parameter in self._parameters.items():
            part = numbers[:, self.spans[name]]
            if name in self._values:
                part = np.array(list(self._values[name]), dtype=object)[self._ranks(name, part)]
            positions[:, self.spans[name]] = parameter.encode(part)
        return np.clip(positions, 0.0, 1.0)

    def rounded(self, numbers: Floats, steps: int = 0) -> Floats:
        """Each discrete number at its nearest value, or so many values further up."""
        rounded = numbers.copy()
        for name, parameter in self._parameters.items():
            part = rounded[:, self.spans[name]]
            if name in self._values:
                ladder = np.array(list(self._values[name].values()))
                part[:] = ladder.take(self._ranks(name, part) + steps, mode="clip")
            elif isinstance(parameter, Float) and parameter.stride:
                part = np.maximum(part + steps * parameter.stride, parameter.low)
                positions = np.clip(parameter.encode(part), 0.0, 1.0)
                rounded[:, self.spans[name]] = parameter.decode(positions)
        return rounded

    def relaxed(self, positions: Floats) -> Floats:
        """(2, numbers): as `Float.relaxed`, for one row. Those of choices are zero."""
        relaxed = np.zeros((2, len(positions)))
        for name, parameter in self._parameters.items():
            if isinstance(parameter, Float):
                relaxed[:, self.spans[name]] = parameter.relaxed(positions[self.spans[name]])
        return relaxed

    def scales(self, numbers: Floats) -> Floats:
        """(n, numbers): how fast each changes with its position."""
        scales = np.tile(self.high - self.low, (len(numbers), 1))
        for name, parameter in self._parameters.items():
            if isinstance(parameter, Float) and parameter.log:
                span = self.spans[name]
                scales[:, span] = numbers[:, span] * np.log(parameter.high / parameter.low)
        return scales

    def _read(self, name: str, values: Any) -> Floats:
        if name in self._values:
            return np.fromiter(map(self._values[name].__getitem__, values.tolist()), float)
        return np.asarray(values, dtype=float)

    def _ranks(self, name: str, numbers: Floats) -> Any:
        ladder = np.array(list(self._values[name].values()))
        return np.searchsorted((ladder[1:] + ladder[:-1]) / 2, numbers)


def has_codes(parameter: Parameter) -> bool:
    """Whether its values can only be told apart, and not added or ordered."""
    return isinstance(parameter, Choice) and not all(
        isinstance(value, int | float) for value in parameter.values
    )
