"""What all of `auto`'s searches are given."""

from collections.abc import Sequence

import numpy as np

from evo.core.arrays import Floats
from evo.problem.space import Space
from evo.tuners.auto.aim import Aim
from evo.tuners.auto.budget import Budget
from evo.tuners.base import Scores


class BaseSearch:
    """It starts from the first of `starts`, or else from the middle of the ranges.

    `_numbers` are the dimensions that are numbers with several values, and `_grain` their steps.
    """

    def __init__(
        self,
        space: Space,
        aim: Aim,
        budget: Budget,
        rng: np.random.Generator,
        starts: Floats,
        known: Sequence[Scores],
    ) -> None:
        self._space, self._aim, self._budget, self._rng = space, aim, budget, rng
        self._starts = starts
        self._start = starts[0].copy() if len(starts) else np.full(space.dimensions, 0.5)
        self._numbers = np.flatnonzero(~space.categorical & (space.levels != 1))
        levels = space.levels[self._numbers]
        self._grain = np.where(levels > 0, 1 / np.maximum(levels, 1), 0.0)
        self._begin(known)

    def _begin(self, known: Sequence[Scores]) -> None:
        """Set the search up, given the games that came before it."""
        raise NotImplementedError
