"""Spot checks that a game's score depends on its values and its seed, and on nothing else."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from evo.adapters.game import Game
from evo.adapters.in_caller import depends_on_hash_order, play_in_caller
from evo.adapters.suspicions import Rewrites, differ_from_their_files
from evo.core.errors import RunError
from evo.execution.pool import Pool
from evo.jobs.replaying import PATIENCE, Mismatch, Replayer
from evo.jobs.samples import first_calls, logged_games, new_games
from evo.problem.table import Games, Request
from evo.study.resuming import LogMismatch

SHARE, FEWEST_GAMES, MOST_GAMES = 0.02, 8, 96  # what all of a run's checks may cost
IF_SUSPECTED = 16  # games to compare after a sign of trouble, if scores often agree by chance
TO_SKIP = "If you know that this does no harm, set spot_checks to false."


def allowance(games: int | None) -> int:
    """How many games the checks may play, in a run of so many."""
    return min(max(int(SHARE * (games or 0)), FEWEST_GAMES), MOST_GAMES)


class SpotChecks:
    """The checks of one process. A game that is known not to be repeatable is not checked.

    Args:
        games: how many games the work has in all, if that is known.
        from_python: whether the caller has its own copy of the game, which it may have changed.

    Attributes:
        other_metrics_changed: whether logged games now give other metrics outside the objective.
    """

    def __init__(self, game: Game, pool: Pool, games: int | None, from_python: bool) -> None:
        self._game, self._pool = game, pool
        self.replayer = Replayer(pool, game.config.failures.retries)
        self.other_metrics_changed = False
        self._eighth = allowance(games) // 8
        # While one game is played alone, the other workers wait. That has the same allowance.
        self._alone = max(min(2 * self._eighth, int(SHARE * (games or 0) / pool.workers / 3)), 2)
        self._in_caller = from_python and game.has_a_copy_here(pool.is_in_caller)

    def at_the_start(self, blocks: Sequence[Games]) -> None:
        """Play some of the first games beside each other, and then alone."""
        if self._is_on and blocks:
            self._start_workers(blocks[0].request)
            self._check_copies(blocks)
            if self._is_on and self._pool.workers > 1 and self.replayer.finished:
                self.replayer.repeats(self.replayer.finished[-1])
            self._check_caller(blocks)

    def on_a_resume(self, blocks: Sequence[Games], changed: Sequence[str]) -> None:
        if self._is_on and blocks:
            self._start_workers(blocks[0].request)
            if found := self._log_difference(blocks, 4 * self._eighth):
                raise LogMismatch(
                    f"the game has changed{f' ({_few(changed)})' if changed else ''}. "
                    f"{_against_the_log(found)}\nTo use the log all the same, add --trust-log."
                )
            if not changed and self._is_on and not self._game.seeds_by_call:
                self.other_metrics_changed = self._others_differ(blocks)
            self._check_caller(blocks)

    def at_the_end(self, blocks: Sequence[Games]) -> dict[str, Any]:
        """What `result.json` says of the checks."""
        left = (7 if self._in_caller else 8) * self._eighth - self.replayer.games
        if self._is_on and (found := self._log_difference(blocks, max(left, 2 * self._eighth))):
            raise RunError(
                f"the game changed during the run, so there is no result. {_against_the_log(found)}"
                "\nEvery game is saved, but the log may hold games of both versions. Start a new "
                "run, with this one as its warm_start. Or resume with --trust-log, which keeps the "
                f"search as it is and plays the test again.\n{TO_SKIP}"
            )
        return {} if self.replayer.is_repeatable else {"repeatable": False}

    def scores_differently(self, blocks: Sequence[Games]) -> bool:
        """Whether an earlier run's games, from before a change, may not be those of this game."""
        replayer = Replayer(self._pool, self._game.config.failures.retries)
        return (
            bool(replayer.difference(logged_games(blocks), FEWEST_GAMES))
            or not replayer.is_repeatable
        )

    @property
    def _is_on(self) -> bool:
        return self._game.config.spot_checks and self.replayer.is_repeatable

    @property
    def _scores_are_coarse(self) -> bool:
        names = self._pool.spec.needed or ["score"]
        return not any(np.nan_to_num(2 * e.stack(names) % 1).any() for e in self.replayer.finished)

    def _start_workers(self, request: Request) -> None:
        """A worker that has still to start would not play at the same time as the others."""
        if self._pool.spec.isolated:
            self.replayer.together([request.take(np.arange(0))] * self._pool.workers)

    def _check_copies(self, blocks: Sequence[Games]) -> None:
        requests, rewrites = new_games(blocks), Rewrites(self._game.config.folder)
        width = min(self._pool.workers, self._alone)

        def side_by_side() -> Iterator[Games]:
            while True:
                for played in self.replayer.together(list(itertools.islice(requests, width))):
                    if width > 1 and not rewrites.were_seen:
                        rewrites.look()
                    yield played

        found = self.replayer.difference(side_by_side(), self._alone // width * width)
        if width > 1 and not found and self._is_on and self._scores_are_coarse:
            rewrites.look()
            if rewrites.were_seen and self._alone < IF_SUSPECTED:
                found = self.replayer.difference(side_by_side(), IF_SUSPECTED - self._alone)
        if found and width > 1:
            raise RunError(
                f"copies of the game disturb each other. The game {found.game} gave {found.alone} "
                f"when it was played alone, and {found.suspect} beside another.\nIf it reads or "
                "writes files with fixed names, give each worker a folder of its own: set "
                "private_folder to true (--set private_folder=true). If the copies share something "
                f"else, such as a port or a global variable, use one worker.\n{TO_SKIP}"
            )
        self.replayer.is_repeatable &= not found

    def _check_caller(self, blocks: Sequence[Games]) -> None:
        """Only games that have finished in a worker are played here, where a crash ends the run."""
        if not (self._in_caller and self._is_on):
            return
        replayer, spec = self.replayer, self._pool.spec
        safe = replayer.finished[: min(self._eighth, self._alone // 2)]
        games = PATIENCE
        if self._scores_are_coarse and differ_from_their_files(self._game.modules):
            games = IF_SUSPECTED
        elif not any(replayer.differences(play_in_caller(spec, e.request), e) for e in safe):
            return
        tried = itertools.islice(new_games(blocks), MOST_GAMES)
        more = (request for request in tried if not replayer.alone(request).failed)
        found = replayer.difference((play_in_caller(spec, each) for each in more), games)
        if found and not depends_on_hash_order(spec, found.request):
            raise RunError(
                f"the workers would play another game than this process has. The game {found.game} "
                f"gave {found.suspect} here, and {found.alone} in a worker.\nWorkers import your "
                "modules from the disk. Pass values that you set in Python through `fixed`, and "
                "reload a module that you have edited; or pass a function and workers=1."
                f"\n{TO_SKIP}"
            )

    def _others_differ(self, blocks: Sequence[Games]) -> bool:
        """Whether the first two replays differ from the log in any metric, and do so steadily."""
        replayer = self.replayer
        pairs = list(zip(logged_games(blocks), replayer.finished[:2], strict=False))
        return (
            bool(pairs)
            and all(replayer.differences(*pair, in_any=True) for pair in pairs)
            and not any(
                replayer.differences(again, replayer.alone(again.request), in_any=True)
                for _, again in pairs
            )
        )

    def _log_difference(self, blocks: Sequence[Games], games: int) -> Mismatch | None:
        """Play logged games side by side. If one differs, find out whether the game has changed."""
        replayer = self.replayer
        logged = list(itertools.islice(logged_games(blocks), games))
        again = replayer.together([each.request for each in logged])
        differ = [a for a, b in zip(logged, again, strict=True) if replayer.differences(a, b)]
        if not differ:
            return None
        if self._game.seeds_by_call:  # a game is only the same within the same call
            return replayer.difference(first_calls(blocks), 1)
        rest = itertools.islice(logged_games(blocks), games, None)
        found = replayer.difference(itertools.chain(differ, rest), 1)
        if self._is_on:  # copies that disturb each other look like a change
            self._check_copies(blocks)
        return found


def _against_the_log(found: Mismatch) -> str:
    return f"The game {found.game} now gives {found.alone}, where the log has {found.suspect}."


def _few(names: Sequence[str]) -> str:
    return ", ".join([*names[:5], *["and more"] * (len(names) > 5)])
