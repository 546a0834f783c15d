"""Stepping a tuner's generator, with the global random generators swapped for its own."""

import random
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.random import mtrand
from threadpoolctl import ThreadpoolController

from evo.core.arrays import Floats
from evo.core.errors import InputError, RunError
from evo.core.modules import find_object, user_trace
from evo.core.section import MAX_BATCH
from evo.problem.objective import Objective
from evo.problem.seeds import SEARCH_INDICES
from evo.problem.space import Space
from evo.tuners.base import Batch, Options, Problem, Scores, Tuner

_GLOBAL_GENERATORS = threading.RLock()


class Driver:
    """Asks a tuner for batches and tells it their scores, whatever else the process draws."""

    def __init__(
        self,
        kind: type[Tuner[Any]],
        options: Options,
        space: Space,
        objective: Objective,
        horizon: int | None,
        seed: int,
        **more: Any,
    ) -> None:
        own, python, legacy = np.random.SeedSequence(seed).spawn(3)
        self._python_state = random.Random(python.generate_state(4).tobytes()).getstate()
        self._legacy_bits = np.random.MT19937(legacy)
        self._thread_pools = ThreadpoolController().lib_controllers
        self._told = False
        usual: dict[str, Any] = {"known": [], "starts": np.empty((0, space.dimensions))}
        usual |= {"batches": 0, "parallel": 16, "find": find_object}
        with self._isolated():
            problem = Problem(space, objective, horizon, np.random.default_rng(own), **usual | more)
            self.tuner = kind(problem, options)
            self._search = self.tuner.search()
        if not isinstance(self._search, Generator):
            raise InputError(f"{kind.__name__}.search must be a generator: scores = yield batch")

    def step(self, games: Floats | None) -> Batch | None:
        """Tell the last batch's games (n, games, metrics), None at first, and get the next batch.

        Returns None once the tuner has finished.
        """
        scores: Any = None
        if games is not None:
            scores = Scores(
                self._batch.points,
                self._batch.seeds,
                games,
                self.tuner.objective.fitnesses(games.sum(axis=1) / games.shape[1]),
            )
            self._told = True
        with self._isolated():
            try:
                self._batch: Batch = self._checked(self._search.send(scores))
                return self._batch
            except StopIteration:
                return None

    def recommend(self) -> Floats:
        """(candidates, dimensions): the tuner's own choice, the best first. It may be empty."""
        dimensions = self.tuner.space.dimensions
        with self._isolated():
            points = self.tuner.recommend() if self._told else np.empty(0)
        return np.array(points, dtype=float).reshape(-1, dimensions)

    @contextmanager
    def _isolated(self) -> Iterator[None]:
        # One BLAS thread: sums then round alike on machines with any number of cores.
        with _GLOBAL_GENERATORS:
            threads = [(pool, n) for pool in self._thread_pools if (n := pool.num_threads) != 1]
            for pool, _ in threads:
                pool.set_num_threads(1)
            outer_python, outer_bits = random.getstate(), mtrand.get_bit_generator()
            random.setstate(self._python_state)
            mtrand.set_bit_generator(self._legacy_bits)
            try:
                yield
            except (InputError, RunError):
                raise
            except (Exception, SystemExit) as error:
                raise RunError(f"the tuner failed:\n{user_trace(error)}") from error
            finally:
                self._python_state = random.getstate()
                random.setstate(outer_python)
                mtrand.set_bit_generator(outer_bits)
                for pool, count in threads:
                    pool.set_num_threads(count)

    def _checked(self, batch: Batch) -> Batch:
        name, dimensions = type(self.tuner).__name__, self.tuner.space.dimensions
        if not isinstance(batch, Batch):
            raise RunError(f"the tuner {name} must yield a Batch, got {type(batch).__name__}")
        points, seeds = np.array(batch.points, dtype=float), np.array(batch.seeds, dtype=np.int64)
        if seeds.ndim != 2 or points.shape != (len(seeds), dimensions):
            raise RunError(
                f"the tuner {name} must yield points (n, {dimensions}) and seeds (n, games), "
                f"got {points.shape} and {seeds.shape}"
            )
        if not 0 < seeds.size <= MAX_BATCH:
            raise RunError(f"the tuner {name} asked for {seeds.size:,} games, not 1-{MAX_BATCH:,}")
        if np.isnan(points).any() or (seeds // SEARCH_INDICES).any():
            raise RunError(f"the tuner {name} yielded a NaN point or a seed index out of range")
        return Batch(points, seeds)
