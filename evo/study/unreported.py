"""Stopping for a required metric that no game reports, and telling that from one that is rare.

Games on one seed often report the same metrics, so they count as one.
"""

from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from evo.core.errors import RunError, suggest
from evo.problem.objective import Source
from evo.problem.table import Games
from evo.storage.journal import Journal
from evo.study.text import listed

# Heuristics. A metric is compared with the unwanted ones of a like name, or else with all.
LIKENESS = 0.75
DUE = 6  # it is overdue once each of those has come up on so many seeds
SEEDS_IF_LIKE, SEEDS_IF_UNLIKE = (0, 2), (32, 5)  # the fewest in all, and for each scenario
PATIENCE = 4  # after a stop, the work goes on until it has so many times the seeds
GROWTH = 1.1  # of the games, from one look to the next


class Unreported:
    """Watches a folder's games until each metric that may be left out has come up."""

    def __init__(self, journal: Journal) -> None:
        self._journal, config = journal, journal.config
        self._objective = objective = config.make_objective()
        sources = {name: objective.sources.get(name, Source(name)) for name in config.require}
        self._missing = {
            n: each for n, each in sources.items() if each.metric in objective.optional
        }
        self._looked_at = 0

    def check(self, is_over: bool = False) -> None:
        """Raise a `RunError` if a metric is overdue, as any is once the work `is_over`."""
        table = self._journal.log.table
        played = len(table) - table.unfinished if self._missing else 0
        if played <= self._looked_at * GROWTH and not is_over:
            return
        self._looked_at = played
        for name, source in list(self._missing.items()):
            if any(np.isfinite(source.measured(block)).any() for block in table.blocks):
                del self._missing[name]
                continue
            seeds, reports = _seeds(table.blocks, source)
            if seeds and (is_over or self._is_overdue(source, seeds, reports)):
                self._journal.info["unreported_at"] = seeds
                self._journal.save()
                self._journal.write_info()
                raise self._error(name, sorted(reports), is_over)

    def _is_overdue(self, source: Source, seeds: int, reports: Counter[str]) -> bool:
        like = [
            name
            for name in reports.keys() - self._objective.reported
            if get_close_matches(source.metric.lower(), [name.lower()], cutoff=LIKENESS)
        ]
        fewest, for_each = SEEDS_IF_LIKE if like else SEEDS_IF_UNLIKE
        scenarios = 1 if source.scenario else len(self._journal.config.scenarios)
        earlier: int = self._journal.info.get("unreported_at", 0)
        is_enough = seeds >= max(fewest, for_each * scenarios, PATIENCE * earlier)
        return is_enough and all(reports[name] >= DUE for name in like or reports)

    def _error(self, name: str, reported: list[str], is_over: bool) -> RunError:
        journal, source = self._journal, self._missing[name]
        games = sum(int(source.finished(block).sum()) for block in journal.log.table.blocks)
        where = f" in {source.scenario}" if source.scenario else ""
        spare = [each for each in reported if each not in self._objective.reported]
        hint = suggest(source.metric, spare)
        problem = (
            f"none of {games:,} games{where} has reported the metric '{source.metric}'"
            f"{f'; {hint}' if hint.endswith('?') else '.'} "
            f"The game reports {listed(reported) if reported else 'no metric'}.\n"
            "Every game is saved. Correct the name and start again; a run can use these games, "
            f"with warm_start: {journal.folder}"
        )
        if not is_over:
            problem += "\nIf the name is right and the metric is rare, just go on with this work."
        return RunError(journal.config.source.error(("require", name), problem))


def _seeds(blocks: Sequence[Games], source: Source) -> tuple[int, Counter[str]]:
    """On how many seeds a game could have reported `source`, and on how many each metric was."""
    seeds: set[int] = set()
    reports: set[tuple[str, int]] = set()
    for block in blocks:
        keys, finished = block.request.keys, source.finished(block)
        seeds.update(keys[finished].tolist())
        for name, scores in block.metrics.items():
            reports.update((name, key) for key in keys[finished & np.isfinite(scores)].tolist())
    return len(seeds), Counter(name for name, _ in reports)
