"""A* from the hero to the treasure, around the monsters' zones.

The heuristic is the exact cost with walls alone, so a search strays only as far as zones force
it to. Costs are small even numbers, so the open list is a ring of buckets rather than a heap.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from game.core.compiled import kernel
from game.core.records import records
from game.treasure_hunt.grid import STILL, Dungeon, allowed, neighbour, step_ticks

NOT_FOUND = -1
END = -1  # Of a bucket's list.
BUCKETS = 16  # One step raises cost + heuristic by at most 28, which is 14 buckets.
EPOCH = 2**25  # More than any route costs.
LOWEST_BIT = np.array([max((bits & -bits).bit_length() - 1, 0) for bits in range(256)], np.uint8)


class Entry:
    """A cell in the open list."""

    cell: np.uint32
    below: np.int32  # The entry that came before it in its bucket, or END.


class AStar(NamedTuple):
    """One thread's working memory.

    `reached` holds `zero` plus each cell's cost from the origin, or less than `zero` if the cell
    is blocked. Lowering `zero` makes all old values look unreached, so nothing is ever cleared.
    """

    zero: Any  # int64[1]
    reached: Any  # int64[cells]
    tops: Any  # int32[BUCKETS]: the latest entry of each bucket.
    entries: Any  # Entry[8 * cells]: no step is queued twice.
    route: Any  # uint8[cells]: the directions of the last route found.


def new_search(cells: int) -> AStar:
    return AStar(
        np.zeros(1, np.int64),
        np.zeros(cells, np.int64),
        np.zeros(BUCKETS, np.int32),
        records(Entry, 8 * cells),
        np.zeros(cells, np.uint8),
    )


@kernel
def forget(search: AStar) -> None:
    """Make every cell unreached and unblocked."""
    search.zero[0] -= EPOCH


@kernel
def block_zone(dungeon: Dungeon, search: AStar, row: int, column: int, radius: int) -> None:
    """Block the cells with dr² + dc² <= radius around (row, column)."""
    blocked = search.zero[0] - 1
    reach = int(math.sqrt(radius))
    last_row = len(dungeon.moves) // dungeon.stride - 1
    left, right = max(column - reach, 0), min(column + reach, dungeon.stride - 1)
    for zone_row in range(max(row - reach, 0), min(row + reach, last_row) + 1):
        rest = radius - (zone_row - row) ** 2
        cells = search.reached[zone_row * dungeon.stride + left :]
        for index in range(right + 1 - left):
            if (left + index - column) ** 2 <= rest:
                cells[index] = blocked


@kernel
def is_blocked(search: AStar, cell: int) -> bool:
    return bool(search.reached[cell] < search.zero[0])


@kernel
def way_is_clear(dungeon: Dungeon, search: AStar, cell: int) -> bool:
    """Whether the walls-only route from `cell` misses every zone."""
    while cell != dungeon.treasure:
        cell = neighbour(dungeon, cell, dungeon.onward[cell])
        if is_blocked(search, cell):
            return False
    return True


@kernel
def find_route(dungeon: Dungeon, search: AStar, origin: int) -> int:
    """Put the route that the rules pick in `search.route`; return its length, or NOT_FOUND."""
    if is_blocked(search, dungeon.treasure):
        return NOT_FOUND
    cost = a_star(dungeon, search, origin, dungeon.treasure)
    return NOT_FOUND if cost == NOT_FOUND else trace_route(dungeon, search, origin, cost)


@kernel
def a_star(dungeon: Dungeon, search: AStar, origin: int, goal: int) -> int:
    """The cheapest cost to `goal`, or NOT_FOUND. `dungeon.cost` is the heuristic."""
    zero, reached, tops, entries = search.zero[0], search.reached, search.tops, search.entries
    for bucket in range(BUCKETS):
        tops[bucket] = END
    reached[origin] = zero
    cell, bucket = origin & 0xFFFFFFFF, dungeon.cost[origin] // 2 % BUCKETS
    queued = expanded = 0
    while cell != goal:
        here = reached[cell]
        # Finding the improved neighbours first keeps eight unpredictable branches out of the loop.
        improved = 0
        for direction in range(8):
            there = reached[neighbour(dungeon, cell, direction)]
            improved |= (here + step_ticks(direction) < there) << direction
        improved &= dungeon.moves[cell]
        while improved:
            direction = LOWEST_BIT[improved]
            improved &= improved - 1
            onto = neighbour(dungeon, cell, direction)
            reached[onto] = here + step_ticks(direction)
            into = (reached[onto] + dungeon.cost[onto]) // 2 % BUCKETS
            entries[queued].cell, entries[queued].below = onto, tops[into]
            tops[into] = queued
            queued += 1
        if expanded == queued:
            return NOT_FOUND
        while tops[bucket] == END:
            bucket = (bucket + 1) % BUCKETS
        entry = entries[np.uint32(tops[bucket])]
        cell, tops[bucket] = entry.cell, entry.below
        expanded += 1
    return int(reached[goal] - zero)


@kernel
def trace_route(dungeon: Dungeon, search: AStar, origin: int, cost: int) -> int:
    """Of the routes that cost `cost`, find the first in tie-break order; return its length.

    This goes depth first, blocking each cell that it enters and backing out of dead ends.
    """
    cell, spent, length = origin, 0, 0
    while cell != dungeon.treasure:
        search.reached[cell] = search.zero[0] - 1
        direction = best_step(dungeon, search, cell, spent, cost)
        if direction == STILL:
            length -= 1
            cell -= dungeon.offsets[search.route[length]]
            spent -= step_ticks(search.route[length])
        else:
            search.route[length] = direction
            length += 1
            cell = neighbour(dungeon, cell, direction)
            spent += step_ticks(direction)
    return length


@kernel
def best_step(dungeon: Dungeon, search: AStar, cell: int, spent: int, cost: int) -> int:
    """Of the steps that may lie on a route of `cost`, the one that ends nearest the treasure.

    Direction order breaks ties. STILL if there is none.
    """
    best = 2**40 + STILL
    for direction in range(8):
        onto = neighbour(dungeon, cell, direction)
        total = spent + step_ticks(direction)
        possible = (
            allowed(dungeon, cell, direction)
            & (search.zero[0] + total <= search.reached[onto])
            & (total + dungeon.cost[onto] <= cost)
        )
        rank = dungeon.beeline[onto] * 16 + direction
        best = min(best, rank if possible else best)
    return best % 16
