"""What the Python functions return."""

from pathlib import Path
from typing import Any

from evo.comparison.tables import comparison_text
from evo.stats.intervals import Estimate
from evo.storage import Run
from evo.study.summary import evaluation_text, run_text


class Result(Run):
    """A folder, with the fields of its `result.json` as attributes and as keys."""

    @property
    def best(self) -> dict[str, Any]:
        """The answer's values."""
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
