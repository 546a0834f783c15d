"""`evo.load_data`: a file's data as one game should see it."""

import pickle
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from evo.core.errors import InputError
from evo.datafiles.document import Document
from evo.datafiles.names import Names
from evo.datafiles.nodes import Keys, value_at


def load_data(file: Path | str, params: Mapping[str, Any]) -> Any:
    """The data of a JSON, TOML, YAML or SPSA file, with each of `params` put where its name points.

    Each call gives a new copy, which the game may change. The file is parsed once.
    A name that is not in the file is passed over, unless it has a dot or brackets.
    """
    path = Path(file).absolute()
    status = path.stat()
    template = _template(path, (status.st_ino, status.st_mtime_ns, status.st_size))
    data = pickle.loads(template.pickled)
    for name, value in params.items():
        if keys := template.find(name):
            value_at(data, keys[:-1])[keys[-1]] = value
    return data


class _Template:
    def __init__(self, path: Path) -> None:
        data = Document(path).data
        self.pickled = pickle.dumps(data)  # loading it is several times as fast as a deepcopy
        self._path, self._names = path, Names(data)
        self._found: dict[str, Keys] = {}

    def find(self, name: str) -> Keys:
        if name not in self._found:
            is_path = "." in name or "[" in name or self._names.matches(name)
            try:
                self._found[name] = self._names.find(name) if is_path else ()
            except InputError as error:
                raise InputError(f"{self._path.name}: {error}") from None
        return self._found[name]


@lru_cache(maxsize=256)
def _template(path: Path, _version: tuple[int, ...]) -> _Template:
    return _Template(path)
