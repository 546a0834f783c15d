"""A block of games as a line of JSON. docs/runs.md describes the fields."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import orjson

from evo.core.arrays import Columns, column_of
from evo.core.boxed import Boxed, unboxed
from evo.core.errors import InputError
from evo.problem.table import DONE, WAITING, Games, Request

LOG, PENDING = "evaluations.jsonl", "pending.jsonl"

_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS


def line(fields: Mapping[str, Any]) -> bytes:
    return orjson.dumps(fields, default=_box_fields, option=_OPTIONS)


def fields_of(block: Games) -> dict[str, Any]:
    """The block as plain data, which does not depend on the order in which its games ended."""
    request, done = block.request, block.status == DONE
    rare = {
        "fixed": request.fixed,
        "second": _lists(request.second),
        "scenarios": request.scenarios is not None and request.scenarios.tolist(),
        "seats": request.seats is not None and request.seats.tolist(),
        "failed": {game: why for game, why in sorted(block.failed.items()) if done[game]},
        "retries": {game: count for game, count in sorted(block.retries.items()) if done[game]},
        "unplayed": np.flatnonzero(~done).tolist(),
        "unseen": block.unseen,
        "restart": block.restart,
        "abandoned": block.abandoned,
    }
    return {
        "phase": request.phase,
        "batch": request.batch,
        "id": block.id,
        "values": _lists(request.values),
        "seeds": np.ascontiguousarray(request.seeds),
        "metrics": {name: _compact(block.metrics[name]) for name in sorted(block.metrics)},
    } | {key: value for key, value in rare.items() if value}


def block_from(fields: Mapping[str, Any]) -> Games:
    """The inverse of `fields_of`."""
    seeds = np.array(fields["seeds"], dtype=np.int64)
    values, second = (
        {name: _column(listed) for name, listed in seat.items()}
        for seat in (fields["values"], fields.get("second", {}))
    )
    scenarios = np.array(fields["scenarios"], dtype=object) if "scenarios" in fields else None
    fixed, seats = fields.get("fixed", {}), np.array(fields["seats"]) if "seats" in fields else None
    block = Games(
        Request(fields["phase"], fields["batch"], values, seeds, fixed, second, scenarios, seats),
        metrics={n: np.array(v, float).reshape(seeds.shape) for n, v in fields["metrics"].items()},
        failed={int(game): why for game, why in fields.get("failed", {}).items()},
        retries={int(game): count for game, count in fields.get("retries", {}).items()},
        **{key: fields[key] for key in ("id", "unseen", "restart", "abandoned") if key in fields},
    )
    block.status[:] = DONE
    block.status[fields.get("unplayed", [])] = WAITING
    return block


class LineReader:
    """Reads each whole line of a growing file once. A last line that a crash tore is left out.

    Attributes:
        offset: how many bytes have been read.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.offset, self._number = path, 0, 0

    def read(self, parse: Any = block_from) -> Iterator[Any]:
        """`parse` of the fields of each line that is new. There may be no file yet."""
        if self.path.exists():
            with self.path.open("rb") as file:
                yield from self.read_from(file, parse)

    def read_from(self, file: BinaryIO, parse: Any = block_from) -> Iterator[Any]:
        file.seek(self.offset)
        for text in file:
            if not text.endswith(b"\n"):
                return
            self.skip(text)
            try:
                if not text.isspace():
                    yield parse(orjson.loads(text))
            except (ValueError, LookupError, TypeError, AttributeError):
                raise InputError(
                    f"{self.path}, line {self._number}: this line is damaged; restore the file, or "
                    "delete this line and all after it, and those games will be played again"
                ) from None

    def skip(self, text: bytes) -> None:
        """Count these lines as read."""
        self.offset += len(text)
        self._number += text.count(b"\n")


def _lists(columns: Columns) -> dict[str, list[Any]]:
    return {name: column.tolist() for name, column in columns.items()}


def _box_fields(cell: Any) -> dict[str, Any]:
    if not isinstance(cell, Boxed):
        raise TypeError
    return {"choice": unboxed(cell)}


def _column(listed: list[Any]) -> Any:
    column = column_of(listed)
    if column.dtype == object and dict in map(type, column.flat):
        cells = (Boxed(cell["choice"]) if isinstance(cell, dict) else cell for cell in column.flat)
        return np.fromiter(cells, object).reshape(column.shape)
    return column


def _compact(values: Any) -> Any:
    """Whole numbers as such: a third less to write, and to read."""
    whole = (values == np.rint(values)).all() and (np.abs(values) < 2**53).all()
    return np.ascontiguousarray(values, dtype=np.int64 if whole else float)
