"""The thesis's three groups as one fitness function, for fitting the values that it leaves open.

It takes Ant Hunter's values, with `long_trail_length` and `short_trail_length` in place of
`trail_length`, and plays each seed once in each group.
"""

from collections.abc import Mapping
from typing import Any

from game import ant_hunter
from game.ant_hunter.values import LONG_TRAIL, SHORT_TRAIL, VALUES, settings
from game.core.values import Metrics, Values

_SHARED = {name: value for name, value in VALUES.declared.items() if name != "trail_length"}
_VALUES = Values(_SHARED | {"long_trail_length": LONG_TRAIL, "short_trail_length": SHORT_TRAIL})

GROUPS = ("long", "short", "none")
COUNTS = ("kills", "deaths")
METRICS = tuple(f"{group}_{count}" for group in GROUPS for count in COUNTS)
DEFAULTS = _VALUES.defaults
RELEASES_GIL = True


def check(params: Mapping[str, Any]) -> None:
    """Raise ValueError, starting with the name at fault, unless `params` can be played."""
    _table(params, 1)
    settings({name: value for name, value in params.items() if name in _SHARED})


def play_batch(params: Mapping[str, Any], seeds: Any) -> Metrics:
    """Each group's kills and deaths, for each seed."""
    table = _table(params, len(seeds))
    shared = {name: table[name] for name in params if name in _SHARED}
    lengths = (table["long_trail_length"], table["short_trail_length"], 0)
    metrics: Metrics = {}
    for group, length in zip(GROUPS, lengths, strict=True):
        played = ant_hunter.play_batch(shared | {"trail_length": length}, seeds)
        metrics |= {f"{group}_{count}": played[count] for count in COUNTS}
    return metrics


def _table(params: Mapping[str, Any], games: int) -> Any:
    if "trail_length" in params:
        raise ValueError(
            "trail_length: each group has its own; give long_trail_length and short_trail_length"
        )
    return _VALUES.table(params, games)
