"""Whether a folder's games are still those of the config that would add to them."""

import json
from pathlib import Path
from typing import Any

from evo.config import Config
from evo.core.errors import InputError
from evo.storage import Run
from evo.storage.journal import Journal
from evo.storage.run import CONFIG

KEPT = ("horizon", "test_games", "parallel")
"""Keys whose defaults stay as they were first filled in."""

OPTIONAL = ("test_seed", "warm_start", "constraints", "require", "scenarios", "opponent")
"""Keys that give logged games their meaning, if they are there."""


class LogMismatch(InputError):
    """The folder's games are not those of this config. Nothing has been written."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            f"this run cannot be resumed: {problem}\n"
            "Nothing in its folder was changed. Undo the change, or start a new run; "
            "with warm_start, a new run can use these games."
        )


def open_journal(kind: str, folder: Path, config: Config) -> Journal:
    """The journal of a locked folder, which is new or holds earlier work on the same problem."""
    info: dict[str, Any] = {"kind": kind, "identity": identity(config)}
    if (folder / CONFIG).exists():
        run = Run(folder)
        if run.kind != kind:
            raise InputError(f"{folder} was written by evo.{run.kind}; resume it with that")
        _check_identity(run.info.get("identity", identity(config)), identity(config))
        info = run.info | info | {"result_for": run.result_for}
    return Journal(folder, config, info)


def continuing(config: Config, stored: Config) -> Config:
    """`config`, with the defaults that the run to be resumed was first given."""
    kept = {key: getattr(config, key) or getattr(stored, key) for key in KEPT}
    return config.model_copy(update=kept)


def identity(config: Config) -> dict[str, str]:
    """The parts of a config that give logged games their meaning, as JSON by dotted key."""
    written = config.written()
    parts = {"seed": config.seed, "objective": written.get("objective")}
    parts |= {key: written[key] for key in OPTIONAL if key in written}
    parts |= {f"fixed.{name}": value for name, value in config.fixed.items()}
    for name, parameter in written.get("parameters", {}).items():
        parts[f"parameters.{name}"] = {k: v for k, v in parameter.items() if k != "default"}
    if config.failures.score is not None:
        parts["failures.score"] = config.failures.score
    return {key: json.dumps(value, ensure_ascii=False) for key, value in parts.items()}


def _changes(key: str, then: str | None, now: str | None) -> list[str]:
    """In words, from JSON. Of the requirements, it names only those that differ."""
    if key == "require" and then and now:
        old, new = (
            {name: json.dumps(each) for name, each in json.loads(side).items()}
            for side in (then, now)
        )
        if names := [name for name in old | new if old.get(name) != new.get(name)]:
            return [_changes(f"require.{n}", old.get(n), new.get(n))[0] for n in names]
    return [f"{key} was {then or 'not given'}, and is now {now or 'not given'}"]


def _check_identity(then: dict[str, str], now: dict[str, str]) -> None:
    """Refuse a change of meaning. Giving failures a score for the first time is none."""
    changes = [
        change
        for key in then | now
        if then.get(key) != now.get(key) and (key in then or key != "failures.score")
        for change in _changes(key, then.get(key), now.get(key))
    ]
    if changes:
        raise LogMismatch("; ".join(changes) + ".")
