"""The generalized sequential probability ratio test on the scores of pairs of games.

This is the test of fishtest and OpenBench, which is due to Michel Van den Bergh. Each hypothesis is
represented by the most likely distribution of pair scores that has its Elo. That distribution may
give weight to a score from 0 to 1 that has not come up, so a few pairs that are all alike prove
little. fishtest gets nearly the same by counting each of its five scores at least 0.001 times.

A pair's `lead` is its score minus a half.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evo.core.arrays import Floats
from evo.stats.elo import ELO_PER_LOGIT, MOST_ELO, checked_pairs, score_of

INSIDE = 1 - 1e-9  # keeps a tilt off the limit at which some score has an infinite weight
MOST_ROUNDS, TOLERANCE = 50, 1e-6  # of the search for a normalized hypothesis's spread


@dataclass(frozen=True)
class Sprt:
    """A test of whether a player leads by `elo0` or by `elo1`.

    The bounds are Wald's. A test that needs only tens of pairs jumps well past them, and so errs
    less often than `alpha` and `beta` allow.

    Attributes:
        alpha: the chance of accepting `elo1` when `elo0` is true.
        beta: the chance of accepting `elo0` when `elo1` is true.
        normalized: the two are in normalized Elo, as in today's fishtest and OpenBench, and not
            in logistic Elo. That is 800 / ln(10) times the mean lead over its SD for one game.
    """

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    normalized: bool = False

    def __post_init__(self) -> None:
        if not -MOST_ELO <= self.elo0 < self.elo1 <= MOST_ELO:
            raise ValueError(
                f"elo0 must be less than elo1, and both within ±{MOST_ELO:.0f}, "
                f"got {self.elo0} and {self.elo1}"
            )
        if not (self.alpha > 0 and self.beta > 0 and self.alpha + self.beta < 1):
            raise ValueError(
                "alpha and beta must be above 0 and add up to less than 1, "
                f"got {self.alpha} and {self.beta}"
            )

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which the test accepts `elo0` and `elo1`."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, pairs: Floats) -> float:
        """The log-likelihood ratio of `elo1` to `elo0`, from (n,) each pair's mean score."""
        leads = checked_pairs(pairs) - 0.5
        if not len(leads):
            return 0.0
        null, alternative = self._fits(leads)
        return null.misfit - alternative.misfit

    def first_decision(self, pairs: Floats) -> tuple[int, bool] | None:
        """After how many pairs `llr` first reaches a bound, and whether that accepts `elo1`.

        One fit brackets the ratio after each of the pairs that follow, so the next is needed only
        where a bracket touches a bound. In logistic Elo that misses no crossing. In normalized Elo
        the brackets hold the spread fixed, so they are renewed sooner, and could miss a slight one.
        """
        leads = checked_pairs(pairs) - 0.5
        lower, upper = self.bounds
        count = 1
        while count <= len(leads):
            null, alternative = self._fits(leads[:count])
            if not lower < (llr := null.misfit - alternative.misfit) < upper:
                return count, llr >= upper
            ahead = leads[count : count + (count // 8 if self.normalized else count + 64)]
            least0, most0 = null.brackets(ahead)
            least1, most1 = alternative.brackets(ahead)
            is_clear = (lower < least0 - most1) & (most0 - least1 < upper)
            count += 1 + int(np.append(is_clear, False).argmin())
        return None

    def _fits(self, leads: Floats) -> list["_Fit"]:
        values, counts = np.unique(leads, return_counts=True)
        fit = _fit_normalized if self.normalized else _fit_logistic
        return [fit(values, counts.astype(float), elo) for elo in (self.elo0, self.elo1)]


class _Condition(NamedTuple):
    """A hypothesis, in the form that the mean `excess` of the leads is zero."""

    offset: float
    bend: float = 0.0

    def excess(self, leads: Floats) -> Floats:
        return leads - self.offset - self.bend * leads**2

    def extremes(self) -> Floats:
        """(2,): the possible leads that have the greatest and the least excess."""
        turn = 1 / (2 * self.bend) if abs(self.bend) > 1 else 0.0
        leads = np.array([-0.5, turn, 0.5])
        return leads[self.excess(leads).argsort()[[-1, 0]]]


class _Fit:
    """The most likely distribution that meets a condition, given distinct leads and their counts.

    It divides each lead's share by 1 + tilt × excess, as in Owen's empirical likelihood. The tilt
    is the one that makes `misfit` greatest, within the limits that keep every divisor positive.

    Attributes:
        misfit: the log-likelihood that the condition costs: the sum of the divisors' logarithms.
        spread: the distribution's root mean square lead.
    """

    def __init__(self, values: Floats, counts: Floats, condition: _Condition) -> None:
        from scipy.optimize import brentq

        excess, extremes = condition.excess(values), condition.extremes()

        def slope(tilt: float) -> float:
            return float(counts @ (excess / (1 + tilt * excess)))

        self.condition, self.limits = condition, -INSIDE / condition.excess(extremes)
        low, high = self.limits
        self.tilt = (
            low if slope(low) <= 0 else high if slope(high) >= 0 else brentq(slope, low, high)
        )
        divisors = 1 + self.tilt * excess
        self.misfit = float(counts @ np.log(divisors))
        self.slope, self.curvature = slope(self.tilt), counts @ (excess / divisors) ** 2
        shares = counts / divisors / counts.sum()
        unseen = max(1 - shares.sum(), 0.0)  # at a limit, an extreme lead gets the rest
        self.spread = math.sqrt(shares @ values**2 + unseen * extremes[int(self.tilt > 0)] ** 2)

    def brackets(self, leads: Floats) -> tuple[Floats, Floats]:
        """The least and the most that the misfit can be, as each of (n,) more leads is added.

        The least keeps the tilt. What a better tilt can add is limited by the tangent, as the sum
        is concave, and by Newton's decrement, as a sum of logarithms is self-concordant.
        """
        excess = self.condition.excess(leads)
        divisors = 1 + self.tilt * excess
        terms = excess / divisors
        least = self.misfit + np.log(divisors).cumsum()
        slope, curvature = self.slope + terms.cumsum(), self.curvature + (terms**2).cumsum()
        low, high = self.limits - self.tilt
        with np.errstate(divide="ignore", invalid="ignore"):  # a decrement over 1 sets no limit
            decrement = np.abs(slope) / np.sqrt(curvature) / INSIDE
            gain = -decrement - np.log1p(-decrement)
        return least, least + np.fmin(gain, np.maximum(slope * low, slope * high))


def _fit_logistic(values: Floats, counts: Floats, elo: float) -> _Fit:
    return _Fit(values, counts, _Condition(score_of(elo) - 0.5))


def _fit_normalized(values: Floats, counts: Floats, elo: float) -> _Fit:
    """Normalized Elo fixes the ratio of the mean lead to the spread.

    The spread is the root of a mean. Each round replaces that root by its tangent at the last
    spread, which leaves a condition on a mean.
    """
    lead_in_sds = elo / (math.sqrt(2) * ELO_PER_LOGIT)  # a pair's SD is a game's over root 2
    ratio, spread = lead_in_sds / math.hypot(1, lead_in_sds), 0.5
    for _ in range(MOST_ROUNDS):
        fit = _Fit(values, counts, _Condition(ratio * spread / 2, ratio / spread / 2))
        if not ratio or math.isclose(fit.spread, spread, rel_tol=TOLERANCE):
            break
        spread = fit.spread
    return fit
