"""The loop: ask the tuner, play, log, tell. Then choose among the finalists."""

import itertools
import math
import time
from typing import Literal

import numpy as np

from evo.core.arrays import Floats
from evo.core.errors import InputError, RunError
from evo.jobs.recorder import Recorder
from evo.problem.seeds import Seeds
from evo.storage import Request
from evo.storage.history import History
from evo.study.plan import Plan
from evo.study.selection import FINALISTS, FRONT_SIZE, Archive, finalists, race, sift_front
from evo.tuners.driver import Driver

Ending = Literal["tuner", "budget", "time_limit"]


class Loop:
    """One search. It can be stopped anywhere, asked for its answer, and taken further.

    Attributes:
        games: search games so far.
    """

    def __init__(self, plan: Plan, seed: int) -> None:
        self.plan, self.seeds, self.games = plan, Seeds(seed), 0
        self.history = History(plan.objective)
        self._archive = Archive(plan.space, plan.objective)
        horizon = plan.search_games(plan.config.horizon)
        try:
            self._driver = Driver(
                plan.tuner, plan.options, plan.space, plan.objective, horizon, seed
            )
            self._batch = self._driver.step(None)
        except InputError as error:
            raise plan.config.source.error(("tuner",), str(error)) from None
        self._number = 0
        self._scored: list[Floats] = []  # the current batch's games so far
        if self._batch is None:
            raise RunError(f"the tuner {plan.options.name} ended without asking for a game")
        limit, needed = plan.search_games(plan.config.budget), self._batch.seeds.shape[1]
        if limit and limit < needed:
            problem = (
                f"this leaves {limit} for the search, and one setting takes {needed}; raise it"
            )
            raise plan.config.source.error(("budget",), problem)

    def search(self, recorder: Recorder, limit: int | None, deadline: float = math.inf) -> Ending:
        """Go on until the search has had `limit` games in all, or until something else ends it.

        A batch that does not fit is played as far as it does, and told once it is whole.
        """
        while batch := self._batch:
            first, (rows, games) = sum(map(len, self._scored)), batch.seeds.shape
            last = rows if limit is None else min(rows, first + (limit - self.games) // games)
            if last <= first:
                return "budget"
            if time.monotonic() >= deadline and self.games and not recorder.replaying:
                return "time_limit"
            points, seeds = batch.points[first:last], batch.seeds[first:last]
            values, seeds = self.plan.space.decode(points), self.seeds.at("search", seeds)
            request = Request("search", self._number, values, seeds)
            record = recorder.play(request, deadline)
            if record is None and not self.games:  # however short the time, an answer is owed
                record = recorder.play(request.rows(slice(1)))
            if record is None:
                return "time_limit"
            self._enter(points, self.plan.objective.stack(record.metrics), rows)
        return "tuner"

    def choose(self, recorder: Recorder, budget: int) -> Floats:
        """(1, dimensions): the winner of a race of `budget` games; or all points of a front."""
        plan, rounds, seeds_used = self.plan, itertools.count(), 0

        def contest(points: Floats, games: int) -> Floats:
            nonlocal seeds_used
            seeds = self.seeds.shared("selection", len(points), games, first=seeds_used)
            seeds_used += games
            request = Request("selection", next(rounds), plan.space.decode(points), seeds)
            return plan.objective.stack(recorder.play_all(request).metrics)

        recommended = leaders = self._driver.recommend()
        if not len(recommended) or (plan.tuner.pooled_finalists and not plan.tuner.finds_front):
            leaders = self._archive.leaders(FRONT_SIZE if plan.tuner.finds_front else FINALISTS)
        points = finalists(plan.space, recommended, leaders)
        if plan.tuner.finds_front:
            return sift_front(points, budget, plan.objective, contest)
        return race(points, budget, plan.objective, contest)[np.newaxis]

    def _enter(self, points: Floats, games: Floats, batch_rows: int) -> None:
        self.games += games[..., 0].size
        self.history.add(self._number, games)
        self._archive.add(points[: len(games)], games)
        self._scored.append(games)
        if sum(map(len, self._scored)) == batch_rows:
            self._batch = self._driver.step(np.concatenate(self._scored))
            self._number, self._scored = self._number + 1, []
