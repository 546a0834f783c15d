"""What the test games show: the parts of `result.json` that judge the answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evo.core.errors import RunError
from evo.problem.goal import Goal
from evo.problem.matches import pair_scores
from evo.problem.objective import Objective
from evo.problem.table import Games
from evo.stats.intervals import TAIL, Difference
from evo.study.effect import effect_p, independent_games
from evo.study.matches import match_figures
from evo.study.plan import Plan
from evo.study.requirements import (
    MEETS,
    NEARER,
    band_verdicts,
    by_requirement,
    in_conflict,
    overruling,
)
from evo.study.scenarios import by_scenario, gap
from evo.study.targets import target_verdicts
from evo.study.tested import Tested

FALSE_EFFECTS = 0.04  # the most that an effect is shown where there is none

ADVISED = ("gain", "fewer failures", MEETS, NEARER)
"""The verdicts with which the search's answer replaces the defaults."""


class NoAnswer(RunError):
    """The run came to its end, and the setting that it would advise does not finish its games."""


def failure_counts(blocks: Sequence[Games]) -> dict[str, Any]:
    """How many games were `scored` as failed or `retried`, and the commonest `reasons`."""
    reasons = Counter(why for block in blocks for _, why in sorted(block.failed.items()))
    retried = sum(len(block.retries) for block in blocks)
    return {"scored": reasons.total(), "retried": retried, "reasons": dict(reasons.most_common(5))}


def judge(
    tests: Sequence[Games],
    search: Sequence[Games],
    race: Sequence[Games],
    plan: Plan,
    with_defaults: bool,
) -> dict[str, Any]:
    """A test's rows are the search's answer, the rest of a front, and last the defaults.

    A second test is of the searched scenarios, if the first is of others.
    """
    test, objective = tests[0], plan.config.make_objective(for_the_test=True)
    tested, goals = Tested([test], [*search, *race], objective), objective.goals
    with_failures = any(block.failed for block in [*search, *race, test])
    settings = [
        {"values": values} | _figures(test, tested, row, objective, with_failures)
        for row, values in enumerate(test.request.settings())
    ]
    rows = [row for row in range(len(settings) - with_defaults) if _is_measured(tested, row)]
    answer = found = rows[0] if rows else 0
    more: dict[str, Any] = {}

    # The defaults' own comparison takes its share of the chance of a false effect.
    level = (FALSE_EFFECTS - TAIL * with_defaults) / (1 + with_defaults) / len(objective.reported)
    is_shown = any(
        effect_p(search, independent_games(tests[-1], answer, name), plan.space, name) < level
        for name in objective.reported
    )
    best = settings[answer]
    if with_defaults:
        more["defaults"] = dict(settings[-1])
    if with_defaults and len(settings) > 1:
        more["defaults"] |= _comparison(tested, answer, objective, plan, level)
        is_shown |= more["defaults"]["verdict"] in ("gain", "loss", "trade-off")
        is_shown |= bool(objective.bands) and _differ(tested, answer, objective, level)
        if more["defaults"]["verdict"] not in ADVISED:
            more["challenger"], best, answer = best, settings[-1], -1
    if not _is_measured(tested, answer):
        raise NoAnswer(
            "there is no answer, for the best setting failed "
            f"{'all but one test game' if tested.finished[answer].any() else 'every test game'}: "
            f"{test.failed[min(test.failed)]}\nIf the cause has passed or is fixed, a resume plays "
            "the test again. Otherwise, raise the budget or narrow the ranges."
        )
    if len(goals) > 1:
        more["front"] = [settings[row] for row in rows]
    elif goals[0].target:
        more["targets"] = target_verdicts(goals[0], best["metrics"], test.request.seeds.shape[1])
    # A miss in unseen scenarios says nothing about what the search could reach.
    searched = tested if len(tests) == 1 else Tested(tests[1:], [], plan.objective)
    limits = objective if len(tests) == 1 else plan.objective
    if in_conflict(limits, searched, answer) and (names := in_conflict(limits, searched, found)):
        more["conflict"] = names
    if len(tests) > 1:
        more |= gap(
            tests, plan.objective, answer, with_defaults and answer >= 0 and len(settings) > 1
        )
    if all(tested.is_constant(name) for name in objective.sources):
        more["constant"] = True
    else:
        more |= tested.rarest_covered()
    best = {"best" if key == "values" else key: value for key, value in best.items()}
    return best | {"effect_shown": is_shown} | more


def _figures(
    test: Games, tested: Tested, row: int, objective: Objective, with_failures: bool
) -> dict[str, Any]:
    figures: dict[str, Any] = {"metrics": tested.estimates(row)}
    if test.request.seats is not None:
        figures |= match_figures(pair_scores(test, row))
    if with_failures:
        figures["failure_rate"] = tested.failure_rate(row)
    if objective.bands:
        figures["requirements"] = by_requirement(objective, band_verdicts(objective, tested, row))
    if tested.scenarios:
        figures["scenarios"] = by_scenario(test, row)
    return figures


def _is_measured(tested: Tested, row: int) -> bool:
    return len(tested.rounds(np.where(tested.finished[row], 0.0, np.nan))) > 1


def _differ(tested: Tested, answer: int, objective: Objective, level: float) -> bool:
    """Whether the answer and the defaults differ in a metric that the game reports."""
    differences = (tested.difference(name, answer, -1) for name in objective.reported)
    return any(each["p"] < level for each in differences if each)


def _comparison(
    tested: Tested, answer: int, objective: Objective, plan: Plan, level: float
) -> dict[str, Any]:
    """The answer's `gain` over the defaults, and the `verdict`. A loss must be shown at `level`."""
    finished, goals = tested.finished, objective.goals
    failures = tested.paired((~finished[[answer, -1]]).astype(float))
    differ = [tested.difference(name, answer, -1) for goal in goals for name in goal.metrics]
    if not (failures and all(differ)):
        fails_less = finished[answer].sum() > finished[-1].sum()
        return {"verdict": "fewer failures" if fails_less else "more failures"}
    gains = [_gain(tested, answer, goal) for goal in goals]
    least_p = min(each["p"] for each in differ if each)
    # With several goals, each has its chance of a false gain.
    is_better = any(gain["low"] > 0 for gain in gains) and least_p < 2 * TAIL / len(goals)
    is_worse = any(gain["high"] < 0 for gain in gains)
    if failures["low"] > 0 and not _is_worth_its_failures(tested, answer, plan):
        verdict = "more failures"
    elif objective.bands and (overruled := overruling(objective, tested, answer)):
        verdict = overruled
    elif is_better:
        verdict = "trade-off" if is_worse else "gain"
    elif is_worse:
        verdict = "loss" if least_p < 2 * level else "no gain shown"
    else:
        verdict = "fewer failures" if failures["high"] < 0 else "no gain shown"
    has_gain = len(goals) == 1 and not objective.is_least_change
    return ({"gain": gains[0]} if has_gain else {}) | {"verdict": verdict}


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
    difference = tested.paired(np.array([ours, theirs]))
    assert difference
    return difference


def _is_worth_its_failures(tested: Tested, answer: int, plan: Plan) -> bool:
    """Whether the user has put a price on failures, and the answer gains even after paying it."""
    (goal, *others), failures = plan.objective.goals, plan.config.failures
    if failures.score is None or others or goal.target or plan.objective.bands:
        return False
    price = goal.sign * plan.penalty.scores[goal.label]
    return _paying(tested, answer, goal, price)["low"] > 0
