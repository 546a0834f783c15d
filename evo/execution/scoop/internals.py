"""All that knows SCOOP's insides. SCOOP is pinned, and test_internals.py fails if they move.

SCOOP's broker queues tasks and gives each to the worker that has waited longest. We use that
broker and SCOOP's worker loop as they are, and differ in three ways:

- SCOOP's sockets listen on every interface and unpickle what comes. When we start it, the only
  listener is a Unix socket that no other user can open, and replies go through the broker.
- SCOOP's origin cannot wait with a time limit, plays tasks itself, and lives in global variables.
  Ours is a `Line`, which speaks the broker's protocol and changes nothing in the process.
- SCOOP takes a minute to miss a dead worker, yet repeats healthy tasks after two seconds.
  Our workers report on their task over a `Line` of their own, and `ScoopExecutor` repeats it.
"""

import operator
import os
import pickle
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

import scoop
import zmq
from scoop import _control, _types, futures, utils
from scoop._comm.scoopzmq import ZMQCommunicator
from scoop.broker import brokerzmq as wire

_ROOT_ID = (-1, 0)  # the parent of the future that runs the main program


class News(Enum):
    """What a `Line` can hear about a task."""

    QUEUED = auto()
    UNDER_WAY = auto()
    DONE = auto()


class Line:
    """A connection to the broker, for one thread at a time."""

    def __init__(self, address: str) -> None:
        self.name = _unique_name()
        self.socket = _connect(zmq.Context(), address, self.name)

    def send_task(self, number: int, function: Callable[..., Any], *arguments: Any) -> None:
        """Have some worker call `function(origin, number, *arguments)`."""
        task = _Message(self.name, number, function, *arguments)
        self.socket.send_multipart([wire.TASK, self._id(number), pickle.dumps(task)])

    def ask_if_queued(self, number: int) -> None:
        self.socket.send_multipart([wire.STATUS_REQ, self._id(number)])

    def report(self, origin: bytes, number: int) -> None:
        """Tell `origin` that its task is under way here."""
        self.socket.send_multipart([wire.REPLY, pickle.dumps(number), origin])

    def news(self) -> Iterator[tuple[News, int, Any]]:
        """What has arrived: its kind, the number of its task, and the result if there is one."""
        while self.socket.poll(0):
            kind, body, status, *_ = self.socket.recv_multipart()
            about = pickle.loads(body)
            if kind == wire.STATUS_ANS:
                if status == wire.STATUS_HERE:
                    yield News.QUEUED, about[1], None
            elif isinstance(about, int):
                yield News.UNDER_WAY, about, None
            elif about.exceptionValue is None:  # or else its worker was interrupted
                yield News.DONE, about.id[1], about.resultValue

    def close(self) -> None:
        self.socket.context.destroy()

    def _id(self, number: int) -> bytes:
        return pickle.dumps((self.name, number), pickle.HIGHEST_PROTOCOL)  # as workers pickle it


class _Message:
    """Becomes a SCOOP future when a worker unpickles it; making one here would need its globals."""

    def __init__(self, *fields: Any) -> None:
        self._fields = fields

    def __reduce__(self) -> tuple[Any, ...]:
        return _future, self._fields


# A worker hoards tasks whose function has a `__name__` and has been quick, and it keeps a record
# for each distinct callable. So every task has this one nameless callable.
_CALL = partial(operator.call)


def _future(origin: bytes, number: int, function: Callable[..., Any], *arguments: Any) -> Any:
    future = _types.Future(_ROOT_ID, _CALL, function, origin, number, *arguments)
    del _control.futureDict[future.id]
    future.id = (origin, number)
    peers = _control.execQueue.socket.direct_socket_peers
    if origin not in peers:
        peers.append(origin)  # as if dialled; a direct reply then fails, and goes by the broker
    return future


def run_broker(address: str) -> None:
    """Be SCOOP's broker at `address`, for good."""
    broker = wire.Broker("inproc://tasks", "inproc://info")
    broker.task_socket.setsockopt(zmq.BACKLOG, 8192)  # all the workers dial at once
    broker.task_socket.bind(address)
    socket = broker.task_socket = _Replaying(broker.task_socket)
    while True:
        try:
            broker.run()
        except zmq.ZMQError as error:  # it wrote to a dead worker, which it has now forgotten
            if error.errno != zmq.EHOSTUNREACH:
                raise
            socket.again = socket.last[1] == wire.TASK


class _Replaying:
    """The broker's socket, able to hand over once more a task that could not be passed on."""

    def __init__(self, socket: Any) -> None:
        self._socket, self.send_multipart = socket, socket.send_multipart
        self.last: list[bytes] = []
        self.again = False

    def poll(self, timeout: int) -> bool:
        return True  # `recv_multipart` does the waiting

    def recv_multipart(self) -> list[bytes]:
        if not self.again:
            self.last = self._socket.recv_multipart()
        self.again = False
        return self.last


def run_worker(address: str) -> None:
    """Be a SCOOP worker of the broker at `address`, for good."""
    scoop.IS_ORIGIN, scoop.SIZE, scoop.MAIN_MODULE = False, 2, __file__
    scoop.worker = _unique_name()
    _types.Communicator = partial(_Unlisted, address)
    futures._startup(None)


class _Unlisted(ZMQCommunicator):  # type: ignore[misc]
    """A worker's sockets, with no listener, and no status thread that shares one without a lock."""

    def __init__(self, address: str) -> None:
        self.ZMQcontext = zmq.Context()
        self.socket = _connect(self.ZMQcontext, address, scoop.worker)
        self.direct_socket = self.createZMQSocket(zmq.ROUTER)
        self.infoSocket = self.createZMQSocket(zmq.SUB)
        self.direct_socket_peers: list[bytes] = []
        self.broker_set = {address}
        self.poller = zmq.Poller()
        self.poller.register(self.socket, zmq.POLLIN)

    def shutdown(self) -> None:
        """One worker's end must not end the broker."""


def broker_address() -> str:
    """Where the broker of this worker, or of the native launcher's origin, listens."""
    return _control.execQueue.socket.socket.get_string(zmq.LAST_ENDPOINT)


def when_launcher_dies(action: Callable[[], None]) -> None:
    """The native launcher passes no signal on, but its broker goes with it, so watch for that."""
    address = broker_address()

    def watch() -> None:
        socket = _connect(zmq.Context(), address, _unique_name())
        socket.get_monitor_socket(zmq.EVENT_DISCONNECTED).recv_multipart()
        _control.execQueue.socket.shutdown = lambda: None  # it would wait for the broker for ever
        action()

    threading.Thread(target=watch, daemon=True).start()


def in_main_program() -> bool:
    return bool(scoop.IS_ORIGIN) and _control.current.parentId == _ROOT_ID


def native_workers() -> int:
    """The launcher's `-n`, which counts the origin; 0 if a hostfile left it open."""
    return int(scoop.SIZE)


def fix_import_path() -> None:
    """Take evo/ itself off `sys.path`, where our modules would pass for top-level ones."""
    with suppress(ValueError):
        sys.path.remove(str(Path(__file__).parents[2]))


def allow_exit() -> None:
    """Let the main program end with `sys.exit`, whose traceback SCOOP would print on stdout."""

    def forget(future: Any) -> None:
        if isinstance(future.exceptionValue, SystemExit):
            future.exceptionValue = None

    _control.current.add_done_callback(forget, _types.CallbackType.universal)


def allocation() -> list[tuple[str, int]]:
    """The hosts and workers that SLURM, PBS or Grid Engine gave this job; none outside a job."""
    return [] if utils.getEnv() == "other" else utils.getHosts()


def _unique_name() -> bytes:
    return f"evotune-{os.getpid()}-{uuid.uuid4().hex[:12]}".encode()


def _connect(context: "zmq.Context[Any]", address: str, name: bytes) -> "zmq.Socket[bytes]":
    socket = context.socket(zmq.DEALER)
    socket.identity, socket.ipv6 = name, True
    socket.sndhwm = socket.rcvhwm = socket.linger = 0  # drop nothing, and never block
    socket.connect(address)
    return socket
