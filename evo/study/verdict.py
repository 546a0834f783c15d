"""What the test games show: the parts of `result.json` that judge the answer."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from evo.core.arrays import Floats
from evo.core.errors import RunError
from evo.problem.objective import Objective
from evo.problem.table import Games
from evo.stats.intervals import Estimate, estimates, paired_difference

TARGET_TOLERANCE = 0.05


class NoAnswer(RunError):
    """The run came to its end with nothing to report, and resuming it would not help."""


def require_an_answer(test: Games) -> None:
    """An answer that failed every test game has only the score for failures to show."""
    games = test.request.seeds.shape[1]
    if all(game in test.failed for game in range(games)):
        raise NoAnswer(
            f"there is no answer, for the best setting failed every test game: "
            f"{test.failed[0]}\nFailed games keep their score in the log, so mend the "
            "game or worsen failures.score, and start a new run."
        )


def failure_counts(blocks: Sequence[Games]) -> dict[str, Any]:
    """How many games were `scored` as failed or `retried`, and the commonest `reasons`."""
    reasons = Counter(why for block in blocks for _, why in sorted(block.failed.items()))
    retried = sum(len(block.retries) for block in blocks)
    return {"scored": reasons.total(), "retried": retried, "reasons": dict(reasons.most_common(5))}


def judge(test: Games, objective: Objective, with_defaults: bool) -> dict[str, Any]:
    """Row 0 of the test is the answer. Any more are the rest of a front, and last the defaults."""
    settings: list[dict[str, Any]] = [
        {"values": values, "metrics": estimates(test.scores(row, objective.metrics))}
        for row, values in enumerate(test.request.settings())
    ]
    verdict = {"best": settings[0]["values"], "metrics": settings[0]["metrics"]}
    if with_defaults:
        verdict["defaults"] = settings.pop()
    if len(objective.goals) > 1:
        return verdict | {"front": settings}
    if with_defaults:
        games = objective.stack(test.metrics)
        verdict["defaults"] |= _gain(objective, games[0], games[-1])
    if targets := objective.goals[0].target:
        verdict["targets"] = {
            name: {"target": target, "reached": _reached(verdict["metrics"][name], target)}
            for name, target in targets.items()
        }
    return verdict


def _gain(objective: Objective, answer: Floats, defaults: Floats) -> dict[str, Any]:
    """By how much the answer is the better one, from games (games, metrics) on the same seeds."""
    goal = objective.goals[0]
    if goal.target:
        gain = paired_difference(
            pseudo_values(objective, answer), pseudo_values(objective, defaults)
        )
    else:
        higher, lower = (answer, defaults) if goal.sign > 0 else (defaults, answer)
        gain = paired_difference(higher[:, 0], lower[:, 0])
    verdict = "gain" if gain["low"] > 0 else "loss" if gain["high"] < 0 else "no gain shown"
    return {"gain": gain, "verdict": verdict}


def pseudo_values(objective: Objective, games: Floats) -> Floats:
    """Jackknife pseudo-values: their mean is the fitness, and their spread gives its error."""
    left_out = objective.fitness((games.sum(axis=0) - games) / (len(games) - 1))
    return objective.fitness(games.mean(axis=0)) + (len(games) - 1) * (np.mean(left_out) - left_out)


def _reached(tested: Estimate, target: float) -> bool:
    low, high = tested["low"], tested["high"]
    inside = low is not None and high is not None and low <= target <= high
    return inside or abs(tested["mean"] - target) <= TARGET_TOLERANCE * abs(target)
