"""The enemies: searching, attacking, leaving trails, dying and coming back."""

import math

from game.ant_hunter.compass import Body, walk
from game.ant_hunter.pheromones import choose_direction, lay_towards, node_of
from game.ant_hunter.state import ATTACKING, DEAD, NO_NODE, PATH_NODES, SEARCHING, Enemy, State
from game.core.compiled import kernel
from game.core.streams import below

SPAWN_TRIES = 16


@kernel
def place(game: State, body: Body) -> None:
    """Move `body` to a random pixel."""
    body.x = below(game.world.placement, game.setting.arena_size)
    body.y = below(game.world.placement, game.setting.arena_size)


@kernel
def near_player(game: State, enemy: Enemy, distance: float) -> bool:
    dx, dy = game.player.body.x - enemy.body.x, game.player.body.y - enemy.body.y
    return dx * dx + dy * dy < distance * distance


@kernel
def spawn(game: State, enemy: Enemy) -> None:
    """Start `enemy` searching from a random place, clear of the player if there is room."""
    for _ in range(SPAWN_TRIES):
        place(game, enemy.body)
        if not near_player(game, enemy, game.setting.spawn_clearance):
            break
    enemy.state = SEARCHING
    enemy.path_length, enemy.node = 0, NO_NODE


@kernel
def remove(game: State, enemy: Enemy) -> None:
    enemy.state = DEAD
    enemy.respawn_tick = game.world.tick + game.setting.respawn_delay * game.setting.tick_rate


@kernel
def search(game: State, index: int, stride: float) -> None:
    """Note the node underfoot, then follow its trail or step at random."""
    enemy: Enemy = game.enemies[index]
    enemy.state = SEARCHING
    node = node_of(game.pheromones, enemy.body)
    remember(game, index, node)
    direction = choose_direction(game.pheromones, node, game.world.searching)
    walk(enemy.body, direction, stride, game.setting.arena_size)


@kernel
def remember(game: State, index: int, node: int) -> None:
    """Add `node` to the enemy's path, unless the path already ends there."""
    enemy: Enemy = game.enemies[index]
    # Always write, and count only a new node: a branch here would often be mispredicted.
    game.paths[index, enemy.path_length & (PATH_NODES - 1)] = node
    enemy.path_length += node != enemy.node
    enemy.node = node


@kernel
def lay_path(game: State, index: int) -> None:
    """Turn the end of the enemy's path into a trail that leads to it, and forget the path."""
    enemy: Enemy = game.enemies[index]
    remember(game, index, node_of(game.pheromones, enemy.body))
    path, last = game.paths[index], enemy.path_length - 1
    for step in range(max(last - game.controller.trail_length, 0), last):
        node, onward = path[step % PATH_NODES], path[(step + 1) % PATH_NODES]
        lay_towards(game.pheromones, node, onward, game.setting.trail_strength)
    enemy.path_length, enemy.node = 0, NO_NODE


@kernel
def attack(game: State, index: int, stride: float) -> None:
    """Move straight at the player. An enemy that was searching first lays its path."""
    enemy: Enemy = game.enemies[index]
    if enemy.state == SEARCHING:
        lay_path(game, index)
        enemy.state = ATTACKING
    dx, dy = game.player.body.x - enemy.body.x, game.player.body.y - enemy.body.y
    distance = math.sqrt(dx * dx + dy * dy)
    if distance > stride:
        enemy.body.x += dx * stride / distance
        enemy.body.y += dy * stride / distance
    else:
        enemy.body.x, enemy.body.y = game.player.body.x, game.player.body.y
