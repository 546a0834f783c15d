"""Playing in a child process, under watch for a crash, a hang or endless output."""

import os
import shutil
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from loky.backend import get_context

from evo.adapters.player import OUTPUT_HEADING, Player
from evo.adapters.processes import ctrl_c_held_back, end_tree, worker_environment
from evo.adapters.programs import MAX_OUTPUT, TOO_MUCH_OUTPUT, ending
from evo.adapters.spec import Command, GameSpec
from evo.adapters.worker import CURRENT, NO_GAME, OUTPUT, serve
from evo.core.errors import RunError
from evo.problem.table import Games, Request

_WATCH_EVERY = 0.02
_SHOWN_OUTPUT = 3000
_CALL_PATIENCE = 4  # a call gets so many times its games' usual time, on top of the timeout
_STARTING = threading.Lock()  # a child must not inherit the pipe of one that starts beside it


class _Lost(Exception):
    """The child is dead or must be ended; the message says why."""

    def __init__(self, why: str, is_timeout: bool = False) -> None:
        super().__init__(why)
        self.is_timeout = is_timeout


class _Child:
    """One worker process, its pipe, and the file that takes its output."""

    def __init__(self, spec: GameSpec) -> None:
        context = get_context("loky")  # spawns without running the user's script again
        self.scratch = Path(tempfile.mkdtemp(prefix="evotune-worker-"))
        self.output = self.scratch / OUTPUT
        self.output.touch()
        self.current = np.memmap(self.scratch / CURRENT, np.int64, "w+", shape=1)
        self.current[0] = NO_GAME
        self.answered = False
        hashing = {} if spec.hash_seed is None else {"PYTHONHASHSEED": str(spec.hash_seed)}
        with _STARTING, ctrl_c_held_back():
            self.connection, theirs = context.Pipe()
            self.process = context.Process(
                target=serve,
                args=(spec, theirs, self.scratch, os.getpid()),
                env=worker_environment() | hashing,
                daemon=True,
            )
            self.process.start()
            theirs.close()

    def receive(self, timeout: float | None) -> Any:
        """The child's next message. Each game gets `timeout` seconds and its share of output."""
        game, since, printed = self.current[0], time.monotonic(), 0
        try:
            while not self.connection.poll(_WATCH_EVERY) and self.process.is_alive():
                size = self.output.stat().st_size
                if self.current[0] != game:
                    game, since, printed = self.current[0], time.monotonic(), size
                if size - printed > MAX_OUTPUT:
                    raise _Lost(TOO_MUCH_OUTPUT)
                if timeout is not None and time.monotonic() - since > timeout:
                    raise _Lost(f"the game was ended at its timeout of {timeout:g} s", True)
            if self.connection.poll():
                return self.connection.recv()
        except (EOFError, OSError):
            self.process.join(1)
        raise _Lost(f"the game's process {ending(self.process.exitcode)}")

    def take_output(self, most: int) -> str:
        """The last `most` bytes that were printed since the last call."""
        size = self.output.stat().st_size if self.output.exists() else 0
        if not size:
            return ""
        with self.output.open("r+b") as file:
            file.seek(max(0, size - most))
            tail = file.read(most)
            file.truncate(0)
        return tail.decode(errors="replace").strip()

    def end(self) -> None:
        end_tree(self.process.pid)
        self.process.join()
        shutil.rmtree(self.scratch, ignore_errors=True)


class Isolated(Player):
    """A player that starts its child when needed, and a new one after a loss."""

    def __init__(self, spec: GameSpec) -> None:
        self._spec = spec
        self._startup = spec.source.startup if isinstance(spec.source, Command) else None
        self._game_seconds = 0.0  # in the last call of a `play_batch`
        self._child: _Child | None = None
        self._closed = False
        self._lock = threading.Lock()

    def play(self, chunk: Request) -> Games:
        """A chunk without games only starts the child."""
        child = self._child or self._start()
        if not len(chunk.seeds):
            return Games(chunk)
        timeout = self._spec.timeout
        if timeout and not child.answered and self._startup:
            if len(chunk.seeds) > 1:  # only its first game has the extra time
                return self.play_in_parts(chunk, [np.arange(1)])
            timeout += self._startup
        if timeout and self._spec.batched and len(chunk.seeds) > 1:  # a call is watched as a whole
            timeout += len(chunk.seeds) * _CALL_PATIENCE * self._game_seconds
        lost = False
        try:
            with suppress(OSError):  # if the child is dead, `receive` says how it died
                child.connection.send(chunk)
            played: Games = child.receive(timeout)
            child.answered, self._game_seconds = True, played.seconds / len(played)
        except _Lost as loss:
            lost, game = True, int(child.current[0])
            if game == NO_GAME and len(chunk.seeds) > 1:
                self._end_child()
                return self._play_singly(chunk, timeout if loss.is_timeout else None)
            never_answered = self._startup and not child.answered
            hint = "; does the program flush its output?" if never_answered else ""
            played = Games(chunk, failed={max(game, 0): str(loss) + hint})
        self._pass_on_output(child, played)
        if lost or (played.failed and self._startup):
            self._end_child()
        return played

    def close(self) -> None:
        self._closed = True
        self._end_child()

    def _play_singly(self, chunk: Request, timeout: float | None) -> Games:
        """Find the game to blame. A call that was only slow is made again, as a whole."""
        played = self.play_in_parts(chunk)
        if played.failed or not timeout:
            return played
        self._game_seconds = max(played.seconds, timeout) / len(played)
        return self.play(chunk)

    def _start(self) -> _Child:
        self._spec.check_unchanged()
        with self._lock:
            if self._closed:
                raise RunError("the run has ended")
            child = self._child = _Child(self._spec)
        try:
            problem = child.receive(None)
        except _Lost as loss:
            problem = f"{loss}\n{child.take_output(_SHOWN_OUTPUT)}"
        if problem:
            self._end_child()
            raise RunError(f"a worker could not open the game:\n{problem}")
        return child

    def _end_child(self) -> None:
        with self._lock:
            if self._child:
                self._child.end()
            self._child = None

    def _pass_on_output(self, child: _Child, played: Games) -> None:
        if self._spec.echo:
            if output := child.take_output(MAX_OUTPUT // 32):
                print(output, file=sys.stderr)
        elif output := child.take_output(_SHOWN_OUTPUT if played.failed else 0):
            for game in played.failed:
                played.failed[game] += OUTPUT_HEADING + output
