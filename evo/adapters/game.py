"""A config's game: found, and checked as far as can be before anything is played."""

import copy
import os
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, chdir, nullcontext
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from evo.adapters.digests import digest
from evo.adapters.finding import find_game, takes_batches, takes_two
from evo.adapters.helpers import import_folders, imported_by, modules_of, named_in
from evo.adapters.private_folder import check_size
from evo.adapters.programs import SEATS, placeholders
from evo.adapters.revision import function_revision, game_files, installed_revision, is_code
from evo.adapters.spec import Command, GameSpec, Portable
from evo.config import Config, Program
from evo.config.schema import FUNCTION_PREFIX
from evo.core.arrays import rows
from evo.core.errors import InputError, suggest
from evo.problem.spelling import as_in


@dataclass(frozen=True)
class Game:
    """A game that is ready to be played.

    Attributes:
        module: where its optional extras are looked up: `METRICS`, `DEFAULTS`, `check`,
            `explain` and `RELEASES_GIL`. None for a program or a bare function.
        batched: whether it is a `play_batch`.
        is_match: whether it has two players.
    """

    config: Config
    source: str | Portable | Command
    module: ModuleType | None
    batched: bool
    is_match: bool

    @classmethod
    def find(cls, config: Config, function: Callable[..., Any] | None = None) -> "Game":
        """The config's game, or `function` in its place, with the config's values checked."""
        if function is not None:
            return cls(
                config, Portable(function), None, takes_batches(function), takes_two(function)
            )
        if config.game is None:
            mend = "add it, or play the games yourself with evo.ask and evo.tell"
            raise config.source.error(("game",), f"this key is required; {mend}")
        if isinstance(config.game, Program):
            return cls(config, _command(config, config.game), None, False, config.game.players == 2)
        try:
            if config.game.startswith(FUNCTION_PREFIX):
                raise InputError("this game was a function in Python; pass it to evo.tune again")
            with _within(config.folder):
                module, found = find_game(config.game, config.folder)
            game = cls(config, config.game, module, takes_batches(found), takes_two(found))
        except InputError as error:
            raise config.source.error(("game",), str(error)) from None
        game._check_metrics()
        return game

    @property
    def threadsafe(self) -> bool:
        return self.batched and bool(getattr(self.module, "RELEASES_GIL", False))

    @property
    def seeds_by_call(self) -> bool:
        """Whether it is a user's `play_batch`, which may seed one generator for each call."""
        return self.batched and not self.threadsafe

    def has_a_copy_here(self, plays_here: bool) -> bool:
        """Whether this process has imported the game for itself, and workers play another copy."""
        is_imported = isinstance(self.source, Portable) or bool(
            self.module and self.module.__spec__
        )
        return is_imported and not (self.threadsafe or self.config.private_folder or plays_here)

    @property
    def defaults(self) -> Mapping[str, Any]:
        """The values that the game says it supplies by itself."""
        return getattr(self.module, "DEFAULTS", {})

    @cached_property
    def files(self) -> list[str]:
        """The user's files that the game needs, as paths from the config's folder."""
        command = self.source.arguments if isinstance(self.source, Command) else []
        return game_files(self.config, self.module, command)

    @cached_property
    def helpers(self) -> list[str]:
        """Other files that the game imports or names, as paths from the config's folder."""
        folder = self.config.folder
        found = imported_by(self.modules, import_folders()) if self.modules else []
        found += named_in([*found, *(folder / name for name in self.files)], folder)
        return sorted({os.path.relpath(file, folder) for file in found} - set(self.files))

    @cached_property
    def modules(self) -> list[ModuleType]:
        """Those that a Python game is in or can see, as this process has them."""
        if isinstance(self.source, Portable):
            return modules_of(self.source.function)
        return [self.module] if self.module else []

    @cached_property
    def revision(self) -> dict[str, str]:
        """A digest for each part of the game, by name."""
        code = function_revision(self.source) if isinstance(self.source, Portable) else {}
        files = {name: digest([self.config.folder / name]) for name in self.files + self.helpers}
        return code | files | installed_revision(self.module, self.config.folder)

    @cached_property
    def stamp(self) -> dict[str, str]:
        """`revision` with the game's name, as a run's folder records it."""
        return {"game": str(self.config.written()["game"]), **self.revision}

    def spec(self, isolate: bool, echo: bool = False) -> GameSpec:
        """How workers open the game. With `isolate`, in a child process unless threads will do."""
        config, objective = self.config, self.config.make_objective()
        is_function = isinstance(self.source, Portable)
        code = [] if is_function else [f for f in self.files if is_code(config.folder / f)]
        must = config.timeout or config.private_folder or isinstance(self.source, Command)
        if config.private_folder:
            check_size(config.folder)
        return GameSpec(
            source=self.source,
            folder=None if is_function and not config.private_folder else config.folder,
            fixed=config.fixed,
            scenarios=config.scenarios | config.test_scenarios,
            needed=tuple(objective.reported),
            optional=tuple(objective.optional),
            timeout=config.timeout,
            batched=self.batched,
            threadsafe=self.threadsafe,
            isolated=bool(must) or (isolate and not self.threadsafe),
            code={name: self.revision[name] for name in code},
            private=(*self.files, *self.helpers) if config.private_folder else None,
            echo=echo,
        )

    def in_folder(self) -> AbstractContextManager[None]:
        """Work in the config's folder for a while, as the game's paths are relative to it."""
        return _within(self.config.folder)

    def check(
        self, values: Mapping[str, Any], at: tuple[str, ...], everywhere: bool = False
    ) -> None:
        """Let the game refuse the fixed values with these, which stand under `at` in the config.

        It is asked about the first scenario, or about each one if `everywhere`.
        """
        if not callable(check := getattr(self.module, "check", None)) or not self._declares():
            return
        config = self.config
        sections = {"scenarios": config.scenarios, "test_scenarios": config.test_scenarios}
        scenarios: dict[tuple[str, ...], Any]
        scenarios = {(key, n): v for key, each in sections.items() for n, v in each.items()}
        for place, scenario in list(scenarios.items())[: None if everywhere else 1] or [((), {})]:
            try:
                with self.in_folder():
                    check(copy.deepcopy({**config.fixed, **scenario, **values}))
            except ValueError as error:
                name, _, problem = str(error).partition(": ")
                for key, given in ((at, values), (place, scenario), (("fixed",), config.fixed)):
                    if name in given:
                        raise config.source.error((*key, name), problem) from None
                raise config.source.error(("game",), str(error)) from None

    def check_spelling(
        self, values: Mapping[str, Any], at: tuple[str, ...], cutoff: float = 0.85
    ) -> None:
        """A game may take any name, but one that is nearly a name in the config is a slip."""
        config = self.config
        known = [*config.parameters, *config.usual_values]
        for name in values.keys() - {*known, *self.defaults}:
            vector, bracket, _ = name.partition("[")
            if bracket and vector in config.parameters and (size := config.parameters[vector].size):
                problem = (
                    f"there is no such item; they run from {vector}[0] to {vector}[{size - 1}]"
                )
                raise config.source.error((*at, name), problem)
            if near := get_close_matches(name.lower(), known, n=1, cutoff=cutoff):
                problem = f"{suggest(name, near)} If it is meant, list it under fixed as well"
                raise config.source.error((*at, name), problem)

    def explain(self, values: Mapping[str, Any]) -> str | None:
        """The game's own guess at why every game scores the same, with these values."""
        if not callable(explain := getattr(self.module, "explain", None)) or not self._declares():
            return None
        with self.in_folder():
            return explain(copy.deepcopy({**self.config.usual_values, **values})) or None

    def check_space(self) -> None:
        """Let the game refuse each parameter's extremes, with the others at their first values."""
        parameters = self.config.parameters.items()
        extremes = {name: list(map(p.spread, p.extremes())) for name, p in parameters}
        first = {name: values[0] for name, values in extremes.items()}
        settings = [first, *({**first, n: v} for n, each in extremes.items() for v in each[1:])]
        if self.config.constraints and self._declares():
            space = self.config.make_space()
            legal = rows(space.decode(space.encode(space.columns(settings))))
            settings = [setting | moved for setting, moved in zip(settings, legal, strict=True)]
        for setting in settings:
            self.check(setting, ("parameters",), everywhere=setting is settings[0])

    def _declares(self) -> bool:
        """`check` is a common name, so it is ours only in a module that lists its `METRICS`."""
        return isinstance(getattr(self.module, "METRICS", None), tuple | list)

    def _check_metrics(self) -> None:
        for name in self.config.make_objective().reported if self._declares() else []:
            if as_in(known := vars(self.module)["METRICS"], name) not in known:
                problem = f"the game has no metric '{name}'; {suggest(name, known)}"
                key = ("require", name) if name in self.config.require else ("objective",)
                raise self.config.source.error(key, problem)


def _within(folder: Path) -> AbstractContextManager[None]:
    return chdir(folder) if folder.is_dir() else nullcontext()


def _command(config: Config, program: Program) -> Command:
    def refuse(problem: str) -> InputError:
        return config.source.error(("game", "command"), problem)

    first = program.command[0]
    has_folder = re.search(r"[/\\]", first)
    if not placeholders([first]) and not shutil.which(
        config.folder / first if has_folder else first
    ):
        here = f", or write ./{first}" if (config.folder / first).is_file() else ""
        raise refuse(f"'{first}' is not a program that can be run; check its path and mode{here}")
    sections = (config.settings, config.scenarios, config.test_scenarios)
    named = (name for section in sections for values in section.values() for name in values)
    varied = {*config.parameters, *config.sweep, *named}
    items, fixed = config.vector_items, {*config.fixed}
    if program.players == 2 and not program.lasting:  # each seat has its own values
        own = {*varied, *(config.opponent or {})} - {*config.usual_values}
        fixed |= {f"{seat}.{name}" for seat in SEATS for name in config.usual_values}
        varied = varied - own | {f"{seat}.{name}" for seat in SEATS for name in own}
        items = {f"{s}.{n}": (f"{s}.{v}", i) for s in SEATS for n, (v, i) in items.items()}
    varied |= items.keys()
    if "seed" in {*varied, *config.fixed} and not program.lasting:
        raise refuse("{seed} is the game's seed; give the value called 'seed' another name")
    used = placeholders(program.command)
    known = fixed if program.lasting else {*fixed, *varied, "seed"}
    # Within an inline script, braces are likelier the script's own than a misspelt name.
    meant = placeholders([word for word in program.command if len(word.split()) == 1])
    meant |= {
        name for name in used if get_close_matches(name, [*known, *varied, "seed"], cutoff=0.75)
    }
    vectors = {name for name, _ in items.values()}
    for name in sorted(meant - known):
        is_near = "." in name and get_close_matches(name, varied, cutoff=0.75)
        is_dotted = is_near or name.partition(".")[0] in SEATS
        if not (name.isidentifier() or is_dotted or name.partition("[")[0] in vectors):
            continue
        if program.players == 1 and name.partition(".")[0] in SEATS:
            raise refuse(f"{{{name}}} is for a two-player game; add players: 2")
        if program.lasting and name in {*varied, "seed"}:
            raise refuse(f"a lasting program reads {name} from its input; remove {{{name}}}")
        hint = f"{suggest(name, sorted(known))} (Write {{{{{name}}}}} for plain braces.)"
        raise refuse(f"there is no value for {{{name}}}; {hint}")
    used |= {items[name][0] for name in used & items.keys()}
    used |= {name.partition(".")[2] for name in used if name.partition(".")[0] in SEATS}
    if not program.lasting and (unused := sorted(varied - used - items.keys())):
        print(f"Note: the command has no {{{unused[0]}}}, so it never gets it.", file=sys.stderr)
    return Command(program.command, frozenset(varied), program.startup if program.lasting else None)
