"""Reading a run folder. This never runs a game or a tuner, and works on an unfinished run."""

import hashlib
import json
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from evo.config import Config, load_config
from evo.core.errors import InputError
from evo.core.section import given
from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.problem.table import Games
from evo.storage.files import LOCK, read_json
from evo.storage.history import Step, history
from evo.storage.lines import LOG, LineReader

FORMAT = 2

CONFIG = "config.yaml"
INFO = "run.json"
HISTORY = "history.csv"
RESULT = "result.json"
ERROR = "error.txt"
REPORT = "report.html"
MAIN_FIGURE = "fitness.png"


class Run:
    """The folder of a run, an evaluation or a comparison.

    Attributes:
        info: `run.json`: format, kind, versions, game revision, timing and hosts.
        result: the last `result.json` that was finished; None if there is none yet.
    """

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder).resolve()
        info, result = self.folder / INFO, self.folder / RESULT
        is_ours = info.exists() or (self.folder / LOCK).exists()  # a crash may precede run.json
        if not (is_ours and (self.folder / CONFIG).is_file()):
            raise InputError(f"{folder} is not a run folder: it lacks {CONFIG} or {INFO}")
        self.result: dict[str, Any] | None = read_json(result) if result.exists() else None
        self.info: dict[str, Any] = read_json(info) if info.exists() else {}
        if self.info.get("format", FORMAT) not in (1, FORMAT):
            raise InputError(
                f"{folder} has format {self.info['format']}, and this evotune reads formats "
                f"up to {FORMAT}; upgrade evotune"
            )

    @property
    def kind(self) -> str:
        """The command that wrote the folder: `run`, `evaluate` or `compare`."""
        return self.info.get("kind", "run")

    @cached_property
    def config(self) -> Config:
        return load_config(self.folder / CONFIG)

    @cached_property
    def space(self) -> Space:
        return Space(self.config.parameters)

    @cached_property
    def objective(self) -> Objective:
        return self.config.make_objective()

    @property
    def result_for(self) -> str | None:
        """The fingerprint of the config that gave `result`."""
        return (self.info.get("result_for") or fingerprint(self.config)) if self.result else None

    @property
    def is_finished(self) -> bool:
        """Whether there is a result, and the run has not been extended since."""
        return self.result is not None and not self.info.get("extended")

    def finished_result(self) -> dict[str, Any]:
        """`result`, or an error that says how to get one."""
        if self.result is None:
            how = "--resume" if self.config.game else "evo.ask and evo.tell"
            raise InputError(f"{self.folder} has no result yet; finish it with {how}")
        return self.result

    def records(self, phase: str | None = None) -> Iterator[Games]:
        """The log's batches, in order. An extended run has the race and test of each stage."""
        for block in self._blocks():
            if phase in (None, block.request.phase) and not block.abandoned:
                yield block

    def history(self) -> list[Step]:
        """The search so far, a step to each batch."""
        if self._history is None:
            return history(self.records("search"), self.objective)
        rows = (row.split(",") for row in self._history.splitlines()[1:])
        return [
            Step(int(n), int(games), *(float(x or "nan") for x in rest)) for n, games, *rest in rows
        ]

    @cached_property
    def _history(self) -> str | None:
        """The text of `history.csv`, if that is up to date."""
        file = self.folder / HISTORY
        return file.read_text("utf-8") if self.is_finished and file.exists() else None

    def _blocks(self) -> Iterator[Games]:
        return LineReader(self.folder / LOG).read()


def config_file(path: Path) -> Path:
    """`path` itself, or the config in it if it is a run's folder."""
    return Run(path).folder / CONFIG if path.is_dir() else path


def fingerprint(config: Config) -> str:
    """A digest of the keys that can call for a new result."""
    kept = config.written() | {"tuner": given(config.tuner)}
    if config.tuners:
        kept["tuners"] = {label: given(section) for label, section in config.tuners.items()}
    for key in ("folder", "parallel", "asynchronous", "private_folder", "spot_checks"):
        kept.pop(key, None)
    return hashlib.sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()[:16]
