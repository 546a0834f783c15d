"""From Python arguments to a config and a job."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from types import ModuleType
from typing import Any, TypedDict

import numpy as np

from evo.api.result import Result
from evo.config import Config, Source, build_config, load_config
from evo.config.schema import FUNCTION_PREFIX
from evo.core.errors import InputError
from evo.execution.dispatcher import GameFailure
from evo.execution.pool import Resources
from evo.jobs.progress import showing_progress
from evo.jobs.workspace import Job
from evo.storage import Run
from evo.storage.run import CONFIG, config_file
from evo.study.resuming import continuing

GameLike = Callable[..., Any] | ModuleType | str | Path | Mapping[str, Any]


class Where(TypedDict, total=False):
    """Where and on what to work.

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


class Keywords(Where, total=False):
    """`Where`, and the keys of a config."""

    tuner: str | type | Mapping[str, Any] | None
    fixed: Mapping[str, Any] | None
    constraints: str | Sequence[str] | None
    require: Mapping[str, Any] | None
    scenarios: Mapping[str, Any] | Sequence[Any] | str | None
    test_scenarios: Mapping[str, Any] | Sequence[Any] | str | None
    opponent: Mapping[str, Any] | None
    test_games: int | None
    seed: int | None
    test_seed: int | None
    time_limit: float | str | None
    timeout: float | str | None
    failures: Mapping[str, Any] | None
    private_folder: bool | None
    spot_checks: bool | None
    warm_start: Path | str | Run | Sequence[Path | str | Run] | None
    parallel: int | None
    asynchronous: bool | None


def config_of(keys: Mapping[str, Any], caller: str, stored: Config | None = None) -> Config:
    """The config with these keys, which replace those of a `stored` one."""
    _refuse_unknown(keys, Config.model_fields)
    objects: dict[str, Any] = {}
    written = (stored.written() if stored else {}) | plain(keys, objects)
    for key in keys.keys() & {
        "fixed",
        "settings",
        "sweep",
        "scenarios",
        "test_scenarios",
        "opponent",
    }:
        written[key] = plain(keys[key])  # a game's values must be data
    return build_config(written, Source(caller), Path.cwd(), objects)


def config_at(path: Path | str, changes: Mapping[str, Any] | None) -> Config:
    objects: dict[str, Any] = {}
    return load_config(config_file(Path(path)), plain(changes or {}, objects), objects)


def do_work(work: Callable[[Config, Job], Run], config: Config, where: Where) -> Result:
    _refuse_unknown(where, Where.__annotations__)
    if stored := _stored_run(where):
        config = continuing(config, stored.config)
    out, hosts = (Path(p).absolute() if p else None for p in (where.get("out"), where.get("hosts")))
    resources = Resources(where.get("workers"), where.get("executor"), hosts)
    job = Job(out, bool(stored), where.get("trust_log", False), resources, from_python=True)
    try:
        with showing_progress() as job.progress:
            result = Result(work(config, job).folder)
    except BaseException as error:
        if isinstance(error, GameFailure):
            error.add_note('To steer clear of settings that fail, add failures={"avoid": True}.')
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


def _refuse_unknown(given: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    for name in given.keys() - known.keys():
        raise TypeError(f"unexpected keyword argument '{name}'")


def plain(value: Any, objects: dict[str, Any] | None = None) -> Any:
    """Python's other spellings of plain data, as YAML would have given it.

    A function or a class becomes a text that stands for it, and is put in `objects` under that.
    """
    match value:
        case Mapping():
            return {key: plain(inner, objects) for key, inner in value.items()}
        case np.ndarray() | np.generic():
            return value.tolist()
        case list() | tuple() | range():
            return [plain(inner, objects) for inner in value]
        case Path() | Run():
            return str(value.folder if isinstance(value, Run) else value)
        case ModuleType():
            return value.__name__
    if objects is None or not callable(value):
        return value
    prefix = "<class " if isinstance(value, type) else FUNCTION_PREFIX
    name = prefix + getattr(value, "__qualname__", type(value).__name__)
    while objects.setdefault(f"{name}>", value) is not value:
        name += "'"  # another of the same name, such as a second lambda
    return f"{name}>"
