"""The game's main loop, one turn at a time. Batches, replays and live play all use it."""

from typing import Any

from game.core.compiled import kernel
from game.core.streams import seed_stream
from game.treasure_hunt.clock import HERO, next_turn, schedule, start_clock
from game.treasure_hunt.grid import Dungeon, put
from game.treasure_hunt.hero import hero_turn
from game.treasure_hunt.monsters import monster_turn, out_of_range, place_monsters, remove_monsters
from game.treasure_hunt.state import NO_ROUTE, Memory, State


@kernel
def play_games(
    memory: Memory,
    dungeon: Dungeon,
    settings: Any,
    seeds: Any,
    scores: Any,
    pause: int,
    steering: int,
) -> None:
    """Play a game for each setting and seed, and fill in `scores`.

    A single game can pause before the first turn at or after the tick `pause`; the next call
    resumes it. One entry point for both uses means that the rules are compiled once.
    """
    world, occupant, clock, search = memory.world[0], memory.occupant, memory.clock, memory.search
    for index in range(len(seeds)):
        setting = settings[index]
        monsters = memory.monsters[: setting.enemies]
        game = State(dungeon, setting, world, world.hero, monsters, occupant, clock, search)
        if not world.playing:
            start(game, seeds[index])
        while world.playing and next_turn(clock)[1] < pause:
            take_turn(game, steering)
        scores[index] = world.score
        if not world.playing:
            remove_monsters(game)


@kernel
def start(game: State, seed: int) -> None:
    """Set up a game. No monster may be left on the map from the last."""
    world, hero, score = game.world, game.hero, game.world.score
    seed_stream(world.placement, seed, 0)
    seed_stream(world.movement, seed, 1)
    seed_stream(world.combat, seed, 2)
    world.playing = True
    world.out_of_range = out_of_range(game.setting.blood_seeker_distance)
    score.health = score.won = score.ticks = score.kills = score.plans = 0
    put(game.dungeon, hero.place, game.dungeon.start)
    hero.health, hero.route = game.setting.hero_health, NO_ROUTE
    hero.actions = game.setting.remapping_rate  # So that the first turn is a plan.
    place_monsters(game)
    start_clock(game.clock, 1 + len(game.monsters))


@kernel
def take_turn(game: State, steering: int) -> None:
    """Let the next actor act, unless time is up, and see whether that ends the game."""
    world, hero = game.world, game.hero
    actor, now = next_turn(game.clock)
    if now > game.setting.time_limit:
        world.playing, world.score.ticks = False, game.setting.time_limit
        return
    ticks = hero_turn(game, now, steering) if actor == HERO else monster_turn(game, actor - 1)
    schedule(game.clock, actor, now + ticks)
    if hero.health <= 0 or hero.place.cell == game.dungeon.treasure:
        world.playing, world.score.ticks = False, now + ticks
        world.score.health, world.score.won = max(hero.health, 0), hero.health > 0
