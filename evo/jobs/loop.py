"""The loop that joins studies to workers: ask, play, tell and save."""

from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor
from contextlib import suppress

from evo.core.errors import RunError
from evo.execution.dispatcher import Dispatcher
from evo.storage.journal import Journal
from evo.study.schedule import Schedule


def play_out(
    work: Iterable[tuple[Schedule, Journal]], dispatcher: Dispatcher, on_turn: Callable[[], None]
) -> None:
    """Play until every schedule is done. The next is begun whenever a worker has nothing to do."""
    upcoming = iter(work)
    active: dict[Schedule, Journal] = {}
    try:
        while True:
            for schedule, journal in list(active.items()):
                schedule.advance()
                journal.save(now=False)
                if schedule.done:
                    del active[schedule]
            dispatcher.submit(list(active))
            while (dispatcher.idle or not active) and (new := next(upcoming, None)):
                active[new[0]] = new[1]
                new[0].advance()
                dispatcher.submit([new[0]])
            if not active:
                return
            on_turn()
            dispatcher.collect()
            dispatcher.submit(list(active))  # before the tuners think, so that no worker waits
    except BaseException as error:
        dispatcher.cancel()
        for journal in active.values():
            with suppress(OSError):  # the first error is the one to tell
                journal.save()
        if isinstance(error, BrokenExecutor):
            raise RunError(f"the executor lost a worker: {error}") from error
        raise
