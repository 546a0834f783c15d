"""Three players of different skill as one fitness function, for tuning the controller.

It takes Ant Hunter's values but `skill` and `stress`, and plays each seed once with each player.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from game import ant_hunter
from game.ant_hunter.values import VALUES, settings
from game.core.values import Metrics, Values

PLAYERS = {
    "weak": {"skill": 0.3, "stress": 0.3},
    "middling": {"skill": 0.5, "stress": 0.2},
    "strong": {"skill": 0.95, "stress": 0.05},
}
_VALUES = Values(
    {name: value for name, value in VALUES.declared.items() if name not in PLAYERS["weak"]}
)

METRICS = (*(f"{name}_deaths" for name in PLAYERS), "squared_miss")
DEFAULTS = _VALUES.defaults
RELEASES_GIL = True


def check(params: Mapping[str, Any]) -> None:
    """Raise ValueError, starting with the name at fault, unless `params` can be played."""
    _VALUES.table(params)
    settings(params)


def play_batch(params: Mapping[str, Any], seeds: Any) -> Metrics:
    """Each player's deaths, and the mean square of their relative misses of the target."""
    table = _VALUES.table(params, len(seeds))
    wanted = table["target_death_rate"] * table["minutes"] * table["game_speed"]
    deaths = [ant_hunter.play_batch({**params, **who}, seeds)["deaths"] for who in PLAYERS.values()]
    misses = (np.array(deaths) - wanted) / np.maximum(wanted, 1)
    return dict(zip(METRICS, (*deaths, np.mean(misses**2, axis=0)), strict=True))
