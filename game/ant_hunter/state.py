"""Everything that a game of Ant Hunter holds."""

from typing import Any, NamedTuple

import numpy as np

from game.ant_hunter.compass import Body
from game.ant_hunter.pheromones import Pheromones, new_pheromones
from game.ant_hunter.values import Setting
from game.core.records import new_record, records
from game.core.streams import Stream
from game.core.values import Metrics

SEARCHING, ATTACKING, DEAD = range(3)
NO_NODE = -1
MAX_LASERS = 16
PATH_NODES = 256  # A power of two, above the longest trail that the values allow.


class Enemy:
    body: Body
    state: int
    respawn_tick: float
    path_length: int  # Nodes entered since it last began to search.
    node: int  # The last of them, or NO_NODE.


class Laser:
    body: Body
    direction: int
    range_left: float


class Player:
    body: Body
    ready_tick: float
    kills: int
    deaths: int


class Controller:
    trail_length: int  # The length in force.
    base_length: float
    death_rate: float
    deaths_seen: int


class World:
    tick: int
    lasers_flying: int
    placement: Stream
    searching: Stream
    walking: Stream
    aiming: Stream


class State(NamedTuple):
    setting: Setting
    world: World
    player: Player
    controller: Controller
    pheromones: Pheromones
    enemies: Any  # Enemy[enemies]
    paths: Any  # Nodes, [enemies, PATH_NODES]. Each row is a ring.
    lasers: Any  # Laser[MAX_LASERS], those in flight first.


def new_game(setting: Setting) -> State:
    """Room for one game; `rules.start` sets it up."""
    return State(
        setting,
        new_record(World),
        new_record(Player),
        new_record(Controller),
        new_pheromones(setting.arena_size, setting.node_size),
        records(Enemy, setting.enemies),
        np.zeros((setting.enemies, PATH_NODES), np.int32),
        records(Laser, MAX_LASERS),
    )


def metrics_of(players: Any, target_deaths: Any) -> Metrics:
    """The metrics of a `Player` record, or an array of them. With no death, `kd_ratio` is NaN."""
    kills, deaths = players["kills"].astype(float), players["deaths"].astype(float)
    return {
        "kills": kills,
        "deaths": deaths,
        "encounters": kills + deaths,
        "kd_ratio": kills / np.where(deaths > 0, deaths, np.nan),
        "squared_miss": np.square((deaths - target_deaths) / np.maximum(target_deaths, 1)),
    }
