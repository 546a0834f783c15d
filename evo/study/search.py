"""The search: telling the tuner the table's games, and adding those that it asks for.

A resume replays the tuner, which then asks for the blocks that the table already has. If it asks
for anything else, as on another CPU or after a change, those blocks stand all the same: a new
tuner is told all of them, and takes over.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np

from evo.core.arrays import Bools, Floats, Ints
from evo.core.errors import InputError, RunError
from evo.problem.objective import Objective
from evo.problem.seeds import Seeds
from evo.problem.table import DONE, Games, Request, Table, columns_of
from evo.study.plan import Plan
from evo.study.selection import leaders
from evo.study.warm_start import MOST_STARTS, WarmStart
from evo.tuners.base import IncrementalTuner, Problem, Scores
from evo.tuners.driver import Driver

Ending = Literal["tuner", "budget", "time_limit"]

TOO_FEW = 24  # further games are not worth giving up a race or a test that is under way
ROUNDING = 1e-6  # a relative difference from the log that is still the same request

# How far an incremental tuner plans ahead, in games for each game that runs beside another. When
# results are used in order, workers must have enough to do while the slowest game ends. These are
# heuristics, checked by benchmarks/busy.py.
MOST_AHEAD = 6
RAMP = 256  # the lead grows by (parallel / RAMP)² with each game, as early results matter the most
AHEAD_IF_ASYNCHRONOUS = 1.5
MOST_LATE = 0.05  # with `asynchronous`, the share of the search that its end need not wait for


class TooFewGames(InputError):
    """The budget does not pay for the games of one setting."""


@dataclass
class _Batch:
    """A tuner's batch, and the blocks of the table that hold as much of it as is to be played.

    Attributes:
        seeds: (n, games) as the tuner sees them.
        untold: (n,) the rows that the tuner has not been told.
    """

    request: Request
    points: Floats
    seeds: Ints
    blocks: list[Games] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.untold = np.ones(len(self.points), dtype=bool)

    @property
    def issued(self) -> int:
        return sum(map(len, self.blocks))

    def gather(self, column: Callable[[Games], Any]) -> Any:
        """(n, games): a column of the blocks, with 0 for the games that are not in the table."""
        parts = [column(block).ravel() for block in self.blocks]
        missing = np.zeros(self.seeds.size - self.issued, dtype=bool)
        return np.concatenate([*parts, missing]).reshape(self.seeds.shape)

    def scores(self, rows: Bools, objective: Objective) -> list[Scores]:
        """The finished games of these rows, as a rectangle for each number of them."""
        done = self.gather(lambda block: block.status == DONE)
        counts = done.sum(axis=1) * rows
        if not counts.any():
            return []
        metrics = {name: self.gather(partial(_metric, name)) for name in objective.metrics}
        games, told = objective.stack(metrics), []
        for count in np.unique(counts[counts > 0]).tolist():
            cells = done & (counts == count)[:, np.newaxis]
            some = games[cells].reshape(-1, count, games.shape[2])
            seeds, fitnesses = (
                self.seeds[cells].reshape(-1, count),
                objective.fitnesses(some.mean(1)),
            )
            told.append(Scores(self.points[counts == count], seeds, some, fitnesses))
        return told


class Search:
    """One search. It can be stopped anywhere, asked for its recommendation, and taken further.

    Attributes:
        games: how many games the blocks have that the tuner has got to.
    """

    def __init__(self, plan: Plan, table: Table, seeds: Seeds, warm: WarmStart) -> None:
        self._plan, self._table, self._seeds, self._warm = plan, table, seeds, warm
        self._first, self.games, self._ended = -1, 0, False
        self._hidden: list[int] = []  # the rows that were unseen at the last ask
        self._restart()

    def run(
        self, limit: int | None, whole_rows: bool, time_is_up: Callable[[], bool]
    ) -> Generator[None, None, Ending]:
        """Go on until the search has had `limit` games, or until something else ends it."""
        table = self._table
        ending: Ending | None = None
        while not ending:
            if self._batch and self._batch.issued < self._batch.seeds.size:
                ending = self._issue(self._batch, limit, whole_rows, time_is_up())
            elif self._ended:
                ending = None if self._parts_from_log() else "tuner"
            elif (unseen := self._unseen()) is not None:
                self._ask(unseen)
            elif time_is_up() and table.drop_unstarted():
                ending = "time_limit"
            else:
                yield
        late = min(self._plan.parallel, MOST_LATE * self.games) * self._plan.config.asynchronous
        while not table.after_search() and (table.waiting or table.unfinished > late):
            if time_is_up() and table.drop_unstarted():
                ending = "time_limit"
            else:
                yield
        self.games = sum(map(len, table.search))
        return ending

    def recommend(self) -> Floats:
        """(candidates, dimensions): the tuner's choice in the light of every finished game."""
        if not self._driver:
            return np.empty((0, self._plan.space.dimensions))
        objective = self._plan.objective
        last = [each for batch in self._untold for each in batch.scores(batch.untold, objective)]
        return self._driver.recommend(last)

    def _restart(self) -> None:
        """Begin with a new tuner: where the log's last one began, or else at the log's end."""
        blocks = self._table.search
        last = max((index for index, block in enumerate(blocks) if block.restart), default=0)
        self._reached = self._first = last if last > self._first else len(blocks)
        self.games = self._offset = sum(map(len, blocks[: self._first]))
        self._number = blocks[self._first - 1].request.batch + 1 if self._first else 0
        self._untold = list(map(self._foreign, blocks[: self._first]))
        self._driver: Driver | None = None
        self._batch: _Batch | None = None
        self._ended = False

    def _foreign(self, block: Games) -> _Batch:
        """A block that this tuner did not ask for. Negative seeds equal none of its own."""
        request = block.request
        return _Batch(request, self._plan.space.encode(request.values), ~request.seeds, [block])

    def _logged(self) -> Games | None:
        """The table's next block of the search, if the tuner has not got to its end."""
        return (
            self._table.search[self._reached] if self._reached < len(self._table.search) else None
        )

    def _parts_from_log(self, request: Request | None = None) -> bool:
        """Whether the log goes on with anything but `request`. If so, a new tuner takes over."""
        logged = self._logged()
        if not logged or (request and request.matches(logged.request, ROUNDING)):
            return False
        self._restart()
        return True

    def _issue(
        self, batch: _Batch, limit: int | None, whole_rows: bool, is_late: bool
    ) -> Ending | None:
        """Move on by one block of the batch: the log's next, or a new one."""
        start, (size, width) = batch.issued, (batch.seeds.size, batch.seeds.shape[1])
        if block := self._logged():
            if self._parts_from_log(batch.request.span(start, start + len(block))):
                return None
        else:
            stop = size if limit is None else min(size, start + limit - self.games)
            if limit is not None and limit < width and not self.games:
                problem = f"this leaves {limit} for the search, and one setting takes {width}"
                raise TooFewGames(
                    self._plan.config.source.error(("budget",), f"{problem}; raise it")
                )
            is_cut_short = any(not b.done.all() or b.abandoned for b in self._table.after_search())
            if limit is not None and is_cut_short and limit - self.games < width + TOO_FEW:
                return "budget"
            if (stop := stop - stop % width if whole_rows else stop) <= start:
                return "budget"
            if is_late and self.games:  # however short the time, an answer is owed
                return "time_limit"
            for earlier in self._table.after_search():
                earlier.abandoned |= earlier.is_open
            block = self._table.add(Games(batch.request.span(start, stop)))
            block.unseen = self._hidden if not start else []
            block.restart = self._reached == self._first > 0
        batch.blocks.append(block)
        self._reached, self.games = self._reached + 1, self.games + len(block)
        return None

    def _unseen(self) -> list[int] | None:
        """The rows that the tuner is to do without at its next turn; None while it must wait."""
        plan, batches = self._plan, self._untold
        if not (issubclass(plan.tuner, IncrementalTuner) and batches):
            return None if any(b.is_open for batch in batches for b in batch.blocks) else []
        ids = np.concatenate([_row_ids(batch)[batch.untold] for batch in batches])
        left = np.concatenate([b.gather(_not_done)[b.untold].sum(axis=1) for b in batches])
        if logged := self._logged():
            unseen = np.isin(ids, logged.unseen)
        elif plan.config.asynchronous:
            if left.sum() > AHEAD_IF_ASYNCHRONOUS * (plan.parallel - 1):
                return None
            unseen = left > 0
        else:
            sizes = np.concatenate([np.full(b.untold.sum(), b.seeds.shape[1]) for b in batches])
            ahead = (plan.parallel - 1) * min(
                MOST_AHEAD, 1 + self.games * (plan.parallel / RAMP) ** 2
            )
            unseen = sizes.sum() - sizes.cumsum() < ahead
        return None if left[~unseen].any() else ids[unseen].tolist()

    def _ask(self, unseen: list[int]) -> None:
        """Tell the tuner all but the `unseen` rows, and take its next batch."""
        plan, told = self._plan, []
        for batch in self._untold:
            hidden = np.isin(_row_ids(batch), unseen) if unseen else np.False_
            told += batch.scores(batch.untold & ~hidden, plan.objective)
            batch.untold &= hidden
        self._untold = [batch for batch in self._untold if batch.untold.any()]
        pending = [np.empty((0, plan.space.dimensions))]
        pending += [batch.points[batch.untold] for batch in self._untold]
        try:
            if not self._driver:
                self._driver, told = self._new_driver(told, unseen), []
            asked = self._driver.ask(told, np.concatenate(pending))
        except InputError as error:
            raise plan.config.source.error(("tuner",), str(error)) from None
        if asked is None:
            if not self._table.search:
                raise RunError(f"the tuner {plan.options.name} ended without asking for a game")
            self._ended = True
            return
        seeds = self._seeds.at("search", asked.seeds + self._offset)
        request = Request("search", self._number, plan.space.decode(asked.points), seeds)
        self._batch, self._hidden = _Batch(request, asked.points, asked.seeds), unseen
        self._untold.append(self._batch)
        self._number += 1

    def _new_driver(self, known: list[Scores], unseen: list[int]) -> Driver:
        plan, space = self._plan, self._plan.space
        warm = map(self._foreign, self._warm.blocks)
        known = [each for b in warm for each in b.scores(b.untold, plan.objective)] + known
        seen = [
            b
            for b in self._table.search[: self._first]
            if b.id + len(b) <= min(unseen, default=np.inf)
        ]
        best = leaders([*self._warm.blocks, *seen], space, plan.objective, MOST_STARTS)
        starts = space.encode(columns_of([*best, *self._warm.starts][:MOST_STARTS], space.names))
        skipped = self._offset + self._warm.games
        sequence = np.random.SeedSequence(
            [plan.config.seed, skipped] if skipped else plan.config.seed
        )
        problem = Problem(
            space,
            plan.objective,
            plan.search_games(plan.config.horizon),
            np.random.default_rng(sequence.spawn(1)[0]),
            known,
            starts,
            self._number,
            plan.parallel,
            plan.config.find,
        )
        return Driver(plan.tuner, plan.options, problem, sequence)


def _row_ids(batch: _Batch) -> Ints:
    return batch.gather(lambda block: block.id + np.arange(len(block)))[:, 0]


def _metric(name: str, block: Games) -> Floats:
    return block.metrics.get(name, np.full(len(block), np.nan))


def _not_done(block: Games) -> Bools:
    return block.status != DONE
