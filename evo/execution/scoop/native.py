"""Playing under `python -m scoop`, which has started the broker and the workers by itself."""

import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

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


@contextmanager
def join(game: Game, spec: GameSpec, most: int | None) -> Iterator[tuple[Executor, int]]:
    """An executor on the launcher's workers, and their number, unless `most` gives it."""
    bundle, origin = Bundle.of(game, spec), ThreadPoolExecutor(1)
    try:
        with ScoopExecutor(_line(), spec, bundle, origin) as executor:
            yield executor, most or internals.native_workers() or cpu_count()
    finally:
        close_players(spec)
        origin.shutdown(cancel_futures=True)


@cache
def _line() -> internals.Line:
    """It is never closed: a late answer with nowhere to go would kill the native broker."""
    print(WARNING, file=sys.stderr)
    internals.when_launcher_dies(lambda: os.kill(os.getpid(), signal.SIGTERM))
    return internals.Line(internals.broker_address())
