"""The default tuner's search: scatter, then a scout and a refiner by turns. See docs/auto.md."""

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.tuners.auto.dataset import Dataset
from evo.tuners.auto.moves import scattered
from evo.tuners.auto.refiner import Refiner
from evo.tuners.auto.scout import Scout
from evo.tuners.base import Batch, Options, Search, Tuner

OPENING_GAMES = 100  # played before the refiner starts
SCATTERED_POINTS, SCOUTED_POINTS, REFINED_POINTS = 64, 40, 16  # the most in a batch
GROUP = 8  # so many points share their seeds
GROWTH = 0.08  # a batch's games, as a part of all those before it
LARGEST_BATCH = 1_000_000


class Auto(Tuner[Options]):
    """It ignores the horizon, so a run that is extended equals one that was longer at once."""

    selection_share = 0.02
    pooled_finalists = False

    def search(self) -> Search:
        self._data = data = Dataset(self.space, self.objective, self.rng)
        yield from self._scatter()
        scout = Scout(data, self.rng)
        self._finalists = scout.ranked[:2]
        while data.games < OPENING_GAMES:
            yield from self._explore(scout, self._size, centre=None)
            self._finalists = scout.ranked[:2]
        refiner = self._refiner(scout.ranked[0], scout.ranked)
        owed = 0.5  # batches that the scout is due
        self._finalists = refiner.finalists
        while True:
            # Where noise is low, several small batches get further than one large one.
            most = round(self._size / REFINED_POINTS)
            games = round(min(max(6 * refiner.noisiness, 2, most / 3), most))
            yield from self._play(refiner.propose(REFINED_POINTS, games), games)
            refiner.study()
            self._finalists = refiner.finalists
            owed += (games / most) ** 1.4 * (0.1 if refiner.on_target else scout.share)
            while owed >= 0.8:
                batches = owed / max(1, round(owed / 1.5))
                yield from self._explore(scout, batches * self._size, refiner.centre)
                refiner, owed = self._stronger(refiner, scout), owed - batches
                self._finalists = refiner.finalists

    def recommend(self) -> Floats:
        return self._finalists

    @property
    def _size(self) -> float:
        """The games in a batch. It grows, so the models' work grows only with the log of games."""
        played = self._data.games
        return min(16 + played / 4, 32 + GROWTH * played, LARGEST_BATCH)

    def _scatter(self) -> Search:
        """Play anywhere, until there is something to model."""
        data = self._data
        enough = min(8 + 4 * data.geometry.varied, 64)
        while data.games < enough or not np.ptp(data.rows.means, axis=0).any():
            count = min(int(self._size), SCATTERED_POINTS)
            yield from self._play(scattered(self.space, count, self.rng), round(self._size / count))
            self._finalists = data.luckiest()[np.newaxis]

    def _explore(self, scout: Scout, size: float, centre: Floats | None) -> Search:
        count = min(int(size), SCOUTED_POINTS)
        games = round(size / count)
        yield from self._play(scout.propose(count, games, centre), games)
        scout.study()

    def _refiner(self, centre: Floats, points: Floats) -> Refiner:
        trail = points[: 20 + 2 * self._data.geometry.varied]
        return Refiner(self._data, self.rng, centre, trail)

    def _stronger(self, refiner: Refiner, scout: Scout) -> Refiner:
        """`refiner`, or a new one if the scout has found a higher hill."""
        start = scout.rival(refiner.centre, refiner.value)
        if start is None:
            return refiner
        points = self._data.rows.points
        nearest = points[np.argsort(scout.distances(points, start), kind="stable")]
        rival = self._refiner(start, nearest)
        return rival if rival.floor > refiner.value else refiner

    def _play(self, points: Floats, games: int) -> Search:
        points = self.rng.permutation(points)
        groups = seed_groups(points, 1 if self._data.has_targets else GROUP)
        batch = Batch(points, self.batch(points[: groups.max() + 1], games).seeds[groups])
        scores = yield batch
        self._data.add(batch, scores.games)


def seed_groups(points: Floats, size: int) -> Ints:
    """A number for each point, shared by up to `size`, but never by a point and its repeat."""
    groups: list[set[bytes]] = [set() for _ in points]
    numbers = []
    for point in points:
        key = point.tobytes()
        numbers.append(next(n for n, g in enumerate(groups) if len(g) < size and key not in g))
        groups[numbers[-1]].add(key)
    return np.array(numbers)
