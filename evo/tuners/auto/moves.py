"""Ways of finding points that are worth asking a model about."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import minimize

from evo.core.arrays import Bools, Floats
from evo.problem.space import Space
from evo.tuners.auto import constants as c
from evo.tuners.auto.geometry import Geometry

Height = Callable[[Floats], Floats]


def scattered(space: Space, count: int, rng: np.random.Generator) -> Floats:
    """A Latin hypercube."""
    cells = rng.permuted(np.tile(np.arange(count), (space.dimensions, 1)), axis=1).T
    return space.snap((cells + rng.random(cells.shape)) / count)


def anywhere(space: Space, count: int, rng: np.random.Generator) -> Floats:
    """Uniform points, some of them on a bound."""
    return space.snap(rng.uniform(-c.OVERHANG, 1 + c.OVERHANG, (count, space.dimensions)))


def distinct(*points: Floats) -> Floats:
    """All of these without repeats, in the same order."""
    return np.array(list({point.tobytes(): point for point in np.vstack(points)}.values()))


def around(geometry: Geometry, starts: Floats, trail: Floats, rng: np.random.Generator) -> Floats:
    """A point near each of `starts`, at many scales of the deviations in `trail`.

    Half move along the axes and half as the trail lies, and a few choices are drawn again.
    """
    space, count, spread = geometry.space, len(starts), geometry.spread(trail)
    along_axes = rng.normal(size=starts.shape) * np.minimum(spread, c.WIDEST_MOVE)
    along_trail = rng.normal(size=(count, len(trail))) @ trail / np.sqrt(len(trail))
    steps = np.where(rng.integers(2, size=(count, 1)), along_axes, along_trail)
    steps *= c.LONGEST_MOVE * np.exp(-c.MOVE_RANGE * rng.random((count, 1)) ** 2)
    alone = np.flatnonzero(rng.random(count) < c.AXIS_SHARE)
    axes = np.unique(geometry.owners)[rng.integers(geometry.varied, size=len(alone))]
    steps[alone] = 0.0
    steps[alone, axes] = c.LONGEST_MOVE * spread[axes] * rng.normal(size=len(alone))
    rates = rng.uniform(0, 2, (count, 1)) / (1 + space.categorical.sum())
    choices = np.where(rng.random(starts.shape) < rates, rng.random(starts.shape), starts)
    return space.snap(np.where(space.categorical, choices, starts + steps))


def climb(
    space: Space,
    height: Height,
    start: Floats,
    spread: Floats,
    steps: int,
    rng: np.random.Generator,
) -> Floats:
    """A higher point: the numbers climb together, and then one value changes at a time."""
    return step_by_step(space, height, _ascend(space, height, start, spread, steps), steps, rng)


def step_by_step(
    space: Space, height: Height, start: Floats, steps: int, rng: np.random.Generator
) -> Floats:
    """A higher point, by changing one choice or whole number at a time."""
    point, discrete = space.snap(start[np.newaxis])[0], np.flatnonzero(space.levels > 1)
    for _ in range(steps if len(discrete) else 0):
        axes, options = rng.choice(discrete, c.NEIGHBOURS), np.tile(point, (c.NEIGHBOURS, 1))
        beside = point[axes] + rng.choice([-1, 1], len(axes)) / space.levels[axes]
        changed = np.where(space.categorical[axes], rng.random(len(axes)), beside)
        options[np.arange(len(axes)), axes] = changed
        options = distinct(point, space.snap(options))
        if not (best := np.argmax(height(options))):
            break
        point = options[best]
    return np.asarray(point)


def _ascend(space: Space, height: Height, start: Floats, spread: Floats, steps: int) -> Floats:
    numbers = ~space.categorical
    if not numbers.any():
        return start
    basis = np.diag(spread)[numbers]
    probes = np.vstack([np.zeros(len(start)), c.NUDGE * basis])
    size = 0.0  # of the first slope, which sets the length of the first step

    def cost(offsets: Floats) -> tuple[float, Floats]:
        nonlocal size
        heights = height(start + offsets @ basis + probes)
        slopes = (heights[1:] - heights[0]) / c.NUDGE
        size = size or c.CLIMB_REACH * np.abs(slopes).max() + c.TINY
        return -heights[0] / size, -slopes / size

    room = np.column_stack([-start / spread, (1 - start) / spread])[numbers]
    bounds = np.clip(room, -c.CLIMB_REACH, c.CLIMB_REACH)
    method: dict[str, Any] = {
        "method": "L-BFGS-B",
        "options": {"maxfun": steps, "gtol": c.NUDGE, "ftol": 0},
    }
    if constraints := for_slsqp(space, start, basis):
        method = {
            "method": "SLSQP",
            "options": {"maxiter": steps, "ftol": c.NUDGE**2},
            "constraints": constraints,
        }
    found = minimize(cost, 0 * room[:, 0], jac=True, bounds=bounds, **method)
    return np.asarray(start + np.nan_to_num(found.x) @ basis)


def for_slsqp(space: Space, start: Floats, basis: Floats) -> list[dict[str, Any]]:
    """The space's constraints near `start`, on variables whose point is `start + v @ basis`."""
    limits = space.limits(start)
    can_move = (limits.at(start)[1] @ basis.T).any(axis=1)

    def part(rows: Bools, kind: str) -> dict[str, Any]:
        return {
            "type": kind,
            "fun": lambda v: -limits.at(start + v @ basis)[0][rows],
            "jac": lambda v: -limits.at(start + v @ basis)[1][rows] @ basis.T,
        }

    kinds = {"eq": can_move & limits.is_equality, "ineq": can_move & ~limits.is_equality}
    return [part(rows, kind) for kind, rows in kinds.items() if rows.any()]
