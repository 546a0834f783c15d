"""The dungeon as compiled code sees it: numbered cells, and the eight directions between them.

Cells are numbered row by row, with a border of wall, so that all floor has eight neighbours.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from game.core.compiled import kernel

if TYPE_CHECKING:
    Cell = int
else:
    Cell = np.uint32  # numba tests each signed index, in case it counts from the end.

# Directions are numbered N, E, S, W, NE, SE, SW, NW, and then no move at all.
STILL = 8
ROW_STEP = np.array([-1, 0, 1, 0, -1, 1, 1, -1, 0])
COLUMN_STEP = np.array([0, 1, 0, -1, 1, 1, -1, -1, 0])
# The direction at [row step + 1, column step + 1].
BY_SIGNS = np.array([[7, 0, 4], [3, STILL, 1], [6, 2, 5]], np.uint8)
STRAIGHT_TICKS, DIAGONAL_TICKS = 10, 14


class Dungeon(NamedTuple):
    """What is worked out once for a map. Threads share it, so no game writes to it."""

    stride: int  # Cells to a row, the border included.
    start: int
    treasure: int
    respawn: int
    offsets: Any  # int64[9]: what a step in each direction adds to a cell's number.
    moves: Any  # uint16[cells]: a bit for each direction that the walls allow, STILL included.
    cost: Any  # int32[cells]: ticks to the treasure, heeding walls only.
    onward: Any  # uint8[cells]: the direction in which that route goes on.
    beeline: Any  # int32[cells]: the squared straight-line distance to the treasure.
    lairs: Any  # int32[]: the cells on which a monster may begin, section by section.
    section_starts: Any  # int64[sections + 1]: where each section begins in `lairs`.


class Place:
    """Where an actor stands. Rows and columns count the border."""

    cell: Cell
    row: int
    column: int


@kernel
def put(dungeon: Dungeon, place: Place, cell: int) -> None:
    place.cell = cell
    place.row = cell // dungeon.stride
    place.column = cell - place.row * dungeon.stride


@kernel
def shift(dungeon: Dungeon, place: Place, direction: int) -> None:
    place.cell = neighbour(dungeon, place.cell, direction)
    place.row += ROW_STEP[direction]
    place.column += COLUMN_STEP[direction]


@kernel
def neighbour(dungeon: Dungeon, cell: int, direction: int) -> int:
    """The cell one step away. The mask tells the compiler that it is not a negative index."""
    return int(cell + dungeon.offsets[direction]) & 0xFFFFFFFF


@kernel
def allowed(dungeon: Dungeon, cell: int, direction: int) -> bool:
    return bool(dungeon.moves[cell] >> direction & 1)


@kernel
def step_ticks(direction: int) -> int:
    return DIAGONAL_TICKS if direction & 4 else STRAIGHT_TICKS
