"""Choosing the answer: pool every game of each setting, name finalists, race them on new seeds."""

import itertools
import math
from collections.abc import Callable, Generator, Sequence
from functools import reduce
from typing import Any

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.core.boxed import frozen
from evo.problem.space import Space
from evo.problem.table import Games
from evo.study.penalty import Penalty, RacePenalty

FINALISTS = 8
FRONT_SIZE = 24
GAMES_PER_FINALIST = 12  # the least that is worth a place in the race
SMALLEST_RACE = 2 * GAMES_PER_FINALIST
NEIGHBOURS = 5, 30  # the fewest and the most near games that show if a setting is likely to fail
MOST_NEIGHBOURS = 20_000  # the latest rows, among which they are sought

Values = dict[str, Any]
Contest = Callable[[list[Values], int], Generator[None, None, Floats]]
"""Plays settings on so many fresh, shared seeds, and gives their scores (n, games, metrics).

Those of a failed game are NaN.
"""


def leaders(blocks: Sequence[Games], space: Space, penalty: Penalty, most: int) -> list[Values]:
    """The settings whose pooled games are best after allowing for luck, the best first."""
    objective, tallies = penalty.objective, penalty.objective.tallies(blocks)
    scored = (objective.scored(block, tallies=tallies) for block in blocks)
    blocks = [block for block in scored if block.done.any()]
    if not blocks:
        return []
    scores = [block.stack(objective.metrics) for block in blocks]
    counts, means, squares = map(np.concatenate, zip(*map(_summary, scores), strict=True))
    tries = np.concatenate([block.done.sum(axis=1, keepdims=True) for block in blocks])
    played = np.flatnonzero(tries)
    points = _points(blocks, space)[played]
    counts, means, squares = counts[played], means[played], squares[played]
    keys = points.view(f"V{points.itemsize * points.shape[1]}").ravel()
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)

    def total(values: Floats) -> Floats:
        return np.column_stack([np.bincount(group, column) for column in values.T])

    finished, totals, games = total(counts), total(counts * means), total(tries[played])
    pooled = totals / np.maximum(finished, 1)
    scatter = (squares + counts * (means - pooled[group]) ** 2).sum(axis=0)
    variance = scatter / max(finished.sum() - np.count_nonzero(finished), 1)
    if (finished < games).any():
        pooled = reduce(Penalty.seeing, scores, penalty).means(totals, finished, games)
    luck = math.sqrt(2 * math.log(len(games)))  # how many SDs the luckiest of these is ahead
    objective = objective.with_spreads_of(scores[0]).with_spreads_of(pooled)
    fitness = objective.fitness(pooled, margin=luck * np.sqrt(variance / games))
    best = played[first[np.argsort(-fitness, kind="stable")[:most]]]
    starts = np.cumsum([0, *(len(block.request.seeds) for block in blocks)])
    owners = starts.searchsorted(best, side="right") - 1
    return [
        blocks[owner].request.select([row - starts[owner]]).settings()[0]
        for owner, row in zip(owners, best, strict=True)
    ]


def safest_first(settings: list[Values], blocks: Sequence[Games], space: Space) -> list[Values]:
    """The settings in order of how often the games nearest to each have failed."""
    points = _points(blocks, space)[-MOST_NEIGHBOURS:]
    counts = np.concatenate([np.stack([b.done, b.finished]).sum(axis=2).T for b in blocks])

    def risk(setting: Values) -> float:
        distances = ((points - space.point(setting)) ** 2).sum(axis=1)
        played, finished = counts[-MOST_NEIGHBOURS:][distances.argsort()].cumsum(axis=0).T
        last = min(played.searchsorted(np.clip(played[-1] // 10, *NEIGHBOURS)), len(played) - 1)
        return float(1 - finished[last] / played[last])

    return sorted(settings, key=risk)


def in_turn(*rankings: list[Values]) -> list[Values]:
    """The first of each ranking, then the second of each, and so on, without repeats."""
    mixed = (each for tier in itertools.zip_longest(*rankings) for each in tier if each)
    return list({_hashable(setting): setting for setting in mixed}.values())


def race(
    settings: list[Values],
    defaults: list[Values],
    budget: int,
    penalty: RacePenalty,
    contest: Contest,
) -> Generator[None, None, list[Values]]:
    """The best of `settings`, by successive halving within `budget` games.

    The defaults run in it too, and ties go to the earlier setting.
    """
    settings = best = settings[: min(FINALISTS, max(1, budget // GAMES_PER_FINALIST))]
    settings = settings + defaults * (budget >= SMALLEST_RACE)
    scores = np.empty((len(settings), 0, len(penalty.base.objective.metrics)))
    for rounds_left in range(math.ceil(math.log2(len(settings))), 0, -1):
        games = budget // rounds_left // len(settings)
        scores = np.concatenate([scores, (yield from contest(settings, games))], axis=1)
        budget -= games * len(settings)
        order = np.argsort(-penalty.fitnesses(scores)[:, 0], kind="stable")
        best = [settings[index] for index in order if settings[index] not in defaults]
        kept = np.sort(order[: math.ceil(len(settings) / 2)])
        settings, scores = [settings[index] for index in kept], scores[kept]
    return best[:1]


def sift_front(
    settings: list[Values],
    defaults: list[Values],
    budget: int,
    penalty: RacePenalty,
    contest: Contest,
) -> Generator[None, None, list[Values]]:
    """The settings that nothing dominates on fresh seeds; first, the one nearest the ideal.

    Those that are at least as good as the defaults in every goal come before the rest.
    """
    settings = settings[: min(FRONT_SIZE, max(1, budget - len(defaults)))]
    if len(settings) == 1:
        return settings
    field = settings + defaults
    fitnesses = penalty.fitnesses((yield from contest(field, budget // len(field))))
    distinct = np.sort(np.unique(fitnesses, axis=0, return_index=True)[1])
    kept = distinct[undominated(fitnesses[distinct])]
    spread = np.ptp(fitnesses[kept], axis=0)
    shortfall = (fitnesses[kept].max(axis=0) - fitnesses[kept]) / np.where(spread > 0, spread, 1.0)
    is_trade_off = (fitnesses[kept] < fitnesses[-1]).any(axis=1) & bool(defaults)
    order = np.lexsort([(shortfall**2).sum(axis=1), is_trade_off])
    return [settings[index] for index in kept[order] if index < len(settings)] or settings[:1]


def undominated(fitnesses: Floats) -> Bools:
    """(n,): the rows of (n, goals) that no other row matches on every goal and beats on one."""
    lead = fitnesses[:, np.newaxis] - fitnesses[np.newaxis]
    return np.asarray(~((lead >= 0).all(axis=2) & (lead > 0).any(axis=2)).any(axis=0))


def _hashable(setting: Values) -> tuple[Any, ...]:
    return tuple((name, frozen(value)) for name, value in setting.items())


def _points(blocks: Sequence[Games], space: Space) -> Floats:
    names = space.names
    return space.encode({n: np.concatenate([b.request.values[n] for b in blocks]) for n in names})


def _summary(scores: Floats) -> tuple[Floats, Floats, Floats]:
    """Each row's finished games: their count (n, 1), mean and sum of squared deviations."""
    finished = np.isfinite(scores[..., :1])
    counts = finished.sum(axis=1)
    means = scores.sum(axis=1, where=finished) / np.maximum(counts, 1)
    return counts, means, ((scores - means[:, np.newaxis]) ** 2).sum(axis=1, where=finished)
