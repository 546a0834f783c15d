"""Worker processes that neither outlive their run nor leave anything running."""

import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def worker_environment() -> dict[str, str]:
    """Unless the user has said otherwise: one thread in numerical libraries, and one order for
    sets of strings, which would otherwise differ from worker to worker."""
    wanted = {**dict.fromkeys(_THREAD_LIMITS, "1"), "PYTHONHASHSEED": "0"}
    return {name: os.environ.get(name, value) for name, value in wanted.items()}


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """A process started in this block gets no Ctrl-C before it has called `become_worker`."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def become_worker(parent: int, scratch: Path) -> None:
    """Lead a process group, which can be ended whole and leaves Ctrl-C to the run.

    A run that was killed cannot end its workers, so each one also watches for that.
    """
    if hasattr(os, "setsid"):
        os.setsid()
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # drops one that was held back
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
        signal.signal(signal.SIGINT, handler)
    when_orphaned(parent, partial(abandon, scratch))


def when_orphaned(parent: int, action: Callable[[], None]) -> None:
    """Call `action` on another thread, once the process `parent` has died."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        action()

    threading.Thread(target=watch, daemon=True).start()


def abandon(scratch: Path) -> None:
    """Remove this worker's files, and end it with all that it started."""
    shutil.rmtree(scratch, ignore_errors=True)
    end_tree(os.getpid())


def end_tree(pid: int) -> None:
    """Kill a process, all that it started, and the groups that they lead, which hold orphans."""
    family = [pid]
    with suppress(psutil.Error):
        family += [child.pid for child in psutil.Process(pid).children(recursive=True)]
    # Parents go first, so that none reports the end of its child as a failed game.
    for member in reversed(family) if pid == os.getpid() else family:
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(member, signal.SIGKILL)
        with suppress(psutil.Error):
            psutil.Process(member).kill()
