"""What a run wants of the metrics, turned into a fitness: a number to make as high as possible."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evo.core.arrays import Bools, Floats, Metrics
from evo.problem.change import Change
from evo.problem.goal import CHANGE, Goal
from evo.problem.imputation import Tally
from evo.problem.requirements import Requirement
from evo.problem.spelling import as_in
from evo.problem.table import DONE, WAITING, Games

PENALTY = 10.0  # a heuristic: a miss of one SD of its metric costs so many SDs of the goal

Tallies = Mapping[str, Tally]


class Source(NamedTuple):
    """Where a metric of the objective comes from: one of the game's, in all scenarios or one."""

    metric: str
    scenario: str | None = None

    def finished(self, block: Games) -> Bools:
        """(n, games): the games that could have reported it."""
        if self.scenario is None:
            return block.finished
        return np.asarray(block.finished & (block.request.scenarios == self.scenario))

    def measured(self, block: Games) -> Floats:
        """(n, games): its values, as `Games.measured` gives them."""
        scores = block.measured(self.metric)
        return scores if self.scenario is None else np.where(self.finished(block), scores, np.nan)


class Objective:
    """One goal, or several for a front, within any requirements. Fitness is higher-is-better.

    Besides the game's own metrics, it can name one in a single scenario, as `cave.win`. For
    `least_change` it has the metric `CHANGE`, which `change` works out from a setting's values.

    Attributes:
        metrics: those that it needs, the goals' first; the last axis of every array of scores.
        reported: the game's metrics that those come from.
        optional: those of them that only requirements name, so that a game may leave them out.
        round: how many games give one score. It is one in each scenario, if any is named,
            or one in each of two `seats`.
        requirements: for each name under `require`, its metrics in `bands`.
        bands: the lowest and the highest mean that is allowed, for each required metric.
        limits: (2, metrics) the same ends, or else infinities.
        spreads: (metrics + goals,) the SD of each over the first games that varied, or else 0.
        ideals: (metrics,) the best mean of each: its target, or else plus or minus infinity.
    """

    def __init__(
        self,
        goals: Sequence[Goal],
        require: Mapping[str, Requirement] | None = None,
        scenarios: Sequence[str] = (),
        change: Change | None = None,
        seats: int = 1,
    ) -> None:
        self.goals, self.change, require = list(goals), change, require or {}
        self.requirements = {
            name: [f"{label}.{name}" for label in scenarios] if each.every_scenario else [name]
            for name, each in require.items()
        }
        self.bands = {part: require[n].band for n in require for part in self.requirements[n]}
        wanted = [name for goal in goals for name in goal.metrics]
        self.metrics = list(dict.fromkeys([*wanted, *self.bands]))
        self.sources = {
            name: _source(name, {*scenarios}) for name in self.metrics if name != CHANGE
        }
        self.reported = list(dict.fromkeys(each.metric for each in self.sources.values()))
        aimed_at = {self.sources[name].metric for name in wanted if name != CHANGE}
        self.optional = [name for name in self.reported if name not in aimed_at]
        self.round = len(scenarios) if any(s.scenario for s in self.sources.values()) else seats
        self._axes = [[self.metrics.index(name) for name in goal.metrics] for goal in goals]
        unlimited = (-np.inf, np.inf)
        self.limits = (
            np.array([self.bands.get(n, unlimited) for n in self.metrics]).reshape(-1, 2).T
        )
        ideals = {name: sum(band) / 2 for name, band in self.bands.items()}
        ideals |= {n: g.aims.get(n, g.sign * np.inf) for g in reversed(goals) for n in g.metrics}
        self.ideals = np.array([ideals[name] for name in self.metrics])
        self.spreads = np.zeros(len(self.metrics) + len(goals))

    @classmethod
    def of(cls, *written: Mapping[str, Any]) -> "Objective":
        """The objective with these goals, each written as in a config."""
        return cls([Goal.model_validate(goal) for goal in written])

    @property
    def is_least_change(self) -> bool:
        return CHANGE in self.metrics

    def stack(self, metrics: Metrics) -> Floats:
        """The metrics that it needs, along a new last axis."""
        return np.stack([metrics[name] for name in self.metrics], axis=-1)

    def measured(self, block: Games, name: str) -> Floats:
        """(n, games): any metric of the game or of the objective, as `Games.measured` gives it."""
        if name == CHANGE and self.change:
            return np.where(block.finished, self.change.of(block.request.values)[:, None], np.nan)
        return self.sources.get(name, Source(name)).measured(block)

    def tallies(
        self, blocks: Sequence[Games], rows: Any = slice(None), earlier: Tallies | None = None
    ) -> Tallies:
        """How often these rows, and the latest of the `earlier` games, had each optional metric."""
        tallies = {}
        for name, source in self.sources.items():
            if source.metric in self.optional:
                tally = earlier[name].recent() if earlier else Tally()
                for block in blocks:
                    tally = tally.seeing(source.measured(block)[rows], source.finished(block)[rows])
                tallies[name] = tally
        return tallies

    def scored(
        self, block: Games, size: int | None = None, tallies: Tallies | None = None
    ) -> Games:
        """The block with our metrics, and a column for each round, which fails if a game does.

        Only a failed round has NaN. A metric that games leave out is imputed from `tallies`, which
        are by default those of the block itself.
        """
        size, request = size or self.round, block.request
        tallies = tallies or self.tallies([block])
        partial = {name: tally for name, tally in tallies.items() if tally.reports < tally.games}
        if size == 1 and self.metrics == self.reported and not partial:
            return block
        count, games = request.seeds.shape
        whole, shape = np.s_[:, : games - games % size], (count, games // size, size)
        firsts = request.select(slice(None), slice(0, games - games % size, size))
        scored = Games(replace(firsts, scenarios=None) if size > 1 else firsts, block.id)
        for name in self.metrics:
            scores, source = self.measured(block, name), self.sources.get(name, Source(name))
            if name in partial:
                scores = partial[name].imputed(scores, source.finished(block), self.bands[name])
            scores, is_single = scores[whole].reshape(shape), source.scenario or name == CHANGE
            scored.metrics[name] = np.fmax.reduce(scores, 2) if is_single else scores.mean(axis=2)
        done, finished = (
            each[whole].reshape(shape).all(2) for each in (block.done, block.finished)
        )
        scored.status[:] = np.where(done, DONE, WAITING).ravel()
        scored.failed = dict.fromkeys(np.flatnonzero(done & ~finished).tolist(), "a game failed")
        for scores in scored.metrics.values():
            scores[~finished] = np.nan
        return scored

    def learn_spreads(self, games: Floats) -> None:
        """Fill in the `spreads` that are still 0, from these scores (..., metrics)."""
        if self.bands and not self.spreads.all():
            games = games[np.isfinite(games).all(axis=-1)]
            both = np.column_stack([games, self.goal_fitnesses(games)])
            spreads = both.std(axis=0) * (np.ptp(both, axis=0) > 0) if len(both) else 0.0
            self.spreads = np.where(self.spreads > 0, self.spreads, spreads)

    def with_spreads_of(self, games: Floats) -> "Objective":
        learnt = copy.copy(self)
        learnt.learn_spreads(games)
        return learnt

    def goal_fitnesses(self, means: Floats, margin: Floats | float = 0.0) -> Floats:
        """(..., goals) from the means (..., metrics), each moved the wrong way by `margin`."""
        margins = np.full(means.shape, margin, dtype=float)
        return np.stack(
            [
                goal.fitness(means.take(axes, axis=-1), margins.take(axes, axis=-1))
                for goal, axes in zip(self.goals, self._axes, strict=True)
            ],
            axis=-1,
        )

    def fitnesses(self, means: Floats, margin: Floats | float = 0.0) -> Floats:
        """The same, less a penalty for means that lie outside their bands."""
        fitnesses = self.goal_fitnesses(means, margin)
        if not self.bands:
            return fitnesses
        units, weights = np.split(np.where(self.spreads > 0, self.spreads, 1), [len(self.metrics)])
        misses = np.maximum(np.maximum(self.limits[0] - means, means - self.limits[1]) + margin, 0)
        return fitnesses - PENALTY * weights * np.linalg.norm(
            misses / units, axis=-1, keepdims=True
        )

    def fitness(self, means: Floats, margin: Floats | float = 0.0) -> Floats:
        """(...,): the first goal's fitness, which is all there is unless a front is wanted."""
        return self.fitnesses(means, margin)[..., 0]


def _source(name: str, scenarios: set[str]) -> Source:
    for end in reversed([index for index, letter in enumerate(name) if letter == "."]):
        if (label := as_in(scenarios, name[:end])) in scenarios:
            return Source(name[end + 1 :], label)
    return Source(name)
