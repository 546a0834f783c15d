"""What a game needs beyond its own file: the modules that it imports, and the files it names."""

import os
import re
import site
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from modulefinder import ModuleFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from evo.adapters.finding import BUILT_IN_FOLDER

SCRIPTS = {".py", ".js", ".mjs", ".ts", ".lua", ".rb", ".pl", ".jl", ".R", ".gd"}
SCRIPTS |= {".sh", ".awk", ".bat", ".ps1"}
LARGEST_NAMED = 64 * 2**20  # bytes; a larger file is only checked if the config lists it
_OURS = (BUILT_IN_FOLDER.resolve(), Path(__file__).resolve().parents[1])


def is_installed(path: Path) -> bool:
    """Whether this belongs to Python or to an installed package."""
    library = Path(os.__file__).parent
    folders = [str(library), *site.getsitepackages(), site.getusersitepackages()]
    return path.suffix == ".zip" or any(map(path.is_relative_to, folders))


def is_users(file: Path) -> bool:
    return file.is_file() and not (is_installed(file) or any(map(file.is_relative_to, _OURS)))


def is_run_folder(path: Path) -> bool:
    return (path / ".lock").exists()


def import_folders() -> list[str]:
    """The folders, other than Python's own, that this process imports from."""
    folders = (Path(entry).resolve() for entry in sys.path)
    return [str(folder) for folder in folders if not is_installed(folder)]


def imported_by(modules: Iterable[ModuleType], folders: list[str]) -> list[Path]:
    """The files of the user's modules among these, and all that they import from `folders`."""
    finder, files = ModuleFinder(folders, excludes=["evo"]), []
    for module in modules:
        if is_users(file := Path(getattr(module, "__file__", None) or "").resolve()):
            files.append(file)
            with suppress(ImportError, SyntaxError, AttributeError):  # keep what was found so far
                if module.__spec__:
                    finder.import_hook(module.__spec__.name)
                else:
                    finder.run_script(str(file))
    found = (Path(name) for module in finder.modules.values() if (name := vars(module)["__file__"]))
    return sorted({*files, *filter(is_users, map(Path.resolve, found))})


def modules_of(function: Callable[..., Any]) -> list[ModuleType]:
    """The module that defines a function, and those of the things that it can see."""
    function = getattr(function, "func", function)  # of a partial
    seen = [function, *getattr(function, "__globals__", {}).values()]
    named = (getattr(each, "__module__", None) for each in seen if callable(each))
    modules = [*seen, *(sys.modules.get(name) for name in named if isinstance(name, str))]
    return list({id(each): each for each in modules if isinstance(each, ModuleType)}.values())


def named_in(scripts: Iterable[Path], folder: Path) -> list[Path]:
    """The files that these scripts mention, and so on from those that are scripts themselves.

    A script may be named without its suffix, and lie in any folder that is mentioned too.
    """
    found = {script.resolve() for script in scripts if script.suffix in SCRIPTS}
    unread = list(found)
    while unread:
        script = unread.pop()
        text = script.read_text("utf-8", "replace")
        words = {word.lstrip("/") for word in re.findall(r"[\w./-]{1,100}", text)}
        bases = {script.parent, folder}
        bases |= {base / word for base in bases for word in words if _is_plain_folder(base, word)}
        names = words | {word.replace(".", "/").lstrip("/") + script.suffix for word in words}
        names |= {word + script.suffix for word in words}
        for file in (base / name for base in bases for name in names):
            if _is_small_file(file) and (file := file.resolve()) not in found and is_users(file):
                found.add(file)
                unread += [file] * (file.suffix in SCRIPTS)
    return sorted(found)


def _is_plain_folder(base: Path, word: str) -> bool:
    """Not `.` or `..`, which are also punctuation, and not a run's folder."""
    return bool(word.strip("./")) and (base / word).is_dir() and not is_run_folder(base / word)


def _is_small_file(file: Path) -> bool:
    if not file.is_file() or is_run_folder(file.parent):
        return False
    return file.stat().st_size <= LARGEST_NAMED
