"""Reading what format 1 wrote differently. Its `evaluations.jsonl` is valid in format 2."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evo.problem.table import Games, Request, Table
from evo.storage.files import read_json
from evo.storage.lines import LOG, PENDING, LineReader, block_from


def add_pending(table: Table, parts: Sequence[tuple[list[int], Games]]) -> None:
    """Add the lines of a `pending.jsonl`, each given with its games' places in their batch.

    They hold only the finished games, one to a row, and not the batch that was asked for. So they
    become blocks of their own. The new race or test copies the games of an abandoned one.
    """
    for key, same in itertools.groupby(parts, lambda p: (p[1].request.phase, p[1].request.batch)):
        _add_batch(table, key, list(same))


def _add_batch(table: Table, key: tuple[str, int], parts: list[tuple[list[int], Games]]) -> None:
    logged = {
        game
        for block in table.blocks
        if (block.request.phase, block.request.batch) == key
        for game in _games_in(block.request)
    }
    games = sorted(
        (place, game[0], number, row)
        for number, (places, part) in enumerate(parts)
        for row, (place, game) in enumerate(zip(places, _games_in(part.request), strict=True))
        if game not in logged  # a crash can leave them in both files
    )
    for _, same_setting in itertools.groupby(games, key=lambda game: game[1]):
        singles = [parts[number][1].take(np.array([row])) for *_, number, row in same_setting]
        one, seeds = singles[0].request, np.hstack([each.request.seeds for each in singles])
        block = Games(Request(one.phase, one.batch, one.values, seeds, one.fixed))
        block.abandoned = one.phase != "search"
        for position, single in enumerate(singles):
            block.fill(np.array([position]), single)
        table.add(block)


def compared_runs(folder: Path) -> Iterator[tuple[dict[str, Any], Games]]:
    """A comparison's finished runs, which kept only a summary and their answers' test games."""
    for test in LineReader(folder / LOG).read():
        if (summary := folder / "runs" / f"{test.request.batch}.json").exists():
            yield read_json(summary), test


def add_compared_search(folder: Path, table: Table, limit: int | None) -> None:
    """Add to a compared study's table what its unfinished run had played, up to `limit` games."""
    old = folder.parents[1] / "unfinished" / folder.name
    have, games, earlier = table.searched, 0, Table(LineReader(old / LOG).read())
    pending = LineReader(old / PENDING).read(lambda fields: (fields["places"], block_from(fields)))
    add_pending(earlier, list(pending))
    for block in earlier.blocks:
        games += len(block) * (block.request.phase == "search")
        if have < games <= (limit or 0) and block.request.phase != "test":
            table.add(block)


def _games_in(request: Request) -> list[tuple[str, int]]:
    pairs = zip(map(repr, request.settings()), request.seeds.tolist(), strict=True)
    return [(setting, seed) for setting, seeds in pairs for seed in seeds]
