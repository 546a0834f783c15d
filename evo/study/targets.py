"""Whether a tested mean lies in its band, and how many games would tell if that is still open."""

import math
from collections.abc import Mapping
from typing import Any

from evo.problem.objective import Goal
from evo.stats.intervals import Estimate

POWER = 1.43  # half-widths of an interval: a true difference this large is shown four times in five


def target_verdicts(goal: Goal, metrics: Mapping[str, Estimate]) -> dict[str, Any]:
    """For each target: its `band`, and whether the tested interval lies inside or outside it."""
    verdicts = {}
    for name, (least, most) in goal.bands.items():
        tested = metrics[name]
        mean, low, high = tested["mean"], tested["low"], tested["high"]
        assert low is not None
        assert high is not None
        is_met = least <= low and high <= most and "unsure" not in tested
        is_missed = high < least or most < low
        verdict = "met" if is_met else "missed" if is_missed else "undecided"
        verdicts[name] = {"target": goal.aims[name], "band": [least, most], "verdict": verdict}
        verdicts[name]["reached"] = is_met
        if verdict == "undecided" and least < most:
            # No number of games settles a mean on the very edge, so allow it some room.
            room = max(min(abs(mean - least), abs(mean - most)), (most - least) / 8)
            verdicts[name]["games_needed"] = games_to_show(room, (high - low) / 2, tested["games"])
    return verdicts


def games_to_show(size: float, reach: float, games: int) -> int:
    """How many games show a difference of `size`, if an interval has this `reach` after `games`."""
    needed = games * max((POWER * reach / size) ** 2, 2)
    return int(round(needed, 1 - math.floor(math.log10(needed))))
