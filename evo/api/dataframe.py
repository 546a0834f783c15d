"""The table of games as a pandas DataFrame."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from evo.problem.table import DONE, Games

_FIRST = ("id", "phase", "batch", "scenario", "seed", "status")


def dataframe(blocks: Iterable[Games]) -> Any:
    """A row for each finished game. A name that is taken gets `params.` or `metrics.` before it."""
    try:
        import pandas
    except ImportError:
        raise ImportError(
            "to_dataframe needs pandas; install it with: pip install pandas"
        ) from None
    frames = [pandas.DataFrame(_columns(block)) for block in blocks if block.metrics]
    if not frames:
        return pandas.DataFrame(columns=[name for name in _FIRST if name != "scenario"])
    return pandas.concat(frames, ignore_index=True).infer_objects()


def _columns(block: Games) -> dict[str, Any]:
    positions = np.flatnonzero(block.status == DONE)
    games = block.take(positions)
    request, status = games.request, np.full(len(positions), "done", dtype=object)
    status[list(games.failed)] = "failed"
    columns: dict[str, Any] = {
        "id": block.id + positions,
        "phase": request.phase,
        "batch": request.batch,
    }
    columns |= {} if request.scenarios is None else {"scenario": request.scenarios.ravel()}
    columns |= {"seed": request.seeds.ravel(), "status": status}
    values = {name: [value] * len(positions) for name, value in request.fixed.items()}
    for name, column in (values | request.values).items():
        columns[f"params.{name}" if name in _FIRST else name] = column
    columns |= {f"second.{name}": column for name, column in request.second.items()}
    for name, scores in games.metrics.items():
        columns[f"metrics.{name}" if name in {*_FIRST, *columns} else name] = scores.ravel()
    return columns
