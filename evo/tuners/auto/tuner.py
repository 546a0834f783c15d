"""The default tuner's search: scatter, then a scout and a refiner by turns. See docs/auto.md."""

from collections.abc import Sequence

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.tuners.auto.dataset import Dataset
from evo.tuners.auto.moves import scattered
from evo.tuners.auto.refiner import Refiner
from evo.tuners.auto.scout import Scout
from evo.tuners.base import Batch, IncrementalTuner, Options, Problem, Scores

OPENING_GAMES = 100  # told before the refiner starts
SCATTERED_POINTS, SCOUTED_POINTS, REFINED_POINTS = 64, 40, 16  # the most in a batch
GROUP = 8  # so many points share their seeds
GROWTH = 0.08  # a batch's games, as a part of all those before it
LARGEST_BATCH = 1_000_000
BATCHES_AFTER_WARM_START = 8  # the fewest in the horizon
MOST_PENDING = 128  # points under way that a new batch allows for
SETTLING_FITS = 6  # for a model that starts from known games to find its hyperparameters


class Auto(IncrementalTuner[Options]):
    """Without a warm start it ignores the horizon, so an extended run equals a longer one."""

    selection_share = 0.02
    pooled_finalists = False

    def __init__(self, problem: Problem, options: Options) -> None:
        super().__init__(problem, options)
        self._data = Dataset(self.space, self.objective, self.rng)
        self._scout: Scout | None = None
        self._refiner: Refiner | None = None
        self._scouting: set[int] = set()  # the first seed of each of the scout's rows
        self._owed = 0.5  # batches that the scout is due
        self._asked = 0
        self.tell(problem.known)
        self._known = self._data.games
        if self._scout and self._refiner:
            centre = np.vstack([problem.starts, self._scout.ranked])[0]
            self._refiner = self._new_refiner(self._scout, centre)
            for _ in range(SETTLING_FITS):
                self._scout.study()
                self._refiner.study()

    def tell(self, told: Sequence[Scores]) -> None:
        data = self._data
        if not told:
            return
        data.add(told)
        by_scout = {seed in self._scouting for each in told for seed in each.seeds[:, 0].tolist()}
        if not self._scout:
            enough = min(8 + 4 * data.geometry.varied, 64)
            if data.games < enough or not np.ptp(data.rows.means, axis=0).any():
                return
            self._scout = Scout(data, self.rng)
        elif True in by_scout or not self._refiner:
            self._scout.study()
        if not self._refiner:
            if data.games >= OPENING_GAMES:
                trail = self._scout.ranked[: 20 + 2 * data.geometry.varied]
                self._refiner = Refiner(data, self.rng, trail[0], trail)
            return
        if False in by_scout:
            self._refiner.study()
        if True in by_scout:
            self._refiner = self._stronger(self._refiner, self._scout)

    def ask(self, pending: Floats) -> Batch:
        scout, refiner, size = self._scout, self._refiner, self._size
        pending = pending[-MOST_PENDING:]
        if not scout:
            count = min(int(size), SCATTERED_POINTS)
            starts = self.problem.starts[: 0 if self._asked or self._known else count // 2]
            points = np.vstack([starts, scattered(self.space, count - len(starts), self.rng)])
            return self._batch(points, round(size / count))
        if not refiner:
            return self._explore(scout, size, None, pending)
        if self._owed >= 0.8:
            batches = self._owed / max(1, round(self._owed / 1.5))
            self._owed -= batches
            return self._explore(scout, batches * size, refiner.centre, pending)
        # Where noise is low, several small batches get further than one large one.
        most = round(size / REFINED_POINTS)
        games = round(min(max(6 * refiner.noisiness, 2, most / 3), most))
        self._owed += (games / most) ** 1.4 * (0.1 if refiner.on_target else scout.share)
        return self._batch(refiner.propose(REFINED_POINTS, games, pending), games)

    def recommend(self) -> Floats:
        if self._refiner:
            return self._refiner.finalists
        return self._scout.ranked[:2] if self._scout else super().recommend()

    @property
    def _size(self) -> float:
        """The games in a batch. It grows, so the models' work grows only with the log of games."""

        def after(games: int) -> float:
            return min(16 + games / 4, 32 + GROWTH * games, LARGEST_BATCH)

        most = max(after(self._asked), (self.horizon or 0) / BATCHES_AFTER_WARM_START)
        return max(min(after(self._known + self._asked), most), self.problem.parallel)

    def _explore(self, scout: Scout, size: float, centre: Floats | None, pending: Floats) -> Batch:
        count = min(int(size), SCOUTED_POINTS)
        games = round(size / count)
        batch = self._batch(scout.propose(count, games, centre, pending), games)
        self._scouting.update(batch.seeds[:, 0].tolist())
        return batch

    def _new_refiner(self, scout: Scout, centre: Floats) -> Refiner:
        points = self._data.rows.points
        nearest = points[np.argsort(scout.distances(points, centre), kind="stable")]
        return Refiner(self._data, self.rng, centre, nearest[: 20 + 2 * self._data.geometry.varied])

    def _stronger(self, refiner: Refiner, scout: Scout) -> Refiner:
        """`refiner`, or a new one if the scout has found a higher hill."""
        start = scout.rival(refiner.centre, refiner.value)
        if start is None:
            return refiner
        rival = self._new_refiner(scout, start)
        return rival if rival.floor > refiner.value else refiner

    def _batch(self, points: Floats, games: int) -> Batch:
        points = self.rng.permutation(points)
        groups = seed_groups(points, 1 if self._data.has_targets else GROUP)
        self._asked += len(points) * games
        return Batch(points, self.batch(points[: groups.max() + 1], games).seeds[groups])


def seed_groups(points: Floats, size: int) -> Ints:
    """A number for each point, shared by up to `size`, but never by a point and its repeat."""
    groups: list[set[bytes]] = [set() for _ in points]
    numbers = []
    for point in points:
        key = point.tobytes()
        numbers.append(next(n for n, g in enumerate(groups) if len(g) < size and key not in g))
        groups[numbers[-1]].add(key)
    return np.array(numbers)
