"""A study: the search, the finalists' race, and the test games whose figure is reported."""

import math
from collections.abc import Callable, Generator

from evo.core.arrays import Floats, rows
from evo.problem.seeds import Phase, Seeds
from evo.problem.table import Games, Request, Table, columns_of
from evo.study.plan import FEWEST_TEST_GAMES, Plan
from evo.study.schedule import Schedule, Steps, wait_for
from evo.study.search import Search
from evo.study.selection import FINALISTS, FRONT_SIZE, Values, in_turn, leaders, race, sift_front
from evo.study.verdict import failure_counts, judge, require_an_answer
from evo.study.warm_start import WarmStart

SEARCH_SHARE_OF_TIME = 0.8
TEST_GAMES_PER_SEARCH_GAME = 1 / 8  # when time is up: with the race, this takes the other fifth
ENOUGH_OF_A_ROUND = 0.75  # with `asynchronous`, the share of its seeds that decides a race's round


class Study(Schedule):
    """One tuning run. It decides what to play, and knows no worker and no file.

    Args:
        table: the games so far. Whatever it holds stands, and is never played again.
        defaults: the user's own setting, which is tested beside the answer.
        clock: the seconds that the run has taken, for a `time_limit`.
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
        self._search = Search(plan, table, self._seeds, warm)
        super().__init__(table)

    def steps(self) -> Steps:
        return self.phases(self.plan.config.budget)

    def phases(self, budget: int | None) -> Steps:
        """Go on to the result for this budget. It can then be called again with a larger one."""
        plan, table = self.plan, self.table
        limit, tested = plan.search_games(budget), 1 + len(self.defaults)
        if planned := min(filter(None, [limit, plan.options.planned_games(plan.space)]), default=0):
            left = max(planned - table.searched, 0)
            closing = plan.race_games(budget, planned) + tested * plan.test_games
            begun = 0 if left else sum(map(len, table.after_search()))
            self.expected = len(table) + left + closing - begun

        ending = yield from self._search.run(limit, limit != budget, self._time_is_up)
        if (yield from self._search.wait_for_the_rest(self._time_is_up)):
            ending = "time_limit"
        searched = table.searched

        race_games, test_games = plan.race_games(budget, searched), plan.test_games
        fewest = min(test_games, FEWEST_TEST_GAMES)
        if ending == "budget" and limit:
            race_games += max(limit - searched, 0)
        elif ending == "time_limit":  # by the games and not the clock, so a resume finds the same
            race_games = min(race_games, plan.race_games(None, searched))
            hurried = max(2, int(searched * TEST_GAMES_PER_SEARCH_GAME / tested))
            test_games, fewest = min(test_games, hurried), 2
        answers = yield from self._choose(race_games)

        each = max(test_games // len(answers), fewest)  # the points of a front share the games
        test = self.test = self._provide("test", 0, answers + self.defaults, each)
        self.expected = len(table)
        yield from wait_for(table.open)
        require_an_answer(test)
        rounds = {block.request.batch: block for block in self._stored("selection")}.values()
        games = {"search": searched, "selection": sum(map(len, rounds))}
        games |= {"test": len(answers) * each} | ({"defaults": each} if self.defaults else {})
        result = judge(test, plan.objective, with_defaults=bool(self.defaults)) | {"games": games}
        result |= {"failures": failure_counts([*table.search, *rounds, test]), "ended_by": ending}
        return result | self._warm.summary()

    @property
    def is_repeatable(self) -> bool:
        """Whether a new run of this config would have searched the same games."""
        limit = self.plan.search_games(self.plan.config.budget) or math.inf
        return not self._search.was_taken_over and self._search.games <= limit

    def _time_is_up(self) -> bool:
        return self._clock() >= (self.plan.config.time_limit or math.inf) * SEARCH_SHARE_OF_TIME

    def _choose(self, budget: int) -> Generator[None, None, list[Values]]:
        """The winner of a race of `budget` games; or all points of a front."""
        plan, number, seeds_used = self.plan, 0, 0
        is_front = plan.tuner.finds_front
        tests = [block for block in self.table.after_search() if block.request.phase == "test"]
        if tests and not is_front:
            return tests[0].request.settings()[:1]  # a test that has begun keeps its answer

        def contest(settings: list[Values], games: int) -> Generator[None, None, Floats]:
            nonlocal number, seeds_used
            block = self._provide("selection", number, settings, games, seeds_used)
            number, seeds_used = number + 1, seeds_used + games
            enough = ENOUGH_OF_A_ROUND if plan.config.asynchronous and not is_front else 1
            while (played := block.done.all(axis=0)).mean() < enough or self.table.waiting:
                yield
            return plan.objective.stack(block.metrics)[:, played]

        choose = sift_front if is_front else race
        return (yield from choose(self._finalists(), budget, plan.objective, contest))

    def _finalists(self) -> list[Values]:
        if begun := self._stored("selection"):
            return begun[0].request.settings()
        plan, tuner = self.plan, self.plan.tuner
        recommended, pooled = rows(plan.space.decode(self._search.recommend())), []
        if not recommended or (tuner.pooled_finalists and not tuner.finds_front):
            most = FRONT_SIZE if tuner.finds_front else FINALISTS
            blocks = [*self._warm.blocks, *self.table.search]
            pooled = leaders(blocks, plan.space, plan.objective, most)
        return in_turn(recommended, pooled)

    def _stored(self, phase: Phase) -> list[Games]:
        blocks = self.table.after_search()
        return [block for block in blocks if block.request.phase == phase and not block.abandoned]

    def _provide(
        self, phase: Phase, batch: int, settings: list[Values], games: int, first: int = 0
    ) -> Games:
        values = columns_of(settings, self.plan.space.names)
        seeds = self._seeds.shared(phase, len(settings), games, first)
        return self.table.provide(Request(phase, batch, values, seeds))
