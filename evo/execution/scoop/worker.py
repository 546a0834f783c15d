"""A task on a SCOOP worker: it is unpacked, run, and reported on for as long as it runs."""

import atexit
import os
import pickle
import shutil
import tempfile
import threading
import time
import traceback
from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from evo.adapters import players
from evo.adapters.processes import when_orphaned
from evo.core.errors import InputError, RunError
from evo.execution.scoop import internals
from evo.execution.scoop.bundle import Bundle, Contents, Unpacked

REPORT_EVERY = 1.0  # seconds


class Need(Enum):
    """What a worker must be sent before it can run a task."""

    BUNDLE = auto()
    FILES = auto()


@dataclass
class _Worker:
    """This process. `task` is the origin and the number of the task under way."""

    game: Unpacked | None = None
    task: tuple[bytes, int] | None = None
    watched: bool = False
    tidying: ExitStack = field(default_factory=ExitStack)


_WORKER = _Worker()
_TIDYING = threading.RLock()


def serve(address: str, game: Unpacked, scratch: Path) -> None:
    """Be one of an agent's workers, for good. If the agent is killed, remove its `scratch`."""
    _WORKER.game = game
    _WORKER.tidying.callback(shutil.rmtree, scratch, ignore_errors=True)
    _WORKER.tidying.callback(players.close_players, game.spec)
    _watch(address)
    internals.run_worker(address)


def run(
    origin: bytes, number: int, task: bytes, key: str, bundle: Bundle | None, files: Contents | None
) -> bytes | Need:
    """The task's result or error, packed. The native launcher's workers first need the bundle."""
    if not _WORKER.watched:
        _adopt_native_worker()
    _WORKER.task = (origin, number)
    try:
        if not (game := _WORKER.game) or game.bundle.key != key:
            if bundle is None:
                return Need.BUNDLE
            if files is None and not bundle.is_here():
                return Need.FILES
            game = _WORKER.game = _unpacked(bundle, files)
        return game.pack(game.unpack(task)())
    except Exception as error:
        trace = "" if isinstance(error, InputError | RunError) else traceback.format_exc()
        error.add_note(f"(On the host {players.host_name}.)\n{trace}".rstrip())
        return pickle.dumps(error)
    finally:
        with _TIDYING:  # a worker that is ending must not report the game that it has killed
            _WORKER.task = None


def _adopt_native_worker() -> None:
    internals.fix_import_path()
    os.dup2(2, 1)  # stdout is the origin's, and is for its result alone
    atexit.register(_tidy)  # it runs before multiprocessing's hook, which `players` has set
    internals.when_launcher_dies(_end)
    _watch(internals.broker_address())


def _unpacked(bundle: Bundle, files: Contents | None) -> Unpacked:
    copy = None
    if files is not None and not bundle.is_here():
        copy = (Path(tempfile.mkdtemp(prefix="evotune-")), files)
        _WORKER.tidying.callback(shutil.rmtree, copy[0], ignore_errors=True)
    try:
        game = Unpacked(bundle, copy)
        game.check()
    except InputError as error:
        raise RunError(f"the host {players.host_name} cannot play: {error}") from None
    _WORKER.tidying.callback(players.close_players, game.spec)
    return game


def _watch(address: str) -> None:
    """Report on the task under way, and end this process when what started it has gone."""
    _WORKER.watched = True
    when_orphaned(os.getppid(), _end)
    threading.Thread(target=_report, args=(address,), daemon=True).start()


def _report(address: str) -> None:
    line: internals.Line | None = None
    while True:
        time.sleep(REPORT_EVERY)
        if task := _WORKER.task:
            line = line or internals.Line(address)
            line.report(*task)


def _tidy() -> None:
    with _TIDYING:
        _WORKER.tidying.close()


def _end() -> None:
    with _TIDYING:
        try:
            _tidy()
        finally:
            os._exit(1)
