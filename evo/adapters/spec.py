"""A game as it travels: all that a worker needs in order to play it."""

import os
import pickle
import uuid
from collections.abc import Callable, Mapping, MutableSequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import cloudpickle

from evo.adapters.digests import check_unchanged
from evo.adapters.finding import find_game, takes_batches
from evo.adapters.functions import Batched, OneByOne, Wanted
from evo.adapters.generators import generators_for
from evo.adapters.player import Player
from evo.adapters.programs import Lasting, OncePerGame
from evo.core.errors import InputError


class Portable:
    """A function that any pickler can carry, be it a closure or from a notebook."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    @cached_property
    def function(self) -> Callable[..., Any]:
        return pickle.loads(self.pickled)

    @cached_property
    def pickled(self) -> bytes:
        try:
            return cloudpickle.dumps(self.function)
        except Exception as error:
            raise InputError(
                f"the game cannot be sent to a worker process ({error}); create that object "
                "inside the function, or pass workers=1 and no timeout"
            ) from None

    def __getstate__(self) -> dict[str, bytes]:
        return {"pickled": self.pickled}


@dataclass(frozen=True)
class Command:
    """An external program. `startup` is None unless it lasts over many games."""

    arguments: list[str]
    names: frozenset[str]
    startup: float | None


@dataclass(frozen=True)
class GameSpec:
    """How to open a game.

    Attributes:
        source: a reference such as `my_game.py:play`, a function, or a program.
        folder: where the game is played; None to stay in the worker's own directory.
        needed: the metrics that each game must report as finite numbers.
        optional: those of them that it may also leave out.
        batched: the game is a `play_batch`.
        threadsafe: the game releases the GIL and draws on no global generator.
        isolated: play in a child process, whose crash, hang or chatter does no harm.
        code: the digest that each of the user's code files had when the run began.
        private: unless it is None, each worker plays in its own copy of `folder` and these files.
        hash_seed: for an isolated game, in place of the usual `PYTHONHASHSEED`.
        echo: pass what an isolated game prints on to stderr; otherwise only a failure shows it.
        key: tells this opening of the game from any other.
    """

    source: str | Portable | Command
    folder: Path | None
    fixed: Mapping[str, Any]
    scenarios: Mapping[str, Mapping[str, Any]]
    needed: tuple[str, ...]
    optional: tuple[str, ...]
    timeout: float | None
    batched: bool
    threadsafe: bool
    isolated: bool
    code: Mapping[str, str] = field(default_factory=dict)
    private: tuple[str, ...] | None = None
    hash_seed: int | None = None
    echo: bool = False
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    def check_unchanged(self) -> None:
        """Refuse to read the game from the disk again if it would be another game."""
        check_unchanged(self.folder or Path(), self.code)

    def open_here(self, current: MutableSequence[int]) -> Player:
        """A player in this process. It keeps the position of its game in `current[0]`."""
        if self.folder and self.folder.is_dir():
            os.chdir(self.folder)
        function: Any
        match self.source:
            case Command(arguments, names, None):
                function = OncePerGame(arguments, names)
            case Command(arguments):
                function = Lasting(arguments, self.fixed)
            case Portable():
                function = self.source.function
            case reference:
                function = find_game(reference, self.folder or Path())[1]
        generators = generators_for(self.key)
        given = {None: self.fixed} | {n: {**self.fixed, **v} for n, v in self.scenarios.items()}
        wanted = Wanted(self.needed, self.optional)
        if takes_batches(function):
            shared = None if self.threadsafe else generators
            return Batched(function, given, wanted, shared)
        return OneByOne(function, given, wanted, current, generators)
