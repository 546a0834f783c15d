"""Seeding `random` and `numpy.random` for each game, though all threads share them."""

import pickle
import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np

from evo.core import global_random


class GlobalGenerators:
    """Games take turns, unless the first one that was played drew nothing from the generators."""

    def __init__(self) -> None:
        self._are_used: bool | None = None
        self._seeded: Any = None

    @contextmanager
    def turn(self) -> Iterator[None]:
        with global_random.for_games(alone=lambda: self._are_used is not False):
            yield
            if self._are_used is None and self._seeded:
                self._are_used = self._seeded != _states()

    def seed(self, seed: int) -> None:
        random.seed(seed)
        np.random.seed(seed)
        if self._are_used is None:
            self._seeded = _states()


@lru_cache(maxsize=64)
def generators_for(_key: str) -> GlobalGenerators:
    """The same object for all players of one game in this process."""
    return GlobalGenerators()


def _states() -> Any:
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))
