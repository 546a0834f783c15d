"""The arrays that pass between the parts."""

from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.core.boxed import Boxed, unboxed

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

Columns = dict[str, NDArray[Any]]
"""Parameter name to its value in each row: (n,), or (n, size) for a vector.

None marks a parameter that `when` switches off. A vector then has None for each of its items.
A choice that is a list, a mapping or null is `Boxed`.
"""

Metrics = dict[str, Floats]
"""Metric name to its value in each game. NaN marks a game that did not report it."""


def rows(columns: Columns) -> list[dict[str, Any]]:
    """Each row's active values, as plain Python objects that no other row shares."""
    lists = [_listed(column) for column in columns.values()]
    settings = [
        {name: value for name, value in zip(columns, row, strict=True) if value is not None}
        for row in zip(*lists, strict=True)
    ]
    for name in (name for name, column in columns.items() if has_boxes(column)):
        for setting in settings:
            if name in setting:
                setting[name] = unboxed(setting[name])
    return settings


def has_boxes(column: NDArray[Any]) -> bool:
    return column.dtype.hasobject and Boxed in map(type, column.flat)


def plain_column(column: NDArray[Any]) -> NDArray[Any]:
    """A copy of the same shape, in which each box has given way to a copy of its value."""
    if not has_boxes(column):
        return column.copy()
    return np.fromiter(map(unboxed, column.flat), object).reshape(column.shape)


def column_of(values: list[Any]) -> NDArray[Any]:
    """Plain values, or lists of one length, as an array that gives each back in its own type."""
    shape: tuple[int, ...] = (len(values),)
    if values and isinstance(values[0], list):
        shape, values = (*shape, len(values[0])), list(chain.from_iterable(values))
    numeric = set(map(type, values)) in ({int}, {float})
    return (np.array(values) if numeric else np.fromiter(values, object)).reshape(shape)


def given(column: NDArray[Any]) -> Bools:
    """Which cells of a column are not None."""
    if column.dtype != object:
        return np.ones(column.shape, dtype=bool)
    return np.not_equal(column, np.array(None))


def active_rows(column: NDArray[Any]) -> Bools:
    """(n,): the rows in which `when` has not switched the parameter off."""
    return given(column if column.ndim == 1 else column[:, 0])


def _listed(column: NDArray[Any]) -> list[Any]:
    values = column.tolist()
    return values if column.ndim == 1 else [None if row[0] is None else row for row in values]
