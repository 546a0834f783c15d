"""Playing a few games again, and telling a real difference from a game that ignores its seed.

A game that ignores its seed gives another score by chance, and for wins and losses it often gives
the same one. So a difference is confirmed by playing that game once more, alone. By chance, that
agrees with the first replay at most half of the time, which makes a run of confirmations decisive.
"""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from evo.adapters.players import play_chunk
from evo.execution.pool import Pool
from evo.problem.table import Games, Request
from evo.study.text import values_text

CONFIRMATIONS = 8
PATIENCE = 32  # games that may agree for each difference so far, before those are taken for chance
CLOCK_TICKS = 3  # whole seconds to wait, as some games seed themselves from the clock
ROUNDING = 1e-9


@dataclass(frozen=True)
class Mismatch:
    """One game that came out in two ways: `suspect`, and `alone` when it was played again."""

    request: Request
    game: str
    suspect: str
    alone: str


class Replayer:
    """Plays games outside any study.

    Attributes:
        is_repeatable: false once a score has differed for no cause that could be found.
        games: how many it has played.
        finished: the chunks that were played to their end.
    """

    def __init__(self, pool: Pool, retries: int) -> None:
        self.pool, self._retries = pool, retries
        self.is_repeatable = True
        self.games = 0
        self.finished: list[Games] = []

    def together(self, requests: Sequence[Request]) -> list[Games]:
        """Play each request as one chunk, on as many workers at a time as there are."""
        pool, played = self.pool, []
        for start in range(0, len(requests), pool.workers):
            some = requests[start : start + pool.workers]
            futures = [pool.submit(partial(play_chunk, pool.spec, each)) for each in some]
            played += [future.result()[0] for future in futures]
        self.games += sum(map(len, played))
        self.finished += [each for each in played if len(each) and each.finished.all()]
        return played

    def alone(self, request: Request) -> Games:
        for _ in range(1 + self._retries):
            if not (played := self.together([request])[0]).failed:
                break
        return played

    def difference(self, suspects: Iterable[Games], games: int) -> Mismatch | None:
        """Play so many of the `suspects` alone; and more of them, for as long as they differ."""
        found: list[Mismatch] = []
        confirmed: list[Games] = []
        for suspect in suspects:
            again = self.alone(suspect.request)
            games -= len(suspect)
            if differences := self.differences(suspect, again):
                if not self.repeats(again, times=1 if found else 2):
                    return None
                found, games = found + differences, PATIENCE * (len(found) + 1)
                confirmed.append(again)
            if len(found) >= CONFIRMATIONS:
                return found[0] if self._last(confirmed) else None
            if games <= 0:
                break
        self.is_repeatable &= not found
        return None

    def repeats(self, played: Games, times: int = 1) -> bool:
        """Whether a game comes out the same again. Workers take turns, so it is on another one."""
        if any(self.differences(played, self.alone(played.request)) for _ in range(times)):
            self.is_repeatable = False
        return self.is_repeatable

    def _last(self, played: list[Games]) -> bool:
        """Whether these scores are still the same some seconds later."""
        for each in (played * CLOCK_TICKS)[:CLOCK_TICKS]:
            time.sleep(1)
            if not self.repeats(each):
                return False
        return True

    def differences(self, suspect: Games, again: Games, in_any: bool = False) -> list[Mismatch]:
        """The games whose scores differ: the objective's, since another may be a time; or any."""
        reported = list(suspect.metrics | again.metrics)
        names = self.pool.spec.needed or (["score"] if "score" in reported else reported)
        found: dict[int, Mismatch] = {}
        for name in reported if in_any else names:
            ours, theirs = suspect.measured(name).ravel(), again.measured(name).ravel()
            differ = np.flatnonzero(~np.isclose(ours, theirs, ROUNDING, 0, equal_nan=True))
            for game in differ.tolist():
                one = suspect.request.take(np.array([game]))
                values = values_text(one.describe()) or "the fixed values"
                outcomes = (_outcome(each, name, game) for each in (suspect, again))
                found[game] = Mismatch(one, f"with {values} and seed {one.seeds.item()}", *outcomes)
        return list(found.values())


def _outcome(played: Games, name: str, game: int) -> str:
    if game in played.failed:
        return f"a failure ({played.failed[game].strip()})"
    return f"{name} = {played.measured(name).ravel()[game]:.10g}"
