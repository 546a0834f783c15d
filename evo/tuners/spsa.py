"""Simultaneous perturbation stochastic approximation, with the schedule of Stockfish's fishtest.

An iteration plays one mirrored pair, theta + c flip and theta - c flip, and then adds
R c result flip to theta. In iteration k of N, as in fishtest's `spsa_workflow.py`:

    c = c_end (N / k)^gamma
    a = r_end c_end² ((A N + N) / (A N + k))^alpha
    R = a / c²

R has no unit, so these hold in the unit cube just as in the parameters' own units.
"""

import math
from collections import deque
from collections.abc import Generator, Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter

from evo.core.arrays import Floats
from evo.core.errors import InputError, suggest
from evo.core.section import MAX_BATCH, MAX_GAMES, Count, Integer, Real
from evo.problem.parameters import Float
from evo.problem.space import Space
from evo.tuners.base import Batch, Options, Scores, Search, Tuner
from evo.tuners.preferences import Preferences

# These are heuristics, tried on noisy quadratic games of 1 to 500 numbers.
C_END = 0.1  # as a share of each range
GAIN = 0.7  # r_end, times the root of the number of steps that must add up to one answer
SHORTEST_PLAN = 200  # iterations, where there is no horizon
SCALE_PAIRS, LEVEL_PAIRS = 100, 16  # the latest, which give the results' size and the mean metrics
RECENCY = 4  # the running average of theta weighs iteration k as k to the power of 3


def _one_or_by_name(one: Any, each: Any) -> BeforeValidator:
    def read(written: Any) -> Any:
        kind = dict[str, each] if isinstance(written, Mapping) else one
        return TypeAdapter(kind).validate_python(written)

    return BeforeValidator(read)


Positive = Annotated[Real, Field(gt=0)]
Share = Annotated[Real, Field(gt=0, le=1)]
Rate = Annotated[Real, Field(ge=0, le=1e6)]
Exponent = Annotated[Real, Field(ge=0, le=1)]


class SPSAOptions(Options):
    iterations: Annotated[Integer, Field(ge=1, le=MAX_GAMES)] | None = None
    """How many pairs to play. Left out, the schedule is planned over the horizon."""
    games: Annotated[Count, Field(le=MAX_BATCH // 2)] = 1
    """Games for each side of a pair."""
    c_end: Annotated[Any, _one_or_by_name(Share, Positive)] = C_END
    """The last perturbation: a share of each range, or by name in the parameter's own units."""
    r_end: Annotated[Any, _one_or_by_name(Rate | None, Rate)] = None
    """The last learning rate: one for all, or by name."""
    A: Rate = 0.1
    """The stability constant, as a share of the iterations."""
    alpha: Exponent = 0.602
    gamma: Exponent = 0.101
    scale: Annotated[Real, Field(ge=1e-100)] | None = None
    """The difference in fitness that is a result of 1. Left out, the recent root mean square."""

    @property
    def ends(self) -> bool:
        return self.iterations is not None

    def planned_games(self, space: Space) -> int | None:
        return self.iterations and 2 * self.games * self.iterations


class SPSA(Tuner[SPSAOptions]):
    """It recommends the running average of theta, and theta itself."""

    options_type = SPSAOptions
    pooled_finalists = False  # each point is played once, and lies off to one side
    plays_itself = True

    def search(self) -> Search:
        options, space = self.options, self.space
        self._theta, done = self._start()
        self._average = self._theta.copy()
        self._preferences = Preferences(space, self.problem.starts[:1])
        self._log_ints = [
            (p, space.span(name))
            for name, p in space.parameters.items()
            if isinstance(p, Float) and p.log and p.levels > 1
        ]
        width = math.ceil(self.problem.parallel / self._games)
        self._differences: deque[float] = deque(maxlen=max(SCALE_PAIRS, width))
        self._levels: deque[Floats] = deque(maxlen=max(LEVEL_PAIRS, width))
        c_end, given_r_end = self._c_end(), self._by_axis("r_end")
        first, last = done, options.iterations or math.inf
        while done < last:
            k = done + 1 + np.arange(min(width, last - done))[:, np.newaxis]
            planned = self._planned(done + width)
            # Few pairs, many numbers and wide batches all call for shorter steps.
            usual_r_end = GAIN / math.sqrt(planned + space.dimensions + width**2)
            r_end = np.where(np.isnan(given_r_end), usual_r_end, given_r_end)
            c, rate = schedule(options, k, planned)
            yield from self._iterate(c * c_end, rate * r_end)
            done += len(k)
            weight = min(1.0, RECENCY * len(k) / (done - first))
            self._average += weight * (self._theta - self._average)

    @property
    def _games(self) -> int:
        """Those that an iteration asks for. In a match, its two sides share them."""
        return self.options.games * (1 if self.problem.is_match else 2)

    def recommend(self) -> Floats:
        return self._preferences.favourites(np.array([self._average, self._theta]))

    def _iterate(self, c: Floats, rate: Floats) -> Search:
        """Play a pair for each row of c and R (pairs, dimensions), and take all their steps."""
        half = self._level_widths() / 2
        c = np.maximum(c, half)  # so that the two sides of a pair get different values
        flips = self.rng.choice([-1.0, 1.0], c.shape)
        centres = self._theta + half * self.rng.uniform(-1, 1, c.shape)  # stochastic rounding
        plus, minus = (
            self._preferences.drawn(np.clip(centres + side * c * flips, 0, 1), self.rng)
            for side in (1, -1)
        )
        results = yield from self._play_pairs(plus, minus)
        pulls = rate * results[:, np.newaxis] * (self.space.active(plus) | self.space.active(minus))
        self._theta = np.clip(self._theta + (pulls * c * flips).sum(axis=0), half, 1 - half)
        self._preferences.update(plus, minus, pulls)

    def _play_pairs(self, plus: Floats, minus: Floats) -> Generator[Batch, Scores, Floats]:
        """(pairs,) the results: by how much each `plus` beat its `minus`, on seeds they share."""
        seeds = self.batch(plus, self.options.games).seeds
        if self.problem.is_match:
            differences = 2 * (yield Batch(plus, seeds, minus)).fitness - 1
        else:
            points = np.stack([plus, minus], axis=1).reshape(-1, self.space.dimensions)
            means = (yield Batch(points, seeds.repeat(2, axis=0))).games.mean(axis=1)
            differences = self._difference(means[::2], means[1::2])
        self._differences.extend(differences.tolist())
        root_mean_square = math.hypot(*self._differences) / math.sqrt(len(self._differences))
        return np.asarray(differences / (self.options.scale or root_mean_square or 1.0))

    def _difference(self, plus: Floats, minus: Floats) -> Floats:
        """(pairs,) the difference in fitness, from each side's metrics (pairs, metrics).

        A target is for the mean, and how far one game misses it says little about that: a win is
        nearer than a loss to any rate above a half. So each pair is moved to the others' level.
        """
        if self.objective.goals[0].target:
            middles = (plus + minus) / 2
            self._levels.extend(middles)
            if others := len(self._levels) - 1:
                shifts = (np.sum(self._levels, axis=0) - middles) / others - middles
                plus, minus = plus + shifts, minus + shifts
        return self.objective.fitness(plus) - self.objective.fitness(minus)

    def _start(self) -> tuple[Floats, int]:
        """The first theta, and how many iterations the run's earlier games count as."""
        starts, batches = self.problem.starts, self.problem.batches
        own = self.problem.known[-batches:] if batches else []
        theta = starts[0].copy() if len(starts) else np.full(self.space.dimensions, 0.5)
        for scores in own[-2:]:  # the last may have been cut short
            seeds = scores.seeds[:, 0]
            is_mirrored = np.array_equal(seeds[::2], seeds[1::2]) and 2 * len(set(seeds)) == len(
                seeds
            )
            if is_mirrored or self.problem.is_match:
                theta = scores.points.mean(axis=0)  # mirrored pairs lie around the old theta
        return theta, sum(scores.seeds.size for scores in own) // self._games

    def _planned(self, reached: int) -> float:
        """N. With no end in sight, the run is always taken to be half over."""
        if self.options.iterations:
            return self.options.iterations
        if self.horizon:
            return max(self.horizon // self._games, 1)
        return max(SHORTEST_PLAN, 2 * reached)

    def _level_widths(self) -> Floats:
        """(dimensions,) how much of the unit interval the value at theta takes; 0 if continuous."""
        levels = self.space.levels
        widths = np.where(levels > 0, 1 / np.maximum(levels, 1), 0.0)
        for parameter, span in self._log_ints:
            values = parameter.decode(self._theta[span])
            widths[span] = parameter.encode(values + 0.5) - parameter.encode(values - 0.5)
        return widths

    def _c_end(self) -> Floats:
        """(dimensions,) as shares of the ranges. On a log scale, it is measured at the start."""
        given = self._by_axis("c_end")
        if not isinstance(self.options.c_end, dict):
            return given
        shares = np.full(len(given), C_END)
        for axis in np.flatnonzero(~np.isnan(given)).tolist():
            if not isinstance(parameter := self.space.scalars[axis], Float):
                label = self.space.labels[axis]
                raise InputError(f"c_end: {label} is a {parameter.type}, with no units; remove it")
            ends = parameter.decode(self._theta[[axis]]) + np.array([0, given[axis]])
            shares[axis] = np.ptp(parameter.encode(ends))
        return shares

    def _by_axis(self, option: str) -> Floats:
        """(dimensions,) an option that is one number or a mapping; NaN where it is not given."""
        space, given = self.space, getattr(self.options, option)
        if not isinstance(given, dict):
            return np.full(space.dimensions, given, dtype=float)
        places: dict[str, int | slice] = {label: axis for axis, label in enumerate(space.labels)}
        places |= space.axes
        values = np.full(space.dimensions, np.nan)
        for name in sorted(given, key=lambda name: name not in space.axes):  # items after vectors
            if name not in places:
                raise InputError(
                    f"{option}: there is no parameter '{name}'; {suggest(name, places)}"
                )
            values[places[name]] = given[name]
        return values


def schedule(options: SPSAOptions, k: Any, planned: float) -> tuple[Floats, Floats]:
    """c / c_end and R / r_end in the iterations k, which count from 1. Both are 1 at `planned`."""
    c = (planned / k) ** options.gamma
    a = ((options.A * planned + planned) / (options.A * planned + k)) ** options.alpha
    return c, a / c**2
