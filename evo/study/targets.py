"""Whether a tested mean lies in its band, and how many games would tell if that is still open."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from evo.problem.goal import Goal
from evo.stats.intervals import Estimate

POWER = 1.43  # half-widths of an interval: a true difference this large is shown four times in five
UNSURE_WIDTHS = 20  # a heuristic: an unsure interval must lie so many of its widths inside a band


def target_verdicts(goal: Goal, metrics: Mapping[str, Estimate], games: int) -> dict[str, Any]:
    """For each target: its `band`, and whether the tested interval lies inside or outside it."""
    return {
        name: {"target": goal.aims[name], **band_verdict(band, metrics[name], games)}
        for name, band in goal.bands.items()
    }


def band_verdict(band: Sequence[float], tested: Estimate | None, games: int) -> dict[str, Any]:
    """The `verdict` on a mean from a test of so many `games`. An open end of the band is None."""
    least, most = band
    found = {"band": [end if math.isfinite(end) else None for end in band]}
    if tested is None or tested["low"] is None or tested["high"] is None:
        return found | {"verdict": "undecided", "reached": False}
    mean, low, high = tested["mean"], tested["low"], tested["high"]
    leeway = UNSURE_WIDTHS * (high - low) * ("unsure" in tested)
    is_met = least <= low - leeway and high + leeway <= most and (leeway or "unsure" not in tested)
    is_missed = high < least or most < low
    verdict = "met" if is_met else "missed" if is_missed else "undecided"
    needed = {}
    if verdict == "undecided" and least < most:
        # No number of games settles a mean on the very edge, so allow it some room.
        least_room = (most - least) / 8 if math.isfinite(most - least) else (high - low) / 4
        room = max(min(abs(mean - least), abs(mean - most)), least_room) or 1.0
        needed = {"games_needed": games_to_show(room, (high - low) / 2, games)}
    return found | {"verdict": verdict, "reached": bool(is_met)} | needed


def games_to_show(size: float, reach: float, games: int) -> int:
    """How many games show a difference of `size`, if an interval has this `reach` after `games`."""
    needed = games * max((POWER * reach / size) ** 2, 2)
    return int(round(needed, 1 - math.floor(math.log10(needed))))
