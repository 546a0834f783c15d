"""Signs that a game may not be the same everywhere. They only call for more spot checks."""

import ast
import itertools
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from evo.adapters.helpers import is_users
from evo.adapters.private_folder import files_in

MOST_FILES, HEAD = 5_000, 4096


class Rewrites:
    """Watches a folder for files whose content is replaced. A log that only grows is not one."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._since = folder, time.time() - 1  # a file's clock may be coarser
        self._heads: dict[Path, bytes] = {}
        self.were_seen = False

    def look(self) -> None:
        with suppress(OSError):  # the game may be deleting files
            for file in itertools.islice(files_in(self._folder), MOST_FILES):
                if file.is_file() and file.stat().st_mtime >= self._since:
                    with file.open("rb") as stream:
                        head = stream.read(HEAD)
                    self.were_seen |= not head.startswith(self._heads.get(file, b""))
                    self._heads[file] = head


def differ_from_their_files(modules: Iterable[ModuleType]) -> bool:
    """Whether a constant in one of the user's modules is not what its file now sets it to."""
    for module in modules:
        file = Path(getattr(module, "__file__", None) or os.curdir)
        if not (module.__spec__ and file.suffix == ".py" and is_users(file)):
            continue
        written = {}
        with suppress(SyntaxError):
            for line in ast.parse(file.read_bytes()).body:
                match line:
                    case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                        ast.Name(name), _, value
                    ):
                        with suppress(ValueError, TypeError):
                            written[name] = ast.literal_eval(value or "None")
        if any(repr(vars(module).get(name)) != repr(value) for name, value in written.items()):
            return True
    return False
