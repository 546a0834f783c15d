"""Whether an edited game still gives the scores that a log holds."""

import time
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from evo.adapters.game import Game
from evo.core.arrays import Ints
from evo.execution.dispatcher import Dispatcher, GameFailure
from evo.execution.pool import Pool
from evo.problem.table import DONE, Games, Table
from evo.storage import Run
from evo.study.resuming import LogMismatch

RECHECK_SECONDS = 10.0
RECHECK_AT_LEAST = 8  # games, however slow
RECHECK_BLOCKS = 200


def changed_parts(info: Mapping[str, Any], game: Game) -> list[str]:
    """The parts of the game that are not as they were when this `run.json` was written."""
    then = info.get("revision", game.stamp)
    return [part for part in then | game.stamp if then.get(part) != game.stamp.get(part)]


def recheck(table: Table, dispatcher: Dispatcher, changed: list[str]) -> None:
    """Allow a resume after a crash was mended, but not if the game now scores differently."""
    if problem := _other_score(table.blocks, dispatcher, RECHECK_SECONDS, dispatcher.fixed_calls):
        raise LogMismatch(
            f"the game has changed ({', '.join(changed)}), and {problem}\n"
            "If the game is not repeatable and its scores still mean the same, add --trust-log."
        )


def scores_differently(game: Game, pool: Pool, run: Run, blocks: list[Games]) -> bool:
    """Whether the game has changed since `run`, so that a few of its games now score otherwise."""
    changed = changed_parts(run.info, game)
    return bool(changed and _other_score(blocks, Dispatcher(game, pool), 0.0, whole=False))


def _other_score(
    blocks: list[Games], dispatcher: Dispatcher, seconds: float, whole: bool
) -> str | None:
    """Play logged games again for about so long, and describe the first that now differs."""
    began, games = time.monotonic(), 0
    for block, some in _samples(blocks, whole):
        if games >= RECHECK_AT_LEAST and time.monotonic() - began > seconds:
            break
        try:
            again = dispatcher.play(block.request if whole else block.request.take(some))
        except GameFailure as failure:
            return str(failure)
        # Only the objective's metrics count, if there is one: another may be a time, say.
        for name in dispatcher.pool.spec.needed or block.metrics:
            then = block.metrics[name].ravel()[some]
            now = again.metrics.get(name, np.full(len(some), np.nan)).ravel()
            for game in np.flatnonzero(~np.isclose(now, then, 1e-9, 0, equal_nan=True))[:1]:
                one = block.request.take(some[[game]])
                return (
                    f"with {one.settings()[0]} and seed {one.seeds.item()} it now gives "
                    f"{name} = {now[game]:g}, where the log has {then[game]:g}."
                )
        games += len(some)
    return None


def _samples(blocks: list[Games], whole: bool) -> Iterator[tuple[Games, Ints]]:
    """Games from blocks all over the table: a few of each at first, then more and more."""
    rng = np.random.default_rng(0)
    kept = [blocks[index] for index in rng.permutation(len(blocks))[:RECHECK_BLOCKS]]
    if whole:  # a part of a block would be cut into other calls
        usable = (block for block in kept if block.done.all() and not block.failed)
        yield from ((block, np.arange(len(block))) for block in usable)
        return
    played = (np.setdiff1d(np.flatnonzero(b.status == DONE), list(b.failed)) for b in kept)
    orders = list(map(rng.permutation, played))
    start, stop = 0, 2
    while any(len(order) > start for order in orders):
        for block, order in zip(kept, orders, strict=True):
            if len(order) > start:
                yield block, order[start:stop]
        start, stop = stop, 4 * stop
