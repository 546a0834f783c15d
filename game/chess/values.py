"""One seat's values: the game's own, checked, and the rest, which are UCI options."""

import os
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from game.chess.program import Program, find_program
from game.core.values import Number

DEFAULT_NODES = 50_000  # at 10,000, Glaurung gives no move at some point in 6% of its games
DEFAULT_RANDOM_PLIES = 4

_NUMBERS = {
    "increment": Number(0.0, 0, 3600),
    "time_margin": Number(0.1, 0, 3600),
    "move_timeout": Number(60.0, 0.001, 86_400),
    "max_plies": Number(400, 1, 10_000),
    "resign_moves": Number(3, 0, 1000),
    "resign_score": Number(600, 1, 100_000),
    "draw_moves": Number(8, 0, 1000),
    "draw_score": Number(10, 0, 100_000),
    "draw_after": Number(40, 0, 10_000),
}
# These have no default that always applies, so the first number only gives the type.
_OPTIONAL_NUMBERS = {
    "nodes": Number(1, 1, 10**12),
    "depth": Number(1, 1, 250),
    "time": Number(1.0, 0.001, 86_400),
    "random_plies": Number(0, 0, 40),
}
OWN_NAMES = ("engine", "book", "fen", *_NUMBERS, *_OPTIONAL_NUMBERS)
DEFAULTS: Mapping[str, Any] = MappingProxyType({n: v.default for n, v in _NUMBERS.items()})


class Limits(NamedTuple):
    """How long one player may think. Times are in seconds."""

    nodes: int | None
    depth: int | None
    time: float | None
    increment: float
    time_margin: float
    move_timeout: float


class Rules(NamedTuple):
    """How a game starts and ends, which is the same for both players."""

    book: str | None
    fen: str | None
    random_plies: int
    max_plies: int
    resign_moves: int
    resign_score: int
    draw_moves: int
    draw_score: int
    draw_after: int


class Seat(NamedTuple):
    """All of one player's values. `options` have not yet been checked against the engine."""

    program: Program
    options: Mapping[str, Any]
    limits: Limits
    rules: Rules


def read_seat(params: Mapping[str, Any]) -> Seat:
    """Sort and check `params`. A value of None counts as not given."""
    given = {name: value for name, value in params.items() if value is not None}
    own = dict(DEFAULTS)
    for name, number in (_NUMBERS | _OPTIONAL_NUMBERS).items():
        if name in given:
            own[name] = type(number.default)(number.packed(name, given[name]))
    for name in given.keys() & {"book", "fen"}:
        if not isinstance(given[name], str | os.PathLike):
            raise ValueError(f"{name}: must be text, not {given[name]!r}")
        own[name] = os.fspath(given[name])
    if own["increment"] and "time" not in own:
        raise ValueError("increment: needs `time`, the seconds on the clock at the start")
    if not own.keys() & {"nodes", "depth", "time"}:
        own["nodes"] = DEFAULT_NODES
    own.setdefault("random_plies", 0 if own.keys() & {"book", "fen"} else DEFAULT_RANDOM_PLIES)
    return Seat(
        find_program(given.get("engine")),
        {name: value for name, value in given.items() if name not in OWN_NAMES},
        Limits._make(map(own.get, Limits._fields)),
        Rules._make(map(own.get, Rules._fields)),
    )


def shared_rules(first: Seat, second: Seat) -> Rules:
    """The rules, once both seats are known to agree on them."""
    for name, one, other in zip(Rules._fields, first.rules, second.rules, strict=True):
        if one != other:
            raise ValueError(
                f"{name}: must be the same for both players, not {one!r} and {other!r}"
            )
    return first.rules
