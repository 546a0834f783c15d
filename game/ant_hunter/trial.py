"""One game of Ant Hunter, stepped from Python: for replays, live play and per-minute counts."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from game.ant_hunter.compass import BY_SIGNS
from game.ant_hunter.rules import SIMULATED, advance, start
from game.ant_hunter.state import metrics_of, new_game
from game.ant_hunter.values import settings
from game.core.values import seed_array


class Keys(NamedTuple):
    """The keys held down, each pair as (right - left, down - up).

    Lasers fly only along a row or a column. Asked for both, the gun fires along the row.
    """

    move: tuple[int, int] = (0, 0)
    fire: tuple[int, int] = (0, 0)

    def directions(self) -> tuple[int, int]:
        across, down = self.fire
        return _direction(*self.move), _direction(across, 0 if across else down)


def _direction(dx: int, dy: int) -> int:
    return int(BY_SIGNS[int(np.sign(dy)) + 1, int(np.sign(dx)) + 1])


class Trial:
    """A game at its first tick. The arrays that it shows are live: read them, never write.

    Attributes:
        setting: every value, by name, and `ticks` and `ticks_per_minute`.
        player: the `state.Player` record.
        enemies: `state.Enemy` records, such as `enemies["body"]["x"]` and `enemies["state"]`.
        pheromones: the grid, with `strengths()` and `directions()`.
        minutes: the kills and deaths in each minute that has ended.
    """

    def __init__(self, params: Mapping[str, Any], seed: int) -> None:
        (self.setting,) = settings(params)
        self._game = new_game(self.setting)
        self.player: Any = self._game.player
        self.enemies = self._game.enemies
        self.pheromones = self._game.pheromones
        self.minutes: list[dict[str, int]] = []
        start(self._game, seed_array([seed])[0])

    def advance(self, ticks: int = 1, keys: Keys | None = None) -> None:
        """Play `ticks` ticks, or until the end. Without `keys`, the simulated player plays."""
        move, shot = (SIMULATED, SIMULATED) if keys is None else keys.directions()
        minute = self.setting.ticks_per_minute
        end = min(self.tick + ticks, self.setting.ticks)
        while self.tick < end:
            stretch = min(end - self.tick, minute - self.tick % minute)
            advance(self._game, int(stretch), move, shot)
            if self.tick % minute == 0:
                self.minutes.append(self.this_minute)

    @property
    def this_minute(self) -> dict[str, int]:
        """The kills and deaths since the last of `minutes` ended."""
        return {
            name: int(self.player[name]) - sum(minute[name] for minute in self.minutes)
            for name in ("kills", "deaths")
        }

    @property
    def tick(self) -> int:
        return int(self._game.world.tick)

    @property
    def over(self) -> bool:
        return self.tick >= self.setting.ticks

    @property
    def score(self) -> dict[str, float]:
        """The metrics so far. At the end they are what `play` returns for this seed."""
        metrics = metrics_of(self.player, self.setting.target_deaths)
        return {name: float(value) for name, value in metrics.items()}

    @property
    def lasers(self) -> Any:
        """The `state.Laser` records in flight."""
        return self._game.lasers[: self._game.world.lasers_flying]

    @property
    def trail_length(self) -> int:
        """The length of new trails, which the controller may have changed."""
        return int(self._game.controller.trail_length)
