"""From finished runs to a comparison's result.

A tested score is uncertain for two reasons: the run was one of many that the tuner could have
made, and the test seeds are a sample too. Both count in every interval and p-value. Without the
second, two tuners that each always give one answer would never tie.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from evo.comparison.requirements import penalties
from evo.comparison.runs import Finished
from evo.core.arrays import Floats
from evo.problem.objective import Objective
from evo.stats.intervals import estimate, holm, t_quantile, two_sided_p
from evo.stats.outcomes import outcomes_of
from evo.study.penalty import Penalty
from evo.study.requirement_text import verdict_counts
from evo.study.requirements import WORST_FIRST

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


class Scored(NamedTuple):
    """A run's answers as they are ranked, in the goal's own units.

    Attributes:
        scores: (budgets, seeds), with the penalties added.
        penalties: (budgets,) for breaking a requirement, or else 0.
    """

    run: Finished
    scores: Floats
    penalties: Floats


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


def analyse(finished: Mapping[str, Sequence[Finished]], penalty: Penalty) -> dict[str, Any]:
    """The `tuners`, the best first, and the `pairs` of `result.json`.

    A failed test game counts as the worst game that any run finished, or as `failures.score`.
    """
    objective, runs = penalty.objective, _scored(finished, replace(penalty, margin=0.0))
    sign = objective.goals[0].sign
    finals = {label: Anova.of(_at(each, -1)) for label, each in runs.items()}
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


def _scored(runs: Mapping[str, Sequence[Finished]], penalty: Penalty) -> dict[str, list[Scored]]:
    every = list(itertools.chain(*runs.values()))
    for run in every:
        penalty = penalty.seeing(run.test.stack(penalty.objective.metrics))
    scores = [_scores(run, penalty) for run in every]
    scored = (
        Scored(run, own + added[:, np.newaxis], added)
        for run, own, added in zip(every, scores, penalties(every, scores, penalty), strict=True)
    )
    return {label: list(itertools.islice(scored, len(each))) for label, each in runs.items()}


def _describe(scored: Sequence[Scored], objective: Objective) -> dict[str, Any]:
    runs = [each.run for each in scored]

    def claims(stage: int, tested: Floats) -> Floats:
        """A search in which every game failed claims no more than its test gave."""
        made = np.array([[run.summary["claimed"][stage]] for run in runs], dtype=float)
        return np.where(np.isnan(made), tested.mean(axis=1, keepdims=True), made)

    def point(stage: int) -> dict[str, Any]:
        tested = _at(scored, stage)
        claimed = np.broadcast_to(claims(stage, tested), tested.shape)
        means = {"tested": _mean(tested), "claimed": _mean(claimed)}
        if objective.goals[0].target or objective.is_least_change:  # a distance is never negative
            return {key: mean | {"low": max(mean["low"], 0.0)} for key, mean in means.items()}
        return means | {"tested": _allowing_for_tails(means["tested"], tested)}

    budgets = min((run.summary["budgets"] for run in runs), key=len)  # all end alike
    curve = [{"budget": budgets[stage], **point(stage)} for stage in range(-len(budgets), 0)]
    final = _at(scored, -1)
    return {
        "name": runs[0].summary["identity"]["tuner"]["name"],
        "tested": curve[-1]["tested"],
        "claimed": curve[-1]["claimed"],
        "gap": _mean(objective.goals[0].sign * (claims(-1, final) - final)),
        "games": float(np.mean([run.summary["games"] for run in runs])),
        **(_requirements(scored) if objective.bands else {}),
        "curve": curve,
        "runs": [
            {key: run.summary[key] for key in ("repeat", "seed", "games")}
            | {"best": run.test.request.settings()[-1]}
            | {"tested": tested, "claimed": run.summary["claimed"][-1]}
            | (
                {"requirements": run.summary["requirements"], "penalty": float(added[-1])}
                if objective.bands
                else {}
            )
            for (run, _, added), tested in zip(scored, final.mean(axis=1).tolist(), strict=True)
        ],
    }


def _requirements(scored: Sequence[Scored]) -> dict[str, Any]:
    """How many final answers have each verdict as their worst, and how many were penalized."""
    verdicts = [each.run.summary["requirements"].values() for each in scored]
    counts = verdict_counts([min(each, key=WORST_FIRST.index) for each in verdicts])
    return {"requirements": counts | {"penalized": sum(bool(s.penalties[-1]) for s in scored)}}


def _mean(scores: Floats) -> dict[str, float]:
    return contrast(Anova.of(scores))[0]


def _allowing_for_tails(mean: dict[str, float], scores: Floats) -> dict[str, float]:
    """The interval, widened to that of a run's test, and kept within the limits of a result."""
    (outcomes,) = outcomes_of([scores.ravel()])
    seeds = estimate(scores.mean(axis=0), outcomes)
    ends: Any = [mean["low"], mean["high"], seeds["low"], seeds["high"]]
    ends = np.clip(ends, *outcomes[:2]).tolist() if outcomes.are_limits else ends
    return mean | {"low": min(ends), "high": max(ends)}


def _at(runs: Sequence[Scored], stage: int) -> Floats:
    """(runs, seeds): the scores of the answers at one of the budgets."""
    return np.array([run.scores[stage] for run in runs])


def _scores(run: Finished, penalty: Penalty) -> Floats:
    """(budgets, seeds) in the goal's own units, with the failed games filled in."""
    objective = penalty.objective
    games = penalty.filled(run.test.stack(objective.metrics))
    if objective.goals[0].target:
        return np.array([-_pseudo_values(objective, each) for each in games])
    return games[..., 0]


def _pseudo_values(objective: Objective, games: Floats) -> Floats:
    """Jackknife pseudo-values: their mean is the goal's fitness, and their spread its error."""
    left_out = objective.goal_fitnesses((games.sum(axis=0) - games) / (len(games) - 1))[:, 0]
    (whole,) = objective.goal_fitnesses(games.mean(axis=0))
    return np.asarray(whole + (len(games) - 1) * (np.mean(left_out) - left_out))
