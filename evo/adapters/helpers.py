"""The code beyond a game's own file: the modules that it imports, and the scripts that it runs."""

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

SCRIPTS = {".py", ".js", ".mjs", ".ts", ".sh", ".lua", ".rb", ".pl", ".jl", ".R", ".gd", ".bat"}
_OURS = (BUILT_IN_FOLDER.resolve(), Path(__file__).resolve().parents[1])


def is_installed(path: Path) -> bool:
    """Whether this belongs to Python or to an installed package."""
    library = Path(os.__file__).parent
    folders = [str(library), *site.getsitepackages(), site.getusersitepackages()]
    return path.suffix == ".zip" or any(map(path.is_relative_to, folders))


def is_users(file: Path) -> bool:
    return file.is_file() and not (is_installed(file) or any(map(file.is_relative_to, _OURS)))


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
    """The scripts that these mention by name, with or without a suffix, and so on from those."""
    found = {script.resolve() for script in scripts if script.suffix in SCRIPTS}
    unread = list(found)
    while unread:
        script = unread.pop()
        for word in set(re.findall(r"[\w./-]{1,200}", script.read_text("utf-8", "replace"))):
            names = (word, word + script.suffix, word.replace(".", "/") + script.suffix)
            for file in (base / n.lstrip("/") for base in {script.parent, folder} for n in names):
                if file.suffix in SCRIPTS and file.is_file() and file.resolve() not in found:
                    found.add(file.resolve())
                    unread.append(file)
    return sorted(found)
