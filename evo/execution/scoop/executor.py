"""The origin's end of SCOOP: an executor that sends tasks to the broker, and resends lost ones."""

import itertools
import socket
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import zmq

from evo.adapters.spec import GameSpec
from evo.core.errors import InputError, RunError
from evo.execution.scoop import worker
from evo.execution.scoop.bundle import Bundle, pack, unpack
from evo.execution.scoop.internals import Line, News
from evo.execution.scoop.worker import REPORT_EVERY, Need

TICK = 0.5  # seconds. Silence is counted in ticks, so a paused origin gives up on nobody.
PATIENCE = 4.0  # seconds of silence after which a short task is lost
MOST_PATIENCE = 15.0
MOST_LOSSES = 5


@dataclass
class _Task:
    call: Callable[[], Any]
    packed: bytes
    future: Future[Any] = field(default_factory=Future)
    silence: float = 0.0
    reports: int = 0
    losses: int = 0

    @property
    def patience(self) -> float:
        """The more work a false alarm would waste, the longer a silence may last."""
        return min(PATIENCE + self.reports * REPORT_EVERY / 4, MOST_PATIENCE)


class ScoopExecutor(Executor):
    """Runs tasks on a broker's workers. Of a task's answers, the first counts.

    SCOOP's own launcher counts the origin as a worker. So if there is an `origin`, it runs one
    task at a time, and all of them while no worker answers.

    Attributes:
        patience: seconds of silence that the tasks now under way would allow.
        check: called at each tick. If it raises an error, every task ends with that error.
    """

    def __init__(
        self, line: Line, spec: GameSpec, bundle: Bundle, origin: Executor | None = None
    ) -> None:
        self.patience = PATIENCE
        self.check: Callable[[], None] = lambda: None
        self._line, self._spec, self._bundle, self._origin = line, spec, bundle, origin
        self._on_origin: Future[Any] | None = None  # its latest task
        self._alone = False  # no worker answers
        self._tasks: dict[int, _Task] = {}
        self._numbers = itertools.count()
        self._silence = 0.0  # of all the workers, while they had work
        self._new: deque[_Task] = deque()
        self._failure: BaseException | None = None
        self._wake_reader, self._wake_writer = socket.socketpair()
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._serve, name="evotune-scoop", daemon=True)
        self._thread.start()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        call = partial(fn, *args, **kwargs)
        if self._origin and (self._alone or not self._on_origin or self._on_origin.done()):
            self._on_origin = self._origin.submit(call)
            return self._on_origin
        task = _Task(call, pack(call, self._spec))
        task.future.set_running_or_notify_cancel()
        with self._lock:
            if self._failure:
                raise self._failure
            self._new.append(task)
            self._wake()
        return task.future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._fail(RunError("the run has ended"))
        self._thread.join()
        self._wake_reader.close()
        self._wake_writer.close()

    def _fail(self, error: BaseException) -> None:
        """End every task, under way or to come, with `error`."""
        with self._lock:
            if not self._failure:
                self._failure = error
                self._wake()

    def _wake(self) -> None:
        """Wake the thread, which alone may use the line."""
        with suppress(BlockingIOError):  # then it has been woken already
            self._wake_writer.send(b".", socket.MSG_DONTWAIT)

    def _serve(self) -> None:
        poller = zmq.Poller()
        poller.register(self._line.socket, zmq.POLLIN)
        poller.register(self._wake_reader.fileno(), zmq.POLLIN)
        ticked = time.monotonic()
        try:
            while not self._failure:
                if self._wake_reader.fileno() in dict(poller.poll(int(1000 * TICK))):
                    self._wake_reader.recv(4096)
                while self._new:
                    self._tasks[number := next(self._numbers)] = self._new.popleft()
                    self._send(number)
                for news, number, result in self._line.news():
                    self._hear(news, number, result)
                if time.monotonic() - ticked >= TICK:
                    ticked = time.monotonic()
                    self._tick()
        except Exception as error:
            self._fail(error)
        for task in [*self._tasks.values(), *self._new]:
            task.future.set_exception(self._failure)

    def _send(self, number: int, need: Need | None = None) -> None:
        task, bundle = self._tasks[number], self._bundle
        task.silence = 0.0
        try:
            files = bundle.contents() if need is Need.FILES else None
        except InputError as error:
            raise RunError(str(error)) from None
        self._line.send_task(number, worker.run, task.packed, bundle.key, need and bundle, files)

    def _hear(self, news: News, number: int, result: Any) -> None:
        if news is not News.QUEUED:
            self._silence, self._alone = 0.0, False
        if not (task := self._tasks.get(number)):
            return
        task.silence = 0.0
        task.reports += news is News.UNDER_WAY
        if isinstance(result, Need):
            self._send(number, result)
        elif news is News.DONE:
            if isinstance(answer := unpack(result), Exception):
                task.future.set_exception(answer)
            else:
                task.future.set_result(answer)
            del self._tasks[number]

    def _tick(self) -> None:
        self.check()
        self.patience = max((task.patience for task in self._tasks.values()), default=PATIENCE)
        self._silence += TICK if self._tasks else 0
        if self._origin and self._tasks and self._silence > self.patience:
            self._fall_back(self._origin)
        for number, task in self._tasks.items():
            task.silence += TICK
            if task.silence > task.patience:
                task.losses += 1
                if task.losses == MOST_LOSSES:
                    raise RunError(
                        f"{MOST_LOSSES} workers in turn were lost on the same games; "
                        "see whether the game crashes, or its hosts run out of memory"
                    )
                self._send(number)
            elif task.silence > 2 * REPORT_EVERY:
                self._line.ask_if_queued(number)

    def _fall_back(self, origin: Executor) -> None:
        print("Note: no SCOOP worker answers; the origin plays alone for now.", file=sys.stderr)
        self._alone = True
        while self._tasks:
            origin.submit(_fulfil, self._tasks.popitem()[1])


def _fulfil(task: _Task) -> None:
    try:
        task.future.set_result(task.call())
    except Exception as error:
        task.future.set_exception(error)
