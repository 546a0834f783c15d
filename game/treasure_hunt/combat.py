"""Fights between the hero and a monster."""

from game.core.compiled import kernel
from game.core.streams import below, uniform
from game.treasure_hunt.state import NOBODY, State

FIGHT_TICKS = 10


@kernel
def fight(game: State, number: int, hero_attacks: bool) -> None:
    """One exchange with monster `number`: the defender, if still alive, strikes back."""
    hero, monster = game.hero, game.monsters[number]
    for hero_strikes in (hero_attacks, not hero_attacks):
        if hero_strikes:
            monster.health -= blow(game, game.setting.hero_damage)
        else:
            hero.health -= blow(game, game.setting.enemy_damage)
        if monster.health <= 0 or hero.health <= 0:
            break
    if monster.health <= 0:
        game.occupant[monster.place.cell] = NOBODY
        game.world.score.kills += 1


@kernel
def blow(game: State, sides: int) -> int:
    """A roll of the die, doubled by a critical hit."""
    damage = 1 + below(game.world.combat, sides)
    return 2 * damage if uniform(game.world.combat) < game.setting.critical_chance else damage
