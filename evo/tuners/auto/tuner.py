"""The default tuner, which gives the work to the search that suits it. See docs/auto.md."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.aim import Aim
from evo.tuners.auto.budget import Budget
from evo.tuners.auto.gradient_search import GradientSearch
from evo.tuners.auto.least_change.search import ChangeSearch
from evo.tuners.auto.model_search import ModelSearch
from evo.tuners.auto.requirement_search import RequirementSearch
from evo.tuners.auto.self_play import SelfPlay
from evo.tuners.base import Batch, IncrementalTuner, Options, Problem, Scores


class Auto(IncrementalTuner[Options]):
    """A model where it can hold most of what the games tell, and else the gradient."""

    selection_share = 0.0  # a short race knows less than the search, and overrules it for the worse
    pooled_finalists = False
    plays_itself = True

    def __init__(self, problem: Problem, options: Options) -> None:
        super().__init__(problem, options)
        self._budget = Budget(problem)
        self._begin(problem.known)

    def tell(self, told: Sequence[Scores]) -> None:
        if any(self._aim.is_outgrown(scores.games) for scores in told):
            self._begin(told)  # beside these, all earlier scores are zero
        elif told:
            for scores in told:
                self._aim.calibrate(scores.games)
            self._search.tell(self._scaled(told))

    def ask(self, pending: Floats) -> Batch:
        return self._search.ask(pending)

    def recommend(self) -> Floats:
        return self._search.recommend()

    def _begin(self, known: Sequence[Scores]) -> None:
        aim = self._aim = Aim(self.objective)
        starts = self.problem.starts
        is_small = self.horizon is not None and self._budget.horizon <= c.SMALL_BUDGET
        most = c.MOST_MODELLED_IF_SMALL if is_small else c.MOST_MODELLED
        most = c.MOST_MODELLED_FOR_TARGETS if aim.has_levels else most
        varied = np.count_nonzero(self.space.levels != 1)
        if aim.has_bands:
            is_short = self.horizon is not None and self._budget.horizon < c.SHORT_OF_GAMES * varied
            most = c.MOST_MODELLED_IF_SHORT if is_short else c.MOST_MODELLED_FOR_REQUIREMENTS
        kind: type[SelfPlay | ChangeSearch | ModelSearch | GradientSearch] = GradientSearch
        if self.problem.is_match:
            kind = SelfPlay
        elif aim.change:
            kind = ChangeSearch
        elif varied <= most:
            kind = RequirementSearch if aim.has_bands else ModelSearch
        for scores in sorted(known, key=lambda scores: -np.abs(scores.games).max()):
            aim.calibrate(scores.games)  # the largest set the units
        self._search = kind(self.space, aim, self._budget, self.rng, starts, self._scaled(known))

    def _scaled(self, told: Sequence[Scores]) -> list[Scores]:
        return [replace(scores, games=self._aim.scaled(scores.games)) for scores in told]
