"""`handouts.jsonl`: which games were handed out by `ask`, when, and what was told of them."""

import time
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from evo.core.errors import InputError
from evo.problem.table import DONE, STARTED, Table
from evo.storage.files import append
from evo.storage.lines import LineReader, line

FILE = "handouts.jsonl"

# Without a `timeout`, a game is overdue once it has been out for so many times as long as the
# slowest game so far, and for at least so many seconds. Before any is told, it has a day.
OVERDUE_FACTOR, OVERDUE_AT_LEAST, FIRST_OVERDUE = 4, 5.0, 86_400.0


class Handouts:
    """Keeps a table up to date with the file, which is written before the log.

    A game may be told once for each time that it was handed out. Its first result counts.
    """

    def __init__(self, folder: Path, table: Table) -> None:
        self._file, self._table = LineReader(folder / FILE), table
        self._owed: Counter[int] = Counter()
        self._since: dict[int, float] = {}
        self._slowest: float | None = None
        self.catch_up()

    def catch_up(self) -> None:
        """Enter what other processes have written."""
        for entry in self._file.read(dict):
            self._enter(entry)

    def out(self) -> list[int]:
        """The games that are wanted, were handed out, and have not been told."""
        started = (block.id + np.flatnonzero(block.status == STARTED) for block in self._table.open)
        return [id for ids in started for id in ids.tolist()]

    def add(self, ids: list[int]) -> None:
        if ids:
            self._write({"ids": ids, "time": time.time()})

    def tell(self, id: int, metrics: dict[str, float], failure: str | None) -> None:
        failed = {"failed": failure} if failure else {}
        self._write({"ids": [id], "time": time.time(), "metrics": metrics} | failed)

    def check(self, id: int) -> None:
        """Refuse an id that no result is owed for."""
        if id not in self._since:
            raise InputError(f"game {id} was never handed out; use an id that ask gave you")
        if not self._owed[id]:
            raise InputError(f"game {id} has already been told, and its first result stands")

    def overdue(self, timeout: float | None) -> list[int]:
        usual = FIRST_OVERDUE if self._slowest is None else OVERDUE_FACTOR * self._slowest
        allowed = timeout or max(usual, OVERDUE_AT_LEAST)
        return [id for id in self.out() if time.time() - self._since[id] > allowed]

    def _write(self, entry: dict[str, Any]) -> None:
        append(self._file.path, text := line(entry), at=self._file.offset)
        self._file.skip(text)
        self._enter(entry)

    def _enter(self, entry: dict[str, Any]) -> None:
        for id in entry["ids"]:
            block, position = self._table.locate(id)
            if "metrics" in entry:
                self._owed[id] -= 1
                self._slowest = max(self._slowest or 0.0, entry["time"] - self._since[id])
                if block.status[position] != DONE:
                    block.failed |= {position: entry["failed"]} if "failed" in entry else {}
                    block.enter(np.array([position]), entry["metrics"])
            else:
                self._owed[id] += 1
                self._since[id] = entry["time"]
                block.status[position] = max(block.status[position], STARTED)
