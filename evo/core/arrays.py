"""The arrays that pass between the parts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

Columns = dict[str, NDArray[Any]]
"""Parameter name to its value in each row. None marks a parameter that `when` switches off."""

Metrics = dict[str, Floats]
"""Metric name to its value in each game. NaN marks a game that did not report it."""


def rows(columns: Columns) -> list[dict[str, Any]]:
    """Each row's active values, as plain Python objects."""
    lists = [column.tolist() for column in columns.values()]
    return [
        {name: value for name, value in zip(columns, row, strict=True) if value is not None}
        for row in zip(*lists, strict=True)
    ]


def column_of(values: list[Any]) -> NDArray[Any]:
    """Plain values as an array that gives each back in its own type."""
    numeric = set(map(type, values)) in ({int}, {float})
    return np.array(values, dtype=None if numeric else object)
