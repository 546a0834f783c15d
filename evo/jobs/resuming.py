"""Whether a folder's games are still those of the config and the game that would add to them."""

import itertools
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evo.config import Config
from evo.execution.dispatcher import Dispatcher, GameFailure
from evo.jobs.recorder import LogMismatch, Recorder
from evo.problem.space import rows
from evo.storage import Record
from evo.storage.records import read_records
from evo.storage.run import LOG, PENDING

RECHECK_SECONDS = 10.0
RECHECK_AT_LEAST = 8  # games, however slow
RECHECK_BATCHES = 200


def identity(config: Config) -> dict[str, str]:
    """The parts of a config that give logged games their meaning, as JSON by dotted key."""
    written = config.written()
    parts = {"seed": config.seed, "objective": written.get("objective")}
    parts |= {f"fixed.{name}": value for name, value in config.fixed.items()}
    for name, parameter in written.get("parameters", {}).items():
        parts[f"parameters.{name}"] = {k: v for k, v in parameter.items() if k != "default"}
    if config.failures.score is not None:
        parts["failures.score"] = config.failures.score
    return {key: json.dumps(value, ensure_ascii=False) for key, value in parts.items()}


def check_identity(then: dict[str, str], now: dict[str, str]) -> None:
    """Refuse a change of meaning. Giving failures a score for the first time is none."""
    changes = [
        f"{key} was {then.get(key, 'not given')}, and is now {now.get(key, 'not given')}"
        for key in then | now
        if then.get(key) != now.get(key) and (key in then or key != "failures.score")
    ]
    if changes:
        raise LogMismatch("; ".join(changes) + ".")


def recheck(folder: Path, dispatcher: Dispatcher, changed: list[str]) -> None:
    """After the game's `changed` parts were edited, play logged games again and compare.

    So a mended crash can be resumed, but a game that now scores differently cannot.
    """
    began, games, in_blocks = time.monotonic(), 0, dispatcher.in_blocks
    for record, some in _samples(folder, whole=in_blocks):
        if games >= RECHECK_AT_LEAST and time.monotonic() - began > RECHECK_SECONDS:
            return
        request = record.request if in_blocks else record.request.game_by_game().rows(some)
        try:
            again = Recorder(dispatcher).play_all(request)
            problem = _other_score(record, some, again, dispatcher.pool.spec.needed)
        except GameFailure as failure:
            problem = str(failure)
        if problem:
            raise LogMismatch(
                f"the game has changed ({', '.join(changed)}), and {problem}\n"
                "If the game is not repeatable and its scores still mean the same, add --trust-log."
            )
        games += len(some)


def _samples(folder: Path, whole: bool) -> Iterator[tuple[Record, Any]]:
    """Games from batches all over the log: a few of each at first, then more and more."""
    rng = np.random.default_rng(0)
    kept: list[Record] = []
    logs = [LOG] if whole else [LOG, PENDING]  # a part of a batch would be cut in other blocks
    for seen, record in enumerate(itertools.chain(*(read_records(folder / n) for n in logs))):
        kept.insert(rng.integers(seen + 1), record)
        del kept[RECHECK_BATCHES:]
    if whole:
        yield from ((r, np.arange(r.request.seeds.size)) for r in kept if not r.failed)
        return
    orders = [
        rng.permutation(np.setdiff1d(np.arange(r.request.seeds.size), list(r.failed))) for r in kept
    ]
    start, stop = 0, 2
    while any(len(order) > start for order in orders):
        for record, order in zip(kept, orders, strict=True):
            if len(order) > start:
                yield record, order[start:stop]
        start, stop = stop, 4 * stop


def _other_score(record: Record, games: Any, again: Record, needed: Sequence[str]) -> str | None:
    """Only the objective's metrics count, if there is one: another may be a time, say."""
    for name in needed or record.metrics:
        then = record.metrics[name].ravel()[games]
        now = again.metrics.get(name, np.full(len(games), np.nan)).ravel()
        for game in np.flatnonzero(~np.isclose(now, then, rtol=1e-9, atol=0, equal_nan=True))[:1]:
            one = record.request.game_by_game().rows(games[[game]])
            values = {**one.fixed, **(rows(one.values) or [{}])[0]}
            return (
                f"with {values} and seed {one.seeds.item()} it now gives {name} = {now[game]:g}, "
                f"where the log has {then[game]:g}."
            )
    return None
