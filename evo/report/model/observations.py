"""The search's games in the form that the model is fitted to."""

from typing import NamedTuple

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.report.search_log import Sample

_ROOM = 450_000  # over (dimensions + 10), it gives the most observations: about 70 MB of features
_POOLS = 7  # to a setting, so that its repeats still show the noise


class Observations(NamedTuple):
    """Settings with their mean scores.

    Attributes:
        points: (n, dimensions).
        means: (n, metrics).
        games: (n,).
        groups: (n,) rising from 0; the members of a group played on the same seeds.
    """

    points: Floats
    means: Floats
    games: Floats
    groups: Ints

    @classmethod
    def of(cls, sample: Sample) -> "Observations":
        """Rows of one setting are pooled, unless they share their seeds with other rows."""
        _, seed, sharers = np.unique(sample.seeds, return_inverse=True, return_counts=True)
        apart = np.where(sharers[seed] > 1, seed, -1 - np.arange(len(seed)) % _POOLS)
        keys = np.column_stack([sample.points, apart])
        whole_rows = keys.view(f"V{keys.itemsize * (keys.shape[1])}").ravel()
        _, first, pool = np.unique(whole_rows, return_index=True, return_inverse=True)
        games = np.bincount(pool, sample.games).astype(float)
        totals = np.column_stack([np.bincount(pool, sample.games * m) for m in sample.means.T])
        most = _ROOM // (sample.points.shape[1] + 10)
        kept = np.argsort(sample.rank[first] / games, kind="stable")[:most]
        kept = kept[np.argsort(seed[first[kept]], kind="stable")]
        first, games = first[kept], games[kept]
        groups = np.unique(seed[first], return_inverse=True)[1]
        return cls(sample.points[first], totals[kept] / games[:, np.newaxis], games, groups)
