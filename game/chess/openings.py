"""The position that a game starts from, which depends on the rules and the seed alone."""

from random import Random

import chess

from game.chess.book import from_book, from_fen, playable
from game.chess.values import Rules


def opening(rules: Rules, seed: int) -> chess.Board:
    """The `fen`, or else an opening of the `book`, or else the usual start; then random plies."""
    rng = Random(int(seed))
    board = _start(rules, rng)
    for _ in range(rules.random_plies):
        moves = sorted(board.legal_moves, key=chess.Move.uci)
        rng.shuffle(moves)
        for move in moves:
            board.push(move)
            if not board.is_game_over():
                break
            board.pop()
    return board


def _start(rules: Rules, rng: Random) -> chess.Board:
    try:
        if rules.fen is not None:
            return playable(from_fen(rules.fen))
        return chess.Board() if rules.book is None else from_book(rules.book, rng)
    except ValueError as error:
        raise ValueError(f"{'book' if rules.fen is None else 'fen'}: {error}") from None
