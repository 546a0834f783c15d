"""A folder and workers, opened together: what a run, an evaluation and a comparison all need."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from evo.adapters.game import Game
from evo.core.errors import InputError
from evo.execution.dispatcher import Dispatcher
from evo.execution.pool import Resources, open_pool
from evo.jobs.loop import play_out
from evo.jobs.progress import Progress
from evo.jobs.recheck import changed_parts, recheck
from evo.storage import Run
from evo.storage.files import locked, new_folder
from evo.storage.journal import Journal
from evo.study.resuming import open_journal
from evo.study.schedule import Schedule
from evo.study.verdict import NoAnswer


@dataclass
class Job:
    """Where and on what to work.

    Attributes:
        out: the folder, or None for a new one under `runs/`. It is filled in once it holds a run.
        resume: go on with what `out` holds.
        trust_log: resume with a changed game without playing logged games again to check it.
        started: whether `out` holds a run that could be resumed.
    """

    out: Path | None = None
    resume: bool = False
    trust_log: bool = False
    resources: Resources = field(default_factory=Resources)
    progress: Progress = field(default_factory=Progress)
    started: bool = False

    def can_resume_after(self, error: BaseException) -> bool:
        """Whether resuming is the advice to give, now that `error` has stopped the work."""
        return self.started and not isinstance(error, InputError | NoAnswer)


@dataclass(frozen=True)
class Workspace:
    """A locked folder, and the workers that fill it.

    Attributes:
        changed: the parts of the game that have changed since the folder was last written.
    """

    job: Job
    journal: Journal
    dispatcher: Dispatcher
    changed: list[str]

    def begin(self) -> None:
        """Call this once all is checked. From here on, the work can be resumed."""
        if not self.job.resume:
            self.journal.begin()
        self.job.out, self.job.started = self.journal.folder, True

    def complete(self, schedule: Schedule) -> None:
        """Play all of a schedule whose table is the folder's."""
        table = schedule.table

        def show_progress() -> None:
            phase = table.open[-1].request.phase if table.open else "test"
            self.job.progress.update(phase, len(table) - table.unfinished, schedule.expected)

        schedule.advance()  # a tuner may still refuse
        self.begin()
        play_out([(schedule, self.journal)], self.dispatcher, show_progress)


@contextmanager
def open_workspace(kind: str, game: Game, job: Job) -> Iterator[Workspace]:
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
        changed = [] if job.trust_log else changed_parts(journal.info, game)
        if changed:
            recheck(journal.log.table, Dispatcher(game, pool), changed)
        dispatcher = Dispatcher(game, pool)
        dispatcher.hosts = Counter(journal.info["hosts"])
        journal.info |= {"workers": pool.workers, "hosts": dispatcher.hosts}
        journal.info["revision"] = game.stamp
        yield Workspace(job, journal, dispatcher, changed)
