"""Games with limits, whose best setting within them is known. Each repeat draws another one."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.regret.task import Luck, rotation, vector

TOLERANCE = 0.01  # an answer that breaks a limit by a larger share of it is worthless


@dataclass
class Task:
    """Maximize the mean of `score` over a vector `x` in the unit cube.

    Attributes:
        means: each metric's true mean at points (n, size).
        noise: each one's SD, or None for a game that is won or lost.
        constraints: for each text, a function of the points and its least and greatest value.
    """

    size: int
    means: Callable
    noise: dict
    require: dict = field(default_factory=dict)
    constraints: dict = field(default_factory=dict)
    shared: float = 0.0
    objective = {"maximize": "score"}

    @property
    def parameters(self):
        return vector(self.size)

    @property
    def keys(self):
        return {"require": self.require, "constraints": list(self.constraints)}

    def play(self, values, seeds):
        luck, means = Luck(values["x"], seeds, self.shared), self.means(values["x"])
        return {
            name: luck.chance(means[name]) if sd is None else means[name] + sd * luck.normal()
            for name, sd in self.noise.items()
        }

    def excesses(self, x, means, tighter=0.0):
        """(n, ends): by what share of itself each end of a limit is passed."""
        limits = [(function(x), *ends) for function, *ends in self.constraints.values()]
        limits += [(means[n], band.get("min"), band.get("max")) for n, band in self.require.items()]
        return np.column_stack(
            [
                sign * (values - end) / abs(end) + tighter * (low != high)
                for values, low, high in limits
                for sign, end in ((-1, low), (1, high))
                if end is not None
            ]
        )

    def regret(self, x):
        """A worthless answer counts as a random setting would, on average."""
        x = np.reshape(x, (1, -1))
        if self.excesses(x, means := self.means(x)).max() > TOLERANCE:
            x = np.random.default_rng(0).random((2000, self.size))
            return float(np.abs(self.best - self.means(x)["score"]).mean())
        return max(float(self.best - means["score"][0]), 0.0)

    @cached_property
    def best(self):
        def room(x):
            return 1e-9 - self.excesses(x[None], self.means(x[None]))[0]

        found = [
            minimize(
                lambda x: -self.means(x[None])["score"][0],
                start,
                method="SLSQP",
                bounds=[(0, 1)] * self.size,
                constraints={"type": "ineq", "fun": room},
                options={"ftol": 1e-10, "maxiter": 300},
            )
            for start in np.random.default_rng(0).random((2 + 40 // self.size, self.size))
        ]
        return max(-each.fun for each in found if room(each.x).min() > -1e-6)


def hill(rng, size, low=0.55, high=0.9):
    """A tilted hill of height 10 whose sides flatten out, and the place of its top."""
    top, axes = rng.uniform(low, high, size), rotation(rng, size) * rng.uniform(0.6, 1.6, size)
    return lambda x: 10 / (1 + 6 / size * (((x - top) @ axes) ** 2).sum(axis=1)), top


def points_to_spend(rng, size=6):
    score, _ = hill(rng, size)
    limit = {f"sum(x) <= {size / 2}": (lambda x: x.sum(axis=1), None, size / 2)}
    return Task(size, lambda x: {"score": score(x)}, {"score": 3}, constraints=limit, shared=0.3)


def shares(rng, size=8):
    score, _ = hill(rng, size, 0.0, 0.45)
    limit = {"sum(x) == 1": (lambda x: x.sum(axis=1), 1, 1)}
    return Task(size, lambda x: {"score": score(x)}, {"score": 2}, constraints=limit)


def curved(rng):
    score, _ = hill(rng, 4)
    limits = {
        "x[0] * x[1] <= 0.2": (lambda x: x[:, 0] * x[:, 1], None, 0.2),
        "x[2] ** 2 + x[3] ** 2 <= 0.5": (lambda x: (x[:, 2:] ** 2).sum(axis=1), None, 0.5),
    }
    return Task(4, lambda x: {"score": score(x)}, {"score": 2}, constraints=limits)


def short_games(rng, size=5, noise=6):
    """The most fun in under 30 turns. The top of the hill takes about 40."""
    (score, top), weights = hill(rng, size), rng.dirichlet(np.ones(size))

    def means(x):
        return {"score": score(x), "turns": 40 * np.exp(1.2 * (x - top) @ weights)}

    return Task(size, means, {"score": 3, "turns": noise}, {"turns": {"max": 30}}, shared=0.2)


def fair_games(rng, size=8):
    """The most fun in a fair game of under 30 turns, with points to spend."""
    short, lean = short_games(rng, size), rng.normal(size=size) * 3 / np.sqrt(size)

    def means(x):
        return short.means(x) | {"win": expit(0.7 + (x - 0.5) @ lean)}

    require = short.require | {"win": {"min": 0.45, "max": 0.55}}
    limit = {"x[0] + x[1] <= 1": (lambda x: x[:, 0] + x[:, 1], None, 1)}
    return Task(size, means, short.noise | {"win": None}, require, limit)


def gramacy(rng):
    """The toy problem of Gramacy and others (2016), which has three local optima, with noise."""

    def means(x):
        a, b = x.T
        wave = a + 2 * b + np.sin(2 * np.pi * (a**2 - 2 * b)) / 2
        return {"score": -a - b, "wave": wave, "disc": a**2 + b**2}

    require = {"wave": {"min": 1.5}, "disc": {"max": 1.5}}
    return Task(2, means, dict.fromkeys(["score", "wave", "disc"], 0.3), require)


TASKS = {
    "points_to_spend": points_to_spend,
    "shares": shares,
    "curved": curved,
    "points_to_spend_24": partial(points_to_spend, size=24),
    "short_games": short_games,
    "fair_games": fair_games,
    "gramacy": gramacy,
    "short_games_60": partial(short_games, size=60),
}


def task_for(name, repeat):
    return TASKS[name](np.random.default_rng([zlib.crc32(name.encode()), repeat]))
