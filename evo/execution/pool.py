"""Where tasks run. Serial, threads, processes, a user's executor and SCOOP all look alike."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from loky import cpu_count

from evo.adapters.game import Game
from evo.adapters.players import close_players
from evo.adapters.spec import GameSpec, Portable
from evo.core.errors import InputError
from evo.execution.scoop import under_native_launcher

MAX_WORKERS = 4096

T = TypeVar("T")


@dataclass(frozen=True)
class Resources:
    """What the user offers to play on. By default, every usable core of this machine."""

    workers: int | None = None
    executor: Executor | None = None
    hosts: Path | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and not 1 <= self.workers <= MAX_WORKERS:
            raise InputError(f"workers: expected 1 to {MAX_WORKERS}, got {self.workers}")
        if self.hosts and self.executor:
            raise InputError("give either hosts or an executor")
        if self.hosts and os.name != "posix":
            raise InputError("hosts: this needs Linux or macOS; on Windows, use WSL")


class Pool:
    """Runs tasks on an executor, or in the caller's own thread if there is none.

    Attributes:
        spec: the game, as these workers should open it.
        workers: how many tasks to keep under way.
        is_in_caller: whether the games are played by the caller's own thread.
    """

    def __init__(self, spec: GameSpec, workers: int, executor: Executor | None) -> None:
        self.spec, self.workers, self._executor = spec, workers, executor
        self.is_in_caller = executor is None

    def submit(self, task: Callable[[], T]) -> Future[T]:
        """Start `task`, which plain pickle must be able to carry."""
        if self._executor:
            return self._executor.submit(task)
        future: Future[T] = Future()
        future.set_result(task())
        return future


def open_pool(game: Game, resources: Resources, echo: bool = False) -> AbstractContextManager[Pool]:
    """The workers for `game`. When the block ends, so has every process that they started.

    With `echo`, what the game prints is shown, so it is played on this machine.
    """
    if not (echo or resources.executor) and (resources.hosts or under_native_launcher()):
        return _on_scoop(game, resources)
    return _on_this_machine(game, resources, echo)


@contextmanager
def _on_scoop(game: Game, resources: Resources) -> Iterator[Pool]:
    spec = game.spec(isolate=True)
    if resources.hosts:
        from evo.execution.scoop.launcher import launch

        started = launch(game, spec, resources.hosts, resources.workers)
    else:
        from evo.execution.scoop.native import join

        started = join(game, spec, resources.workers)
    with started as (executor, workers), game.in_folder():
        yield Pool(spec, workers, executor)


@contextmanager
def _on_this_machine(game: Game, resources: Resources, echo: bool) -> Iterator[Pool]:
    """The workers are threads: each plays in compiled code, or drives a child process."""
    workers = resources.workers or getattr(resources.executor, "_max_workers", 0) or cpu_count()
    in_caller = resources.workers == 1 and isinstance(game.source, Portable)
    spec = game.spec(isolate=resources.executor is None and not in_caller, echo=echo)
    own = None
    if resources.executor is None and (workers > 1 or spec.isolated):
        own = ThreadPoolExecutor(workers)
    if isinstance(game.source, Portable) and spec.isolated:
        _ = game.source.pickled  # if it cannot be sent, say so before the run starts
    with nullcontext() if spec.isolated else game.in_folder():
        try:
            yield Pool(spec, workers, resources.executor or own)
        finally:
            close_players(spec)
            if own:
                own.shutdown(cancel_futures=True)
