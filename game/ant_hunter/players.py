"""The simulated player. With skill 1 and stress 0 it is the thesis's."""

import math

from game.ant_hunter.compass import EAST, NORTH, NOWHERE, SOUTH, WEST
from game.ant_hunter.lasers import gun_ready
from game.ant_hunter.state import ATTACKING, DEAD, Enemy, State
from game.core.compiled import kernel
from game.core.streams import below, uniform


@kernel
def simulated_move(game: State) -> int:
    return below(game.world.walking, 8)


@kernel
def simulated_shot(game: State) -> int:
    """Where to fire, or NOWHERE. A fumbled shot goes one of the three wrong ways."""
    if not gun_ready(game):
        return NOWHERE
    direction = line_of_fire(game)
    if direction == NOWHERE or uniform(game.world.aiming) < accuracy(game):
        return direction
    return (direction + 2 * (1 + below(game.world.aiming, 3))) % 8


@kernel
def line_of_fire(game: State) -> int:
    """The way to the nearest enemy that is in line with the player's row or column."""
    direction, nearest = NOWHERE, math.inf
    for index in range(len(game.enemies)):
        enemy: Enemy = game.enemies[index]
        dx, dy = enemy.body.x - game.player.body.x, enemy.body.y - game.player.body.y
        if min(abs(dx), abs(dy)) <= game.setting.aim_tolerance and enemy.state != DEAD:
            distance = max(abs(dx), abs(dy))
            if distance < nearest:
                direction, nearest = along_longer_axis(dx, dy), distance
    return direction


@kernel
def along_longer_axis(dx: float, dy: float) -> int:
    if abs(dx) >= abs(dy):
        return EAST if dx > 0 else WEST
    return SOUTH if dy > 0 else NORTH


@kernel
def accuracy(game: State) -> float:
    """The chance of firing the right way: skill, less a share for each attacker after the first."""
    attackers = 0
    for index in range(len(game.enemies)):
        attackers += game.enemies[index].state == ATTACKING
    return game.setting.skill * (1 - game.setting.stress) ** max(attackers - 1, 0)
