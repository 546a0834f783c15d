"""Changing a config by a dotted key, in which the user's own names may hold dots too."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from evo.core.errors import InputError

# What the names in each of these sections stand for. Their letter case counts.
_VALUES = {"fixed", "objective.target", "failures.score"}
_SECTIONS = {"parameters", "sweep", "require"}
_LABELLED_VALUES = {"settings", "scenarios", "test_scenarios"}
_USER_NAMED = {*_VALUES, *_SECTIONS, *_LABELLED_VALUES, "tuners"}


def key_of(dotted: str, value: Any, written: Mapping[str, Any]) -> list[str]:
    """The keys, from the top down, at which `dotted` puts `value` in this config."""
    key: list[str] = []
    section, parts = written, dotted.split(".")
    while parts and (kind := ".".join(key).lower()) not in _USER_NAMED:
        key.append(_as_written(section, parts.pop(0)))
        section = _inner(section, key[-1])
    if not parts:
        return key
    if kind in _VALUES:
        return key + _value_key(section, parts)
    if kind in _SECTIONS:
        name, *rest = _section_key(kind, section, parts, value)
        fields = [_as_written(_inner(section, name), field) for field in rest[:1]]
        return [*key, name, *fields, *rest[1:]]
    label, rest = _known_name(section, parts) or (parts[0], parts[1:])
    if kind == "tuners":
        return [*key, label, *_own_key(_inner(section, label), rest)]
    if "scenarios" in kind and isinstance(written.get(key[0]), list | str):
        raise InputError(f"{dotted}: {key[0]} has no labels here; set all of {key[0]} at once")
    return key + [label] + (_value_key(_inner(section, label), rest) if rest else [])


def changed(section: Any, key: Sequence[str], value: Any) -> dict[str, Any]:
    """A copy of `section` with `value` at `key`. Copies, as aliases share their mappings."""
    section = copy.copy(section) if isinstance(section, dict) else {}
    name, *rest = key
    if rest:
        inner = section.get(name)
        if isinstance(inner, str) and name.lower() == "tuner":
            inner = {"name": inner}
        section[name] = changed(inner, rest, value)
    elif value is None:
        section.pop(name, None)
    else:
        section[name] = value
    return section


def _value_key(values: Mapping[str, Any], parts: list[str]) -> list[str]:
    """All the parts are one name, unless the first of them name a mapping that is there."""
    name, rest = _known_name(values, parts) or ("", [])
    if rest and isinstance(values[name], dict):
        return [name, *_own_key(values[name], rest)]
    return [".".join(parts)]


def _section_key(kind: str, section: Mapping[str, Any], parts: list[str], value: Any) -> list[str]:
    """A name, and the field that follows it unless `value` is the whole of its section."""
    whole, lowered = ".".join(parts), [part.lower() for part in parts]
    if whole in section or len(parts) == 1:
        return [whole]
    for at in range(1, len(parts) - 1):
        if kind == "parameters" and lowered[at] == "when" and ".".join(parts[:at]) in section:
            return [".".join(parts[:at]), parts[at], ".".join(parts[at + 1 :])]
    takes_many = kind == "parameters" and lowered[-1] in ("default", "values", "when")
    if value is None and ".".join(parts[:-1]) not in section:
        return [whole]
    if isinstance(value, dict | list) and not takes_many:
        return [whole]
    return [".".join(parts[:-1]), parts[-1]]


def _own_key(section: Mapping[str, Any], parts: list[str]) -> list[str]:
    """A level to each part, except where the mapping has a key with dots."""
    if not parts:
        return []
    name, rest = _known_name(section, parts) or (_as_written(section, parts[0]), parts[1:])
    return [name, *_own_key(_inner(section, name), rest)]


def _known_name(section: Mapping[str, Any], parts: list[str]) -> tuple[str, list[str]] | None:
    """The longest name in `section` that the parts start with, and the parts after it."""
    for length in range(len(parts), 0, -1):
        if (name := ".".join(parts[:length])) in section:
            return name, parts[length:]
    return None


def _as_written(section: Mapping[str, Any], word: str) -> str:
    return next((key for key in section if str(key).lower() == word.lower()), word)


def _inner(section: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    return inner if isinstance(inner := section.get(key), dict) else {}
