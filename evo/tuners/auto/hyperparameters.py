"""The model's own hyperparameters: what is expected of them, and how they are learnt."""

import copy
import math
from typing import NamedTuple

import numpy as np

from evo.core.arrays import Floats


class Prior(NamedTuple):
    """A normal belief about a setting's logarithm, and its bounds."""

    usual: float
    sd: float
    least: float = -30.0
    most: float = 5.0


WHOLE_SPACE = {
    # The variance of each term of the kernel.
    "smooth": Prior(-1.0, 1.5, least=-5.0),
    "rough": Prior(-3.5, 2.0, least=-8.0),
    "linear": Prior(-1.5, 2.0),
    "product": Prior(-2.0, 2.0),
    "square": Prior(-1.5, 2.0),
    "bowl": Prior(-1.0, 2.0),
    # One over the smooth term's length.
    "frequency": Prior(1.0, 0.5, least=0.8),
    # Factors on the measured noise, and on the square of a row's gap to the best.
    "own": Prior(0.0, 1.0, least=-10.0),
    "shared": Prior(0.0, 1.0, least=-10.0),
    "misfit": Prior(-4.6, 1.5, least=-7.5, most=-1.0),
}
NAMES = list(WHOLE_SPACE)
TERMS = NAMES.index("frequency")


def near_a_peak(varied: int) -> dict[str, Prior]:
    """Near a peak a quadratic is expected; the more so the more parameters there are to fit."""
    return WHOLE_SPACE | {
        "smooth": Prior(0.5 - 1.6 * math.log(varied), 2.0),
        "rough": Prior(-7.0, 2.0),
        "frequency": Prior(1.5 - 0.45 * math.log(varied), 0.6, least=-2.0),
    }


class Hyperparameters:
    """The named values, and a relevance for each parameter. They carry over from fit to fit."""

    def __init__(self, priors: dict[str, Prior], dimensions: int) -> None:
        table = np.array([*priors.values(), *[Prior(0.0, 1.0, least=-5.0)] * dimensions])
        self._usual, self._sds, self._least, self._most = table.T
        self._logs = self._usual.copy()
        self._steps, self._signs = np.full(len(table), 0.2), np.zeros(len(table))

    def __getitem__(self, name: str) -> float:
        return math.exp(self._logs[NAMES.index(name)])

    @property
    def relevance(self) -> Floats:
        """(dimensions,), with a mean square of 1."""
        relevance = np.exp(self._logs[len(NAMES) :])
        return relevance / np.sqrt((relevance**2).mean())

    def roughened(self, variance: float) -> "Hyperparameters":
        """A copy that expects peaks of a set width, and is less sure which parameters matter."""
        hyper = copy.deepcopy(self)
        hyper._logs[NAMES.index("rough")] = math.log(self["rough"] + variance)
        hyper._logs[len(NAMES) :] *= 0.4
        hyper._logs[NAMES.index("frequency")] = 0.4
        return hyper

    def learn(self, named: dict[str, float], by_relevance: Floats) -> None:
        """Take a step of Rprop, given the log likelihood's derivative by each logarithm."""
        weights = self.relevance**2
        by_relevance = by_relevance - by_relevance.sum() * weights / weights.sum()
        gradient = np.concatenate([[named[name] for name in NAMES], by_relevance])
        signs = np.sign(gradient - self._pull())
        agreement = signs * self._signs
        self._steps *= np.select([agreement > 0, agreement < 0], [1.3, 0.5], 1.0)
        self._steps = np.clip(self._steps, 0.04, 0.6)
        self._signs = np.where(agreement < 0, 0.0, signs)
        self._logs = np.clip(self._logs + self._signs * self._steps, self._least, self._most)

    def _pull(self) -> Floats:
        """The priors' part. Their tails are heavy, so that a term or a parameter can vanish."""
        offsets, variances = self._logs - self._usual, self._sds**2
        relevances = offsets[len(NAMES) :]
        variances[len(NAMES) :] = 0.1 + (1.5 + relevances @ relevances) / (2 + len(relevances))
        pull = offsets / variances
        pull[:TERMS] = np.clip(pull[:TERMS], -0.7, 0.7)
        return pull
