"""The games of earlier runs, made fit for a new search. They never count as its test games."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from evo.config import Config
from evo.core.arrays import Floats, column_of
from evo.core.errors import InputError
from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.problem.spelling import as_in
from evo.problem.table import DONE, WAITING, Games, Request
from evo.storage import Run
from evo.storage.files import read_json
from evo.storage.lines import block_from, fields_of, line
from evo.storage.log import Log
from evo.study.penalty import Penalty
from evo.study.selection import Values, in_turn, leaders

FILE = "warm_start.json"
MOST_STARTS = 256

Check = Callable[[Run, list[Games]], bool]
"""Given an earlier run and its games, tells whether they would now score differently."""


@dataclass(frozen=True)
class WarmStart:
    """What earlier runs know. A run keeps a copy, so it does not need their folders again.

    Attributes:
        games: how many games they had. The new run skips so many seeds of each phase.
        blocks: their games that are games of the new problem too, within its ranges.
        starts: the best settings of those whose scores no longer hold, each one's answer first.
    """

    games: int = 0
    blocks: list[Games] = field(default_factory=list)
    starts: list[Values] = field(default_factory=list)

    @classmethod
    def stored_in(cls, folder: Path) -> "WarmStart":
        if not (folder / FILE).exists():
            return cls()
        fields = read_json(folder / FILE)
        return cls(fields["games"], list(map(block_from, fields["blocks"])), fields["starts"])

    def summary(self) -> dict[str, Any]:
        """For `result.json`: the old `games` that the search was told, and the other `starts`."""
        told = sum(int(block.done.sum()) for block in self.blocks)
        return {"warm_start": {"games": told, "starts": len(self.starts)}} if self.games else {}

    def files(self) -> dict[str, bytes]:
        fields = {"games": self.games, "starts": self.starts}
        return (
            {FILE: line(fields | {"blocks": list(map(fields_of, self.blocks))})}
            if self.games
            else {}
        )


def gather(config: Config, defaults: Mapping[str, Any], changed: Check | None = None) -> WarmStart:
    """The games of the folders under the config's `warm_start`.

    A parameter that is new had its old fixed value in them, or else its default, or else that of
    the game's own `defaults`.
    """
    space, objective = config.make_space(), config.make_objective()
    penalty, games = Penalty.of(config), 0
    starts: list[Values] = []
    known: dict[bytes, Games] = {}  # by content, as one folder may have started from another
    for index, name in enumerate(config.warm_start):
        try:
            run = Run(config.folder / name)
            if run.kind == "compare":
                raise InputError(f"{name} is a comparison; name the folder of a single run")
            if run.config.seats != config.seats:
                raise InputError(f"{name} is of a game with another number of players")
            inherited, table = WarmStart.stored_in(run.folder), Log(run.folder).table
            parts = [
                [block for block in part if block.metrics and _counts(block, run.config)]
                for part in (inherited.blocks, table.blocks)
            ]
            if not any(parts):
                raise InputError(f"{name} has no finished game yet")
            old = [block for part in parts if _reports_all(part, objective) for block in part]
            given = {**defaults, **config.defaults, **run.config.fixed}
            blocks = [new for block in old if (new := _converted(block, space, objective, given))]
            if not blocks:
                wanted = ", ".join(objective.reported)
                raise InputError(f"no game of {name} lies within these ranges and reports {wanted}")
        except InputError as error:
            raise config.source.error(("warm_start", index), str(error)) from None
        games += inherited.games + len(table)
        if _is_same_problem(run.config, config, given) and not (changed and changed(run, blocks)):
            known |= {line(fields_of(block)): block for block in blocks}
        else:
            tests = (block for block in old if block.request.phase == "test")
            tested = [new for block in tests if (new := _converted(block, space, objective, given))]
            best = leaders(blocks, space, penalty, MOST_STARTS // len(config.warm_start) + 1)
            starts += in_turn(leaders(tested, space, penalty, 1), best)
    return WarmStart(games, list(known.values()), starts)


def _is_same_problem(old: Config, new: Config, given: Mapping[str, Any]) -> bool:
    """Whether the old games were given all that the new ones get, and nothing else."""
    still_fixed = {name: value for name, value in old.fixed.items() if name not in new.parameters}
    has_values = old.parameters.keys() <= new.parameters.keys() <= {*old.parameters, *given}
    sizes = {name: len(v) if isinstance(v, list) else None for name, v in old.fixed.items()}
    sizes |= {n: None for n, p in new.parameters.items() if n in sizes and p.allows(old.fixed[n])}
    sizes |= {name: parameter.size for name, parameter in old.parameters.items()}
    same_sizes = all(sizes.get(name, p.size) == p.size for name, p in new.parameters.items())
    then, now = (
        (each.scenarios, each.opponent, each.make_objective().round) for each in (old, new)
    )
    return has_values and same_sizes and then == now and new.fixed == still_fixed


def _counts(block: Games, config: Config) -> bool:
    """Games in held-out scenarios do not, and nor do those against another than the opponent."""
    request = block.request
    if config.opponent is not None and request.opponents()[0] != config.opponent:
        return False
    return request.scenarios is None or request.scenarios[0, 0] in config.scenarios


def _measured(block: Games, name: str) -> Floats:
    return block.measured(as_in(block.metrics, name))


def _reports_all(blocks: list[Games], objective: Objective) -> bool:
    """Whether each metric came up in some game. If not, the games did not merely leave it out."""
    return all(
        any(np.isfinite(_measured(block, name)).any() for block in blocks)
        for name in objective.optional
    )


def _converted(block: Games, space: Space, objective: Objective, given: Values) -> Games | None:
    """The block's rows that are settings of `space`, with the objective's metrics alone.

    A vector that has changed its size keeps its first items, and any new ones are as `given`.
    """
    request, count = block.request, len(block.request.seeds)
    needed = [name for name in objective.reported if name not in objective.optional]
    lacks_one = any(as_in(block.metrics, name) not in block.metrics for name in needed)
    if request.fixed.keys() - space.parameters.keys() or lacks_one:
        return None
    points = np.full((count, space.dimensions), 0.5)  # the middle, if a value is not known
    fits = np.ones(points.shape, dtype=bool)
    old = {
        name: column_of([space.parameters[name].cells(value)]).repeat(count, axis=0)
        for name, value in (given | request.fixed).items()
        if name in space.parameters
    }
    for name, column in [*old.items(), *request.values.items()]:
        if parameter := space.parameters.get(name):
            size = parameter.size or 1
            items = column[:, :size] if column.ndim == 2 else column[:, np.newaxis].repeat(size, 1)
            cells = np.s_[:, (start := space.span(name).start) : start + items.shape[1]]
            fits[cells] = taken = parameter.takes(items)
            points[cells][taken] = parameter.encode(items[taken])
    old |= request.values
    plain = Space(space.parameters)  # an old game must keep its values
    is_legal = np.array([broken is None for broken in space.broken(plain.decode(points))])
    rows = np.flatnonzero((fits | ~space.active(points)).all(axis=1) & is_legal)
    metrics = {name: _measured(block, name)[rows] for name in objective.reported}
    failed = (block.done & ~block.finished)[rows]
    usable = block.done[rows] & np.isfinite([metrics[name] for name in needed]).all(axis=0) | failed
    if not usable.any():
        return None
    values = plain.decode(points[rows])
    for name in values.keys() & old.keys():
        ours, theirs = values[name], old[name][rows]
        if ours.dtype == theirs.dtype == float and ours.shape == theirs.shape:
            values[name] = theirs  # decoding may change the last digit
    kept = request.select(rows)
    converted = Games(
        Request("search", 0, values, kept.seeds, {}, kept.second, kept.scenarios, kept.seats),
        metrics=metrics,
    )
    converted.failed = dict.fromkeys(np.flatnonzero(failed).tolist(), "failed in an earlier run")
    converted.status[:] = np.where(usable, DONE, WAITING).ravel()
    return converted
