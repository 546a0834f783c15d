"""Where a config came from, so that an error can name the file, the line and the key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from evo.config.yaml_text import Key
from evo.core.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Source:
    """A file's name and the lines of its keys. `flags` holds the keys that flags replaced."""

    name: str
    lines: Mapping[Key, int] = field(default_factory=dict)
    flags: Mapping[Key, str] = field(default_factory=dict)

    def error(self, key: Key, problem: str) -> InputError:
        """The error to raise for a `problem` with the value at `key`."""
        dotted = ".".join(map(str, key))
        return InputError(": ".join(filter(None, [self._place(key), dotted, problem])))

    def validate(self, model: type[Model], written: Any, at: Key = (), **context: Any) -> Model:
        """`written`, which sits at `at` in the config, as a `model`."""
        try:
            return model.model_validate(written, context=context)
        except ValidationError as errors:
            first = errors.errors()[0]
            key = (*at, *first["loc"], *first.get("ctx", {}).get("path", ()))
            raise self.error(key, _wording(first)) from None

    def _place(self, key: Key) -> str:
        flags = {_folded(known): flag for known, flag in self.flags.items()}
        lines = {_folded(known): line for known, line in self.lines.items()}
        for length in range(len(key), 0, -1):
            start = _folded(key[:length])
            if flag := next((flag for at, flag in flags.items() if start[: len(at)] == at), None):
                return f"{self.name}, with {flag}"
            if start in lines:
                return f"{self.name}, line {lines[start]}"
        return self.name


def _folded(key: Key) -> Key:
    return tuple(str(part).lower() for part in key)


def _wording(error: Any) -> str:
    match error["type"]:
        case "refused":
            return str(error["ctx"]["problem"])
        case "value_error":
            return str(error["ctx"]["error"])
        case "missing":
            return "this key is required; add it"
        case "model_type" | "dict_type":
            wanted = "expected `key: value` pairs, with a space after each colon"
        case _:
            wanted = error["msg"].replace("Input should be", "expected").split(", unable")[0]
    return f"{wanted}, got {error['input']!r:.80}"
