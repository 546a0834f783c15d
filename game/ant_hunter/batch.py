"""Ant Hunter as a fitness function: whole trials by the simulated player."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.ant_hunter.rules import SIMULATED, advance
from game.ant_hunter.state import Player, new_game
from game.ant_hunter.values import settings
from game.core.records import records
from game.core.values import seed_array

METRICS = ("kills", "deaths", "encounters", "kd_ratio")

Metrics = dict[str, NDArray[np.float64]]


def play(params: Mapping[str, Any], seed: int) -> dict[str, float]:
    """The metrics of one trial."""
    return only_game(play_batch(params, [seed]))


def play_batch(params: Mapping[str, Any], seeds: Any) -> Metrics:
    """Each metric for each seed. A value is one number, or an array with one a seed."""
    seeds = seed_array(seeds)
    players = records(Player, len(seeds))
    for index, setting in enumerate(settings(params, len(seeds))):
        game = new_game(setting)
        advance(game, seeds[index], setting.ticks, SIMULATED, SIMULATED)
        players[index] = game.player
    return metrics_of(players)


def metrics_of(players: Any) -> Metrics:
    """The metrics of some `Player` records. With no death, `kd_ratio` is NaN."""
    kills, deaths = players["kills"].astype(float), players["deaths"].astype(float)
    ratio = kills / np.where(deaths > 0, deaths, np.nan)
    return dict(zip(METRICS, (kills, deaths, kills + deaths, ratio), strict=True))


def only_game(metrics: Metrics) -> dict[str, float]:
    """The metrics of a batch of one, as plain numbers."""
    return {name: float(values[0]) for name, values in metrics.items()}
