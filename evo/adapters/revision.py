"""Which files make up a game, and digests that tell when one has changed."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from evo.adapters.digests import digest
from evo.adapters.finding import BUILT_IN_FOLDER
from evo.adapters.helpers import SCRIPTS, imported_by
from evo.adapters.spec import Portable
from evo.core.errors import InputError

if TYPE_CHECKING:  # SCOOP's workers import this module, and should start without pydantic
    from evo.config import Config


def game_files(config: "Config", module: ModuleType | None, command: list[str]) -> list[str]:
    """The user's files that the game needs, as paths from the config's folder.

    They are its Python file with the neighbours that it imports, whatever `files` lists, and
    every value, or argument of a program's `command`, that names a file.
    """
    named = [*_strings(config.fixed), *_strings(config.settings), *_strings(config.sweep)]
    named += _strings([config.scenarios, config.test_scenarios])
    for parameter in config.parameters.values():
        named += _strings(parameter.extremes())
    if command:
        program, *arguments = command
        named += [argument.rpartition("=")[2] for argument in arguments]
        named += [] if Path(program).is_absolute() else [program]
    files = {name for name in named if os.path.isfile(config.folder / name)}  # noqa: PTH113
    found = [*local_code(module, config.folder), *_listed(config)]
    return sorted(files | {os.path.relpath(file, config.folder) for file in found})


def installed_revision(module: ModuleType | None, folder: Path) -> dict[str, str]:
    """A digest of the game's code by its module's name, unless it is among the user's files."""
    if not (module and module.__file__) or _is_local(module, folder):
        return {}
    file = Path(module.__file__)
    if file.is_relative_to(BUILT_IN_FOLDER):
        code = [*BUILT_IN_FOLDER.rglob("*.py"), *BUILT_IN_FOLDER.rglob("*.txt")]
    else:
        code = list(file.parent.glob("*.py")) if module.__package__ else [file]
    return {module.__name__: digest(sorted(code))}


def is_code(file: Path) -> bool:
    """Whether this is a script or a program, and so no file that the game itself might write."""
    if file.suffix in {*SCRIPTS, ".jar", ".dll"}:
        return True
    return file.suffix in ("", ".exe", ".x86_64") and os.access(file, os.X_OK)


def function_revision(portable: Portable) -> dict[str, str]:
    """A digest of a function with what it closes over."""
    digests = {"the function": uuid.uuid4().hex[:16]}  # unknown, so never equal to another
    with suppress(InputError):
        digests["the function"] = hashlib.sha256(portable.pickled).hexdigest()[:16]
    return digests


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _listed(config: "Config") -> Iterator[Path]:
    for position, name in enumerate(config.files):
        path = config.folder / name
        if not path.exists():
            raise config.source.error(("files", position), f"there is no {path}")
        inside = path.rglob("*") if path.is_dir() else [path]
        yield from (file for file in inside if file.is_file() and file.suffix != ".pyc")


def _is_local(module: ModuleType, folder: Path) -> bool:
    """Whether the module was named as a file, or imported from the config's folder."""
    if module.__spec__ is None:
        return True
    file = Path(module.__file__ or "")
    top = folder / module.__name__.partition(".")[0]
    found_here = file.is_relative_to(top) or file == top.with_suffix(".py")
    return found_here and not file.is_relative_to(BUILT_IN_FOLDER)


def local_code(module: ModuleType | None, folder: Path) -> list[Path]:
    """The file of a user's module, and those of the neighbours that it imports."""
    if not (module and module.__file__ and _is_local(module, folder)):
        return []
    beside = folder if module.__spec__ else Path(module.__file__).parent
    return imported_by([module], [str(beside)])
