"""How a command ends: 0 on success, 2 for bad input, 1 for a failed run, 130 on Ctrl-C."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from evo.core.errors import InputError, RunError
from evo.core.modules import search_first

PATIENCE = 2.0  # seconds for which a second signal leaves the clean-up of the first alone
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def exit_with(work: Callable[[], None]) -> NoReturn:
    """Do the work, turn what goes wrong into one message, and exit with the right code."""
    # A game that is played on this process's threads gets one BLAS thread, as it does on a host.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # imports make many objects and little garbage
    if sys.path[0] == str(Path.cwd()):
        search_first(Path.cwd())  # so that an html.py here does not hide the standard one
    stop, threads, code = _Stop(), set(threading.enumerate()), 0
    try:
        work()
    except InputError as error:
        code = _tell(f"Error: {error}", error, 2)
    except (RunError, OSError) as error:
        code = _tell(f"Error: {error}", error, 1)
    except KeyboardInterrupt as error:
        stop.ignore_more()
        code = _tell("Stopped.", error, 128 + stop.signal)
    if any(not thread.daemon for thread in set(threading.enumerate()) - threads):
        sys.stdout.flush()
        os._exit(code)  # Python would wait for ever on a thread that the game left running
    gc.freeze()  # with the threshold above, this saves a fifth of the paper's run
    sys.exit(code)


class _Stop:
    """Makes SIGTERM and SIGHUP stop a run as cleanly as Ctrl-C does."""

    def __init__(self) -> None:
        self.signal: int = signal.SIGINT
        self._since: float | None = None
        for number in _SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._handle)

    def ignore_more(self) -> None:
        """Python drops its handlers as it exits, and a late signal would replace our exit code."""
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_IGN)

    def _handle(self, number: int, _: object) -> None:
        if self._since is None:
            self.signal, self._since = number, time.monotonic()
            raise KeyboardInterrupt
        if time.monotonic() - self._since > PATIENCE:
            os._exit(128 + number)


def _tell(message: str, error: BaseException, code: int) -> int:
    print(message, *getattr(error, "__notes__", []), sep="\n", file=sys.stderr)
    return code
