"""The table of games as a pandas DataFrame."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from evo.core.arrays import Ints, plain_column
from evo.core.vectors import labels
from evo.problem.table import Games

_FIRST = ("id", "phase", "batch", "scenario", "seed", "status")


def dataframe(blocks: Iterable[Games], changed_at: int = 0) -> Any:
    """A row for each finished game. A name that is taken gets `params.` or `metrics.` before it.

    A vector has a column for each item, such as `weights[3]`.
    """
    try:
        import pandas
    except ImportError:
        raise ImportError(
            'to_dataframe needs pandas: run pip install ".[pandas]" in your clone of evotune, '
            "or pip install pandas"
        ) from None
    frames = [pandas.DataFrame(_columns(*each)) for each in _without_copies(blocks, changed_at)]
    if not frames:
        return pandas.DataFrame(columns=[name for name in _FIRST if name != "scenario"])
    return pandas.concat(frames, ignore_index=True).infer_objects()


def _without_copies(blocks: Iterable[Games], changed_at: int) -> Iterator[tuple[Games, Ints]]:
    """Each block's finished games, but for those that it shares with an earlier race or test."""
    seen: dict[str, list[int]] = defaultdict(list)
    for block in blocks:
        request, new = block.request, block.done
        if request.phase != "search":
            stage = request.phase, request.batch, request.phase == "test" and block.id < changed_at
            keys = [repr((stage, each)) for each in request.settings()]
            new &= ~np.array(list(map(np.isin, request.keys, [seen[key] for key in keys])))
            for key, seeds, played in zip(keys, request.keys, new, strict=True):
                seen[key] += seeds[played].tolist()
        if new.any():
            yield block, np.flatnonzero(new)


def _columns(block: Games, positions: Ints) -> dict[str, Any]:
    games = block.take(positions)
    request, status = games.request, np.full(len(positions), "done", dtype=object)
    status[list(games.failed)] = "failed"
    columns: dict[str, Any] = {
        "id": block.id + positions,
        "phase": request.phase,
        "batch": request.batch,
    }
    columns |= {} if request.scenarios is None else {"scenario": request.scenarios.ravel()}
    columns |= {} if request.seats is None else {"seat": request.seats.ravel() + 1}
    columns |= {"seed": request.seeds.ravel(), "status": status}
    values: dict[str, Any] = {
        name: [value] * len(positions) for name, value in request.fixed.items()
    }
    opponent = {f"opponent.{name}": cells for name, cells in request.second.items()}
    for name, cells in (request.values | opponent).items():
        column = plain_column(cells)
        if column.ndim == 2:
            values.update(zip(labels(name, column.shape[1]), column.T, strict=True))
        else:
            values[name] = column
    for name, column in values.items():
        columns[f"params.{name}" if name in {*_FIRST, *columns} else name] = column
    for name, scores in games.metrics.items():
        columns[f"metrics.{name}" if name in {*_FIRST, *columns} else name] = scores.ravel()
    return columns
