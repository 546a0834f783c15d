"""What a run wants of the metrics, turned into a fitness: a number to make as high as possible."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from evo.core.arrays import Floats, Metrics
from evo.core.section import Real, Section


class Goal(Section):
    """One aim: maximize a metric's mean, minimize it, or bring means to their targets."""

    maximize: str | None = None
    minimize: str | None = None
    target: Annotated[dict[str, Real], Field(min_length=1)] | None = None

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

    @property
    def label(self) -> str:
        """What `sign` times the fitness measures, for headings and axes."""
        if self.target is None:
            return self.metrics[0]
        if len(self.target) > 1:
            return "sum of squared relative misses"
        return f"distance of {self.metrics[0]} from {self.target[self.metrics[0]]:g}"

    @property
    def sign(self) -> float:
        """1 if more of `label` is better, and -1 if less is."""
        return -1.0 if self.maximize is None else 1.0

    def fitness(self, means: Floats, margin: Floats) -> Floats:
        """(...,) from the means (..., len(metrics)), each moved the wrong way by its `margin`."""
        if self.target is None:
            return self.sign * means[..., 0] - margin[..., 0]
        goals = np.array(list(self.target.values()))
        misses = np.abs(means - goals) + margin
        if len(goals) == 1:
            return -misses[..., 0]
        relative = misses / np.where(goals == 0, 1.0, np.abs(goals))
        return np.asarray(-(relative**2).sum(axis=-1))


class Objective:
    """One goal, or several for a front. Fitness is always higher-is-better.

    Attributes:
        metrics: the metrics that the goals need; the last axis of every array of scores.
    """

    def __init__(self, goals: Sequence[Goal]) -> None:
        self.goals = list(goals)
        self.metrics = list(dict.fromkeys(name for goal in goals for name in goal.metrics))
        self._axes = [[self.metrics.index(name) for name in goal.metrics] for goal in goals]

    @classmethod
    def of(cls, *written: Mapping[str, Any]) -> "Objective":
        """The objective with these goals, each written as in a config."""
        return cls([Goal.model_validate(goal) for goal in written])

    def stack(self, metrics: Metrics) -> Floats:
        """The metrics that the goals need, along a new last axis."""
        return np.stack([metrics[name] for name in self.metrics], axis=-1)

    def fitnesses(self, means: Floats, margin: Floats | float = 0.0) -> Floats:
        """(..., goals) from the means (..., metrics), each moved the wrong way by `margin`."""
        margins = np.full(means.shape, margin, dtype=float)
        return np.stack(
            [
                goal.fitness(means.take(axes, axis=-1), margins.take(axes, axis=-1))
                for goal, axes in zip(self.goals, self._axes, strict=True)
            ],
            axis=-1,
        )

    def fitness(self, means: Floats, margin: Floats | float = 0.0) -> Floats:
        """(...,): the first goal's fitness, which is all there is unless a front is wanted."""
        return self.fitnesses(means, margin)[..., 0]
