"""Putting new values into a file's text, and leaving every other character as it is."""

import copy
import re
from collections.abc import Iterator, Mapping
from typing import Any

from evo.core.errors import InputError
from evo.datafiles.document import Document
from evo.datafiles.names import Names
from evo.datafiles.nodes import Keys, is_number, value_at
from evo.datafiles.numbers import respell


def differences(old: Any, new: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """The smallest parts of `old` to replace, with their new values. 1 is 1.0, but is not true."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        for key in old:
            yield from differences(old[key], new[key], (*keys, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, (*keys, index))
    elif isinstance(old, bool) != isinstance(new, bool) or not _is_same(old, new):
        yield keys, new


def patched(document: Document, changes: Mapping[Keys, Any], *, pad: bool = True) -> Document:
    """The document with these values, once it is seen to read back with no other change.

    With `pad`, a number gets zeros at its end until it has as many decimals as the old one.
    """
    names = Names(document.data)
    edits = {}
    for keys, value in changes.items():
        try:
            _check_alone(document, keys, changes, names)
            node = document.nodes[keys]
            if node.span is None:
                raise ValueError("only an inline table or array can take another shape")
            edits[node.span] = node.lead + _spelling(document, keys, value, pad)
        except ValueError as error:
            where = f", line {line}" if (line := document.line(keys)) else ""
            raise InputError(f"{document.path}{where}: {names.name(keys)}: {error}") from None
    pieces, done = [], 0
    for (start, end), text in sorted(edits.items()):
        pieces += [document.text[done:start], text]
        done = end
    return _read_back(document, "".join(pieces) + document.text[done:], changes)


def _is_same(old: Any, new: Any) -> bool:
    return old == new or (old != old and new != new)


def _check_alone(document: Document, keys: Keys, changes: Mapping[Keys, Any], names: Names) -> None:
    if document.is_repeated(keys):
        raise ValueError("its key is given more than once; remove all but one")
    for other in document.places(keys):
        is_own_text = document.nodes[other] is not document.nodes[keys]
        if other not in changes or not (is_own_text or changes[other] == changes[keys]):
            raise ValueError(
                f"an anchor, alias or merge shares this value with {names.name(other)}, which "
                "would change too; write the value out in each place"
            )


def _spelling(document: Document, keys: Keys, value: Any, pad: bool) -> str:
    node, old = document.nodes[keys], document.written(keys)
    if not is_number(value):
        return document.format.spell(value, old)
    if is_number(node.content) and not node.anchor:
        return respell(value, old if pad else re.sub(r"\.\d+", ".0", old))
    return respell(value, "0.0" if isinstance(value, float) else "0")


def _read_back(document: Document, text: str, changes: Mapping[Keys, Any]) -> Document:
    expected = copy.deepcopy(document.data)
    for keys, value in changes.items():
        value_at(expected, keys[:-1])[keys[-1]] = value
    try:
        new = document.with_text(text)
    except InputError as error:
        raise InputError(f"the new values would break {error}; edit the file by hand") from None
    for keys, _ in differences(new.data, expected):
        name = Names(expected).name(keys) or "the data"
        raise InputError(f"{document.path}: {name} would not read back right; edit it by hand")
    return new
