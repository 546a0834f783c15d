"""External programs as `play` functions. They run with no shell, inside an isolated worker."""

import itertools
import json
import re
import subprocess
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from signal import Signals
from typing import Any

from evo.adapters.player import BadGame
from evo.core.vectors import flattened

SEATS = ("first", "second")
MAX_OUTPUT = 32 * 2**20
MAX_LINES = 200_000  # from a lasting program, whose lines are read one by one
TOO_MUCH_OUTPUT = f"the game printed more than the limit of {MAX_OUTPUT >> 20} MiB in one game"

_BRACES = re.compile(r"\{(\{[^{}]*\})\}|\{([^{}]*)\}")  # {{literal}} or {name}
_MEANT_AS_REPLY = re.compile(r"""\{\s*["'].*|-?\d+(\.\d*)?(e[-+]?\d+)?""")


def placeholders(command: Sequence[str]) -> set[str]:
    """All that stands in single braces. Only the names of values are filled in."""
    return {found[2] for argument in command for found in _BRACES.finditer(argument) if found[2]}


def fill(command: Sequence[str], values: Mapping[str, Any], names: Collection[str]) -> list[str]:
    """The arguments for one game. Of `names`, those missing from `values` are inactive.

    An argument that holds an inactive parameter is left out, with the option that it follows.
    """

    def text(found: re.Match[str]) -> str:
        if found[2] not in values:
            inner = (found[1] or "")[1:-1]
            is_escaped = inner.isidentifier() or inner in values or inner in names
            return found[1] if is_escaped else found[0]
        value = values[found[2]]
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    arguments: list[str] = []
    for before, argument in zip(["", *command], command, strict=False):
        if not any(name in names and name not in values for name in placeholders([argument])):
            arguments.append(_BRACES.sub(text, argument))
        elif argument.startswith("{") and re.fullmatch(r"--?[\w-]+", before):
            arguments.pop()
    return arguments


def ending(code: int | None) -> str:
    """How a process ended, in words."""
    if code is not None and -code in map(int, Signals):
        return f"was killed by {Signals(-code).name}"
    return f"exited with code {code}"


class OncePerGame:
    """Starts the program for each game, and reads its last line of output."""

    def __init__(self, command: Sequence[str], names: Collection[str]) -> None:
        self._command, self._names = command, names

    def __call__(self, *given: Any) -> Any:
        """As `play` or `play_match`. Each seat's values have `first.` or `second.` before them."""
        params, *others, seed = given
        if others:
            seats = zip(SEATS, [params, *others], strict=True)
            params = params | {f"{seat}.{n}": v for seat, each in seats for n, v in each.items()}
        items = {n: v for n, v in flattened(params, self._names).items() if n in self._names}
        arguments = fill(self._command, {**items, **params, "seed": seed}, self._names)
        with _start(arguments, subprocess.DEVNULL) as process:
            assert process.stdout
            output = process.stdout.read(MAX_OUTPUT + 1)
            if len(output) > MAX_OUTPUT:
                process.kill()
                raise BadGame(TOO_MUCH_OUTPUT)
        text = output.decode("utf-8-sig", errors="replace").strip()
        last = text.splitlines()[-1].strip() if text else ""
        if process.returncode == 0:
            with suppress(ValueError):
                return json.loads(last) if last.startswith("{") else float(last)
        print(text[-2000:], file=sys.stderr)
        if process.returncode:
            raise BadGame(f"the program {ending(process.returncode)}")
        raise BadGame(f"expected a number or a JSON object as the last line, got {last!r:.300}")


class Lasting:
    """Keeps one program running, and trades a JSON line with it for each game."""

    def __init__(self, command: Sequence[str], fixed: Mapping[str, Any]) -> None:
        self._arguments = fill(command, fixed, ())
        self._numbers = itertools.count(1)
        self._process: subprocess.Popen[bytes] | None = None

    def __call__(self, *given: Any) -> Any:
        """As `play` or `play_match`."""
        keys = (*SEATS, "seed") if len(given) > 2 else ("params", "seed")
        process = self._process = self._process or _start(self._arguments, subprocess.PIPE)
        assert process.stdin
        assert process.stdout
        request = {"id": (number := next(self._numbers)), **dict(zip(keys, given, strict=True))}
        with suppress(BrokenPipeError):  # the end of its output, below, says why
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
        room = MAX_OUTPUT
        for _ in range(MAX_LINES):
            if not (line := process.stdout.readline(room + 1)):
                raise BadGame(f"the program {ending(process.wait())} before it answered")
            room -= len(line)
            if room < 0:
                raise BadGame(TOO_MUCH_OUTPUT)
            text = line.decode("utf-8-sig", errors="replace").strip()
            if _MEANT_AS_REPLY.fullmatch(text):
                return _reply(text, number)
            print(text, file=sys.stderr)
        raise BadGame(f"the game printed more than the limit of {MAX_LINES:,} lines in one game")


def _reply(text: str, number: int) -> dict[str, Any]:
    """The id ties a reply to its game: one stray line would otherwise shift every later score."""
    try:
        reply = json.loads(text)
    except ValueError:
        reply = None
    if not isinstance(reply, dict) or reply.pop("id", None) != number:
        raise BadGame(
            "expected one JSON object for each game, with the id of its request, such as "
            f'{{"id": {number}, "score": 3}}; got {text!r:.300}'
        )
    return reply


def _start(arguments: list[str], stdin: int) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(arguments, stdin=stdin, stdout=subprocess.PIPE)
    except OSError as error:
        raise BadGame(f"{arguments[0]} could not be started: {error.strerror}") from None
