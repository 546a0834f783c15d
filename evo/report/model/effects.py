"""What moving one parameter does, with the others held at the answer; and whether it matters."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from evo.core.arrays import Floats
from evo.report.model.surface import Surface

PLACES = 40
_DRAWS = 1000


class Verdict(StrEnum):
    MATTERS = "matters"
    NEGLIGIBLE = "does not matter"
    UNKNOWN = "too few games to tell"


@dataclass(frozen=True)
class Effect:
    """The change in a metric's mean when one parameter moves from its held value.

    Attributes:
        places: (m,) positions along the parameter, in [0, 1].
        change: (m,) the estimate at each place, and `error` its standard error.
        bound: with 95% probability, no place's change is larger in size.
        is_shown: whether some change differs from 0, allowing for all places and parameters.
    """

    axis: int
    places: Floats
    change: Floats
    error: Floats
    bound: float
    is_shown: bool

    @property
    def size(self) -> float:
        return float(np.abs(self.change).max())


@dataclass(frozen=True)
class Effects:
    """The active parameters' effects on one metric, the largest first.

    Attributes:
        margin: a change smaller than this counts as none.
    """

    surface: Surface
    held: Floats
    each: list[Effect]
    margin: float

    @classmethod
    def of(cls, surface: Surface, held: Floats, left_out: Collection[int] = ()) -> "Effects":
        space = surface.features.space
        axes = np.flatnonzero(space.active(held[np.newaxis])[0] & (space.levels != 1)).tolist()
        axes = [axis for axis in axes if axis not in left_out]
        each = [_effect(surface, held, axis, len(axes)) for axis in axes]
        each.sort(key=lambda effect: (not effect.is_shown, -effect.size))
        largest = max((effect.size for effect in each if effect.is_shown), default=0.0)
        margin = max(np.clip(largest * 2 / 3, surface.noise / 10, surface.noise / 4), largest / 20)
        return cls(surface, held, each, float(margin))

    def verdict(self, effect: Effect) -> Verdict:
        largest = self.each[0].size
        trifle = np.clip(self.surface.noise / 8, largest / 200, largest / 3)
        if effect.is_shown and effect.size > trifle:
            return Verdict.MATTERS
        if effect.bound <= self.margin and self.surface.features.covers(effect.axis):
            return Verdict.NEGLIGIBLE
        return Verdict.UNKNOWN


def _places_along(surface: Surface, axis: int) -> Floats:
    """Positions that cover a parameter: each of its values, if they are few."""
    if axis in surface.features.choices:
        return surface.features.choices[axis]
    parameter = surface.features.space.scalars[axis]
    return np.unique(parameter.encode(parameter.decode(np.linspace(0, 1, PLACES))))


def _effect(surface: Surface, held: Floats, axis: int, among: int) -> Effect:
    places = _places_along(surface, axis)
    moves = surface.moves(held, [axis], places[:, np.newaxis])
    change, error = surface.predict(moves)
    covariance = moves @ surface.covariance @ moves.T
    rng = np.random.default_rng(0)
    spread = np.sqrt(surface.freedom / rng.chisquare(surface.freedom, (_DRAWS, 1)))  # Student's t
    draws = spread * rng.multivariate_normal(
        np.zeros(len(places)), covariance, _DRAWS, check_valid="ignore", method="eigh"
    )
    bound = np.quantile(np.abs(change + draws).max(axis=1), 0.95)
    unit = np.maximum(error, error.max() * 1e-3 + 1e-300)
    by_luck = np.quantile(np.abs(draws / unit).max(axis=1), 1 - 0.05 / min(among, 10))
    is_shown = bool(np.abs(change / unit).max() > by_luck)
    return Effect(axis, places, change, error, float(bound), is_shown)
