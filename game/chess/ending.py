"""When a game is over: by the rules of chess, by the engines' scores, or by its length."""

from collections.abc import Sequence

import chess

from game.chess.values import Rules

WIN, DRAW, LOSS = 1.0, 0.5, 0.0


def final_score(board: chess.Board, scores: Sequence[int | None], rules: Rules) -> float | None:
    """White's score if the game is over, and otherwise None.

    `scores` has one entry for each ply that the engines played: the mover's score in centipawns
    as White sees it, or None if it gave none.
    """
    if outcome := board.outcome():
        return DRAW if outcome.winner is None else WIN if outcome.winner else LOSS
    if board.is_fifty_moves() or board.is_repetition(3):
        return DRAW
    if recent := _recent(scores, rules.resign_moves):
        if min(recent) >= rules.resign_score:
            return WIN
        if max(recent) <= -rules.resign_score:
            return LOSS
    recent = _recent(scores, rules.draw_moves)
    is_level = recent and max(map(abs, recent)) <= rules.draw_score
    if is_level and len(scores) >= 2 * rules.draw_after:
        return DRAW
    return DRAW if len(scores) >= rules.max_plies else None


def _recent(scores: Sequence[int | None], moves: int) -> list[int]:
    """Both sides' scores in their last `moves` moves, or nothing if any is missing."""
    recent = [score for score in scores[-2 * moves :] if score is not None] if moves else []
    return recent if len(recent) == 2 * moves else []
