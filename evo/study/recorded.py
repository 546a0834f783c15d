"""A study with a folder, which holds its games, its warm start and its result."""

from collections.abc import Callable, Mapping
from typing import Any

from evo.storage.files import csv_text
from evo.storage.history import Step, history
from evo.storage.journal import Journal
from evo.storage.run import HISTORY
from evo.study import warm_start
from evo.study.conclusion import conclusion
from evo.study.plan import Plan, default_values
from evo.study.schedule import Steps
from evo.study.study import Study
from evo.study.unreported import Unreported


class RecordedStudy(Study):
    """The study of a journal's config and table.

    Args:
        game_defaults: the values that the game supplies by itself.
        game_changed: for a warm start; see `warm_start.gather`.
        closing: is given the result before it is written, and gives further fields for it.
    """

    def __init__(
        self,
        journal: Journal,
        game_defaults: Mapping[str, Any],
        game_changed: warm_start.Check | None = None,
        closing: Callable[[Mapping[str, Any]], Mapping[str, Any]] = lambda _: {},
    ) -> None:
        self._closing, self._unreported = closing, Unreported(journal)
        self.journal, config = journal, journal.config
        warm = warm_start.WarmStart.stored_in(journal.folder)
        if config.warm_start and not warm.games:
            warm = warm_start.gather(config, game_defaults, game_changed)
            journal.files |= warm.files()
        defaults = default_values(config, game_defaults)
        super().__init__(
            Plan.of(config), journal.log.table, warm, defaults, lambda: journal.seconds
        )

    def advance(self) -> None:
        self._unreported.check()
        super().advance()

    def steps(self) -> Steps:
        result = yield from super().steps()
        self.write_result(result)
        return result

    def write_result(self, result: Mapping[str, Any]) -> None:
        self._unreported.check(is_over=True)
        result = {**result, **self._closing(result)}
        result = {"conclusion": conclusion(result, self.plan.objective), **result}
        self.journal.info["repeatable"] = self.is_repeatable
        steps = history(self.table.search, self.plan.objective)
        self.journal.finish(result, {HISTORY: csv_text([Step._fields, *steps])})
