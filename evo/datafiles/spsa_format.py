"""The SPSA input lines of OpenBench and fishtest, as a mapping from each name to its value."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from evo.datafiles.nodes import Declared, Node, Unreadable, check_limits, line_at

FISHTEST = ("name", "value", "min", "max", "c_end", "r_end")
OPENBENCH = ("name", "type", *FISHTEST[1:])
TYPES = ("int", "float")
LARGEST = 1e15  # a config's ints end here
LEAST_INT_C = 0.5  # OpenBench perturbs an int by at least this

_LINE = re.compile(r"[^\r\n]+")
# A comment is a whole line, or follows the fields. The # in `Killer #2` or `#N/A` starts none.
_COMMENT = re.compile(r"\s*+(?:(?:[^,;\t]*+[,;\t]){5}.*?)??(#|//)")
_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?", re.A)
_HEADINGS = {"default": "value", "start": "value", "minimum": "min", "maximum": "max"}


class _Field(NamedTuple):
    text: str
    span: tuple[int, int]


def read(text: str) -> Node:
    nodes: dict[str, Node] = {}
    starts: dict[str, int] = {}
    for line in _LINE.finditer(text):
        fields = _fields(line)
        try:
            if not fields or _is_header(fields) or (not nodes and _is_title(fields)):
                continue
            name, node = _entry(fields)
            if name in nodes:
                first = line_at(text, starts[name])
                raise ValueError(f"{name} is already given on line {first}; remove one")
        except ValueError as error:
            raise Unreadable(str(error), line_at(text, line.start())) from None
        nodes[name], starts[name] = node, line.start()
        check_limits(len(nodes), 1)
    if not nodes:
        raise Unreadable(
            "there is no SPSA line, such as 'Margin, int, 75, 30, 150, 8, 0.002'; other data "
            "needs a file whose name ends in .json, .jsonc, .toml, .yaml or .yml"
        )
    return Node(nodes)


def spell(value: Any, old: str) -> str:
    """This is asked only for values that are not numbers."""
    raise ValueError(f"an SPSA line holds a number, and cannot take {value!r:.60}")


def _fields(line: re.Match[str]) -> list[_Field]:
    """A line's fields, without its comment, and without the empty ones at its end."""
    text = line[0][: comment.start(1)] if (comment := _COMMENT.match(line[0])) else line[0]
    separator = next((each for each in ";,\t" if text.count(each) >= len(FISHTEST) - 1), ",")
    fields = list(_split(text, separator, line.start()))
    while fields and not fields[-1].text:
        fields.pop()
    return fields


def _split(text: str, separator: str, offset: int) -> Iterator[_Field]:
    """As `csv` does, which cannot say where a field stands."""
    for found in re.finditer(rf'(?:^|{separator})((?: *"[^"]*")*+[^{separator}]*)', text):
        start = offset + found.end(1) - len(found[1].lstrip())
        word = found[1].strip()
        if len(word) > 1 and word[0] == word[-1] == '"':
            start, word = start + 1 + len(word[1:]) - len(word[1:].lstrip()), word[1:-1].strip()
        yield _Field(word.replace('""', '"'), (start, start + len(word)))


def _is_header(fields: list[_Field]) -> bool:
    """Whether these name the columns. A header that puts them in another order is refused."""
    words = [_HEADINGS.get(word := field.text.lower(), word) for field in fields]
    if not {"min", "max"} <= set(words) or any(map(_NUMBER.fullmatch, words)):
        return False
    columns = OPENBENCH if len(words) > len(FISHTEST) or "type" in words else FISHTEST
    for place, word in enumerate(words):
        if word in columns and columns.index(word) != place:
            raise ValueError(f"the columns should be {', '.join(columns)}, in that order")
    return True


def _is_title(fields: list[_Field]) -> bool:
    """Whether this is text such as an engine's greeting, and not a mistyped SPSA line."""
    words = re.split(r"[\s,;|]+", " ".join(field.text for field in fields))
    numbers = sum(1 for word in words if _NUMBER.fullmatch(word))
    return numbers < 3 and not any(_NUMBER.fullmatch(field.text) for field in fields[1:])


def _entry(fields: list[_Field]) -> tuple[str, Node]:
    row = _by_column(fields)
    name, kind = row["name"].text, row["type"].text.lower() if "type" in row else None
    if not (name and name.isprintable()):
        raise ValueError("the name is empty, or holds an invisible character")
    if name.count('"') % 2:
        raise ValueError("the name has a quote that is not closed on this line")
    if kind not in (None, *TYPES):
        raise ValueError(f"the type should be int or float, but is {row['type'].text!r:.60}")
    value, low, high, c_end, r_end = (_number(column, row[column].text) for column in FISHTEST[1:])
    if low > high:
        raise ValueError("min is above max; swap them")
    if not low <= value <= high:
        limits = f"{row['min'].text} to {row['max'].text}"
        raise ValueError(f"{name} = {row['value'].text} is outside the line's range, {limits}")
    note = ""
    if kind is None:  # fishtest sends only whole numbers, so a fraction is for some other tool
        kind = "int" if all(each.is_integer() for each in (value, low, high)) else "float"
        note = "Read as floats, since they have fractions and no type" * (kind == "float")
    if kind == "int":
        note = "Rounded, since they are ints with fractions" * (not value.is_integer())
        low, high, c_end = math.ceil(low), math.floor(high), c_end or LEAST_INT_C
        if low > high:
            raise ValueError("there is no whole number from min to max; make the type float")
        value = min(max(round(value), low), high)
    if c_end <= 0 or r_end < 0:
        raise ValueError("c_end must be above 0, and r_end must not be below 0")
    declared = Declared(kind, low, high, c_end, r_end, note)
    return name, Node(value, row["value"].span, declared=declared)


def _by_column(fields: list[_Field]) -> dict[str, _Field]:
    second = "".join(field.text for field in fields[1:2]).lower()
    is_typed = second in TYPES or (len(fields) > len(FISHTEST) and not _NUMBER.fullmatch(second))
    columns = OPENBENCH if is_typed else FISHTEST
    if len(fields) != len(columns):
        many = len(fields) > len(columns)
        hint = "write no comma in a name or a number" if many else "start a comment with #"
        raise ValueError(
            f"expected the {len(columns)} fields '{', '.join(columns)}', with commas between "
            f"them, but found {len(fields)}" + f" ({hint})" * (many or len(fields) == 1)
        )
    return dict(zip(columns, fields, strict=True))


def _number(column: str, text: str) -> float:
    if not _NUMBER.fullmatch(text):
        raise ValueError(f"{column} should be a number such as -12 or 0.5, but is {text!r:.60}")
    if abs(number := float(text)) > LARGEST:
        raise ValueError(f"{column} is past the limit of {LARGEST:g}")
    return number
