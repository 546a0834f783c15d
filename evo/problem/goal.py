"""One aim of a run: a metric to raise or lower, targets to meet, or the least change."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter, model_validator

from evo.core.arrays import Floats
from evo.core.section import Real, Section

TOLERANCE = 0.05  # a bare target's band reaches this share of it to each side
LEAST_CHANGE, CHANGE = "least_change", "total change"  # the objective, and what it minimizes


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
