"""The metrics' means near the centres that have been played."""

from typing import NamedTuple

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.tuners.auto import constants as c
from evo.tuners.auto.geometry import squared_distances
from evo.tuners.auto.least_change.slopes import Slopes
from evo.tuners.auto.rows import Rows


class Level(NamedTuple):
    """The means at one setting and their SDs, both (metrics,), and the slopes (levers, metrics)."""

    means: Floats
    doubts: Floats
    slopes: Floats


class Pools(NamedTuple):
    """Rows that are taken together: their games, their mean moves and scores, and how they vary."""

    games: Floats
    moves: Floats
    means: Floats
    blurs: Floats
    squares: Floats

    @classmethod
    def of(cls, rows: Rows, owners: Ints, wanted: Ints) -> "Pools":
        owned = (owners == wanted[:, np.newaxis]) * rows.games
        shares = owned / owned.sum(axis=1, keepdims=True)
        moves, means = shares @ rows.points, shares @ rows.means
        between = np.einsum("pr,prm->pm", owned, (rows.means - means[:, np.newaxis]) ** 2)
        blurs = np.abs(shares @ rows.points**2 - moves**2)
        return cls(owned.sum(axis=1), moves, means, blurs, (owned > 0) @ rows.squares + between)


class Levels:
    """The slopes carry each centre's games over to the others, the less surely the further off.

    A centre is a setting with two or more rows on seeds of their own. The pairs about it count
    too, but their mean is a blurred one.

    Attributes:
        centres: (n, levers) their moves, the latest last.
        noise: (metrics,) the SD of a game at the latest ones.
    """

    def __init__(self, alone: Rows, paired: Rows) -> None:
        points, owners, counts = np.unique(
            alone.points, axis=0, return_inverse=True, return_counts=True
        )
        latest = dict.fromkeys(owner for owner in owners[::-1] if counts[owner] > 1)
        kept = np.array(list(latest)[: c.MOST_CENTRES][::-1], dtype=int)
        self.centres, own = points[kept], Pools.of(alone, owners, kept)
        weights = np.exp((own.games.cumsum() - own.games.sum()) / c.NOISE_GAMES)
        self.noise = np.sqrt(weights @ own.squares / (weights @ (own.games - 1) + c.TINY))
        self._pools = own._replace(moves=self.centres, blurs=0 * own.blurs)
        self._owners = np.arange(len(kept))  # each pool's centre
        if len(kept):
            nearest = squared_distances(paired.points, self.centres).argmin(axis=1)
            about = Pools.of(paired, nearest, np.unique(nearest))
            self._owners = np.concatenate([self._owners, np.unique(nearest)])
            about = about._replace(games=c.PAIRED_WORTH * about.games)
            self._pools = Pools(*map(np.concatenate, zip(self._pools, about, strict=True)))

    def __len__(self) -> int:
        return len(self.centres)

    def at(self, moves: Floats, slopes: Slopes) -> Level:
        """By generalised least squares, which also corrects the slopes along the way travelled.

        How rough each metric is about its line is chosen by restricted likelihood.
        """
        pools, errors = self._pools, slopes.doubts**2
        offsets = pools.moves - moves
        seen = (pools.means - offsets @ slopes.values).T
        by_chance = self.noise[:, np.newaxis] ** 2 / pools.games
        gaps = np.abs(seen - seen[:, self._owners])  # a bend blurs the pairs even without a slope
        gaps = np.maximum(gaps - 2 * np.sqrt(by_chance + by_chance[:, self._owners]), 0)
        blurs = (c.BLUR * np.sqrt(pools.blurs @ slopes.strengths).T + gaps)[..., np.newaxis]
        shared = (offsets * errors.T[:, np.newaxis]) @ offsets.T + blurs * blurs.mT
        grades = np.arange(c.ROUGHNESS_GRADES).reshape(-1, 1, 1)
        own = c.LEAST_ROUGHNESS * c.ROUGHNESS_RATIO**grades * shared.diagonal(axis1=1, axis2=2)
        own += by_chance + c.TINY
        inverse = np.linalg.inv(
            shared * c.BENDING_RATIO ** grades[..., np.newaxis]
            + own[..., np.newaxis] * np.eye(len(offsets))
        )
        totals = inverse.sum(axis=(2, 3))
        means = (inverse.sum(axis=3) * seen).sum(axis=2) / totals
        residuals = seen - means[..., np.newaxis]
        pulls = np.einsum("gmij,gmj->gmi", inverse, residuals)
        deviances = (pulls * residuals).sum(axis=2) - np.linalg.slogdet(inverse)[1] + np.log(totals)
        best = np.argmin(deviances + 2 * grades[..., 0], axis=0), np.arange(len(seen))
        corrected = slopes.values + errors * c.BENDING_RATIO ** best[0] * (
            offsets.T @ pulls[best].T
        )
        return Level(means[best], totals[best] ** -0.5, corrected @ slopes.span)
