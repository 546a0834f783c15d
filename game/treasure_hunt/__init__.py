"""Treasure Hunt, after Aparicio and Deza: an A* hero against semi-stochastic monsters."""

import functools
import threading
from collections.abc import Mapping
from typing import Any

from game.core.records import dtype_of, records
from game.core.values import Metrics, seed_array
from game.treasure_hunt.clock import NEVER
from game.treasure_hunt.hero import BY_PLAN
from game.treasure_hunt.hunt import Hunt as Hunt
from game.treasure_hunt.layout import Layout, layout_for, layouts_for
from game.treasure_hunt.rules import play_games
from game.treasure_hunt.state import Memory, Score, new_memory
from game.treasure_hunt.survey import survey
from game.treasure_hunt.values import VALUES

METRICS: tuple[str, ...] = dtype_of(Score).names or ()
DEFAULTS = VALUES.defaults
RELEASES_GIL = True


def check(params: Mapping[str, Any]) -> None:
    """Raise ValueError, starting with the name at fault, unless a game can be played so."""
    enemies = int(VALUES.table(params)["enemies"][0])
    layout_for(params).check_room(enemies)


def explain(params: Mapping[str, Any]) -> str | None:
    """Why every game with these values is lost, if the map is the cause."""
    dungeon, health = survey(layout_for(params)), VALUES.table(params)["hero_health"][0]
    cell, steps = dungeon.start, 0
    while cell != dungeon.treasure:
        cell, steps = cell + dungeon.offsets[dungeon.onward[cell]], steps + 1
    if steps < health:
        return None
    return (
        f"The route to the treasure has {steps:,} steps, which cost 1 health each, and "
        f"hero_health is {health:,}. Raise hero_health above {steps:,}."
    )


def play(params: Mapping[str, Any], seed: int) -> dict[str, int]:
    """One game's metrics. Values that `params` leaves out take their defaults."""
    return {name: int(column[0]) for name, column in play_batch(params, [seed]).items()}


def play_batch(params: Mapping[str, Any], seeds: Any) -> Metrics:
    """Each metric for each seed. A value is the same for all games, or an array with one each."""
    seeds = seed_array(seeds)
    settings = VALUES.table(params, len(seeds))
    scores = records(Score, len(seeds))
    for layout, games in layouts_for(params, len(seeds)):
        scores[games] = _play_on(layout, settings[games], seeds[games])
    return {name: scores[name] for name in METRICS}


def _play_on(layout: Layout, settings: Any, seeds: Any) -> Any:
    enemies = int(settings["enemies"].max(initial=0))
    layout.check_room(enemies)
    memory, scores = _memory_for(threading.get_ident(), layout, enemies), records(Score, len(seeds))
    play_games(memory, survey(layout), settings, seeds, scores, NEVER, BY_PLAN)
    return scores


@functools.lru_cache(maxsize=16)
def _memory_for(thread: int, layout: Layout, enemies: int) -> Memory:
    """Each thread reuses its own: on a large map, making it takes longer than a game."""
    return new_memory(survey(layout), enemies)


def open_scene(params: Mapping[str, Any], seed: int, live: bool = False) -> Any:
    """One game to watch or, if `live`, to play. Only this imports the drawing code."""
    from game.treasure_hunt.view import HuntScene, LiveHuntScene

    return (LiveHuntScene if live else HuntScene)(params, seed)
