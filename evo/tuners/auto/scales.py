"""The scale on which mean scores are modelled, and how noisy a game is on it."""

from typing import NamedTuple

import numpy as np

from evo.core.arrays import Floats
from evo.problem.objective import Objective
from evo.tuners.auto.rows import Rows

TINY = 1e-14
POOLED_GAMES = 20  # the weight of its peers' variance against a row's own


class Readings(NamedTuple):
    """Rows as the model sees them.

    Attributes:
        values: (rows, metrics).
        own: (rows,) the variance of the part of a game's noise that is the row's alone.
        shared: (rows,) the SD of the part that the rows of a group have in common.
    """

    values: Floats
    own: Floats
    shared: Floats


class Scale:
    """Noise is taken to vary smoothly with fitness. Higher is better, but for `Targets`.

    Args:
        values: (rows, metrics) the rows' means on this scale.
        slopes: how fast a value changes with the mean.
    """

    def __init__(self, rows: Rows, values: Floats, slopes: Floats | float) -> None:
        self.values = values
        self._freedom = rows.games - 1.0
        self._squares = (rows.squares * slopes**2).mean(axis=1)
        self._has_mates = rows.has_mates
        self._products = (rows.products * slopes**2).mean(axis=1)

    def fitness(self, values: Floats, margin: Floats | float = 0.0) -> Floats:
        """(...,) from values (..., metrics), each moved the wrong way by `margin`."""
        return (values - margin)[..., 0]

    def ucb(self, values: Floats, margin: Floats) -> Floats:
        """As `fitness`, with each value moved the right way."""
        return self.fitness(values, -margin)

    def plain(self, values: Floats, margin: Floats | float = 0.0) -> Floats:
        """As `fitness`, in units that do not depend on the rows."""
        return self.fitness(values, margin)

    def gaps(self, values: Floats, best: Floats) -> Floats:
        """(n,): how far values (n, metrics) fall short of `best` (metrics,)."""
        return np.maximum(best[0] - values[:, 0], 0.0)

    def read(self, fitted: Floats) -> Readings:
        """The rows, given a guess (rows, metrics) at their true values."""
        fitness = self.fitness(fitted)
        order = np.argsort(fitness, kind="stable")
        window = np.ones(max(len(order) // 4, min(len(order), 12)))
        squares = np.convolve(self._squares[order], window, "same")
        freedom = np.convolve(self._freedom[order], window, "same")
        usual = self._squares.sum() / self._freedom.sum() + TINY if freedom.any() else 0.5
        variances = (squares + 0.01 * usual) / (freedom + 0.01)
        self._curve = fitness[order], variances
        typical = self.variance(fitted)
        products = np.clip(self._products, -2 * self._squares, 2 * self._squares)  # wild mates
        self.correlation = self._correlation(self._squares / typical, products / typical)
        total = (POOLED_GAMES * typical + self._squares) / (POOLED_GAMES + self._freedom)
        # A seed adds the same to every row; what a noisier row has beyond that is its own.
        common = total if self.correlation > 0.9 else np.minimum(total, variances[-1])
        shared = np.full(len(total), np.sqrt(self.correlation * variances[-1]))
        return Readings(self.values, total - self.correlation * common + TINY, shared)

    def variance(self, values: Floats) -> Floats:
        """(n,): of one game, where the true values are these. Call `read` first."""
        return np.interp(self.fitness(values), *self._curve)

    def _correlation(self, squares: Floats, products: Floats) -> float:
        """Between two rows' games on one seed; a guess, until some row has played two."""
        paired = squares[self._has_mates].sum() or np.inf
        return float(np.clip(products.sum() / paired, 0.0, 1.0)) if squares.any() else 0.3


class Graded(Scale):
    """Scores as they are, but for the very poor, which would swamp the differences that matter.

    The unit is the step from the median row to the best tenth. More than `knee` units below the
    median, only the logarithm of the excess counts.
    """

    def __init__(self, rows: Rows, knee: float) -> None:
        self._median, high, highest = np.quantile(rows.means, [0.5, 0.9, 1.0])
        spread = max(high - self._median, 0.1 * (highest - self._median))
        self._unit = spread or rows.means.std() or 1.0
        values = (rows.means - self._median) / self._unit
        excess = np.maximum(-knee - values, 0.0)
        values = np.maximum(values, -knee) - np.log1p(excess)
        super().__init__(rows, values, 1 / (1 + excess) / self._unit)

    def plain(self, values: Floats, margin: Floats | float = 0.0) -> Floats:
        return self._median + self._unit * self.fitness(values, margin)


class Odds(Scale):
    """Log odds between the lowest score and the highest, for games that are often simply lost.

    Attributes:
        dispersion: the games' variance, as a part of what it would be if each were won or lost.
    """

    def __init__(self, rows: Rows) -> None:
        self._low, self._range = rows.lowest.min(), rows.highest.max() - rows.lowest.min()
        self._shares = (rows.means - self._low) / self._range
        games = rows.games[:, np.newaxis]
        usual = np.average(self._shares, weights=games)
        eased = (games * self._shares + 2 * usual) / (games + 2)
        super().__init__(rows, np.log(eased / (1 - eased)), 1 / self._range)
        most = (games * self._shares * (1 - self._shares)).sum()
        self.dispersion = (self._squares.sum() + 1e-3) / (most + 1e-3)
        self.correlation = min(self._correlation(self._squares, self._products), 0.98)

    def plain(self, values: Floats, margin: Floats | float = 0.0) -> Floats:
        return self._low + self._range * chance(self.fitness(values, margin))

    def read(self, fitted: Floats) -> Readings:
        """A step of iteratively reweighted least squares."""
        fitted = np.clip(fitted, -6.0, 6.0)
        chances, total = chance(fitted), self.variance(fitted)
        values = fitted + (self._shares - chances) / (chances * (1 - chances))
        return Readings(values, (1 - self.correlation) * total, np.sqrt(self.correlation * total))

    def variance(self, values: Floats) -> Floats:
        chances = chance(np.clip(values[:, 0], -6.0, 6.0))
        return self.dispersion / (chances * (1 - chances))


class Targets(Scale):
    """Each metric in proportion to its own noise, so that one model serves them all."""

    def __init__(self, rows: Rows, objective: Objective, units: Floats) -> None:
        self._objective = objective
        self._goals = np.array(list(objective.goals[0].aims.values()))
        middle, spread = np.median(rows.means, axis=0), rows.means.std(axis=0)
        noise = np.sqrt(rows.squares.sum(axis=0) / rows.games.sum())
        unit = np.maximum(noise, 0.1 * spread + TINY)
        unit *= np.sqrt(((spread / unit) ** 2).mean()) or 1.0
        self._middle, self._unit = middle * units, unit * units
        super().__init__(rows, (rows.means - middle) / unit, 1 / unit)

    def fitness(self, values: Floats, margin: Floats | float = 0.0) -> Floats:
        return self._objective.fitness(self._middle + self._unit * values, margin * self._unit)

    def ucb(self, values: Floats, margin: Floats) -> Floats:
        misses = np.abs((self._goals - self._middle) / self._unit - values)
        return self.fitness(values, -np.minimum(margin, misses))

    def gaps(self, values: Floats, best: Floats) -> Floats:
        return np.sqrt(((values - best) ** 2).mean(axis=1))


def scale_for(rows: Rows, objective: Objective, units: Floats, knee: float) -> Scale:
    """The scale that suits `rows`, whose scores are in `units` (metrics,)."""
    if objective.goals[0].target:
        return Targets(rows, objective, units)
    lost, games = rows.at_lowest[rows.lowest == rows.lowest.min()].sum(), rows.games.sum()
    if max(3, 0.05 * games) < lost < games and (odds := Odds(rows)).dispersion > 0.15:
        return odds
    return Graded(rows, knee)


def chance(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
