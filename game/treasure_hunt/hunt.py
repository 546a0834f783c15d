"""One game that can be paused and looked at, for replays and live play."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.core.records import records
from game.core.values import seed_array
from game.treasure_hunt.clock import NEVER
from game.treasure_hunt.grid import BY_SIGNS
from game.treasure_hunt.hero import BY_PLAN
from game.treasure_hunt.layout import layout_for
from game.treasure_hunt.maps import Position
from game.treasure_hunt.pathfinding import block_zone, forget, new_search
from game.treasure_hunt.rules import play_games
from game.treasure_hunt.state import DETOUR, NO_ROUTE, Score, new_memory
from game.treasure_hunt.survey import UNREACHABLE, survey
from game.treasure_hunt.values import VALUES


class LiveMonster(NamedTuple):
    number: int
    position: Position
    health: int
    hunting: bool  # Chasing or fighting the hero.


class Hunt:
    """A game at tick 0. Call `advance` until it is `over`.

    Positions are (row, column), and grids are [height, width]. `layout` has the map's `floor`,
    `sections`, `start`, `treasure` and `respawn`; `values` has every value, defaults included.
    """

    def __init__(self, params: Mapping[str, Any], seed: int) -> None:
        self._settings, self.layout = VALUES.table(params), layout_for(params)
        self.values = {**VALUES.defaults, **params}
        self._setting = self._settings[0]
        self.layout.check_room(enemies := int(self._setting["enemies"]))
        self.tick = 0
        self._dungeon, self._seeds = survey(self.layout), seed_array([seed])
        self._memory = new_memory(self._dungeon, enemies)
        self._hero = self._memory.world[0]["hero"]
        self._scores = records(Score, 1)
        self._scratch = new_search(len(self._dungeon.moves))
        self._play(BY_PLAN)

    def advance(self, ticks: int = 10, steer: tuple[int, int] | None = None) -> None:
        """Play every turn that begins in the next `ticks` ticks.

        `steer` is the (row, column) step that a person asks for, such as (-1, 0) for north or
        (0, 0) for none. A steered hero never plans, but still fights what is beside it.
        """
        if not self.over:
            self.tick = min(self.tick + int(ticks), NEVER)
            self._play(BY_PLAN if steer is None else int(BY_SIGNS[tuple(np.sign(steer) + 1)]))

    def _play(self, steering: int) -> None:
        game = self._memory, self._dungeon, self._settings, self._seeds, self._scores
        play_games(*game, self.tick, steering)

    @property
    def over(self) -> bool:
        return not self._memory.world[0]["playing"]

    @property
    def score(self) -> dict[str, int]:
        """The metrics. `health`, `won` and `ticks` are 0 until the game is over."""
        return dict(zip(self._scores.dtype.names, self._scores.item(), strict=True))

    @property
    def hero(self) -> Position:
        return self._position(self._hero["place"]["cell"])

    @property
    def health(self) -> int:
        return max(int(self._hero["health"]), 0)

    @property
    def monsters(self) -> list[LiveMonster]:
        (row, column), out_of_range = self.hero, int(self._memory.world[0]["out_of_range"])
        live = []
        for number, monster in enumerate(self._memory.monsters):
            if monster["health"] > 0:
                position = self._position(monster["place"]["cell"])
                hunting = (row - position[0]) ** 2 + (column - position[1]) ** 2 < out_of_range
                live.append(LiveMonster(number, position, int(monster["health"]), hunting))
        return live

    @property
    def route(self) -> list[Position]:
        """The cells still ahead on the hero's plan, the treasure last; empty without a plan."""
        route: list[Position] = []
        cell, kind = int(self._hero["place"]["cell"]), self._hero["route"]
        detour = iter(self._memory.search.route[self._hero["steps"] :])
        while kind != NO_ROUTE and cell != self._dungeon.treasure:
            direction = next(detour) if kind == DETOUR else self._dungeon.onward[cell]
            cell += self._dungeon.offsets[direction]
            route.append(self._position(cell))
        return route

    @property
    def wary(self) -> bool:
        """Whether health is below the threshold, so that the next plan will heed `zones`."""
        return bool(self.health < self._setting["health_threshold"])

    @property
    def zones(self) -> NDArray[np.bool_]:
        """The floor within the obstacle radius of a live monster, wary or not."""
        forget(self._scratch)
        radius = self._setting["obstacle_radius"]
        for _, (row, column), _, _ in self.monsters:
            block_zone(self._dungeon, self._scratch, row + 1, column + 1, radius)
        return self._grid(self._scratch.reached < self._scratch.zero) & self.layout.floor

    @property
    def cost_to_treasure(self) -> NDArray[np.float64]:
        """The search's heuristic: ticks from each cell with walls alone; NaN where cut off."""
        cost = self._grid(self._dungeon.cost)
        return np.where(cost == UNREACHABLE, np.nan, cost)

    def _grid(self, cells: NDArray[Any]) -> NDArray[Any]:
        return cells.reshape(-1, self._dungeon.stride)[1:-1, 1:-1]

    def _position(self, cell: int) -> Position:
        row, column = divmod(int(cell), self._dungeon.stride)
        return row - 1, column - 1
