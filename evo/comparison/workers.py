"""Workers for whole runs. Tuners are Python code, so on this machine they need processes."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evo.adapters.processes import become_worker, worker_environment
from evo.adapters.spec import Portable
from evo.execution.pool import Pool


@contextmanager
def trial_pool(pool: Pool, trials: int) -> Iterator[Pool]:
    """`pool` itself, unless its workers are threads: then as many processes."""
    workers = min(pool.workers, trials)
    if not pool.on_threads:
        yield pool
    elif workers <= 1:
        yield Pool(pool.spec, 1, None)
    else:
        from loky import ProcessPoolExecutor

        if isinstance(pool.spec.source, Portable):
            _ = pool.spec.source.pickled  # if it cannot be sent, say so plainly
        with tempfile.TemporaryDirectory(prefix="evotune-", ignore_cleanup_errors=True) as scratch:
            executor = ProcessPoolExecutor(
                workers,
                initializer=_settle,
                initargs=(os.getpid(), scratch),
                env=worker_environment(),
            )
            try:
                yield Pool(pool.spec, workers, executor)
            finally:
                executor.shutdown(kill_workers=True)


def _settle(parent: int, scratch: str) -> None:
    """Leave Ctrl-C to the parent, end when it does, and leave no file behind when killed."""
    tempfile.tempdir = scratch
    become_worker(parent, Path(scratch))
