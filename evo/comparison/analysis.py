"""From finished runs to a comparison's result.

A tested score is uncertain for two reasons: the run was one of many that the tuner could have
made, and the test seeds are a sample too. Both count in every interval and p-value. Without the
second, two tuners that each always give one answer would never tie.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evo.comparison.runs import Finished
from evo.core.arrays import Floats
from evo.problem.objective import Objective
from evo.problem.table import Games
from evo.stats.intervals import estimate, holm, t_quantile, two_sided_p
from evo.stats.outcomes import outcomes_of
from evo.study.penalty import Penalty

ALPHA = 0.05


@dataclass(frozen=True)
class Anova:
    """A table of scores, runs by test seeds, reduced as in a two-way analysis of variance.

    Attributes:
        by_run, by_seed: its row means and column means.
        residual: the variance that is neither a run's nor a seed's.
    """

    by_run: Floats
    by_seed: Floats
    residual: float

    @classmethod
    def of(cls, scores: Floats) -> "Anova":
        by_run, by_seed = scores.mean(axis=1), scores.mean(axis=0)
        rest = scores - by_run[:, np.newaxis] - by_seed + by_run.mean()
        return cls(by_run, by_seed, (rest**2).sum() / ((len(by_run) - 1) * (len(by_seed) - 1)))


def contrast(first: Anova, second: Anova | None = None) -> tuple[dict[str, float], float]:
    """The mean of `first`, less that of `second`, with its 95% interval; and a two-sided p-value.

    This is Welch's test over the runs, with the variance that the seeds add to it.
    """
    samples = [first, second] if second else [first]
    by_seed = first.by_seed - (second.by_seed if second else 0.0)
    counted_in_runs = sum(each.residual / len(each.by_run) for each in samples)
    parts: list[tuple[float, int]] = [
        (each.by_run.var(ddof=1) / len(each.by_run), len(each.by_run) - 1) for each in samples
    ]
    parts.append((max(by_seed.var(ddof=1) - counted_in_runs, 0.0) / len(by_seed), len(by_seed) - 1))
    variances, freedoms = np.array(parts).T
    mean, error = float(by_seed.mean()), math.sqrt(variances.sum())
    if not error:
        return {"mean": mean, "low": mean, "high": mean}, float(mean == 0)
    freedom = 1 / ((variances / variances.sum()) ** 2 / freedoms).sum()  # Satterthwaite's
    reach = t_quantile(freedom) * error
    p = two_sided_p(mean, error, freedom)
    return {"mean": mean, "low": mean - reach, "high": mean + reach}, p


def chance_of_beating(first: Floats, second: Floats) -> float:
    """The share of pairs of runs in which `first`'s is higher. Equals count a half."""
    ordered = np.sort(second)
    below = np.searchsorted(ordered, first, "left") + np.searchsorted(ordered, first, "right")
    return float(below.mean() / (2 * len(second)))


def analyse(runs: Mapping[str, Sequence[Finished]], penalty: Penalty) -> dict[str, Any]:
    """The `tuners`, the best first, and the `pairs` of `result.json`.

    A failed test game counts as the worst game that any run finished, or as `failures.score`.
    """
    objective, penalty = penalty.objective, replace(penalty, margin=0.0)
    for run in itertools.chain(*runs.values()):
        penalty = penalty.seeing(run.test.stack(objective.metrics))
    runs = {label: [_filled(run, penalty) for run in each] for label, each in runs.items()}
    sign = objective.goals[0].sign
    finals = {label: Anova.of(_scores(each, -1, objective)) for label, each in runs.items()}
    ranked = sorted(runs, key=lambda label: -sign * finals[label].by_run.mean())

    def beats(first: str, second: str) -> float:
        return chance_of_beating(sign * finals[first].by_run, sign * finals[second].by_run)

    couples = list(itertools.combinations(ranked, 2))
    tests = [contrast(finals[first], finals[second]) for first, second in couples]
    corrected = holm([p for _, p in tests])
    pairs = [
        {"first": first, "second": second, **difference, "p": p, "beats": beats(first, second)}
        | {"verdict": "better" if p < ALPHA else "tie"}
        for (first, second), (difference, _), p in zip(couples, tests, corrected, strict=True)
    ]
    behind = {p["second"] for p in pairs if p["first"] == ranked[0] and p["verdict"] == "better"}
    tuners = {
        label: _describe(runs[label], objective)
        | {"beats": {other: beats(label, other) for other in ranked if other != label}}
        | {"tied_with_best": label not in behind}
        for label in ranked
    }
    return {"tuners": tuners, "pairs": pairs}


def _filled(run: Finished, penalty: Penalty) -> Finished:
    names = penalty.objective.metrics
    filled = np.moveaxis(penalty.filled(run.test.stack(names)), -1, 0)
    return Finished(
        run.summary, Games(run.test.request, metrics=dict(zip(names, filled, strict=True)))
    )


def _describe(runs: Sequence[Finished], objective: Objective) -> dict[str, Any]:
    def claims(stage: int, tested: Floats) -> Floats:
        """A search in which every game failed claims no more than its test gave."""
        made = np.array([[run.summary["claimed"][stage]] for run in runs], dtype=float)
        return np.where(np.isnan(made), tested.mean(axis=1, keepdims=True), made)

    def point(stage: int) -> dict[str, Any]:
        tested = _scores(runs, stage, objective)
        claimed = np.broadcast_to(claims(stage, tested), tested.shape)
        means = {"tested": _mean(tested), "claimed": _mean(claimed)}
        if objective.goals[0].target:  # a distance is never negative
            return {key: mean | {"low": max(mean["low"], 0.0)} for key, mean in means.items()}
        return means | {"tested": _allowing_for_tails(means["tested"], tested)}

    budgets = min((run.summary["budgets"] for run in runs), key=len)  # all end alike
    curve = [{"budget": budgets[stage], **point(stage)} for stage in range(-len(budgets), 0)]
    final = _scores(runs, -1, objective)
    return {
        "name": runs[0].summary["identity"]["tuner"]["name"],
        "tested": curve[-1]["tested"],
        "claimed": curve[-1]["claimed"],
        "gap": _mean(objective.goals[0].sign * (claims(-1, final) - final)),
        "games": float(np.mean([run.summary["games"] for run in runs])),
        "curve": curve,
        "runs": [
            {key: run.summary[key] for key in ("repeat", "seed", "games")}
            | {"best": run.test.request.settings()[-1]}
            | {"tested": tested, "claimed": run.summary["claimed"][-1]}
            for run, tested in zip(runs, final.mean(axis=1).tolist(), strict=True)
        ],
    }


def _mean(scores: Floats) -> dict[str, float]:
    return contrast(Anova.of(scores))[0]


def _allowing_for_tails(mean: dict[str, float], scores: Floats) -> dict[str, float]:
    """The interval, widened to that of a run's test, and kept within the limits of a result."""
    (outcomes,) = outcomes_of([scores.ravel()])
    seeds = estimate(scores.mean(axis=0), outcomes)
    ends: Any = [mean["low"], mean["high"], seeds["low"], seeds["high"]]
    ends = np.clip(ends, *outcomes[:2]).tolist() if outcomes.are_limits else ends
    return mean | {"low": min(ends), "high": max(ends)}


def _scores(runs: Sequence[Finished], stage: int, objective: Objective) -> Floats:
    """(runs, seeds) in the goal's own units, for the answers at one of the budgets."""
    goal = objective.goals[0]
    games = [objective.stack(run.test.metrics)[stage] for run in runs]
    return np.array(
        [-_pseudo_values(objective, each) if goal.target else each[:, 0] for each in games]
    )


def _pseudo_values(objective: Objective, games: Floats) -> Floats:
    """Jackknife pseudo-values: their mean is the fitness, and their spread gives its error."""
    left_out = objective.fitness((games.sum(axis=0) - games) / (len(games) - 1))
    return objective.fitness(games.mean(axis=0)) + (len(games) - 1) * (np.mean(left_out) - left_out)
