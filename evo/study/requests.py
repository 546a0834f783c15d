"""The seeds, scenarios and seats of the games that a phase asks for."""

import numpy as np

from evo.config import Config
from evo.core.arrays import Columns, Ints
from evo.problem.matches import in_pairs, seat_columns
from evo.problem.scenarios import in_rounds, scenarios_of
from evo.problem.seeds import Phase, Seeds
from evo.problem.table import Request


def numbered_games(
    config: Config,
    seeds: Seeds,
    phase: Phase,
    batch: int,
    values: Columns,
    numbers: Ints,
    rivals: Columns | None = None,
) -> Request:
    """The games with these numbers (n, games). With two players, each two make a pair."""
    numbers = numbers[:, :: config.seats] // config.seats
    scenarios = scenarios_of(list(config.scenarios), numbers)
    request = Request(phase, batch, values, seeds.at(phase, numbers), scenarios=scenarios)
    if config.opponent is None:
        return request
    return in_pairs(request, rivals or seat_columns(config.opponent, config.parameters))


def shared_games(
    config: Config,
    seeds: Seeds,
    batch: int,
    values: Columns,
    labels: list[str],
    games: int,
    first: int,
    opponent: Columns | None = None,
) -> Request:
    """So many test games for each setting, in these scenarios, from the seed at index `first`."""
    count = max(map(len, values.values()), default=1)
    if config.opponent is None:
        shared = seeds.shared("test", count, games // (len(labels) or 1), first)
        shared, scenarios = in_rounds(labels, shared)
        return Request("test", batch, values, shared, scenarios=scenarios)
    shared = seeds.shared("test", count, games // 2, first)
    turns = np.tile(first + np.arange(games // 2), (count, 1))
    openings = np.array(labels, dtype=object)[turns % len(labels)] if labels else None
    opponent = seat_columns(config.opponent, config.parameters) if opponent is None else opponent
    return in_pairs(Request("test", batch, values, shared, scenarios=openings), opponent)
