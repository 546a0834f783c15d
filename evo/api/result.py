"""What the Python functions return."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evo.api.dataframe import dataframe
from evo.comparison.tables import comparison_text
from evo.problem.table import Games, Table
from evo.stats.intervals import Estimate
from evo.storage import Run
from evo.storage.lines import LOG, PENDING, LineReader
from evo.storage.log import Log
from evo.study.summary import evaluation_text, run_text


class Result(Run):
    """A folder as it was when it was read, with the fields of `result.json` as attributes and keys.

    It is a value: it stays the same if the folder is extended, moved or deleted.
    """

    def __init__(self, folder: Path | str) -> None:
        super().__init__(folder)
        _ = self.config, self._history
        log = self.folder / LOG
        self._table = Log(self.folder).table if (self.folder / PENDING).exists() else None
        self._log = log.read_bytes() if log.exists() else b""

    @property
    def best(self) -> dict[str, Any]:
        """The values that the run advises: the defaults, unless it found better ones."""
        return self["best"]

    @property
    def metrics(self) -> dict[str, Estimate]:
        """The answer's `mean`, `sd`, `low` and `high` for each metric, from the test games."""
        return self["metrics"]

    @property
    def games(self) -> dict[str, int]:
        """How many games went to the `search`, the `selection` and the `test`."""
        return self["games"]

    def to_dict(self) -> dict[str, Any]:
        """All of `result.json`."""
        return self.finished_result()

    def to_dataframe(self) -> Any:
        """Every finished game, one to a row, as a pandas DataFrame."""
        return dataframe(
            (self._table or Table(self._blocks())).blocks, self.info.get("changed_at", 0)
        )

    def _blocks(self) -> Iterator[Games]:
        return LineReader(self.folder / LOG).read_from(io.BytesIO(self._log))

    def __getitem__(self, field: str) -> Any:
        return self.finished_result()[field]

    def __getattr__(self, field: str) -> Any:
        if field.startswith("_") or field not in (self.result or {}):
            raise AttributeError(f"this result has no '{field}'")
        return self[field]

    def __repr__(self) -> str:
        if self.result is None:
            return f"An unfinished run in {self.folder}"
        texts = {"run": run_text, "evaluate": evaluation_text, "compare": comparison_text}
        return texts[self.kind](self)

    def _repr_html_(self) -> str:
        from evo.report import notebook_html

        return notebook_html(self)


def load(run_dir: Path | str) -> Result:
    """Open a stored run, finished or not. Nothing is played."""
    return Result(run_dir)
