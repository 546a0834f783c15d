"""A folder and workers, opened together: what a run, an evaluation and a comparison all need."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evo.adapters.game import Game
from evo.config import Config
from evo.core.errors import InputError
from evo.execution.dispatcher import Dispatcher
from evo.execution.pool import Resources, open_pool
from evo.jobs.progress import Progress
from evo.jobs.recorder import Recorder
from evo.jobs.resuming import check_identity, identity, recheck
from evo.storage import Run
from evo.storage.files import locked, new_folder
from evo.storage.journal import Journal
from evo.study.verdict import NoAnswer


@dataclass
class Job:
    """Where and on what to work. None of it changes a result.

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
    journal: Journal
    dispatcher: Dispatcher
    recorder: Recorder


@contextmanager
def open_workspace(kind: str, config: Config, game: Game, job: Job) -> Iterator[Workspace]:
    """Start the workers and lock the folder. A resumed one is checked against `config` first."""
    revision = {"game": str(config.written()["game"]), **game.revision}
    out = job.out and job.out.absolute()
    runs = Path.cwd() / "runs"  # the pool changes into the config's folder
    with ExitStack() as stack:
        if job.resume:
            assert out
            folder = Run(out).folder
            stack.enter_context(locked(folder))
            earlier = _earlier(Run(folder), kind, config)
        pool = stack.enter_context(open_pool(game, job.resources))
        if not job.resume:
            folder = stack.enter_context(new_folder(out, runs / Path(config.source.name).stem))
            earlier = {}
        then = earlier.get("revision", revision)
        changed = [part for part in then | revision if then.get(part) != revision.get(part)]
        if changed and not job.trust_log:
            recheck(folder, Dispatcher.of(game, pool), changed)
        dispatcher = Dispatcher.of(game, pool)
        dispatcher.hosts = Counter(earlier.get("hosts", {}))
        info = {"kind": kind, "workers": pool.workers, "hosts": dispatcher.hosts}
        info |= {"revision": revision, "identity": identity(config)}
        journal = stack.enter_context(Journal(folder, config, earlier | info).closing())
        if not job.resume:
            journal.begin()
        job.out, job.started = folder, True
        yield Workspace(journal, dispatcher, Recorder(dispatcher, journal, job.progress))


def _earlier(run: Run, kind: str, config: Config) -> dict[str, Any]:
    if run.info.get("kind", kind) != kind:
        raise InputError(f"{run.folder} was written by evo.{run.kind}; resume it with that")
    check_identity(run.info.get("identity", identity(config)), identity(config))
    return run.info
