"""Between a value's keys and its name, such as `knight.hp` or `waves[2].count`."""

import difflib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from evo.core.errors import InputError
from evo.datafiles.nodes import Keys, value_at
from evo.problem.spelling import as_in, composed

LABELS = ("id", "name", "key", "type")
"""The fields by which a record in a list may be named, the preferred one first."""

_BRACKETS = re.compile(r'\[("(?:[^"\\]|\\.)*"|[^"\]]+)\]')
_NOT_IN_A_NAME = re.compile(r"[={}]")  # these end a name in flags and in a program's arguments


class Names:
    """The names in one file's data. A name is matched against the keys, so they may hold dots."""

    def __init__(self, data: Any) -> None:
        self._data = data
        self._tables: dict[Keys, dict[str, list[Any]]] = {}

    def find(self, name: str) -> Keys:
        """The one value that `name` means."""
        found = self.matches(name)
        if len(found) == 1:
            return found[0]
        if found:
            options = " or ".join(self._exact(keys) for keys in found[:3])
            raise InputError(f"{name} could mean several values; call the parameter {options}")
        raise InputError(f"{name} is not in the file{self._hint(name)}")

    def matches(self, name: str) -> list[Keys]:
        """Every value that `name` could mean."""
        return list(dict.fromkeys(keys for keys, rest in self._walk(name) if not rest))

    def name(self, keys: Keys) -> str:
        """The plainest name that means this value and no other."""
        plain = "".join(self._plain_step(keys[:i], key) for i, key in enumerate(keys))
        plain = plain.removeprefix(".")
        return plain if self.matches(plain) == [keys] else self._exact(keys)

    def _walk(self, name: str) -> Iterator[tuple[Keys, str]]:
        """Each value that the start of `name` leads to, with the rest of the name."""
        waiting: list[tuple[Keys, str]] = [((), name if name.startswith("[") else f".{name}")]
        while waiting:
            keys, rest = waiting.pop(0)
            yield keys, rest
            if rest.startswith("."):
                for end in [*(m.start() for m in re.finditer(r"[.\[]", rest)), len(rest)][1:]:
                    waiting += [((*keys, key), rest[end:]) for key in self._by(keys, rest[1:end])]
            elif found := _BRACKETS.match(rest):
                waiting += [((*keys, key), rest[found.end() :]) for key in self._in(keys, found[1])]

    def _in(self, keys: Keys, written: str) -> list[Any]:
        """The key or position that stands in brackets: text has quotes, and nothing else has."""
        holder = value_at(self._data, keys)
        if isinstance(holder, list):
            return [int(written)] if written.isdecimal() and int(written) < len(holder) else []
        if not written.startswith('"'):
            return [key for key in self._by(keys, written) if not isinstance(key, str)]
        with suppress(ValueError):
            return [key for key in self._by(keys, json.loads(written)) if key == str(key)]
        return []

    def _by(self, keys: Keys, word: str) -> list[Any]:
        """The keys or positions in a value that this word stands for."""
        table = self._table(keys)
        return table.get(word if word.isascii() else as_in(table, word), [])

    def _table(self, keys: Keys) -> dict[str, list[Any]]:
        """The keys or positions in a value, by each word that may follow a dot."""
        if keys not in self._tables:
            holder, table = value_at(self._data, keys), defaultdict(list)
            for key in holder if isinstance(holder, dict) else ():
                table[_word(key)].append(key)
            for index, item in enumerate(holder if isinstance(holder, list) else ()):
                for word in {str(index), *map(str, _labels(item))}:
                    table[word].append(index)
            self._tables[keys] = table
        return self._tables[keys]

    def _plain_step(self, keys: Keys, key: Any) -> str:
        holder = value_at(self._data, keys)
        words = [_word(key)] if isinstance(holder, dict) else _labels(holder[key])
        for word in words:
            if isinstance(word, str) and _is_plain(word) and len(self._table(keys)[word]) == 1:
                return f".{word}"
        return _bracketed(key)

    @staticmethod
    def _exact(keys: Keys) -> str:
        return "".join(map(_bracketed, keys))

    def _hint(self, name: str) -> str:
        keys, rest = min(self._walk(name), key=lambda each: len(each[1]))
        word = re.split(r"[.\[]", rest.removeprefix("."))[0]
        known = {each.lower(): each for each in self._table(keys)}
        if near := difflib.get_close_matches(word.lower(), known, n=1):
            return f"; did you mean '{known[near[0]]}' for '{word}'?"
        return f"; {self.name(keys)} has no {word or rest}" if keys else ""


def matching(name: str, pattern: str) -> bool:
    """Whether `name`, or a value that holds it, fits `pattern`, in which `*` is any text."""
    parts = map(re.escape, composed(pattern).split("*"))
    return bool(re.match(".*".join(parts) + r"(?:[.\[]|\Z)", composed(name), re.S))


def _labels(item: Any) -> list[str | int]:
    fields = {str(k).lower(): v for k, v in item.items()} if isinstance(item, dict) else {}
    return [fields[label] for label in LABELS if type(fields.get(label)) in (str, int)]


def _word(key: Any) -> str:
    return json.dumps(key) if key is None or isinstance(key, bool) else str(key)


def _is_plain(word: str) -> bool:
    is_visible = word.isprintable() and word == word.strip() != ""
    return is_visible and not (_NOT_IN_A_NAME.search(word) or word.startswith("["))


def _bracketed(key: Any) -> str:
    if not isinstance(key, str):
        return f"[{_word(key)}]"
    quoted = json.dumps(key, ensure_ascii=not key.isprintable())
    return "[" + _NOT_IN_A_NAME.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted) + "]"
