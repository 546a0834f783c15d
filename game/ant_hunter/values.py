"""Ant Hunter's named values. Sizes are pixels, trails are nodes, and times are game seconds.

Where the thesis is silent, the defaults are the answer of configs/ant_hunter_calibrate.yaml.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from game.ant_hunter.pheromones import MAX_STRENGTH
from game.core.values import Values, number

MAX_ENEMY_MOVES = 1_000_000_000


class Setting(NamedTuple):
    """One game's values; docs/ant-hunter.md gives their meanings.

    A tuple rather than a record, so that compiled loops know that nothing in it changes.
    """

    minutes: int = number(5, 1, 120)
    game_speed: int = number(4, 1, 16)
    tick_rate: int = number(30, 1, 240)
    arena_size: int = number(860, 50, 4000)
    enemies: int = number(7, 0, 1000)
    enemy_size: float = number(17.5, 1, 200)
    enemy_speed: float = number(58.5, 0, 2000)
    sight: float = number(270.0, 0, 6000)
    respawn_delay: float = number(4.1, 0, 3600)
    spawn_clearance: float = number(215.0, 0, 6000)
    player_size: float = number(17.5, 1, 200)
    player_speed: float = number(116.0, 0, 2000)
    aim_tolerance: float = number(5.0, 0, 200)
    skill: float = number(1.0, 0, 1)
    stress: float = number(0.0, 0, 1)
    laser_speed: float = number(240.0, 1, 100_000)
    laser_range: float = number(345.0, 1, 4000)
    laser_cooldown: float = number(0.47, 0, 3600)
    node_size: int = number(55, 4, 400)
    trail_length: int = number(12, 0, 200)
    trail_strength: float = number(9.0, 0, MAX_STRENGTH)
    fade_rate: float = number(0.05, 0, 1000)
    target_death_rate: float = number(1.5, 0, 1000)
    integral_gain: float = number(0.0, 0, 1000)
    proportional_gain: float = number(0.0, 0, 1000)
    skill_gain: float = number(0.0, 0, 1000)
    rate_memory: float = number(60.0, 1, 3600)
    max_trail_length: int = number(15, 0, 200)

    @property
    def ticks_per_minute(self) -> int:
        return 60 * self.game_speed * self.tick_rate

    @property
    def ticks(self) -> int:
        return self.minutes * self.ticks_per_minute

    @property
    def target_deaths(self) -> float:
        """In a whole trial."""
        return self.target_death_rate * self.minutes * self.game_speed


VALUES = Values(Setting._field_defaults)
LONG_TRAIL = Setting._field_defaults["trail_length"]
SHORT_TRAIL = LONG_TRAIL._replace(default=8)


def settings(params: Mapping[str, Any], games: int = 1) -> list[Setting]:
    """One checked setting a game. Each of `params` is one value, or an array with one a game."""
    checked = [Setting(*row) for row in VALUES.table(params, games).tolist()]
    moves = max((setting.enemies * setting.ticks for setting in checked), default=0)
    if moves > MAX_ENEMY_MOVES:
        raise ValueError(
            f"enemies: a trial would take {moves:,} enemy moves, and the limit is "
            f"{MAX_ENEMY_MOVES:,}; lower enemies, minutes, game_speed or tick_rate"
        )
    return checked
