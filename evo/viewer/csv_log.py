"""The CSV file of a live game's `log`. It is never an earlier file, and is always up to date."""

import itertools
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from evo.core.errors import InputError
from evo.storage.files import csv_text
from evo.viewer.stage import Stage

WRITE_EVERY = 0.5  # Seconds: the most that is lost if the process is killed.


class CsvLog:
    """Every row begins with `columns` and the game's seed.

    Attributes:
        path: `out`, or else a new file under `runs/`; None if nothing was logged.
    """

    def __init__(self, out: Path | None, columns: Mapping[str, Any]) -> None:
        self._out, self._columns = out and out.absolute(), columns
        self.path: Path | None = None
        self._file: BinaryIO | None = None
        self._stages: Sequence[Stage] = []
        self._due = 0.0

    @contextmanager
    def keeping(self, stages: Sequence[Stage]) -> Iterator[None]:
        """Log these games, and any that are added to the list, however the block ends."""
        if not hasattr(stages[0].scene, "log"):
            if self._out:
                raise InputError("this game keeps no log; remove --out")
            yield
            return
        self._stages, self._file = stages, self._create()
        with self._file as file:
            try:
                yield
            finally:
                self._write(file)
                if file.tell():
                    self.path = Path(file.name)
                else:
                    file.close()
                    Path(file.name).unlink()

    def update(self) -> None:
        if self._file and time.monotonic() >= self._due:
            self._due = time.monotonic() + WRITE_EVERY
            self._write(self._file)

    def _write(self, file: BinaryIO) -> None:
        rows = [
            {**self._columns, "seed": stage.seed, **row}
            for stage in self._stages
            for row in getattr(stage.scene, "log", [])
        ]
        if rows:
            names = list(dict.fromkeys(name for row in rows for name in row))
            file.seek(0)
            file.write(csv_text([names, *([row.get(name) for name in names] for row in rows)]))
            file.truncate()
            file.flush()

    def _create(self) -> BinaryIO:
        first = self._out or Path.cwd() / "runs" / time.strftime("play-%Y%m%d-%H%M%S.csv")
        others = (first.with_stem(f"{first.stem}-{number}") for number in itertools.count(2))
        try:
            first.parent.mkdir(parents=True, exist_ok=True)
            for path in [first] if self._out else itertools.chain([first], others):
                with suppress(FileExistsError):
                    return path.open("xb")
        except OSError as error:
            raise InputError(f"{first}: {error.strerror}; choose another --out") from None
        raise InputError(f"{first} exists, and a log is never overwritten; choose another --out")
