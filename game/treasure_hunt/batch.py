"""Playing many games in one call of compiled code."""

import functools
import threading
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.core.records import dtype_of, records
from game.core.values import seed_array
from game.treasure_hunt.clock import NEVER
from game.treasure_hunt.grid import Dungeon
from game.treasure_hunt.hero import BY_PLAN
from game.treasure_hunt.layout import Layout, layout_for
from game.treasure_hunt.rules import play_games
from game.treasure_hunt.state import Memory, Score, new_memory
from game.treasure_hunt.survey import survey
from game.treasure_hunt.values import MARKS, VALUES

METRICS: tuple[str, ...] = dtype_of(Score).names or ()
PLACES = ("map", *MARKS)

_thread = threading.local()


def check(params: Mapping[str, Any]) -> None:
    """Raise ValueError, starting with the name at fault, unless a game can be played so."""
    enemies = int(VALUES.table(params)["enemies"][0])
    layout_for(params).check_room(enemies)


def play(params: Mapping[str, Any], seed: int) -> dict[str, int]:
    """One game's metrics. Values that `params` leaves out take their defaults."""
    return {name: int(column[0]) for name, column in play_batch(params, [seed]).items()}


def play_batch(params: Mapping[str, Any], seeds: Any) -> dict[str, NDArray[np.int64]]:
    """Each metric for each seed. A value is the same for all games, or an array with one each."""
    seeds = seed_array(seeds)
    settings = VALUES.table(params, len(seeds))
    scores = records(Score, len(seeds))
    for layout, games in _by_layout(params, len(seeds)):
        scores[games] = _play_on(layout, settings[games], seeds[games])
    return {name: scores[name] for name in METRICS}


def _by_layout(params: Mapping[str, Any], count: int) -> Iterator[tuple[Layout, Any]]:
    """Each layout that `params` asks for, with an index of the games that are played on it."""
    tuned = {name: params[name].tolist() for name in PLACES if _is_tuned(params.get(name))}
    if not tuned:
        yield layout_for(params), slice(None)
        return
    for name, column in tuned.items():
        if len(column) != count:
            raise ValueError(f"{name}: give one value a seed ({count}), not {len(column)}")
    groups: dict[tuple[str, ...], list[int]] = {}
    for game, key in enumerate(zip(*(map(repr, column) for column in tuned.values()), strict=True)):
        groups.setdefault(key, []).append(game)
    for games in groups.values():
        chosen = {name: column[games[0]] for name, column in tuned.items()}
        yield layout_for({**params, **chosen}), np.array(games)


def _is_tuned(given: Any) -> bool:
    """Whether `given` has a value for each game. A flat array of numbers is one position."""
    return isinstance(given, np.ndarray) and (given.ndim > 1 or given.dtype.kind in "OUT")


def _play_on(layout: Layout, settings: Any, seeds: NDArray[np.int64]) -> Any:
    enemies = int(settings["enemies"].max(initial=0))
    layout.check_room(enemies)
    if not hasattr(_thread, "prepare"):
        _thread.prepare = functools.lru_cache(maxsize=4)(_prepare)
    scores = records(Score, len(seeds))
    memory, dungeon = _thread.prepare(layout, enemies)
    play_games(memory, dungeon, settings, seeds, scores, NEVER, BY_PLAN)
    return scores


def _prepare(layout: Layout, enemies: int) -> tuple[Memory, Dungeon]:
    """What one thread needs in order to play on `layout`."""
    dungeon = survey(layout)
    return new_memory(len(dungeon.moves), enemies), dungeon
