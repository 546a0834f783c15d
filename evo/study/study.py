"""A study: the search, the finalists' race, and the test games whose figure is reported."""

import math
from collections.abc import Callable, Generator
from functools import partial
from typing import Any

import numpy as np

from evo.core.arrays import Floats, rows
from evo.problem.matches import pair_scores
from evo.problem.seeds import Phase, Seeds
from evo.problem.table import STARTED, Games, Table
from evo.study.matches import against_the_defaults
from evo.study.penalty import RacePenalty, failures_vary
from evo.study.plan import FEWEST_TEST_GAMES, Plan, whole_rounds
from evo.study.requests import numbered_games, shared_games
from evo.study.schedule import Schedule, Steps, wait_for
from evo.study.search import Search
from evo.study.selection import (
    FINALISTS,
    FRONT_SIZE,
    SMALLEST_RACE,
    Values,
    in_turn,
    leaders,
    race,
    safest_first,
    sift_front,
)
from evo.study.verdict import failure_counts, judge
from evo.study.warm_start import WarmStart

TIME_SHARES = {"search": 0.8, "selection": 0.88, "test": 0.96}  # of a time limit, when each ends
CLOSING_GAMES = 3  # their time is kept free: for the last game to end, and for the last check
SPARE_GAMES = 4  # a test is planned with so many times the games that seem to fit in its time
GAP_SEEDS = 2**27  # where the seeds of a second test begin, so that the two are independent
ENOUGH_OF_A_ROUND = 0.75  # with `asynchronous`, the share of its seeds that decides a race's round


class Study(Schedule):
    """One tuning run. It decides what to play, and knows no worker and no file.

    Args:
        table: the games so far. Whatever it holds stands, and is never played again.
        defaults: the user's own setting. The search starts from it, and the answer must beat it.
        clock: the seconds that the run has taken, for a `time_limit`.

    Attributes:
        effort: the result's `games`, `failures` and `ended_by`, once the test is over.
    """

    def __init__(
        self,
        plan: Plan,
        table: Table,
        warm: WarmStart,
        defaults: Values | None = None,
        clock: Callable[[], float] = lambda: 0.0,
    ) -> None:
        config = plan.config
        self.plan, self._warm, self._clock = plan, warm, clock
        self.defaults = [defaults] if defaults else []
        self._seeds = Seeds(config.seed, warm.games, config.test_seed)
        if table.searched > (plan.search_games(config.budget) or math.inf):
            table.drop_unstarted()  # the budget has been lowered
        self._search = Search(plan, table, self._seeds, warm, self.defaults)
        self.effort: dict[str, Any] = {}
        super().__init__(table)

    def steps(self) -> Steps:
        return self.phases(self.plan.config.budget)

    def phases(self, budget: int | None) -> Steps:
        """Go on to the result for this budget. It can then be called again with a larger one."""
        plan, table = self.plan, self.table
        limit = plan.search_games(budget)
        search_is_over = partial(self._time_is_up, "search")
        self.expected = self._expected(budget)

        ending = yield from self._search.run(limit, limit != budget, search_is_over)
        if (yield from self._search.wait_for_the_rest(search_is_over)):
            ending = "time_limit"
        searched = table.searched

        race_games = plan.race_games(budget, searched)
        if ending == "budget" and limit:
            race_games += max(limit - searched, 0)
        if not self._stored("selection"):
            race_games = int(min(race_games, self._games_that_fit() / 3))
        answers = yield from self._choose(race_games)
        tests = yield from self._test(answers)
        with_defaults = bool(self._measured or (not answers and self.defaults))
        each = tests[0].request.seeds.shape[1]
        if each < self._test_games(answers):
            ending = "time_limit"

        rounds = list({b.request.batch: b for b in self._stored("selection")}.values())
        games = {"search": searched, "selection": sum(map(len, rounds))}
        games |= {"test": len(answers) * each} | ({"defaults": each} if with_defaults else {})
        games |= {"gap": len(tests[1])} if tests[1:] else {}
        failures = failure_counts([*table.search, *rounds, *tests])
        self.effort = {"games": games, "failures": failures, "ended_by": ending}
        result = judge(tests, table.search, rounds, plan, with_defaults)
        if self.defaults and not with_defaults:
            result = against_the_defaults(result, self.defaults[0], pair_scores(tests[0]))
        return result | self.effort | self._warm.summary()

    @property
    def _measured(self) -> list[Values]:
        """The defaults, unless they are the opponent and would only play themselves."""
        return [each for each in self.defaults if each != self.plan.config.opponent]

    @property
    def is_repeatable(self) -> bool:
        """Whether a new run of this config would have searched the same games."""
        limit = self.plan.search_games(self.plan.config.budget) or math.inf
        return not self._search.was_taken_over and self._search.games <= limit

    def _test_games(self, answers: list[Values]) -> int:
        """For each tested setting. The points of a front share the games."""
        games = self.plan.test_games
        share = max(games // max(len(answers), 1), min(games, FEWEST_TEST_GAMES))
        return whole_rounds(self.plan.config, share)

    def _test(self, answers: list[Values]) -> Generator[None, None, list[Games]]:
        """The test; and with `test_scenarios`, its settings' fresh games in the searched ones."""
        plan, table, settings = self.plan, self.table, answers + self._measured or self.defaults
        stored = [block for block in self._stored("test") if block.id >= table.changed_at]
        begun = max((b.request.seeds.shape[1] for b in stored if not b.request.batch), default=0)
        # The clock can cut a test short, but not inside one large call of a `play_batch`.
        fit = SPARE_GAMES * self._games_that_fit() / len(settings)
        games = whole_rounds(plan.config, int(min(self._test_games(answers), max(begun + fit, 2))))
        parts = [
            (plan.config.tested_scenarios, games),
            (plan.config.scenarios, plan.gap_games(games)),
        ]
        values, tests = plan.space.columns(settings), []
        for batch, (labels, count) in enumerate(part for part in parts if part[1]):
            first = batch * GAP_SEEDS
            first -= first % (len(labels) or 1) * (plan.config.seats - 1)  # openings begin anew
            request = shared_games(
                plan.config, self._seeds, batch, values, list(labels), count, first
            )
            tests.append((table.provide(request), (len(labels) or 1) * plan.config.seats))
        self.expected, played = len(table), []
        for block, size in tests:
            played.append((yield from self._within_time(block, size, fewest=2)))
        yield from wait_for(table.open)
        self.test = played[0]
        return played

    def _expected(self, budget: int | None) -> int | None:
        """How many games the table will have in the end, if that is known."""
        plan, table = self.plan, self.table
        search, whole = plan.planned_search(budget), plan.games(budget, bool(self._measured))
        if not (search and whole):
            return None
        begun = [] if table.searched < search or table.changed_at else table.after_search()
        return len(table) + max(whole - min(table.searched, search) - sum(map(len, begun)), 0)

    def _seconds_left(self, phase: Phase) -> float:
        limit = (self.plan.config.time_limit or math.inf) * TIME_SHARES[phase]
        return limit - CLOSING_GAMES * self.game_seconds - self._clock()

    def _games_that_fit(self) -> float:
        """About how many more games a time limit allows, at the pace so far."""
        if not self.plan.config.time_limit:
            return math.inf
        one_worker = 1 / self.game_seconds if self.game_seconds else 0.0
        pace = max(self.table.searched / max(self._clock(), 1e-9), one_worker)
        return max(self._seconds_left("test"), 0) * pace

    def _time_is_up(self, phase: Phase) -> bool:
        return self._seconds_left(phase) <= 0

    def _within_time(
        self, block: Games, size: int, fewest: int, enough: float = 1.0
    ) -> Generator[None, None, Games]:
        """Wait until all its settings have played `enough` of a block's seeds.

        If the time runs out first, give a block of the rounds, of `size` games, that they have all
        played. It has the `fewest` or more.
        """
        while block.done.all(axis=0).mean() < enough or self.table.waiting:
            if self._time_is_up(block.request.phase):
                self.is_paused = True
                while (block.status == STARTED).any():
                    yield
                self.is_paused = False
                if (played := block.done.all(axis=0).reshape(-1, size).all(axis=1)).sum() >= fewest:
                    return self.table.provide(block.request.columns(played.repeat(size)))
            yield
        return block

    def _choose(self, budget: int) -> Generator[None, None, list[Values]]:
        """The winner of a race of `budget` games, or all points of a front; never the defaults."""
        plan, number, seeds_used, size = self.plan, 0, 0, self.plan.objective.round
        is_front = plan.tuner.finds_front
        tests = [block for block in self.table.after_search() if block.request.phase == "test"]
        if tests and not is_front:  # a test that has begun keeps its answer
            return self._new(tests[0].request.settings()[:1])

        def contest(settings: list[Values], games: int) -> Generator[None, None, Floats]:
            nonlocal number, seeds_used
            numbers = np.tile(seeds_used + np.arange(games * size), (len(settings), 1))
            values = plan.space.columns(settings)
            request = numbered_games(plan.config, self._seeds, "selection", number, values, numbers)
            block = self.table.provide(request)
            number, seeds_used = number + 1, seeds_used + games * size
            enough = ENOUGH_OF_A_ROUND if plan.config.asynchronous and not is_front else 1
            block = plan.objective.scored((yield from self._within_time(block, size, 1, enough)))
            return block.stack(plan.objective.metrics)[:, block.done.all(axis=0)]

        budget //= size
        if not (finalists := self._finalists(has_race=budget >= SMALLEST_RACE)):
            return []
        choose = sift_front if is_front else race
        penalty = RacePenalty(plan.penalty, failures_vary(self.table.search, plan.space))
        return (yield from choose(finalists, self._measured, budget, penalty, contest))

    def _finalists(self, has_race: bool) -> list[Values]:
        if begun := self._stored("selection"):
            return self._new(begun[0].request.settings())
        plan, tuner, blocks = self.plan, self.plan.tuner, [*self._warm.blocks, *self.table.search]
        recommended = rows(plan.space.decode(self._search.recommend()))
        if plan.objective.is_least_change and recommended and recommended[:1] == self.defaults:
            return []  # nothing is nearer
        recommended = self._new(recommended)
        most = FRONT_SIZE if tuner.finds_front else FINALISTS
        if any(block.failed for block in blocks) and not tuner.finds_front:
            mixed = self._new(
                in_turn(recommended, leaders(blocks, plan.space, plan.penalty, most**2))
            )
            safest = safest_first(mixed, blocks, plan.space)
            return in_turn(mixed, safest) if has_race else safest
        if recommended and (tuner.finds_front or not tuner.pooled_finalists):
            return in_turn(recommended)
        return in_turn(recommended, self._new(leaders(blocks, plan.space, plan.penalty, most + 1)))

    def _new(self, settings: list[Values]) -> list[Values]:
        return [setting for setting in settings if setting not in self.defaults]

    def _stored(self, phase: Phase) -> list[Games]:
        blocks = self.table.after_search()
        return [block for block in blocks if block.request.phase == phase and not block.abandoned]
