"""What the test games show: the parts of `result.json` that judge the answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evo.core.errors import RunError
from evo.problem.objective import Goal
from evo.problem.table import Games
from evo.stats.intervals import TAIL, paired_difference
from evo.study.effect import effect_p
from evo.study.plan import Plan
from evo.study.targets import target_verdicts
from evo.study.tested import Tested

FALSE_EFFECTS = 0.04  # the most that an effect is shown where there is none

ADVISED = ("gain", "fewer failures")
"""The verdicts with which the search's answer replaces the defaults."""


class NoAnswer(RunError):
    """The run came to its end with nothing to report, and resuming it would not help."""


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
        is_shown |= more["defaults"]["verdict"] in ("gain", "loss")
        if more["defaults"]["verdict"] not in ADVISED:
            more["challenger"], best, answer = best, settings[-1], -1
    if tested.finished[answer].sum() < 2:
        raise NoAnswer(
            "there is no answer, for the best setting failed "
            f"{'all but one test game' if tested.finished[answer].any() else 'every test game'}: "
            f"{test.failed[min(test.failed)]}\nFix the game, and start a new run."
        )
    if len(goals) > 1:
        more["front"] = [settings[row] for row in rows]
    elif goals[0].target:
        more["targets"] = target_verdicts(goals[0], best["metrics"])
    if all(tested.is_constant(name) for name in objective.metrics):
        more["constant"] = True
    elif not all(map(tested.has_limits, objective.metrics)):
        # By the rule of three, an outcome of one in so many games shows up 19 times in 20.
        more["rarest_covered"] = max(sum(map(len, [*search, *race, test])) // 3, 1)
    best = {"best" if key == "values" else key: value for key, value in best.items()}
    return best | {"effect_shown": is_shown} | more


def _comparison(tested: Tested, answer: int, plan: Plan, level: float) -> dict[str, Any]:
    """The answer's `gain` over the defaults, and the `verdict`. A loss must be shown at `level`."""
    finished = tested.finished
    failures = paired_difference(1.0 - finished[answer], 1.0 - finished[-1])
    gains = [_gain(tested, answer, goal) for goal in plan.objective.goals]
    if None in gains:
        fails_less = finished[answer].sum() > finished[-1].sum()
        return {"verdict": "fewer failures" if fails_less else "more failures"}
    differ = [tested.difference(name, answer, -1) for name in plan.objective.metrics]
    # With several goals, each has a chance of a false gain, and a loss in one outweighs none.
    are_alike = len(gains) > 1 and all(d["p"] >= 2 * TAIL / len(gains) for d in differ if d)
    if failures["low"] > 0 and not _is_worth_its_failures(tested, answer, plan):
        verdict = "more failures"
    elif any(gain["low"] > 0 for gain in gains if gain) and not are_alike:
        verdict = "gain"
    elif any(gain["high"] < 0 for gain in gains if gain):
        is_sure = any(d["p"] < 2 * level for d in differ if d)
        verdict = "loss" if is_sure else "no gain shown"
    else:
        verdict = "fewer failures" if failures["high"] < 0 else "no gain shown"
    return ({"gain": gains[0]} if len(gains) == 1 else {}) | {"verdict": verdict}


def _gain(tested: Tested, answer: int, goal: Goal) -> Mapping[str, Any] | None:
    """By how much the answer is the better one; None if too few games of both were finished."""
    first, second = (answer, -1) if goal.sign > 0 else (-1, answer)
    paired = tested.difference(goal.metrics[0], first, second)
    if not (paired and goal.target):
        return paired
    # A distance has a corner at the target, where a paired interval would be too sure.
    ours, theirs = (goal.fitness_interval(tested.estimates(row)) for row in (answer, -1))
    return {"mean": ours[0] - theirs[0], "low": ours[1] - theirs[2], "high": ours[2] - theirs[1]}


def _is_worth_its_failures(tested: Tested, answer: int, plan: Plan) -> bool:
    """Whether the user has put a price on failures, and the answer gains even after paying it."""
    goal, name = plan.objective.goals[0], plan.objective.metrics[0]
    if plan.config.failures.score is None or len(plan.objective.goals) > 1 or goal.target:
        return False
    games = tested.scores[name][[answer, -1]]
    price = goal.sign * plan.config.failures.scores([name])[name]
    paid = np.nan_to_num(goal.sign * games, nan=min(price, np.nanmin(goal.sign * games)))
    return paired_difference(paid[0], paid[1])["low"] > 0
