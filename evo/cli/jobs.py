"""From the flags of `run`, `evaluate` or `compare` to a job, and from its result to the screen."""

import json
import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from evo.config import Config, load_config, parse_assignment
from evo.core.errors import InputError
from evo.execution.dispatcher import GameFailure
from evo.execution.pool import Resources
from evo.jobs.progress import showing_progress
from evo.jobs.workspace import Job
from evo.storage import Run
from evo.storage.run import CONFIG, config_file


def config_from(args: Namespace, more: Mapping[str, Any] | None = None) -> Config:
    """The config of the file or the resumed folder."""
    if (args.config is None) == (args.resume is None):
        raise InputError("give either a config file or --resume DIR; see --help")
    if args.resume and args.out:
        raise InputError("a resumed run stays in its folder; remove --out")
    config = changed_config(Run(args.resume).folder if args.resume else args.config, args, more)
    if config.files and args.config and args.config.is_file():
        from evo.datafiles.drift import stale_defaults

        sys.stderr.writelines(f"{note}\n" for note in stale_defaults(config))
    return config


def changed_config(path: Path, args: Namespace, more: Mapping[str, Any] | None = None) -> Config:
    """The config of a file or a run's folder, changed by `--set`, `--seed` and `more`."""
    changes = dict(parse_assignment(text, "--set") for text in args.set)
    given = {"seed": args.seed, **(more or {})}
    changes |= {key: value for key, value in given.items() if value is not None}
    return load_config(config_file(path), changes)


def do_job(
    command: str, args: Namespace, work: Callable[[Job], Run], text: Callable[[Run], str]
) -> None:
    """Do the work with progress shown, print the result, and write the report."""
    resources = Resources(args.workers, hosts=args.hosts and args.hosts.absolute())
    job = Job(args.resume or args.out, bool(args.resume), args.trust_log, resources)
    with stdout_kept_clean():
        try:
            with showing_progress() as job.progress:
                run = work(job)
        except BaseException as error:
            if job.out and job.can_resume_after(error):
                _add_next_steps(error, command, job.out)
            raise
    show(args, run.finished_result(), text(run))
    if not args.no_report:
        from evo.report import write_report

        write_report(run)


def show(args: Namespace, result: Mapping[str, Any], text: str) -> None:
    """Print the summary; or, with `--json`, the result alone, and the summary on stderr."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    print(text, file=sys.stderr if args.json else sys.stdout)
    if args.json:
        print(json.dumps(result, indent=2))


@contextmanager
def stdout_kept_clean() -> Iterator[None]:
    """Send to stderr whatever a game or a tuner prints in this process, even from C."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def _add_next_steps(error: BaseException, command: str, folder: Path) -> None:
    if isinstance(error, GameFailure):
        repeat = ["python", "-m", "evo.evaluate", str(folder / CONFIG)]
        for name, value in error.values.items():
            repeat += ["--at", f"{name}={json.dumps(value, ensure_ascii=False)}"]
        if error.opponent:
            repeat += ["--set", f"opponent={json.dumps(error.opponent, ensure_ascii=False)}"]
        repeat += ["--game-seed", str(error.seed)]
        error.add_note(f"\nTo repeat that one game:\n  {shlex.join(repeat)}")
        error.add_note(
            "To go on and steer clear of settings that fail, add: --set failures.avoid=true"
        )
    resume = shlex.join(["python", "-m", f"evo.{command}", "--resume", str(folder)])
    error.add_note(f"To go on from what is saved:\n  {resume}")
