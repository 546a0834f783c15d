"""The work that is done once for each map: legal moves, and every cell's way to the treasure."""

import functools

import numpy as np
from numpy.typing import NDArray

from game.core.compiled import kernel
from game.treasure_hunt.grid import COLUMN_STEP, ROW_STEP, Dungeon
from game.treasure_hunt.layout import SECTION_COLUMNS, SECTION_ROWS, Layout
from game.treasure_hunt.maps import Position
from game.treasure_hunt.pathfinding import EPOCH, AStar, a_star, best_step, forget, new_search

UNREACHABLE = EPOCH  # The cost of a cell from which no route leads to the treasure.


@functools.lru_cache(maxsize=16)
def survey(layout: Layout) -> Dungeon:
    floor = np.pad(layout.floor, 1)
    rows, columns = np.ogrid[-1 : len(floor) - 1, -1 : floor.shape[1] - 1]
    beeline = (rows - layout.treasure[0]) ** 2 + (columns - layout.treasure[1]) ** 2
    lairs = [
        np.flatnonzero(np.pad(layout.lairs & (layout.sections == section), 1))
        for section in range(SECTION_ROWS * SECTION_COLUMNS)
    ]
    dungeon = Dungeon(
        stride=floor.shape[1],
        start=cell_at(layout, layout.start),
        treasure=cell_at(layout, layout.treasure),
        respawn=cell_at(layout, layout.respawn),
        offsets=ROW_STEP * floor.shape[1] + COLUMN_STEP,
        moves=_legal_moves(floor),
        cost=np.zeros(floor.size, np.int32),
        onward=np.zeros(floor.size, np.uint8),
        beeline=beeline.astype(np.int32).ravel(),
        lairs=np.concatenate(lairs).astype(np.int32),
        section_starts=np.cumsum([0, *map(len, lairs)]),
    )
    _chart_routes(dungeon, new_search(floor.size))
    return dungeon


def cell_at(layout: Layout, position: Position) -> int:
    return (position[0] + 1) * (layout.floor.shape[1] + 2) + position[1] + 1


def _legal_moves(floor: NDArray[np.bool_]) -> NDArray[np.uint16]:
    """A move needs floor at both ends and, if it is diagonal, on both sides."""
    cells, moves = floor.ravel(), np.zeros(floor.size, np.uint16)
    for direction, (down, right) in enumerate(zip(ROW_STEP, COLUMN_STEP, strict=True)):
        # A roll wraps round, but only into the border, which is wall.
        in_row = cells & np.roll(cells, -right)
        legal = in_row & np.roll(in_row, -down * floor.shape[1])
        moves |= legal * np.uint16(1 << direction)
    return moves


@kernel
def _chart_routes(dungeon: Dungeon, search: AStar) -> None:
    """Fill in `cost` and `onward`. While `cost` is all zero, A* is Dijkstra's algorithm."""
    forget(search)
    a_star(dungeon, search, dungeon.treasure, -1)
    for cell in range(len(dungeon.cost)):
        dungeon.cost[cell] = min(search.reached[cell] - search.zero[0], UNREACHABLE)
    forget(search)
    for cell in range(len(dungeon.cost)):
        if dungeon.cost[cell] != UNREACHABLE:
            dungeon.onward[cell] = best_step(dungeon, search, cell, 0, dungeon.cost[cell])
