"""What the hero, the paper's Agent, does: plan, fight, move or guard."""

from game.core.compiled import kernel
from game.treasure_hunt import pathfinding
from game.treasure_hunt.clock import schedule
from game.treasure_hunt.combat import FIGHT_TICKS, fight
from game.treasure_hunt.grid import STILL, allowed, neighbour, shift, step_ticks
from game.treasure_hunt.monsters import RESPAWN_TICKS
from game.treasure_hunt.state import DETOUR, DIRECT, NO_ROUTE, NOBODY, State
from game.treasure_hunt.values import IGNORE

PLAN_TICKS, GUARD_TICKS = 20, 5
BY_PLAN = -1  # The steering of a hero that no one steers.


@kernel
def hero_turn(game: State, now: int, steering: int) -> int:
    """Play the hero's turn, and return the ticks that it takes.

    `steering` is BY_PLAN, or else the direction (or STILL) that a person asks for.
    """
    hero = game.hero
    if steering != BY_PLAN:
        hero.route, hero.actions = NO_ROUTE, game.setting.remapping_rate
    elif hero.actions >= game.setting.remapping_rate:
        hero.route, hero.steps, hero.actions = plan(game), 0, 0
        game.world.score.plans += 1
        return PLAN_TICKS
    hero.actions += 1
    foe = monster_beside(game, hero.place.cell)
    if foe != NOBODY:
        fight(game, foe, True)
        if game.monsters[foe].health <= 0:
            schedule(game.clock, foe + 1, now + RESPAWN_TICKS)
        return FIGHT_TICKS
    direction = route_step(game) if steering == BY_PLAN else steering
    if direction == STILL or not allowed(game.dungeon, hero.place.cell, direction):
        return GUARD_TICKS
    shift(game.dungeon, hero.place, direction)
    hero.steps += 1
    hero.health -= 1
    return step_ticks(direction)


@kernel
def plan(game: State) -> int:
    """Remap: find the cheapest route to the treasure, and return its kind."""
    dungeon, search, cell = game.dungeon, game.search, game.hero.place.cell
    if game.hero.health >= game.setting.health_threshold:
        return DIRECT
    block_zones(game)
    if pathfinding.way_is_clear(dungeon, search, cell):
        return DIRECT
    if pathfinding.find_route(dungeon, search, cell) != pathfinding.NOT_FOUND:
        return DETOUR
    return DIRECT if game.setting.when_blocked == IGNORE else NO_ROUTE


@kernel
def block_zones(game: State) -> None:
    """Make each live monster a pseudo-obstacle."""
    pathfinding.forget(game.search)
    for monster in game.monsters:
        if monster.health > 0:
            place, radius = monster.place, game.setting.obstacle_radius
            pathfinding.block_zone(game.dungeon, game.search, place.row, place.column, radius)


@kernel
def route_step(game: State) -> int:
    """The direction in which the route goes on, or STILL if there is none."""
    hero = game.hero
    if hero.route == DIRECT:
        return int(game.dungeon.onward[hero.place.cell])
    return int(game.search.route[hero.steps]) if hero.route == DETOUR else STILL


@kernel
def monster_beside(game: State, cell: int) -> int:
    """The lowest-numbered live monster in the eight cells around, or NOBODY."""
    number = NOBODY
    for direction in range(8):
        number = min(number, game.occupant[neighbour(game.dungeon, cell, direction)])
    return number
