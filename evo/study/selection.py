"""Choosing the answer: pool every game of each setting, name finalists, race them on new seeds."""

import itertools
import math
from collections.abc import Callable, Generator, Sequence
from typing import Any

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.problem.table import Games

FINALISTS = 8
FRONT_SIZE = 24
GAMES_PER_FINALIST = 12  # the least that is worth a place in the race

Values = dict[str, Any]
Contest = Callable[[list[Values], int], Generator[None, None, Floats]]
"""Plays settings on so many fresh, shared seeds, and gives their scores (n, games, metrics)."""


def leaders(blocks: Sequence[Games], space: Space, objective: Objective, most: int) -> list[Values]:
    """The settings whose pooled games are best after allowing for luck, the best first."""
    blocks = [block for block in blocks if block.metrics]
    if not blocks:
        return []
    counts, means, squares = map(
        np.concatenate, zip(*(_summary(block, objective) for block in blocks), strict=True)
    )
    values = {n: np.concatenate([b.request.values[n] for b in blocks]) for n in space.names}
    played = np.flatnonzero(counts)
    points = space.encode(values)[played]
    counts, means, squares = counts[played], means[played], squares[played]
    keys = points.view(f"V{points.itemsize * points.shape[1]}").ravel()
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)

    def total(values: Floats) -> Floats:
        return np.column_stack([np.bincount(group, column) for column in values.T])

    games = total(counts)
    pooled = total(counts * means) / games
    scatter = (squares + counts * (means - pooled[group]) ** 2).sum(axis=0)
    variance = scatter / max(games.sum() - len(games), 1)
    luck = math.sqrt(2 * math.log(len(games)))  # how many SDs the luckiest of these is ahead
    fitness = objective.fitness(pooled, margin=luck * np.sqrt(variance / games))
    best = played[first[np.argsort(-fitness, kind="stable")[:most]]]
    starts = np.cumsum([0, *(len(block.request.seeds) for block in blocks)])
    owners = starts.searchsorted(best, side="right") - 1
    return [
        blocks[owner].request.select([row - starts[owner]]).settings()[0]
        for owner, row in zip(owners, best, strict=True)
    ]


def in_turn(*rankings: list[Values]) -> list[Values]:
    """The first of each ranking, then the second of each, and so on, without repeats."""
    mixed = (each for tier in itertools.zip_longest(*rankings) for each in tier if each)
    return list({tuple(setting.items()): setting for setting in mixed}.values())


def race(
    settings: list[Values], budget: int, objective: Objective, contest: Contest
) -> Generator[None, None, list[Values]]:
    """The winner, by successive halving within `budget` games. Ties go to the earlier setting."""
    settings = settings[: min(FINALISTS, max(1, budget // GAMES_PER_FINALIST))]
    totals = np.zeros((len(settings), len(objective.metrics)))
    played = 0
    for rounds_left in range(math.ceil(math.log2(len(settings))), 0, -1):
        games = budget // rounds_left // len(settings)
        scores = yield from contest(settings, games)
        totals += scores.sum(axis=1)
        played += scores.shape[1]
        budget -= games * len(settings)
        order = np.argsort(-objective.fitness(totals / played), kind="stable")
        kept = np.sort(order[: math.ceil(len(settings) / 2)])
        settings, totals = [settings[index] for index in kept], totals[kept]
    return settings


def sift_front(
    settings: list[Values], budget: int, objective: Objective, contest: Contest
) -> Generator[None, None, list[Values]]:
    """The settings that stay undominated on fresh seeds; first, the one nearest the ideal."""
    settings = settings[: min(FRONT_SIZE, max(1, budget))]
    if len(settings) == 1:
        return settings
    scores = yield from contest(settings, budget // len(settings))
    fitnesses = objective.fitnesses(scores.mean(axis=1))
    distinct = np.sort(np.unique(fitnesses, axis=0, return_index=True)[1])
    kept = distinct[undominated(fitnesses[distinct])]
    spread = np.ptp(fitnesses[kept], axis=0)
    shortfall = (fitnesses[kept].max(axis=0) - fitnesses[kept]) / np.where(spread > 0, spread, 1.0)
    order = np.argsort((shortfall**2).sum(axis=1), kind="stable")
    return [settings[index] for index in kept[order]]


def undominated(fitnesses: Floats) -> Bools:
    """(n,): the rows of (n, goals) that no other row matches on every goal and beats on one."""
    lead = fitnesses[:, np.newaxis] - fitnesses[np.newaxis]
    return np.asarray(~((lead >= 0).all(axis=2) & (lead > 0).any(axis=2)).any(axis=0))


def _summary(block: Games, objective: Objective) -> tuple[Floats, Floats, Floats]:
    """Each row's finished games: their count (n, 1), mean and sum of squared deviations."""
    scores, done = objective.stack(block.metrics), block.done[..., np.newaxis]
    counts = done.sum(axis=1)
    means = scores.sum(axis=1, where=done) / np.maximum(counts, 1)
    return counts, means, ((scores - means[:, np.newaxis]) ** 2).sum(axis=1, where=done)
