"""What a run wants of the metrics, turned into a fitness: a number to make as high as possible."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter, model_validator

from evo.core.arrays import Floats, Metrics
from evo.core.section import Real, Section
from evo.problem.change import Change
from evo.problem.requirements import Requirement
from evo.problem.table import DONE, WAITING, Games

TOLERANCE = 0.05  # a bare target's band reaches this share of it to each side
LEAST_CHANGE, CHANGE = "least_change", "total change"  # the objective, and what it minimizes
PENALTY = 10.0  # a heuristic: a miss of one SD of its metric costs so many SDs of the goal


def _target(written: Any) -> Any:
    if not isinstance(written, list | tuple):
        return TypeAdapter(Real).validate_python(written)
    band = TypeAdapter(list[Real]).validate_python(written)
    if len(band) != 2 or band[0] >= band[1]:
        raise ValueError("a band is its lower end and then its upper end, such as [0.45, 0.55]")
    return band


Target = Annotated[Any, BeforeValidator(_target)]
"""A number, or a band as [low, high]."""


class Goal(Section):
    """One aim: maximize a metric's mean, minimize it, or bring means to their targets."""

    maximize: str | None = None
    minimize: str | None = None
    target: Annotated[dict[str, Target], Field(min_length=1)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _read_word(cls, written: Any) -> Any:
        if not isinstance(written, str):
            return written
        if written.lower().replace("-", "_").replace(" ", "_") != LEAST_CHANGE:
            raise ValueError(f"expected {LEAST_CHANGE}, or a goal such as {{maximize: score}}")
        return {"minimize": CHANGE}

    @model_validator(mode="after")
    def _one_aim(self) -> Self:
        if sum(aim is not None for aim in (self.maximize, self.minimize, self.target)) != 1:
            raise ValueError(
                "give exactly one of maximize, minimize and target, such as {maximize: score}; "
                "for several aims, write a list of them and use the tuner nsga2"
            )
        return self

    @property
    def metrics(self) -> list[str]:
        return list(self.target or [str(self.maximize or self.minimize)])

    @cached_property
    def aims(self) -> dict[str, float]:
        """Each target's number, or the middle of its band."""
        return {name: float(np.mean(target)) for name, target in (self.target or {}).items()}

    @cached_property
    def bands(self) -> dict[str, list[float]]:
        """For each target, the lowest and the highest mean that meet it."""

        def band(target: Any) -> list[float]:
            if isinstance(target, list):
                return target
            return [float(f"{target + side * TOLERANCE * abs(target):.12g}") for side in (-1, 1)]

        return {name: band(target) for name, target in (self.target or {}).items()}

    @cached_property
    def units(self) -> Floats:
        """What each miss is divided by: its target's size, or as much for a band of that width."""
        sizes = np.array(
            [
                (target[1] - target[0]) / (2 * TOLERANCE) if isinstance(target, list) else target
                for target in (self.target or {}).values()
            ]
        )
        return np.where(sizes == 0, 1.0, np.abs(sizes))

    @property
    def label(self) -> str:
        """What `sign` times the fitness measures, for headings and axes."""
        if self.target is None:
            return self.metrics[0]
        if len(self.target) > 1:
            return "sum of squared relative misses"
        return f"distance of {self.metrics[0]} from {self.aims[self.metrics[0]]:g}"

    @property
    def sign(self) -> float:
        """1 if more of `label` is better, and -1 if less is."""
        return -1.0 if self.maximize is None else 1.0

    def fitness(self, means: Floats, margin: Floats) -> Floats:
        """(...,) from the means (..., len(metrics)), each moved the wrong way by its `margin`."""
        if self.target is None:
            return self.sign * means[..., 0] - margin[..., 0]
        goals = np.array(list(self.aims.values()))
        misses = np.abs(means - goals) + margin
        if len(goals) == 1:
            return -misses[..., 0]
        return np.asarray(-((misses / self.units) ** 2).sum(axis=-1))

    def fitness_interval(self, estimates: Mapping[str, Any]) -> tuple[float, float, float]:
        """The fitness at the metrics' means, and the least and greatest within their intervals."""
        means, lows, highs = (
            np.array([estimates[name][key] for name in self.metrics], dtype=float)
            for key in ("mean", "low", "high")
        )
        cases = np.array([means, lows, highs])
        if self.target:
            aims = np.array(list(self.aims.values()))
            furthest = np.where(abs(lows - aims) > abs(highs - aims), lows, highs)
            cases = np.array([means, np.clip(aims, lows, highs), furthest])
        fitness = self.fitness(cases, np.zeros_like(cases))
        return float(fitness[0]), float(np.fmin.reduce(fitness)), float(np.fmax.reduce(fitness))


class Source(NamedTuple):
    """Where a metric of the objective comes from: one of the game's, in all scenarios or one."""

    metric: str
    scenario: str | None = None


class Objective:
    """One goal, or several for a front, within any requirements. Fitness is higher-is-better.

    Besides the game's own metrics, it can name one in a single scenario, as `cave.win`. For
    `least_change` it has the metric `CHANGE`, which `change` works out from a setting's values.

    Attributes:
        metrics: those that it needs, the goals' first; the last axis of every array of scores.
        reported: the game's metrics that those come from.
        round: how many games give one score. It is one in each scenario, if any is named.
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
        self.round = len(scenarios) if any(s.scenario for s in self.sources.values()) else 1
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
        metric, scenario = self.sources.get(name, Source(name))
        if scenario is None:
            return block.measured(metric)
        return np.where(block.request.scenarios == scenario, block.measured(metric), np.nan)

    def scored(self, block: Games, size: int | None = None) -> Games:
        """The block with our metrics, and a column for each round, which fails if a game does."""
        size, request = size or self.round, block.request
        if size == 1 and not self.change:
            return block
        count, games = request.seeds.shape
        whole, shape = np.s_[:, : games - games % size], (count, games // size, size)
        firsts = request.select(slice(None), slice(0, games - games % size, size))
        scored = Games(replace(firsts, scenarios=None) if size > 1 else firsts, block.id)
        for name in self.metrics:
            scores = self.measured(block, name)[whole].reshape(shape)
            is_single = self.sources.get(name, Source(name)).scenario or name == CHANGE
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
        if name[:end] in scenarios:
            return Source(name[end + 1 :], name[:end])
    return Source(name)
