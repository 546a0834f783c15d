"""What a host is given before it plays: the game, and its files unless it has them already."""

import io
import os
import pickle
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from evo import __version__
from evo.adapters.digests import digest
from evo.adapters.finding import find_game
from evo.adapters.helpers import import_folders, is_users
from evo.adapters.programs import placeholders
from evo.adapters.revision import installed_revision
from evo.adapters.spec import Command, GameSpec, Portable
from evo.core.errors import InputError

if TYPE_CHECKING:  # SCOOP's workers import this module, and should start without pydantic
    from evo.adapters.game import Game

MAX_COPIED = 512 * 2**20

VERSIONS = {
    "evotune": __version__,
    "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
    "numpy": ".".join(np.__version__.split(".")[:2]),
}
"""What must agree, as pickles, sums and random streams may change from one to the next."""

Contents = dict[str, tuple[int, bytes]]
"""The mode and the bytes of each file, by name."""

_ABSOLUTE = re.compile(r"([^=/]*=)?(/.*?)(:\w+)?", re.DOTALL)  # /path, --map=/path, /game.py:play


@dataclass(frozen=True)
class Bundle:
    """A game as it is on the origin.

    Attributes:
        game: its spec, packed.
        files: a digest of each of the user's files, by its path from `folder`.
        installed: a digest of the game's package, if each host must have that by itself.
        imports: the folders, other than Python's own, that the origin imports from.
    """

    key: str
    game: bytes
    folder: Path
    files: dict[str, str]
    installed: dict[str, str]
    imports: list[str]
    versions: dict[str, str] = field(default_factory=VERSIONS.copy)

    @classmethod
    def of(cls, game: "Game", spec: GameSpec) -> "Bundle":
        folder, imports = game.config.folder, import_folders()
        files = {name: game.revision[name] for name in game.files}
        if isinstance(game.source, Portable):
            files |= {os.path.relpath(f, folder): digest([f]) for f in _users_modules(imports)}
        installed = installed_revision(game.module, folder)
        return cls(spec.key, pack(spec), folder, files, installed, imports)

    def contents(self) -> Contents:
        paths = {name: self.folder / name for name in self.files}
        if sum(path.stat().st_size for path in paths.values()) > MAX_COPIED:
            raise InputError(
                f"the game's files are over the {MAX_COPIED >> 20} MiB that are copied to a host; "
                f"put them in {self.folder} there"
            )
        return {name: (path.stat().st_mode, path.read_bytes()) for name, path in paths.items()}

    def is_here(self) -> bool:
        """Whether this machine has all the files, at the origin's paths."""
        found = (self.matches(name, self.folder / name) for name in self.files)
        return os.access(self.folder, os.X_OK) and all(found)

    def matches(self, name: str, file: Path) -> bool:
        """Whether `file` holds what the file `name` does on the origin."""
        try:
            return digest([file]) == self.files[name]
        except OSError:
            return False


class Unpacked:
    """A bundle on a host. The origin's paths lead to the same files here, or to copies of them."""

    def __init__(self, bundle: Bundle, copy: tuple[Path, Contents] | None = None) -> None:
        """Move this process into the game's folder. `copy` is an empty folder and what fills it."""
        self.bundle = bundle
        self._root = str(copy[0]) if copy else ""
        self.folder = Path(f"{self._root}{bundle.folder}")
        if copy:
            self._write(copy[1])
        os.chdir(self.folder)
        copied = [f"{self._root}{folder}" for folder in bundle.imports] if copy else []
        sys.path[:] = dict.fromkeys([*copied, *sys.path, *bundle.imports])

    @cached_property
    def spec(self) -> GameSpec:
        spec = self.unpack(self.bundle.game)
        return replace(spec, folder=spec.folder and self.folder)

    def check(self) -> None:
        """Raise `InputError` if this host would not play the same game as the origin."""
        bundle, source = self.bundle, self.spec.source
        check_versions(VERSIONS, bundle.versions)
        if isinstance(source, Command):
            program = source.arguments[0]
            if not placeholders([program]) and not shutil.which(program):
                raise InputError(f"'{program}' is not a program that can be run there")
        elif bundle.installed and isinstance(source, str):
            module = find_game(source, self.folder)[0]
            if installed_revision(module, self.folder) != bundle.installed:
                raise InputError(f"it has another revision of the game {source}; install this one")

    def unpack(self, packed: bytes) -> Any:
        return unpack(packed, lambda text: self.spec if text is None else self._here(text))

    def pack(self, value: Any) -> bytes:
        """`value` for the origin, with its own paths in place of those of the copies."""
        if not (root := self._root):
            return pickle.dumps(value)
        return _pickled(
            value,
            lambda part: (
                os.fsencode(part.replace(root, "")) if type(part) is str and root in part else None
            ),
        )

    def _write(self, contents: Contents) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, (mode, data) in contents.items():
            if not (Path(name).is_absolute() and self.bundle.matches(name, Path(name))):
                copy = Path(self._root + os.path.normpath(self.bundle.folder / name))
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.unlink(missing_ok=True)  # one file may go by two names
                copy.write_bytes(data)
                copy.chmod(mode & 0o700)
                if not self.bundle.matches(name, copy):
                    raise InputError(f"{name} has changed since the run began")

    def _here(self, text: str) -> str:
        if not (self._root and (found := _ABSOLUTE.fullmatch(text))):
            return text
        before, path, after = found.groups("")
        copy = self._root + os.path.normpath(path)
        moved = os.path.isfile(copy) or (os.path.isdir(copy) and not os.path.isdir(path))  # noqa: PTH112, PTH113
        return before + copy + after if moved else text


def check_versions(theirs: dict[str, str], ours: dict[str, str]) -> None:
    for name, version in ours.items():
        if theirs.get(name) != version:
            raise InputError(f"it has {name} {theirs.get(name)}; install {version} there")


def pack(value: Any, spec: GameSpec | None = None) -> bytes:
    """`value` for a host. `spec` is left out, as the host has it, and paths are marked."""

    def mark(part: Any) -> bytes | int | None:
        if type(part) is str:
            return os.fsencode(part) if _ABSOLUTE.fullmatch(part) else None
        return 0 if spec and part is spec else None

    return _pickled(value, mark)


def unpack(packed: bytes, restore: Callable[[str | None], Any] = str) -> Any:
    """`restore` is given each marked text, and None for the spec."""
    unpickler = _Unpickler(io.BytesIO(packed))
    unpickler.restore = restore
    return unpickler.load()


def _pickled(value: Any, mark: Callable[[Any], bytes | int | None]) -> bytes:
    pickler = _Pickler(packed := io.BytesIO())
    pickler.mark = mark
    pickler.dump(value)
    return packed.getvalue()


class _Pickler(pickle.Pickler):
    mark: Callable[[Any], bytes | int | None]

    def persistent_id(self, part: Any) -> bytes | int | None:
        return self.mark(part)


class _Unpickler(pickle.Unpickler):
    restore: Callable[[str | None], Any]

    def persistent_load(self, mark: bytes | int) -> Any:
        return self.restore(None if isinstance(mark, int) else os.fsdecode(mark))


def _users_modules(imports: list[str]) -> list[Path]:
    """The files of the loaded modules that a function may refer to, and a host may lack."""
    named = {name: getattr(m, "__dict__", {}).get("__file__") for name, m in sys.modules.items()}
    files = (Path(file) for name, file in named.items() if file and name != "__main__")
    return [
        file
        for file in map(Path.resolve, files)
        if file.suffix == ".py" and is_users(file) and any(map(file.is_relative_to, imports))
    ]
