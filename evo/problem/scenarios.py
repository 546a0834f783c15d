"""Which scenario each game is played in. A round is one game in each scenario."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.core.arrays import Bools, Floats, Ints

_GOLDEN = (5**0.5 - 1) / 2


def scenarios_of(labels: Sequence[str], numbers: Ints) -> NDArray[Any] | None:
    """The scenarios of the games with these numbers; None if there are none.

    Each round begins at another one, or a tuner's rhythm might tie a setting to a few of them.
    """
    if not labels:
        return None
    rounds, places = np.divmod(numbers, len(labels))
    first = (rounds * _GOLDEN % 1 * len(labels)).astype(np.int64)
    return np.array(labels, dtype=object)[(places + first) % len(labels)]


def in_rounds(labels: Sequence[str], seeds: Ints) -> tuple[Ints, NDArray[Any] | None]:
    """The seeds and the scenarios (n, games) that play each of (n, rounds) seeds in all of them."""
    if not labels:
        return seeds, None
    return seeds.repeat(len(labels), axis=1), np.tile(np.array(labels, dtype=object), seeds.shape)


def round_means(games: Floats, size: int) -> Floats:
    """Independent numbers whose mean weighs all scenarios equally, from a test's games in order.

    A game that is NaN counts as its scenario's mean, and that scenario's other games are moved as
    much further out as keeps the mean's error right. A scenario without any game is left out.
    """
    table = games.reshape(-1, size)
    table = table[:, np.isfinite(table).any(axis=0)]
    known = np.isfinite(table)
    table, known = table[known.any(axis=1)], known[known.any(axis=1)]
    if not known.all():
        means = np.nanmean(table, axis=0)
        table = means + np.where(known, table - means, 0.0) / known.mean(axis=0)
    return table.mean(axis=1) if table.size else np.empty(0)


def reported_means(games: Floats, finished: Bools, size: int) -> Floats:
    """As `round_means`, but a `finished` game that is NaN has left the metric out, and has no part.

    Where rounds differ in how many games report it, the mean is a ratio of two means. Each round
    then gives its term of that ratio's linear expansion, so the error is still right.
    """
    is_reported = np.isfinite(games).reshape(-1, size)
    is_absent = finished.reshape(-1, size) & ~is_reported
    is_absent &= is_reported.any(axis=0) & is_reported.any(axis=1, keepdims=True)
    if not is_absent.any():
        return round_means(games, size)
    totals, counts = (
        round_means(np.where(is_absent, 0.0, each), size)
        for each in (games.reshape(-1, size), np.where(is_reported, 1.0, np.nan))
    )
    mean = totals.sum() / counts.sum()
    return np.asarray(mean + (totals - mean * counts) / counts.mean())
