"""What the test shows of the requirements, and what that means for the choice of an answer."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from evo.problem.objective import Objective
from evo.study.targets import band_verdict
from evo.study.tested import Tested

Verdicts = dict[str, dict[str, Any]]

NEAR = 0.01  # a mean without noise is just inside a band within this share of itself from its end
WORST_FIRST = ("missed", "undecided", "met")
MEETS, NEARER = "meets requirements", "nearer the requirements"
BREAKS, NO_NEARER, NO_NEED = "breaks requirements", "no nearer", "no change needed"


def band_verdicts(objective: Objective, tested: Tested, row: int) -> Verdicts:
    """For each of the objective's bands, whether this setting's mean lies in it."""
    metrics, games = tested.estimates(row), tested.finished.shape[1]
    return {
        name: band_verdict(band, metrics.get(name), games) for name, band in tested.bands.items()
    }


def by_requirement(objective: Objective, verdicts: Verdicts) -> Verdicts:
    """With the verdicts of a requirement on every scenario gathered under its name."""
    gathered = {}
    for name, parts in objective.requirements.items():
        if parts == [name]:
            gathered[name] = verdicts[name]
            continue
        parts = [part for part in parts if part in verdicts]
        each = {objective.sources[part].scenario: verdicts[part] for part in parts}
        worst = min((verdict["verdict"] for verdict in each.values()), key=WORST_FIRST.index)
        band = verdicts[parts[0]]["band"]
        gathered[name] = {"band": band, "verdict": worst, "reached": worst == "met"}
        needed = max(verdict.get("games_needed", 0) for verdict in each.values())
        if worst == "undecided" and needed:
            gathered[name]["games_needed"] = needed
        gathered[name]["scenarios"] = each
    return gathered


def each_band(requirements: Mapping[str, Any]) -> Verdicts:
    """The inverse of `by_requirement`: a verdict for each required metric, such as `cave.win`."""
    bands: Verdicts = {}
    for name, verdict in requirements.items():
        parts = {f"{label}.{name}": each for label, each in verdict.get("scenarios", {}).items()}
        bands |= parts or {name: verdict}
    return bands


def in_conflict(objective: Objective, tested: Tested, row: int) -> list[str]:
    """The bands that hold back a setting which misses one: those that it is outside or just in.

    The search makes the sum of squared misses as small as it can, which shares a miss out among
    all the bands that pull against each other.
    """
    verdicts, metrics = band_verdicts(objective, tested, row), tested.estimates(row)
    if not any(each["verdict"] == "missed" for each in verdicts.values()):
        return []

    def is_pressed(name: str) -> bool:
        (least, most), tested = objective.bands[name], metrics[name]
        mean, width = tested["mean"], (tested["high"] or 0) - (tested["low"] or 0)
        return min(mean - least, most - mean) < min(
            2 * width + NEAR * abs(mean), (most - least) / 4
        )

    return [name for name in verdicts if name in metrics and is_pressed(name)]


def overruling(objective: Objective, tested: Tested, answer: int) -> str | None:
    """The verdict on the answer against the defaults; None if the objective is to decide."""
    ours, theirs = (band_verdicts(objective, tested, row) for row in (answer, -1))
    (our_least, our_miss, our_most), (their_least, their_miss, _) = (
        _misses(objective, tested, row) for row in (answer, -1)
    )
    we_meet, they_meet = (all(v["reached"] for v in each.values()) for each in (ours, theirs))
    if they_meet and objective.is_least_change:
        return NO_NEED
    if we_meet and not they_meet and (their_miss or objective.is_least_change):
        return MEETS
    if our_most < their_least or (their_least and not our_least and our_miss < their_miss):
        return NEARER
    if our_miss > their_miss and (our_least or they_meet):
        return BREAKS if not their_least else NO_NEARER
    if any(ours[name]["verdict"] == "missed" != theirs[name]["verdict"] for name in ours):
        return BREAKS
    return NO_NEARER if objective.is_least_change else None


def _misses(objective: Objective, tested: Tested, row: int) -> list[float]:
    """The sum of squared misses: the least within the intervals, at the means, and the most."""
    metrics, total = tested.estimates(row), np.zeros(3)
    for name, (least, most) in tested.bands.items():
        if (estimate := metrics.get(name)) is None or estimate["low"] is None:
            return [0.0, math.inf, math.inf]
        low, mean, high = np.array([estimate["low"], estimate["mean"], estimate["high"]], float)
        misses = np.maximum(least - np.array([high, mean, low]), np.array([low, mean, high]) - most)
        spread = np.nanstd(tested.scores[name]) or 1.0
        total += (np.maximum(misses, 0) / spread) ** 2
    return list(total.tolist())
