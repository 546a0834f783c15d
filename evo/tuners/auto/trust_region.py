"""The region that the refiner works in. The points that it lately chose give it size and shape."""

from collections.abc import Callable

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.tuners.auto.geometry import Geometry
from evo.tuners.auto.moves import moved

TRAIL = 48
MOST_CONTOURED = 40  # parameters; the work of finding contours grows with their square


class TrustRegion:
    """Around `centre`, which may be moved, and as wide as the points of `trail`."""

    def __init__(self, geometry: Geometry, centre: Floats, trail: Floats) -> None:
        self._geometry, self._space = geometry, geometry.space
        self.centre, self._trail, self._centres = centre, trail, [centre]
        self._contours = np.diag(self.spread)

    @property
    def spread(self) -> Floats:
        """(dimensions,). With few parameters it is kept small, as the scout covers the rest."""
        spread = np.sqrt(((self._trail - self.centre) ** 2).mean(axis=0))
        widest = min(0.5, 0.05 * self._geometry.varied)
        return np.maximum(np.minimum(spread, widest), self._geometry.grain)

    @property
    def drift(self) -> Floats:
        """(dimensions,): how far the centre's numbers have moved over the last few batches."""
        return np.where(self._space.categorical, 0.0, self.centre - self._centres[0])

    def follow(self, chosen: Floats) -> None:
        """Take a batch's points into the trail."""
        self._trail = np.vstack([self._trail, chosen])[-TRAIL:]
        self._centres = [*self._centres[-3:], self.centre]

    def within(self, points: Floats) -> Ints:
        """The indices of the points inside; of the nearest, if those are too few to model."""
        geometry = self._geometry
        centre = geometry.coordinates(self.centre[np.newaxis])
        trail = geometry.coordinates(self._trail) - centre
        spread = geometry.spread(trail)
        distances = np.linalg.norm((geometry.coordinates(points) - centre) / spread, axis=1)
        fewest = min(len(points), 80 + 10 * geometry.varied)
        radius = 1.4 * np.linalg.norm(trail / spread, axis=1).max()
        return np.flatnonzero(distances <= max(radius, np.sort(distances)[fewest - 1]))

    def trace_contours(self, height: Callable[[Floats], Floats]) -> None:
        """Find the axes of `height`'s curvature, so that samples can follow a ridge."""
        numbers = ~self._space.categorical
        size, spread = np.count_nonzero(numbers), self.spread[numbers]
        if not 0 < size <= MOST_CONTOURED:
            self._contours = np.diag(self.spread)
            return
        trail = (self._trail - self.centre)[:, numbers] / spread
        variances, axes = np.linalg.eigh(trail.T @ trail / len(trail))
        basis = np.zeros((size, len(numbers)))
        basis[:, numbers] = (axes * np.sqrt(np.abs(variances) + (size / TRAIL) ** 4)).T * spread
        signed, axes = np.linalg.eigh(_hessian(height, self.centre, basis / 4))
        curvatures = np.abs(signed) + 1e-100
        widths = np.clip(np.sqrt(np.median(curvatures) / curvatures), 0.1, 1.5)
        self._contours = (axes * widths).T @ basis

    def sample(self, count: int, relevance: Floats, rng: np.random.Generator) -> Floats:
        """Points from a tenth of the trail's distance to twice it, in several shapes."""
        spread, shape = self.spread, (count, self._space.dimensions)
        ease = np.clip(np.exp(np.log(relevance).mean()) / relevance, 0.5, 2.0)
        along_axes = rng.normal(size=shape) * spread * ease ** rng.random((count, 1))
        trail = (self._trail - self.centre) / np.sqrt(len(self._trail))
        trail *= spread / np.maximum(np.linalg.norm(trail, axis=0), spread)
        along_trail = rng.normal(size=(count, len(trail))) @ trail
        blend = np.clip(rng.uniform(-0.5, 1.5, (count, 1)), 0.0, 1.0)
        steps = blend * along_axes + np.sqrt(1 - blend**2) * along_trail
        steps[-(count // 3) :] = rng.normal(size=(count // 3, len(self._contours))) @ self._contours
        steps *= 2.2 * np.exp(-3 * rng.random((count, 1)) ** 1.5)
        axes = rng.integers(shape[1], size=count // 6)  # these change one parameter alone
        lengths = rng.normal(size=len(axes)) * spread[axes] * 2 ** rng.uniform(-1, 2, len(axes))
        steps[: len(axes)] = 0.0
        steps[np.arange(len(axes)), axes] = lengths
        return moved(self._space, np.broadcast_to(self.centre, shape), steps, rng)


def _hessian(height: Callable[[Floats], Floats], point: Floats, basis: Floats) -> Floats:
    """Twice the second derivatives along the rows of `basis`, by differences."""
    first, second = np.triu_indices(len(basis))
    steps = basis[first] + basis[second]
    heights = height(np.vstack([point, point + steps, point - steps]))
    bends = np.zeros((len(basis), len(basis)))
    bends[first, second] = heights[1:].reshape(2, -1).sum(axis=0) - 2 * heights[0]
    bends[second, first] = bends[first, second]
    own = bends.diagonal() / 4
    return bends - own - own[:, np.newaxis]
