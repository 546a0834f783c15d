"""The thesis's first experiment: ants wander from a source, and those that arrive mark the goal."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from game.ant_hunter.compass import Body, walk
from game.ant_hunter.pheromones import (
    MAX_STRENGTH,
    Pheromones,
    choose_direction,
    fade,
    lay_rays,
    new_pheromones,
    node_of,
)
from game.core.compiled import kernel
from game.core.records import new_record, records
from game.core.streams import Stream, seed_stream
from game.core.values import Metrics, Values, number, seed_array


class Setting(NamedTuple):
    grid_size: int = number(40, 4, 1000)
    ants: int = number(100, 1, 10_000)
    max_ticks: int = number(3000, 1, 100_000)
    trail_length: int = number(8, 0, 1000)
    trail_strength: float = number(9.0, 0, MAX_STRENGTH)
    fade_per_tick: float = number(0.1, 0, MAX_STRENGTH)


VALUES = Values(Setting._field_defaults)
DEFAULTS = VALUES.defaults
METRICS = ("arrived", "search_ticks")
RELEASES_GIL = True


class Ant:
    body: Body
    arrived: int


class World:
    tick: int
    arrived: int
    moves: int
    goal: Body
    stream: Stream


@kernel
def start(world: World, seed: int) -> None:
    seed_stream(world.stream, seed, 0)


@kernel
def advance(setting: Setting, world: World, ants: Any, pheromones: Pheromones, ticks: int) -> None:
    """Play `ticks` ticks, or until every ant has arrived."""
    for _ in range(ticks):
        if world.arrived == len(ants):
            break
        world.tick += 1
        for index in range(len(ants)):
            if not ants[index].arrived:
                forage(setting, world, ants[index], pheromones)
        fade(pheromones, setting.fade_per_tick)


@kernel
def forage(setting: Setting, world: World, ant: Ant, pheromones: Pheromones) -> None:
    """Move one square. An ant that reaches the goal leaves, and lays rays that point at it."""
    direction = choose_direction(pheromones, node_of(pheromones, ant.body), world.stream)
    walk(ant.body, direction, 1.0, setting.grid_size)
    world.moves += 1
    if ant.body.x == world.goal.x and ant.body.y == world.goal.y:
        ant.arrived = True
        world.arrived += 1
        lay_rays(pheromones, world.goal, setting.trail_length, setting.trail_strength)


class Foraging:
    """One demonstration, stepped from Python. Its arrays are live: read them, never write.

    Attributes:
        source, goal: squares, as (x, y).
        ants: `Ant` records, such as `ants["body"]["x"]` and `ants["arrived"]`.
        pheromones: the grid, with one node a square.
    """

    def __init__(self, params: Mapping[str, Any], seed: int) -> None:
        self.setting = Setting(*VALUES.table(params).item())
        size = self.setting.grid_size
        self.source, self.goal = (size // 4, size // 2), (3 * size // 4, size // 2)
        self.ants = records(Ant, self.setting.ants)
        self.ants["body"] = self.source
        self.pheromones = new_pheromones(size, 1)
        self._world = new_record(World)
        self._world["goal"] = self.goal
        start(self._world, seed_array([seed])[0])

    def advance(self, ticks: int = 1) -> None:
        """Play `ticks` ticks, or until the end."""
        ticks = int(max(min(ticks, self.setting.max_ticks - self.tick), 0))
        advance(self.setting, self._world, self.ants, self.pheromones, ticks)

    @property
    def tick(self) -> int:
        return int(self._world.tick)

    @property
    def over(self) -> bool:
        return self.tick == self.setting.max_ticks or bool(self.ants["arrived"].all())

    @property
    def score(self) -> dict[str, float]:
        """The metrics so far. At the end they are what `play` returns for this seed."""
        arrived, moves = int(self._world.arrived), int(self._world.moves)
        return {"arrived": float(arrived), "search_ticks": moves / self.setting.ants}


def check(params: Mapping[str, Any]) -> None:
    """Raise ValueError, starting with the name at fault, unless `params` can be played."""
    VALUES.table(params)


def play(params: Mapping[str, Any], seed: int) -> dict[str, float]:
    """The metrics of one demonstration."""
    foraging = Foraging(params, seed)
    foraging.advance(foraging.setting.max_ticks)
    return foraging.score


def play_batch(params: Mapping[str, Any], seeds: Any) -> Metrics:
    """Each metric for each seed. A value is one number, or an array with one a seed."""
    seeds = seed_array(seeds)
    rows = VALUES.table(params, len(seeds)).tolist()
    scores = [
        play(dict(zip(DEFAULTS, row, strict=True)), seed)
        for row, seed in zip(rows, seeds, strict=True)
    ]
    return {name: np.array([score[name] for score in scores]) for name in METRICS}


def open_scene(params: Mapping[str, Any], seed: int) -> Any:
    """One demonstration to watch. Only this imports the drawing code."""
    from game.ant_hunter.view_foraging import ForagingScene

    return ForagingScene(params, seed)
