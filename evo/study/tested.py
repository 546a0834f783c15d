"""Settings that played the same test seeds, and the figures that their games give."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from evo.core.arrays import Floats
from evo.problem.goal import CHANGE
from evo.problem.objective import Objective, Source
from evo.problem.scenarios import reported_means, round_means
from evo.problem.table import Games
from evo.stats.intervals import Difference, Estimate, estimate, paired_difference
from evo.stats.outcomes import Outcomes, outcomes_of

MOST_EARLIER_GAMES = 1_000_000  # the latest
RARE = 500  # work that would have seen an outcome of one in so many games needs no remark on those


class Tested:
    """The rows of `tests`, in order. Failed games have no part in a metric's figures.

    With scenarios, each seed is played in all of them, and the intervals rest on those rounds.
    With two players, a round is a pair.

    Args:
        earlier: the run's other games, which show how far a score can go.

    Attributes:
        scores: (settings, games) for each metric, the objective's first; NaN where there is none.
        finished: (settings, games) which games did not fail.
        scenarios: their labels, in the order of a round.
        bands: the objective's, without those of `every_scenario` that do not apply.
    """

    def __init__(
        self, tests: Sequence[Games], earlier: Sequence[Games], objective: Objective
    ) -> None:
        names = dict.fromkeys([*objective.metrics, *sorted({n for t in tests for n in t.metrics})])
        self.scores = {n: np.vstack([objective.measured(t, n) for t in tests]) for n in names}
        labels = tests[0].request.scenarios
        self.scenarios: list[str] = [] if labels is None else list(dict.fromkeys(labels[0]))
        self.finished = np.vstack([test.finished for test in tests])
        self._is_paired = tests[0].request.seats is not None
        self._size = 2 if self._is_paired else len(self.scenarios) or 1
        if self._is_paired:  # half a pair would favour a seat
            self.finished = self.finished.reshape(len(self.finished), -1, 2).all(2).repeat(2, 1)
            self.scores = {n: np.where(self.finished, s, np.nan) for n, s in self.scores.items()}
        self._outcomes: dict[str, dict[int, Outcomes]] = {}
        self._varied: set[str] = set()
        self.bands = _bands_that_apply(objective, [*tests, *earlier])
        self._needed = set(objective.sources or ["score"])
        self._estimates: dict[int, dict[str, Estimate]] = {}
        reports = {
            metric: sum(int(np.isfinite(b.measured(metric)).sum()) for b in [*tests, *earlier])
            for metric in objective.reported or ["score"]
        }
        self._reports = {
            n: reports[objective.sources.get(n, Source(n)).metric] for n in self._needed
        }
        luck = {goal.label: goal.sign for goal in objective.goals if not goal.target}
        by_width = _by_width(earlier)
        for name, scores in self.scores.items():
            rows = np.flatnonzero(np.isfinite(scores).any(axis=1)).tolist()
            others = [
                np.vstack([self._as_rounds(objective, block, name) for block in same])
                for same in by_width * (name != CHANGE)
            ]
            games = [self.games(name, row) for row in rows]
            found = outcomes_of(games, others, luck.get(name, 0.0)) if rows else []
            self._outcomes[name] = dict(zip(rows, found, strict=True))
            if rows and any((abs(each - games[0][0]) > 0).any() for each in [*games, *others]):
                self._varied.add(name)

    def games(self, name: str, row: int) -> Floats:
        """A setting's scores in the games, or the rounds, that reported this metric."""
        return reported_means(self.scores[name][row], self.finished[row], self._size)

    def rounds(self, games: Floats) -> Floats:
        """The mean of each round of one setting's games (games,), without those that are NaN."""
        return round_means(games, self._size)

    def _as_rounds(self, objective: Objective, block: Games, name: str) -> Floats:
        """(n, games): what a round of the test would score if it had one of these earlier games."""
        scores = objective.measured(block, name)
        if self._is_paired:
            return (scores[:, ::2] + scores[:, 1::2]) / 2
        if block.request.scenarios is None or not self.scenarios:
            return scores
        table = self.scores[name][0].reshape(-1, len(self.scenarios)).T
        usual = {
            n: np.nanmean(each)
            for n, each in zip(self.scenarios, table, strict=True)
            if np.isfinite(each).any()
        }
        theirs = np.vectorize(lambda label: usual.get(label, np.nan), [float])(
            block.request.scenarios
        )
        return np.asarray((sum(usual.values()) + (scores - theirs)) / max(len(usual), 1))

    def is_constant(self, name: str) -> bool:
        """Whether every game, the earlier ones too, had the same score."""
        return name not in self._varied

    def rarest_covered(self) -> dict[str, int]:
        """For a result: an outcome of one in so many games would have come up 19 times in 20.

        It is left out if the objective's scores are results such as win or lose, which have limits.
        """
        found = [each for name in self._needed for each in self._outcomes.get(name, {}).values()]
        is_known = all(outcomes.are_limits for outcomes in found)
        games = min(self._reports.values())
        return {} if is_known else {"rarest_covered": max(games // 3, 1)}  # the rule of three

    def estimates(self, row: int) -> dict[str, Estimate]:
        if (row := row % len(self.finished)) in self._estimates:
            return self._estimates[row]
        found = self._estimates[row] = {
            name: estimate(self.games(name, row), outcomes[row])
            for name, outcomes in self._outcomes.items()
            if row in outcomes
        }
        for name in found.keys() & self._needed - self._varied:
            if (
                found[name]["sd"] is not None
                and self._reports[name] < 3 * RARE
                and not self._has_width(name)
            ):
                found[name]["unsure"] = True
        for name, each in found.items() if self.scenarios or self._is_paired else ():
            games = self.scores[name][row][np.isfinite(self.scores[name][row])]
            each["games"], each["sd"] = len(games), each["sd"] and float(games.std(ddof=1))
        if change := found.get(CHANGE):  # it is known exactly
            exact = float(np.nanmax(self.scores[CHANGE][row]))
            found[CHANGE] = Estimate(
                mean=exact, sd=0.0, low=exact, high=exact, games=change["games"]
            )
        return found

    def _has_width(self, name: str) -> bool:
        return any(each.least < each.greatest for each in self._outcomes[name].values())

    def failure_rate(self, row: int) -> Estimate:
        return estimate(self.rounds(1.0 - self.finished[row]))

    def difference(self, name: str, first: int, second: int) -> Difference | None:
        """On the seeds where both have this metric; None if there are fewer than two."""
        rows = [row % len(self.finished) for row in (first, second)]
        outcomes = [self._outcomes[name][row] for row in rows if row in self._outcomes[name]]
        return self.paired(self.scores[name][rows], outcomes)

    def paired(self, games: Floats, outcomes: list[Outcomes] | None = None) -> Difference | None:
        """The same for any two rows of scores (2, games)."""
        first, second = map(self.rounds, np.where(np.isfinite(games).all(axis=0), games, np.nan))
        return paired_difference(first, second, outcomes) if len(first) > 1 else None


def _bands_that_apply(
    objective: Objective, blocks: Sequence[Games]
) -> dict[str, tuple[float, float]]:
    """A requirement on every scenario is about those in which some game has reported its metric.

    Only finished games can show that a scenario does not report it.
    """

    def applies(source: Source) -> bool:
        is_reported = any(np.isfinite(source.measured(block)).any() for block in blocks)
        return is_reported or not any(source.finished(block).any() for block in blocks)

    kept = set()
    for parts in objective.requirements.values():
        kept.update([n for n in parts if n == CHANGE or applies(objective.sources[n])] or parts)
    return {name: band for name, band in objective.bands.items() if name in kept}


def _by_width(blocks: Sequence[Games]) -> list[list[Games]]:
    groups, games = defaultdict(list), 0
    for block in reversed(blocks):
        if games < MOST_EARLIER_GAMES:
            groups[block.request.seeds.shape[1]].append(block)
        games += len(block)
    return list(groups.values())
