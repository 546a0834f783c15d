"""What monsters do: the paper's initial placement and Enemy Movement Algorithm."""

import math

import numpy as np

from game.core.compiled import kernel
from game.core.streams import below, bits
from game.treasure_hunt.combat import FIGHT_TICKS, fight
from game.treasure_hunt.grid import BY_SIGNS, STILL, allowed, neighbour, put, shift, step_ticks
from game.treasure_hunt.state import NOBODY, State

RESPAWN_TICKS = 200
IDLE_TICKS = 10
DRAWS = 8
BESIDE = 2  # The squared distance to a diagonal neighbour.


@kernel
def place_monsters(game: State) -> None:
    """Deal the monsters round the sections that still have a free cell."""
    starts = game.dungeon.section_starts
    number = rounds = 0
    while number < len(game.monsters):
        for section in range(len(starts) - 1):
            size = starts[section + 1] - starts[section]
            while size > rounds and number < len(game.monsters):
                cell = game.dungeon.lairs[starts[section] + below(game.world.placement, size)]
                if game.occupant[cell] == NOBODY:
                    spawn(game, number, cell)
                    number += 1
                    break
        rounds += 1


@kernel
def remove_monsters(game: State) -> None:
    """Leave `occupant` empty for the next game, without sweeping the whole map."""
    for monster in game.monsters:
        game.occupant[monster.place.cell] = NOBODY


@kernel
def spawn(game: State, number: int, cell: int) -> None:
    put(game.dungeon, game.monsters[number].place, cell)
    game.monsters[number].health = game.setting.enemy_health
    game.occupant[cell] = number


@kernel
def monster_turn(game: State, number: int) -> int:
    """Play the turn of monster `number`, and return the ticks until its next."""
    monster, hero = game.monsters[number], game.hero
    if monster.health <= 0:
        respawn = game.dungeon.respawn
        if game.occupant[respawn] == NOBODY and hero.place.cell != respawn:
            spawn(game, number, respawn)
        return IDLE_TICKS
    place = monster.place
    rows, columns = hero.place.row - place.row, hero.place.column - place.column
    squared_distance = rows * rows + columns * columns
    if squared_distance >= game.world.out_of_range:
        direction = wander(game, place.cell)
    elif squared_distance > BESIDE:
        direction = seek_blood(game, place.cell, rows, columns)
    else:
        fight(game, number, False)
        return FIGHT_TICKS if monster.health > 0 else RESPAWN_TICKS
    game.occupant[place.cell] = NOBODY
    shift(game.dungeon, place, direction)
    game.occupant[place.cell] = number
    return step_ticks(direction)


@kernel
def out_of_range(blood_seeker_distance: float) -> int:
    """The least squared distance at which a monster neither fights nor hunts the hero."""
    return max(math.ceil(blood_seeker_distance * blood_seeker_distance), BESIDE + 1)


@kernel
def wander(game: State, cell: int) -> int:
    """Random Mode: the first possible move of eight drawn, three bits each."""
    draws = int(np.int64(bits(game.world.movement)))
    for _ in range(DRAWS):
        if is_free(game, cell, draws & 7):
            return draws & 7
        draws >>= 3
    return STILL


@kernel
def seek_blood(game: State, cell: int, rows: int, columns: int) -> int:
    """Blood Seeker Mode: on each axis, step closer if a draw beats the relative distance."""
    scale = 2**32 / game.setting.blood_seeker_distance  # One draw makes two 32-bit numbers.
    relative_rows, relative_columns = int(abs(rows) * scale), int(abs(columns) * scale)
    for _ in range(DRAWS):
        draw = np.int64(bits(game.world.movement))
        down = np.sign(rows) * (np.uint32(draw >> 32) > relative_rows)
        right = np.sign(columns) * (np.uint32(draw) > relative_columns)
        direction = BY_SIGNS[down + 1, right + 1]
        if is_free(game, cell, direction) | (direction == STILL):
            return int(direction)
    return STILL


@kernel
def is_free(game: State, cell: int, direction: int) -> bool:
    vacant: bool = game.occupant[neighbour(game.dungeon, cell, direction)] == NOBODY
    return allowed(game.dungeon, cell, direction) & vacant
