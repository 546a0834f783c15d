"""One running engine, spoken to in UCI.

`chess.engine` is not used. Its thread keeps Python from exiting while an engine is up, it reports
an illegal move like any other error, and it refuses to set `Ponder` or `MultiPV`.
"""

import queue
import re
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import IO, Any, NamedTuple

import psutil

from game.chess.options import option_texts, parse_options
from game.chess.program import Program

FAULTS = CRASHED, HUNG, ILLEGAL_MOVE, LOST_ON_TIME = (
    "crashed",
    "hung",
    "illegal_move",
    "lost_on_time",
)
MATE = 1_000_000  # in centipawns: beyond every threshold of adjudication
STARTUP_SECONDS = 60.0  # for answering `uci`, and for getting ready for a game
_SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([-+]?\d+)")
_NOT_THE_SCORE = re.compile(r"\s(string|lowerbound|upperbound|multipv\s+(?!1\b)\d+)\b")


class Fault(Exception):
    """Something that an engine did which loses the game. `kind` is one of `FAULTS`."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Reply(NamedTuple):
    """An engine's move, and its score in centipawns for its own side, if it gave one."""

    move: str
    score: int | None


class Engine:
    """A process that has answered `uci`.

    It stays in its parent's process group, so whatever ends a worker's group ends it too.
    """

    def __init__(self, program: Program) -> None:
        try:
            self._process = subprocess.Popen(
                program.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=program.folder
            )
        except OSError as error:
            raise ValueError(f"engine: {program.command[0]} cannot be started: {error}") from None
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()
        try:
            self.options = parse_options(self._ask(["uci"], "uciok", STARTUP_SECONDS))
        except BaseException as error:
            self.close()
            if isinstance(error, Fault):
                problem = f"{' '.join(program.command)} is not a working UCI engine: {error}"
                raise ValueError(f"engine: {problem}") from None
            raise

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def new_game(self, values: Mapping[str, Any]) -> None:
        """Set the options, and have the engine forget its earlier games."""
        texts = option_texts(self.options, values)
        commands = [f"setoption name {name} value {text}" for name, text in texts.items()]
        if (clear := self.options.get("clear hash")) and clear.kind == "button":
            commands.append(f"setoption name {clear.name}")
        list(self._ask([*commands, "ucinewgame", "isready"], "readyok", STARTUP_SECONDS))

    def search(self, position: str, go: str, seconds: float) -> Reply:
        """Send these two commands, and wait at most `seconds` for the move."""
        score = None
        for line in self._ask([position, go], "bestmove", seconds):
            if (found := _SCORE.search(line)) and not _NOT_THE_SCORE.search(line):
                amount = int(found[2])
                score = amount if found[1] == "cp" else MATE if amount > 0 else -MATE
        return Reply("".join(line.split()[1:2]), score)

    def close(self) -> None:
        """End the process with all that it started, for it may be a script around the engine."""
        if self.is_running:
            with suppress(psutil.Error):
                process = psutil.Process(self._process.pid)
                for member in [process, *process.children(recursive=True)]:
                    with suppress(psutil.Error):
                        member.kill()
            self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _ask(self, commands: list[str], last_word: str, seconds: float) -> Iterator[str]:
        """The lines of the answer, up to and with the one that starts with `last_word`."""
        deadline = time.monotonic() + seconds
        assert self._process.stdin
        with suppress(OSError):  # if the engine is dead, the end of its output says so
            self._process.stdin.write("".join(f"{command}\n" for command in commands).encode())
            self._process.stdin.flush()
        with suppress(queue.Empty):
            while (left := deadline - time.monotonic()) > 0:
                line = self._lines.get(timeout=left)
                if line is None:
                    raise Fault(CRASHED, f"it ended before it sent '{last_word}'")
                yield line
                if line.split()[:1] == [last_word]:
                    return
        raise Fault(HUNG, f"it sent no '{last_word}' within {seconds:.3g} s")

    def _read(self, output: IO[bytes]) -> None:
        """Runs on a thread, because a pipe cannot be read with a timeout on every platform."""
        with output:
            for line in output:
                self._lines.put(line.decode(errors="replace").strip())
        self._lines.put(None)
