"""Intervals for means and for differences of means. Every interval is at 95%.

Student's interval fails when much of a mean rests on rare games. Gaffke's bound does not:
it adds one game at the furthest outcome, and takes a quantile of
the mean under uniformly random weights. For wins and losses it is Clopper and Pearson's interval,
and for pairs of them it gives the exact sign test. Other scores get whichever bound is wider.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np

from evo.core.arrays import Floats
from evo.stats.outcomes import Outcomes, outcomes_of

Z = 1.959963984540054
TAIL = 0.025  # the chance that is left beyond each end

# Heuristics, checked by benchmarks/claims.py.
NORMAL_REACH = 2.0  # SDs of a tail that Student's interval allows for; the added game is the rest
GAMES_PER_SKEWNESS = 10  # times the squared skewness; Cochran's rule has 25, for Student's alone


class Estimate(TypedDict):
    """A metric's mean with its interval. One game gives no `sd`, `low` or `high`.

    `unsure` is there if the tail is too long for so few games, so that no interval can be trusted.
    """

    mean: float
    sd: float | None
    low: float | None
    high: float | None
    games: int
    unsure: NotRequired[bool]


class Difference(TypedDict):
    """A difference of means with its interval, two-sided p-value and Cohen's d."""

    mean: float
    low: float
    high: float
    p: float
    effect_size: float | None


def estimate(values: Floats, outcomes: Outcomes | None = None) -> Estimate:
    """The mean of these games. Without `outcomes`, they are all that is known of the score."""
    games, mean = len(values), float(values.mean())
    if games < 2:
        return Estimate(mean=mean, sd=None, low=None, high=None, games=games)
    outcomes = outcomes or outcomes_of([values])[0]
    below, above = _sides(values, outcomes)
    sd = float(values.std(ddof=1))
    found = Estimate(mean=mean, sd=sd, low=below.end(), high=-above.end(), games=games)
    has_a_tail = np.ptp(values) and not outcomes.are_limits
    if has_a_tail and games < GAMES_PER_SKEWNESS * _skewness(values, outcomes) ** 2:
        found["unsure"] = True
    return found


def paired_difference(
    first: Floats, second: Floats, outcomes: list[Outcomes] | None = None
) -> Difference:
    """`first` minus `second`, for two or more games on the same seeds."""
    ours, theirs = outcomes or outcomes_of([first, second])
    differences = first - second
    below, above = _sides(differences, ours.minus(theirs))
    mean = float(differences.mean())
    spread = math.sqrt((first.var(ddof=1) + second.var(ddof=1)) / 2)
    return Difference(
        mean=mean,
        low=below.end(),
        high=-above.end(),
        p=min(2 * min(below.chance(0.0), above.chance(0.0)), 1.0),
        effect_size=mean / spread if spread else None,
    )


def unpaired_difference(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, float]:
    """`first` minus `second`, from two independent intervals, by Zou and Donner's MOVER."""
    mean = first["mean"] - second["mean"]
    below = math.hypot(first["mean"] - first["low"], second["high"] - second["mean"])
    above = math.hypot(first["high"] - first["mean"], second["mean"] - second["low"])
    return {"mean": mean, "low": mean - below, "high": mean + above}


class _LowerSide(NamedTuple):
    """What some games say of how low their true mean can be.

    Attributes:
        values, counts: the distinct scores with the added game, and how often each came.
        error: the standard error for Student's bound; 0 if that is not to be used.
    """

    values: Floats
    counts: Floats
    mean: float
    error: float
    freedom: int

    def chance(self, level: float) -> float:
        """The one-sided p-value for a true mean of `level` or less."""
        from scipy.special import stdtr

        student = stdtr(self.freedom, (level - self.mean) / self.error) if self.error else 0.0
        return max(float(student), self._gaffke(level))

    def end(self) -> float:
        low, high = float(self.values.min()), self.mean - t_quantile(self.freedom) * self.error
        if low >= high or self._gaffke(high) <= TAIL:
            return high
        for _ in range(32):
            middle = (low + high) / 2
            low, high = (low, middle) if self._gaffke(middle) > TAIL else (middle, high)
        return low

    def _gaffke(self, level: float) -> float:
        """The weighted sums above and below `level` are each taken to be gamma-distributed."""
        from scipy.special import betainc

        over, under = np.maximum(self.values - level, 0), np.maximum(level - self.values, 0)
        up, down = self.counts @ over, self.counts @ under
        if not (up and down):
            return float(not up)
        up_scale = self.counts @ (over * (over / up))
        down_scale = self.counts @ (under * (under / down))
        return float(betainc(up / up_scale, down / down_scale, 1 / (1 + up_scale / down_scale)))


def _sides(games: Floats, outcomes: Outcomes) -> list[_LowerSide]:
    """The lower side of the games, and that of their negatives."""
    values, counts = np.unique(games, return_counts=True)
    mean, sd = float(games.mean()), float(games.std(ddof=1))
    error = 0.0 if outcomes.are_limits else sd / math.sqrt(len(games))
    sides = []
    for sign, added in ((1, outcomes.least), (-1, outcomes.greatest)):
        if not outcomes.are_limits:
            added = mean - sign * max(abs(added - mean) - NORMAL_REACH * sd, 0.0)
        scores, times = sign * np.append(values, added), np.append(counts, 1.0)
        sides.append(_LowerSide(scores, times, sign * mean, error, len(games) - 1))
    return sides


def _skewness(games: Floats, outcomes: Outcomes) -> float:
    """That of the games with one more at the further end of their outcomes."""
    furthest = max(outcomes[:2], key=lambda end: abs(end - games.mean()))
    deviations = np.append(games, furthest) - np.append(games, furthest).mean()
    deviations /= np.abs(deviations).max()  # the squares of tiny scores would be zero
    return float(((deviations / deviations.std()) ** 3).mean())


def holm(p_values: list[float]) -> list[float]:
    """The p-values corrected for their number, by Holm's (1979) step-down method."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    stepped = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    corrected[order] = np.minimum(np.maximum.accumulate(stepped), 1.0)
    return corrected.tolist()


def two_sided_p(mean: float, error: float, freedom: float) -> float:
    """The p-value of Student's test that a mean with this standard error is zero."""
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -abs(mean) / error)) if error else float(mean == 0)


def t_quantile(freedom: float) -> float:
    """How many standard errors a 95% interval reaches to each side."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))
