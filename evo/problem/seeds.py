"""Game seeds, from the run's seed, a purpose and an index. No two of them ever coincide."""

from typing import Literal

import numpy as np

from evo.core.arrays import Ints

Phase = Literal["search", "selection", "test"]

SEARCH_INDICES = 2**30
_FIRST_INDEX: dict[Phase, int] = {"search": 0, "selection": 2**30, "test": 2**30 + 2**29}
_MASK, _MULTIPLIER, _SHIFT = map(np.array, (2**31 - 1, 0x2C1B3C6D, 15))  # as arrays, for speed


class Seeds:
    """A shuffle of all 31-bit numbers, keyed by the run's seed. Each phase owns a stretch of it."""

    def __init__(self, run_seed: int) -> None:
        keys = np.random.SeedSequence([run_seed, 1]).generate_state(3) & _MASK
        self._keys = list(map(np.array, keys))

    def at(self, phase: Phase, indices: Ints) -> Ints:
        """The seeds at these indices, in the same shape."""
        seeds = indices + _FIRST_INDEX[phase]
        for key in self._keys:  # xor, an odd multiplier and xor-shift can each be undone
            seeds ^= key
            seeds *= _MULTIPLIER
            seeds &= _MASK
            seeds ^= seeds >> _SHIFT
        return seeds

    def shared(self, phase: Phase, rows: int, games: int, first: int = 0) -> Ints:
        """(rows, games): the same seeds in every row, from index `first` on."""
        return np.tile(self.at(phase, np.arange(first, first + games)), (rows, 1))
