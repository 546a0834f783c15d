"""The search: telling the tuner the table's games, and adding those that it asks for.

A resume replays the tuner, which then asks for the blocks that the table already has. If it asks
for anything else, as on another CPU or after a change, those blocks stand all the same: a new
tuner is told all of them, and takes over.
"""

import copy
import math
from collections.abc import Callable, Generator
from typing import Literal

import numpy as np

from evo.core.arrays import Floats
from evo.core.errors import InputError, RunError
from evo.problem.seeds import Seeds
from evo.problem.table import Games, Request, Table
from evo.study.batch import AskedBatch
from evo.study.plan import Plan
from evo.study.requests import numbered_games
from evo.study.scoring import Scoring
from evo.study.selection import Values, leaders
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


class Search:
    """One search. It can be stopped anywhere, asked for its recommendation, and taken further.

    Attributes:
        games: how many games the blocks have that the tuner has got to.
    """

    def __init__(
        self, plan: Plan, table: Table, seeds: Seeds, warm: WarmStart, defaults: list[Values]
    ) -> None:
        self._defaults = defaults if plan.tuner.starts_from_defaults else []
        self._plan, self._table, self._seeds, self._warm = plan, table, seeds, warm
        self._first, self.games, self._ended = -1, 0, False
        self._untold: list[AskedBatch] = []
        self._hidden: list[int] = []  # the rows that were unseen at the last ask
        self._restart()

    def run(
        self, limit: int | None, whole_rows: bool, time_is_up: Callable[[], bool]
    ) -> Generator[None, None, Ending]:
        """Add games until the search has `limit` games, or until something else ends it."""
        table = self._table
        ending: Ending | None = None
        while not ending:
            batch = self._batch
            if not self._ended and not (batch and batch.issued < batch.seeds.size):
                if (unseen := self._unseen()) is not None:
                    self._ask(unseen)
                elif time_is_up() and table.drop_unstarted():
                    ending = "time_limit"
                else:
                    yield
            elif self._logged:
                self._replay(batch, self._logged)
            elif not batch:
                ending = "tuner"
            elif not (request := self._next_games(batch, limit, whole_rows)):
                ending = "budget"
            elif time_is_up() and self.games:  # however short the time, an answer is owed
                ending = "time_limit"
            else:
                self._issue(batch, request)
        return ending

    def wait_for_the_rest(self, time_is_up: Callable[[], bool]) -> Generator[None, None, bool]:
        """Wait until the search's games are in, and give whether the time ran out first."""
        table, plan, is_cut = self._table, self._plan, False
        late = min(plan.parallel, MOST_LATE * self.games) if plan.config.asynchronous else 0
        while not table.after_search() and (table.waiting or table.unfinished > late):
            if time_is_up() and table.drop_unstarted():
                is_cut = True
            else:
                yield
        return is_cut

    @property
    def was_taken_over(self) -> bool:
        return self._first > 0

    def recommend(self) -> Floats:
        """(candidates, dimensions): the tuner's choice in the light of every finished game."""
        if not self._driver:
            return np.empty((0, self._plan.space.dimensions))
        scoring = copy.deepcopy(self._scoring, {id(self._plan.space): self._plan.space})
        last = [each for batch in self._untold for each in batch.scores(batch.untold, scoring)]
        return self._driver.recommend(last)

    def _restart(self) -> None:
        """Begin with a new tuner: where the log's last one began, or else at the log's end."""
        blocks = self._table.search
        last = max((index for index, block in enumerate(blocks) if block.restart), default=0)
        self._reached = self._first = last if last > self._first else len(blocks)
        self._number = blocks[self._first - 1].request.batch + 1 if self._first else 0
        self._untold, self.games = [], 0
        for block in blocks[: self._first]:
            self._untold.append(AskedBatch.of(block, self._plan.space, self.games))
            self.games += len(block)
        self._offset = self.games
        self._scoring = Scoring(self._plan)
        self._driver: Driver | None = None
        self._batch: AskedBatch | None = None
        self._ended = False

    @property
    def _logged(self) -> Games | None:
        """The table's next block of the search, if the tuner has not got to its end."""
        blocks = self._table.search
        return blocks[self._reached] if self._reached < len(blocks) else None

    def _replay(self, batch: AskedBatch | None, logged: Games) -> None:
        """Take the logged block as the batch's next, or else let a new tuner take over."""
        asked = batch and batch.request.span(batch.issued, batch.issued + len(logged))
        if batch and asked and asked.matches(logged.request, ROUNDING):
            self._take(batch, logged)
        else:
            self._restart()

    def _next_games(self, batch: AskedBatch, limit: int | None, whole_rows: bool) -> Request | None:
        """As much of the rest of the batch as the budget allows in one block."""
        start, stop, width = batch.issued, batch.seeds.size, batch.seeds.shape[1]
        if limit is not None:
            if limit < width and not self.games:
                problem = f"this leaves {limit} for the search, and one setting takes {width}"
                error = self._plan.config.source.error(("budget",), f"{problem}; raise it")
                raise TooFewGames(error)
            is_closing = any(b.is_open or b.abandoned for b in self._table.after_search())
            if is_closing and limit - self.games < width + TOO_FEW:
                return None
            stop = min(stop, start + limit - self.games)
            stop -= stop % width if whole_rows else 0
        return batch.request.span(start, stop) if stop > start else None

    def _issue(self, batch: AskedBatch, request: Request) -> None:
        for earlier in self._table.after_search():
            earlier.abandoned |= earlier.is_open
        block = Games(request, unseen=[] if batch.blocks else self._hidden)
        block.restart = self._reached == self._first > 0
        self._take(batch, self._table.add(block))

    def _take(self, batch: AskedBatch, block: Games) -> None:
        batch.blocks.append(block)
        self._reached, self.games = self._reached + 1, self.games + len(block)

    def _unseen(self) -> list[int] | None:
        """The rows that the tuner is to do without at its next turn; None while it must wait."""
        plan, batches, others = self._plan, self._untold, self._plan.parallel - 1
        if not (issubclass(plan.tuner, IncrementalTuner) and batches):
            return None if any(b.is_open for batch in batches for b in batch.blocks) else []
        ends = np.concatenate([batch.ends[batch.untold] for batch in batches])
        left = np.concatenate([(~batch.games.done[batch.untold]).sum(axis=1) for batch in batches])
        if self._logged:
            unseen = np.isin(ends, self._logged.unseen)
        elif plan.config.asynchronous:
            unseen = (left > 0) & (left.sum() <= AHEAD_IF_ASYNCHRONOUS * others)
        else:
            lead = min(MOST_AHEAD, 1 + self.games * (plan.parallel / RAMP) ** 2)
            unseen = ends > self.games - lead * others
        return None if left[~unseen].any() else ends[unseen].tolist()

    def _ask(self, unseen: list[int]) -> None:
        """Tell the tuner all but the `unseen` rows, and take its next batch."""
        plan, told = self._plan, []
        pending = [np.empty((0, plan.space.dimensions))]
        for batch in self._untold:
            hidden = np.isin(batch.ends, unseen)
            told += batch.scores(batch.untold & ~hidden, self._scoring)
            batch.untold &= hidden
            pending.append(batch.points[batch.untold])
        try:
            if not self._driver:
                self._driver, told = self._new_driver(told), []
            asked = self._driver.ask(told, np.concatenate(pending))
        except InputError as error:
            raise plan.config.source.error(("tuner",), str(error)) from None
        self._untold = [batch for batch in self._untold if batch.untold.any()]
        self._batch, self._hidden, self._ended = None, unseen, asked is None
        if asked:
            size = plan.objective.round
            numbers = (asked.seeds[..., np.newaxis] * size + np.arange(size)).reshape(
                len(asked.seeds), -1
            )
            values = plan.space.decode(asked.points)
            rivals = None if asked.rivals is None else plan.space.decode(asked.rivals)
            request = numbered_games(
                plan.config,
                self._seeds,
                "search",
                self._number,
                values,
                numbers + self._offset,
                rivals,
            )
            self._batch = AskedBatch(request, asked.points, numbers, self.games)
            self._untold.append(self._batch)
            self._number += 1
        elif not (self._table.search or self._warm.blocks):
            raise RunError(f"the tuner {plan.options.name} ended without asking for a game")

    def _new_driver(self, told: list[Scores]) -> Driver:
        """A tuner that knows the warm start's games, and those of this run that are `told`."""
        plan, space, warm = self._plan, self._plan.space, self._warm
        earlier = (AskedBatch.of(block, space) for block in warm.blocks)
        known = [e for b in earlier for e in b.scores(b.untold, self._scoring)]
        seen = [batch.games for batch in self._untold if not batch.untold.any()]
        best = leaders([*warm.blocks, *seen], space, plan.penalty, MOST_STARTS)
        starts = [*best, *warm.starts][:MOST_STARTS] or list(map(space.within, self._defaults))
        skipped = self._offset + warm.games  # its draws must not be those of an earlier tuner
        seed = np.random.SeedSequence([plan.config.seed, skipped] if skipped else plan.config.seed)
        horizon, size = plan.search_games(plan.config.horizon), plan.objective.round
        problem = Problem(
            space=space,
            objective=self._scoring.objective,
            horizon=horizon and math.ceil(horizon / size),
            rng=np.random.default_rng(seed.spawn(1)[0]),
            known=known + told,
            starts=space.encode(space.columns(starts)),
            batches=self._number,
            parallel=math.ceil(plan.parallel / size),
            find=plan.config.find,
            is_match=plan.config.seats == 2,
        )
        return Driver(plan.tuner, plan.options, problem, seed)
