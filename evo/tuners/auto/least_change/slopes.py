"""How fast each metric changes with each lever, from settings that played the same seeds."""

import numpy as np
from scipy.special import softmax

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.rows import Rows


class Slopes:
    """A sparse regression, as in Kim, Wang, Carbonetto and Stephens (2024).

    A metric's slopes come from a mixture of normal laws, whose weights are learnt too. So a few
    strong levers stand out from the noise, and many weak ones are not lost.

    Args:
        nearby: a row counts half at this times the squared effect of a pair about the centre.

    Attributes:
        values, variances: (levers, metrics) the posterior's.
        is_shown: (levers,) whether it is seen to move a metric, or was once beyond any doubt.
        span: (metrics, metrics) a projection onto the ways in which they can change together.
    """

    def __init__(self, levers: int, metrics: int, nearby: float = np.inf) -> None:
        self.values, self.variances = np.zeros((2, levers, metrics))
        self.is_shown = self._is_proven = np.zeros(levers, dtype=bool)
        self._nearby, self.span = nearby, np.eye(metrics)

    @property
    def strengths(self) -> Floats:
        """(levers, metrics): the expected squares."""
        return self.values**2 + self.variances

    @property
    def doubts(self) -> Floats:
        """(levers, metrics): the SD of a prediction's error, for a move of 1."""
        return np.asarray(np.sqrt(self.variances + (c.BENDING * self.values) ** 2))

    def fit(self, rows: Rows, centre: Floats, widths: Floats, noise: Floats) -> None:
        """Fit the rows' differences from the others of their groups. Their points are moves.

        `widths` are those of the pairs about `centre`, and `noise` (metrics,) is a game's SD.
        """
        _, groups, sizes = np.unique(rows.groups, return_inverse=True, return_counts=True)
        both = np.hstack([rows.points, rows.means])
        totals = np.zeros((len(sizes), both.shape[1]))
        np.add.at(totals, groups, both)
        offsets, leads = np.hsplit(both - (totals / sizes[:, np.newaxis])[groups], [len(centre)])
        self.span = _span(leads)
        strengths = self.strengths + c.TINY
        effects, usual = (rows.points - centre) ** 2 @ strengths, widths**2 @ strengths
        nearness = 1 / (1 + (effects / (self._nearby * usual)) ** 4)
        variances = noise**2 / rows.games[:, np.newaxis] + c.BENDING**2 * usual
        limit = c.LEAD_CLIP * np.sqrt((nearness * leads**2).sum(axis=0) / nearness.sum(axis=0))
        leads = np.clip(leads, -limit, limit)
        self._regress(offsets, leads, nearness / variances, (1 - 1 / sizes[groups]) @ nearness)
        self.values = self.values @ self.span
        clearest = (np.abs(self.values) / np.sqrt(self.variances + c.TINY)).max(axis=1)
        self._is_proven = self._is_proven | (clearest > c.PROVEN)
        self.is_shown = self._is_proven | (clearest > c.SHOWN)

    def _regress(self, offsets: Floats, leads: Floats, weights: Floats, freedom: Floats) -> None:
        """Variational EM, one lever at a time, from the last fit."""
        precisions, columns = offsets.T**2 @ weights + c.TINY, offsets.T.copy()
        total = (weights * leads**2).sum(axis=0) + c.TINY
        scales = np.append(0, c.SLOPE_LADDER ** -np.arange(c.SLOPE_SCALES))
        priors = scales[:, np.newaxis] * total / np.median(precisions, axis=0)
        mixture, residuals = np.ones(priors.shape), leads - offsets @ self.values
        for _ in range(c.SWEEPS):
            misfit = (weights * residuals**2).sum(0) + (precisions * self.variances).sum(0)
            errors, logs = (misfit / freedom + c.TINY) / precisions, np.log(mixture)
            mixture = np.full(priors.shape, 1 / len(priors))
            for lever, column in enumerate(columns):
                before, spreads = self.values[lever].copy(), priors + errors[lever]
                seen = before + column @ (weights * residuals) / precisions[lever]
                odds = softmax(logs - (np.log(spreads) + seen**2 / spreads) / 2, axis=0)
                kept = priors / spreads
                self.values[lever] = mean = (odds * kept).sum(axis=0) * seen
                parts = kept * errors[lever] + (kept * seen - mean) ** 2
                self.variances[lever] = (odds * parts).sum(axis=0)
                residuals -= np.outer(column, mean - before)
                mixture += odds


def _span(leads: Floats) -> Floats:
    """Win shares keep their sum. Shrunken slopes forget that, and promise a gain to all sides."""
    if len(leads) < 4 * leads.shape[1]:
        return np.eye(leads.shape[1])
    return np.asarray(np.linalg.pinv(leads, c.NUDGE**2) @ leads)
