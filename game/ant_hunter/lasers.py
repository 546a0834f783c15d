"""Lasers, which take time to arrive and so can miss."""

from game.ant_hunter.compass import DX, DY, NOWHERE
from game.ant_hunter.enemies import remove
from game.ant_hunter.pheromones import lay_rays
from game.ant_hunter.state import DEAD, MAX_LASERS, Enemy, Laser, State
from game.core.compiled import kernel

NOBODY = -1


@kernel
def gun_ready(game: State) -> bool:
    return game.world.tick >= game.player.ready_tick and game.world.lasers_flying < MAX_LASERS


@kernel
def fire(game: State, direction: int) -> None:
    """Send a laser from the player, if there is a direction and the gun is ready."""
    if direction == NOWHERE or not gun_ready(game):
        return
    laser: Laser = game.lasers[game.world.lasers_flying]
    laser.body.x, laser.body.y = game.player.body.x, game.player.body.y
    laser.direction = direction
    laser.range_left = game.setting.laser_range
    game.world.lasers_flying += 1
    game.player.ready_tick = game.world.tick + game.setting.laser_cooldown * game.setting.tick_rate


@kernel
def move_lasers(game: State) -> None:
    """Fly each laser for a tick, and drop those that are spent."""
    flying = 0
    for index in range(game.world.lasers_flying):
        if fly(game, game.lasers[index]):
            game.lasers[flying] = game.lasers[index]
            flying += 1
    game.world.lasers_flying = flying


@kernel
def fly(game: State, laser: Laser) -> bool:
    """Move `laser`, killing the first enemy in its way. Returns whether it flies on."""
    stride = min(game.setting.laser_speed / game.setting.tick_rate, laser.range_left)
    victim = first_in_the_way(game, laser, stride)
    if victim != NOBODY:
        kill(game, game.enemies[victim])
        return False
    laser.body.x += DX[laser.direction] * stride
    laser.body.y += DY[laser.direction] * stride
    laser.range_left -= stride
    size = game.setting.arena_size
    return laser.range_left > 0 and 0 <= laser.body.x < size and 0 <= laser.body.y < size


@kernel
def first_in_the_way(game: State, laser: Laser, stride: float) -> int:
    """The nearest enemy whose square the laser's next `stride` pixels cross, or NOBODY."""
    half = game.setting.enemy_size / 2
    along_x, along_y = DX[laser.direction], DY[laser.direction]
    victim, nearest = NOBODY, stride + half
    for index in range(len(game.enemies)):
        enemy: Enemy = game.enemies[index]
        dx, dy = enemy.body.x - laser.body.x, enemy.body.y - laser.body.y
        if abs(dx * along_y - dy * along_x) <= half and enemy.state != DEAD:
            ahead = dx * along_x + dy * along_y
            if -half <= ahead <= nearest:
                victim, nearest = index, ahead
    return victim


@kernel
def kill(game: State, enemy: Enemy) -> None:
    game.player.kills += 1
    lay_rays(game.pheromones, enemy.body, game.controller.trail_length, game.setting.trail_strength)
    remove(game, enemy)
