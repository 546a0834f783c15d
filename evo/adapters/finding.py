"""From the name of a game to its module and the function that plays it."""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from evo.core.errors import InputError, suggest
from evo.core.modules import forget, import_file, search_first, split_reference, user_trace

BUILT_IN = ("treasure_hunt", "ant_hunter", "chess")
BUILT_IN_FOLDER = Path(__file__).parents[2] / "game"


def find_game(reference: str, folder: Path) -> tuple[ModuleType, Callable[..., Any]]:
    """The module that `reference` names, and its function: `play_match`, `play_batch` or `play`."""
    source, name = split_reference(reference)
    module = _import(source, folder)
    for candidate in [name] if name else ["play_match", "play_batch", "play"]:
        if callable(function := getattr(module, candidate, None)):
            return module, function
    if name is None:
        raise InputError(f"{source} defines no play(params, seed); add it, or write {source}:NAME")
    functions = [label for label, member in vars(module).items() if inspect.isfunction(member)]
    raise InputError(f"{source} has no function '{name}'; {suggest(name, functions)}")


def takes_two(function: Callable[..., Any]) -> bool:
    """Whether this is a `play_match`: it has that name, or it needs three arguments."""
    if getattr(function, "__name__", "") == "play_match":
        return True
    return not _accepts(function, 2) and _accepts(function, 3)


def _accepts(function: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError):
        return False
    return True


def takes_batches(function: Callable[..., Any]) -> bool:
    """Whether this is a `play_batch`: it has that name, or its second argument is `seeds`."""
    if getattr(function, "__name__", "") == "play_batch":
        return True
    if takes_two(function):
        return False
    try:
        signature = inspect.signature(function)
        signature.bind({}, 0)
    except ValueError:  # a compiled function may have no signature
        return False
    except TypeError as error:
        raise InputError(f"a game must take two arguments, (params, seed): {error}") from None
    return list(signature.parameters)[1:2] == ["seeds"]


def built_in_name(source: str) -> str | None:
    """The full name of the built-in module that `source` means, if it means one."""
    name = source.lower().replace("-", "_").removeprefix("game.")
    is_built_in = name.split(".")[0] in BUILT_IN and not name.endswith(".py")
    return f"game.{name}" if is_built_in else None


def _import(source: str, folder: Path) -> ModuleType:
    if source.lower().endswith(".py"):
        return import_file(folder / source)
    name = built_in_name(source)
    forget((name or source).partition(".")[0])
    if name:
        _import_our_game_package()
    else:
        search_first(folder)
    try:
        return importlib.import_module(name or source)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and (name or source).startswith(f"{error.name}"):
            known = [*BUILT_IN, *(file.name for file in folder.glob("*.py"))]
            raise InputError(f"there is no game '{source}'; {suggest(source, known)}") from None
        raise InputError(f"{source} could not be imported:\n{user_trace(error)}") from None


def _import_our_game_package() -> None:
    """By its place, for a user's own `game.py` may come first on the path."""
    ours = BUILT_IN_FOLDER / "__init__.py"
    if "game" not in sys.modules:
        spec = importlib.util.spec_from_file_location("game", ours)
        assert spec
        assert spec.loader
        sys.modules["game"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["game"])
    if not ours.samefile(sys.modules["game"].__file__ or "."):
        raise InputError(
            "the built-in games are in a package called `game`, but this process has already "
            "imported another module of that name; rename it, or start a new process"
        )
