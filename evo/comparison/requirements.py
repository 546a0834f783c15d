"""Ranking answers under requirements, so that no tuner gains by breaking one."""

from collections.abc import Sequence

import numpy as np

from evo.comparison.runs import Finished
from evo.core.arrays import Floats
from evo.study.penalty import Penalty, means_of


def penalties(runs: Sequence[Finished], scores: Sequence[Floats], penalty: Penalty) -> list[Floats]:
    """For each run, (budgets,): what to add to its answers' scores (budgets, seeds).

    An answer with a tested mean outside a band is put behind every answer, by one SD of the scores
    for the slightest miss and by two for the largest. Its own score then plays no part.
    """
    misses = [_misses(run, penalty) for run in runs]
    if not (largest := max(each.max() for each in misses)):
        return misses
    sign = penalty.objective.goals[0].sign
    means = [sign * each.mean(axis=1) for each in scores]
    worst, finals = min(each.min() for each in means), np.array([each[-1] for each in scores])
    step = finals.std() if np.ptp(finals) else 1.0
    return [
        np.where(miss > 0, sign * (worst - step * (1 + miss / largest) - mean), 0.0)
        for miss, mean in zip(misses, means, strict=True)
    ]


def _misses(run: Finished, penalty: Penalty) -> Floats:
    """(budgets,): how far the means lie outside their bands, each as a share of its range.

    Failed games have no part in a mean, as in a run. Without any game, it is a whole range out.
    """
    objective = penalty.objective
    games = run.test.stack(objective.metrics)
    means = means_of(np.nansum(games, axis=1), np.isfinite(games).sum(axis=1))
    (least, most), ranges = objective.limits, np.ptp(penalty.seen, axis=0)
    outside = np.maximum(least - means, means - most).clip(0) / np.where(ranges > 0, ranges, 1)
    is_required = [name in objective.bands for name in objective.metrics]
    return np.asarray(np.linalg.norm(np.nan_to_num(outside, nan=1)[:, is_required], axis=1))
