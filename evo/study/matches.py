"""What pairs of games show of a setting, in Elo, and what that means for a run's answer."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from evo.core.arrays import Floats
from evo.stats.elo import elo, pentanomial

OWN = (
    "metrics",
    "elo",
    "record",
    "first_player_advantage",
    "failure_rate",
    "scenarios",
    "tuned",
    "gap",
)
"""The fields of a result that are about the tested setting."""


def whole_pairs(pairs: Floats) -> Floats:
    """Of (pairs, 2), those in which neither game failed."""
    return np.asarray(pairs[np.isfinite(pairs).all(axis=1)])


def record(pairs: Floats) -> dict[str, Any]:
    """The counts of results in whole pairs. Any score above a half is a win."""
    pairs = whole_pairs(pairs)
    wins, draws, losses = (int(each.sum()) for each in (pairs > 0.5, pairs == 0.5, pairs < 0.5))
    counts = pentanomial(pairs.mean(axis=1)) if len(pairs) else [0] * 5
    return {"wins": wins, "draws": draws, "losses": losses, "pentanomial": counts}


def first_player_advantage(pairs: Floats) -> Mapping[str, Any]:
    """The Elo of the first seat. It is too small between players of very unequal strength."""
    first, second = whole_pairs(pairs).T
    return elo((first + 1 - second) / 2)


def match_figures(pairs: Floats) -> dict[str, Any]:
    """A setting's `elo`, its `record` and the `first_player_advantage`, from (pairs, 2)."""
    if not len(whole := whole_pairs(pairs)):
        return {}
    return {
        "elo": elo(whole.mean(axis=1)),
        "record": record(whole),
        "first_player_advantage": first_player_advantage(whole),
    }


def against_the_defaults(
    result: Mapping[str, Any], defaults: Mapping[str, Any], pairs: Floats
) -> dict[str, Any]:
    """The result of a test whose opponent was the defaults. Their own figures need no game.

    A gain must stand even if the failed games are counted as losses.
    """
    score, lead = result["metrics"]["score"], result["elo"]
    if (lead["low"] or 0) > 0:
        at_worst = elo(np.nan_to_num(pairs).mean(axis=1))
        verdict = "gain" if (at_worst["low"] or 0) > 0 else "more failures"
    else:
        verdict = "loss" if (lead["high"] or 0) < 0 else "no gain shown"
    half = {"mean": 0.5, "sd": None, "low": 0.5, "high": 0.5, "games": 0}
    even = {"metrics": {"score": half}, "elo": {"mean": 0.0, "low": 0.0, "high": 0.0}}
    gain = {key: score[key] - 0.5 for key in ("mean", "low", "high")}
    judged = {
        "defaults": {"values": defaults, **even, "gain": gain, "verdict": verdict},
        "effect_shown": result["effect_shown"] or verdict in ("gain", "loss"),
    }
    if verdict == "gain":
        return {**result, **judged}
    tried = {"values": result["best"]} | {key: result[key] for key in OWN if key in result}
    rest = {key: value for key, value in result.items() if key not in OWN}
    return rest | {"best": defaults, **even, **judged, "challenger": tried}
