"""Running a tuner: one `ask` for both kinds of tuner, with its errors and its batches checked."""

import copy
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from random import Random, getstate, setstate
from typing import Any

import numpy as np
from numpy.random import SeedSequence, mtrand
from threadpoolctl import ThreadpoolController

from evo.core import global_random
from evo.core.arrays import Floats
from evo.core.errors import InputError, RunError
from evo.core.modules import user_trace
from evo.core.section import MAX_BATCH
from evo.problem.seeds import SEARCH_INDICES
from evo.tuners.base import Batch, IncrementalTuner, Options, Problem, Scores, Tuner


class Driver:
    """A tuner whose steps depend on its seed and its scores alone, whatever else goes on."""

    def __init__(
        self, kind: type[Tuner[Any]], options: Options, problem: Problem, seed: SeedSequence
    ) -> None:
        python, legacy, imported = seed.spawn(3)
        self._python = Random(python.generate_state(4).tobytes())
        # For functions that were taken with `from random import`, which use the shared generator.
        self._python_state = Random(imported.generate_state(4).tobytes()).getstate()
        self._legacy_bits = np.random.MT19937(legacy)
        self._thread_pools = ThreadpoolController()
        self._incremental = issubclass(kind, IncrementalTuner)
        self._name, self._dimensions = kind.__name__, problem.space.dimensions
        self._told = False
        with self._guarded():
            self._tuner: Any = kind(problem, options)
            self._search: Any = None if self._incremental else self._tuner.search()
        if not (self._incremental or isinstance(self._search, Generator)):
            raise InputError(f"{self._name}.search must be a generator: scores = yield batch")

    def ask(self, told: Sequence[Scores], pending: Floats) -> Batch | None:
        """Tell the tuner these games, and get its next batch; None once it has finished.

        A generator is told nothing at first, and from then on its last batch, whole.
        """
        self._told |= bool(told)
        with self._guarded():
            if self._search is None:
                self._tuner.tell(told)
                return self._checked(self._tuner.ask(pending))
            try:
                return self._checked(self._search.send(told[0] if told else None))
            except StopIteration:
                return None

    def recommend(self, last: Sequence[Scores] = ()) -> Floats:
        """(candidates, dimensions): the tuner's own choice, the best first. It may be empty.

        An incremental tuner first learns from the `last` games. A copy does that, so that the
        search can still go on as if it had never stopped.
        """
        with self._guarded():
            tuner = self._tuner
            if self._incremental:
                tuner = copy.deepcopy(tuner, {id(tuner.problem): tuner.problem})
                tuner.tell(last)
            points = tuner.recommend() if self._told or self._incremental else []
        return np.array(points, dtype=float).reshape(-1, self._dimensions)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        # One BLAS thread: sums then round alike on machines with any number of cores.
        generators = nullcontext() if self._incremental else self._own_generators()
        with generators, self._thread_pools.limit(limits=1):
            try:
                yield
            except (InputError, RunError):
                raise
            except (Exception, SystemExit) as error:
                raise RunError(f"the tuner failed:\n{user_trace(error)}") from error

    @contextmanager
    def _own_generators(self) -> Iterator[None]:
        with global_random.for_a_tuner(self._python):
            outer_python, outer_bits = getstate(), mtrand.get_bit_generator()
            setstate(self._python_state)
            mtrand.set_bit_generator(self._legacy_bits)
            try:
                yield
            finally:
                self._python_state = getstate()
                setstate(outer_python)
                mtrand.set_bit_generator(outer_bits)

    def _checked(self, batch: Batch) -> Batch:
        name, dimensions = self._name, self._dimensions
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
        rivals = None if batch.rivals is None else np.array(batch.rivals, dtype=float)
        if rivals is not None and (rivals.shape != points.shape or np.isnan(rivals).any()):
            raise RunError(f"the tuner {name} must yield a rival for each point, without NaN")
        return Batch(points, seeds, rivals)
