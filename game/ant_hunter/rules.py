"""One tick of Ant Hunter. Batches, replays and live play all go through `advance`."""

from game.ant_hunter.compass import walk
from game.ant_hunter.controller import adjust_trail_length, start_controller
from game.ant_hunter.enemies import attack, near_player, place, remove, search, spawn
from game.ant_hunter.lasers import fire, move_lasers
from game.ant_hunter.pheromones import fade, wipe
from game.ant_hunter.players import simulated_move, simulated_shot
from game.ant_hunter.state import DEAD, Enemy, State
from game.core.compiled import kernel
from game.core.streams import seed_stream

SIMULATED = -1  # In place of a direction: the simulated player chooses.


@kernel
def advance(game: State, ticks: int, move: int, shot: int) -> None:
    """Play `ticks` ticks of a game that has started, with the same two directions held."""
    for _ in range(ticks):
        step(game, move, shot)


@kernel
def start(game: State, seed: int) -> None:
    """Set up a `new_game`."""
    seed_stream(game.world.placement, seed, 0)
    seed_stream(game.world.searching, seed, 1)
    seed_stream(game.world.walking, seed, 2)
    seed_stream(game.world.aiming, seed, 3)
    start_controller(game)
    place(game, game.player.body)
    for index in range(len(game.enemies)):
        spawn(game, game.enemies[index])


@kernel
def step(game: State, move: int, shot: int) -> None:
    setting = game.setting
    game.world.tick += 1
    if move == SIMULATED:
        move = simulated_move(game)
    walk(game.player.body, move, setting.player_speed / setting.tick_rate, setting.arena_size)
    fire(game, simulated_shot(game) if shot == SIMULATED else shot)
    move_lasers(game)
    move_enemies(game)
    fade(game.pheromones, setting.fade_rate / setting.tick_rate)
    adjust_trail_length(game)


@kernel
def move_enemies(game: State) -> None:
    stride = game.setting.enemy_speed / game.setting.tick_rate
    for index in range(len(game.enemies)):
        enemy: Enemy = game.enemies[index]
        if enemy.state == DEAD:
            if game.world.tick >= enemy.respawn_tick:
                spawn(game, enemy)
            continue
        if near_player(game, enemy, game.setting.sight):
            attack(game, index, stride)
        else:
            search(game, index, stride)
        if touches_player(game, enemy):
            kill_player(game, enemy)


@kernel
def touches_player(game: State, enemy: Enemy) -> bool:
    dx, dy = game.player.body.x - enemy.body.x, game.player.body.y - enemy.body.y
    return max(abs(dx), abs(dy)) < (game.setting.player_size + game.setting.enemy_size) / 2


@kernel
def kill_player(game: State, enemy: Enemy) -> None:
    """The enemy dies too, but is not a kill and lays nothing."""
    game.player.deaths += 1
    wipe(game.pheromones)
    remove(game, enemy)
    place(game, game.player.body)
