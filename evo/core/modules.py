"""Importing the Python files that users name in their configs."""

import hashlib
import importlib.util
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from evo.core.errors import InputError, suggest

_VERSION = "__evotune_version__"  # on each module of ours: a digest of its path and text


def split_reference(reference: str) -> tuple[str, str | None]:
    """`source:name` as its two parts. The name is optional, and a drive letter is not a source."""
    source, colon, name = reference.rpartition(":")
    return (source, name) if colon and name.isidentifier() else (reference, None)


def import_file(path: Path) -> ModuleType:
    """Run the file as a module, once for each version of it. It can import its neighbours."""
    if not path.is_file():
        near = [file.name for file in path.parent.glob("*.py")]
        hint = suggest(path.name, near) if near else "paths are relative to the config's folder"
        raise InputError(f"there is no file {path}; {hint}")
    path = path.resolve()
    source = path.read_bytes()
    version = hashlib.sha256(bytes(path) + source).hexdigest()[:12]
    spare_name = f"evotune_user_{version}"
    for name in (path.stem, spare_name):
        if getattr(sys.modules.get(name), _VERSION, None) == version:
            return sys.modules[name]
    search_first(path.parent)
    forget(path.stem)
    # Its own name where that is free, since pickles and numba's cache find a module by name.
    name = path.stem if _import_would_find(path) else spare_name
    module = sys.modules[name] = ModuleType(name)
    vars(module).update({"__file__": str(path), _VERSION: version})
    arguments, sys.argv = sys.argv, [str(path)]  # our flags are not for a parser of its own
    try:
        # Not the import system: its bytecode cache misses an edit made within one second.
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        problem = f"{path.name} could not be imported:\n{user_trace(error)}"
        raise InputError(problem + _hint(error, path)) from None
    finally:
        sys.argv = arguments
    return module


def find_object(reference: str, folder: Path = Path()) -> Any:
    """The function or class that `file.py:name` means."""
    source, name = split_reference(reference)
    if name is None or not source.lower().endswith(".py"):
        raise InputError(f"expected a file and a name, as in my_file.py:name, got '{reference}'")
    members = {key: v for key, v in vars(import_file(folder / source)).items() if callable(v)}
    if name not in members:
        raise InputError(f"{source} has no function '{name}'; {suggest(name, members)}")
    return members[name]


def forget(name: str) -> None:
    """Free this module name, if it was `import_file` that took it."""
    if hasattr(sys.modules.get(name), _VERSION):
        del sys.modules[name]


def search_first(folder: Path) -> None:
    """Let `import` find the modules in `folder` before all others but the standard library's."""
    sys.path[:] = [entry for entry in sys.path if entry != str(folder)]
    position = 0
    if _standard_names(folder):
        library = Path(os.__file__).parent
        standard = (str(library), str(library / "lib-dynload"), str(library.parent / "DLLs"))
        position = max((i + 1 for i, entry in enumerate(sys.path) if entry in standard), default=0)
    sys.path.insert(position, str(folder))
    importlib.invalidate_caches()


def user_trace(error: BaseException) -> str:
    """The traceback of an error in a user's code, without the frame of ours that caught it."""
    frames = error.__traceback__.tb_next if error.__traceback__ else None
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()


def _import_would_find(path: Path) -> bool:
    if not path.stem.isidentifier() or path.stem in sys.modules:
        return False
    found = importlib.util.find_spec(path.stem)
    return found is not None and found.origin == str(path)


def _standard_names(folder: Path) -> list[str]:
    return sorted(file.stem for file in folder.glob("*.py") if file.stem in sys.stdlib_module_names)


def _hint(error: BaseException, path: Path) -> str:
    if "relative import" in str(error):
        return f"\nName it as a module of its package: {path.parent.name}.{path.stem}"
    for name in _standard_names(path.parent):
        if f"'{name}'" in str(error):
            return f"\n{name}.py has the name of a standard module, which comes first; rename it"
    return ""
