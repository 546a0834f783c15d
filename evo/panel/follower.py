"""Following the log of a run while another process writes it."""

import time

from evo.storage import Record, Run
from evo.storage.history import History
from evo.storage.run import LOG

MOST_SECONDS = 0.1  # of reading at one go, so that the page stays responsive


class Follower:
    """Reads each line of the log once.

    Attributes:
        games: how many games of any phase it has seen.
    """

    def __init__(self, run: Run) -> None:
        self.run, self.history, self.games = run, History(run.objective), 0
        self._offset = 0

    def advance(self) -> bool:
        """Read on; whether there was anything new."""
        start, deadline = self._offset, time.monotonic() + MOST_SECONDS
        if not (path := self.run.folder / LOG).exists():
            return False
        with path.open("rb") as log:
            log.seek(start)
            for line in log:
                if not line.endswith(b"\n"):
                    break
                if not line.isspace():
                    self._enter(Record.parse(line))
                self._offset += len(line)
                if time.monotonic() > deadline:
                    break
        return self._offset > start

    def _enter(self, record: Record) -> None:
        self.games += record.request.seeds.size
        if record.request.phase == "search":
            self.history.add(record.request.batch, self.run.objective.stack(record.metrics))
