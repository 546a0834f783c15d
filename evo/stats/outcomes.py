"""How far the score of one game can go, as far as the games that were played show it.

A few hundred test games often lack a rare loss or a jackpot, though it moves the mean. The search
has played many more games, so an interval allows for what it saw at similar settings.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evo.core.arrays import Floats

MATCH_RESULTS = (0.0, 0.5, 1.0)
MOST_RESULTS, GAMES_PER_RESULT = 3, 3  # a score with so few values, each so often, has no others
MOST_DONORS = 64  # of a large sweep, so many settings show what can happen to the others


class Outcomes(NamedTuple):
    """The least and the greatest score that a setting is known to be able to get.

    Attributes:
        are_limits: whether the score is a result such as win or lose, so that none lies beyond.
    """

    least: float
    greatest: float
    are_limits: bool

    def minus(self, other: "Outcomes") -> "Outcomes":
        """The outcomes of the difference between two games."""
        limits = self.are_limits and other.are_limits
        return Outcomes(self.least - other.greatest, self.greatest - other.least, limits)


def outcomes_of(
    tested: Sequence[Floats], earlier: Sequence[Floats] = (), luck: float = 0.0
) -> list[Outcomes]:
    """The outcomes of each tested setting.

    Args:
        tested: each setting's scores. None may be empty or NaN.
        earlier: (settings, games) scores of other games of the run; NaN where there is none.
        luck: 1 or -1 if the first setting was chosen for a high or a low score. An earlier game
            that beat every test game was then lucky, whatever its setting.
    """
    everything = np.concatenate([*tested, *(rows.ravel() for rows in earlier)])
    everything = everything[np.isfinite(everything)]
    if limits := _limits(everything):
        return [Outcomes(*limits, are_limits=True)] * len(tested)
    reaches = np.array([_reach(games, earlier) for games in tested])
    middles = np.array([np.median(games) for games in tested])
    spreads = np.array([np.subtract(*np.quantile(games, [0.9, 0.1])) for games in tested])
    if not reaches.any():  # the test games did not vary, but those of other settings may have
        reaches[:] = np.max([np.zeros(2), *map(_widest_range, earlier)], axis=0)
    if luck and reaches.any():
        highest = max((luck * games).max() for games in tested)
        beyond = _top(luck * everything, len(tested[0])) - highest
        side = int(luck > 0)
        reaches[0, side] = max(reaches[0, side], beyond + (luck * (tested[0] - middles[0])).max())
    donors = slice(None, None, 1 + len(tested) // MOST_DONORS)
    floor, ceiling = _edge(everything), -_edge(-everything)
    found = []
    for middle, spread, own in zip(middles, spreads, reaches, strict=True):
        # What happened to one setting can happen to another, in proportion if that varies less.
        is_calmer = (spread < spreads[donors]) & own.any()
        shares = np.divide(spread, spreads[donors], out=np.ones(len(is_calmer)), where=is_calmer)
        below, above = np.vstack([own, reaches[donors] * shares[:, np.newaxis]]).max(axis=0)
        least, greatest = max(middle - below, floor), min(middle + above, ceiling)
        found.append(Outcomes(float(least), float(greatest), are_limits=False))
    return found


def _edge(games: Floats) -> float:
    """The lowest score if it keeps coming up, as 0 does for a count; else minus infinity."""
    least = float(games.min())
    return least if np.count_nonzero(games == least) >= GAMES_PER_RESULT else -np.inf


def _limits(games: Floats) -> tuple[float, float] | None:
    if len(np.unique(games[:100])) > MOST_RESULTS:  # this spares most scores a long sort
        return None
    values = np.unique(games)
    if np.isin(values, MATCH_RESULTS).all():
        return 0.0, 1.0
    is_result = len(values) <= min(MOST_RESULTS, len(games) / GAMES_PER_RESULT)
    return (float(values[0]), float(values[-1])) if is_result else None


def _reach(games: Floats, earlier: Sequence[Floats]) -> Floats:
    """How far below and above its median a game went, of this setting or of a similar one.

    A setting is similar if at least half of its games lie within the range of `games`.
    """
    low, high = games.min(), games.max()
    similar = [games]
    for rows in earlier:
        inside = ((low <= rows) & (rows <= high)).sum(axis=1)
        similar.append(rows[2 * inside >= np.isfinite(rows).sum(axis=1)].ravel())
    seen = np.concatenate(similar)
    seen = seen[np.isfinite(seen)]
    least, greatest = min(low, -_top(-seen, len(games))), max(high, _top(seen, len(games)))
    return np.abs(np.array([least, greatest]) - np.median(games))


def _top(seen: Floats, games: int) -> float:
    """The mean of the highest scores, of as many as make up one game in so many."""
    count = max(len(seen) // games, 1)
    return float(np.partition(seen, -count)[-count:].mean())


def _widest_range(rows: Floats) -> Floats:
    """The most that one setting's games differed, as a reach to each side."""
    ranges = np.fmax.reduce(rows, axis=1) - np.fmin.reduce(rows, axis=1)
    return np.full(2, np.fmax.reduce(ranges, initial=0.0))
