"""Every value of Treasure Hunt that a config can fix or tune."""

from game.core.values import Choice, Number, Values

MARKS = ("start", "treasure", "respawn")
IGNORE, GUARD = range(2)

VALUES = Values(
    {
        "health_threshold": Number(200, 0, 1_000_000),
        "obstacle_radius": Number(50, 0, 10_000),
        "remapping_rate": Number(50, 1, 1_000_000),
        "when_blocked": Choice("ignore", ("ignore", "guard")),
        "hero_health": Number(200, 1, 1_000_000),
        "hero_damage": Number(6, 1, 1_000_000),
        "enemies": Number(5, 0, 2_000),
        "enemy_health": Number(30, 1, 1_000_000),
        "enemy_damage": Number(6, 1, 1_000_000),
        "blood_seeker_distance": Number(10.0, 0, 10_000),
        "critical_chance": Number(0.1, 0, 1),
        "time_limit": Number(20_000, 0, 1_000_000),
    },
    others={"map": "dungeon", **dict.fromkeys(MARKS)},
)


class Setting:
    """A row of `VALUES.table`, as the rules see it."""

    health_threshold: int
    obstacle_radius: int
    remapping_rate: int
    when_blocked: int
    hero_health: int
    hero_damage: int
    enemies: int
    enemy_health: int
    enemy_damage: int
    blood_seeker_distance: float
    critical_chance: float
    time_limit: int
