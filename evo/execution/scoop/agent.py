"""A host's side of a `Link`: `python -m evo.execution.scoop.agent SOCKET NAME`.

It checks that the host can play, then keeps its workers running. It reads pickles from stdin and
answers in marked lines of JSON, as a login script may print too. When stdin ends or falls silent,
it ends all that it started and removes its files.
"""

import json
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import psutil
from loky import cpu_count
from loky.backend import resource_tracker as loky_tracker

from evo.adapters import players
from evo.adapters.processes import end_tree
from evo.adapters.programs import ending
from evo.core.errors import InputError
from evo.core.modules import user_trace
from evo.execution.scoop import worker
from evo.execution.scoop.bundle import VERSIONS, Bundle, Unpacked

MARK = "evotune says "

_FORK = multiprocessing.get_context("fork")  # this process has no threads, and has done the imports
_STDIN = 0


class _Agent:
    def __init__(self, socket: Path, scratch: Path) -> None:
        self._socket, self._scratch = socket, scratch
        self._children: list[BaseProcess] = []
        self._stdout = os.dup(1)
        os.dup2(2, 1)

    def run(self) -> None:
        self._say(versions=VERSIONS)
        try:
            self._check_socket()
            game = self._unpack(_receive())
            self._check_game(game)
        except (InputError, OSError) as error:
            self._say(problem=str(error))
            return
        self._say(cores=cpu_count())
        for tracker in (resource_tracker, loky_tracker):  # or each worker would start its own two
            tracker.ensure_running()
        work = partial(worker.serve, f"ipc://{self._socket}", game, self._scratch)
        for _ in range(_receive()):
            self._start(work)
        self._say(ready=True)
        self._supervise(work)

    def end(self) -> None:
        for process in psutil.Process().children():
            end_tree(process.pid)
        for child in self._children:
            child.join()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _say(self, **message: Any) -> None:
        os.write(self._stdout, f"{MARK}{json.dumps(message)}\n".encode())

    def _check_socket(self) -> None:
        if not self._socket.is_socket() or self._socket.lstat().st_uid != os.getuid():
            raise InputError(
                "its sshd did not forward a socket; it needs AllowStreamLocalForwarding and "
                "AllowTcpForwarding, which are on by default"
            )
        self._socket.chmod(0o600)

    def _unpack(self, bundle: Bundle) -> Unpacked:
        has_files = bundle.is_here()
        self._say(has_files=has_files)
        return Unpacked(bundle, None if has_files else (self._scratch / "files", _receive()))

    def _check_game(self, game: Unpacked) -> None:
        """In a process of its own, as the game may start threads or crash."""
        ours, theirs = _FORK.Pipe()
        checker = self._start(partial(_try_game, game, theirs))
        if _STDIN in wait([ours, checker.sentinel, _STDIN]):
            raise EOFError
        if not ours.poll():
            checker.join()
            raise InputError(f"opening the game, its process {ending(checker.exitcode)}")
        if problem := ours.recv():
            raise InputError(problem)
        assert checker.pid
        end_tree(checker.pid)
        checker.join()
        self._children.remove(checker)

    def _supervise(self, work: Callable[[], None]) -> None:
        """Each byte from the origin says how many seconds to wait for the next; 0 is for ever."""
        patience = None
        while wait([_STDIN], patience) and (pings := os.read(_STDIN, 4096)):
            patience = pings[-1] or None
            lost = [child for child in self._children if not child.is_alive()]
            self._say(lost=[ending(child.exitcode) for child in lost])
            for child in lost:
                self._children.remove(child)
                self._start(work)

    def _start(self, work: Callable[[], None]) -> BaseProcess:
        def child() -> None:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.close(self._stdout)
            os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
            work()

        process = _FORK.Process(target=child)
        process.start()
        self._children.append(process)
        return process


def _try_game(game: Unpacked, verdict: Connection) -> None:
    try:
        game.check()
        game.spec.open_here([0])
    except Exception as error:
        verdict.send(str(error) if isinstance(error, InputError) else user_trace(error))
    else:
        verdict.send(None)


def _receive() -> Any:
    """The origin waits for an answer to each pickle, so nothing is left in stdin's buffer."""
    return pickle.load(sys.stdin.buffer)


def main(socket: Path, name: str) -> None:
    players.host_name = name
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit(1))
    scratch = Path(tempfile.mkdtemp(prefix="evotune-"))
    tempfile.tempdir = str(scratch)  # so that the workers' scratch folders go with ours
    agent = _Agent(socket, scratch)
    try:
        with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # the origin has gone
            agent.run()
    finally:
        agent.end()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
