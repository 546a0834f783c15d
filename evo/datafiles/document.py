"""A data file as it was read: its text, its values, and the place of each value in the text."""

import importlib
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import webencodings

from evo.core.errors import InputError
from evo.datafiles.nodes import MAX_BYTES, Keys, Node, Unreadable, check_limits, line_at

FORMATS = {".json": "json", ".jsonc": "json", ".toml": "toml", ".yaml": "yaml", ".yml": "yaml"}
"""By the ending of a file's name. SPSA lines have no ending of their own, and get the rest."""


class Document:
    """The file at `path`; or, with `content`, what it would be if it held these bytes.

    Attributes:
        format: the module with this format's `read` and `spell`.
        data: the values, as plain lists and dicts that share nothing.
        nodes: the node of each value.
    """

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        kind = FORMATS.get(path.suffix.lower(), "spsa")
        self.path, self.format = path, importlib.import_module(f"evo.datafiles.{kind}_format")
        self.content = _read(path) if content is None else content
        self.nodes: dict[Keys, Node] = {}
        self._places: dict[Node, list[Keys]] = defaultdict(list)
        try:
            self.text, self._encoding = webencodings.decode(self.content, "utf-8", "strict")
            if not self.text.strip():
                raise Unreadable("the file is empty")
            self.data = self._plain(self.format.read(self.text), ())
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"{path}, line {line}: save the file as UTF-8 text") from None
        except ValueError as error:
            if not (isinstance(error, Unreadable) and error.line):
                raise InputError(f"{path}: {error}") from None
            written = "".join(re.split(r"\r\n?|\n", self.text)[error.line - 1 : error.line])
            quoted = f"; the line is {written!r}" if 0 < len(written) <= 200 else ""
            raise InputError(f"{path}, line {error.line}: {error}{quoted}") from None

    def with_text(self, text: str) -> "Document":
        """This file with another text, in the same encoding and with the same byte-order mark."""
        mark = self.content.removesuffix(webencodings.encode(self.text, self._encoding))
        return Document(self.path, mark + webencodings.encode(text, self._encoding))

    def written(self, keys: Keys) -> str:
        """The text that spells a value."""
        return self.text[slice(*self.nodes[keys].span or (0, 0))]

    def line(self, keys: Keys) -> int | None:
        span = self.nodes[keys].span
        return line_at(self.text, span[0]) if span else None

    def is_repeated(self, keys: Keys) -> bool:
        """Whether one of these keys stands twice in its mapping."""
        return any(self.nodes[keys[: length + 1]].is_repeated for length in range(len(keys)))

    def places(self, keys: Keys) -> list[Keys]:
        """All the values that would change with this one's text, itself included."""
        return self._places[self.nodes[keys]]

    def _plain(self, node: Node, keys: Keys) -> Any:
        self.nodes[keys] = node
        check_limits(len(self.nodes), len(keys))
        for each in filter(None, (node, node.anchor)):
            self._places[each].append(keys)
        if isinstance(node.content, dict):
            return {key: self._plain(inner, (*keys, key)) for key, inner in node.content.items()}
        if isinstance(node.content, list):
            return [self._plain(inner, (*keys, i)) for i, inner in enumerate(node.content)]
        return node.content


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes; split the file")
    return content
