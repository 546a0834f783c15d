"""Intervals and tests. Every interval is at 95%."""

import math
from typing import TypedDict

import numpy as np

from evo.core.arrays import Floats, Metrics

Z = 1.959963984540054


class Estimate(TypedDict):
    """A metric's mean with its interval. One game gives no `sd`, `low` or `high`."""

    mean: float
    sd: float | None
    low: float | None
    high: float | None
    games: int


class Difference(TypedDict):
    """A difference of means with its interval, two-sided p-value and Cohen's d."""

    mean: float
    low: float
    high: float
    p: float
    effect_size: float | None


def estimate(values: Floats) -> Estimate:
    """Student's interval, or for wins and losses Wilson's, which holds near 0 and 1.

    Student's falls short on the side of a long tail, so that end moves out by the first
    Cornish-Fisher term for skewness.
    """
    games, mean = len(values), float(values.mean())
    if games < 2:
        return Estimate(mean=mean, sd=None, low=None, high=None, games=games)
    sd = float(values.std(ddof=1))
    if _binary(values):
        centre = (games * mean + Z**2 / 2) / (games + Z**2)
        reach = Z * math.sqrt(games * mean * (1 - mean) + Z**2 / 4) / (games + Z**2)
        low, high = max(0.0, min(centre - reach, mean)), min(1.0, max(centre + reach, mean))
    else:
        t, error = t_quantile(games - 1), sd / math.sqrt(games)
        skewness = float((((values - mean) / sd) ** 3).mean()) if sd else 0.0
        shift = skewness * (2 * t**2 + 1) / (6 * math.sqrt(games))
        low, high = mean + (min(shift, 0) - t) * error, mean + (max(shift, 0) + t) * error
    return Estimate(mean=mean, sd=sd, low=low, high=high, games=games)


def estimates(metrics: Metrics) -> dict[str, Estimate]:
    """Each metric's estimate, from the games that reported it."""
    reported = {name: values[np.isfinite(values)] for name, values in metrics.items()}
    return {name: estimate(values) for name, values in reported.items() if len(values)}


def paired_difference(first: Floats, second: Floats) -> Difference:
    """`first` minus `second`, for two or more games on the same seeds.

    The paired t-test; for wins and losses, Agresti and Min's (2005) adjusted interval.
    """
    differences = first - second
    games, mean = len(differences), float(differences.mean())
    if _binary(first) and _binary(second):
        freedom = math.inf
        centre = mean * games / (games + 2)
        discordant = (np.count_nonzero(differences) + 1) / (games + 2)
        error = math.sqrt((discordant - centre**2) / (games + 2))
    else:
        freedom, centre = games - 1, mean
        error = float(differences.std(ddof=1)) / math.sqrt(games)
    reach = t_quantile(freedom) * error
    spread = math.sqrt((first.var(ddof=1) + second.var(ddof=1)) / 2)
    return Difference(
        mean=mean,
        low=min(centre - reach, mean),
        high=max(centre + reach, mean),
        p=two_sided_p(centre, error, freedom),
        effect_size=mean / spread if spread else None,
    )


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


def _binary(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1)).all())
