"""Ant Hunter, after Courtney (2010): pheromone trails draw enemies to the player."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from game.ant_hunter.rules import SIMULATED, advance, start
from game.ant_hunter.state import Player, metrics_of, new_game
from game.ant_hunter.trial import Keys as Keys
from game.ant_hunter.trial import Trial as Trial
from game.ant_hunter.values import VALUES, settings
from game.core.records import records
from game.core.values import Metrics, seed_array

METRICS = ("kills", "deaths", "encounters", "kd_ratio", "squared_miss")
DEFAULTS = VALUES.defaults
RELEASES_GIL = True


def check(params: Mapping[str, Any]) -> None:
    """Raise ValueError, starting with the name at fault, unless `params` can be played."""
    settings(params)


def play(params: Mapping[str, Any], seed: int) -> dict[str, float]:
    """The metrics of one trial by the simulated player."""
    return {name: float(column[0]) for name, column in play_batch(params, [seed]).items()}


def play_batch(params: Mapping[str, Any], seeds: Any) -> Metrics:
    """Each metric for each seed. A value is one number, or an array with one a seed."""
    seeds = seed_array(seeds)
    players, targets = records(Player, len(seeds)), np.empty(len(seeds))
    for index, setting in enumerate(settings(params, len(seeds))):
        game = new_game(setting)
        start(game, seeds[index])
        advance(game, setting.ticks, SIMULATED, SIMULATED)
        players[index], targets[index] = game.player, setting.target_deaths
    return metrics_of(players, targets)


def per_minute(params: Mapping[str, Any], seed: int) -> list[dict[str, int]]:
    """The thesis's log of one trial: `kills` and `deaths` in each minute."""
    trial = Trial(params, seed)
    trial.advance(trial.setting.ticks)
    return trial.minutes


def open_scene(params: Mapping[str, Any], seed: int, live: bool = False) -> Any:
    """One game to watch or, if `live`, to play. Only this imports the drawing code."""
    from game.ant_hunter.view import LiveTrialScene, TrialScene

    return (LiveTrialScene if live else TrialScene)(params, seed)
