"""Chess between two UCI engines. python-chess supplies the rules."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

if find_spec("chess") is None:
    raise ImportError(
        'the chess game needs python-chess: run pip install ".[chess]" in your clone of evotune, '
        "or pip install chess"
    )

from game.chess.engine import FAULTS
from game.chess.match import Match
from game.chess.openings import opening
from game.chess.options import option_texts
from game.chess.pool import lease, options_of
from game.chess.values import DEFAULTS as DEFAULTS
from game.chess.values import read_seat, shared_rules

_SEATS = ("first", "second")
METRICS = ("score", "plies", *(f"{seat}.{fault}" for seat in _SEATS for fault in FAULTS))


def check(params: Mapping[str, Any]) -> None:
    """Raise ValueError, starting with the name at fault, unless one seat can play with `params`."""
    seat = read_seat(params)
    option_texts(options_of(seat.program), seat.options)
    opening(seat.rules, seed=0)


def play_match(first: Mapping[str, Any], second: Mapping[str, Any], seed: int) -> dict[str, float]:
    """The metrics of one game, in which `first` plays White."""
    white, black = read_seat(first), read_seat(second)
    rules = shared_rules(white, black)
    board = opening(rules, seed)
    with lease(white) as white_engine, lease(black) as black_engine:
        result = Match(board, rules, (white, black), (white_engine, black_engine)).play()
    metrics = dict.fromkeys(METRICS, 0.0) | {"score": result.score, "plies": float(result.plies)}
    if result.fault:
        loser = "first" if result.score == 0 else "second"
        metrics[f"{loser}.{result.fault}"] = 1.0
    return metrics
