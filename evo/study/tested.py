"""Settings that played the same test seeds, and the figures that their games give."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from evo.core.arrays import Floats
from evo.problem.objective import Objective
from evo.problem.table import Games
from evo.stats.intervals import Difference, Estimate, estimate, paired_difference
from evo.stats.outcomes import Outcomes, outcomes_of

MOST_EARLIER_GAMES = 1_000_000  # the latest
RARE = 500  # work that would have seen an outcome of one in so many games needs no remark on those


class Tested:
    """The rows of `tests`, in order. Failed games have no part in a metric's figures.

    Args:
        earlier: the run's other games, which show how far a score can go.

    Attributes:
        scores: (settings, games) for each metric, the objective's first; NaN where there is none.
        finished: (settings, games) which games did not fail.
    """

    def __init__(
        self, tests: Sequence[Games], earlier: Sequence[Games], objective: Objective
    ) -> None:
        names = dict.fromkeys([*objective.metrics, *sorted({n for t in tests for n in t.metrics})])
        self.scores = {name: np.vstack([test.measured(name) for test in tests]) for name in names}
        self.finished = np.vstack([test.finished for test in tests])
        self._outcomes: dict[str, dict[int, Outcomes]] = {}
        self._varied: set[str] = set()
        self._needed = set(objective.metrics or ["score"])
        self._games = sum(int(block.finished.sum()) for block in [*tests, *earlier])
        luck = {goal.label: goal.sign for goal in objective.goals if not goal.target}
        by_width = _by_width(earlier)
        for name, scores in self.scores.items():
            rows = np.flatnonzero(np.isfinite(scores).any(axis=1)).tolist()
            others = [np.vstack([block.measured(name) for block in same]) for same in by_width]
            games = [self.games(name, row) for row in rows]
            found = outcomes_of(games, others, luck.get(name, 0.0)) if rows else []
            self._outcomes[name] = dict(zip(rows, found, strict=True))
            if rows and any((abs(each - games[0][0]) > 0).any() for each in [scores, *others]):
                self._varied.add(name)

    def games(self, name: str, row: int) -> Floats:
        """A setting's scores in the games that reported this metric."""
        return self.scores[name][row][np.isfinite(self.scores[name][row])]

    def is_constant(self, name: str) -> bool:
        """Whether every game, the earlier ones too, had the same score."""
        return name not in self._varied

    def rarest_covered(self) -> dict[str, int]:
        """For a result: an outcome of one in so many games would have come up 19 times in 20.

        It is left out if the objective's scores are results such as win or lose, which have limits.
        """
        found = [each for name in self._needed for each in self._outcomes.get(name, {}).values()]
        is_known = all(outcomes.are_limits for outcomes in found)
        return {} if is_known else {"rarest_covered": max(self._games // 3, 1)}  # the rule of three

    def estimates(self, row: int) -> dict[str, Estimate]:
        row %= len(self.finished)
        found = {
            name: estimate(self.games(name, row), outcomes[row])
            for name, outcomes in self._outcomes.items()
            if row in outcomes
        }
        for name in found.keys() & self._needed - self._varied:
            if (
                found[name]["sd"] is not None
                and self._games < 3 * RARE
                and not self._has_width(name)
            ):
                found[name]["unsure"] = True
        return found

    def _has_width(self, name: str) -> bool:
        return any(each.least < each.greatest for each in self._outcomes[name].values())

    def failure_rate(self, row: int) -> Estimate:
        return estimate(1.0 - self.finished[row])

    def difference(self, name: str, first: int, second: int) -> Difference | None:
        """On the seeds where both have this metric; None if there are fewer than two."""
        rows = [row % len(self.finished) for row in (first, second)]
        games = self.scores[name][rows]
        games = games[:, np.isfinite(games).all(axis=0)]
        if games.shape[1] < 2:
            return None
        return paired_difference(games[0], games[1], [self._outcomes[name][row] for row in rows])


def _by_width(blocks: Sequence[Games]) -> list[list[Games]]:
    groups, games = defaultdict(list), 0
    for block in reversed(blocks):
        if games < MOST_EARLIER_GAMES:
            groups[block.request.seeds.shape[1]].append(block)
        games += len(block)
    return list(groups.values())
