"""Reading a run folder. This never runs a game or a tuner, and works on an unfinished run."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from evo.config import Config, load_config
from evo.core.errors import InputError
from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.storage.files import LOCK, read_json
from evo.storage.history import History, Step
from evo.storage.records import Record, read_records

FORMAT = 1

CONFIG = "config.yaml"
INFO = "run.json"
LOG = "evaluations.jsonl"
PENDING = "pending.jsonl"
HISTORY = "history.csv"
RESULT = "result.json"
REPORT = "report.html"
MAIN_FIGURE = "fitness.png"


class Run:
    """The folder of a run, an evaluation or a comparison.

    Attributes:
        info: `run.json`: format, kind, versions, game revision, timing and hosts.
    """

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder).resolve()
        info = self.folder / INFO
        is_ours = info.exists() or (self.folder / LOCK).exists()  # a crash may precede run.json
        if not (is_ours and (self.folder / CONFIG).is_file()):
            raise InputError(f"{folder} is not a run folder: it lacks {CONFIG} or {INFO}")
        self.info: dict[str, Any] = read_json(info) if info.exists() else {}
        if self.info.get("format", FORMAT) != FORMAT:
            raise InputError(
                f"{folder} has format {self.info['format']}, and this evotune reads format "
                f"{FORMAT}; upgrade evotune"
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
        return Objective(self.config.objective)

    @cached_property
    def result(self) -> dict[str, Any] | None:
        """`result.json`; None until the run has finished."""
        path = self.folder / RESULT
        return read_json(path) if path.exists() else None

    def finished_result(self) -> dict[str, Any]:
        """`result`, or an error that says how to get one."""
        if self.result is None:
            raise InputError(f"{self.folder} has no result yet; finish it with --resume")
        return self.result

    def records(self, phase: str | None = None) -> Iterator[Record]:
        """The log's batches, in order. An extended run has the race and test of each stage."""
        for record in read_records(self.folder / LOG):
            if phase in (None, record.request.phase):
                yield record

    def history(self) -> list[Step]:
        """The search so far, a step to each batch."""
        history = History(self.objective)
        for record in self.records("search"):
            history.add(record.request.batch, self.objective.stack(record.metrics))
        return history.steps
