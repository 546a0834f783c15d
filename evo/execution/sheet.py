"""The score sheet of one batch of games, filled in as they finish, in any order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from evo.adapters.chunk import is_usable
from evo.core.arrays import Ints, Metrics


class Sheet:
    """Games are numbered from 0.

    Attributes:
        done: (games,) which have their metrics.
        failed: why each game failed that was given the score for failures.
        retries: how many times each game was played again.
    """

    def __init__(self, games: int) -> None:
        self.done = np.zeros(games, dtype=bool)
        self.failed: dict[int, str] = {}
        self.retries: Counter[int] = Counter()
        self._metrics: Metrics = {}

    def fill(self, games: Ints, metrics: Metrics) -> None:
        self.done[games] = True
        for name, values in metrics.items():
            if name not in self._metrics:
                self._metrics[name] = np.full(len(self.done), np.nan)
            self._metrics[name][games] = values

    def metrics(self, games: Ints, first: Sequence[str]) -> Metrics:
        """These games' metrics, in an order that does not depend on which game finished first."""
        names = dict.fromkeys([*first, *sorted(self._metrics)])
        taken = {name: self._metrics[name][games] for name in names if name in self._metrics}
        return {name: np.where(is_usable(values), values, np.nan) for name, values in taken.items()}
