"""A folder and workers, opened together: what a run, an evaluation and a comparison all need."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evo.adapters.digests import changed_files
from evo.adapters.game import Game
from evo.adapters.helpers import SCRIPTS
from evo.adapters.spec import Command
from evo.core.errors import InputError, RunError
from evo.execution.dispatcher import Dispatcher
from evo.execution.pool import Pool, Resources, open_pool
from evo.jobs.loop import play_out
from evo.jobs.progress import Progress
from evo.jobs.spot_checks import SpotChecks, allowance
from evo.problem.table import Games
from evo.storage import Run
from evo.storage.files import locked, new_folder, write_whole
from evo.storage.journal import Journal
from evo.storage.run import ERROR
from evo.study.resuming import open_journal
from evo.study.schedule import Schedule
from evo.study.verdict import NoAnswer

STUCK = 30  # times the usual length of a game


@dataclass
class Job:
    """Where and on what to work.

    Attributes:
        out: the folder, or None for a new one under `runs/`. It is filled in once it holds a run.
        resume: go on with what `out` holds.
        trust_log: resume without playing logged games again to check the game.
        from_python: whether the caller may have changed its own copy of the game.
        started: whether `out` holds a run that could be resumed.
    """

    out: Path | None = None
    resume: bool = False
    trust_log: bool = False
    resources: Resources = field(default_factory=Resources)
    progress: Progress = field(default_factory=Progress)
    from_python: bool = False
    started: bool = False

    def can_resume_after(self, error: BaseException) -> bool:
        """Whether resuming is the advice to give, now that `error` has stopped the work."""
        return self.started and not isinstance(error, InputError)


class Workspace:
    """A locked folder, and the workers that fill it.

    Args:
        games: about how many games the work has in all, if that is known.

    Attributes:
        changed: the parts of the game that have changed since the folder was last written.
    """

    def __init__(
        self, job: Job, game: Game, journal: Journal, pool: Pool, games: int | None
    ) -> None:
        self.job, self.game, self.journal, self._games = job, game, journal, games
        self.changed = changed_parts(journal.info, game)
        self.dispatcher = Dispatcher(game, pool)
        self.dispatcher.hosts = Counter(journal.info["hosts"])
        self.checks = SpotChecks(game, pool, games, job.from_python)
        self.checks.replayer.is_repeatable = not journal.info.get("ignores_seed")
        self._is_checked = False
        journal.info |= {"workers": pool.workers, "hosts": self.dispatcher.hosts}
        journal.info["revision"] = game.stamp

    def check_log(self, blocks: Sequence[Games]) -> bool:
        """Refuse to add to these games if they are another game's. Give whether it has changed."""
        replayer = self.checks.replayer
        if self.job.trust_log and blocks:
            self.journal.info["trusted_to"] = blocks[-1].id + len(blocks[-1])
        if blocks := self._to_check(blocks):
            was_repeatable, self._is_checked = replayer.is_repeatable, True
            self.checks.on_a_resume(blocks, self.changed)
            if was_repeatable and not replayer.is_repeatable:
                return True  # a change to rare games looks the same
        return bool(self.changed) or self.checks.other_metrics_changed

    def begin(self, first: Sequence[Games], games: int | None) -> None:
        """Call this once all input is checked. From here on, the work can be resumed.

        Args:
            first: the blocks that will be played first.
            games: how many games are left to play, if that is known.
        """
        if not self.job.resume:
            self.journal.begin()
        self.job.out, self.job.started = self.journal.folder, True
        (self.journal.folder / ERROR).unlink(missing_ok=True)
        config = self.journal.config
        has_limit = self.journal.info["kind"] != "evaluate" or config.sprt
        checks = allowance(self._games) * config.spot_checks
        self.job.progress.announce(games, checks, config.time_limit if has_limit else None)
        if not self._is_checked:
            self.checks.at_the_start(first)
        self._note_checks()
        spec = self.dispatcher.pool.spec
        if isinstance(spec.source, Command) and not spec.source.startup:  # it is read for each game
            scripts = {n for n in self.game.helpers if Path(n).suffix in SCRIPTS}
            steady = {
                n: d for n, d in self.game.stamp.items() if n in scripts and config.spot_checks
            }
            self.dispatcher.watched = {**spec.code, **steady}

    def closing_check(self, blocks: Sequence[Games]) -> dict[str, Any]:
        """What to add to the result, unless the game has changed on the way."""
        self.journal.save()
        try:
            found = self.checks.at_the_end(self._to_check(blocks))
        except RunError:
            self.journal.info["revision"]["its scores"] = "changed"
            self._set_the_test_aside()
            raise
        self._note_checks()
        return found

    def complete(self, schedule: Schedule) -> None:
        """Play all of a schedule whose table is the folder's."""
        table = schedule.table

        def on_turn() -> None:
            phase = table.open[-1].request.phase if table.open else "test"
            self.job.progress.update(phase, len(table) - table.unfinished, schedule.expected)
            self._stop_if_stuck(schedule)

        schedule.advance()  # a tuner may still refuse
        left = schedule.expected and schedule.expected - len(table) + table.unfinished
        self.begin(table.open, left)
        try:
            play_out([(schedule, self.journal)], self.dispatcher, on_turn)
        except NoAnswer:  # the cause may pass, as when a server was down
            self._set_the_test_aside()
            raise

    def _set_the_test_aside(self) -> None:
        """The work is about to stop, and a resume must play its test again."""
        self.journal.test_again()
        self.journal.write_info()

    def _stop_if_stuck(self, schedule: Schedule) -> None:
        limit, silence = self.journal.config.time_limit, time.monotonic() - self.dispatcher.heard_at
        if not (limit and self.journal.seconds > limit and schedule.game_seconds):
            return
        if silence > max(STUCK * schedule.game_seconds, limit / 5, 2.0):
            raise RunError(
                f"the time limit has passed, and a game has still not ended after {silence:.0f} s. "
                "To end such games, set `timeout` and failures.avoid; then resume with a higher "
                "time_limit."
            )

    def _to_check(self, blocks: Sequence[Games]) -> list[Games]:
        """Games that the user has once vouched for are never checked."""
        first = self.journal.info.get("trusted_to", 0)
        return [block for block in blocks if block.id >= first and block.finished.any()]

    def _note_checks(self) -> None:
        """Keep what the games so far have shown, such as files that are the game's own output."""
        game = self.game
        if not self.checks.replayer.is_repeatable:
            self.journal.info["ignores_seed"] = True
        is_program, code = isinstance(game.source, Command), self.dispatcher.pool.spec.code
        names = [n for n in game.files + game.helpers if n not in code and n in game.stamp]
        for name in changed_files(game.config.folder, {name: game.stamp[name] for name in names}):
            if is_program or not name.endswith(".py"):
                del game.stamp[name]


def changed_parts(info: Mapping[str, Any], game: Game) -> list[str]:
    """The parts of the game that are not as they were when this `run.json` was written."""
    return [part for part, then in info.get("revision", {}).items() if game.stamp.get(part) != then]


@contextmanager
def open_workspace(kind: str, game: Game, job: Job, games: int | None) -> Iterator[Workspace]:
    """Start the workers and lock the folder. A resumed one is checked against the config first."""
    config, out = game.config, job.out and job.out.absolute()
    runs = Path.cwd() / "runs"  # the pool changes into the config's folder
    with ExitStack() as stack:
        if job.resume:
            assert out
            stack.enter_context(locked(Run(out).folder))
            journal = open_journal(kind, Run(out).folder, config)
        pool = stack.enter_context(open_pool(game, job.resources))
        if not job.resume:
            folder = stack.enter_context(new_folder(out, runs / Path(config.source.name).stem))
            journal = open_journal(kind, folder, config)
        if kind != "evaluate":
            journal.config = journal.config.with_parallel(pool.workers)
        try:
            yield Workspace(job, game, journal, pool, games)
        except (RunError, OSError) as error:
            with suppress(OSError):
                if job.started:
                    write_whole(journal.folder / ERROR, f"{error}\n".encode(errors="replace"))
            raise
