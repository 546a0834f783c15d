"""Two-player games. Each pairing is played from both seats on one seed, which makes a pair."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from evo.core.arrays import Columns, Floats, column_of
from evo.core.boxed import boxed
from evo.problem.parameters import Parameter
from evo.problem.table import Games, Request


def seat_columns(values: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> Columns:
    """One setting as columns of one row. Its names need not be those of parameters."""
    return {
        name: column_of([parameters[name].cells(value) if name in parameters else boxed(value)])
        for name, value in values.items()
    }


def in_pairs(request: Request, opponents: Columns) -> Request:
    """Each game twice, with the seats swapped. `opponents` has one row, or one for each."""
    count, games = request.seeds.shape
    return replace(
        request,
        seeds=request.seeds.repeat(2, axis=1),
        scenarios=None if request.scenarios is None else request.scenarios.repeat(2, axis=1),
        second={n: each.repeat(count // len(each), axis=0) for n, each in opponents.items()},
        seats=np.tile([0, 1], (count, games)),
    )


def pair_scores(block: Games, row: int = 0) -> Floats:
    """(pairs, 2): a setting's scores in the first seat and in the second; NaN if it has none."""
    return block.measured("score")[row].reshape(-1, 2)
