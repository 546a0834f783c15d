"""One game between two engines: their turns, their clocks and their faults."""

import sys
import time
from contextlib import suppress
from typing import NamedTuple

import chess

from game.chess.ending import LOSS, WIN, final_score
from game.chess.engine import HUNG, ILLEGAL_MOVE, LOST_ON_TIME, Engine, Fault, Reply
from game.chess.values import Rules, Seat


class Result(NamedTuple):
    """White's score, the plies after the opening, and the loser's fault if it had one."""

    score: float
    plies: int
    fault: str | None = None


class Match:
    """A game that goes on from `board`, which it changes. Each pair is White's, then Black's."""

    def __init__(
        self,
        board: chess.Board,
        rules: Rules,
        seats: tuple[Seat, Seat],
        engines: tuple[Engine, Engine],
    ) -> None:
        self._board, self._rules = board, rules
        self._seats = dict(zip(chess.COLORS, seats, strict=True))
        self._engines = dict(zip(chess.COLORS, engines, strict=True))
        self._clocks = {color: seat.limits.time or 0.0 for color, seat in self._seats.items()}
        root = board.root().fen()
        self._start = "startpos" if root == chess.STARTING_FEN else f"fen {root}"
        self._moves = [move.uci() for move in board.move_stack]
        self._scores: list[int | None] = []

    def play(self) -> Result:
        """Play to the end. An engine that is at fault loses, and its process is ended."""
        try:
            for color in chess.COLORS:
                self._engines[color].new_game(self._seats[color].options)
            while (score := final_score(self._board, self._scores, self._rules)) is None:
                color = self._board.turn
                self._make(self._think(color))
        except Fault as fault:
            self._engines[color].close()
            name = chess.COLOR_NAMES[color].title()
            print(f"{name} loses in {self._board.fen()}: {fault}", file=sys.stderr)
            return Result(LOSS if color == chess.WHITE else WIN, len(self._scores), fault.kind)
        return Result(score, len(self._scores))

    def _think(self, color: chess.Color) -> Reply:
        limits, engine = self._seats[color].limits, self._engines[color]
        moves = ["moves", *self._moves] if self._moves else []
        position, go = " ".join(["position", self._start, *moves]), self._go(color)
        if limits.time is None:
            return engine.search(position, go, limits.move_timeout)
        started = time.monotonic()
        try:
            reply = engine.search(position, go, self._clocks[color] + limits.time_margin)
        except Fault as fault:
            raise Fault(LOST_ON_TIME if fault.kind == HUNG else fault.kind, str(fault)) from None
        left = self._clocks[color] - (time.monotonic() - started)
        self._clocks[color] = max(left, 0.0) + limits.increment
        return reply

    def _go(self, color: chess.Color) -> str:
        limits = self._seats[color].limits
        words = ["go"]
        if limits.time is not None:
            for letter, side in zip("wb", chess.COLORS, strict=True):
                # An opponent without a clock is shown with the mover's own.
                shown = color if self._seats[side].limits.time is None else side
                words.append(f"{letter}time {max(1, round(1000 * self._clocks[shown]))}")
                words.append(f"{letter}inc {round(1000 * self._seats[shown].limits.increment)}")
        if limits.depth:
            words.append(f"depth {limits.depth}")
        if limits.nodes:
            words.append(f"nodes {limits.nodes}")
        return " ".join(words)

    def _make(self, reply: Reply) -> None:
        move = chess.Move.null()
        with suppress(ValueError):
            move = self._board.parse_uci(reply.move.lower())
        if not move:  # `parse_uci` lets the null move, 0000, through
            raise Fault(ILLEGAL_MOVE, f"its move '{reply.move}' is illegal")
        sign = 1 if self._board.turn == chess.WHITE else -1
        self._scores.append(None if reply.score is None else sign * reply.score)
        self._moves.append(self._board.uci(move))
        self._board.push(move)
