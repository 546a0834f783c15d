"""A folder and workers, opened together: what a run, an evaluation and a comparison all need."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evo.adapters.digests import changed_files
from evo.adapters.game import Game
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
        return self.started and not isinstance(error, InputError | NoAnswer)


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
        if not self.job.trust_log and any(block.finished.any() for block in blocks):
            was_repeatable, self._is_checked = replayer.is_repeatable, True
            self.checks.on_a_resume(blocks, self.changed)
            if was_repeatable and not replayer.is_repeatable:
                return True  # a change to rare games looks the same
        return bool(self.changed)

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
        self.job.progress.announce(
            games, allowance(self._games) * config.spot_checks, config.time_limit
        )
        if not self._is_checked:
            self.checks.at_the_start(first)
        self._note_checks()
        self._watch_scripts()

    def closing_check(self, blocks: Sequence[Games]) -> dict[str, Any]:
        """What to add to the result, unless the game has changed on the way."""
        self.journal.save()
        found = self.checks.at_the_end(blocks)
        self._note_checks()
        return found

    def complete(self, schedule: Schedule) -> None:
        """Play all of a schedule whose table is the folder's."""
        table = schedule.table

        def show_progress() -> None:
            phase = table.open[-1].request.phase if table.open else "test"
            self.job.progress.update(phase, len(table) - table.unfinished, schedule.expected)

        schedule.advance()  # a tuner may still refuse
        left = schedule.expected and schedule.expected - len(table) + table.unfinished
        self.begin(table.open, left)
        play_out([(schedule, self.journal)], self.dispatcher, show_progress)

    def _note_checks(self) -> None:
        if not self.checks.replayer.is_repeatable:
            self.journal.info["ignores_seed"] = True

    def _watch_scripts(self) -> None:
        """A script that the checks' games have rewritten is the game's own output, not its code."""
        game, spec = self.game, self.dispatcher.pool.spec
        if isinstance(spec.source, Command):
            helpers = {name: game.revision[name] for name in game.helpers}
            for name in changed_files(game.config.folder, helpers):
                del helpers[name], game.stamp[name]
            if not spec.source.startup:  # a lasting program has read its code already
                self.dispatcher.watched = {
                    **spec.code,
                    **(helpers if game.config.spot_checks else {}),
                }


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
