"""What a comparison's folder holds of its runs, finished and unfinished.

A finished run has its test games in `evaluations.jsonl`, under its seed as the batch number, and
its summary in `runs/SEED.json`. An unfinished one has its logs in `unfinished/SEED/`.
"""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evo.comparison.trial import Outcome, Trial
from evo.storage import Record
from evo.storage.files import json_text, open_log, read_json, write_whole
from evo.storage.journal import Journal
from evo.storage.records import read_records
from evo.storage.run import LOG, PENDING

RUNS, UNFINISHED, SECONDS = "runs", "unfinished", "seconds.json"


@dataclass(frozen=True)
class Finished:
    """A run's summary, and the test games of its answer at each of the summary's `budgets`."""

    summary: dict[str, Any]
    test: Record


class Ledger:
    """Reads and writes the runs of the journal's folder. `finished` holds them by seed."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._folder = journal, journal.folder
        self.finished = {
            seed: Finished(read_json(self._summary_path(seed)), test)
            for test in read_records(self._folder / LOG)
            if self._summary_path(seed := test.request.batch).exists()
        }

    def unfinished_folders(self) -> list[Path]:
        return sorted((self._folder / UNFINISHED).glob("*/"))

    def resumed(self, trial: Trial) -> Trial:
        """`trial` with whatever was saved of it."""
        folder = self._folder / UNFINISHED / str(trial.seed)
        if not (folder / SECONDS).exists():
            return trial
        logs = {n: (folder / n).read_bytes() for n in (LOG, PENDING) if (folder / n).exists()}
        return replace(trial, logs=logs, game_seconds=read_json(folder / SECONDS))

    def enter(self, outcome: Outcome, identity: dict[str, Any]) -> None:
        """Save an outcome. `identity` is what a finished run's tuner and budget were."""
        trial = outcome.trial
        unfinished = self._folder / UNFINISHED / str(trial.seed)
        self._journal.begin()
        if outcome.test:
            summary = {"label": trial.label, "repeat": trial.repeat, "seed": trial.seed}
            summary |= outcome.summary | {"identity": identity}
            with open_log(self._folder / LOG) as log:
                log.write(outcome.test.line())
            (self._folder / RUNS).mkdir(exist_ok=True)
            write_whole(self._summary_path(trial.seed), json_text(summary))
            self.finished[trial.seed] = Finished(summary, outcome.test)
            shutil.rmtree(unfinished, ignore_errors=True)
        elif trial.logs:
            unfinished.mkdir(parents=True, exist_ok=True)
            for name, content in (trial.logs | {SECONDS: json_text(trial.game_seconds)}).items():
                write_whole(unfinished / name, content)
        self._journal.sync()

    def ordered_log(self) -> bytes:
        """`evaluations.jsonl` in an order that does not depend on which run finished first."""
        return b"".join(self.finished[seed].test.line() for seed in sorted(self.finished))

    def _summary_path(self, seed: int) -> Path:
        return self._folder / RUNS / f"{seed}.json"
