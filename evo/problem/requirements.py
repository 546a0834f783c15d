"""Limits on the means of metrics."""

import math
from typing import Any, Self

from pydantic import model_validator

from evo.core.section import Real, Section, refuse


class Requirement(Section):
    """The band in which a metric's mean must lie: over all scenarios, or in `every_scenario`."""

    min: Real | None = None
    max: Real | None = None
    every_scenario: bool | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give min, max or both, as in {min: 0.45, max: 0.55}")
        if self.band[0] >= self.band[1]:
            refuse("min", "min must be below max, for a mean is never known exactly")
        return self

    @property
    def band(self) -> tuple[float, float]:
        return (
            -math.inf if self.min is None else self.min,
            math.inf if self.max is None else self.max,
        )


def as_requirement(written: Any) -> Any:
    """A band may be written as a list, as that of a target is."""
    if isinstance(written, list | tuple) and len(written) == 2:
        return dict(zip(("min", "max"), written, strict=True))
    if isinstance(written, int | float | str | list | tuple):
        raise ValueError("expected {max: 30}, {min: 0.45} or both")
    return written
