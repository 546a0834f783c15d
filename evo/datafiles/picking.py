"""Which of a file's numbers to tune, and as which parameters."""

import itertools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from evo.core.errors import InputError
from evo.datafiles.document import Document
from evo.datafiles.names import Names, matching
from evo.datafiles.nodes import Declared, Keys, is_number, value_at
from evo.datafiles.numbers import depends_on_reader
from evo.datafiles.ranges import parameter_for, vector_for
from evo.problem.parameters import MAX_NUMBERS

SMALLEST, LARGEST = 1e-14, 1e14  # between these, a range and its steps are exact

_NOT_STATS = {"id", "ids", "uid", "uuid", "guid", "version", "revision", "schema", "seed"}
_NOT_STATS |= {"index", "timestamp", "color", "colour", "rgb", "rgba", "icon", "sprite"}
_NUMBER_AS_TEXT = re.compile(r"\s*[-+]?\d+([.,]\d+)?\s*")


@dataclass
class Picked:
    """The `parameters` and what the file `declared` of them, and names `left_out` by reason."""

    parameters: dict[str, dict[str, Any]] = field(default_factory=dict)
    declared: dict[str, Declared] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def pick(document: Document, only: Sequence[str] = (), skip: Sequence[str] = ()) -> Picked:
    """The numbers whose names fit one of `only`, if there are any, and none of `skip`."""
    names, picked = Names(document.data), Picked()
    chosen: dict[Keys, str] = {}
    unused = dict.fromkeys([*only, *skip])
    for keys, node in document.nodes.items():
        if not (keys and _looks_like_a_number(node.content)):
            continue
        name = names.name(keys)
        fitting = {pattern for pattern in (*only, *skip) if matching(name, pattern)}
        unused = {pattern: None for pattern in unused if pattern not in fitting}
        if not fitting.isdisjoint(skip) or (only and not fitting):
            continue
        is_named = any(pattern.endswith(_label(keys)) for pattern in fitting)
        if node.declared:
            picked.declared[name] = node.declared
        elif reason := _reason_to_leave(document, keys, is_named):
            picked.left_out[reason].append(name)
            continue
        chosen[keys] = name
        if len(chosen) > MAX_NUMBERS:
            raise InputError(
                f"{document.path}: this is past the limit of {MAX_NUMBERS:,} numbers to tune; "
                f"pick some, as in --only '*{_label(keys)}'"
            )
    for pattern in unused:
        raise InputError(f"{document.path}: no number has a name that fits '{pattern}'")
    picked.parameters = _parameters(document, chosen, names)
    return picked


def _looks_like_a_number(value: Any) -> bool:
    return is_number(value) or (isinstance(value, str) and bool(_NUMBER_AS_TEXT.fullmatch(value)))


def _is_of_usual_size(value: float) -> bool:
    return value == 0 or SMALLEST <= abs(value) <= LARGEST


def _reason_to_leave(document: Document, keys: Keys, is_named: bool) -> str | None:
    value = document.nodes[keys].content
    if not is_named and not _NOT_STATS.isdisjoint(_words(_label(keys))[-1:]):
        return "they do not look like stats (name one in --only to tune it)"
    if isinstance(value, str):
        return "they are text (remove their quotes to tune them)"
    if not _is_of_usual_size(value):
        return "they are too large, too near zero, or not finite"
    if depends_on_reader(document.written(keys)):
        return "YAML readers differ on numbers such as 010 and 1:30 (write them as plain numbers)"
    if document.is_repeated(keys):
        return "their key is given more than once"
    if len(document.places(keys)) > 1 or document.nodes[keys].anchor:
        return "an anchor, alias or merge shares them (write a value out to tune it)"
    return None


def _parameters(document: Document, chosen: dict[Keys, str], names: Names) -> dict[str, Any]:
    alike = defaultdict(list)
    for keys, node in document.nodes.items():
        if is_number(node.content) and _is_of_usual_size(node.content):
            alike[_label(keys)].append(node.content)
    ends = {label: (min(values), max(values)) for label, values in alike.items()}
    parameters: dict[str, Any] = {}
    for holder, group in itertools.groupby(chosen, lambda keys: keys[:-1]):
        items = {}
        for keys in group:
            label, value = _label(keys), document.nodes[keys].content
            if own := document.nodes[keys].declared:
                item = {"type": own.type, "low": own.low, "high": own.high, "default": value}
            else:
                item = parameter_for(value, _words(label), ends[label])
            items[chosen[keys]] = item
        whole = value_at(document.data, holder)
        is_whole_list = holder and isinstance(whole, list) and len(whole) == len(items)
        vector = is_whole_list and vector_for(list(items.values()))
        parameters |= {names.name(holder): vector} if vector else items
    return parameters


def _label(keys: Keys) -> str:
    """The last key that is text, such as `costs` in `tower.costs[2]`."""
    return next((key for key in reversed(keys) if isinstance(key, str)), "")


def _words(label: str) -> list[str]:
    """The words of `crit_chance`, `critChance` or `CRIT CHANCE`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", label)]
