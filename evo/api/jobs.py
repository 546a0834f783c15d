"""From Python arguments to a config and a job."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from pathlib import Path
from types import ModuleType
from typing import Any, TypedDict

import numpy as np

from evo.api.result import Result
from evo.config import Config, load_config
from evo.config.schema import FUNCTION_PREFIX
from evo.core.errors import InputError
from evo.execution.pool import Resources
from evo.jobs.progress import showing_progress
from evo.jobs.workspace import Job
from evo.storage import Run
from evo.storage.run import CONFIG

GameLike = Callable[..., Any] | ModuleType | str | Path | Mapping[str, Any]


class Where(TypedDict, total=False):
    """Where and on what to work. None of it changes a result.

    Attributes:
        out: the folder; by default a new one under `runs/`.
        resume: go on with the run in `out`, if there is one.
        trust_log: resume a changed game without playing logged games again to check it.
        workers: games at a time; all usable cores by default. With 1 and no timeout, a function
            is played in the calling thread.
        executor: play on this instead. It is left open. Give `workers` too if it is not from
            the standard library, to say how many tasks it runs at a time.
        hosts: a hostfile, to play on other machines; "auto" for those of a SLURM or PBS job.
        report: also write the figures and `report.html`.
    """

    out: Path | str | None
    resume: bool
    trust_log: bool
    workers: int | None
    executor: Executor | None
    hosts: Path | str | None
    report: bool


def config_for(path: Path | str, changes: Mapping[str, Any] | None, where: Where) -> Config:
    return continuing(load_config(path, plain(changes or {})), where)


def continuing(config: Config, where: Where) -> Config:
    """`config`, with the defaults that the run to be resumed took from its first budget."""
    if not (stored := _stored_run(where)):
        return config
    kept = {
        key: getattr(config, key) or getattr(stored.config, key)
        for key in ("horizon", "test_games")
    }
    return config.model_copy(update=kept)


def do_work(work: Callable[[Job], Run], where: Where) -> Result:
    for name in where.keys() - Where.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{name}'")
    out, hosts = (Path(p).absolute() if p else None for p in (where.get("out"), where.get("hosts")))
    resources = Resources(where.get("workers"), where.get("executor"), hosts)
    job = Job(out, bool(_stored_run(where)), where.get("trust_log", False), resources)
    try:
        with showing_progress() as job.progress:
            result = Result(work(job).folder)
    except BaseException as error:
        if job.can_resume_after(error):
            error.add_note(f"To go on, call again with out={str(job.out)!r}, resume=True.")
        raise
    if where.get("report"):
        from evo.report import write_report

        write_report(result)
    return result


def _stored_run(where: Where) -> Run | None:
    if not where.get("resume"):
        return None
    if not (out := where.get("out")):
        raise InputError("resume=True needs out, the folder of the run")
    return Run(out) if Path(out, CONFIG).exists() else None


def reference(play: GameLike) -> Any:
    if isinstance(play, ModuleType):
        return play.__name__
    if callable(play):
        return f"{FUNCTION_PREFIX}{getattr(play, '__qualname__', type(play).__name__)}>"
    return play


def plain(value: Any) -> Any:
    """Python's other spellings of plain data, as YAML would have given it."""
    if isinstance(value, Mapping):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(inner) for inner in value]
    return str(value) if isinstance(value, Path) else value
