"""The table of games. Tuners are told it, workers fill it in, the log holds it, reports read it.

A game is a row: id, phase, batch, the setting in each seat, scenario, seed, metrics and status.
Rows are stored in blocks of shape (settings, games), so that a setting's values stand once.
"""

import bisect
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.core.arrays import Bools, Columns, Floats, Ints, Metrics, column_of, rows
from evo.problem.seeds import Phase

WAITING, STARTED, DONE = range(3)
LARGEST_SCORE = 1e100  # sums of squares and cubes of larger ones would overflow


def is_usable(score: Any) -> Any:
    """Whether a score, or each of an array of them, can be used in sums. NaN cannot."""
    return abs(score) <= LARGEST_SCORE


@dataclass(frozen=True)
class Request:
    """The columns that say what to play: settings, each on its own row of seeds.

    Attributes:
        batch: counts from 0 within the phase: a generation, a round of the race, a setting.
        values: the tuned values, a column for each name. With two players, `metrics` are theirs.
        seeds: (n, games).
        fixed: values that replace the config's fixed ones in these games.
        second: as `values`, for the opponent. It is empty with one player.
        scenarios: (n, games) each game's scenario, by label; None if there are none.
        seats: (n, games) 0 where `values` move first, and else 1; None with one player.
    """

    phase: Phase
    batch: int
    values: Columns
    seeds: Ints
    fixed: dict[str, Any] = field(default_factory=dict)
    second: Columns = field(default_factory=dict)
    scenarios: NDArray[Any] | None = None
    seats: Ints | None = None

    def select(self, rows: Any, games: Any = slice(None)) -> "Request":
        """These rows, and of each these games."""
        cells = (rows, games) if isinstance(games, slice) else (rows[:, None], games[:, None])
        return replace(
            self._at(cells),
            values={name: column[rows] for name, column in self.values.items()},
            second={name: column[rows] for name, column in self.second.items()},
        )

    def columns(self, chosen: Bools) -> "Request":
        """Of every row, the games that are `chosen` (games,)."""
        return self._at(np.s_[:, chosen])

    def _at(self, cells: Any) -> "Request":
        scenarios, seats = (None if a is None else a[cells] for a in (self.scenarios, self.seats))
        return replace(self, seeds=self.seeds[cells], scenarios=scenarios, seats=seats)

    @cached_property
    def keys(self) -> Ints:
        """(n, games): numbers that are equal for games with the same seed, scenario and seat."""
        seeds = self.seeds if self.seats is None else self.seeds ^ -self.seats
        if self.scenarios is None:
            return seeds
        codes = {label: zlib.crc32(label.encode()) for label in set(self.scenarios.flat)}
        return np.asarray(seeds + np.vectorize(codes.get, [np.int64])(self.scenarios) * 2**31)

    def take(self, positions: Ints) -> "Request":
        """The games at these positions, which count row by row. Each gets a row of its own."""
        return self.select(*np.divmod(positions, self.seeds.shape[1]))

    def span(self, start: int, stop: int) -> "Request":
        """The first rectangle from position `start` to `stop`: whole rows, or a part of one."""
        width = self.seeds.shape[1]
        row, game = divmod(start, width)
        if game or stop - start < width:
            return self.select(slice(row, row + 1), slice(game, game + stop - start))
        return self.select(slice(row, stop // width))

    def settings(self) -> list[dict[str, Any]]:
        """Each row's active values with the request's fixed ones, as plain Python objects."""
        tuned = rows(self.values) if self.values else [{}] * len(self.seeds)
        return [{**self.fixed, **values} for values in tuned] if self.fixed else tuned

    def opponents(self) -> list[dict[str, Any]]:
        """Each row's active values of the opponent."""
        return rows(self.second) if self.second else [{}] * len(self.seeds)

    def describe(self) -> dict[str, Any]:
        """The values of its first game, with that game's scenario if it has one."""
        values = self.settings()[0]
        return values if self.scenarios is None else values | {"scenario": self.scenarios[0, 0]}

    def matches(self, other: "Request", tolerance: float = 0.0) -> bool:
        """Whether both are the same games. Real values may differ by a relative `tolerance`."""

        def same(mine: Columns, theirs: Columns) -> bool:
            return mine.keys() == theirs.keys() and all(
                column.tolist() == theirs[name].tolist()
                or (
                    column.dtype == theirs[name].dtype == float
                    and column.shape == theirs[name].shape
                    and np.allclose(column, theirs[name], rtol=tolerance, atol=0)
                )
                for name, column in mine.items()
            )

        return (
            (self.phase, self.batch, self.fixed) == (other.phase, other.batch, other.fixed)
            and np.array_equal(self.seeds, other.seeds)
            and np.array_equal(np.asarray(self.scenarios), np.asarray(other.scenarios))
            and same(self.values, other.values)
            and same(self.second, other.second)
        )


@dataclass(eq=False)
class Games:
    """A block of the table: a request, and the columns that are filled in as it is played.

    Attributes:
        id: the first game's id. A game's id is that plus its position, counted row by row.
        status: (n * games,) WAITING, STARTED or DONE.
        metrics: (n, games) for each name; NaN where a game has none.
        failed: why a game failed, by position. If it is done, its metrics hold the config's
            `failures.score`, or NaN; they are never part of a reported figure.
        retries: how often a game was played again, by position.
        unseen: the rows that the tuner had not been told when it asked for this block, each by
            the count of search games up to its end. So a resume can tell it the same again.
        restart: whether a new tuner took over the search with this block.
        abandoned: whether the block was given up unfinished, as a test is when a run is extended.
        seconds: how long the games took to play. It is not logged.
    """

    request: Request
    id: int = 0
    metrics: Metrics = field(default_factory=dict)
    failed: dict[int, str] = field(default_factory=dict)
    retries: dict[int, int] = field(default_factory=dict)
    unseen: list[int] = field(default_factory=list)
    restart: bool = False
    abandoned: bool = False
    seconds: float = 0.0

    def __post_init__(self) -> None:
        self.status = np.full(self.request.seeds.size, WAITING, dtype=np.int8)

    def __len__(self) -> int:
        return len(self.status)

    @property
    def done(self) -> Bools:
        """(n, games): which games have their result."""
        return (self.status == DONE).reshape(self.request.seeds.shape)

    @property
    def finished(self) -> Bools:
        """(n, games): which games are done and did not fail."""
        finished = self.done
        finished.flat[list(self.failed)] = False
        return finished

    @property
    def is_open(self) -> bool:
        """Whether any of its games is still wanted."""
        return not self.abandoned and self.status.min() < DONE

    def enter(self, positions: Ints, metrics: Mapping[str, Any]) -> None:
        """Mark these games as done, with these metrics: for each an array, or one number."""
        for name, values in metrics.items():
            if name not in self.metrics:
                self.metrics[name] = np.full(self.request.seeds.shape, np.nan)
            self.metrics[name].flat[positions] = np.where(is_usable(values), values, np.nan)
        self.status[positions] = DONE  # last, as Ctrl-C can come at any line

    def fill(self, positions: Ints, other: "Games") -> None:
        """Copy in the outcomes of `other`, whose games are ours at these positions."""
        self.failed |= {int(positions[game]): why for game, why in other.failed.items()}
        self.retries |= {int(positions[game]): count for game, count in other.retries.items()}
        self.seconds += other.seconds
        if (done := other.status == DONE).any():
            self.enter(positions[done], {n: v.ravel()[done] for n, v in other.metrics.items()})

    def take(self, positions: Ints) -> "Games":
        """A copy of the games at these positions, one to a row."""
        taken = Games(self.request.take(positions), self.id)
        taken.status = self.status[positions]
        taken.metrics = {n: v.ravel()[positions, np.newaxis] for n, v in self.metrics.items()}
        order = list(enumerate(positions.tolist())) if self.failed or self.retries else []
        taken.failed = {new: self.failed[old] for new, old in order if old in self.failed}
        taken.retries = {new: self.retries[old] for new, old in order if old in self.retries}
        return taken

    def measured(self, name: str) -> Floats:
        """(n, games): a metric, with NaN wherever a game failed or did not report it."""
        if name in self.metrics and not self.failed:
            return self.metrics[name]
        return np.where(self.finished, self.metrics.get(name, np.nan), np.nan)

    def stack(self, names: Sequence[str]) -> Floats:
        """(n, games, metrics): these metrics as `measured`."""
        return np.stack([self.measured(name) for name in names], axis=-1)

    def keep_rows(self, count: int) -> None:
        """Drop all rows but the first `count`. Those dropped must not have been started."""
        self.request = self.request.select(slice(count))
        self.status = self.status[: self.request.seeds.size]
        self.metrics = {name: values[:count] for name, values in self.metrics.items()}


class Table:
    """A study's blocks, in the order in which they were asked for.

    Attributes:
        search: the blocks of the search alone.
        changed_at: the id of the first game after the game last changed, or failed its whole test.
            Earlier test games stay in the table, but no later test uses them.
    """

    def __init__(self, blocks: Iterable[Games] = ()) -> None:
        self.blocks: list[Games] = []
        self.search: list[Games] = []
        self.changed_at = 0
        self._open: list[Games] = []
        self._others: dict[tuple[Phase, int], list[Games]] = {}
        for block in blocks:
            self.add(block)

    def __len__(self) -> int:
        return self.blocks[-1].id + len(self.blocks[-1]) if self.blocks else 0

    @property
    def open(self) -> list[Games]:
        """The blocks that still want games."""
        self._open = [block for block in self._open if block.is_open]
        return self._open

    @property
    def current(self) -> list[Games]:
        """The blocks that were asked for since the game last changed."""
        return [block for block in self.blocks if block.id >= self.changed_at]

    @property
    def searched(self) -> int:
        """How many games the search has, finished or not."""
        return sum(map(len, self.search))

    @property
    def unfinished(self) -> int:
        """How many wanted games have no result yet."""
        return sum(int(np.count_nonzero(block.status != DONE)) for block in self.open)

    @property
    def waiting(self) -> int:
        """How many wanted games have not been started."""
        return sum(int(np.count_nonzero(block.status == WAITING)) for block in self.open)

    def add(self, block: Games) -> Games:
        """Append `block`, and give it the next ids."""
        block.id, request = len(self), block.request
        self.blocks.append(block)
        self._open.append(block)
        if request.phase == "search":
            self.search.append(block)
        else:
            self._others.setdefault((request.phase, request.batch), []).append(block)
        return block

    def locate(self, id: int) -> tuple[Games, int]:
        """The block that holds a game, and the game's position in it."""
        block = self.blocks[bisect.bisect(self.blocks, id, key=lambda block: block.id) - 1]
        return block, id - block.id

    def after_search(self) -> list[Games]:
        """The race and the test that have followed the search as it now stands."""
        last = self.search[-1].id if self.search else -1
        return self.blocks[bisect.bisect(self.blocks, last, key=lambda block: block.id) :]

    def provide(self, request: Request) -> Games:
        """The block for a request of the race or the test, added unless it is there already.

        A game that an earlier race or test played, with the same values and seed, is copied.
        """
        earlier = self._others.get((request.phase, request.batch), [])
        usable = [b for b in earlier if request.phase != "test" or b.id >= self.changed_at]
        for last in usable[-1:]:
            is_current = not (last.abandoned or (self.search and last.id < self.search[-1].id))
            if is_current and request.matches(last.request):
                return last
        new = Games(request)
        for block in earlier:
            block.abandoned |= block.is_open
        for block in usable:
            _copy_shared(block, new)
        return self.add(new)

    def drop_unstarted(self) -> bool:
        """Drop the search's last rows that have not begun, but never its first; whether any."""
        before = len(self)
        while (block := self.blocks[-1]) is self.search[-1]:
            begun = (block.status != WAITING).reshape(block.request.seeds.shape).any(axis=1)
            if begun.any() or len(self.search) == 1:
                block.keep_rows(int(np.flatnonzero(begun).max(initial=0)) + 1)
                break
            self._open.remove(self.blocks.pop())
            self.search.pop()
        return len(self) < before


def columns_of(settings: Sequence[Mapping[str, Any]], names: Iterable[str]) -> Columns:
    """Settings as columns. `Space.columns` does this for vectors that may be switched off."""
    return {name: column_of([setting.get(name) for setting in settings]) for name in names}


def _copy_shared(old: Games, new: Games) -> None:
    wanted, done = list(zip(new.request.settings(), new.request.opponents(), strict=True)), old.done
    for old_row, setting in enumerate(
        zip(old.request.settings(), old.request.opponents(), strict=True)
    ):
        for row in (row for row, each in enumerate(wanted) if each == setting):
            played = np.flatnonzero(done[old_row])
            _, theirs, ours = np.intersect1d(
                old.request.keys[old_row, played], new.request.keys[row], return_indices=True
            )
            copied = old.take(old_row * done.shape[1] + played[theirs])
            new.fill(row * new.request.seeds.shape[1] + ours, copied)
