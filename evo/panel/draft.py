"""A config as the form holds it: its file's content, and what has been typed over that."""

import copy
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from evo.config import Source, build_config, load_config, yaml_text
from evo.core.errors import InputError
from evo.study.plan import Plan
from evo.tuners import BUILT_IN, find_tuner

SUFFIXES = (".yaml", ".yml")

Key = tuple[str, ...]


@dataclass(frozen=True)
class Field:
    """A value that the form offers. `hint` is what holds when it is left empty."""

    key: Key
    text: str
    hint: str = ""
    choices: tuple[str, ...] = ()


def configs_in(folder: Path) -> dict[str, Path]:
    """The YAML files in `folder` and in its `configs`, by name; no link that leads out."""
    files = [*sorted(folder.glob("*")), *sorted(folder.glob("configs/*"))]
    return {
        file.relative_to(folder).as_posix(): file
        for file in files
        if file.suffix.lower() in SUFFIXES
        and not file.name.startswith(".")
        and file.is_file()
        and file.resolve().is_relative_to(folder.resolve())
    }


class Draft:
    """The game, its files and its fixed values always stay as the file has them."""

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name, self.config = path, name, load_config(path)
        self._given = self.config.written()
        self._own_tuner = {key.lower(): value for key, value in self._given["tuner"].items()}
        self._own_tuner["name"] = self.tuner = _known(str(self._own_tuner["name"]))
        self._typed: dict[Key, str] = {}
        self._saved: set[Path] = set()

    @property
    def tuners(self) -> list[str]:
        return list(dict.fromkeys([*BUILT_IN, self._own_tuner["name"]]))

    def choose_tuner(self, name: str) -> None:
        if name not in self.tuners:
            raise InputError(f"'{name}' is neither a built-in tuner nor this config's")
        self.tuner = name
        self._typed = {key: text for key, text in self._typed.items() if key[0] != "tuner"}

    def type(self, field: Field, text: str) -> None:
        self._typed[field.key] = text

    def parameter_fields(self) -> dict[str, list[Field]]:
        return {
            name: [
                Field(
                    ("parameters", name, key), (_text(entry[key]) or "null") if key in entry else ""
                )
                for key in ("low", "high", "values", "size", "default")
                if key in entry or key == "default"
            ]
            for name, entry in self._given.get("parameters", {}).items()
        }

    def tuner_fields(self) -> list[Field]:
        options = find_tuner(self.tuner, self.config.folder).options_type.model_fields
        given, fields = self._tuner_section(), []
        for name, option in options.items():
            default = None if option.is_required() else option.default
            words = get_args(option.annotation) if get_origin(option.annotation) is Literal else ()
            choices = tuple(map(_text, (False, True) if option.annotation is bool else words))
            text = _text(given.get(name.lower(), default))
            if name not in ("name", "toolbox"):  # the form must not name code to run
                fields.append(Field(("tuner", name.lower()), text, _text(default), choices))
        return fields

    def run_fields(self) -> list[Field]:
        keys = ("budget", "time_limit", "test_games", "seed")
        return [Field((key,), _text(self._given.get(key))) for key in keys]

    def written(self) -> dict[str, Any]:
        """The edited config as plain data, once it has passed the command line's validation."""
        written = copy.deepcopy(self._given | {"tuner": self._tuner_section()})
        for (*sections, last), text in self._typed.items():
            section = written
            for name in sections:
                section = section[name]
            section[last] = yaml_text.parse(text, ".".join([*sections, last]))[0]
            if section[last] is None and not (last == "default" and text.strip()):
                del section[last]
        Plan.of(build_config(written, Source(self.name), self.path.parent))
        return written

    def save(self, name: str) -> Path:
        """Write the edited config beside its original. Only a file saved here may be replaced."""
        name = name.strip()
        if Path(name).name != name or name.startswith(".") or not name.isprintable() or not name:
            raise InputError(f"'{name}' is not a plain file name; write one such as mine.yaml")
        path = self.path.with_name(name if name.lower().endswith(SUFFIXES) else f"{name}.yaml")
        written = self.written() | {"folder": os.path.relpath(self.config.folder, path.parent)}
        if written["folder"] == ".":
            del written["folder"]
        try:
            with path.open("w" if path in self._saved else "x", encoding="utf-8") as file:
                file.write(yaml_text.dump(written))
        except OSError as error:
            raise InputError(f"{path.name}: {error.strerror}; choose another name") from None
        self._saved.add(path)
        return path

    def _tuner_section(self) -> dict[str, Any]:
        return self._own_tuner if self.tuner == self._own_tuner["name"] else {"name": self.tuner}


def _known(tuner: str) -> str:
    return tuner.lower() if tuner.lower() in BUILT_IN else tuner


def _text(value: Any) -> str:
    """What a user would type for `value`."""
    if value is None:
        return ""
    is_word = isinstance(value, str) and value.isidentifier() and len(value) < 100
    if is_word and yaml_text.parse(value, "a value")[0] == value:
        return value
    return json.dumps(value, ensure_ascii=False, default=str)
