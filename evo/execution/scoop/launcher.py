"""`--hosts`: SCOOP's broker and workers, started, checked, kept going and ended by us."""

import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from evo.adapters.game import Game
from evo.adapters.programs import ending
from evo.adapters.spec import GameSpec
from evo.core.errors import InputError, RunError
from evo.execution.scoop import link
from evo.execution.scoop.bundle import Bundle
from evo.execution.scoop.executor import TICK, ScoopExecutor
from evo.execution.scoop.hostfile import Host, is_allocation, read_hosts
from evo.execution.scoop.internals import Line
from evo.execution.scoop.link import Link, LinkError

RETRY_EVERY = 10.0  # seconds
END_SECONDS = 3.0  # for a host to end its workers
LONGEST_SOCKET_FOLDER = 60  # a Unix socket's whole path has about 100 bytes


class _Supervisor:
    """A thread that checks one host, starts its workers, and connects again when it is lost.

    Attributes:
        cores: the outcome of the first check.
        workers: how many to start, which is decided when all the hosts are checked.
        down: why the host is lost, once a new connection has failed as well.
    """

    def __init__(self, host: Host, broker: Path, bundle: Bundle, remote: ScoopExecutor) -> None:
        self.host, self._broker, self._bundle, self._remote = host, broker, bundle, remote
        self.cores: Future[int] = Future()
        self.workers: Future[int] = Future()
        self.started = threading.Event()
        self.down: str | None = None
        self._link: Link | None = None
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="evotune-host", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if not self.workers.done():
            self.workers.set_result(0)
        if self._link:
            self._link.interrupt()

    def join(self, deadline: float) -> None:
        self._thread.join(max(0, deadline - time.monotonic()))
        if self._link:
            self._link.kill()
        self._thread.join(END_SECONDS)

    def _run(self) -> None:
        while not self._stopped.is_set():
            playing, grace = False, END_SECONDS
            try:
                self._connect()
                playing = True
                self._watch()
            except Exception as error:
                self._lose(str(error) if isinstance(error, LinkError) else repr(error), playing)
                if playing and not self._stopped.is_set():
                    grace = 0  # until its link is closed, a silent host's workers swallow tasks
            self.started.set()
            if self._link:
                self._link.close(grace)
            if not self.workers.result():
                return
            self._stopped.wait(0 if playing else RETRY_EVERY)

    def _connect(self) -> None:
        self._link = Link(self.host, self._broker)
        if self._stopped.is_set():
            self._link.interrupt()
        cores = self._link.check(self._bundle)
        if not self.cores.done():
            self.cores.set_result(cores)
        self._link.start_workers(self.workers.result())
        if self.started.is_set():
            _note(f"the host {self.host.name} is back")
        self.down = None
        self.started.set()

    def _watch(self) -> None:
        """A host is given up a little before its tasks, so that they are not sent to it again."""
        assert self._link
        while self.workers.result() and not self._stopped.wait(TICK):
            for how in self._link.ping(self._remote.patience - 2 * TICK):
                _note(f"a worker on {self.host.name} {how}, and was replaced")

    def _lose(self, why: str, playing: bool) -> None:
        if not self.cores.done():
            self.cores.set_exception(LinkError(f"{self.host.name}: {why}"))
        elif not playing:
            self.down = why
        elif not self._stopped.is_set():
            _note(f"lost the host {self.host.name}: {why}. Its games will be played again")


@contextmanager
def launch(
    game: Game, spec: GameSpec, hostfile: Path, most: int | None
) -> Iterator[tuple[Executor, int]]:
    """An executor on the hosts, and its number of workers, which `most` may cap."""
    hosts, bundle = read_hosts(hostfile), Bundle.of(game, spec)
    with ExitStack() as stack:
        broker, check_broker = stack.enter_context(_broker())
        line = Line(f"ipc://{broker}")
        stack.callback(line.close)
        remote = stack.enter_context(ScoopExecutor(line, spec, bundle))
        supervisors: list[_Supervisor] = []
        stack.callback(_stop, supervisors)
        supervisors += (_Supervisor(host, broker, bundle, remote) for host in hosts)
        offers = _checked(supervisors, hostfile)
        while not broker.exists():
            check_broker()
            time.sleep(0.01)
        shares = _shared_out(offers, most)
        for supervisor in supervisors:
            supervisor.workers.set_result(shares[supervisor])
        for supervisor in shares:
            supervisor.started.wait()
        remote.check = partial(_check_running, check_broker, list(shares))
        yield remote, shares.total()


@contextmanager
def _broker() -> Iterator[tuple[Path, Callable[[], None]]]:
    """The broker's socket, in a folder that is this user's alone, and a check that it runs."""
    temporary = tempfile.gettempdir()
    usable = len(temporary.encode()) <= LONGEST_SOCKET_FOLDER and not {*":%$[]"} & {*temporary}
    folder = Path(tempfile.mkdtemp(prefix="evotune-", dir=temporary if usable else "/tmp"))
    process = link.start(link.python_command(sys.executable, "broker", folder / "broker"))

    def check() -> None:
        if process.poll() is not None:
            raise RunError(f"SCOOP's broker {ending(process.returncode)}")

    try:
        yield folder / "broker", check
    finally:
        link.end(process, END_SECONDS)
        shutil.rmtree(folder, ignore_errors=True)


def _checked(supervisors: list[_Supervisor], hostfile: Path) -> dict[_Supervisor, int]:
    """The workers that each sound host offers. A job cannot choose its hosts, so it goes on."""
    offers, problems = {}, []
    for supervisor in supervisors:
        try:
            cores = supervisor.cores.result()
            offers[supervisor] = supervisor.host.workers or cores
        except LinkError as error:
            problems.append(f"\n  {error}")
    if problems and not (offers and is_allocation(hostfile)):
        raise InputError(f"these hosts cannot play; mend them, or remove them:{''.join(problems)}")
    if problems:
        _note(f"going on without these hosts:{''.join(problems)}")
    return offers


def _shared_out(offers: dict[_Supervisor, int], most: int | None) -> Counter[_Supervisor]:
    """Up to `most` workers, taken from the hosts in turn."""
    turns = [s for turn in range(max(offers.values())) for s in offers if turn < offers[s]]
    return Counter(turns[:most])


def _check_running(check_broker: Callable[[], None], supervisors: list[_Supervisor]) -> None:
    """Raise `RunError` after a loss that no waiting would repair."""
    check_broker()
    reasons = [f"\n  {each.host.name}: {why}" for each in supervisors if (why := each.down)]
    if len(reasons) == len(supervisors):
        raise RunError(f"every host is lost:{''.join(reasons)}")


def _stop(supervisors: list[_Supervisor]) -> None:
    for supervisor in supervisors:
        supervisor.stop()
    deadline = time.monotonic() + END_SECONDS
    for supervisor in supervisors:
        supervisor.join(deadline)


def _note(text: str) -> None:
    with suppress(OSError):
        print(f"Note: {text}.", file=sys.stderr, flush=True)
