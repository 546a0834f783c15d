"""Every value of Treasure Hunt that a config can fix or tune."""

from typing import NamedTuple

from game.core.values import Values, choice, number

MARKS = ("start", "treasure", "respawn")
IGNORE, GUARD = range(2)


class Setting(NamedTuple):
    """One game's values. The rules get them as a row of `VALUES.table`."""

    health_threshold: int = number(200, 0, 1_000_000)
    obstacle_radius: int = number(50, 0, 10_000)
    remapping_rate: int = number(50, 1, 1_000_000)
    when_blocked: int = choice("ignore", ("ignore", "guard"))
    hero_health: int = number(200, 1, 1_000_000)
    hero_damage: int = number(6, 1, 1_000_000)
    enemies: int = number(5, 0, 2_000)
    enemy_health: int = number(30, 1, 1_000_000)
    enemy_damage: int = number(6, 1, 1_000_000)
    blood_seeker_distance: float = number(10.0, 0, 10_000)
    critical_chance: float = number(0.1, 0, 1)
    time_limit: int = number(20_000, 0, 1_000_000)


VALUES = Values(Setting._field_defaults, others={"map": "dungeon", **dict.fromkeys(MARKS)})
