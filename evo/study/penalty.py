"""What a failed game counts as when settings, or the tuners of a comparison, are ranked."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from evo.config import Config
from evo.core.arrays import Bools, Floats, Ints
from evo.problem.goal import CHANGE
from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.problem.table import Games
from evo.study.effect import Trend

MARGIN = 0.5  # of the range of finished games; a heuristic
RACE_MARGIN = 4.0  # whatever it scores, a finalist that fails a quarter more of its games loses
SUSPECT = 1.3  # SDs above the failures that a finalist would have by chance
RECENT_ROWS = 8  # with finished games; a batch with fewer is eked out with earlier ones
EARLY_CELLS = 20_000  # games times dimensions
SHOWN = 0.001  # a small p-value, as it is looked at after every batch


@dataclass(frozen=True)
class Penalty:
    """A failed game counts as worse than every finished game that this has seen.

    Attributes:
        scores: the config's `failures.score` for each metric, or NaN. It is used where it is worse.
        seen: the least and the greatest of each metric.
    """

    objective: Objective
    scores: dict[str, float]
    margin: float = MARGIN
    seen: Floats = field(default_factory=lambda: np.full((2, 1), np.nan))

    @classmethod
    def of(cls, config: Config) -> "Penalty":
        objective = config.make_objective()
        given = config.failures.scores(objective.reported)
        scores = {name: given[source.metric] for name, source in objective.sources.items()}
        return cls(objective, {CHANGE: np.nan} | scores)

    def seeing(self, games: Floats) -> "Penalty":
        """This penalty after these games (..., metrics), of which the failed ones are NaN."""
        games = games.reshape(-1, games.shape[-1])
        least = np.fmin(self.seen[0], np.fmin.reduce(games, initial=np.nan))
        greatest = np.fmax(self.seen[1], np.fmax.reduce(games, initial=np.nan))
        return replace(self, seen=np.array([least, greatest]))

    def filled(self, games: Floats) -> Floats:
        """The games (n, games, metrics), with a value in place of each NaN."""
        if not (failed := np.isnan(games)).any():
            return games
        means = means_of(np.nansum(games, axis=1), (~failed).sum(axis=1))
        return np.where(failed, self._value(means)[:, np.newaxis], games)

    def means(self, totals: Floats, finished: Floats, played: Floats | int) -> Floats:
        """(n, metrics): each setting's means if its failed games are counted in."""
        values = self._value(means_of(totals, finished))
        return (totals + (played - finished) * values) / played

    def _value(self, means: Floats) -> Floats:
        """(n, metrics): for settings with these means. It leads away from a target."""
        names, (least, greatest) = self.objective.metrics, np.nan_to_num(self.seen)
        extra = np.where(greatest > least, greatest - least, 1.0) * self.margin
        scores = np.array([self.scores[name] for name in names])
        low, high = np.fmin(least - extra, scores), np.fmax(greatest + extra, scores)
        means = np.where(np.isnan(means), (least + greatest) / 2, means)
        return np.where(means > self.objective.ideals, high, low)


def means_of(totals: Floats, counts: Floats) -> Floats:
    return totals / np.where(counts > 0, counts, np.nan)


class SearchPenalty:
    """The penalty for what a tuner is told.

    Failures that strike all settings alike are only noise to a search. So until the games show
    that some settings fail more than others, a failed game counts as the worst of the last few.
    That would shift a mean past its target, so there it counts as a usual game of its setting, or
    of the nearest one.
    """

    def __init__(self, penalty: Penalty, space: Space) -> None:
        self._firm, self._mild = penalty, replace(penalty, margin=0.0)
        self._space, self._trend, self._is_shown = space, Trend(space), False
        self._early: list[tuple[Floats, Ints, Bools]] = []  # each game's point, seed and failure
        self._recent: list[tuple[Floats, Floats]] = []  # points, and their games

    def filled(self, points: Floats, seeds: Ints, games: Floats) -> Floats:
        """Learn from the games (n, games, metrics), and fill in the failed ones."""
        self._firm, failed = self._firm.seeing(games), np.isnan(games[..., 0])
        finished = ~failed.all(axis=1)
        if finished.any():
            self._recent.append((points[finished], games[finished]))
        while sum(len(each) for each, _ in self._recent[1:]) >= RECENT_ROWS:
            del self._recent[0]
        self._weigh_failures(points, seeds, failed)
        if not failed.any():
            return games
        mild = reduce(Penalty.seeing, (each for _, each in self._recent), self._mild)
        if not (mild.seen[0] < mild.seen[1]).all() or self._is_shown:
            return self._firm.filled(games)
        if not (mild.objective.goals[0].target or mild.objective.bands):
            return mild.filled(games)
        known = np.concatenate([each for each, _ in reversed(self._recent)])
        means = np.concatenate([np.nanmean(each, axis=1) for _, each in reversed(self._recent)])
        nearest = np.cumsum(finished) - 1  # a row that has finished games stands for itself
        for row in np.flatnonzero(~finished):
            nearest[row] = ((known - points[row]) ** 2).sum(axis=1).argmin()
        return np.where(np.isnan(games), means[nearest, np.newaxis], games)

    def _weigh_failures(self, points: Floats, seeds: Ints, failed: Bools) -> None:
        """A search may move to where games fail, so early batches are compared with each other."""
        room = EARLY_CELLS // points.shape[1] - sum(len(each) for each, _, _ in self._early)
        if room > 0:
            rows = np.arange(min(seeds.size, room)) // seeds.shape[1]
            self._early.append((points[rows], seeds.ravel()[:room], failed.ravel()[:room]))
        if failed.any() and not self._is_shown:
            self._trend.add(points, seeds, failed.astype(float))
            pooled = Trend(self._space)
            if room > 0:
                places, numbers, failures = map(np.concatenate, zip(*self._early, strict=True))
                pooled.add(places, numbers[:, np.newaxis], failures[:, np.newaxis].astype(float))
            self._is_shown = min(self._trend.p, pooled.p) <= SHOWN


@dataclass(frozen=True)
class RacePenalty:
    """The penalty among finalists. A failure by mere chance must not decide their race.

    Attributes:
        failures_vary: whether the search has shown that some settings fail more than others.
    """

    base: Penalty
    failures_vary: bool

    def fitnesses(self, scores: Floats) -> Floats:
        """(n, goals) from the finalists' scores (n, games, metrics)."""
        games, finished = scores.shape[1], np.isfinite(scores[..., :1]).sum(axis=1)
        share = finished.mean() / games
        is_suspect = finished < share * games - SUSPECT * np.sqrt(games * share * (1 - share))
        pays = is_suspect | (finished == 0) | self.failures_vary
        paid = replace(self.base, margin=RACE_MARGIN).seeing(scores).filled(scores).mean(axis=1)
        means = np.where(pays, paid, means_of(np.nansum(scores, axis=1), finished))
        objective, errors = self.base.objective.with_spreads_of(scores), 0.0
        if objective.bands and (finished > 1).any():  # a finalist on the very edge is a risk
            errors = np.sqrt(np.nanvar(scores[finished[:, 0] > 1], axis=1).mean(axis=0) / games)
        return objective.fitnesses(means, errors)


def failures_vary(search: Sequence[Games], space: Space) -> bool:
    trend = Trend(space)
    for block in (block for block in search if block.failed):
        failed = np.where(block.done, 1.0 - block.finished, np.nan)
        trend.add(space.encode(block.request.values), block.request.seeds, failed)
    return trend.p < 0.05
