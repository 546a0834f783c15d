"""Playing under `python -m scoop`, which has started the broker and the workers by itself."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from loky import cpu_count

from evo.adapters.game import Game
from evo.adapters.players import close_players
from evo.adapters.spec import GameSpec
from evo.execution.scoop import internals
from evo.execution.scoop.bundle import Bundle
from evo.execution.scoop.executor import ScoopExecutor

WARNING = (
    "Note: `python -m scoop` opens unauthenticated ports on every interface, and exits 0 even if "
    "the run fails; `--hosts FILE` does neither."
)


class _WithOrigin(Executor):
    """The launcher counts the origin as a worker, so one task at a time is run here."""

    def __init__(self, remote: ScoopExecutor, origin: Executor) -> None:
        self._remote, self._origin = remote, origin
        self._here: Future[Any] | None = None

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if self._here and not self._here.done() and not self._remote.deserted:
            return self._remote.submit(fn, *args, **kwargs)
        self._here = self._origin.submit(fn, *args, **kwargs)
        return self._here


@contextmanager
def join(game: Game, spec: GameSpec, most: int | None) -> Iterator[tuple[Executor, int]]:
    """An executor on the launcher's workers, and their number, unless `most` gives it."""
    bundle, origin = Bundle.of(game, spec), ThreadPoolExecutor(1)
    try:
        with ScoopExecutor(_line(), spec, bundle, origin) as remote:
            yield _WithOrigin(remote, origin), most or internals.native_workers() or cpu_count()
    finally:
        close_players(spec)
        origin.shutdown(cancel_futures=True)


@cache
def _line() -> internals.Line:
    """It is never closed: a late answer with nowhere to go would kill the native broker."""
    print(WARNING, file=sys.stderr)
    internals.when_launcher_dies(lambda: os.kill(os.getpid(), signal.SIGTERM))
    return internals.Line(internals.broker_address())
