"""Following the log of a run while another process writes it."""

import time

from evo.storage import Run
from evo.storage.history import History
from evo.storage.lines import LOG, LineReader

MOST_SECONDS = 0.1  # of reading at one go, so that the page stays responsive


class Follower:
    """Reads each line of the log once.

    Attributes:
        games: how many games of any phase it has seen.
    """

    def __init__(self, run: Run) -> None:
        self.run, self.history, self.games = run, History(run.objective), 0
        self._log = LineReader(run.folder / LOG)

    def advance(self) -> bool:
        """Read on; whether there was anything new."""
        before, deadline = self.games, time.monotonic() + MOST_SECONDS
        for block in self._log.read():
            self.games += int(block.done.sum())
            if block.request.phase == "search":
                self.history.add(block)
            if time.monotonic() > deadline:
                break
        return self.games > before
