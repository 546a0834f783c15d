"""Turns at the global generators of `random` and `numpy.random`.

DEAP draws from them, and games are given them seeded. When games are played on threads of the
process that runs the tuners, a tuner must not take its step in the middle of a game.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LOCK = threading.Condition()
_PLAYING: set[int] = set()  # threads


@contextmanager
def for_games() -> Iterator[None]:
    """Keep tuners waiting, but not other games."""
    with _LOCK:
        _PLAYING.add(threading.get_ident())
    try:
        yield
    finally:
        _stop_playing()


@contextmanager
def for_a_tuner() -> Iterator[None]:
    """Wait for the games under way, and keep all others waiting."""
    _stop_playing()  # a game may itself run a tuner
    with _LOCK:
        _LOCK.wait_for(lambda: not _PLAYING)
        yield


def _stop_playing() -> None:
    with _LOCK:
        _PLAYING.discard(threading.get_ident())
        _LOCK.notify_all()
