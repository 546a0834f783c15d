"""What the test games show: the parts of `result.json` that judge the answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evo.core.errors import RunError
from evo.problem.objective import Goal
from evo.problem.table import Games
from evo.stats.intervals import TAIL, Difference, paired_difference
from evo.study.effect import effect_p
from evo.study.plan import Plan
from evo.study.targets import target_verdicts
from evo.study.tested import Tested

FALSE_EFFECTS = 0.04  # the most that an effect is shown where there is none

ADVISED = ("gain", "fewer failures")
"""The verdicts with which the search's answer replaces the defaults."""


class NoAnswer(RunError):
    """The run came to its end, and the setting that it would advise does not finish its games."""


def failure_counts(blocks: Sequence[Games]) -> dict[str, Any]:
    """How many games were `scored` as failed or `retried`, and the commonest `reasons`."""
    reasons = Counter(why for block in blocks for _, why in sorted(block.failed.items()))
    retried = sum(len(block.retries) for block in blocks)
    return {"scored": reasons.total(), "retried": retried, "reasons": dict(reasons.most_common(5))}


def judge(
    test: Games, search: Sequence[Games], race: Sequence[Games], plan: Plan, with_defaults: bool
) -> dict[str, Any]:
    """The test's rows are the search's answer, the rest of a front, and last the defaults."""
    objective, goals = plan.objective, plan.objective.goals
    tested = Tested([test], [*search, *race], objective)
    with_failures = any(block.failed for block in [*search, *race, test])
    settings: list[dict[str, Any]] = [
        {"values": values, "metrics": tested.estimates(row)}
        | ({"failure_rate": tested.failure_rate(row)} if with_failures else {})
        for row, values in enumerate(test.request.settings())
    ]
    rows = [row for row in range(len(settings) - with_defaults) if tested.finished[row].sum() > 1]
    answer = rows[0] if rows else 0
    more: dict[str, Any] = {}

    # The defaults' own comparison takes its share of the chance of a false effect.
    level = (FALSE_EFFECTS - TAIL * with_defaults) / (1 + with_defaults) / len(objective.metrics)
    is_shown = any(
        effect_p(search, tested.games(name, answer), plan.space, name) < level
        for name in objective.metrics
    )
    best = settings[answer]
    if with_defaults:
        more["defaults"] = dict(settings[-1])
    if with_defaults and len(settings) > 1:
        more["defaults"] |= _comparison(tested, answer, plan, level)
        is_shown |= more["defaults"]["verdict"] in ("gain", "loss", "trade-off")
        if more["defaults"]["verdict"] not in ADVISED:
            more["challenger"], best, answer = best, settings[-1], -1
    if tested.finished[answer].sum() < 2:
        raise NoAnswer(
            "there is no answer, for the best setting failed "
            f"{'all but one test game' if tested.finished[answer].any() else 'every test game'}: "
            f"{test.failed[min(test.failed)]}\nIf the cause has passed or is fixed, a resume plays "
            "the test again. Otherwise, raise the budget or narrow the ranges."
        )
    if len(goals) > 1:
        more["front"] = [settings[row] for row in rows]
    elif goals[0].target:
        more["targets"] = target_verdicts(goals[0], best["metrics"])
    if all(tested.is_constant(name) for name in objective.metrics):
        more["constant"] = True
    else:
        more |= tested.rarest_covered()
    best = {"best" if key == "values" else key: value for key, value in best.items()}
    return best | {"effect_shown": is_shown} | more


def _comparison(tested: Tested, answer: int, plan: Plan, level: float) -> dict[str, Any]:
    """The answer's `gain` over the defaults, and the `verdict`. A loss must be shown at `level`."""
    finished, goals = tested.finished, plan.objective.goals
    failures = paired_difference(1.0 - finished[answer], 1.0 - finished[-1])
    differ = [d for name in plan.objective.metrics if (d := tested.difference(name, answer, -1))]
    if not differ:
        fails_less = finished[answer].sum() > finished[-1].sum()
        return {"verdict": "fewer failures" if fails_less else "more failures"}
    gains = [_gain(tested, answer, goal) for goal in goals]
    least_p = min(each["p"] for each in differ)
    # With several goals, each has its chance of a false gain.
    is_better = any(gain["low"] > 0 for gain in gains) and least_p < 2 * TAIL / len(goals)
    is_worse = any(gain["high"] < 0 for gain in gains)
    if failures["low"] > 0 and not _is_worth_its_failures(tested, answer, plan):
        verdict = "more failures"
    elif is_better:
        verdict = "trade-off" if is_worse else "gain"
    elif is_worse:
        verdict = "loss" if least_p < 2 * level else "no gain shown"
    else:
        verdict = "fewer failures" if failures["high"] < 0 else "no gain shown"
    return ({"gain": gains[0]} if len(goals) == 1 else {}) | {"verdict": verdict}


def _gain(tested: Tested, answer: int, goal: Goal) -> Mapping[str, Any]:
    """By how much the answer is the better one. Both must have finished two seeds or more."""
    if goal.target:  # a distance has a corner there, so a paired interval would be too sure
        ours, theirs = (goal.fitness_interval(tested.estimates(row)) for row in (answer, -1))
        return {
            "mean": ours[0] - theirs[0],
            "low": ours[1] - theirs[2],
            "high": ours[2] - theirs[1],
        }
    gain = tested.difference(goal.label, *((answer, -1) if goal.sign > 0 else (-1, answer)))
    assert gain
    if tested.finished[answer].sum() < tested.finished[-1].sum():
        # Its further failures may be just the games that were going badly.
        paid = _paying(tested, answer, goal, np.inf)
        gain["low"], gain["p"] = min(gain["low"], paid["low"]), max(gain["p"], paid["p"])
    return gain


def _paying(tested: Tested, answer: int, goal: Goal, price: float) -> Difference:
    """The gain if the answer's further failures had scored the worst that was seen, or `price`."""
    ours, theirs = goal.sign * tested.scores[goal.label][[answer, -1]]
    further = np.count_nonzero(np.isnan(ours)) - np.count_nonzero(np.isnan(theirs))
    paid = np.flatnonzero(np.isnan(ours) & np.isfinite(theirs))[:further]
    ours[paid] = min(price, np.nanmin([ours, theirs]))
    return paired_difference(ours[np.isfinite(ours + theirs)], theirs[np.isfinite(ours + theirs)])


def _is_worth_its_failures(tested: Tested, answer: int, plan: Plan) -> bool:
    """Whether the user has put a price on failures, and the answer gains even after paying it."""
    (goal, *others), failures = plan.objective.goals, plan.config.failures
    if failures.score is None or others or goal.target:
        return False
    price = goal.sign * failures.scores(goal.metrics)[goal.label]
    return _paying(tested, answer, goal, price)["low"] > 0
