"""From a file and the flags that change it to a `Config`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evo.config import yaml_text
from evo.config.changes import changed, key_of
from evo.config.locating import located
from evo.config.schema import Config
from evo.config.source import Source
from evo.core.errors import InputError, suggest
from evo.core.section import given

Objects = Mapping[str, Any]
"""Classes and functions that were passed in Python, by the text that stands for each."""


def load_config(
    path: Path | str, changes: Mapping[str, Any] | None = None, objects: Objects | None = None
) -> Config:
    """Read a config. `changes` maps dotted keys to new values; None removes a key."""
    file = find_config(Path(path))
    try:
        with file.open("rb") as stream:
            text = stream.read(yaml_text.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    written, lines = yaml_text.parse(text, str(path))
    if not isinstance(written, dict):
        raise InputError(f"{path}: expected `key: value` lines, such as `game: treasure_hunt`")
    flags: dict[yaml_text.Key, str] = {}
    for dotted, value in (changes or {}).items():
        key = key_of(dotted, value, written)
        flags[tuple(key)] = f"{dotted} changed"
        written = changed(written, key, value)
    stored = file.with_name("run.json").exists()
    source = Source(str(path), lines, flags)
    return build_config(written, source, file.absolute().parent, objects, stored)


def build_config(
    written: Mapping[str, Any],
    source: Source,
    folder: Path,
    objects: Objects | None = None,
    stored: bool = False,
) -> Config:
    """Validate plain data as a config whose paths are relative to `folder`."""
    config = source.validate(Config, given(written), stored=stored)
    config._source, config._objects = source, objects or {}
    return located(config, folder)


def shipped_configs() -> dict[str, Path]:
    """The configs that come with evotune, by name: in the package, or beside it in a checkout."""
    package = Path(__file__).parents[1]
    folder = package / "configs" if (package / "configs").is_dir() else package.parent / "configs"
    return {file.stem: file for file in sorted(folder.glob("*.yaml"))}


def find_config(path: Path) -> Path:
    """The file at `path`; or else the shipped config that `configs/NAME.yaml` or `NAME` means."""
    if path.exists():
        return path
    shipped = shipped_configs()
    if path.stem in shipped and path in (Path(path.stem), Path("configs", f"{path.stem}.yaml")):
        return shipped[path.stem]
    near = [*map(str, path.parent.glob("*.y*ml")), *(f"configs/{name}.yaml" for name in shipped)]
    raise InputError(f"{path}: there is no such file; {suggest(path, near)}")


def parse_assignment(text: str, flag: str) -> tuple[str, Any]:
    """The name and the value in a flag's `NAME=VALUE`. The value is read as YAML."""
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise InputError(f"{flag} {text}: expected NAME=VALUE")
    return name.strip(), yaml_text.parse(value, f"{flag} {name}", tuple(name.split(".")))[0]
