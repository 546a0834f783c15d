"""Game seeds, from the run's seed, a purpose and an index. No two of them ever coincide."""

from typing import Literal

import numpy as np

from evo.core.arrays import Ints

Phase = Literal["search", "selection", "test"]

SEARCH_INDICES = 2**30
_STRETCHES = {"search": (0, 2**30), "selection": (2**30, 2**29), "test": (2**30 + 2**29, 2**29)}


class Seeds:
    """A shuffle of all 31-bit numbers, keyed by the run's seed. Each phase owns a stretch of it.

    Args:
        skip: so many seeds are left out at the start of each stretch, for earlier runs had them.
        test_seed: the key for the test's stretch, if it is not the run's seed.
    """

    def __init__(self, run_seed: int, skip: int = 0, test_seed: int | None = None) -> None:
        keys = dict.fromkeys(_STRETCHES, run_seed) | (
            {} if test_seed is None else {"test": test_seed}
        )
        self._keys = {p: np.random.SeedSequence([k, 1]).generate_state(3) for p, k in keys.items()}
        self._skip = skip

    def at(self, phase: Phase, indices: Ints) -> Ints:
        """The seeds at these indices, in the same shape."""
        start, length = _STRETCHES[phase]
        seeds = start + (indices + self._skip) % length
        for key in self._keys[phase].tolist():  # xor, an odd multiplier and xor-shift can be undone
            seeds = (seeds ^ key % 2**31) * 0x2C1B3C6D % 2**31
            seeds ^= seeds >> 15
        return seeds

    def shared(self, phase: Phase, rows: int, games: int, first: int = 0) -> Ints:
        """(rows, games): the same seeds in every row, from index `first` on."""
        return np.tile(self.at(phase, np.arange(first, first + games)), (rows, 1))
