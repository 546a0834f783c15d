"""Which games the spot checks play."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from evo.problem.table import Games, Request
from evo.study.schedule import call_size

MOST_BLOCKS, MOST_OF_A_BLOCK = 200, 100


def new_games(blocks: Sequence[Games]) -> Iterator[Request]:
    """Single games without end: the blocks' settings in turn, each time on another seed."""
    rows = [(block.request, row) for block in blocks[:4] for row in range(len(block.done[:16]))]
    for number, (request, row) in enumerate(itertools.cycle(rows)):
        one = request.select([row], slice(1))
        yield replace(one, seeds=(one.seeds + number) % 2**31)


def logged_games(blocks: Sequence[Games]) -> Iterator[Games]:
    """Finished games, one at a time. They come from the first block, the last, and all between."""
    rng = np.random.default_rng(0)
    played = [block for block in blocks if block.finished.any()]
    between = rng.permutation(np.arange(1, len(played) - 1))[:MOST_BLOCKS]
    spread = [*played[:1], *played[1:][-1:], *(played[index] for index in between)]
    places = [rng.permutation(np.flatnonzero(b.finished))[:MOST_OF_A_BLOCK] for b in spread]
    for turn in range(MOST_OF_A_BLOCK):
        for block, order in zip(spread, places, strict=True):
            if turn < len(order):
                yield block.take(order[[turn]])


def first_calls(blocks: Sequence[Games]) -> Iterator[Games]:
    """The calls of the first block, as they were made. A failure would have split one."""
    block, size = blocks[0], call_size(blocks[0])
    for call in np.array_split(np.arange(len(block)), range(size, len(block), size)):
        if (games := block.take(call)).finished.all() and not games.retries:
            yield games
