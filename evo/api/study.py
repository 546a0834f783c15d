"""`evo.Study`: a study whose games are played by the caller, in any process and on any day."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evo.adapters.functions import Wanted, checked_metrics
from evo.adapters.player import BadGame
from evo.api.arguments import config_at, config_of
from evo.config import Config, load_config
from evo.core.errors import InputError
from evo.storage import Run
from evo.storage.files import locked, new_folder
from evo.storage.handouts import Handouts
from evo.storage.run import CONFIG
from evo.study.plan import Plan
from evo.study.recorded import RecordedStudy
from evo.study.resuming import continuing, open_journal

PATIENCE = 120.0  # seconds to wait for another process that is using the folder


@dataclass(frozen=True)
class AskedGame:
    """A game to play with these `params` and this `seed`. Tell its result under its `id`."""

    id: int
    params: dict[str, Any]
    seed: int


class Study:
    """A study in `folder`. Every call locks the folder, and leaves all that it did on the disk.

    The keywords are a config's keys, alone or on top of a `config` file. With neither, an existing
    study is opened. Otherwise a new one is made, or the existing one goes on with the changes.
    """

    def __init__(
        self,
        folder: Path | str | None = None,
        config: Path | str | Config | None = None,
        **keys: Any,
    ) -> None:
        self._study: RecordedStudy | None = None
        self._objects: Mapping[str, Any] = {}
        self._config_text = b""
        if folder and not (config or keys):
            self.folder = Run(folder).folder
            return
        if isinstance(config, Path | str):
            config = config_at(config, keys)
        elif not isinstance(config, Config | None):
            raise InputError("config: expected a config file; give keys by name, as parameters=...")
        name = Path("runs", Path(config.source.name).stem if config else "study")
        with new_folder(Path(folder) if folder else None, name, PATIENCE) as self.folder:
            stored = Run(self.folder).config if (self.folder / CONFIG).exists() else None
            config = config or config_of(keys, "Study", stored)
            study = self._open(continuing(config, stored) if stored else config)
            if not study.journal.has_result:
                study.advance()  # a tuner may still refuse
            study.journal.log_now()
            self._study, self._objects = study, config.objects
            self._config_text = (self.folder / CONFIG).read_bytes()

    @property
    def done(self) -> bool:
        """Whether the test is over, so that `evo.load(folder)` has the result."""
        return Run(self.folder).is_finished

    def ask(self, games: int = 1, again: bool = False) -> list[AskedGame]:
        """Up to so many games to play; none while the study waits for results, or is done.

        When there is nothing else to play, games that are overdue are handed out again. With
        `again`, all games that have not been told count as overdue, and they come first.
        """
        if isinstance(games, bool) or not isinstance(games, int | np.integer) or games < 1:
            raise InputError(f"games: expected a whole number of 1 or more, got {games!r}")
        with self._opened() as study:
            if self.done:
                return []
            study.advance()
            ids = self._handouts.out()[:games] if again else []
            while len(ids) < games and (chunk := study.ask(games - len(ids))):
                ids += (chunk.block.id + chunk.positions).tolist()
            ids = ids or self._handouts.overdue(study.plan.config.timeout)[:games]
            study.journal.log_now()
            self._handouts.add(ids)
            return [_game(study, id) for id in ids]

    def tell(self, id: int, result: Any) -> None:
        """Enter a game's result: a mapping of metrics, or a number for the objective's metric."""
        self._enter(id, result, None)

    def fail(self, id: int, reason: str = "") -> None:
        """Enter that a game failed and has no score. The search steers clear of its values."""
        self._enter(id, None, str(reason)[:200] or "no reason was given")

    def _enter(self, id: int, result: Any, failure: str | None) -> None:
        if isinstance(id, bool) or not isinstance(id, int | np.integer):
            raise InputError(f"id: expected the whole number that came with the game, got {id!r}")
        with self._opened() as study:
            self._handouts.check(int(id))
            wanted = Wanted(study.plan.objective.reported, study.plan.objective.optional)
            try:
                metrics = {} if failure else checked_metrics(_named(result, wanted), wanted)
            except BadGame as problem:
                raise InputError(f"game {id}: {problem}\nNothing was saved.") from None
            self._handouts.tell(int(id), metrics, failure)
            if not self.done:
                if not study.table.open and study.table.after_search():
                    study.advance()  # so that the last game of the test brings the result
                study.journal.log_now()

    def __repr__(self) -> str:
        return f"evo.Study({str(self.folder)!r})"

    def _open(self, config: Config) -> RecordedStudy:
        if config.time_limit:
            problem = "you play the games, so you keep the time; remove this, and give a budget"
            raise config.source.error(("time_limit",), problem)
        if config.opponent is not None:
            raise config.source.error(("opponent",), "a two-player game needs evo.run or evo.tune")
        journal = open_journal("run", self.folder, Plan.of(config).config.with_parallel(workers=1))
        self._handouts = Handouts(self.folder, journal.log.table)
        return RecordedStudy(journal, {})

    @contextmanager
    def _opened(self) -> Iterator[RecordedStudy]:
        """The study, locked and up to date with what other processes have done."""
        with locked(self.folder, PATIENCE):
            study, self._study = self._study, None  # after an error, it is read from the folder
            text = (self.folder / CONFIG).read_bytes()
            if not study or text != self._config_text:
                study = self._open(load_config(self.folder / CONFIG, objects=self._objects))
            closing = study.table.after_search()
            study.journal.log.catch_up()
            self._handouts.catch_up()
            if closing != study.table.after_search():  # another process chose what to test
                study = RecordedStudy(study.journal, {})
            yield study
            self._study, self._config_text = study, text


def _named(result: Any, wanted: Wanted) -> Mapping[str, Any]:
    """A bare number is the objective's metric, or else the only required one."""
    if isinstance(result, Mapping):
        return result
    if result is None or (wanted.names[0] in wanted.optional and len(wanted.names) > 1):
        raise BadGame(f"expected {', '.join(wanted.names)} by name, got {result!r:.300}")
    return {wanted.names[0]: result}


def _game(study: RecordedStudy, id: int) -> AskedGame:
    block, position = study.table.locate(id)
    one = block.request.take(np.array([position]))
    config, label = study.plan.config, None if one.scenarios is None else one.scenarios.item()
    scenario = (config.scenarios | config.test_scenarios).get(label or "", {})
    params = copy.deepcopy(config.fixed | scenario) | one.settings()[0]
    return AskedGame(id, params, one.seeds.item())
