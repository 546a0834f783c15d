"""Ant Hunter's named values. Sizes are pixels, trails are nodes, and times are game seconds.

Where the thesis is silent, the defaults are the answer of configs/ant_hunter_calibrate.yaml.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from game.ant_hunter.pheromones import MAX_STRENGTH
from game.core.values import Number, Values

MAX_ENEMY_MOVES = 1_000_000_000
LONG_TRAIL = Number(12, 0, 200)
SHORT_TRAIL = LONG_TRAIL._replace(default=8)

VALUES = Values(
    {
        "minutes": Number(5, 1, 120),
        "game_speed": Number(4, 1, 16),
        "tick_rate": Number(30, 1, 240),
        "arena_size": Number(860, 50, 4000),
        "enemies": Number(7, 0, 1000),
        "enemy_size": Number(17.5, 1, 200),
        "enemy_speed": Number(58.5, 0, 2000),
        "sight": Number(270.0, 0, 6000),
        "respawn_delay": Number(4.1, 0, 3600),
        "spawn_clearance": Number(215.0, 0, 6000),
        "player_size": Number(17.5, 1, 200),
        "player_speed": Number(116.0, 0, 2000),
        "aim_tolerance": Number(5.0, 0, 200),
        "skill": Number(1.0, 0, 1),
        "stress": Number(0.0, 0, 1),
        "laser_speed": Number(240.0, 1, 100_000),
        "laser_range": Number(345.0, 1, 4000),
        "laser_cooldown": Number(0.47, 0, 3600),
        "node_size": Number(55, 4, 400),
        "trail_length": LONG_TRAIL,
        "trail_strength": Number(9.0, 0, MAX_STRENGTH),
        "fade_rate": Number(0.05, 0, 1000),
        "target_death_rate": Number(1.5, 0, 1000),
        "integral_gain": Number(0.0, 0, 1000),
        "proportional_gain": Number(0.0, 0, 1000),
        "skill_gain": Number(0.0, 0, 1000),
        "rate_memory": Number(60.0, 1, 3600),
        "max_trail_length": Number(15, 0, 200),
    }
)


class Setting(NamedTuple):
    """One game's values; docs/ant-hunter.md gives their meanings.

    A tuple rather than a record, so that compiled loops know that nothing in it changes.
    """

    minutes: int
    game_speed: int
    tick_rate: int
    arena_size: int
    enemies: int
    enemy_size: float
    enemy_speed: float
    sight: float
    respawn_delay: float
    spawn_clearance: float
    player_size: float
    player_speed: float
    aim_tolerance: float
    skill: float
    stress: float
    laser_speed: float
    laser_range: float
    laser_cooldown: float
    node_size: int
    trail_length: int
    trail_strength: float
    fade_rate: float
    target_death_rate: float
    integral_gain: float
    proportional_gain: float
    skill_gain: float
    rate_memory: float
    max_trail_length: int

    @property
    def ticks_per_minute(self) -> int:
        return 60 * self.game_speed * self.tick_rate

    @property
    def ticks(self) -> int:
        return self.minutes * self.ticks_per_minute


def settings(params: Mapping[str, Any], games: int = 1) -> list[Setting]:
    """One checked setting a game. Each of `params` is one value, or an array with one a game."""
    rows = VALUES.table(params, games)[list(Setting._fields)].tolist()
    checked = [Setting(*row) for row in rows]
    moves = max((setting.enemies * setting.ticks for setting in checked), default=0)
    if moves > MAX_ENEMY_MOVES:
        raise ValueError(
            f"enemies: a trial would take {moves:,} enemy moves, and the limit is "
            f"{MAX_ENEMY_MOVES:,}; lower enemies, minutes, game_speed or tick_rate"
        )
    return checked


def check(params: Mapping[str, Any]) -> None:
    """Raise ValueError, starting with the name at fault, unless `params` can be played."""
    settings(params)
