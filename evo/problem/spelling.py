"""Names that look the same are the same: Unicode can write ñ as one character, or as n and a tilde.

A config's names are never rewritten, so they still fit its game, data files and stored runs.
"""

import unicodedata
from collections.abc import Collection, Mapping
from typing import TypeVar

Value = TypeVar("Value")


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def spellings(name: str) -> set[str]:
    """The name as it is, composed and decomposed."""
    return {name, composed(name), unicodedata.normalize("NFD", name)}


def as_in(known: Collection[str], name: str) -> str:
    """`name` as it is spelt among the `known` ones; or as it is, if it is none of them."""
    if name in known:
        return name
    wanted = composed(name)
    return next((each for each in known if composed(each) == wanted), name)


def respelt(values: Mapping[str, Value], names: Collection[str]) -> Mapping[str, Value]:
    """`values`, with each key that is one of `names` spelt as it is there."""
    keys = {n: key for n in names if not n.isascii() and (key := as_in(values, n)) in values}
    if not keys:
        return values
    others = {key: value for key, value in values.items() if key not in keys.values()}
    return others | {name: values[key] for name, key in keys.items()}
