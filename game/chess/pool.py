"""The engines that this process keeps running between games."""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache

from game.chess.engine import Engine
from game.chess.options import Options
from game.chess.program import Program
from game.chess.values import Seat

MAX_IDLE = 4  # both seats of two pairings

# An engine only serves seats that set the same options, so each game overwrites all that the last
# one set. Setting an option back would not do: a declared default need not be the true one.
_Key = tuple[Program, frozenset[str]]
_idle: list[tuple[_Key, Engine]] = []  # the longest unused comes first
_lock = threading.Lock()


@cache
def options_of(program: Program) -> Options:
    """What the engine declares. It is started once, and ended at once."""
    with closing(Engine(program)) as engine:
        return engine.options


@contextmanager
def lease(seat: Seat) -> Iterator[Engine]:
    """An engine for one game. It is kept for later games, unless this one is interrupted."""
    key = (seat.program, frozenset(name.lower() for name in seat.options))
    engine = _take(key) or Engine(seat.program)
    try:
        yield engine
    except BaseException:
        engine.close()
        raise
    with _lock:
        _idle.append((key, engine))
    close_idle(keep=MAX_IDLE)


def close_idle(keep: int = 0) -> None:
    """End the engines that are not playing, except for the `keep` that played last."""
    with _lock:
        while len(_idle) > keep:
            _idle.pop(0)[1].close()


def _take(key: _Key) -> Engine | None:
    with _lock:
        for entry in [entry for entry in _idle if entry[0] == key]:
            _idle.remove(entry)
            if entry[1].is_running:
                return entry[1]
            entry[1].close()
    return None


atexit.register(close_idle)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # they are the parent's
