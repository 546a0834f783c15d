"""Ways of finding points that are worth asking a model about."""

from collections.abc import Callable

import numpy as np

from evo.core.arrays import Floats
from evo.problem.space import Space

_STRIDES = 2.0 ** np.arange(-6, 2)
_MOMENTA = (0.0, 0.3, 0.8, 2.0)


def scattered(space: Space, count: int, rng: np.random.Generator) -> Floats:
    """A Latin hypercube."""
    cells = rng.permuted(np.tile(np.arange(count), (space.dimensions, 1)), axis=1).T
    return space.snap((cells + rng.random(cells.shape)) / count)


def moved(space: Space, starts: Floats, steps: Floats, rng: np.random.Generator) -> Floats:
    """Numbers take their `steps`, and stop at a bound or bounce; a few choices are drawn again."""
    points = np.where(space.categorical, starts, starts + steps)
    bounces = rng.random((len(points), 1)) < 0.5
    points = np.where(bounces, 1 - np.abs(1 - np.abs(points)), points)
    rates = rng.uniform(0, 2, (len(points), 1)) / (1 + space.categorical.sum())
    redrawn = space.categorical & (rng.random(points.shape) < rates)
    return space.snap(np.where(redrawn, rng.random(points.shape), points))


def distinct(*points: Floats) -> Floats:
    """All of these without repeats, in the same order."""
    return np.array(list({point.tobytes(): point for point in np.vstack(points)}.values()))


def climb(
    space: Space,
    height: Callable[[Floats], Floats],
    start: Floats,
    reach: Floats,
    rng: np.random.Generator,
) -> Floats:
    """A path (steps, dimensions) from `start` up `height`, within `reach` (dimensions,).

    Numbers follow Newton's step along each axis, with momentum; choices change one at a time.
    """
    low, high = np.maximum(start - reach, 0.0), np.minimum(start + reach, 1.0)
    low[space.categorical], high[space.categorical] = 0.0, 1.0
    probes = np.diag(0.01 * reach)[~space.categorical]
    path = [start, start]
    for _ in range(12):
        here = path[-1]
        heights = height(np.vstack([here, here + probes, here - probes]))
        up, down = heights[1:].reshape(2, -1)
        slope, bend = (up - down) / 2, 2 * heights[0] - up - down
        newton = (slope / np.maximum(bend, 0.01 * np.abs(slope) + 1e-300)) @ probes
        steps = np.outer(_STRIDES, newton)[:, np.newaxis] + np.outer(_MOMENTA, here - path[-2])
        options = np.vstack([here, here + steps.reshape(-1, len(here)), _switch(space, here, rng)])
        options = np.clip(options, low, high)
        best = np.argmax(height(options))
        if not best:
            break
        path.append(options[best])
    return np.vstack([start, space.snap(np.array(path[1:]))])


def _switch(space: Space, point: Floats, rng: np.random.Generator) -> Floats:
    """Copies of `point`, each with one choice drawn again."""
    choices = np.flatnonzero(space.categorical)
    axes = rng.choice(choices, 32 if len(choices) else 0)
    points, levels = np.tile(point, (len(axes), 1)), space.levels[axes]
    points[np.arange(len(axes)), axes] = (rng.integers(levels) + 0.5) / levels
    return points
