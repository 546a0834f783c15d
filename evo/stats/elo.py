"""Elo ratings from pairs of games, with 95% intervals.

A pair is two games on one seed with the seats swapped, and its score is their mean. The pair is the
unit of every statistic here, so an opening that favours one seat adds no false variance.

A match is a round robin of two, and both get the same interval. It is Student's, from each seed's
influence on the rating (a sandwich variance), with two corrections that fade as pairs are added.
It leans towards the long tail, as Wilson's interval does. And it reaches at least as far as an
outcome could move the rating while being too rare to have come up. The interval of `intervals.py`
is not used: it covers over 99% with 50 pairs that are mostly drawn.
"""

import math
from collections.abc import Mapping
from typing import TypedDict

import numpy as np

from evo.core.arrays import Bools, Floats, Ints
from evo.stats.intervals import TAIL, t_quantile

ELO_PER_LOGIT = 400 / math.log(10)
MOST_ELO = 3600.0  # odds of a billion to one
SWEEP_POINTS = 0.25  # what a player who lost every game is rated as having scored: half a draw
MOST_STEPS, TOLERANCE = 1000, 1e-7  # of Newton's method, in logits


class EloEstimate(TypedDict):
    """A difference in logistic Elo, with its interval.

    `mean` is always finite: a clean sweep is rated as if it had dropped a quarter of a point.
    No number of wins puts an upper limit on a rating, so `high` is then None, as is `low` for the
    loser.
    """

    mean: float
    low: float | None
    high: float | None


def elo_of(score: float) -> float:
    """The logistic Elo of a mean score, kept within ±3600, which is what 1 and 0 give."""
    if not 0 <= score <= 1:
        raise ValueError(f"score must be from 0 to 1, got {score}")
    if score in (0, 1):
        return math.copysign(MOST_ELO, score - 0.5)
    return min(max(ELO_PER_LOGIT * math.log(score / (1 - score)), -MOST_ELO), MOST_ELO)


def score_of(elo: float) -> float:
    """The mean score of a player who is stronger by so much logistic Elo."""
    return (1 + math.tanh(elo / ELO_PER_LOGIT / 2)) / 2


def checked_pairs(pairs: Floats) -> Floats:
    """The pairs as (n,) floats. Raises ValueError unless each is from 0 to 1."""
    pairs = np.asarray(pairs, dtype=float)
    if pairs.ndim != 1:
        raise ValueError(f"pairs must have the shape (n,), got {pairs.shape}")
    if len(wrong := pairs[~((pairs >= 0) & (pairs <= 1))]):
        raise ValueError(f"pairs must be scores from 0 to 1, got {wrong[0]}")
    return pairs


def pentanomial(pairs: Floats) -> list[int]:
    """How many of (n,) pairs won 0, 0.5, 1, 1.5 and 2 points. Other scores count as the nearest."""
    return np.bincount(np.rint(4 * checked_pairs(pairs)).astype(int), minlength=5).tolist()


def elo(pairs: Floats) -> EloEstimate:
    """A player's lead over the opponent, from (n,) its mean score in each of one or more pairs."""
    return ratings({(1, 0): pairs}, players=2)[1]


def ratings(pairings: Mapping[tuple[int, int], Floats], players: int) -> list[EloEstimate]:
    """Each player's Bradley-Terry rating above player 0, whose own is exactly 0.

    An end is None if clean sweeps alone separate the player from player 0 on that side.

    Args:
        pairings: (first, second) to (n,) the first player's mean score in each pair. All played
            the same n seeds in the same order. Some may be left out, if the rest link all players.
        players: how many there are.
    """
    anchor = EloEstimate(mean=0.0, low=0.0, high=0.0)
    if players == 1 and not pairings:
        return [anchor]
    first, second, pairs = _checked_pairings(pairings, players)
    seeds, seen = pairs.shape[1], pairs.mean(axis=1)
    least = SWEEP_POINTS / (2 * seeds * (players - 1))
    scores = seen.clip(least, 1 - least)
    fit = _BradleyTerry(first, second, scores, players)
    below, above = np.maximum(fit.sampling_reach(pairs), fit.unseen_reach(seeds))
    means, lows, highs = ELO_PER_LOGIT * (fit.logits + np.array([0 * below, -below, above]))

    scored = np.zeros((players, players), dtype=bool)  # whether the row took points off the column
    scored[first, second] = seen >= least
    scored[second, first] = seen <= 1 - least
    has_low, has_high = _reached(scored.T), _reached(scored)
    return [anchor] + [
        EloEstimate(
            mean=float(means[player]),
            low=float(lows[player]) if has_low[player] and lows[player] > -MOST_ELO else None,
            high=float(highs[player]) if has_high[player] and highs[player] < MOST_ELO else None,
        )
        for player in range(1, players)
    ]


class _BradleyTerry:
    """The most likely ratings, given each pairing's players and its mean score.

    Attributes:
        logits: (players,) the ratings.
        expected: (pairings,) the first player's score at those ratings.
        response: (players, pairings) the slope of each rating in each pairing's mean score.
    """

    def __init__(self, first: Ints, second: Ints, scores: Floats, players: int) -> None:
        from scipy.special import expit

        self.first, self.second, self.scores = first, second, scores
        self.logits = np.zeros(players)
        inverse = np.zeros((players, players))  # of the information, with player 0 held still
        for _ in range(MOST_STEPS):
            self.expected = expit(self._gaps(self.logits))
            weights, surplus = np.zeros((2, players, players))
            weights[first, second] = self.expected * (1 - self.expected)
            surplus[first, second] = scores - self.expected
            weights = weights + weights.T
            inverse[1:, 1:] = np.linalg.inv((np.diag(weights.sum(axis=1)) - weights)[1:, 1:])
            step = inverse @ (surplus - surplus.T).sum(axis=1)
            if (longest := np.abs(self._gaps(step)).max()) > 0:
                # No weight grows faster than exp(change of its gap), so this cannot overshoot.
                self.logits += step * math.log1p(longest) / longest
            if longest < TOLERANCE:
                break
        self.response = self._gaps(inverse)

    def sampling_reach(self, pairs: Floats) -> Floats:
        """(2, players): how far the spread of (pairings, n) pairs lets a rating fall and rise."""
        seeds = pairs.shape[1]
        if seeds < 2:
            return np.zeros((2, len(self.logits)))
        influence = self.response @ (pairs - pairs.mean(axis=1, keepdims=True))
        moments = influence @ influence.T / seeds
        variance = moments.diagonal()
        divisor = np.where(variance > 1e-100, variance, np.inf)
        # The logit straightens the skew of plain wins and losses. Lean by what it leaves.
        skew = (influence * influence * influence).mean(axis=1) / divisor
        bends = self.expected * (1 - self.expected) * (1 - 2 * self.expected)
        straightened = (self.response * self._gaps(moments) ** 2) @ bends / divisor
        scale = t_quantile(seeds - 1) ** 2 / (seeds - 1)
        lean = scale * (skew - straightened) / 2
        return np.sqrt(scale * variance + lean**2) + np.array([-lean, lean])

    def unseen_reach(self, seeds: int) -> Floats:
        """(2, players): how far a rating falls and rises if one pairing has a rare double result.

        Its chance is the greatest that so many seeds could have missed, about 3 / seeds. The reach
        is exact for two players; with more, the other ratings follow the pairing's in proportion.
        """
        odds = (2 * TAIL) ** (-1 / seeds) - 1
        each = np.arange(len(self.scores))
        own = self.response[self.first, each] - self.response[self.second, each]
        shares = self.response / own
        lost = -shares * np.log1p(own * odds * self.scores)
        won = shares * np.log1p(own * odds * (1 - self.scores))
        return np.array([-np.minimum(lost, won).min(axis=1), np.maximum(lost, won).max(axis=1)])

    def _gaps(self, values: Floats) -> Floats:
        """From (..., players) to (..., pairings): the first player's value minus the second's."""
        return values[..., self.first] - values[..., self.second]


def _checked_pairings(
    pairings: Mapping[tuple[int, int], Floats], players: int
) -> tuple[Ints, Ints, Floats]:
    """Each pairing's first and second player, and the (pairings, n) scores."""
    if players < 1:
        raise ValueError(f"players must be at least 1, got {players}")
    met = np.zeros((players, players), dtype=bool)
    for one, other in pairings:
        if one == other or not (0 <= one < players and 0 <= other < players):
            raise ValueError(f"pairings must join two of {players} players, got {(one, other)}")
        if met[one, other]:
            raise ValueError(f"pairings must hold two players once, got {(one, other)} both ways")
        met[one, other] = met[other, one] = True
    if len(apart := np.flatnonzero(~_reached(met))):
        raise ValueError(f"pairings must link every player to player 0, got none for {apart[0]}")
    rows = [checked_pairs(pairs) for pairs in pairings.values()]
    if len(lengths := sorted(set(map(len, rows)))) > 1 or lengths == [0]:
        raise ValueError(f"pairings must have the same number of pairs, 1 or more, got {lengths}")
    first, second = np.array(list(pairings)).T
    return first, second, np.array(rows)


def _reached(links: Bools) -> Bools:
    """(players,): those to whom a chain of links, each from row to column, leads from player 0."""
    reached = np.arange(len(links)) == 0
    while (new := links[reached].any(axis=0) & ~reached).any():
        reached |= new
    return reached
