"""The search for the least change."""

import copy
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.bands import Bands
from evo.tuners.auto.base import BaseSearch
from evo.tuners.auto.failures import Failures
from evo.tuners.auto.least_change.levels import Level, Levels
from evo.tuners.auto.least_change.levers import Levers
from evo.tuners.auto.least_change.program import Program
from evo.tuners.auto.least_change.slopes import Slopes
from evo.tuners.auto.least_change.trust_region import TrustRegion
from evo.tuners.auto.rows import Rows
from evo.tuners.base import Batch, Scores


class ChangeSearch(BaseSearch):
    """Plays its centre for the means, and mirrored pairs about it for the slopes.

    The centre begins at the defaults, and moves to the least change that those two promise.
    """

    def _begin(self, known: Sequence[Scores]) -> None:
        space, aim, starts = self._space, self._aim, self._starts
        assert aim.change
        self._levers = levers = Levers(space, aim.change)
        self._region, self._slopes = TrustRegion(levers), Slopes(len(levers), aim.metrics, c.NEARBY)
        self._overall = Slopes(len(levers), aim.metrics)  # over all pairs: it tells what is idle
        self._centre = levers.moves(starts)[0] if known and len(starts) else np.zeros(len(levers))
        self._before, self._failures = self._centre, Failures(len(levers))
        self._told: list[Rows] = []
        self._has_news = self._is_lost = False
        self.tell(known)

    def tell(self, told: Sequence[Scores]) -> None:
        for scores in told:
            moved = replace(scores, points=self._levers.moves(scores.points))
            self._told.append(Rows.of(self._failures.taken_from(moved)))
            self._has_news = True

    def ask(self, pending: Floats) -> Batch:
        """The centre comes first, so that its games are told before the next step."""
        budget, progress = self._budget, self._budget.progress
        if self._has_news and (levels := self._fit()):
            self._advance(levels, progress)
        size = min(max(budget.own / c.CHANGE_BATCHES, budget.parallel / 2, 4), c.LARGEST_BATCH)
        share = np.interp(progress, [c.PAIRS_FADE, c.PAIRS_END], [c.MOST_PAIRED, c.LEAST_PAIRED])
        paired = size * max(share, c.LOST_PAIRED * self._is_lost) / 2
        games = math.ceil(paired / max(len(self._levers), c.LEAST_PAIRS))
        pairs = math.ceil(paired / games)
        alone = max(round(size / games) - 2 * pairs, 2)
        about = self._failures.fenced(
            self._centre + self._region.pairs(pairs, self._rng), self._rng
        )
        moves = np.vstack([np.tile(self._centre, (alone, 1)), about])
        groups = np.concatenate([np.arange(alone), alone + np.arange(pairs).repeat(2)])
        return budget.batch(self._levers.points(moves), groups, games)

    def recommend(self) -> Floats:
        """The best centre so far. Only if that misses a band does it trust a step to a new one."""
        levers, last = self._levers, copy.deepcopy(self, {id(self._space): self._space})
        if not self._told or not (levels := last._fit()):
            return levers.points(self._centre[np.newaxis])
        program = last._advance(levels, 1.0)
        is_needed = last._is_shown | levers.limits(last._centre)[0].any(axis=0)
        options = levers.nearest(np.vstack([levels.centres, last._centre]) * is_needed)
        found = [levels.at(moves, last._slopes) for moves in options]
        costs = np.array(list(map(program.cost, options, found)))
        costs[list(map(self._failures.strike, options))] = np.inf
        best, (low, high) = np.argmin(costs[:-1]), self._aim.limits
        if ((found[best].means < low) | (found[best].means > high)).any():
            best = np.argmin(costs)
        return levers.points(options[[best]])

    @property
    def _is_shown(self) -> Bools:
        return self._slopes.is_shown | self._overall.is_shown

    def _fit(self) -> Levels:
        self._told, self._has_news = [rows := Rows.joined(self._told)], False
        _, groups, sizes = np.unique(rows.groups, return_inverse=True, return_counts=True)
        paired = rows[sizes[groups] > 1]
        levels = Levels(rows[sizes[groups] == 1], paired)
        if levels and paired and self._levers:
            for slopes in (self._slopes, self._overall):
                slopes.fit(paired, self._centre, self._region.widths, levels.noise)
        return levels

    def _advance(self, levels: Levels, progress: float) -> Program:
        """Move the centre. In time, a lever without a shown effect counts for nothing."""
        levers, region = self._levers, self._region
        level, bands = self._review(levels, progress)
        counts = (self._is_shown | (progress < c.IDLE_FROM))[:, np.newaxis]
        reach = np.maximum(region.reach, np.abs(self._centre) * ~counts[:, 0])
        doubts = (
            counts * self._slopes.doubts * np.interp(progress, [c.CARE_FROM, 1], [0, c.LAST_CARE])
        )
        ends = np.clip(self._centre + reach * [[-1], [1]], *self._failures.fences)
        level = level._replace(slopes=counts * level.slopes)
        program = Program(levers, bands, self._centre, level, ends, doubts)
        moves = program.solution()
        if self._is_lost and region.spans_the_ranges and not self._is_shown.any():
            moves = self._centre + region.pairs(1, self._rng)[0]  # as on a summit, with no slope
        self._before, self._centre = self._centre, levers.nearest(moves[np.newaxis])[0]
        return program

    def _review(self, levels: Levels, progress: float) -> tuple[Level, Bands]:
        """Judge the last step, and take it back if it did harm. Gives what is known there.

        The margins allow for the games that are still to come.
        """
        places, noise = (self._centre, self._before, 0 * self._centre), levels.noise
        level, before, first = (levels.at(moves, self._slopes) for moves in places)
        to_come = (1 - progress) * self._budget.own / 2
        doubts = (level.doubts**-2 + to_come / (noise**2 + c.TINY)) ** -0.5
        bands = Bands.of(self._aim, noise, doubts, self._budget.own)
        misses, earlier, at_first = (bands.misses(each.means) for each in (level, before, first))
        by_chance = c.SURE * level.doubts / bands.margins
        misses -= np.clip(misses, -by_chance, by_chance)
        self._is_lost = bool((np.abs(misses) > 1).any())
        allowed = c.FUNNEL * max(1 - progress / c.CARE_FROM, 0) * math.hypot(*at_first)
        step, fails = self._centre - self._before, self._failures.strike(self._centre)
        if not self._region.accepts(step, misses + np.where(fails, np.inf, 0), earlier, allowed):
            self._centre, level = self._before, before
        effects = (c.MISS_EFFECT * np.abs(at_first) + 1) * bands.margins
        effects = np.maximum(effects, c.NOISE_EFFECT * noise)
        self._region.resize(self._slopes.values, effects, not self._is_shown.any())
        return level, bands
