"""Everything that a game of Treasure Hunt holds."""

from typing import Any, NamedTuple

import numpy as np

from game.core.records import records
from game.core.streams import Stream
from game.treasure_hunt.clock import new_clock
from game.treasure_hunt.grid import Dungeon, Place
from game.treasure_hunt.pathfinding import AStar, new_search
from game.treasure_hunt.values import Setting

NOBODY = 2**15 - 1  # Higher than any monster's number.
NO_ROUTE, DIRECT, DETOUR = range(3)  # None; `Dungeon.onward`; `AStar.route`.


class Hero:
    place: Place
    health: int
    actions: int  # Since the last plan.
    route: int  # NO_ROUTE, DIRECT or DETOUR.
    steps: int  # Taken along that route.


class Monster:
    place: Place
    health: int


class Score:
    """The game's metrics."""

    health: int
    won: int
    ticks: int
    kills: int
    plans: int


class World:
    hero: Hero
    score: Score
    playing: bool
    out_of_range: int  # The squared distance from which monsters wander.
    placement: Stream
    movement: Stream
    combat: Stream


class Memory(NamedTuple):
    """Room for one game at a time, as Python holds it."""

    world: Any  # World[1]
    monsters: Any  # Monster[most enemies]
    occupant: Any  # int16[cells]: the number of the live monster on each, or NOBODY.
    clock: Any
    search: AStar


class State(NamedTuple):
    """A map, a setting and that memory, as the rules see them."""

    dungeon: Dungeon
    setting: Setting
    world: World
    hero: Hero
    monsters: Any
    occupant: Any
    clock: Any
    search: AStar


def new_memory(dungeon: Dungeon, enemies: int) -> Memory:
    return Memory(
        records(World, 1),
        records(Monster, enemies),
        np.full(len(dungeon.moves), NOBODY, np.int16),
        new_clock(enemies),
        new_search(len(dungeon.moves)),
    )
