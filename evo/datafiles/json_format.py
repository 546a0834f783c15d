"""JSON, with the comments and trailing commas that many games allow."""

import itertools
import json
import re
from json import decoder, scanner
from typing import Any

from evo.datafiles.nodes import Node, Unreadable, check_limits, line_at, mapping_of

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?(?:\*/|\Z))", re.S)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[\]}}])", re.S)


class _Decoder(json.JSONDecoder):
    """The standard decoder in its Python form, which says where each value starts and ends."""

    def __init__(self) -> None:
        super().__init__(object_pairs_hook=mapping_of, strict=False)
        self._count, self._depth = itertools.count(1), 0
        self.parse_object, self.parse_array = self._object, self._array
        self._scan = scanner.py_make_scanner(self)  # type: ignore[attr-defined]
        self.scan_once = self._node

    def _node(self, text: str, start: int) -> tuple[Node, int]:
        check_limits(next(self._count), self._depth)
        self._depth += 1
        content, end = self._scan(text, start)
        self._depth -= 1
        return Node(content, (start, end)), end

    def _object(self, place: tuple[str, int], strict: bool, _: Any, *hooks: Any) -> Any:
        return decoder.JSONObject(place, strict, self._node, *hooks)  # type: ignore[attr-defined]

    def _array(self, place: tuple[str, int], _: Any) -> Any:
        return decoder.JSONArray(place, self._node)  # type: ignore[attr-defined]


def read(text: str) -> Node:
    for extra in (_COMMENT, _TRAILING_COMMA):
        text = extra.sub(lambda found: re.sub(".", " ", found[1]) if found[1] else found[0], text)
    try:
        return _Decoder().decode(text)
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON: {error.msg} (column {error.colno})"
        raise Unreadable(problem, line_at(text, error.pos)) from None


def spell(value: Any, old: str) -> str:
    """`value` on one line, to take the place of the text `old`."""
    return json.dumps(value, ensure_ascii="\\u" in old)
