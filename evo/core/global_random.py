"""Turns at the global generators of `random` and `numpy.random`.

DEAP draws from them, and games are given them seeded. When games are played on threads of the
process that runs the tuners, a tuner must not take its step in the middle of a game. Nor may
two games that draw from them be played at once.
"""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

_LOCK = threading.Condition()
_PLAYING: set[int] = set()  # threads
_OWN: ContextVar[random.Random | None] = ContextVar("own", default=None)


def _by_thread(name: str) -> Callable[..., Any]:
    shared = getattr(random, name)
    return lambda *args, **keys: getattr(_OWN.get(), name, shared)(*args, **keys)


_BY_THREAD = {name: _by_thread(name) for name in random.__all__ if hasattr(random.Random, name)}


def states() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state()


def set_states(both: tuple[Any, Any]) -> None:
    random.setstate(both[0])
    np.random.set_state(both[1])


@contextmanager
def restored() -> Iterator[None]:
    """Leave both generators as they were, whatever is drawn meanwhile."""
    before = states()
    try:
        yield
    finally:
        set_states(before)


@contextmanager
def for_games(alone: Callable[[], bool]) -> Iterator[None]:
    """Keep tuners waiting; and while `alone` holds, other games too."""
    with _LOCK:
        _LOCK.wait_for(lambda: not (alone() and _PLAYING - {threading.get_ident()}))
        _PLAYING.add(threading.get_ident())
    try:
        yield
    finally:
        _stop_playing()


@contextmanager
def for_a_tuner(own: random.Random) -> Iterator[None]:
    """Wait for the games under way, and keep all others waiting.

    Meanwhile, this thread's calls such as `random.gauss()` go to `own`. Other threads cannot
    disturb that, though some draw at any time, as those of a Dask client do.
    """
    _stop_playing()  # a game may itself run a tuner
    with _LOCK:
        _LOCK.wait_for(lambda: not _PLAYING)
        before, token = {name: vars(random)[name] for name in _BY_THREAD}, _OWN.set(own)
        try:
            vars(random).update(_BY_THREAD)
            yield
        finally:
            vars(random).update(before)
            _OWN.reset(token)


def _stop_playing() -> None:
    with _LOCK:
        _PLAYING.discard(threading.get_ident())
        _LOCK.notify_all()
