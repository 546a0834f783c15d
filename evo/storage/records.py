"""A line of `evaluations.jsonl`: which games were asked for, and how they went."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from evo.core.arrays import Columns, Ints, Metrics
from evo.core.errors import InputError
from evo.problem.seeds import Phase


@dataclass(frozen=True)
class Request:
    """Settings to play, each on its own row of seeds.

    Attributes:
        batch: counts from 0 within the phase: a generation, a round of the race, a setting.
        values: the tuned values, (n,) for each name.
        seeds: (n, games).
        fixed: values that replace the config's fixed ones in these games.
    """

    phase: Phase
    batch: int
    values: Columns
    seeds: Ints
    fixed: dict[str, Any] = field(default_factory=dict)

    def rows(self, rows: slice | Ints) -> "Request":
        values = {name: column[rows] for name, column in self.values.items()}
        return Request(self.phase, self.batch, values, self.seeds[rows], self.fixed)

    def game_by_game(self) -> "Request":
        """The same games in the same order, one to a row."""
        games = self.seeds.shape[1]
        values = {name: column.repeat(games) for name, column in self.values.items()}
        return Request(self.phase, self.batch, values, self.seeds.reshape(-1, 1), self.fixed)

    def difference(self, logged: "Request") -> str | None:
        """In words, the first way in which `logged` is another request; None if it is the same."""
        if self.seeds.shape != logged.seeds.shape:
            now, then = ("{} settings × {} games".format(*r.seeds.shape) for r in (self, logged))
            return f"{now}, where the log has {then}"
        if (self.phase, self.batch, self.fixed) != (logged.phase, logged.batch, logged.fixed):
            return f"{self.phase} batch {self.batch}, where the log has batch {logged.batch}"
        if self.values.keys() != logged.values.keys():
            return f"values of {list(self.values)}, where the log has {list(logged.values)}"
        for name, column in self.values.items():
            if column.tolist() != logged.values[name].tolist():
                pairs = zip(column.tolist(), logged.values[name].tolist(), strict=True)
                now, then = next(pair for pair in pairs if pair[0] != pair[1])
                return f"{name}={now!r}, where the log has {then!r}"
        return None if np.array_equal(self.seeds, logged.seeds) else "other seeds than the log's"


@dataclass(frozen=True)
class Record:
    """A request with its outcome. Its games are numbered from 0, row by row.

    Attributes:
        metrics: (n, games) for each name.
        failed: why each game failed that was given the score for failures.
        retries: how often each game that needed it was played again.
        places: only in `pending.jsonl`: each game's number in the batch that it is part of.
    """

    request: Request
    metrics: Metrics
    failed: dict[int, str] = field(default_factory=dict)
    retries: dict[int, int] = field(default_factory=dict)
    places: list[int] = field(default_factory=list)

    def line(self) -> bytes:
        request = self.request
        fields: dict[str, Any] = {
            "phase": request.phase,
            "batch": request.batch,
            "values": {name: column.tolist() for name, column in request.values.items()},
            "seeds": np.ascontiguousarray(request.seeds),
            "metrics": {name: _compact(values) for name, values in self.metrics.items()},
        }
        rare = {"fixed": request.fixed, "failed": self.failed, "retries": self.retries}
        fields |= {key: value for key, value in {**rare, "places": self.places}.items() if value}
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS
        return orjson.dumps(fields, option=options)

    @classmethod
    def parse(cls, line: bytes) -> "Record":
        fields = orjson.loads(line)
        values = {name: _column(listed) for name, listed in fields["values"].items()}
        seeds = np.array(fields["seeds"], dtype=np.int64)
        return cls(
            Request(fields["phase"], fields["batch"], values, seeds, fields.get("fixed", {})),
            {
                name: np.array(listed, dtype=float).reshape(seeds.shape)
                for name, listed in fields["metrics"].items()
            },
            {int(game): why for game, why in fields.get("failed", {}).items()},
            {int(game): count for game, count in fields.get("retries", {}).items()},
            fields.get("places", []),
        )


def read_records(path: Path) -> Iterator[Record]:
    """The whole lines of a log, if there is one. A last line that a crash tore is passed over."""
    if not path.exists():
        return
    with path.open("rb") as log:
        for number, line in enumerate(log, start=1):
            if not line.endswith(b"\n"):
                return
            if line.isspace():
                continue
            try:
                yield Record.parse(line)
            except (ValueError, LookupError, TypeError, AttributeError):
                raise InputError(
                    f"{path}, line {number}: this line is damaged; restore the file, or delete "
                    "this line and all after it, and those games will be played again"
                ) from None


def _compact(values: Any) -> Any:
    """Whole numbers as such: a third less to write, and to read."""
    whole = (values == np.rint(values)).all() and (np.abs(values) < 2**53).all()
    return np.ascontiguousarray(values, dtype=np.int64 if whole else float)


def _column(values: list[Any]) -> Any:
    numeric = set(map(type, values)) in ({int}, {float})
    return np.array(values, dtype=None if numeric else object)
